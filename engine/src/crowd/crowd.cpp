// The operations of a crowd.
#include "strata/detail/crowd_core.hpp"

#include "crowd/mail.hpp"
#include "crowd/stepping.hpp"
#include "machine/game_events.hpp"
#include "machine/operations.hpp"

namespace strata::detail::inline crowd {
namespace {

constexpr std::size_t most_members = std::size_t{1} << 31;

Outcome refuse_stale(const CrowdData& crowd) {
  return crowd.refuse("stale-member", "the member was removed, or belongs to no crowd");
}

Outcome refuse_objects(const CrowdData& crowd) {
  return crowd.refuse("too-few-objects", "the array of objects ends before the index of a member");
}

Outcome refuse_occupied(const CrowdData& crowd) {
  return crowd.refuse("occupied", "that object has a member already");
}

Outcome refuse_other_part(const CrowdData& crowd) {
  return crowd.refuse(
      "busy", "while a part runs, its callbacks may touch only its own members, and add none");
}

Outcome refuse_moving(const CrowdData& crowd) {
  return crowd.refuse("busy", "the crowd is being moved to an edited chart");
}

// Checks a call on one member, and has `work(Chunk&, MemberSlot)` do it.
template <class Work>
Outcome on_member(const CrowdCore& core, Objects objects, Member member, const Work& work) {
  CrowdData& crowd = core.data();
  follow(crowd, objects);
  if (!core.contains(member)) return refuse_stale(crowd);
  if (member.index >= objects.count) return refuse_objects(crowd);
  Chunk& chunk = crowd.chunk_of(member.index);
  if (crowd.in_callback() && !crowd.busy && !chunk.busy) return refuse_other_part(crowd);
  CrowdCall call(crowd, objects);
  point_at(chunk, objects);
  return call.close(call.attempt([&] { return work(chunk, CrowdData::slot_of(member.index)); }));
}

// Has `work(Instance&, void* object)` run on a member, even on one that is running already.
template <class Work>
Outcome with_member(Chunk& chunk, MemberSlot slot, const Work& work) {
  if (MemberScope* const scope = chunk.scope_of(slot))
    return work(scope->instance, chunk.object_of(slot));
  MemberScope scope(chunk, slot);
  return work(scope.instance, chunk.object_of(slot));
}

// Null unless the call comes from one of the member's own callbacks.
Instance* running(const Chunk& chunk, MemberSlot slot) {
  MemberScope* const scope = chunk.scope_of(slot);
  return scope != nullptr && scope->instance.run != nullptr ? &scope->instance : nullptr;
}

// A member that starts during a step has the time at its end, and so takes no part in it.
Outcome start_member(CrowdData& crowd, Chunk& chunk, MemberSlot slot, const PackedEvent& values) {
  skip_member(crowd, chunk, slot);
  return with_member(chunk, slot, [&](Instance& instance, void* object) {
    return restart(instance, object, values, chunk.time_of(slot));
  });
}

bool may_step(const CrowdData& crowd, const Chunk& chunk, Objects objects, Duration dt) {
  if (crowd.busy || chunk.busy) {
    crowd.refuse("busy", "step or update was called from a callback of the same crowd");
  } else if (!dt.valid() || chunk.now + dt.nanoseconds() > Duration::max_nanoseconds) {
    crowd.refuse("bad-dt",
                 "step and update need a dt that is not negative, NaN or beyond the clock's range");
  } else if (!covers(objects, chunk)) {
    refuse_objects(crowd);
  } else {
    return true;
  }
  return false;
}

using ChunkWork = Outcome (*)(CrowdCall&, Chunk&, Duration);

// Every clock moves first, so that a callback finds any member at the same time as its own.
Outcome run_all(CrowdData& crowd, Objects objects, Duration dt, ChunkWork work) {
  follow(crowd, objects);
  for (const Chunk* chunk : crowd.chunks)
    if (!may_step(crowd, *chunk, objects, dt)) return Outcome::refused;
  CrowdCall call(crowd, objects);
  if (work == step_chunk)
    for (Chunk* chunk : crowd.chunks) chunk->advance(dt);
  Outcome outcome = Outcome::ok;
  for (std::size_t at = 0, count = crowd.chunks.size(); at < count; ++at) {
    point_at(*crowd.chunks[at], crowd.objects);
    outcome = worse(outcome, work(call, *crowd.chunks[at], dt));
  }
  return call.close(outcome);
}

Outcome run_part(CrowdData& crowd, Objects objects, std::size_t part, Duration dt, ChunkWork work) {
  if (part >= crowd.chunks.size()) return crowd.refuse("bad-part", "the crowd has no such part");
  Chunk& chunk = *crowd.chunks[part];
  if (!may_step(crowd, chunk, objects, dt)) return Outcome::refused;
  CrowdCall call(crowd, objects, chunk);
  if (work == step_chunk) chunk.advance(dt);
  return call.close(work(call, chunk, dt));
}

// Whether the cache knows that an event without a payload does nothing in this node.
bool ignores(const Node& node, Index plain_event) {
  if (node.status != MachineStatus::running) return true;
  return plain_event != no_index && node.ignores(plain_event);
}

}  // namespace

CrowdCore::CrowdCore(std::shared_ptr<const ProgramData> program) : program_(std::move(program)) {
  data().seed = next_seed(*data().program);
}

CrowdCore::CrowdCore(CrowdCore&& other) noexcept { *this = std::move(other); }

CrowdCore& CrowdCore::operator=(CrowdCore&& other) noexcept {
  if (this == &other) return *this;
  if (other.data_ != nullptr) other.program_ = other.data_->program;
  program_ = other.data_ != nullptr ? nullptr : other.program_;
  dispose(std::exchange(data_, std::exchange(other.data_, nullptr)));
  return *this;
}

CrowdCore::~CrowdCore() { dispose(data_); }

void CrowdCore::make_data() const {
  data_ = std::pmr::polymorphic_allocator<>(program_->memory)
              .new_object<CrowdData>(std::move(program_));
  data_->grow(1);
}

Member CrowdCore::add(Objects objects, std::size_t index, StartValues values,
                      std::optional<std::uint64_t> seed) {
  CrowdData& crowd = data();
  follow(crowd, objects);
  if (index >= std::min(objects.count, most_members)) return refuse_objects(crowd), Member();
  if (crowd.in_callback() && !crowd.busy) return refuse_other_part(crowd), Member();
  if (member_at(index)) return refuse_occupied(crowd), Member();
  StackArena arena(crowd.program->memory);
  PackedEvent message(arena.get());
  if (!make_start_values({.program = crowd.program.get()}, values, message)) return {};

  crowd.grow(index / chunk_size + 1);
  Chunk& chunk = crowd.chunk_of(index);
  const MemberSlot slot = CrowdData::slot_of(index);
  const Member member = chunk.member_at(slot);
  CrowdCall call(crowd, objects);
  point_at(chunk, objects);
  chunk.extent = std::max<std::size_t>(chunk.extent, slot + 1U);
  chunk.move_to(slot, crowd.program->cache->unstarted);
  chunk.set_clock(slot, {chunk.now});
  Instance unstarted = chunk.peek(slot);
  detail::seed(unstarted, seed.value_or(default_seed(crowd, member)));
  if (crowd.leaving) {
    skip_member(crowd, chunk, slot);
    crowd.late_starts.push_back({member, PackedEvent(message, &crowd.memory)});
  } else {
    call.close(call.attempt([&] { return start_member(crowd, chunk, slot, message); }));
  }
  return member;
}

Outcome CrowdCore::restart(Objects objects, Member member, StartValues values) {
  return on_member(*this, objects, member, [&, &crowd = data()](Chunk& chunk, MemberSlot slot) {
    if (crowd.moving) return refuse_moving(crowd);
    PackedEvent message(&chunk.memory);
    return make_start_values(chunk.peek(slot), values, message)
               ? start_member(crowd, chunk, slot, message)
               : Outcome::refused;
  });
}

Outcome CrowdCore::remove(Objects objects, Member member) {
  return on_member(*this, objects, member,
                   [&crowd = data(), member](Chunk& chunk, MemberSlot slot) {
                     return with_member(chunk, slot, [&](Instance& instance, void* object) {
                       stop(instance, object);
                       if (chunk.generations[slot] != member.generation)
                         return Outcome::ok;  // an exit hook removed it
                       chunk.scope_of(slot)->removed = true;
                       chunk.vacate(slot);
                       skip_member(crowd, chunk, slot);
                       if (member.index / chunk_size < crowd.first_with_room)
                         crowd.first_with_room = 0;
                       return Outcome::ok;
                     });
                   });
}

Member CrowdCore::move(Objects objects, Member member, std::size_t index) {
  CrowdData& crowd = data();
  follow(crowd, objects);
  if (crowd.in_callback()) return crowd.refuse("busy", "move was called from a callback"), Member();
  if (!contains(member)) return refuse_stale(crowd), Member();
  if (index >= std::min(objects.count, most_members)) return refuse_objects(crowd), Member();
  if (index == member.index) return member;
  if (member_at(index)) return refuse_occupied(crowd), Member();
  crowd.grow(index / chunk_size + 1);
  Chunk& from = crowd.chunk_of(member.index);
  Chunk& to = crowd.chunk_of(index);
  if (from.now != to.now)
    return crowd.refuse("busy", "move was called when only some parts had been stepped"), Member();
  to.take_over(CrowdData::slot_of(index), from, CrowdData::slot_of(member.index));
  if (member.index / chunk_size < crowd.first_with_room) crowd.first_with_room = 0;
  return to.member_at(CrowdData::slot_of(index));
}

Outcome CrowdCore::send(Objects objects, Member member, EventRef event, Payload payload) {
  const bool queues = data().in_callback();
  return on_member(*this, objects, member, [&, &crowd = data()](Chunk& chunk, MemberSlot slot) {
    if (!queues)
      return with_member(chunk, slot, [&](Instance& instance, void* object) {
        return detail::send(instance, object, event, payload);
      });
    PackedEvent message(&chunk.memory);
    if (!make_message(chunk.peek(slot), event, payload, message)) return Outcome::refused;
    Instance* const itself = running(chunk, slot);
    return itself != nullptr ? detail::send(*itself, nullptr, message)
                             : post(crowd, chunk, slot, message);
  });
}

Outcome CrowdCore::offer(Objects objects, Member member, const Message& message) {
  if (!data().program->chart->lacks(message.name()))
    return send(objects, member, message.name(), Payload(message.fields()));
  follow(data(), objects);
  return contains(member) ? Outcome::ok : refuse_stale(data());
}

// The lists of a step in progress would give it the hooks of the states that it has left.
Outcome CrowdCore::go_to(Objects objects, Member member, StateRef state) {
  const bool is_busy = data().in_callback();
  return on_member(*this, objects, member, [&, &crowd = data()](Chunk& chunk, MemberSlot slot) {
    if (is_busy)
      return crowd.refuse(
          "busy", "go_to was called from a callback of the same crowd; send an event instead");
    return with_member(chunk, slot, [&](Instance& instance, void* object) {
      return detail::go_to(instance, object, state);
    });
  });
}

Outcome CrowdCore::set_time_scale(Member member, double scale) {
  const CrowdData& crowd = data();
  if (!contains(member)) return refuse_stale(crowd);
  Chunk& chunk = crowd.chunk_of(member.index);
  if (crowd.in_callback() && !crowd.busy && !chunk.busy) return refuse_other_part(crowd);
  if (!MemberClock::is_scale(scale))
    return crowd.refuse("bad-scale",
                        "a time scale is a number from 0 to " + std::to_string(limits::time_scale));
  MemberClock clock = chunk.clock_of(CrowdData::slot_of(member.index));
  clock.scale = scale + 0.0;
  chunk.set_clock(CrowdData::slot_of(member.index), clock);
  return Outcome::ok;
}

Outcome CrowdCore::send_all(Objects objects, EventRef event, Payload payload) {
  CrowdData& crowd = data();
  follow(crowd, objects);
  const bool queues = crowd.in_callback();
  if (queues && !crowd.busy) return refuse_other_part(crowd);
  for (const Chunk* chunk : crowd.chunks)
    if (!covers(objects, *chunk)) return refuse_objects(crowd);
  StackArena arena(crowd.program->memory);
  PackedEvent message(arena.get());
  if (!make_message({.program = crowd.program.get()}, event, payload, message))
    return Outcome::refused;
  if (queues) return post_to_all(crowd, message);
  const Index plain =
      message.bytes.empty() && is_plain(*crowd.program, message.event) ? message.event : no_index;

  CrowdCall call(crowd, objects);
  Outcome outcome = Outcome::ok;
  const auto take = [&](Instance& instance, void* object) {
    return plain == no_index ? detail::send(instance, object, message)
                             : send_plain(instance, object, plain);
  };
  for (std::size_t at = 0, count = crowd.chunks.size(); at < count; ++at) {
    Chunk& chunk = *crowd.chunks[at];
    point_at(chunk, crowd.objects);
    for (MemberSlot slot = 0; slot < static_cast<MemberSlot>(chunk.extent); ++slot) {
      if (chunk.skipped[slot] || ignores(chunk.node_of(slot), plain)) continue;
      outcome = worse(outcome, call.attempt([&] { return with_member(chunk, slot, take); }));
    }
  }
  return call.close(outcome);
}

Outcome CrowdCore::set(Objects objects, Member member, VariableRef variable, Value value) {
  return on_member(*this, objects, member, [&](Chunk& chunk, MemberSlot slot) {
    return with_member(chunk, slot, [&](Instance& instance, void* object) {
      return detail::set(instance, object, variable, value);
    });
  });
}

Outcome CrowdCore::finish(Objects objects, Member member, Invocation invocation, Payload payload) {
  const bool queues = data().in_callback();
  return on_member(*this, objects, member, [&, &crowd = data()](Chunk& chunk, MemberSlot slot) {
    if (crowd.moving) return refuse_moving(crowd);
    if (queues && running(chunk, slot) == nullptr && invocation.serial != 0) {
      PackedEvent fields(&chunk.memory);
      fields.add(payload);
      return post(crowd, chunk, slot, fields, invocation);
    }
    return with_member(chunk, slot, [&](Instance& instance, void* object) {
      return detail::finish(instance, object, invocation, payload);
    });
  });
}

void CrowdCore::observe(Member member, Observer& observer, bool wanted) {
  if (!contains(member)) return void(refuse_stale(data()));
  if (data().in_callback())
    return void(data().refuse("busy", "observe or unobserve was called from a callback"));
  MemberScope scope(data().chunk_of(member.index), CrowdData::slot_of(member.index));
  (wanted ? detail::observe : unobserve)(scope.instance, &observer);
}

Outcome CrowdCore::step(Objects objects, Duration dt) {
  return run_all(data(), objects, dt, step_chunk);
}
Outcome CrowdCore::update(Objects objects, Duration dt) {
  return run_all(data(), objects, dt, update_chunk);
}
Outcome CrowdCore::step_part(Objects objects, std::size_t part, Duration dt) {
  return run_part(data(), objects, part, dt, step_chunk);
}
Outcome CrowdCore::update_part(Objects objects, std::size_t part, Duration dt) {
  return run_part(data(), objects, part, dt, update_chunk);
}

}  // namespace strata::detail::inline crowd
