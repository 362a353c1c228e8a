// Which states and transitions the scenarios of `strata test` reached.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "strata/observer.hpp"

namespace strata::cli {

/// History states and default transitions do not count: their effect shows in what was entered.
class Coverage : public Observer {
 public:
  /// Counts what machines do on this chart, and on a reloaded one of the same text.
  void track(const Chart& chart);
  /// For each chart, its totals and a line for each state or transition that was missed.
  std::string summary() const;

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
  std::optional<Chart> last_chart_;
  Tally* last_tally_ = nullptr;
};

}  // namespace strata::cli
