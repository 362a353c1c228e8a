// A world is one possible state of a machine, as the search sees it: active states, queues and
// clocks, with terms for values and a set of facts about the game's inputs.
#pragma once

#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "analysis/symbolic/fact_sets.hpp"
#include "analysis/symbolic/zone.hpp"

namespace strata::detail::analysis::inline stepping {

/// The search looks at a slice in two ways.
enum class Mode : std::uint8_t {
  /// Allows at least all that can happen: a timer that it does not follow may be due at any step,
  /// and anything that can fail may fail.
  reachability,
  /// Keeps exact time, and follows what a scenario would do, to find one that shows a bug.
  counterexample,
};

/// How much Mode::reachability carries from one step to the next, of what the chart owns.
enum class Detail : std::uint8_t {
  none,
  ranges,  // the range of each variable
  exact,   // also the first values that each takes, and the time left on each alarm
};

struct Viewpoint {
  Mode mode = Mode::reachability;
  Detail detail = Detail::none;
  bool frees_switches = false;  // a condition on constants alone may go either way
};

struct Clock {
  enum class Kind : std::uint8_t {
    alarm,    // of that number
    send,     // of that event
    buffer,   // of that event
    elapsed,  // of that state; the only kind that counts up
  };

  Kind kind = Kind::alarm;
  Index index = 0;
  Term id = no_index;     // of a send
  std::int64_t time = 0;  // nanoseconds

  bool operator<(const Clock& other) const {
    return std::tie(kind, index, id, time) <
           std::tie(other.kind, other.index, other.id, other.time);
  }
};

struct World {
  /// Of the slice's shape.
  std::vector<Index> configuration;
  /// Ascending by variable: what this step assigned, and the hidden and the owned variables that
  /// differ from their first values. Any other variable is an input.
  std::vector<std::pair<Index, Term>> values;
  /// Ascending. In Mode::reachability, only those that were started in this step.
  std::vector<Clock> clocks;
  Zone zone;  // under Detail::exact
  std::vector<Index> internal_queue;
  std::vector<Index> external_queue;
  FactSet facts = no_facts;
  Index arriving = no_index;  // an event from the game, to be taken before anything else
  Index current = no_index;   // the event from the game that `_event` stands for, if it does
  bool starting = false;
  bool flooded = false;  // the queues grew without end, and might now hold anything
  bool moved = false;    // the configuration changed since buffered events were last offered

  Hash hash() const;

  /// no_index for a variable that is not in `values`.
  Term value(Index variable) const;
  void set_value(Index variable, Term term);

  const Clock* clock(Clock::Kind kind, Index index) const;
  void start(const Clock& clock);
  void stop(Clock::Kind kind, Index index);
};

/// Walks through every way that a piece of code can go, by running it again for each.
class Choices {
 public:
  /// A number below `count`, or below what `count` was when this choice was first met.
  std::size_t pick(std::size_t count);
  bool flip() { return pick(2) == 1; }
  /// Whether the last run had a choice to make.
  bool any() const { return next_ > 0; }

  /// Gets ready for the next run. False once all have been made, and then it starts afresh.
  bool advance();

 private:
  struct Choice {
    std::size_t picked = 0;
    std::size_t count = 0;
  };

  std::vector<Choice> made_;
  std::size_t next_ = 0;
};

}  // namespace strata::detail::analysis::inline stepping
