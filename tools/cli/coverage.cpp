#include "coverage.hpp"

#include <algorithm>

#include "console.hpp"

namespace strata::cli {
namespace {

bool have_same_text(const Chart& a, const Chart& b) {
  return std::equal(a.sources().begin(), a.sources().end(), b.sources().begin(), b.sources().end(),
                    [](const Source& x, const Source& y) { return x.text == y.text; });
}

// "Ground -> Jump on jump [on_floor]"
std::string describe(const Chart& chart, const TransitionInfo& transition) {
  std::string text = chart.state_info(transition.source).name;
  if (!transition.targets.empty()) text += " ->";
  for (const Index target : transition.targets) text += ' ' + chart.state_info(target).name;
  if (!transition.event.empty()) text += " on " + transition.event;
  if (!transition.after.empty()) text += ' ' + transition.timing();
  if (!transition.cond.empty()) text += " [" + transition.cond + ']';
  return text;
}

struct Count {
  std::size_t reached = 0;
  std::size_t all = 0;

  /// Returns whether it was missed.
  bool add(bool was_reached) {
    ++all;
    reached += was_reached ? 1 : 0;
    return !was_reached;
  }

  std::string text(std::string_view noun) const {
    return std::to_string(reached) + '/' + counted(all, noun) + " (" +
           std::to_string(all == 0 ? 100 : reached * 100 / all) + "%)";
  }
};

}  // namespace

void Coverage::track(const Chart& chart) {
  tallies_.push_back(
      {chart, std::vector<bool>(chart.state_count()), std::vector<bool>(chart.transition_count())});
}

void Coverage::on_enter(const View& machine, Index state) {
  if (Tally* tally = tally_of(machine.chart())) tally->entered[state] = true;
}

void Coverage::on_transition(const View& machine, Index transition) {
  if (Tally* tally = tally_of(machine.chart())) tally->taken[transition] = true;
}

Coverage::Tally* Coverage::tally_of(const Chart& chart) {
  if (last_chart_ && *last_chart_ == chart) return last_tally_;
  last_chart_ = chart;
  last_tally_ = nullptr;
  for (Tally& tally : tallies_) {
    if (tally.chart == chart) return last_tally_ = &tally;
    if (have_same_text(tally.chart, chart)) last_tally_ = &tally;
  }
  return last_tally_;
}

std::string Coverage::summary() const {
  std::string text;
  for (const Tally& tally : tallies_) text += summary(tally);
  return text;
}

std::string Coverage::summary(const Tally& tally) {
  const Chart& chart = tally.chart;
  std::string missed;
  const auto miss = [&](Place place, const std::string& what) {
    const Diagnostic at = chart.diagnose(place, Severity::note, {}, {});
    missed += printable("  " + at.file + ':' + std::to_string(at.line) + ": missed " + what) + '\n';
  };
  Count states;
  for (Index i = 1; i < chart.state_count(); ++i) {
    const StateInfo& state = chart.state_info(i);
    if (!state.is_history() && states.add(tally.entered[i]))
      miss(state.place, "state " + state.name);
  }
  Count transitions;
  for (Index i = 0; i < chart.transition_count(); ++i) {
    const TransitionInfo& transition = chart.transition_info(i);
    if (!transition.is_default && transitions.add(tally.taken[i]))
      miss(transition.place, "transition " + describe(chart, transition));
  }
  return "coverage of " + printable(chart.sources()[0].name) + ": " + states.text("state") + ", " +
         transitions.text("transition") + '\n' + missed;
}

}  // namespace strata::cli
