#include "analysis/search/search.hpp"

#include <algorithm>

#include "analysis/search/counterexamples.hpp"
#include "analysis/search/dead_parts.hpp"

namespace strata::detail::analysis::inline search {
namespace {

/// A region or an invariant, to be searched together with what it depends on.
struct Goal {
  bool is_invariant = false;
  Index index = 0;
};

struct Suspicion {
  Goal goal;
  RegionSet regions;
  Suspects suspects;
};

std::string describe(const ChartData& chart, const Loop& loop) {
  constexpr std::size_t most_names = 8;
  const auto source = [&](std::size_t position) -> const std::string& {
    return chart.states[chart.transitions[loop.transitions[position]].source].name;
  };
  std::string text = "the chart can go round ";
  for (std::size_t position = 0; position < std::min(loop.transitions.size(), most_names);
       ++position)
    text += source(position) + " -> ";
  if (loop.transitions.size() > most_names) text += "... -> ";
  return join(text, source(0), " without ever coming to rest; ",
              loop.certain
                  ? "make one of these transitions wait for the game, or narrow its condition"
                  : "make sure that the conditions on the way cannot all hold at once");
}

/// Whether a search of so many configurations is likely to end within so many ticks.
bool is_affordable(double configurations, std::size_t ticks) {
  return configurations * 16 * SearchBudget::step <= static_cast<double>(ticks);
}

std::string and_more(std::size_t count) {
  return count > 1 ? join(" and ", std::to_string(count - 1), " more") : "";
}

class Search {
 public:
  Search(const Chart& chart, const Structure& structure, const ValidateOptions& options,
         Findings& findings)
      : chart_(chart),
        data_(data_of(chart)),
        options_(options),
        findings_(findings),
        context_(data_, structure, options),
        dead_parts_(data_),
        reserve_(context_.budget.total() / 3),
        for_large_slices_(context_.budget.total() / 8),
        waiting_(context_.regions.all().begin(), context_.regions.all().end()) {}

  void run() {
    for (Index index = 0; index < data_.invariants.size(); ++index)
      if (!data_.silenced(data_.invariants[index].place, "broken-invariant"))
        search_around({true, index});
    while (!waiting_.empty()) search_around({false, *waiting_.rbegin()});
    dead_parts_.report(findings_);
    confirm_suspicions();
    report_counterexamples();
    report_undecided();
  }

 private:
  struct Outcome {
    bool complete = false;
    Suspects suspects;
  };

  RegionSet around(Goal goal, Reach reach) {
    return goal.is_invariant ? context_.regions.around_invariant(goal.index, reach, context_.budget)
                             : context_.regions.around_region(goal.index, reach, context_.budget);
  }

  std::size_t left_for_reachability() const {
    return context_.budget.left() - std::min(reserve_, context_.budget.left());
  }

  /// Searches ever smaller slices around a goal, until one fits its share of the budget.
  void search_around(Goal goal) {
    const RegionSet least = left_for_reachability() > 0 ? around(goal, Reach::none) : RegionSet();
    bool exact = false;
    bool complete = false;
    for (const Reach reach : {Reach::everything, Reach::inputs, Reach::nearby, Reach::none}) {
      if (complete || left_for_reachability() == 0) break;
      const RegionSet regions = around(goal, reach);
      const Outcome& outcome = outcome_of(regions, regions == least);
      note_suspects(goal, regions, outcome);
      complete = outcome.complete;
      exact = complete && reach <= Reach::inputs;
      if (!exact) continue;
      for (const Index region : regions) waiting_.erase(region);
    }
    if (goal.is_invariant && !complete) undecided_.invariants.insert(goal.index);
    if (goal.is_invariant) return;
    waiting_.erase(goal.index);
    if (!exact) unfinished_.push_back(goal.index);
  }

  const Outcome& outcome_of(const RegionSet& regions, bool is_last_resort) {
    const auto [entry, is_new] = outcomes_.try_emplace(regions);
    if (!is_new) return entry->second;
    const Slice slice = context_.slice(regions);
    const Slice::Size size = slice.size();
    const std::size_t ticks = allowance(size.configurations, regions, is_last_resort);
    context_.budget.allow(ticks);
    Reachability result = find_reachable(
        context_, slice, !is_affordable(size.configurations * size.histories * 8, ticks));
    if (result.complete) dead_parts_.add(slice, result);
    return entry->second = {result.complete, std::move(result.suspects)};
  }

  // Regions that move in step have far fewer configurations than their product, so even a slice
  // that looks hopeless gets a short try.
  std::size_t allowance(double configurations, const RegionSet& regions, bool is_last_resort) {
    const auto served = static_cast<std::size_t>(std::count_if(
        regions.begin(), regions.end(), [&](Index region) { return waiting_.contains(region); }));
    const std::size_t share = left_for_reachability() / (waiting_.size() - served + 1);
    if (is_last_resort) return share;
    const std::size_t careful = std::min(left_for_reachability() / 3 * 2, share * (served + 1));
    if (is_affordable(configurations, careful)) return careful;
    const std::size_t ticks = std::min({careful, for_large_slices_, context_.budget.total() / 64});
    for_large_slices_ -= ticks;
    return ticks;
  }

  void note_suspects(Goal goal, const RegionSet& regions, const Outcome& outcome) {
    Suspects fresh;
    for (const auto& [first, loop] : outcome.suspects.loops)
      if (loops_.emplace(first, loop).second) fresh.loops.emplace(first, loop);
    if (goal.is_invariant && outcome.complete && outcome.suspects.invariants.contains(goal.index))
      fresh.invariants.insert(goal.index);
    if (!fresh.empty()) suspicions_.push_back({goal, regions, std::move(fresh)});
  }

