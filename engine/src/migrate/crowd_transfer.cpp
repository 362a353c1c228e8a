#include "migrate/crowd_transfer.hpp"

#include <deque>

#include "base/text.hpp"
#include "crowd/mail.hpp"
#include "machine/operations.hpp"
#include "migrate/machine_transfer.hpp"
#include "migrate/transfer.hpp"
#include "snapshot/state.hpp"
#include "strata/reload.hpp"

namespace strata::detail::inline migrate {
namespace {

// `visit(Chunk&, MemberSlot)` may run user code, and so add or remove members.
template <class Visitor>
void for_each_member(const CrowdData& crowd, const Visitor& visit) {
  for (std::size_t at = 0, count = crowd.chunks.size(); at < count; ++at)
    for (MemberSlot slot = 0; slot < crowd.chunks[at]->extent && !crowd.destroyed; ++slot)
      if (crowd.chunks[at]->occupied(slot)) visit(*crowd.chunks[at], slot);
}

void* object_at(Objects objects, const Chunk& chunk, MemberSlot slot) {
  return objects.at(chunk.first + slot, chunk.object_bytes);
}

std::vector<std::uint32_t> generations_of(const CrowdData& crowd) {
  std::vector<std::uint32_t> generations;
  for (const Chunk* chunk : crowd.chunks) {
    generations.resize(chunk->first);
    generations.insert(generations.end(), chunk->generations.begin(),
                       chunk->generations.begin() + chunk->extent);
  }
  return generations;
}

// Sets a flag of the crowd during its own life, which ends before that of the CrowdCall.
class Raised {
 public:
  explicit Raised(bool& flag) : flag_(flag) { flag = true; }
  Raised(const Raised&) = delete;
  Raised& operator=(const Raised&) = delete;
  ~Raised() { flag_ = false; }

 private:
  bool& flag_;
};

class RebuiltCrowd {
 public:
  RebuiltCrowd(std::shared_ptr<const ProgramData> program, std::int64_t now, std::uint64_t seed,
               std::span<const std::uint32_t> generations, Purpose purpose, TransferNotes& notes)
      : next_(std::move(program)), purpose_(purpose), notes_(notes) {
    next_.seed = seed;
    next_.grow(1);
    next_.chunks[0]->now = next_.chunks[0]->before = now;
    next_.grow((generations.size() + chunk_size - 1) / chunk_size);
    for (std::size_t index = 0; index < generations.size(); ++index) {
      Chunk& chunk = next_.chunk_of(index);
      chunk.generations[CrowdData::slot_of(index)] = generations[index];
      chunk.extent = CrowdData::slot_of(index) + 1U;
    }
  }

  // A member that is in both crowds keeps its observers. One that cannot be rebuilt is stopped.
  void add(std::size_t index, const NamedState& named, const MemberClock& clock,
           const CrowdData& old) {
    Chunk& chunk = next_.chunk_of(index);
    const MemberSlot slot = CrowdData::slot_of(index);
    const Member member = chunk.member_at(slot);
    MachineCore core(next_.program);
    chunk.set_clock(slot, clock);
    core.instance.now = clock.now;
    PendingWork pending = rebuild(named, core, purpose_, notes_);
    if (notes_.failed()) {
      core = MachineCore(next_.program);
      core.instance.node = next_.program->cache->stopped;
      pending = {};
    }
    pending_.emplace_back(member, std::move(pending));
    const Layout& layout = next_.program->layout;
    if (!named.random && layout.random != no_index)
      core.instance.block[layout.random] = default_seed(next_, member);
    if (index / chunk_size < old.chunks.size() &&
        old.chunk_of(index).generations[slot] == member.generation)
      pass_observers(old.chunk_of(index).peek(slot), core.instance);
    std::copy_n(core.instance.block, layout.initial.size(), chunk.block_of(slot));
    chunk.put(slot, core.instance);
    core.instance.extras = nullptr;
  }

  // `thrown` came from a callback of the first half of a reload.
  Outcome replace(CrowdData& crowd, Objects objects, const std::exception_ptr& thrown = {}) {
    std::swap(crowd.program, next_.program);
    std::swap(crowd.chunks, next_.chunks);
    crowd.first_with_room = 0;
    crowd.seed = next_.seed;
    CrowdCall call(crowd, objects);
    call.thrown = thrown;
    Outcome outcome = Outcome::ok;
    {
      const Raised moving(crowd.moving);
      const auto on_member = [&](Member member, const auto& work) {
        if (!crowd.destroyed)
          outcome = worse(outcome, call.attempt([&] { return visit(crowd, member, work); }));
      };
      for (const auto& next : pending_)
        on_member(next.first, [&](Run& run) { do_pending_work(run, next.second, notes_); });
      for (auto& starts = crowd.late_starts; !starts.empty(); starts.pop_front())
        on_member(starts.front().member, [&](Run& run) { begin(run, &starts.front().values); });
    }
    return call.close(outcome);
  }

 private:
  template <class Work>
  static Outcome visit(CrowdData& crowd, Member member, const Work& work) {
    Chunk& chunk = crowd.chunk_of(member.index);
    const MemberSlot slot = CrowdData::slot_of(member.index);
    if (chunk.generations[slot] != member.generation) return Outcome::ok;
    point_at(chunk, crowd.objects);
    MemberScope scope(chunk, slot);
    return perform(scope.instance, chunk.object_of(slot), work);
  }

