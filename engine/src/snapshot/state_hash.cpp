// A hash of the state alone.
#include <bit>
#include <cmath>
#include <random>

#include "chart/integers.hpp"
#include "snapshot/state_walk.hpp"
#include "strata/snapshot.hpp"

namespace strata::detail {

namespace {

// No constant will do, as two games that were both refused would seem to agree.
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

void HashSink::block(const Instance& instance) {
  const ProgramData& program = *instance.program;
  const Layout& layout = program.layout;
  const ConstConfiguration configuration = configuration_of(instance);
  for (Index lane = 1; lane < program.chart->lane_count && !configuration.empty(); ++lane)
    if (configuration[lane] != no_index) word(instance.block[lane - 1]);
  for (Index at = program.chart->lane_count - 1; at < layout.initial.size(); ++at) {
    if (at == layout.wake) continue;
    if (at < layout.alarms || at - layout.alarms >= 2 * program.chart->alarms.size()) {
      word(instance.block[at] & layout.value_bits[at]);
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
    word(static_cast<Word64>(PackedNumber(value).bits));
    text(value.text());
  }
}

std::uint64_t state_hash(const Core& core) {
  if (const char* why = obstacle(core)) return refuse_hash(*core.owner, "busy", why);
  HashSink sink;
  sink.word(static_cast<Word64>(core.instance.now));
  walk_session(core.instance, sink);
  return close_hash(sink, *core.owner);
}

std::uint64_t state_hash(const CrowdCore& core) {
  const CrowdData& crowd = core.data();
  if (const char* why = obstacle(core)) return refuse_hash(*crowd.program, "busy", why);
  HashSink sink;
  sink.word(crowd.seed);
  for (const Chunk* chunk : crowd.chunks) {
    sink.word(static_cast<Word64>(chunk->now));
    for (Seat seat = 0; seat < chunk->extent; ++seat) {
      if (!chunk->occupied(seat) && chunk->generations[seat] == 0) continue;
      sink.word(Word64{chunk->generations[seat]} << 32 | (chunk->first + seat));
      if (chunk->occupied(seat)) walk_session(chunk->peek(seat), sink);
    }
  }
  return close_hash(sink, *crowd.program);
}

}  // namespace strata::detail
