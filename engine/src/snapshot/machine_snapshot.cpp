// Snapshots of one machine.
#include "chart/text.hpp"
#include "runtime/operations.hpp"
#include "snapshot/snapshot_reader.hpp"
#include "snapshot/state_walk.hpp"
#include "strata/snapshot.hpp"

namespace strata::detail {
namespace {

void walk_machine(const Core& core, SnapshotSink& sink) {
  sink.word(static_cast<Word64>(core.instance.now));
  walk_session(core.instance, sink);
}

}  // namespace

std::string why_unsaveable(const std::vector<std::string>& names) {
  std::string text = "JSON cannot hold the value of ";
  for (const std::string& name : names)
    text += join(&name == names.data() ? "'" : ", '", name, "'");
  return text;
}

std::size_t refuse_call(const ProgramData& program, std::string_view call, std::string_view code,
                        std::string_view why) {
  refuse({.program = &program}, code, join(call, " was refused: ", why));
  return 0;
}

std::size_t close_snapshot(SnapshotSink& sink, SnapshotKind kind, const ProgramData& program) {
  if (!sink.unsaveable.empty())
    return refuse_call(program, "snapshot", "unsaveable-data", why_unsaveable(sink.unsaveable));
  if (sink.close(kind, program.fingerprint)) return sink.size();
  return refuse_call(program, "snapshot", "small-buffer",
                     join("it needs a buffer of ", std::to_string(sink.size()), " bytes"));
}

void finish_restore(Instance& instance, void* object) {
  Run run(instance, object);
  for (const auto callback : {&Observer::on_call, &Observer::on_replace, &Observer::on_return})
    notify(run, callback);
  run.completed = true;
}

std::size_t snapshot_size(const Core& core) {
  if (const char* why = obstacle(core)) return refuse_call(*core.owner, "snapshot", "busy", why);
  SnapshotSink sink;
  walk_machine(core, sink);
  return sink.size();
}

std::size_t snapshot(const Core& core, std::span<std::byte> buffer) {
  if (const char* why = obstacle(core)) return refuse_call(*core.owner, "snapshot", "busy", why);
  SnapshotSink sink(buffer);
  walk_machine(core, sink);
  return close_snapshot(sink, SnapshotKind::machine, *core.owner);
}

Outcome restore(Core& core, void* object, std::span<const std::byte> bytes) {
  const ProgramData& program = *core.owner;
  if (const char* why = obstacle(core))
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

}  // namespace strata::detail
