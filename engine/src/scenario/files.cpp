// The commands that name a file.
#include <algorithm>

#include "scenario/session.hpp"
#include "strata/paths.hpp"
#include "strata/reload.hpp"
#include "strata/save.hpp"

namespace strata {

void Simulation::Session::save() {
  if (names_chart_or_scenario(command_->subject))
    return fail(Ending::unusable, command_->offset, "unwritable-file",
                "a save will not take the name of a chart or a scenario");
  succeeded(save_to_file(*machine_, object_, path()).diagnostics(), Ending::refused);
}

void Simulation::Session::load() {
  succeeded(load_from_file(*machine_, object_, path()).diagnostics(), Ending::unusable);
}

void Simulation::Session::reload() {
  const Result<Chart> edited = load_file(path(), options_.load);
  if (!succeeded(edited.diagnostics(), Ending::refused)) return;
  const Result<Program<StandIn>> program = link(*edited);
  if (!succeeded(program.diagnostics(), Ending::refused)) return;
  replaced_ = chart();
  expressions_.clear();
  succeeded(strata::reload(*machine_, object_, *program).diagnostics(), Ending::refused);
}

// Reports what was said about the command's file.
bool Simulation::Session::succeeded(const std::vector<Diagnostic>& diagnostics, Ending otherwise) {
  for (const Diagnostic& found : diagnostics) {
    const bool cannot_access =
        found.line == 0 && (found.code == "unreadable-file" || found.code == "unwritable-file");
    const Ending ending = cannot_access ? Ending::unusable : otherwise;
    add(found.severity == Severity::error ? ending : Ending::ok, found);
  }
  if (!has_errors(diagnostics)) return true;
  remark(Severity::note, "scenario", "this command changed nothing");
  return false;
}

bool names_chart_or_scenario(std::string_view path) {
  // In either case, since Windows and macOS take both for the same file.
  std::string extension(path.substr(std::min(path.rfind('.'), path.size())));
  for (char& letter : extension) letter = static_cast<char>(letter | 0x20);
  return extension == ".scxml" || extension == ".scenario";
}

std::string path_from_scenario(std::string_view scenario, std::string_view path) {
  return to_utf8(to_path(scenario).parent_path() / to_path(path));
}

}  // namespace strata
