// Turns a path that the search found into a scenario, and runs it on a real machine to confirm the
// bug.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "analysis/stepping/context.hpp"
#include "analysis/symbolic/input_values.hpp"
#include "strata/scenario.hpp"

namespace strata::detail::analysis::inline search {

/// One call from the game.
struct Move {
  Index event = no_index;    // it sends this, or else
  Duration time;             // steps this far
  FactSet facts = no_facts;  // what its inputs must be like
};

struct Bug {
  enum Kind : std::uint8_t { invariant, loop, deadlock };

  Kind kind = invariant;
  /// Of the invariant, of a deadlock's first state, or of a loop's first transition if it has any.
  Index index = 0;
  std::span<const Index> active;  // in a deadlock

  bool operator<(const Bug& other) const {
    return std::pair(kind, index) < std::pair(other.kind, other.index);
  }
};

using Scenario = std::vector<Command>;

class Replayer final : Observer {
 public:
  Replayer(SearchContext& context, Simulation simulation);

  /// A scenario that follows the path, if running it shows the bug.
  std::optional<Scenario> reproduce(std::span<const Move> path, Bug bug);
  /// Starts afresh, and runs the commands that `next` gives until one shows a loop or a broken
  /// invariant. Then it returns that bug, and `scenario` shows it.
  std::optional<Bug> wander(const std::function<std::optional<Command>(const View&)>& next,
                            Scenario& scenario);
  /// The transitions of one turn of the loop that `wander` found, and what the machine said of it.
  const std::vector<Index>& cycle() const { return cycle_; }
  const std::string& complaint() const { return complaint_; }
  /// Commands for the game's inputs, from numbers as terms hold them.
  Command send_command(Index event, std::span<const InputValue> inputs) const;
  Command set_command(const TermData& input, double value) const;

  /// How many `set` lines it would take to get from the initial values to these facts.
  std::size_t sets_for(FactSet facts);

 private:
  void on_transition(const View& machine, Index transition) override;

  /// These return whether the bug has shown itself.
  bool start();
  bool execute(const Command& command);
  bool shows_bug(const Report& report);
  std::optional<Bug> bug_in(const Report& report);
  bool is_broken(Index invariant, const Report& report) const;
  void pay_for_start();
  void pay_for(const Report& report);
  bool replay(const Scenario& scenario);

  std::vector<InputValue> inputs_for(FactSet facts, const Terms::Valuation& current);
  Scenario commands_for(const Move& move);
  double current_value(const TermData& input);
  Type declared_type(const TermData& input) const;
  Literal literal(Type type, double number) const;
  void shorten(Scenario& scenario);

  SearchContext& context_;
  Simulation simulation_;
  std::unordered_map<FactSet, std::size_t> set_counts_;
  Bug bug_;
  std::vector<Index> taken_;  // in this command
  std::vector<Index> cycle_;
  std::string complaint_;
};

}  // namespace strata::detail::analysis::inline search
