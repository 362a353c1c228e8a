#include "app/terminal.hpp"

#include <cstdio>

namespace platformer {
namespace {

void print_change(char sign, const strata::View& machine, strata::Index state) {
  std::printf("%c%s\n", sign, machine.chart().state_info(state).name.c_str());
}

}  // namespace

void ChangePrinter::on_enter(const strata::View& machine, strata::Index state) {
  print_change('+', machine, state);
}

void ChangePrinter::on_exit(const strata::View& machine, strata::Index state) {
  print_change('-', machine, state);
}

bool play_script(Session& session) {
  session.autoplay.emplace();
  while (!session.autoplay->finished()) session.tick(button::none);
  std::fflush(stdout);

  if (session.swarm) std::fprintf(stderr, "%s\n", session.swarm->timing().c_str());
  const World& world = session.game.world;
  const double seconds = static_cast<double>(world.ticks) / ticks_per_second;
  if (world.at_goal) {
    std::fprintf(stderr, "Reached the goal in %.1f s with %d coins.\n", seconds, world.coins);
  } else {
    std::fprintf(stderr,
                 "The script got stuck in column %d; it fits the original charts and level.\n",
                 cell_at(world.player.position).column + 1);
  }
  return world.at_goal;
}

}  // namespace platformer
