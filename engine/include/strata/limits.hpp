// What the engine refuses, so that no chart can exhaust a game's time or memory.
#pragma once

#include <cstddef>

namespace strata::limits {

inline constexpr std::size_t source_bytes = std::size_t{64} << 20;  // a chart with all it includes
inline constexpr std::size_t states = 250'000;
inline constexpr std::size_t xml_nodes = 1'500'000;    // tags and attributes
inline constexpr std::size_t chart_parts = 4'000'000;  // elements, attributes, words and symbols
inline constexpr std::size_t source_lines = 4'000'000;
inline constexpr std::size_t name_bytes = 1024;
inline constexpr std::size_t event_name_dots = 32;
inline constexpr std::size_t configuration_entries = 2'000'000;  // regions and history records
inline constexpr std::size_t history_chain = 8;  // sibling histories that default to each other
inline constexpr std::size_t modifiers = 1'000;  // of one variable
inline constexpr std::size_t weighted_transitions = 64;  // of one state
inline constexpr std::size_t diagnostics = 10'000;       // errors of one load, and as many warnings
inline constexpr std::size_t nesting = 256;              // XML elements
inline constexpr std::size_t expression_depth = 128;     // `game` expressions
inline constexpr std::size_t include_depth = 16;
inline constexpr std::size_t use_depth = 16;
inline constexpr std::size_t enums = 200;          // of one chart
inline constexpr std::size_t enum_values = 1'000;  // of one enum
/// Calls and rolls that scale vectors, in one expression.
inline constexpr std::size_t kept_numbers = 16;
inline constexpr std::size_t invoke_depth = 16;
inline constexpr std::size_t invocations = 10'000;  // running at once below one machine
/// Microsteps and events in one call. Large ones count more, and game time allows more.
inline constexpr std::size_t microsteps = 100'000;
inline constexpr std::size_t queued_events = 100'000;
/// What callbacks may have sent at a time to each 1,024 members of a crowd, apart from `send_all`.
inline constexpr std::size_t crowd_events = 262'144;
inline constexpr int time_scale = 1000;                             // of a member of a crowd
inline constexpr std::size_t timers = 1'000'000;                    // delayed sends of one machine
inline constexpr std::size_t string_bytes = std::size_t{1} << 20;   // one `game` string
inline constexpr std::size_t queued_bytes = std::size_t{64} << 20;  // payloads in one queue
/// The strings and events of one machine, and again all that the charts below it hold.
inline constexpr std::size_t machine_bytes = std::size_t{256} << 20;
inline constexpr std::size_t save_bytes = std::size_t{256} << 20;  // one save file

}  // namespace strata::limits
