// Turns a path that the search found into a scenario, and runs it on a real machine to confirm the
// bug.
#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "analysis/search/context.hpp"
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
  bool is_loop = false;
  Index index = 0;  // the first transition of a loop, or else an invariant

  bool operator<(const Bug& other) const {
    return std::pair(is_loop, index) < std::pair(other.is_loop, other.index);
  }
};

using Scenario = std::vector<Command>;

class Replayer final : Observer {
 public:
  Replayer(SearchContext& context, Simulation simulation);

  /// A scenario that follows the path, if running it shows the bug.
  std::optional<Scenario> reproduce(std::span<const Move> path, Bug bug);
  /// How many `set` lines it would take to get from the initial values to these facts.
  std::size_t sets_for(FactSet facts);

 private:
  void on_transition(const View& machine, Index transition) override;

  /// These return whether the bug has shown itself.
  bool start();
  bool execute(const Command& command);
  bool shows_bug(const Report& report);
  bool replay(const Scenario& scenario);

  std::vector<InputValue> inputs_for(FactSet facts, const Terms::Valuation& current);
  Scenario commands_for(const Move& move);
  Command send_command(Index event, std::span<const InputValue> inputs) const;
  double current_value(const TermData& input);
  Type declared_type(const TermData& input) const;
  Literal literal(Type type, double number) const;
  void shorten(Scenario& scenario);

  SearchContext& context_;
  Simulation simulation_;
  std::unordered_map<FactSet, std::size_t> set_counts_;
  Bug bug_;
  std::size_t turns_ = 0;  // of the loop, in this command
};

}  // namespace strata::detail::analysis::inline search
