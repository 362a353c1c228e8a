// The times that a history with game:timers="resume" keeps for the states that it recorded: how
// long each had been active, and what was left of its game:after and game:every.
#pragma once

#include <cstdint>

#include "program/program_data.hpp"
#include "strata/detail/instance.hpp"

namespace strata::detail::inline run {

/// In place of the whole duration of an alarm that is to start afresh, as one that an edit added.
inline constexpr std::uint64_t starts_afresh = ~std::uint64_t{0};

const Pause& pause_of(const ProgramData& program, Index history);
/// The word with the age of a state that the history restores, and the two of one of its alarms.
std::uint64_t* paused_age(const Instance& instance, const Pause& pause, Index state);
std::uint64_t* paused_alarm(const Instance& instance, const Pause& pause, Index alarm);

/// Before the history's parent is exited. The configuration has the new record by then.
void freeze(Instance& instance, const Pause& pause);
/// As a state is entered again. The second is false, with nothing done, for one that starts afresh.
void resume_age(Instance& instance, const Pause& pause, Index state);
bool resume_alarm(Instance& instance, const Pause& pause, Index alarm);

}  // namespace strata::detail::inline run
