// Collects the diagnostics that the lints and the search find in one chart.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "chart/chart_data.hpp"

namespace strata::detail::analysis::inline common {

class Findings {
 public:
  Findings(const ChartData& chart, std::vector<Diagnostic>& diagnostics)
      : chart_(chart), diagnostics_(diagnostics), explained_(chart.transitions.size()) {}

  /// Does nothing where `game:ignore` silences the code.
  void add(Place place, Severity severity, std::string code, std::string message,
           std::vector<std::string> scenario = {}) {
    if (chart_.silenced(place, code)) return;
    diagnostics_.push_back(
        chart_.sources->diagnose(place, severity, std::move(code), std::move(message)));
    diagnostics_.back().scenario = std::move(scenario);
  }
  void warn(Place place, std::string code, std::string message) {
    add(place, Severity::warning, std::move(code), std::move(message));
  }

  /// Says what the search has left open. `what` is for a summary, as in "some loops".
  void leave_open(Place place, Severity severity, std::string what, std::string message) {
    const std::size_t count = diagnostics_.size();
    add(place, severity, "search-incomplete", std::move(message));
    if (diagnostics_.size() > count) diagnostics_.back().unchecked = std::move(what);
  }

  /// Warns of why a transition never fires, unless that has been said already.
  void explain(Index transition, std::string code, std::string message) {
    if (explained_[transition]) return;
    explained_[transition] = true;
    warn(chart_.transitions[transition].place, std::move(code), std::move(message));
  }
  /// Says nothing more of a transition that never fires, because the cause is reported elsewhere.
  void mark_explained(Index transition) { explained_[transition] = true; }

  /// For messages: "'Jump'", and "the transition on line 12".
  std::string state(Index index) const { return join("'", chart_.states[index].name, "'"); }
  std::string transition(Index index) const {
    const LineColumn position = chart_.sources->locate(chart_.transitions[index].place);
    return join("the transition on line ", std::to_string(position.line));
  }

 private:
  const ChartData& chart_;
  std::vector<Diagnostic>& diagnostics_;
  std::vector<bool> explained_;
};

}  // namespace strata::detail::analysis::inline common
