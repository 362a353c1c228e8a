#include "console.hpp"

#include <uv.h>
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

#include <algorithm>
#include <cstdlib>

#include "commands.hpp"

namespace strata::cli {
namespace {

std::string_view environment(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

// Where both streams go to one place, a problem must follow the results that preceded it.
void print_error(std::string_view text) {
  std::fflush(stdout);
  std::fwrite(text.data(), 1, text.size(), stderr);
}

Style style_of(Severity severity) {
  if (severity == Severity::note) return Style::cyan;
  return severity == Severity::warning ? Style::magenta : Style::red;
}

}  // namespace

void open_console() {
#ifdef _WIN32
  for (const int stream : {standard_input, standard_output, standard_error})
    _setmode(stream, _O_BINARY);
  // A console outlives the program, so it gets its code pages back.
  static const UINT input_page = GetConsoleCP();
  static const UINT output_page = GetConsoleOutputCP();
  SetConsoleCP(CP_UTF8);
  SetConsoleOutputCP(CP_UTF8);
  std::atexit([] {
    SetConsoleCP(input_page);
    SetConsoleOutputCP(output_page);
  });
  for (const DWORD stream : {STD_OUTPUT_HANDLE, STD_ERROR_HANDLE})
    if (DWORD mode = 0; GetConsoleMode(GetStdHandle(stream), &mode))
      SetConsoleMode(GetStdHandle(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
#endif
}

void print(std::string_view text) {
  if (!text.empty()) std::fwrite(text.data(), 1, text.size(), stdout);
}

void print_problems(std::span<const Diagnostic> diagnostics) {
  if (!diagnostics.empty()) print_error(styled(stderr, diagnostics));
}

int refuse(std::string_view message) {
  print_error("strata: " + styled(stderr, Style::red, "error:") + ' ' + printable(message) + '\n');
  return exit_unusable;
}

bool is_interactive(int stream) { return uv_guess_handle(stream) == UV_TTY; }

bool is_terminal(std::FILE* stream) {
  return is_interactive(stream == stdout ? standard_output : standard_error) &&
         environment("TERM") != "dumb";
}

std::string styled(std::FILE* stream, Style style, std::string_view text) {
  if (!is_terminal(stream) || !environment("NO_COLOR").empty()) return std::string(text);
  return "\x1b[1;" + std::to_string(static_cast<int>(style)) + 'm' + std::string(text) + "\x1b[0m";
}

std::string styled(std::FILE* stream, std::span<const Diagnostic> diagnostics) {
  std::string all;
  for (const Diagnostic& diagnostic : diagnostics) {
    std::string text = to_string(diagnostic);
    if (!diagnostic.source_line.empty()) {
      const std::size_t third_line = text.find('\n', text.find('\n') + 1);
      text.replace(text.find('^', third_line), 1, styled(stream, Style::green, "^"));
    }
    const std::string severity = std::string(severity_name(diagnostic.severity)) + ':';
    const std::size_t place_size = text.find(severity, diagnostic.file.size());
    all += styled(stream, Style::bold, text.substr(0, place_size));
    all += styled(stream, style_of(diagnostic.severity), severity);
    all += text.substr(place_size + severity.size());
  }
  return all;
}

std::string printable(std::string_view text) {
  std::string shown(text);
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char byte) { return byte < ' ' || byte == 0x7F; },
      ' ');
  return shown;
}

std::string counted(std::size_t count, std::string_view noun) {
  return std::to_string(count) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

}  // namespace strata::cli
