#include "crowd/stepping.hpp"

#include "code/variables.hpp"
#include "crowd/filtering.hpp"
#include "machine/clock.hpp"
#include "machine/operations.hpp"

namespace strata::detail::inline crowd {
namespace {

std::span<const Hook> hooks_of(const Node& node, HookKind kind) {
  return kind == HookKind::step ? node.step_hooks : node.update_hooks;
}

class ChunkStep {
 public:
  ChunkStep(CrowdCall& call, Chunk& chunk) : call_(call), chunk_(chunk) {}

  /// Eventless transitions and buffered events, at the time when the step begins.
  void poll_all_guards() {
    for_each_due(chunk_.before, [&](MemberSlot slot) { poll_alone(slot); });
    adopt_direct_writes(chunk_.before);
    const Node* const polled = first_polled(chunk_);
    if (polled == nullptr || chunk_.objects == nullptr) return;
    Lookahead ahead(chunk_, polled->guard_filter.ranges[0].offset);
    SlotList passed;
    const std::size_t count = filter_members(chunk_, ahead, passed);
    ahead.divide(count);
    for (std::size_t at = 0; at < count; ++at)
      prefetch(chunk_.block_of(passed[at]), 2 * sizeof(std::uint64_t));
    for (std::size_t at = 0; at < count; ++at) {
      ahead.ask_for_a_share(at);
      poll_member(passed[at]);
    }
  }

  /// A timer splits a member's step, so that its hooks cannot be called with those of the others.
  void step_those_with_timers() {
    done_.reset();
    any_done_ = false;
    for_each_due(chunk_.now, [&](MemberSlot slot) { pass_time_alone(slot); });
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
    SlotList left;
    for (std::size_t at = 1; at < chunk_.groups.size(); ++at) {
      const Group group = chunk_.groups[at];
      if (group.listed == 0 || !has_hooks(*group.node)) continue;
      const std::span<const MemberSlot> slots = not_done(chunk_.members_of(group), left);
      const std::span<const Hook> hooks = hooks_of(*group.node, kind);
      if (passes_time(*group.node)) {
        for (const MemberSlot slot : slots) pass_time_alone(slot);
      } else if (runs_alone(chunk_.program, *group.node) ||
                 !std::all_of(hooks.begin(), hooks.end(), has_loop)) {
        for (const MemberSlot slot : slots)
          run_on(slot, chunk_.now, [&](Run& run) { run_hooks(run, kind, dt); });
      } else {
        for (const Hook& hook : hooks) call_on_all(hook, slots, seconds_for_hooks(dt));
      }
    }
    adopt_direct_writes(chunk_.now);
  }

  void adopt_direct_writes(std::int64_t now) {
    if (chunk_.program.modified_members.empty()) return;
    for (MemberSlot slot = 0; slot < chunk_.extent && chunk_.objects != nullptr; ++slot)
      if (has_direct_writes(chunk_.peek(slot), chunk_.object_of(slot)))
        run_on(slot, now, [](Run& run) {  // a call begins by adopting them
          if (run.to_do.any) settle(run, false);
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

  std::span<const MemberSlot> not_done(std::span<const MemberSlot> slots, SlotList& room) const {
    if (!any_done_) return slots;
    std::size_t count = 0;
    for (const MemberSlot slot : slots) {
      room[count] = slot;
      count += done_[slot] ? 0U : 1U;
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
        if (due[at] <= time) visit(static_cast<MemberSlot>(first + at));
      earliest = *std::min_element(due.begin(), due.end());
    }
  }

  template <class Work>
  [[gnu::noinline]] void run_on(MemberSlot slot, std::int64_t now, const Work& work) {
    if (chunk_.skipped[slot]) return;
    outcome = worse(outcome, call_.attempt([&] {
      MemberScope scope(chunk_, slot);
      scope.instance.now = now;
      return perform(scope.instance, chunk_.object_of(slot), work);
    }));
  }

  void poll_alone(MemberSlot slot) {
    done_[slot] = any_done_ = true;
    run_on(slot, chunk_.before, [](Run& run) {
      if (status_of(*run.instance) == MachineStatus::running) detail::poll_all_guards(run);
    });
  }

  void pass_time_alone(MemberSlot slot) {
    done_[slot] = any_done_ = true;
    run_on(slot, chunk_.before, [&](Run& run) { pass_time(run, chunk_.now); });
  }

  void poll_member(MemberSlot slot) {
    if ((any_done_ || chunk_.membership_changed) && (done_[slot] || chunk_.skipped[slot]))
        [[unlikely]]
      return;
    const Node& node = *chunk_.groups[chunk_.group_of[slot]].node;
    if (!node.interned() || !chunk_.program.steps_plainly) [[unlikely]]
      return poll_alone(slot);
    outcome = worse(outcome, call_.attempt([&] {
      void* const object = chunk_.object_of(slot);
      MemberScope scope(chunk_, slot);
      scope.instance.now = chunk_.before;
      Run run(scope.instance, object);
      come_to_rest(run, known_path(node, scope.instance, object, no_index));
      return close(run);
    }));
  }

  // The hook's own loop ends early if a call adds or removes a member, and then goes one by one.
  void call_on_all(const Hook& hook, std::span<const MemberSlot> slots, float dt) {
    constexpr bool never_interrupted = false;
    while (!slots.empty()) {
      std::size_t called = 1;
      const Outcome result = call_.attempt([&] {
        if (!chunk_.membership_changed)
          hook.loop(hook.call.closure, chunk_.objects, slots, dt, chunk_.membership_changed,
                    called);
        else if (!chunk_.skipped[slots[0]])
          hook.loop(hook.call.closure, chunk_.objects, slots.first(1), dt, never_interrupted,
                    called);
        return Outcome::ok;
      });
      if (result != Outcome::ok) stop_thrower(slots[called - 1]);
      slots = slots.subspan(called);
    }
  }

  // As an exception leaves a lone machine: stopped, with no exit hook run.
  void stop_thrower(MemberSlot slot) {
    if (chunk_.skipped[slot]) return;
    MemberScope scope(chunk_, slot);
    scope.instance.node = chunk_.program.cache->stopped;
    clear_work(scope.instance);
    skip_member(call_.crowd(), chunk_, slot);
  }

  CrowdCall& call_;
  Chunk& chunk_;
  std::bitset<chunk_size> done_;  // members that have done the present half of the step alone
  bool any_done_ = false;
};

}  // namespace

Outcome step_chunk(CrowdCall& call, Chunk& chunk, Duration dt) {
  STRATA_ASSERT(call.crowd().in_callback() && chunk.before <= chunk.now);
  ChunkStep step(call, chunk);
  step.poll_all_guards();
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

}  // namespace strata::detail::inline crowd
