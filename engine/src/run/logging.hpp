// Writes to the game's log: <log>, errors that nothing took, calls that were wrong, and runaways.
#pragma once

#include <string>
#include <string_view>

#include "events/packed_event.hpp"
#include "program/program_data.hpp"

namespace strata::detail::inline run {

void write_log(Run& run, LogKind kind, std::string_view label, Value value, const Place* place);
/// Logs an event that nothing took, if it is an error.
void log_unhandled(Run& run, const PackedEvent& error);
/// Logs a call that was wrong.
Outcome refuse(const Instance& instance, std::string_view code, std::string_view why);
void log_unknown_name(const ProgramData& program, const NameTable& names, std::string_view kind,
                      std::string_view name);
/// For the message of a limit: "; it is in ..." with the transitions or states that are running.
std::string flood_source(const Run& run);
/// Logs the limit that was passed, and makes every run unwind.
void run_away(Run& run, std::string_view why, const Place* place);

/// The index of a name that the game gave, or no_index with the mistake logged.
template <class IdType>
Index find_name(const ProgramData& program, const NameTable& names, std::string_view kind,
                const Ref<IdType>& ref) {
  const Index index = names.find(ref);
  if (index == no_index) [[unlikely]]
    log_unknown_name(program, names, kind, ref.name);
  return index;
}

}  // namespace strata::detail::inline run
