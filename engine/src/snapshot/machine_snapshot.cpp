// Snapshots of one machine.
#include "strata/snapshot.hpp"

#include "snapshot/snapshot_reader.hpp"
#include "snapshot/state.hpp"
#include "snapshot/state_walk.hpp"

namespace strata::detail::inline snapshot {
namespace {

void walk_machine(const MachineCore& core, SnapshotSink& sink) {
  sink.word(static_cast<Word64>(core.instance.now));
  walk_session(core.instance, sink);
}

}  // namespace

std::size_t snapshot_size(const MachineCore& core) {
  if (const char* why = why_unavailable(core))
    return refuse_call(*core.owner, "snapshot", "busy", why);
  SnapshotSink sink;
  walk_machine(core, sink);
  return sink.size();
}

std::size_t write_snapshot(const MachineCore& core, std::span<std::byte> buffer) {
  if (const char* why = why_unavailable(core))
    return refuse_call(*core.owner, "snapshot", "busy", why);
  SnapshotSink sink(buffer);
  walk_machine(core, sink);
  return close_snapshot(sink, SnapshotKind::machine, *core.owner);
}

Outcome restore(MachineCore& core, void* object, std::span<const std::byte> bytes) {
  const ProgramData& program = *core.owner;
  if (const char* why = why_unavailable(core))
    return refuse_call(program, "restore", "busy", why), Outcome::refused;
  SnapshotReader in(bytes, SnapshotKind::machine, program.fingerprint);
  const std::int64_t now = in.time();
  const SessionHead head = in.read_head(program, now);
  const WordReader rest = in;
  if (head.grown) in.read_extras(program, head, now, nullptr);
  if (!in.check_end())
    return refuse_call(program, "restore", "bad-snapshot", in.fault()), Outcome::refused;

  core.instance.now = now;
  install(head, core.instance);
  in.rewind(rest);
  if (head.grown) in.read_extras(program, head, now, &core.instance);
  finish_restore(core.instance, object);
  return Outcome::ok;
}

}  // namespace strata::detail::inline snapshot
