// Calls into each optional library.
#include <strata/analysis.hpp>
#include <strata/ecmascript.hpp>
#include <strata/imgui.hpp>
#include <strata/load.hpp>
#include <strata/recorder.hpp>
#include <strata/save.hpp>
#include <strata/scenario.hpp>

int main() {
  const auto chart = strata::load_file("lamp.scxml");
  if (!chart || !strata::validate(*chart).empty()) return 1;
  auto simulation = strata::Simulation::create(*chart, {.scripts = strata::ecmascript()});
  if (!simulation) return 2;

  std::string recording;
  strata::Recorder recorder([&](std::string_view line) {
    recording += line;
    return std::string();
  });
  strata::imgui::Overlay overlay;
  simulation->observe(recorder);
  simulation->observe(overlay);
  simulation->start();
  simulation->execute("send press");
  if (simulation->execute("active Lit").ending != strata::Ending::ok) return 3;
  if (!recording.starts_with(strata::recording_signature)) return 4;

  const auto save = strata::save_to_text(simulation->machine(), simulation->object());
  return save && save->starts_with(strata::save_signature) ? 0 : 5;
}
