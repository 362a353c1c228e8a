// Resolves entities and line ends. pugixml can, but then it cannot say where a character stood.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/arena.hpp"
#include "compiler/document.hpp"
#include "compiler/report.hpp"

namespace strata::detail {

enum class TextKind : std::uint8_t { attribute, characters, cdata };

/// Collects the pieces of one Text at a time.
class TextBuilder {
 public:
  void append(std::string_view piece, Place place);
  /// Appends what `raw`, which stands at `place`, means.
  void append_xml(std::string_view raw, Place place, TextKind kind, Report& report);
  std::size_t size() const { return value_.size(); }

  /// Moves the text into `arena`, and starts another.
  Text finish(Arena& arena);

 private:
  std::string value_;
  Place place_;
  std::vector<Anchor> anchors_;
};

}  // namespace strata::detail
