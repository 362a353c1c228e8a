#include "analysis/search/search.hpp"

#include <algorithm>

#include "analysis/search/bug_reports.hpp"
#include "analysis/search/counterexamples.hpp"
#include "analysis/search/dead_parts.hpp"
#include "analysis/search/trial_runs.hpp"
#include "chart/walk.hpp"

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

/// Whether a search of so many configurations is likely to end within so many ticks.
bool is_affordable(double configurations, std::size_t ticks) {
  return configurations * 16 * SearchBudget::step <= static_cast<double>(ticks);
}

std::string and_more(std::size_t count) {
  return count > 1 ? join(" and ", std::to_string(count - 1), " more") : "";
}

class Search {
 public:
  Search(const Chart& chart, const Structure& structure, const Kin& kin,
         const ValidateOptions& options, Findings& findings)
      : chart_(chart),
        data_(data_of(chart)),
        kin_(kin),
        options_(options),
        findings_(findings),
        context_(data_, structure, kin, options),
        dead_parts_(data_),
        reserve_(context_.budget.total() / 3),
        for_large_slices_(context_.budget.total() / 8),
        waiting_(context_.regions.all().begin(), context_.regions.all().end()) {}

  bool run() {
    for (Index index = 0; index < data_.invariants.size(); ++index)
      if (!data_.silenced(data_.invariants[index].place, "broken-invariant"))
        search_around({true, index});
    while (!waiting_.empty()) search_around({false, *waiting_.rbegin()});
    dead_parts_.report(findings_);
    confirm_suspicions();
    report_counterexamples();
    report_undecided();
    report_blind_spots();
    bool may_finish = false;
    for_each_child(data_, 0, [&](Index state) {
      may_finish |= data_.states[state].kind == StateKind::final && dead_parts_.is_reachable(state);
    });
    return may_finish;
  }

