#include "strata/context.hpp"

#include "machine/game_events.hpp"
#include "run/run.hpp"

namespace strata {

using detail::run_of;

Outcome Context::send(EventRef event, Payload payload) {
  return detail::send(*run_of(*this).instance, nullptr, event, payload);
}

Event Context::event() const {
  const detail::Run& run = run_of(*this);
  return run.event_index == no_index ? Event() : Event(run.chart(), run.event_index, run.message);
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

// Each text has its own buffer, so that keeping another does not move it.
Value Context::keep(std::string_view text) {
  detail::Run& run = run_of(*this);
  auto& texts = run.scratch().texts;
  if (run.texts_used == texts.size()) texts.emplace_back();
  std::pmr::vector<char>& kept = texts[run.texts_used++];
  const std::size_t capacity = kept.capacity();
  if (text.data() != kept.data()) kept.assign(text.begin(), text.end());
  run.scratch().text_bytes += kept.capacity() - capacity;
  return std::string_view(kept.data(), text.size());
}

}  // namespace strata
