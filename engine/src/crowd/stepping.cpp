// A step with the loops inside out: each guard is tested, and each hook called, for a whole group.
#include "crowd/crowd_data.hpp"

#include "crowd/screening.hpp"
#include "runtime/operations.hpp"

namespace strata::detail {
namespace {

std::span<const Hook> hooks_of(const Node& node, HookKind kind) {
  return kind == HookKind::step ? node.step_hooks : node.update_hooks;
}

class ChunkStep {
 public:
  ChunkStep(CrowdCall& call, Chunk& chunk) : call_(call), chunk_(chunk) {}

  /// Eventless transitions and buffered events, at the time when the step begins.
  void look_around() {
    for_each_due(chunk_.before, [&](Seat seat) { look_alone(seat); });
    adopt_direct_writes(chunk_.before);
    const Node* const polled = first_polled(chunk_);
    if (polled == nullptr || chunk_.objects == nullptr) return;
    Lookahead ahead(chunk_, polled->screen.wires[0].offset);
    SeatList tripped;
    const std::size_t count = screen_members(chunk_, ahead, tripped);
    ahead.divide(count);
    for (std::size_t at = 0; at < count; ++at)
      prefetch(chunk_.block_of(tripped[at]), 2 * sizeof(std::uint64_t));
    for (std::size_t at = 0; at < count; ++at) {
      ahead.ask_for_a_share(at);
      look_closer(tripped[at]);
    }
  }

  /// A timer splits a member's step, so that its hooks cannot be called with those of the others.
  void step_those_with_timers() {
    done_.reset();
    any_done_ = false;
    for_each_due(chunk_.now, [&](Seat seat) { pass_time_alone(seat); });
  }

  void call_hooks(HookKind kind, Duration dt) {
    const auto passes_time = [&](const Node& node) {
      return kind == HookKind::step && (runs_alone(chunk_.program, node) || node.watches_time);
    };
    const auto has_hooks = [&](const Node& node) {
      return passes_time(node) || runs_alone(chunk_.program, node) || !hooks_of(node, kind).empty();
    };
    if (!sort_if_any(has_hooks)) return;
    const auto has_loop = [](const Hook& hook) { return hook.loop != nullptr; };
    SeatList left;
    for (std::size_t at = 1; at < chunk_.groups.size(); ++at) {
      const Group group = chunk_.groups[at];
      if (group.listed == 0 || !has_hooks(*group.node)) continue;
      const std::span<const Seat> seats = not_done(chunk_.members_of(group), left);
      const std::span<const Hook> hooks = hooks_of(*group.node, kind);
      if (passes_time(*group.node)) {
        for (const Seat seat : seats) pass_time_alone(seat);
      } else if (runs_alone(chunk_.program, *group.node) ||
                 !std::all_of(hooks.begin(), hooks.end(), has_loop)) {
        for (const Seat seat : seats)
          run_on(seat, chunk_.now, [&](Run& run) { run_hooks(run, kind, dt); });
      } else {
        for (const Hook& hook : hooks) call_on_all(hook, seats, seconds_for_hooks(dt));
      }
    }
    adopt_direct_writes(chunk_.now);
  }

  void adopt_direct_writes(std::int64_t now) {
    if (chunk_.program.modified_members.empty()) return;
    for (Seat seat = 0; seat < chunk_.extent && chunk_.objects != nullptr; ++seat)
      if (has_direct_writes(chunk_.peek(seat), chunk_.object_of(seat)))
        run_on(seat, now, [](Run& run) {  // a call begins by adopting them
          if (run.pending) settle(run, false);
        });
  }

  Outcome outcome = Outcome::ok;

 private:
  // A chunk whose members all wait is not even sorted.
  template <class Wanted>
  bool sort_if_any(const Wanted& wanted) {
    const bool any =
        std::any_of(chunk_.groups.begin() + 1, chunk_.groups.end(),
                    [&](const Group& group) { return group.count > 0 && wanted(*group.node); });
    if (any && chunk_.objects != nullptr) chunk_.sort();
    return any && chunk_.objects != nullptr;
  }

