// Describes a machine's state as JSON for a recording, giving only what changed since last time.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "recorder/json_text.hpp"
#include "strata/observer.hpp"

namespace strata::detail::recorder {

/// Serves one chart. A new tracker has said nothing, so its first changes are the whole state.
class Tracker {
 public:
  explicit Tracker(Chart chart);

  const Chart& chart() const { return chart_; }
  const std::string& name_of(Index state) const { return states_[state]; }
  std::string sources() const;
  /// The member "datamodel" with its comma, if the chart was loaded with that option.
  std::string usual_model() const;
  std::string active_states(const View& machine) const;
  std::string candidates(std::span<const Candidate> candidates, Duration now) const;

  /// Adds to `record` whichever of "status", "values", "timers" and "history" have changed.
  void add_changes(const View& machine, Items& record);
  void forget();

 private:
  struct Said {
    std::string status = R"("unstarted")";
    std::string timers = "[]";
    std::vector<std::string> values;   // by variable
    std::vector<std::string> history;  // as `history_states_`
  };

  std::string names_of(std::span<const Index> states) const;
  std::string timers(const View& machine) const;

  Chart chart_;
  // Quoted names, by index.
  std::vector<std::string> states_;
  std::vector<std::string> transitions_;
  std::vector<std::string> variables_;
  std::vector<Index> history_states_;
  Said said_;
};

inline std::string json_of(Duration time) { return std::to_string(time.nanoseconds()); }

}  // namespace strata::detail::recorder
