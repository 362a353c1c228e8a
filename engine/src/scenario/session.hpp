// What a Simulation is made of. It stays at one address, for the callbacks that point to it.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "strata/scenario.hpp"

namespace strata {

class Simulation::Session : public Observer {
 public:
  explicit Session(SimulationOptions options) : options_(std::move(options)) {}

  /// Makes the machine, if the chart can run. Returns its errors and warnings.
  std::vector<Diagnostic> open(const Chart& chart);

  const Report& start();
  const Report& execute(const Command& command);
  const Report& execute(std::string_view line);

  Machine<StandIn>& machine() { return *machine_; }
  StandIn& object() { return object_; }
  View view() const { return machine_->view(object_); }

 private:
  // stand_in.cpp: the game's part, and the report of what the chart does.
  Result<Program<StandIn>> link(const Chart& chart);
  void apply_waiting(std::string_view state, Context& context);
  void record(const LogEntry& entry);
  void add_log(std::string_view label, Value value);
  void add_change(bool entered, const View& machine, Index state);
  bool has_room(std::size_t bytes);
  void on_exit(const View& machine, Index state) override;
  void on_transition(const View& machine, Index transition) override;
  void on_enter(const View& machine, Index state) override;
  void on_finish(const View& machine) override;

  // simulation.cpp: commands that drive the machine.
  void begin(const Command* command);
  void send();
  void warn_of_misspelt_event();
  void set();
  bool can_set_variable();
  bool can_set_result();
  bool takes_value(std::string_view verb, Type type);

  // checks.cpp: `active` and `expect`.
  void check_active();
  void check_expression();
  const Expression* compile();
  bool has_state(const Argument& state);
  std::string readings() const;

  // files.cpp: `save`, `load` and `reload`.
  void save();
  void load();
  void reload();
  bool succeeded(const std::vector<Diagnostic>& diagnostics, Ending otherwise);
  std::string path() const { return path_from_scenario(options_.file, command_->subject); }

  /// Adds an error at this offset in the present command.
  void fail(Ending ending, std::size_t offset, std::string code, std::string message);
  void remark(Severity severity, std::string code, std::string message);
  void add(Ending ending, Diagnostic diagnostic);
  const Chart& chart() const { return view().chart(); }

  SimulationOptions options_;
  StandIn object_;
  std::optional<Machine<StandIn>> machine_;
  const Command* command_ = nullptr;  // null during `start`
  Report report_;
  std::optional<Chart> replaced_;  // holds the names of the states that a reload exited
  std::size_t report_bytes_ = 0;
  bool cleaning_up_ = false;
  bool took_transition_ = false;
  std::set<std::string> unknown_events_;
  std::vector<Field> payload_;
  std::map<std::string, std::vector<Command>, std::less<>> waiting_;  // `when` commands, by state
  std::unordered_map<std::string, Expression> expressions_;
};

/// "; did you mean ...?" among the names of one of a chart's tables.
template <class Info>
std::string guess_name(std::string_view name, const Chart& chart, Index count,
                       const Info& (Chart::*info)(Index) const) {
  std::vector<std::string_view> names(count);
  for (Index i = 0; i < count; ++i) names[i] = (chart.*info)(i).name;
  return did_you_mean(name, names);
}

}  // namespace strata