  std::span<const Seat> not_done(std::span<const Seat> seats, SeatList& room) const {
    if (!any_done_) return seats;
    std::size_t count = 0;
    for (const Seat seat : seats) {
      room[count] = seat;
      count += done_[seat] ? 0U : 1U;
    }
    return {room.data(), count};
  }

  template <class Visitor>
  void for_each_due(std::int64_t time, const Visitor& visit) {
    for (std::size_t first = 0; first < std::min(chunk_.extent, chunk_.due.size());
         first += row_size) {
      std::int64_t& earliest = chunk_.earliest[first / row_size];
      if (earliest > time) continue;
      const std::span<const std::int64_t, row_size> due(&chunk_.due[first], row_size);
      for (std::size_t at = 0; at < row_size; ++at)
        if (due[at] <= time) visit(static_cast<Seat>(first + at));
      earliest = *std::min_element(due.begin(), due.end());
    }
  }

  template <class Work>
  [[gnu::noinline]] void run_on(Seat seat, std::int64_t now, const Work& work) {
    if (chunk_.skipped[seat]) return;
    outcome = worse(outcome, call_.attempt([&] {
      Visit visit(chunk_, seat);
      visit.instance.now = now;
      return perform(visit.instance, chunk_.object_of(seat), work);
    }));
  }

  void look_alone(Seat seat) {
    done_[seat] = any_done_ = true;
    run_on(seat, chunk_.before, [](Run& run) {
      if (status_of(*run.instance) == MachineStatus::running) detail::look_around(run);
    });
  }

  void pass_time_alone(Seat seat) {
    done_[seat] = any_done_ = true;
    run_on(seat, chunk_.before, [&](Run& run) { pass_time(run, chunk_.now); });
  }

  void look_closer(Seat seat) {
    if ((any_done_ || chunk_.disturbed) && (done_[seat] || chunk_.skipped[seat])) [[unlikely]]
      return;
    const Node& node = *chunk_.groups[chunk_.group_of[seat]].node;
    if (!node.interned() || !chunk_.program.steps_plainly) [[unlikely]]
      return look_alone(seat);
    outcome = worse(outcome, call_.attempt([&] {
      void* const object = chunk_.object_of(seat);
      Visit visit(chunk_, seat);
      visit.instance.now = chunk_.before;
      Run run(visit.instance, object);
      come_to_rest(run, trail_of(node, visit.instance, object, no_index));
      return close(run);
    }));
  }

  // The hook's own loop ends early if a call adds or removes a member, and then goes one by one.
  void call_on_all(const Hook& hook, std::span<const Seat> seats, float dt) {
    constexpr bool never_interrupted = false;
    while (!seats.empty()) {
      std::size_t called = 1;
      const Outcome result = call_.attempt([&] {
        if (!chunk_.disturbed)
          hook.loop(hook.call.closure, chunk_.objects, seats, dt, chunk_.disturbed, called);
        else if (!chunk_.skipped[seats[0]])
          hook.loop(hook.call.closure, chunk_.objects, seats.first(1), dt, never_interrupted,
                    called);
        return Outcome::ok;
      });
      if (result != Outcome::ok) stop_thrower(seats[called - 1]);
      seats = seats.subspan(called);
    }
  }

  // As an exception leaves a lone machine: stopped, with no exit hook run.
  void stop_thrower(Seat seat) {
    if (chunk_.skipped[seat]) return;
    Visit visit(chunk_, seat);
    visit.instance.node = chunk_.program.cache->stopped;
    clear_work(visit.instance);
    disturb(call_.crowd(), chunk_, seat);
  }

  CrowdCall& call_;
  Chunk& chunk_;
  std::bitset<chunk_size> done_;  // members that have done the present half of the step alone
  bool any_done_ = false;
};

}  // namespace

Outcome step_chunk(CrowdCall& call, Chunk& chunk, Duration dt) {
  ChunkStep step(call, chunk);
  step.look_around();
  step.step_those_with_timers();
  step.call_hooks(HookKind::step, dt);
  return step.outcome;
}

Outcome update_chunk(CrowdCall& call, Chunk& chunk, Duration dt) {
  ChunkStep step(call, chunk);
  step.adopt_direct_writes(chunk.now);
  step.call_hooks(HookKind::update, dt);
  return step.outcome;
}

}  // namespace strata::detail
