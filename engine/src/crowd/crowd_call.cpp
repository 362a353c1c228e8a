// What callbacks do to a crowd while it runs: move its objects, send, add and remove.
#include "chart/text.hpp"
#include "crowd/crowd_data.hpp"
#include "runtime/operations.hpp"

namespace strata::detail {
namespace {

constexpr std::size_t letters_per_member = 16;  // in one call, beyond limits::microsteps

// All of a member's letters are queued before any is taken, as on a lone machine.
Outcome deliver(Chunk& chunk) {
  std::pmr::list<Letter> letters(&chunk.memory);
  letters.swap(chunk.inbox);
  letters.sort([](const Letter& a, const Letter& b) { return a.seat < b.seat; });
  Outcome outcome = Outcome::ok;
  for (auto next = letters.begin(); next != letters.end() && chunk.objects != nullptr;) {
    const Seat seat = next->seat;
    const auto end = std::find_if(next, letters.end(),
                                  [&](const Letter& letter) { return letter.seat != seat; });
    const auto own = std::exchange(next, end);
    if (chunk.peek(seat).node->status != MachineStatus::running) continue;
    Visit visit(chunk, seat);
    outcome = worse(outcome, perform(visit.instance, chunk.object_of(seat), [&](Run& run) {
                      for (auto letter = own; letter != end; ++letter)
                        if (letter->generation == chunk.generations[seat])
                          enqueue(run, run.extras().external, letter->message);
                      settle(run, false);
                    }));
  }
  return outcome;
}

Outcome report_flood(Chunk& chunk) {
  Instance stand_in{
      .node = chunk.program.cache->stopped, .program = &chunk.program, .now = chunk.now};
  const std::string_view event = chunk.inbox.front().message.name(*chunk.program.chart);
  return perform(stand_in, nullptr, [&](Run& run) {
    run_away(run, join("members of a crowd keep sending each other '", event, "'"), nullptr);
  });
}

void touch(CrowdData& crowd, Chunk& chunk) {
  if (crowd.busy && !std::exchange(chunk.touched, true)) crowd.touched.push_back(&chunk);
}

void release(Chunk& chunk) {
  chunk.busy = chunk.disturbed = chunk.touched = false;
  chunk.skipped.reset();
  chunk.inbox.clear();
}

}  // namespace

void point_at(Chunk& chunk, Objects objects) {
  chunk.objects = chunk.first < objects.count
                      ? static_cast<std::byte*>(objects.data) + chunk.first * chunk.object_bytes
                      : nullptr;

  for (Visit* visit = chunk.visits; visit != nullptr; visit = visit->outer)
    for_each_session(visit->instance, [&](Instance& session) {
      if (session.run != nullptr && !session.run->halted)
        session.run->object = chunk.object_of(visit->seat);
    });
}

bool covers(Objects objects, const Chunk& chunk) {
  const std::size_t covered = objects.count - std::min(objects.count, chunk.first);
  return covered >= chunk.extent ||
         std::all_of(chunk.group_of.begin() + covered, chunk.group_of.begin() + chunk.extent,
                     [](std::uint16_t group) { return group == Chunk::vacant; });
}

Outcome post(CrowdData& crowd, Chunk& chunk, Seat seat, const Message& message) {
  Visit* const visit = chunk.visit_of(seat);
  if (visit != nullptr && visit->instance.run != nullptr)
    return send(visit->instance, nullptr, message);
  if (chunk.inbox.size() >= limits::queued_events)
    return crowd.refuse("queue-full", "callbacks sent too many events to members of a crowd");
  chunk.inbox.push_back({seat, chunk.generations[seat], Message(message, &chunk.memory)});
  touch(crowd, chunk);
  return Outcome::ok;
}

void disturb(CrowdData& crowd, Chunk& chunk, Seat seat) {
  chunk.skipped.set(seat);
  chunk.disturbed = true;
  touch(crowd, chunk);
}

void dispose(CrowdData* crowd) {
  if (crowd == nullptr) return;
  if (!crowd->in_callback())
    return std::pmr::polymorphic_allocator<>(crowd->program->memory).delete_object(crowd);
  crowd->doomed = true;
  crowd->objects = {};
  for (Chunk* chunk : crowd->chunks) {
    for (Visit* visit = chunk->visits; visit != nullptr; visit = visit->outer)
      for_each_session(visit->instance, [](Instance& session) {
        if (session.run != nullptr) session.run->halted = true;
      });
    chunk->objects = nullptr;
    chunk->skipped.set();
    chunk->disturbed = true;
    chunk->inbox.clear();
  }
}

CrowdCall::CrowdCall(CrowdData& crowd, Objects objects)
    : crowd_(crowd), outermost_(!crowd.in_callback()) {
  if (outermost_) {
    crowd.busy = true;
    crowd.objects = objects;
  } else if (crowd.busy) {
    if (std::exchange(crowd.objects, objects).data == objects.data) return;
    for (Chunk* chunk : crowd.chunks) {
      point_at(*chunk, objects);
      chunk->disturbed = true;
      touch(crowd, *chunk);
    }
  }
}

CrowdCall::CrowdCall(CrowdData& crowd, Objects objects, Chunk& part) : crowd_(crowd), part_(&part) {
  crowd.parts_running.fetch_add(1, std::memory_order_relaxed);
  part.busy = true;
  point_at(part, objects);
}

CrowdCall::~CrowdCall() {
  if (!outermost_) return;
  const bool doomed = crowd_.doomed;
  if (part_ != nullptr) {
    release(*part_);
    crowd_.parts_running.fetch_sub(1, std::memory_order_relaxed);
  } else {
    for (Chunk* chunk : crowd_.touched) release(*chunk);
    crowd_.touched.clear();
    crowd_.busy = false;
  }
  if (doomed) dispose(&crowd_);
}

Outcome CrowdCall::close(Outcome outcome) {
  if (!outermost_) return outcome;
  const std::size_t chunk_count = part_ != nullptr ? 1 : crowd_.chunks.size();
  const std::size_t allowed = limits::microsteps + letters_per_member * chunk_size * chunk_count;
  std::size_t delivered = 0;
  for (bool any = true; std::exchange(any, false);) {
    for (std::size_t at = 0; at < (part_ != nullptr ? 1 : crowd_.touched.size()); ++at) {
      Chunk& chunk = part_ != nullptr ? *part_ : *crowd_.touched[at];
      if (chunk.inbox.empty()) continue;
      if (delivered += chunk.inbox.size(); delivered > allowed) return report_flood(chunk);
      if (part_ == nullptr) point_at(chunk, crowd_.objects);
      outcome = worse(outcome, deliver(chunk));
      any = true;
    }
  }
  return outcome;
}

}  // namespace strata::detail
