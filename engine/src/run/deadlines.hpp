// When the clock must next stop for a machine: for an alarm, a delayed send, or one of a child's.
#pragma once

#include <algorithm>
#include <cstdint>

#include "run/extras.hpp"

namespace strata::detail::inline run {

/// Of the alarm at a word of the block. `never` for one that is not to come due.
inline std::int64_t deadline_at(const Instance& instance, Index word) {
  const bool endless =
      static_cast<std::int64_t>(instance.block[word + 1]) == Arm::endless.nanoseconds();
  return endless ? never : static_cast<std::int64_t>(instance.block[word]);
}

/// A game:after has words in the block only while its state is active.
bool has_alarm(const Instance& instance, Index alarm);
inline std::int64_t deadline_of(const Instance& instance, Index alarm) {
  return deadline_at(instance, instance.program->layout.deadlines[alarm]);
}

/// The first deadline after `since` of the alarms at some words.
inline std::int64_t first_deadline(const Instance& instance, std::span<const Index> words,
                                   std::int64_t since) {
  std::int64_t first = never;
  for (const Index word : words) {
    const std::int64_t deadline = deadline_at(instance, word);
    first = std::min(first, deadline > since ? deadline : never);
  }
  return first;
}

std::int64_t next_alarm_slowly(const Instance& instance, std::int64_t since);

/// The first after `since` that holds back an eventless transition or a buffered event.
inline std::int64_t next_alarm(const Instance& instance, std::int64_t since) {
  if (!instance.node->interned() ||
      (instance.extras != nullptr && !instance.extras->buffered.empty())) [[unlikely]]
    return next_alarm_slowly(instance, since);
  return first_deadline(instance, instance.node->alarms, since);
}

inline std::int64_t next_send(const Instance& instance) {
  return instance.extras == nullptr ? never : instance.extras->timers.next_due();
}

std::int64_t next_due_below(const Instance& instance, std::int64_t since);

/// When the next timer of this machine or its children is due; `never` if none is.
inline std::int64_t next_due(const Instance& instance, std::int64_t since) {
  const std::int64_t own = std::min(next_alarm(instance, since), next_send(instance));
  return has_children(instance) ? std::min(own, next_due_below(instance, since)) : own;
}

/// Works out `Instance::wake` afresh. The machine must have taken all that is due.
void refresh_wake(Instance& instance);

}  // namespace strata::detail::inline run