  void confirm_suspicions() {
    // An invariant that could not be proved may still break within a few moves.
    for (const Index invariant : std::exchange(undecided_.invariants, {}))
      suspicions_.push_back({{true, invariant}, {}, {{}, {invariant}}});
    if (suspicions_.empty()) return;
    Result<Simulation> simulation = Simulation::create(chart_, {.scripts = options_.scripts});
    if (!simulation) {
      for (const Suspicion& suspicion : suspicions_)
        undecided_.invariants.insert(suspicion.suspects.invariants.begin(),
                                     suspicion.suspects.invariants.end());
      return;
    }
    Replayer replayer(context_, *std::move(simulation));
    for (std::size_t index = 0; index < suspicions_.size(); ++index) {
      // Any two scripted conditions might hold at once, so most suspects are false and get little.
      const bool is_scripted = data_.model == DataModel::ecmascript;
      const std::size_t shares =
          is_scripted ? 64 : std::min<std::size_t>(suspicions_.size() - index, 4);
      context_.budget.allow(context_.budget.left() / shares);
      Suspects open = confirm(suspicions_[index], replayer);
      if (!is_scripted) undecided_.loops.merge(open.loops);
      undecided_.invariants.merge(open.invariants);
    }
  }

  /// Looks for counterexamples in the slice that raised the suspicion, then in all it depends on.
  Suspects confirm(const Suspicion& suspicion, Replayer& replayer) {
    if (context_.budget.exhausted()) return suspicion.suspects;
    const RegionSet widest = around(suspicion.goal, Reach::everything);
    Suspects rest = suspicion.suspects;
    if (!suspicion.regions.empty() && suspicion.regions != widest) {
      find_counterexamples(context_, context_.slice(suspicion.regions), replayer, rest,
                           counterexamples_);
      std::erase_if(rest.loops,
                    [&](const auto& loop) { return has_loop(counterexamples_, loop.second); });
      std::erase_if(rest.invariants, [&](Index index) {
        return counterexamples_.contains({false, index});
      });
    }
    return rest.empty() ? rest
                        : find_counterexamples(context_, context_.slice(widest), replayer, rest,
                                               counterexamples_);
  }

  void report_counterexamples() {
    for (const auto& [bug, found] : counterexamples_) {
      std::vector<std::string> lines;
      for (const Command& command : found.scenario) lines.push_back(to_string(command));
      std::string message =
          bug.is_loop ? describe(data_, found.loop)
                      : "the chart can come to rest with this invariant false; guard against the "
                        "way there, or weaken it";
      if (lines.empty()) {
        message.insert(0, "as it starts, ");
        lines.emplace_back("step 0s");
      }
      // Only a warning for an inline child, whose parent may never send it what the scenario does.
      findings_.add(
          bug.is_loop ? data_.transitions[bug.index].place : data_.invariants[bug.index].place,
          context_.chart.is_inline ? Severity::warning : Severity::error,
          bug.is_loop ? "eventless-loop" : "broken-invariant", std::move(message),
          context_.chart.is_inline ? std::vector<std::string>() : std::move(lines));
    }
    for (const auto& [first, loop] : loops_)
      if (loop.certain && !has_loop(counterexamples_, loop)) {
        findings_.warn(data_.transitions[first].place, "eventless-loop", describe(data_, loop));
        undecided_.loops.erase(first);
      }
  }

  void report_undecided() {
    const auto note = [&](Place place, std::string message) {
      findings_.add(place, Severity::note, "search-incomplete", std::move(message));
    };
    if (!unfinished_.empty()) {
      const Index region = unfinished_.back();
      note(data_.place, join("the search was cut short",
                             region == 0 ? ""
                                         : join(" in region ", findings_.state(region),
                                                and_more(unfinished_.size())),
                             "; what it reports is certain, but it may have missed problems"));
    }
    std::erase_if(undecided_.loops,
                  [&](const auto& loop) { return has_loop(counterexamples_, loop.second); });
    if (!undecided_.loops.empty())
      note(data_.transitions[undecided_.loops.begin()->first].place,
           join("the search was cut short before it could tell whether this transition",
                and_more(undecided_.loops.size()), " can loop"));
    for (const Index invariant : undecided_.invariants)
      note(data_.invariants[invariant].place,
           "the search could neither prove this invariant nor find a scenario that breaks it");
  }

  const Chart& chart_;
  const ChartData& data_;
  const ValidateOptions& options_;
  Findings& findings_;
  SearchContext context_;
  DeadParts dead_parts_;
  std::size_t reserve_;            // of the budget, for counterexamples
  std::size_t for_large_slices_;   // what is left for slices that look too large
  std::set<Index> waiting_;        // regions that have not been searched yet
  std::vector<Index> unfinished_;  // regions searched without all their inputs, or not to the end
  std::map<RegionSet, Outcome> outcomes_;
  std::map<Index, Loop> loops_;  // every suspected one
  std::vector<Suspicion> suspicions_;
  Counterexamples counterexamples_;
  Suspects undecided_;
};

}  // namespace

void search_chart(const Chart& chart, const Structure& structure, const ValidateOptions& options,
                  Findings& findings) {
  Search(chart, structure, options, findings).run();
}

}  // namespace strata::detail::analysis::inline search