 private:
  struct Outcome {
    bool complete = false;
    bool is_coarse = false;  // it had to leave out what the chart owns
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
      const Outcome& outcome =
          outcome_of(regions, regions == least, !goal.is_invariant && has_switches());
      note_suspects(goal, regions, outcome);
      complete = outcome.complete;
      exact = complete && reach <= Reach::inputs;
      if (!exact || (goal.is_invariant && has_switches())) continue;
      if (outcome.is_coarse) coarse_.push_back(goal.is_invariant ? 0 : goal.index);
      for (const Index region : regions) waiting_.erase(region);
    }
    if (goal.is_invariant && !complete) undecided_.invariants.insert(goal.index);
    if (goal.is_invariant) return;
    waiting_.erase(goal.index);
    if (!exact) unfinished_.push_back(goal.index);
  }

  bool has_switches() const { return context_.owned.has_switches(); }

  /// Whether a slice has counters or competing timers, which a closer look could learn from.
  bool has_details(const Slice& slice) const {
    std::size_t timed = 0;
    for (const auto& [state, in_shape] : slice.kept)
      for (const Index alarm : data_.states[state].alarms)
        timed += context_.owned.is_timed(alarm) ? 1U : 0U;
    for (Index index = 0; index < data_.variables.size(); ++index)
      if (context_.owned.has(index) && context_.usage.watched[index] &&
          !slice.written_outside[index])
        return true;
    return timed > 1;
  }

  // A quick look comes first, since what it proves stands if the closer ones run out of budget.
  // Invariants are proved for the constants as they are written. A part is called dead only if it
  // is so whichever way the conditions on constants alone go, as they do in other archetypes.
  const Outcome& outcome_of(const RegionSet& regions, bool is_last_resort, bool frees_switches) {
    const auto [entry, is_new] = outcomes_.try_emplace({regions, frees_switches});
    if (!is_new) return entry->second;
    const Slice slice = context_.slice(regions);
    const Slice::Size size = slice.size();
    const std::size_t ticks = allowance(size.configurations, regions, is_last_resort);
    const bool pools_history = !is_affordable(size.configurations * size.histories * 8, ticks);
    Outcome& outcome = entry->second;
    const auto look = [&](Detail detail, std::size_t allowed) {
      context_.budget.allow(allowed);
      Reachability result = find_reachable(
          context_, slice, {Mode::reachability, detail, frees_switches}, pools_history);
      if (result.complete && frees_switches == has_switches()) dead_parts_.add(slice, result);
      if (result.complete || detail == Detail::none)
        outcome = {result.complete, false, std::move(result.suspects)};
      return result.complete;
    };
    if (!look(Detail::none, ticks) || !has_details(slice)) return outcome;
    const std::size_t rest = context_.budget.allowed();
    if (look(Detail::exact, rest / 4)) return outcome;
    look(Detail::ranges, rest / 4);
    outcome.is_coarse = true;
    return outcome;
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
    for (const auto& [first, deadlock] : outcome.suspects.deadlocks)
      if (deadlocks_.insert(first).second) fresh.deadlocks.emplace(first, deadlock);
    if (!fresh.empty()) suspicions_.push_back({goal, regions, std::move(fresh)});
  }

  void confirm_suspicions() {
    // An invariant that could not be proved may still break within a few moves.
    for (const Index invariant : std::exchange(undecided_.invariants, {}))
      suspicions_.push_back({{true, invariant}, {}, {{}, {invariant}}});
    if (suspicions_.empty() && !needs_trial_runs()) return;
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
      context_.budget.allow(
          (context_.budget.left() - std::min(context_.budget.left(), for_trial_runs())) / shares);
      Suspects open = confirm(suspicions_[index], replayer);
      if (!is_scripted) undecided_.loops.merge(open.loops);
      undecided_.invariants.merge(open.invariants);
      undecided_.deadlocks.merge(open.deadlocks);
    }
    if (!needs_trial_runs()) return;
    context_.budget.allow(for_trial_runs());
    make_trial_runs(context_, replayer, counterexamples_);
  }

  std::size_t for_trial_runs() const { return context_.budget.total() / 64; }

  /// Whether anything may happen that the search does not follow exactly.
  bool needs_trial_runs() const {
    const auto is_loop = [](const auto& entry) { return entry.first.kind == Bug::loop; };
    if (std::any_of(counterexamples_.begin(), counterexamples_.end(), is_loop)) return false;
    bool is_computed = false;
    for_each_action(data_, [&](const Action& action) {
      const auto* const arm = std::get_if<Arm>(&action.what);
      const auto* const send = std::get_if<Send>(&action.what);
      is_computed |= arm != nullptr && !fixed_delay(*arm) && !context_.owned.is_timed(arm->alarm);
      is_computed |= send != nullptr && (!fixed_delay(*send) || send->event == no_index);
    });
    const auto is_taken = [&](Index event) { return !data_.events[event].lanes.empty(); };
    const bool takes_errors = is_taken(0) || is_taken(data_.closest_event("error.execution"));
    return data_.script_count > 0 || !data_.invokes.empty() || is_computed || takes_errors ||
           !loops_.empty() || !unfinished_.empty() || !undecided_.empty();
  }

  /// Looks for counterexamples in the slice that raised the suspicion, then in all it depends on.
  Suspects confirm(const Suspicion& suspicion, Replayer& replayer) {
    if (context_.budget.exhausted()) return suspicion.suspects;
    const RegionSet widest = around(suspicion.goal, Reach::everything);
    Suspects rest = suspicion.suspects;
    const auto seek = [&](const RegionSet& regions, std::size_t ticks) {
      const std::size_t allowed = context_.budget.allowed();
      const std::size_t before = context_.budget.left();
      context_.budget.allow(std::min(ticks, allowed));
      Suspects open =
          find_counterexamples(context_, context_.slice(regions), replayer, rest, counterexamples_);
      context_.budget.allow(allowed - std::min(allowed, before - context_.budget.left()));
      return open;
    };
    if (!suspicion.regions.empty() && suspicion.regions != widest) {
      seek(suspicion.regions, context_.budget.allowed() / 2);
      drop_found(rest);
    }
    // A bug that lies deep among many regions is beyond any search for the shortest way.
    if (!rest.invariants.empty()) rest = seek(widest, context_.budget.total() / 64);
    const std::size_t allowed = context_.budget.allowed();
    for (const Index invariant : rest.invariants) {
      context_.budget.allow(allowed / 4);
      head_for(invariant, context_, context_.slice(widest), replayer, counterexamples_);
      context_.budget.allow(allowed - allowed / 4);
    }
    drop_found(rest);
    return rest.empty() ? rest : seek(widest, context_.budget.allowed());
  }

  void drop_found(Suspects& suspects) const {
    std::erase_if(suspects.loops,
                  [&](const auto& loop) { return has_loop(counterexamples_, loop.second); });
    std::erase_if(suspects.invariants, [&](Index index) {
      return counterexamples_.contains({Bug::invariant, index});
    });
    std::erase_if(suspects.deadlocks, [&](const auto& one) {
      return counterexamples_.contains({Bug::deadlock, one.first});
    });
  }

  void report_counterexamples() {
    for (const auto& [bug, found] : counterexamples_) {
      const auto can_be_left = [&](Index state) { return dead_parts_.can_be_left(state); };
      // A state that is never left, or a child that loops, has its own report.
      if (std::all_of(found.waiting.begin(), found.waiting.end(), can_be_left) &&
          (bug.index != no_index || !kin_.has_looping_child))
        report_bug(context_, bug, found, findings_);
    }
    for (const auto& [first, loop] : loops_)
      if (loop.certain && !has_loop(counterexamples_, loop)) {
        findings_.warn(data_.transitions[first].place, "eventless-loop", describe(data_, loop));
        undecided_.loops.erase(first);
      }
  }

  std::string in_regions(const std::vector<Index>& regions) const {
    return regions.back() == 0
               ? ""
               : join(" in region ", findings_.state(regions.back()), and_more(regions.size()));
  }

  void report_undecided() {
    const auto note = [&](Place place, std::string what, const std::string& message) {
      findings_.leave_open(place, Severity::note, std::move(what),
                           message + "; --effort searches further");
    };
    if (!unfinished_.empty())
      note(data_.place, "parts of a large chart",
           join("the search was cut short", in_regions(unfinished_),
                "; what it reports is certain, but it may have missed problems"));
    else if (!coarse_.empty())
      note(data_.place, "what counters and timers put out of reach",
           join("the search could not follow every counter and timer", in_regions(coarse_),
                ", so it may have missed states that they put out of reach"));
    drop_found(undecided_);
    if (!undecided_.loops.empty())
      note(data_.transitions[undecided_.loops.begin()->first].place, "a possible loop",
           join("the search could not tell whether this transition",
                and_more(undecided_.loops.size()), " can loop"));
    if (!undecided_.deadlocks.empty())
      note(data_.states[undecided_.deadlocks.begin()->first].place, "a possible deadlock",
           "the search could not tell whether this state and another can wait for each other for "
           "ever");
    for (const Index invariant : undecided_.invariants)
      findings_.leave_open(
          data_.invariants[invariant].place, Severity::warning, "an invariant",
          "the search could neither prove this invariant nor find a scenario that breaks it; "
          "--effort searches further, and game:kind tells it which variables the game leaves "
          "alone");
  }

  // What no effort would help with.
  void report_blind_spots() {
    bool has_scripted_choice = false;
    for_each_expr(data_, [&](const Expr& expr) {
      has_scripted_choice |= expr.is_script() && expr.type == Type::boolean;
    });
    if (has_scripted_choice || (data_.script_count > 0 && !loops_.empty()))
      findings_.leave_open(data_.place, Severity::note, "loops and dead parts behind scripts",
                           join("the search cannot see into scripts, so it may have missed loops "
                                "and dead parts that depend on them",
                                data_.model == DataModel::ecmascript && options_.scripts
                                    ? "; random runs stood in for it"
                                    : ""));
    for (const Invoke& invoke : data_.invokes)
      if (invoke.chart == nullptr && is_scxml_invoke_type(literal_text(invoke.type).value_or("")))
        findings_.leave_open(invoke.place, Severity::note, "charts that are chosen at run time",
                             "this chart is only known when it is invoked, so it was not searched; "
                             "validate its file too");
  }

  const Chart& chart_;
  const ChartData& data_;
  const Kin& kin_;
  const ValidateOptions& options_;
  Findings& findings_;
  SearchContext context_;
  DeadParts dead_parts_;
  std::size_t reserve_;            // of the budget, for counterexamples
  std::size_t for_large_slices_;   // what is left for slices that look too large
  std::set<Index> waiting_;        // regions that have not been searched yet
  std::vector<Index> unfinished_;  // regions searched without all their inputs, or not to the end
  std::vector<Index> coarse_;      // those searched without their exact counters and timers
  std::map<std::pair<RegionSet, bool>, Outcome> outcomes_;
  std::set<Index> deadlocks_;    // the first state of every suspected one
  std::map<Index, Loop> loops_;  // every suspected one
  std::vector<Suspicion> suspicions_;
  Counterexamples counterexamples_;
  Suspects undecided_;
};

}  // namespace

bool search_chart(const Chart& chart, const Structure& structure, const Kin& kin,
                  const ValidateOptions& options, Findings& findings) {
  return Search(chart, structure, kin, options, findings).run();
}

}  // namespace strata::detail::analysis::inline search
