#include "strata/context.hpp"

#include <cstring>

#include "machine/game_events.hpp"
#include "run/run.hpp"

namespace strata {

using detail::run_of;

Outcome Context::send(EventRef event, Payload payload) {
  return detail::send(*run_of(*this).instance, nullptr, event, payload);
}

Event Context::event() const {
  const detail::Run& run = run_of(*this);
  return run.event_index == no_index ? Event()
                                     : Event(run.chart(), run.event_index, run.message, run.fields);
}

Outcome Context::set(VariableRef variable, Value value) {
  return detail::set(*run_of(*this).instance, nullptr, variable, value);
}

View Context::view() const { return {*run_of(*this).instance, run_of(*this).object}; }

Outcome Context::finish(Invocation invocation, Payload payload) {
  return run_of(*this).halted()
             ? Outcome::ok
             : detail::finish(*run_of(*this).instance, nullptr, invocation, payload);
}

void Context::stop() { detail::stop(*run_of(*this).instance, nullptr); }

// The text may lie in the very buffer that it is given.
Value Context::keep(std::string_view text) {
  char* const kept = run_of(*this).borrow(text.size());
  if (!text.empty()) std::memmove(kept, text.data(), text.size());
  return std::string_view(kept, text.size());
}

}  // namespace strata
