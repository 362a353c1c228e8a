// Problems found in a chart, and the result type that carries them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace strata {

enum class Severity : std::uint8_t { note, warning, error };

struct Diagnostic {
  std::string file;
  std::uint32_t line = 0;    // from 1; 0 when the problem has no place in the file
  std::uint32_t column = 0;  // from 1, in characters
  Severity severity = Severity::error;
  std::string code;  // stable, such as "unknown-target"
  std::string message;
  std::string source_line;            // the text of `line`, or the part of it around `column`
  std::uint32_t caret = 0;            // the characters of `source_line` that precede `column`
  std::string use;                    // in a used chart: the state that has the game:use
  std::vector<std::string> scenario;  // scenario lines that reproduce the problem, if any do
  std::string unchecked;              // for "search-incomplete": what was left, in a few words
};

std::string_view severity_name(Severity severity);
bool has_errors(std::span<const Diagnostic> diagnostics);

/// As a compiler prints it: place, severity, message and code, then the source line and a caret.
std::string to_string(const Diagnostic& diagnostic);
std::string to_string(std::span<const Diagnostic> diagnostics);

/// A `T` and any warnings, or the errors that prevented it. Test it before use.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value, std::vector<Diagnostic> warnings = {})
      : value_(std::move(value)), diagnostics_(std::move(warnings)) {}
  Result(std::vector<Diagnostic> errors) : diagnostics_(std::move(errors)) {}

  explicit operator bool() const { return value_.has_value(); }
  const T& operator*() const& { return *value_; }
  T& operator*() & { return *value_; }
  T operator*() && { return *std::move(value_); }
  const T* operator->() const { return &*value_; }
  T* operator->() { return &*value_; }

  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }
  /// All diagnostics, ready to print.
  std::string report() const { return to_string(diagnostics_); }

 private:
  std::optional<T> value_;
  std::vector<Diagnostic> diagnostics_;
};

}  // namespace strata
