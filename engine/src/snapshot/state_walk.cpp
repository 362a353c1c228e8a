#include "snapshot/state_walk.hpp"

#include <bit>
#include <cmath>
#include <string>

#include "base/integers.hpp"
#include "base/text.hpp"
#include "crowd/chunk.hpp"
#include "run/deadlines.hpp"
#include "snapshot/state.hpp"

namespace strata::detail::inline snapshot {

std::size_t close_snapshot(SnapshotSink& sink, SnapshotKind kind, const ProgramData& program) {
  if (!sink.unsaveable.empty())
    return refuse_call(program, "snapshot", "unsaveable-data", why_unsaveable(sink.unsaveable));
  if (sink.close(kind, program.fingerprint)) return sink.size();
  return refuse_call(program, "snapshot", "small-buffer",
                     join("it needs a buffer of ", std::to_string(sink.size()), " bytes"));
}

void HashSink::block(const Instance& instance) {
  const ProgramData& program = *instance.program;
  const Layout& layout = program.layout;
  const ConstConfiguration configuration = configuration_of(instance);
  for (Index lane = 1; lane < program.chart->lane_count && !configuration.empty(); ++lane)
    if (configuration[lane] != no_index) word(instance.block[lane - 1]);
  const auto words = [&](std::size_t first, std::size_t end) {
    for (std::size_t at = first; at < end; ++at) word(instance.block[at] & layout.value_bits[at]);
  };
  words(program.chart->lane_count - 1, layout.first_alarm);
  for (Index alarm = 0; alarm < layout.deadlines.size(); ++alarm) {
    const Index at = layout.deadlines[alarm];
    const bool counts =
        static_cast<std::int64_t>(instance.block[at]) > instance.now && has_alarm(instance, alarm);
    word(counts ? instance.block[at] : 0);
    word(counts ? instance.block[at + 1] : 0);
  }
  words(layout.end_alarm, layout.initial.size());
}

// A place depends on how the chart's file was saved, and the bits of a NaN on the processor.
void HashSink::message(const ChartData& chart, const PackedEvent& message) {
  text(message.name(chart));
  word(static_cast<Word64>(message.origin));
  Part part;
  for (std::size_t position = 0; message.next(position, part);) {
    if (part.tag == PartKind::name || part.tag == PartKind::source || part.tag == PartKind::offset)
      continue;
    // A save has only the name of an enum's value.
    const Value value = part.value.type() == Type::enumeration ? part.value.name() : part.value;
    word(static_cast<Word64>(part.tag));
    text(part.name);
    word(static_cast<Word64>(value.is_number() ? Type::real : value.type()));
    word(std::isnan(value.number()) ? 1 : std::bit_cast<Word64>(value.number() + 0.0));
    word(static_cast<Word64>(PackedNumber(value).bits));
    text(value.text());
  }
}

}  // namespace strata::detail::inline snapshot
