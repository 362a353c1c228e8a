// What a callback may do to the machine that called it.
#pragma once

#include <cstdint>
#include <string_view>

#include "strata/event.hpp"
#include "strata/view.hpp"

namespace strata {

enum class Outcome : std::uint8_t {
  ok,
  refused,  // the call was wrong and changed nothing; the log says why
  runaway,  // the chart passed a limit and its queues were emptied; the log names the cycle
};

/// What a `handle` hook returns. `pass` lets the event bubble on.
enum class Response : std::uint8_t { pass, handled };

/// What the chart asks of a handler of an action element, a send type or an invoke type.
struct Request {
  std::string_view name;    // the element's name, the event of a <send>, the `src` of an <invoke>
  std::string_view target;  // of a <send>
  std::string_view id;      // of a <send> or an <invoke>
  Payload fields;           // the element's attributes, or `namelist` and <param>
  Value content;            // the element's text, or <content>
  Invocation invocation;
};

/// The handle that any callback may take as its last parameter. Valid during that call.
class Context {
 public:
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  /// Queues an event; the machine takes it once the present step is complete.
  Outcome send(EventRef event, Payload payload = {});
  /// The event that led to this call.
  Event event() const;

  bool active(StateRef state) const { return view().active(state); }
  Duration time_in(StateRef state) const { return view().time_in(state); }
  Value get(VariableRef variable) const { return view().get(variable); }
  Outcome set(VariableRef variable, Value value);
  View view() const;

  /// As `Machine::finish` and `Machine::stop`.
  Outcome finish(Invocation invocation, Payload payload = {});
  void stop();

  /// Copies text that a bound function returns, so that it outlives the call.
  Value keep(std::string_view text);

 protected:
  Context() = default;
  ~Context() = default;
};

}  // namespace strata
