#include "analysis/search.hpp"

#include <algorithm>

#include "analysis/hunt.hpp"
#include "analysis/verdicts.hpp"

namespace strata::detail::analysis {
namespace {

/// A region or an invariant, to be searched together with what it depends on.
struct Goal {
  bool is_invariant = false;
  Index index = 0;
};

struct Lead {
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

/// Whether a survey of so many configurations is likely to end within an allowance.
bool is_affordable(double configurations, std::size_t ticks) {
  return configurations * 16 * Budget::step <= static_cast<double>(ticks);
}

std::string and_more(std::size_t count) {
  return count > 1 ? join(" and ", std::to_string(count - 1), " more") : "";
}

class Search {
 public:
  Search(const Chart& chart, bool is_inline, const Structure& structure,
         const ValidateOptions& options, Findings& findings)
      : chart_(chart),
        data_(data_of(chart)),
        is_inline_(is_inline),
        options_(options),
        findings_(findings),
        study_(data_, structure, options),
        verdicts_(data_),
        reserve_(study_.budget.total() / 3),
        long_shots_(study_.budget.total() / 8),
        waiting_(study_.regions.all().begin(), study_.regions.all().end()) {}

  void run() {
    for (Index index = 0; index < data_.invariants.size(); ++index)
      if (!data_.silenced(data_.invariants[index].place, "broken-invariant")) pursue({true, index});
    while (!waiting_.empty()) pursue({false, *waiting_.rbegin()});
    verdicts_.report(findings_);
    follow_leads();
    report_catches();
    report_doubts();
  }

 private:
  struct Outcome {
    bool complete = false;
    Suspects suspects;
  };

  RegionSet around(Goal goal, Reach reach) {
    return goal.is_invariant ? study_.regions.around_invariant(goal.index, reach, study_.budget)
                             : study_.regions.around_region(goal.index, reach, study_.budget);
  }

  std::size_t left_for_surveys() const {
    return study_.budget.left() - std::min(reserve_, study_.budget.left());
  }

  /// Surveys ever smaller slices around a goal, until one fits its share of the budget.
  void pursue(Goal goal) {
    const RegionSet least = left_for_surveys() > 0 ? around(goal, Reach::none) : RegionSet();
    bool exact = false;
    bool complete = false;
    for (const Reach reach : {Reach::everything, Reach::inputs, Reach::nearby, Reach::none}) {
      if (complete || left_for_surveys() == 0) break;
      const RegionSet regions = around(goal, reach);
      const Outcome& outcome = outcome_of(regions, regions == least);
      note_suspects(goal, regions, outcome);
      complete = outcome.complete;
      exact = complete && reach <= Reach::inputs;
      if (!exact) continue;
      for (const Index region : regions) waiting_.erase(region);
    }
    if (goal.is_invariant && !complete) doubts_.invariants.insert(goal.index);
    if (goal.is_invariant) return;
    waiting_.erase(goal.index);
    if (!exact) unfinished_.push_back(goal.index);
  }

  const Outcome& outcome_of(const RegionSet& regions, bool is_last_resort) {
    const auto [entry, is_new] = outcomes_.try_emplace(regions);
    if (!is_new) return entry->second;
    const Slice slice = study_.slice(regions);
    const Slice::Size size = slice.size();
    const std::size_t ticks = allowance(size.configurations, regions, is_last_resort);
    study_.budget.allow(ticks);
    Survey result =
        survey(study_, slice, !is_affordable(size.configurations * size.histories * 8, ticks));
    if (result.complete) verdicts_.add(slice, result);
    return entry->second = {result.complete, std::move(result.suspects)};
  }

  // Regions that move in step have far fewer configurations than their product, so even a slice
  // that looks hopeless gets a short try.
  std::size_t allowance(double configurations, const RegionSet& regions, bool is_last_resort) {
    const auto served = static_cast<std::size_t>(std::count_if(
        regions.begin(), regions.end(), [&](Index region) { return waiting_.contains(region); }));
    const std::size_t share = left_for_surveys() / (waiting_.size() - served + 1);
    if (is_last_resort) return share;
    const std::size_t careful = std::min(left_for_surveys() / 3 * 2, share * (served + 1));
    if (is_affordable(configurations, careful)) return careful;
    const std::size_t stake = std::min({careful, long_shots_, study_.budget.total() / 64});
    long_shots_ -= stake;
    return stake;
  }

  void note_suspects(Goal goal, const RegionSet& regions, const Outcome& outcome) {
    Suspects fresh;
    for (const auto& [first, loop] : outcome.suspects.loops)
      if (loops_.emplace(first, loop).second) fresh.loops.emplace(first, loop);
    if (goal.is_invariant && outcome.complete && outcome.suspects.invariants.contains(goal.index))
      fresh.invariants.insert(goal.index);
    if (!fresh.empty()) leads_.push_back({goal, regions, std::move(fresh)});
  }

