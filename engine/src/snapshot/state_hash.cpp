// A hash of the state alone.
#include "strata/snapshot.hpp"

#include <bit>
#include <random>

#include "crowd/crowd_data.hpp"
#include "snapshot/state.hpp"
#include "snapshot/state_walk.hpp"

namespace strata::detail::inline snapshot {

namespace {

// Gives random bits. With a constant, two games that were both refused would seem to agree.
std::uint64_t refuse_hash(const ProgramData& program, std::string_view code, std::string_view why) {
  refuse_call(program, "state_hash", code, why);
  std::random_device noise;
  return Word64{noise()} << 32 ^ noise();
}

std::uint64_t close_hash(const HashSink& sink, const ProgramData& program) {
  if (sink.unsaveable.empty()) return sink.value();
  return refuse_hash(program, "unsaveable-data", why_unsaveable(sink.unsaveable));
}

}  // namespace

std::uint64_t state_hash(const MachineCore& core) {
  if (const char* why = why_unavailable(core)) return refuse_hash(*core.owner, "busy", why);
  HashSink sink;
  sink.word(static_cast<Word64>(core.instance.now));
  walk_session(core.instance, sink);
  return close_hash(sink, *core.owner);
}

std::uint64_t state_hash(const CrowdCore& core) {
  const CrowdData& crowd = core.data();
  if (const char* why = why_unavailable(core)) return refuse_hash(*crowd.program, "busy", why);
  HashSink sink;
  sink.word(crowd.seed);
  for (const Chunk* chunk : crowd.chunks) {
    sink.word(static_cast<Word64>(chunk->now));
    for (MemberSlot slot = 0; slot < chunk->extent; ++slot) {
      if (!chunk->occupied(slot) && chunk->generations[slot] == 0) continue;
      sink.word(Word64{chunk->generations[slot]} << 32 | (chunk->first + slot));
      if (!chunk->occupied(slot)) continue;
      walk_session(chunk->peek(slot), sink);
      if (!chunk->has_own_clock(slot)) continue;
      sink.word(static_cast<Word64>(chunk->time_of(slot)));
      sink.word(std::bit_cast<Word64>(chunk->clock_of(slot).scale));
    }
  }
  return close_hash(sink, *crowd.program);
}

}  // namespace strata::detail::inline snapshot
