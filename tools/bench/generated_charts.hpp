// Charts that are too large to keep as files.
#pragma once

#include <array>
#include <cstddef>
#include <string>

namespace bench {

inline constexpr std::array<std::size_t, 3> load_sizes{100, 5'000, 50'000};

/// A whole document of the `game` data model around `body`.
std::string document(const std::string& body);
/// Groups of ten states, each with two transitions, in the `null` data model that every engine has.
std::string tree_chart(std::size_t states);
/// Regions r0, r1, ... that events t0, t1, ... toggle between off0 and on0, and so on.
std::string toggles_chart(std::size_t regions);
/// Regions of nested states down to leaf0, leaf1, ...; the event `flip` leaves and re-enters all.
std::string nested_chart(std::size_t regions, std::size_t depth);

}  // namespace bench
