#include "sim/session.hpp"

#include <cstdio>
#include <fstream>
#include <sstream>
#include <utility>

#include "sim/quick_save.hpp"
#include "strata/reload.hpp"

namespace platformer {
namespace {

constexpr std::size_t longest_rewind = 20 * ticks_per_second;
constexpr int ticks_between_looks = ticks_per_second / 4;
constexpr std::size_t diagnostics_shown = 4;

/// Their text, unlike a timestamp, cannot miss a change. The files are small.
std::string read_charts(const std::string& folder) {
  std::string text;
  for (const char* name : {"player", "enemy", "boss", "attack", "plate", "gate", "flow"}) {
    std::ostringstream bytes;
    bytes << std::ifstream(folder + '/' + name + ".scxml").rdbuf();
    text += bytes.str();
  }
  return text;
}

/// As many as fit on the screen, without their folder.
std::string summarise(std::vector<strata::Diagnostic> diagnostics) {
  const std::size_t count = diagnostics.size();
  diagnostics.resize(std::min(count, diagnostics_shown));
  for (strata::Diagnostic& diagnostic : diagnostics)
    diagnostic.file.erase(0, diagnostic.file.rfind('/') + 1);
  const std::string text = strata::to_string(diagnostics);
  if (count <= diagnostics_shown) return text;
  return text + "and " + std::to_string(count - diagnostics_shown) + " more";
}

}  // namespace

void Notices::say(std::string text) {
  latest = std::move(text);
  ticks_left = 3 * ticks_per_second;
}

strata::LogSink Notices::sink() {
  return [this](const strata::LogEntry& entry) {
    std::string text = to_string(entry);
    if (ticks_left == 0 || text != latest) std::fprintf(stderr, "%s\n", text.c_str());
    say(std::move(text));
  };
}

Session::Session(Programs programs, Level level, Notices& board)
    : game(std::move(programs), std::move(level)), notices(board) {}

void Session::watch(std::string folder) {
  folder_ = std::move(folder);
  charts_on_disk_ = read_charts(folder_);
}

void Session::tick(Buttons buttons) {
  pressed_ = buttons & ~std::exchange(held_, buttons);
  if (notices.ticks_left > 0) --notices.ticks_left;
  if (pressed_ & ~button::overlay) autoplay.reset();
  if (pressed_ & button::save) notices.say(quick_save(game, save_file));
  if (pressed_ & button::load) notices.say(quick_load(game, save_file));
  if (!folder_.empty() && ++ticks_since_look_ == ticks_between_looks) reload_if_edited();

  if (rewinding()) {
    step_back();
  } else {
    advance(autoplay ? autoplay->next(game) : buttons);
  }
  if (swarm && !is_in(game.flow_view(), "Paused"))
    swarm->tick(game.world.player.centre(), is_in(game.player_view(), "Attack") ? 130 : 26);
}

void Session::advance(Buttons buttons) {
  if (is_in(game.flow_view(), "Playing")) past_.emplace_back(game);
  if (past_.size() > longest_rewind) past_.pop_front();
  game.tick(buttons);
}

void Session::step_back() {
  const Vec from = game.world.player.position;
  game.cues.clear();
  if (!past_.empty()) {
    past_.back().restore(game);
    past_.pop_back();
  }
  game.world.player.previous = from;  // so that the hero glides backwards too
}

void Session::reload_if_edited() {
  ticks_since_look_ = 0;
  std::string charts = read_charts(folder_);
  if (charts == charts_on_disk_) return;
  charts_on_disk_ = std::move(charts);

  const auto programs = load_programs(folder_, notices.sink());
  if (!programs) {
    notices.chart_errors = summarise(programs.diagnostics());
    return;
  }
  std::vector<strata::Diagnostic> warnings = programs.diagnostics();
  const auto keep = [&](const auto& result) {
    warnings.insert(warnings.end(), result.diagnostics().begin(), result.diagnostics().end());
  };
  game.programs = *programs;
  for_each_machine(game, [&](auto& machine, auto& object) {
    keep(strata::reload(machine, object, programs->of(object)));
  });
  if (swarm) {
    const auto moved = strata::reload(swarm->crowd, swarm->fireflies, programs->enemy.chart());
    if (moved) swarm->program = *moved;
    keep(moved);
  }
  past_.clear();  // a snapshot fits only the chart that it was taken on
  notices.chart_errors.clear();
  notices.say("Reloaded the charts\n" + summarise(warnings));
}

}  // namespace platformer
