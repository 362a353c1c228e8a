// A loaded chart, and a description of it for tools.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "strata/detail/access.hpp"
#include "strata/diagnostic.hpp"
#include "strata/duration.hpp"
#include "strata/id.hpp"
#include "strata/value.hpp"

namespace strata {

namespace detail::inline chart {
struct ChartData;
struct Expr;
}  // namespace detail::inline chart

/// A place in one of `Chart::sources()`.
struct Place {
  Index source = 0;
  std::uint32_t offset = 0;  // bytes
};

struct Source {
  std::string name;
  std::string text;  // UTF-8, whatever the file's encoding was
  /// Each game:use reads a copy of its own, so that a Place tells the uses apart. This is the name
  /// of that use's state, and is empty for the file itself.
  std::string use;
};

enum class DataModel : std::uint8_t { game, null, ecmascript, unsupported };

enum class StateKind : std::uint8_t {
  atomic,
  final,
  compound,
  parallel,
  shallow_history,
  deep_history,
};

/// States are numbered in document order. State 0 is `<scxml>` itself, and has an empty name.
struct StateInfo {
  StateKind kind = StateKind::atomic;
  bool resumes = false;  // a history with game:timers="resume"
  Index parent = no_index;
  Index end = 0;               // one past the last descendant, and so the next sibling if any
  Index first_transition = 0;  // the state's own transitions are [first_transition, end_transition)
  Index end_transition = 0;
  Index initial = no_index;  // the default transition of a compound or history state
  Place place;
  std::string name;                    // its id; made up when the chart gives none
  std::string behaviour;               // game:behaviour
  std::vector<std::string> summaries;  // a line each, such as "entry / play('jump')"

  bool is_leaf() const { return kind <= StateKind::final; }
  bool is_history() const { return kind >= StateKind::shallow_history; }
};

struct TransitionInfo {
  Index source = 0;
  bool internal = false;
  bool consume = false;
  bool is_default = false;  // some state's `initial`; outside every state's range of transitions
  bool repeats = false;     // `after` is the period of a game:every
  Place place;
  std::vector<Index> targets;
  // As written; empty when absent.
  std::string event;
  std::string cond;
  std::string after;     // game:after or game:every, or the `expr` form of either
  std::string cooldown;  // game:cooldown or game:cooldownexpr
  std::string weight;    // game:weight
  std::string summary;   // its actions, such as "hp -= 1; raise hurt"

  /// Such as "after 200ms" or "every 1s"; empty if it has neither.
  std::string timing() const {
    return after.empty() ? "" : (repeats ? "every " : "after ") + after;
  }
};

/// Who may write a variable or send an event: its game:kind.
enum class Ownership : std::uint8_t { open, constant, private_, shared };

struct EnumInfo {
  std::string name;
  std::vector<std::string> values;
  Place place;
};

/// A vector is one of these for each of its parts, such as "at.x" and "at.y".
struct Parameter {
  std::string name;
  Type type = Type::any;
};

/// Event 0 has an empty name, and stands for every name that the chart does not mention.
struct EventInfo {
  std::string name;
  bool declared = false;
  Ownership kind = Ownership::open;
  std::vector<Parameter> parameters;
  Duration buffer;
  Place place;  // its declaration, or else its first mention
};

/// A vector is one of these for each of its parts.
struct VariableInfo {
  std::string name;
  Type type = Type::any;  // `any` when a script holds it
  Ownership kind = Ownership::open;
  Index use = no_index;  // the state whose game:use has it, and at whose entry it is initialised
  std::string initial;   // as written
  Place place;
};

struct FunctionInfo {
  std::string name;
  std::vector<Parameter> parameters;
  Type result = Type::none;
  Place place;
};

struct InvariantInfo {
  std::string cond;
  Place place;
};

/// An expression in a chart's data model, for `Machine::evaluate`.
class Expression {
 public:
  Expression(std::shared_ptr<const detail::ChartData> chart,
             std::shared_ptr<const detail::Expr> code)
      : chart_(std::move(chart)), data_(std::move(code)) {}

 private:
  friend struct detail::Access;

  std::shared_ptr<const detail::ChartData> chart_;
  std::shared_ptr<const detail::Expr> data_;
};

/// Immutable and cheap to copy; any number of programs and threads may share one.
class Chart {
 public:
  explicit Chart(std::shared_ptr<const detail::ChartData> data) : data_(std::move(data)) {}

  /// The id of a name. It tests false when the chart has no such name.
  StateId state(std::string_view name) const;
  EventId event(std::string_view name) const;
  VariableId variable(std::string_view name) const;

  std::string_view name() const;
  DataModel data_model() const;
  /// The files that the chart was read from; the first is the one that was loaded.
  std::span<const Source> sources() const;
  /// The charts that its `<invoke>` elements name or contain, each once.
  std::vector<Chart> children() const;
  /// Whether it stands in the <content> of an <invoke>, and not in a file of its own.
  bool is_inline() const;
  /// This chart, then its children, theirs and so on, each once.
  std::vector<Chart> family() const;

  Index state_count() const;
  Index transition_count() const;
  Index event_count() const;
  Index variable_count() const;
  Index function_count() const;
  Index invariant_count() const;
  std::span<const EnumInfo> enums() const;
  /// Null unless the type is one of this chart's enums.
  const EnumInfo* enum_of(Type type) const;
  std::string_view type_name(Type type) const;
  const StateInfo& state_info(Index state) const;
  const TransitionInfo& transition_info(Index transition) const;
  const EventInfo& event_info(Index event) const;
  const VariableInfo& variable_info(Index variable) const;
  const FunctionInfo& function_info(Index function) const;
  const InvariantInfo& invariant_info(Index invariant) const;

  /// Whether an event of this name triggers a transition, as `hit.head` does one for `hit`.
  bool matches(Index transition, std::string_view event) const;
  /// The state whose active descendants a transition exits, while no history is recorded. It is
  /// no_index for a transition without targets, and for a default one.
  Index domain(Index transition) const;

  /// Whether the game may give this value for a variable or a field of that type. A value of an
  /// enum counts only by name.
  bool accepts(Type type, Value value) const;
  /// Why the chart would refuse this event from the game, if it would: a name that is undeclared or
  /// private, a field or a type.
  std::optional<std::string> check_event(std::string_view name, Payload payload) const;
  /// A diagnostic with the file, line, column and source line of `place`.
  Diagnostic diagnose(Place place, Severity severity, std::string code, std::string message) const;

  /// Whether one is a copy of the other.
  friend bool operator==(const Chart&, const Chart&) = default;

 private:
  friend struct detail::Access;

  std::shared_ptr<const detail::ChartData> data_;
};

/// Reads "250ms", "1.5s", ".5 S", "2m", "1h" or "1d".
std::optional<Duration> parse_duration(std::string_view text);

/// "; did you mean 'Jump'?" for the candidate that `name` is probably a slip for, or else nothing.
std::string did_you_mean(std::string_view name, std::span<const std::string_view> candidates);

}  // namespace strata
