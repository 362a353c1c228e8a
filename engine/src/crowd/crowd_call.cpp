#include "crowd/crowd_call.hpp"

#include "crowd/mail.hpp"
#include "run/run.hpp"

namespace strata::detail::inline crowd {
namespace {

void release(Chunk& chunk) {
  STRATA_ASSERT(chunk.scopes == nullptr);
  chunk.busy = chunk.membership_changed = chunk.touched = false;
  chunk.skipped.reset();
  chunk.inbox.clear();
  chunk.delivering.clear();
  chunk.joined.clear();
  chunk.rounds.clear();
}

}  // namespace

void point_at(Chunk& chunk, Objects objects) {
  chunk.objects =
      chunk.first < objects.count ? objects.at(chunk.first, chunk.object_bytes) : nullptr;

  for (MemberScope* scope = chunk.scopes; scope != nullptr; scope = scope->outer)
    for_each_session(scope->instance, [&](Instance& session) {
      if (session.run != nullptr) session.run->object = chunk.object_of(scope->slot);
    });
}

bool covers(Objects objects, const Chunk& chunk) {
  const std::size_t covered = objects.count - std::min(objects.count, chunk.first);
  return covered >= chunk.extent ||
         std::all_of(chunk.group_of.begin() + covered, chunk.group_of.begin() + chunk.extent,
                     [](std::uint16_t group) { return group == Chunk::vacant; });
}

void follow(CrowdData& crowd, Objects objects) {
  if (!crowd.busy || std::exchange(crowd.objects, objects).data == objects.data) return;
  for (Chunk* chunk : crowd.chunks) {
    point_at(*chunk, objects);
    chunk->membership_changed = true;
    touch(crowd, *chunk);
  }
}

void touch(CrowdData& crowd, Chunk& chunk) {
  if (crowd.busy && !std::exchange(chunk.touched, true)) crowd.touched.push_back(&chunk);
}

void skip_member(CrowdData& crowd, Chunk& chunk, MemberSlot slot) {
  STRATA_ASSERT(crowd.in_callback());
  chunk.skipped.set(slot);
  chunk.membership_changed = true;
  touch(crowd, chunk);
  if (crowd.broadcast_count == 0) return;
  chunk.joined.resize(chunk_size);
  chunk.joined[slot] = crowd.broadcast_count;
}

void dispose(CrowdData* crowd) {
  if (crowd == nullptr) return;
  if (!crowd->in_callback())
    return std::pmr::polymorphic_allocator<>(crowd->program->memory).delete_object(crowd);
  crowd->destroyed = true;
  crowd->objects = {};
  for (Chunk* chunk : crowd->chunks) {
    for (MemberScope* scope = chunk->scopes; scope != nullptr; scope = scope->outer)
      for_each_session(scope->instance, [](Instance& session) {
        if (session.run != nullptr) session.run->become(RunState::stopped);
      });
    chunk->objects = nullptr;
    chunk->skipped.set();
    chunk->membership_changed = true;
    chunk->inbox.clear();
  }
}

CrowdCall::CrowdCall(CrowdData& crowd, Objects objects)
    : crowd_(crowd), outermost_(!crowd.in_callback()) {
  if (outermost_) {
    crowd.busy = true;
    crowd.objects = objects;
  } else {
    follow(crowd, objects);
  }
}

CrowdCall::CrowdCall(CrowdData& crowd, Objects objects, Chunk& part) : crowd_(crowd), part_(&part) {
  STRATA_ASSERT(!crowd.busy && !part.busy);
  crowd.parts_running.fetch_add(1, std::memory_order_relaxed);
  part.busy = true;
  point_at(part, objects);
}

CrowdCall::~CrowdCall() {
  if (!outermost_) return;
  const bool destroyed = crowd_.destroyed;
  if (part_ != nullptr) {
    release(*part_);
    crowd_.parts_running.fetch_sub(1, std::memory_order_relaxed);
  } else {
    for (Chunk* chunk : crowd_.touched) release(*chunk);
    crowd_.touched.clear();
    crowd_.with_events.clear();
    crowd_.broadcasts.clear();
    crowd_.broadcast_count = 0;
    crowd_.busy = false;
  }
  if (destroyed) dispose(&crowd_);
}

Outcome CrowdCall::close(Outcome outcome) {
  if (outermost_) outcome = worse(outcome, deliver_mail(*this, crowd_, part_));
#ifdef __cpp_exceptions
  if (thrown) std::rethrow_exception(thrown);
#endif
  return outcome;
}

}  // namespace strata::detail::inline crowd
