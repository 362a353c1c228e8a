#include "crowd/listing.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

// MinGW's g++ does not align wide vectors on the stack.
#if defined(__GNUC__) && defined(__x86_64__) && !defined(__MINGW32__) && \
    !defined(STRATA_PLAIN_CROWDS)
#define STRATA_HAS_SIEVE
#include <immintrin.h>
#endif

namespace strata::detail::inline crowd {
namespace {

// A counting sort whose counts are known already. It fills each list from both ends at once,
// since each store has to wait for the one before it at the same end. The vacant slots come last.
void list_by_counting(Chunk& chunk) {
  std::array<std::uint32_t, Chunk::most_groups> fronts;
  std::array<std::uint32_t, Chunk::most_groups> backs;
  for (std::size_t at = 1; at < chunk.groups.size(); ++at) {
    fronts[at] = chunk.groups[at].listed_from;
    backs[at] = fronts[at] + chunk.groups[at].listed;
  }
  const std::size_t pairs = (chunk.extent + 1) / 2;
  fronts[Chunk::vacant] = static_cast<std::uint32_t>(chunk.size());
  backs[Chunk::vacant] = static_cast<std::uint32_t>(2 * pairs);
  for (std::size_t low = 0, high = 2 * pairs - 1; low < pairs; ++low, --high) {
    chunk.order[fronts[chunk.group_of[low]]++] = static_cast<MemberSlot>(low);
    chunk.order[--backs[chunk.group_of[high]]] = static_cast<MemberSlot>(high);
  }
}

#ifdef STRATA_HAS_SIEVE

constexpr std::size_t most_groups_to_sieve = 16;    // with more, counting is quicker
constexpr std::size_t fewest_slots_to_sieve = 256;  // and with fewer

// A pass for each group, which picks its members out of 32 slots at a time.
[[gnu::target("avx512bw,avx512vbmi2,popcnt")]] void list_by_sieving(Chunk& chunk) {
  constexpr std::size_t width = sizeof(__m512i) / sizeof(MemberSlot);
  static_assert(width <= Chunk::overrun);
  static constexpr std::array<MemberSlot, chunk_size> slots = [] {
    std::array<MemberSlot, chunk_size> all{};
    std::iota(all.begin(), all.end(), MemberSlot{0});
    return all;
  }();
  MemberSlot* end = chunk.order.data();
  for (std::size_t group = 1, extent = chunk.extent; group < chunk.groups.size(); ++group) {
    if (chunk.groups[group].listed == 0) continue;
    const __m512i wanted = _mm512_set1_epi16(static_cast<std::int16_t>(group));
    for (std::size_t first = 0; first < extent; first += width) {
      const __mmask32 members =
          _mm512_cmpeq_epi16_mask(_mm512_loadu_si512(&chunk.group_of[first]), wanted);
      // Some processors wait for the old result unless it is merged into another vector.
      const __m512i all = _mm512_loadu_si512(&slots[first]);
      _mm512_storeu_si512(end, _mm512_mask_compress_epi16(all, members, all));
      end += std::popcount(members);
    }
  }
}

#endif

}  // namespace

void list_members(Chunk& chunk) {
#ifdef STRATA_HAS_SIEVE
  if (chunk.groups.size() <= most_groups_to_sieve && chunk.extent >= fewest_slots_to_sieve &&
      __builtin_cpu_supports("avx512vbmi2"))
    return list_by_sieving(chunk);
#endif
  list_by_counting(chunk);
}

}  // namespace strata::detail::inline crowd
