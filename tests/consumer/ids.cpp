// Uses the header that strata_add_chart writes.
#include <strata/strata.hpp>

#include "lamp_chart.hpp"

struct Lamp {};

int main() {
  const auto chart = strata::load_file("lamp.scxml");
  if (!chart) return 1;
  const auto program = strata::Bindings<Lamp>().link(*chart, {.manifest = lamp_chart::manifest});
  if (!program) return 1;

  Lamp lamp;
  strata::Machine<Lamp> machine(*program);
  machine.start(lamp);
  machine.send(lamp, lamp_chart::event::press);
  return machine.active(lamp_chart::state::Lit) ? 0 : 1;
}
