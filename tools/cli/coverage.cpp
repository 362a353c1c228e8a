#include "coverage.hpp"

#include <algorithm>
#include <tuple>

#include "console.hpp"
#include "files.hpp"

namespace strata::cli {
namespace {

// Whether two loads gave one chart, of which each may have been invoked by another.
bool are_twins(const Chart& a, const Chart& b) {
  const auto outline = [](const Chart& chart) {
    const Place place = chart.state_info(0).place;
    return std::tuple(place.offset, chart.state_count(), chart.transition_count(),
                      std::string_view(chart.sources()[place.source].text));
  };
  return outline(a) == outline(b);
}

// "boss.scxml", and for an inline chart "boss.scxml:12".
std::string title_of(const Chart& chart) {
  const Diagnostic at = chart.diagnose(chart.state_info(0).place, Severity::note, {}, {});
  return chart.is_inline() ? at.file + ':' + std::to_string(at.line) : at.file;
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

void Coverage::track(const Chart& root) {
  for (const Chart& chart : root.family()) {
    const auto is_it = [&](const Tally& tally) {
      return are_twins(tally.chart, chart) &&
             identity_of(title_of(tally.chart)) == identity_of(title_of(chart));
    };
    auto tally = std::find_if(tallies_.begin(), tallies_.end(), is_it);
    if (tally == tallies_.end())
      tally = tallies_.insert(tally, {chart, std::vector<bool>(chart.state_count()),
                                      std::vector<bool>(chart.transition_count())});
    known_.emplace_back(chart, &*tally);
  }
}

void Coverage::on_enter(const View& machine, Index state) {
  if (Tally* tally = tally_of(machine.chart())) tally->entered[state] = true;
}

void Coverage::on_transition(const View& machine, Index transition) {
  if (Tally* tally = tally_of(machine.chart())) tally->taken[transition] = true;
}

Coverage::Tally* Coverage::tally_of(const Chart& chart) {
  const auto is_known = [&](const auto& entry) { return entry.first == chart; };
  if (const auto known = std::find_if(known_.rbegin(), known_.rend(), is_known);
      known != known_.rend())
    return known->second;
  const auto twin = std::find_if(tallies_.begin(), tallies_.end(),
                                 [&](const Tally& tally) { return are_twins(tally.chart, chart); });
  return known_.emplace_back(chart, twin == tallies_.end() ? nullptr : &*twin).second;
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
  return "coverage of " + printable(title_of(chart)) + ": " + states.text("state") + ", " +
         transitions.text("transition") + '\n' + missed;
}

}  // namespace strata::cli
