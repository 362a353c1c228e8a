// What a load or a reload has to tell the game: each thing that it could not keep, or why it
// failed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "strata/diagnostic.hpp"

namespace strata::detail::inline migrate {

/// A crowd's members share one, so each loss is told once.
class TransferNotes {
 public:
  explicit TransferNotes(std::string_view file) : file_(file) {}

  void lose(std::string what);
  /// Whether further losses would go untold.
  bool is_full() const;
  /// Only the first counts.
  void fail(std::string why);
  bool failed() const { return !error_.empty(); }

  /// The error alone, if there is one.
  std::vector<Diagnostic> diagnostics(std::string_view error_code) const;

 private:
  std::string file_;
  std::vector<std::string> losses_;
  std::string error_;
};

}  // namespace strata::detail::inline migrate
