#include "migrate/notes.hpp"

#include <algorithm>

namespace strata::detail::inline migrate {

namespace {

constexpr std::size_t most_losses = 100;

}  // namespace

bool TransferNotes::is_full() const { return losses_.size() > most_losses; }

void TransferNotes::lose(std::string what) {
  if (is_full() || std::find(losses_.begin(), losses_.end(), what) != losses_.end()) return;
  losses_.push_back(losses_.size() < most_losses ? std::move(what) : "more could not be kept");
}

void TransferNotes::fail(std::string why) {
  if (!failed()) error_ = std::move(why);
}

std::vector<Diagnostic> TransferNotes::diagnostics(std::string_view error_code) const {
  if (failed()) return {{.file = file_, .code = std::string(error_code), .message = error_}};
  std::vector<Diagnostic> warnings;
  warnings.reserve(losses_.size());
  for (const std::string& loss : losses_)
    warnings.push_back(
        {.file = file_, .severity = Severity::warning, .code = "not-kept", .message = loss});
  return warnings;
}

}  // namespace strata::detail::inline migrate
