// The actions of a chart: what SCXML calls executable content, as the compiler leaves it. The game
// extensions become Assign, Arm and Disarm.
#pragma once

#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "chart/expr.hpp"

namespace strata::detail::inline chart {

struct Action;

/// Actions in order. An error skips the rest of the list.
using ActionList = std::vector<Action>;

/// An entry of `namelist`, or a <param>.
struct PassedValue {
  std::string name;
  Expr value;
  Place place;  // of its name
};

/// What a <send>, an <invoke> or a <donedata> passes on.
struct Data {
  std::vector<PassedValue> arguments;
  Expr content;
};

struct Raise {
  Index event = 0;
};

struct Assign {
  Expr location;  // `variable` (the base, when states modify it) or `script_location`
  Expr value;
  /// It gives a variable of a game:use its initial value, and so leaves a bound member alone where
  /// Initialize would.
  bool is_initial = false;
};

/// Gives a <data> its initial value, unless the game or an <invoke> passed a start value.
struct Initialize {
  Index variable = 0;
};

/// A call or a script, run for its effects.
struct Evaluate {
  Expr code;
};

struct Branch {
  Expr cond;  // absent for <else>
  ActionList body;
};

struct If {
  std::vector<Branch> branches;
};

struct ForEach {
  Expr array;
  Expr item;   // `script_location`
  Expr index;  // `script_location`, or absent
  ActionList body;
};

struct Log {
  std::string label;
  Expr value;
};

/// An attribute and its `expr` twin both compile to one expression.
struct Send {
  Index event = no_index;  // when `event` is written out
  Expr name;               // otherwise
  Expr target;
  Expr type;
  Expr to;  // game:to
  std::string id;
  Expr id_location;
  Duration delay;
  Expr delay_text;  // `delayexpr`: a string such as "2s", or a number of seconds
  Data data;
};

struct Cancel {
  Expr id;
};

/// An element of the game's own namespace.
struct Custom {
  Index element = 0;
};

/// Starts an alarm's countdown.
struct Arm {
  /// The duration of one that is not to come due.
  static constexpr Duration endless = Duration::from_nanoseconds(Duration::max_nanoseconds);

  Index alarm = 0;
  Duration duration;
  Expr seconds;  // replaces `duration` when present
};

struct Disarm {
  Index alarm = 0;
};

struct Action {
  std::variant<Raise, Assign, Initialize, Evaluate, If, ForEach, Log, Send, Cancel, Custom, Arm,
               Disarm>
      what;
  Place place;
};

/// The Arm of one of a state's entry lists, if that is what the list is for.
inline const Arm* arm_in(const ActionList& actions) {
  return actions.empty() ? nullptr : std::get_if<Arm>(&actions.front().what);
}

}  // namespace strata::detail::inline chart
