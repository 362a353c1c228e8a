// The standard streams: results go to the standard output, and problems to the standard error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <span>
#include <string>
#include <string_view>

#include "strata/diagnostic.hpp"

namespace strata::cli {

// The numbers of the streams.
inline constexpr int standard_input = 0;
inline constexpr int standard_output = 1;
inline constexpr int standard_error = 2;

/// Makes the streams carry bytes unchanged, and a terminal show UTF-8 and colour. Call it first.
void open_console();

void print(std::string_view text);
void print_problems(std::span<const Diagnostic> diagnostics);
/// Prints "strata: error: " and the message, and returns `exit_unusable`.
int refuse(std::string_view message);

/// Whether a person is at the other end of the stream, rather than a file or a pipe.
bool is_interactive(int stream);
/// Whether a person reads `stdout` or `stderr` on a terminal that understands escape sequences.
bool is_terminal(std::FILE* stream);

/// The numbers are those of ANSI escape sequences.
enum class Style : std::uint8_t { bold = 1, red = 31, green = 32, magenta = 35, cyan = 36 };

/// The text in that style if `stream` is a terminal and NO_COLOR is not set, or else as it is.
std::string styled(std::FILE* stream, Style style, std::string_view text);
/// As `to_string`, in colour where `styled` would be.
std::string styled(std::FILE* stream, std::span<const Diagnostic> diagnostics);

/// With spaces for control characters, so that a name or a message cannot steer the terminal.
std::string printable(std::string_view text);
/// "1 error", "2 errors".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace strata::cli
