// Which states and transitions the scenarios of `strata test` reached.
#pragma once

#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "strata/observer.hpp"

namespace strata::cli {

/// History states and default transitions do not count: their effect shows in what was entered.
class Coverage : public Observer {
 public:
  /// Counts what machines do on this chart and those that it invokes, wherever they were loaded.
  void track(const Chart& root);
  /// For each chart, its totals and a line for each state or transition that was missed.
  std::string summary() const;

  bool watches_invoked_charts() const override { return true; }
  void on_enter(const View& machine, Index state) override;
  void on_transition(const View& machine, Index transition) override;

 private:
  struct Tally {
    Chart chart;
    std::vector<bool> entered;
    std::vector<bool> taken;
  };

  static std::string summary(const Tally& tally);
  Tally* tally_of(const Chart& chart);

  std::deque<Tally> tallies_;
  std::vector<std::pair<Chart, Tally*>> known_;  // null for a chart that is not tracked
};

}  // namespace strata::cli
