// A hash of the state alone.
#include <bit>
#include <cmath>

#include "snapshot/state_walk.hpp"
#include "strata/snapshot.hpp"

namespace strata::detail {

void HashSink::block(const Instance& instance) {
  const ProgramData& program = *instance.program;
  const Layout& layout = program.layout;
  for (Index at = 0; at < layout.initial.size(); ++at) {
    if (at == layout.wake) continue;
    if (at < layout.alarms || at - layout.alarms >= 2 * program.chart->alarms.size()) {
      word(instance.block[at] ^ layout.initial[at]);  // which cancels the padding of behaviours
      continue;
    }
    const Word64 deadline = instance.block[at - (at - layout.alarms) % 2];
    word(static_cast<std::int64_t>(deadline) > instance.now ? instance.block[at] : 0);
  }
}

// A place depends on how the chart's file was saved, and the bits of a NaN on the processor.
void HashSink::message(const ChartData& chart, const Message& message) {
  text(message.name(chart));
  word(static_cast<Word64>(message.origin));
  Part part;
  for (std::size_t position = 0; message.next(position, part);) {
    if (part.tag == Tag::name || part.tag == Tag::source || part.tag == Tag::offset) continue;
    const Value value = part.value;
    word(static_cast<Word64>(part.tag));
    text(part.name);
    word(static_cast<Word64>(value.is_number() ? Type::real : value.type()));
    word(std::isnan(value.number()) ? 1 : std::bit_cast<Word64>(value.number() + 0.0));
    text(value.text());
  }
}

std::uint64_t state_hash(const Core& core) {
  if (const char* why = obstacle(core)) return refuse_call(*core.owner, "state_hash", "busy", why);
  HashSink sink;
  sink.word(static_cast<Word64>(core.instance.now));
  walk_session(core.instance, sink);
  return sink.value();
}

std::uint64_t state_hash(const CrowdCore& core) {
  const CrowdData& crowd = *core.data;
  if (const char* why = obstacle(core))
    return refuse_call(*crowd.program, "state_hash", "busy", why);
  HashSink sink;
  for (const Chunk* chunk : crowd.chunks) {
    sink.word(static_cast<Word64>(chunk->now));
    for (Seat seat = 0; seat < chunk->extent; ++seat) {
      if (!chunk->occupied(seat) && chunk->generations[seat] == 0) continue;
      sink.word(Word64{chunk->generations[seat]} << 32 | (chunk->first + seat));
      if (chunk->occupied(seat)) walk_session(chunk->peek(seat), sink);
    }
  }
  return sink.value();
}

}  // namespace strata::detail
