// Uses the engine alone.
#include <cstdio>
#include <strata/strata.hpp>

struct Lamp {
  int flashes = 0;
};

int main() {
  const auto chart = strata::load_file("lamp.scxml");
  if (!chart) return std::puts(chart.report().c_str()), 1;
  strata::Bindings<Lamp> bind;
  bind.on_enter("Lit", [](Lamp& lamp) { ++lamp.flashes; });
  const auto program = bind.link(*chart);
  if (!program) return std::puts(program.report().c_str()), 1;

  Lamp lamp;
  strata::Machine<Lamp> machine(*program);
  machine.start(lamp);
  machine.send(lamp, "press");
  machine.step(lamp, 1.0);
  return lamp.flashes == 1 && machine.active("Dark") ? 0 : 1;
}
