#include "crowd/mail.hpp"

#include "base/text.hpp"
#include "machine/game_events.hpp"
#include "machine/invoking.hpp"
#include "machine/operations.hpp"
#include "run/logging.hpp"

namespace strata::detail::inline crowd {
namespace {

// An event that spreads through a crowd makes each member send in only a few rounds, while a cycle
// makes the same members send again and again. So a member's first rounds are free of the limit.
constexpr std::uint8_t free_rounds = 16;
constexpr std::size_t repeats_per_slot = 16;  // beyond limits::microsteps

void queue_event(Run& run, const QueuedEvent& queued) {
  run.budget.allow(2 * microstep_work);  // the sender's work, not this member's
  if (queued.finishes.serial == 0) return enqueue(run, run.extras().external, queued.message);
  StackArena arena(run.program().memory);
  std::pmr::vector<Field> fields(arena.get());
  queued.message.append_fields(fields);
  finish_service(run, queued.finishes, {fields.data(), fields.size()});
}

class Delivery {
 public:
  Delivery(CrowdCall& call, CrowdData& crowd, Chunk* part)
      : call_(call),
        crowd_(crowd),
        part_(part),
        allowed_(limits::microsteps +
                 repeats_per_slot * chunk_size * (part != nullptr ? 1 : crowd.chunks.size())) {}

  Outcome run() {
    if (part_ != nullptr) {
      const Broadcasts none(&part_->memory);
      while (!part_->inbox.empty() && take_inbox(*part_) && deliver(*part_, none)) {
      }
    } else {
      while (!(crowd_.with_events.empty() && crowd_.broadcasts.empty()) && run_round()) {
      }
    }
    return outcome_;
  }

 private:
  // These return false after a runaway.
  bool run_round() {
    Broadcasts broadcasts(&crowd_.memory);
    if (crowd_.broadcasts.size() > limits::queued_events)
      return report_flood(crowd_.broadcasts.back().queued);
    broadcasts.swap(crowd_.broadcasts);
    const auto& wanted = broadcasts.empty() ? crowd_.with_events : crowd_.chunks;
    const std::pmr::vector<Chunk*> chunks(wanted.begin(), wanted.end(), &crowd_.memory);
    crowd_.with_events.clear();
    return std::all_of(chunks.begin(), chunks.end(),
                       [&](Chunk* chunk) { return take_inbox(*chunk); }) &&
           std::all_of(chunks.begin(), chunks.end(),
                       [&](Chunk* chunk) { return deliver(*chunk, broadcasts); });
  }

  bool take_inbox(Chunk& chunk) {
    if (chunk.inbox.size() > limits::crowd_events) return report_flood(chunk.inbox.back());
    chunk.delivering.clear();
    chunk.delivering.swap(chunk.inbox);
    return true;
  }

  bool deliver(Chunk& chunk, const Broadcasts& broadcasts) {
    if (part_ == nullptr) point_at(chunk, crowd_.objects);
    return for_each_recipient(chunk, chunk.delivering, broadcasts,
                              [&](MemberSlot slot, auto events) {
                                return chunk.objects == nullptr || deliver(chunk, slot, events);
                              });
  }

  // All of a member's events are queued before any is taken, as on a lone machine.
  bool deliver(Chunk& chunk, MemberSlot slot, std::span<const QueuedEvent* const> events) {
    if (chunk.peek(slot).node->status != MachineStatus::running) return true;
    const std::size_t before = posted();
    outcome_ = worse(outcome_, call_.attempt([&] {
      MemberScope scope(chunk, slot);
      return perform(scope.instance, chunk.object_of(slot), [&](Run& run) {
        for (const QueuedEvent* queued : events) queue_event(run, *queued);
        settle(run, false);
      });
    }));
    if (crowd_.destroyed || posted() == before) return true;

    touch(crowd_, chunk);
    chunk.rounds.resize(chunk_size);
    if (chunk.rounds[slot] < free_rounds)
      ++chunk.rounds[slot];
    else
      repeats_ += posted() - before;
    if (repeats_ <= allowed_ &&
        (part_ != nullptr || crowd_.broadcasts.size() <= limits::queued_events))
      return true;
    return report("members of a crowd keep sending each other", *events.back());
  }

  std::size_t posted() const { return part_ != nullptr ? part_->inbox.size() : crowd_.posted; }

  bool report_flood(const QueuedEvent& queued) {
    return report("callbacks sent members of a crowd more events than can wait, such as", queued);
  }

  bool report(std::string_view what, const QueuedEvent& queued) {
    const ProgramData& program = *crowd_.program;
    Instance stand_in{.node = program.cache->stopped,
                      .program = &program,
                      .now = (part_ != nullptr ? part_ : crowd_.chunks[0])->now};
    const std::string_view event =
        queued.finishes.serial != 0 ? "done.invoke" : queued.message.name(*program.chart);
    outcome_ = perform(stand_in, nullptr,
                       [&](Run& run) { run_away(run, join(what, " '", event, "'"), nullptr); });
    return false;
  }

  CrowdCall& call_;
  CrowdData& crowd_;
  Chunk* part_;
  std::size_t allowed_;
  std::size_t repeats_ = 0;
  Outcome outcome_ = Outcome::ok;
};

}  // namespace

// Each queue takes one more than its limit, which tells the delivery that it has overflowed.
Outcome post(CrowdData& crowd, Chunk& chunk, MemberSlot slot, const PackedEvent& message,
             Invocation finishes) {
  if (chunk.inbox.size() > limits::crowd_events) return Outcome::runaway;
  if (crowd.busy) {
    if (chunk.inbox.empty()) crowd.with_events.push_back(&chunk);
    ++crowd.posted;
  }
  chunk.inbox.push_back({slot, chunk.generations[slot], crowd.broadcast_count, finishes,
                         PackedEvent(message, &chunk.memory)});
  touch(crowd, chunk);
  return Outcome::ok;
}

Outcome post_to_all(CrowdData& crowd, const PackedEvent& message) {
  if (crowd.broadcasts.size() > limits::queued_events) return Outcome::runaway;
  crowd.broadcasts.push_back({{.broadcasts_before = crowd.broadcast_count++,
                               .message = PackedEvent(message, &crowd.memory)},
                              std::pmr::vector<std::size_t>(&crowd.memory)});
  Outcome outcome = Outcome::ok;
  for (const Chunk* chunk : crowd.chunks) {
    crowd.posted += chunk->extent;
    for (MemberScope* scope = chunk->scopes; scope != nullptr; scope = scope->outer) {
      if (scope->removed || scope->instance.run == nullptr) continue;
      crowd.broadcasts.back().heard_by.push_back(chunk->first + scope->slot);
      outcome = worse(outcome, send(scope->instance, nullptr, message));
    }
  }
  return outcome;
}

Outcome deliver_mail(CrowdCall& call, CrowdData& crowd, Chunk* part) {
  STRATA_ASSERT(crowd.in_callback());
  return Delivery(call, crowd, part).run();
}

}  // namespace strata::detail::inline crowd