  void follow_leads() {
    // An invariant that no survey settled may still break within a few moves.
    for (const Index invariant : std::exchange(doubts_.invariants, {}))
      leads_.push_back({{true, invariant}, {}, {{}, {invariant}}});
    if (leads_.empty()) return;
    Result<Simulation> simulation = Simulation::create(chart_, {.scripts = options_.scripts});
    if (!simulation) {
      for (const Lead& lead : leads_)
        doubts_.invariants.insert(lead.suspects.invariants.begin(), lead.suspects.invariants.end());
      return;
    }
    Replayer replayer(study_, *std::move(simulation));
    for (std::size_t index = 0; index < leads_.size(); ++index) {
      // Any two scripts might hold at once, so there each cycle of conditions is only worth a
      // glance.
      const bool is_scripted = data_.model == DataModel::ecmascript;
      const std::size_t shares = is_scripted ? 64 : std::min<std::size_t>(leads_.size() - index, 4);
      study_.budget.allow(study_.budget.left() / shares);
      Suspects open = follow(leads_[index], replayer);
      if (!is_scripted) doubts_.loops.merge(open.loops);
      doubts_.invariants.merge(open.invariants);
    }
  }

  /// Hunts in the slice that was surveyed, and then with all that it depends on.
  Suspects follow(const Lead& lead, Replayer& replayer) {
    if (study_.budget.exhausted()) return lead.suspects;
    const RegionSet widest = around(lead.goal, Reach::everything);
    Suspects rest = lead.suspects;
    if (!lead.regions.empty() && lead.regions != widest) {
      hunt(study_, study_.slice(lead.regions), replayer, rest, catches_);
      std::erase_if(rest.loops, [&](const auto& loop) { return is_caught(catches_, loop.second); });
      std::erase_if(rest.invariants, [&](Index index) {
        return catches_.contains({false, index});
      });
    }
    return rest.empty() ? rest : hunt(study_, study_.slice(widest), replayer, rest, catches_);
  }

  void report_catches() {
    for (const auto& [bug, caught] : catches_) {
      std::vector<std::string> lines;
      for (const Command& command : caught.scenario) lines.push_back(to_string(command));
      std::string message =
          bug.is_loop ? describe(data_, caught.loop)
                      : "the chart can come to rest with this invariant false; guard against the "
                        "way there, or weaken it";
      if (lines.empty()) {
        message.insert(0, "as it starts, ");
        lines.emplace_back("step 0s");
      }
      // The parent may never give an inline child what it takes.
      findings_.add(
          bug.is_loop ? data_.transitions[bug.index].place : data_.invariants[bug.index].place,
          is_inline_ ? Severity::warning : Severity::error,
          bug.is_loop ? "eventless-loop" : "broken-invariant", std::move(message),
          is_inline_ ? std::vector<std::string>() : std::move(lines));
    }
    for (const auto& [first, loop] : loops_)
      if (loop.certain && !is_caught(catches_, loop)) {
        findings_.warn(data_.transitions[first].place, "eventless-loop", describe(data_, loop));
        doubts_.loops.erase(first);
      }
  }

  void report_doubts() {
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
    std::erase_if(doubts_.loops,
                  [&](const auto& loop) { return is_caught(catches_, loop.second); });
    if (!doubts_.loops.empty())
      note(data_.transitions[doubts_.loops.begin()->first].place,
           join("the search was cut short before it could tell whether this transition",
                and_more(doubts_.loops.size()), " can loop"));
    for (const Index invariant : doubts_.invariants)
      note(data_.invariants[invariant].place,
           "the search could neither prove this invariant nor find a scenario that breaks it");
  }

  const Chart& chart_;
  const ChartData& data_;
  bool is_inline_;
  const ValidateOptions& options_;
  Findings& findings_;
  Study study_;
  Verdicts verdicts_;
  std::size_t reserve_;            // of the budget, for hunts
  std::size_t long_shots_;         // what is left for slices that look too large
  std::set<Index> waiting_;        // regions that have not been searched yet
  std::vector<Index> unfinished_;  // regions searched without all their inputs, or not to the end
  std::map<RegionSet, Outcome> outcomes_;
  std::map<Index, Loop> loops_;  // every suspected one
  std::vector<Lead> leads_;
  Catches catches_;
  Suspects doubts_;
};

}  // namespace

void search(const Chart& chart, bool is_inline, const Structure& structure,
            const ValidateOptions& options, Findings& findings) {
  Search(chart, is_inline, structure, options, findings).run();
}

}  // namespace strata::detail::analysis