  CrowdData next_;
  Purpose purpose_;
  TransferNotes& notes_;
  std::deque<std::pair<Member, PendingWork>> pending_;
};

// What the first half of a reload leaves, by the index of the member.
struct AfterExits {
  std::map<std::size_t, NamedState>
      saved_states;  // of those that lost something, from before they did
  std::multimap<std::size_t, NamedEvent> events;
  Objects objects;
  bool destroyed = false;
  std::exception_ptr thrown;
};

// Queued events wait for the new chart, since the old configurations are no longer whole.
AfterExits exit_removed_in_all(CrowdData& crowd, Objects objects, const ProgramData& next,
                               StateCapture& capture) {
  AfterExits after_exits;
  CrowdCall call(crowd, objects);
  const Raised moving(crowd.moving);
  const Raised leaving(crowd.leaving);
  for_each_member(crowd, [&](Chunk& chunk, MemberSlot slot) {
    point_at(chunk, crowd.objects);
    call.attempt([&] {
      MemberScope scope(chunk, slot);
      return perform(scope.instance, chunk.object_of(slot), [&](Run& run) {
        NamedState named = capture.take(*run.instance, run.object);
        if (exit_removed(run, named, next))
          after_exits.saved_states[chunk.first + slot] = std::move(named);
      });
    });
  });
  for (Chunk* const chunk : crowd.chunks)
    for_each_recipient(*chunk, chunk->inbox, crowd.broadcasts, [&](MemberSlot slot, auto events) {
      for (const QueuedEvent* queued : events)
        after_exits.events.emplace(chunk->first + slot,
                                   capture_event(*crowd.program->chart, queued->message));
      return true;
    });
  after_exits.thrown = call.thrown;
  after_exits.objects = crowd.objects;
  after_exits.destroyed = crowd.destroyed;
  return after_exits;
}

}  // namespace

const ProgramData& program_of(const CrowdCore& core) { return *core.data().program; }

const char* why_unavailable(const CrowdCore& core, Objects objects) {
  if (const char* why = why_unavailable(core)) return why;
  for (const Chunk* chunk : core.data().chunks) {
    if (!covers(objects, *chunk)) return "the array of objects ends before the index of a member";
    if (chunk->now != core.data().chunks[0]->now) return "only some parts have been stepped";
  }
  return nullptr;
}

NamedCrowd capture_crowd(const CrowdData& crowd) {
  return {.generations = generations_of(crowd), .seed = crowd.seed};
}

void capture_members(const CrowdData& crowd, Objects objects, StateCapture& capture,
                     const std::function<void(NamedMember)>& take) {
  for_each_member(crowd, [&](const Chunk& chunk, MemberSlot slot) {
    NamedMember member{static_cast<std::uint32_t>(chunk.first + slot),
                       capture.take(chunk.peek(slot), object_at(objects, chunk, slot))};
    if (chunk.has_own_clock(slot)) {
      member.time = Duration::from_nanoseconds(chunk.time_of(slot));
      member.time_scale = Value(chunk.clock_of(slot).scale);
    }
    take(std::move(member));
  });
}

Outcome load_state(CrowdData& crowd, Objects objects, const NamedCrowd& named, Duration time,
                   TransferNotes& notes) {
  RebuiltCrowd next(crowd.program, time.nanoseconds(), named.seed, named.generations, Purpose::save,
                    notes);
  std::size_t lowest = 0;
  for (const auto& [index, machine, own_time, time_scale] : named.members) {
    const Value scale = time_scale ? time_scale->value() : Value(1);
    const std::string name = "member " + std::to_string(index);
    if (index < lowest || index >= named.generations.size())
      notes.fail(name + " is out of order, or has no generation");
    if (machine.status == MachineStatus::unstarted) notes.fail(name + " has not started");
    if (!scale.is_number() || !MemberClock::is_scale(scale.number()))
      notes.fail(name + " has a time scale that is out of range");
    if (index >= objects.count) notes.fail(name + " is past the end of the array of objects");
    if (notes.failed()) break;
    next.add(index, machine, {own_time.value_or(time).nanoseconds(), scale.number()}, crowd);
    lowest = index + std::size_t{1};
  }
  return notes.failed() ? Outcome::refused : next.replace(crowd, objects);
}

Result<AnyProgram> reload(CrowdCore& core, Objects objects, const Result<AnyProgram>& program) {
  if (!program) return program;
  CrowdData& crowd = core.data();
  const std::shared_ptr<const ProgramData>& target = shared_data_of(*program);
  StateCapture capture(Purpose::reload);
  TransferNotes notes(program->chart().sources()[0].name);
  if (const char* why = why_unavailable(core, objects))
    notes.fail(join("reload was refused: ", why));
  if (*target->memory != *crowd.program->memory)
    notes.fail("reload was refused: a crowd cannot move to another memory resource");
  if (!notes.failed())
    for_each_member(crowd, [&](const Chunk& chunk, MemberSlot slot) {
      would_fail(chunk.peek(slot), object_at(objects, chunk, slot), target, notes);
    });
  if (notes.failed()) return report_reload(program, capture, notes);

  AfterExits after_exits = exit_removed_in_all(crowd, objects, *target, capture);
  if (after_exits.destroyed) return report_reload(program, capture, notes);
  RebuiltCrowd next(target, crowd.chunks[0]->now, crowd.seed, generations_of(crowd),
                    Purpose::reload, notes);
  for_each_member(crowd, [&](const Chunk& chunk, MemberSlot slot) {
    const std::size_t index = chunk.first + slot;
    auto before = after_exits.saved_states.extract(index);
    NamedState named = before.empty() ? NamedState() : std::move(before.mapped());
    recapture(named, capture, chunk.peek(slot), object_at(after_exits.objects, chunk, slot));
    for (auto [queued, end] = after_exits.events.equal_range(index); queued != end; ++queued)
      named.queued.push_back(std::move(queued->second));
    next.add(index, named, chunk.clock_of(slot), crowd);
  });
  next.replace(crowd, after_exits.objects, after_exits.thrown);
  return report_reload(program, capture, notes);
}

}  // namespace strata::detail::inline migrate
