#include "crowd/stepping.hpp"

#include <bit>

#include "code/variables.hpp"
#include "crowd/columns.hpp"
#include "crowd/guard_filter.hpp"
#include "machine/clock.hpp"
#include "machine/operations.hpp"

namespace strata::detail::inline crowd {
namespace {

/// A branchless loop writes one past the end of its list.
using SlotList = std::array<MemberSlot, chunk_size + 1>;

// Whether a member needs all that a lone machine's step does.
bool runs_alone(const Node& node) {
  return node.status == MachineStatus::running && !node.is_plain;
}

class ChunkStep {
 public:
  ChunkStep(CrowdCall& call, Chunk& chunk, Duration dt) : call_(call), chunk_(chunk), dt_(dt) {}

  void pass_over_paused() {
    for (std::size_t slot = 0; slot < std::min(chunk_.extent, chunk_.clocks.size()); ++slot)
      any_done_ |= done_[slot] = chunk_.clocks[slot].is_paused;
  }

  /// The whole step, for members that have children, observers or buffered events.
  void step_those_apart() {
    const auto step_alone = [&](MemberSlot slot) {
      if (std::exchange(done_[slot], any_done_ = true)) return;
      run_on(slot, Moment::before, [&](Run& run) {
        if (status_of(*run.instance) == MachineStatus::running) poll_all_guards(run);
        pass_time(run, chunk_.time_of(slot));
      });
    };
    if (any_group(runs_alone))
      for (std::size_t at = 0; at < chunk_.extent; ++at)
        if (const auto slot = static_cast<MemberSlot>(at); runs_alone(chunk_.node_of(slot)))
          step_alone(slot);
    with_due(Moment::before, [&](std::span<const MemberSlot> due) {
      for (const MemberSlot slot : due) step_alone(slot);
    });
  }

  /// Takes eventless transitions at one end of the step, in the groups that `wanted` picks.
  template <class Wanted>
  void poll_guards(Moment moment, const Wanted& wanted) {
    const auto filter_for = [&](const Node& node) {
      return node.is_plain && node.has_eventless && wanted(node)
                 ? guard_filter_of(chunk_.program, node)
                 : GuardFilter();
    };
    if (!sort_if_any([&](const Node& node) { return !filter_for(node).passes_none(); })) return;
    Lookahead ahead(chunk_);
    Marks marks{};
    for (const Group& group : std::span(chunk_.groups).subspan(1))
      if (group.listed > 0)
        if (const GuardFilter filter = filter_for(*group.node); !filter.passes_none())
          mark_passing(filter, chunk_, group, moment, ahead, marks);

    SlotList passed;
    MemberSlot* end = passed.data();
    for (std::size_t first = 0; first < chunk_.size(); first += 64)
      for (std::uint64_t left = marks[first / 64]; left != 0; left &= left - 1) {
        *end = chunk_.order[first + static_cast<std::size_t>(std::countr_zero(left))];
        prefetch_block(*end++);
      }
    const std::span<const MemberSlot> restless(passed.data(), end);
    ahead.divide(restless.size());
    std::size_t turn = 0;
    run_on_each(restless, moment, [&](Run& run, MemberSlot /*slot*/) {
      ahead.ask_for_a_share(turn++);
      if (!run.instance->node->is_plain) return;  // another member's callback has moved it
      Frame frame(run);
      come_to_rest(frame, decide_for(frame, no_index));
    });
  }

  /// A timer splits a member's step, so that its hooks cannot be called with those of the others.
  void step_those_with_timers() {
    with_due(Moment::now, [&](std::span<const MemberSlot> due) { pass_time_alone(due); });
  }

  void call_hooks(HookKind kind) {
    const auto has_work = [&](const Node& node) {
      return runs_alone(node) || !hooks_of(node, kind).empty();
    };
    if (!sort_if_any(has_work)) return;
    const auto has_loop = [](const Hook& hook) { return hook.loop != nullptr; };
    SlotList left;
    for (std::size_t at = 1; at < chunk_.groups.size(); ++at) {
      const Group group = chunk_.groups[at];
      if (group.listed == 0 || !has_work(*group.node)) continue;
      const std::span<const MemberSlot> slots = not_done(chunk_.members_of(group), left);
      const std::span<const Hook> hooks = hooks_of(*group.node, kind);
      if (!runs_alone(*group.node) && std::all_of(hooks.begin(), hooks.end(), has_loop)) {
        for (const Hook& hook : hooks) call_in_own_loops(hook, kind, slots);
      } else if (!runs_alone(*group.node)) {
        call_with_context(kind, slots);
      } else if (kind == HookKind::step) {
        pass_time_alone(slots);
      } else {
        for (const MemberSlot slot : slots)
          run_on(slot, Moment::now, [&](Run& run) { run_hooks(run, kind, dt_of(slot, kind)); });
      }
    }
    adopt_direct_writes(Moment::now);
  }

  void adopt_direct_writes(Moment moment) {
    if (chunk_.program.modified_members.empty()) return;
    for (MemberSlot slot = 0; slot < chunk_.extent && chunk_.objects != nullptr; ++slot)
      if (has_direct_writes(chunk_.peek(slot), chunk_.object_of(slot)))
        run_on(slot, done_[slot] ? Moment::now : moment,
               settle_if_needed);  // a call adopts them first
  }

  Outcome outcome = Outcome::ok;

 private:
  template <class Wanted>
  bool any_group(const Wanted& wanted) const {
    return std::any_of(chunk_.groups.begin() + 1, chunk_.groups.end(),
                       [&](const Group& group) { return group.count > 0 && wanted(*group.node); });
  }

  void prefetch_block(MemberSlot slot) const {
    prefetch(chunk_.block_of(slot), 0);
    prefetch(chunk_.block_of(slot), chunk_.program.layout.end_alarm * sizeof *chunk_.blocks);
  }

  // A chunk whose members all wait is not even sorted.
  template <class Wanted>
  bool sort_if_any(const Wanted& wanted) {
    if (chunk_.objects == nullptr || !any_group(wanted)) return false;
    chunk_.sort();
    return true;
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

  Duration dt_of(MemberSlot slot, HookKind kind) const {
    if (chunk_.clocks.empty()) return dt_;
    const MemberClock& clock = chunk_.clocks[slot];
    return kind == HookKind::step ? Duration::from_nanoseconds(clock.now - clock.before)
                                  : clock.scaled(dt_);
  }

  template <class Visitor>
  void with_due(Moment moment, const Visitor& visit) {
    SlotList due;
    const std::span<const MemberSlot> listed(
        due.data(), chunk_.clocks.empty() ? list_due(chunk_.time_of(0, moment), due)
                                          : list_due_by_own_clocks(moment, due));
    for (const MemberSlot slot : listed) prefetch_block(slot);
    visit(listed);
    for (const MemberSlot slot : listed) chunk_.note_due(slot, chunk_.due[slot]);
  }

  std::size_t list_due_by_own_clocks(Moment moment, SlotList& due) const {
    std::size_t count = 0;
    for (std::size_t slot = 0; slot < std::min(chunk_.extent, chunk_.due.size()); ++slot) {
      due[count] = static_cast<MemberSlot>(slot);
      count += chunk_.due[slot] <= chunk_.time_of(due[count], moment) ? 1U : 0U;
    }
    return count;
  }

  // It lists the members with a timer due by `time`, without a branch on any one member, which a
  // processor could not predict.
  std::size_t list_due(std::int64_t time, SlotList& due) {
    std::array<std::uint16_t, chunk_size / row_size + 1> rows;
    std::size_t row_count = 0;
    for (std::size_t row = 0; row * row_size < std::min(chunk_.extent, chunk_.due.size()); ++row) {
      rows[row_count] = static_cast<std::uint16_t>(row);
      row_count += chunk_.earliest[row] <= time ? 1U : 0U;
    }
    std::size_t count = 0;
    for (const std::size_t row : std::span(rows).first(row_count)) {
      const std::int64_t* const times = &chunk_.due[row * row_size];
      std::uint64_t soonest = UINT64_MAX;  // how long after `time`; for those due it wraps around
      for (std::size_t at = 0; at < row_size; ++at) {
        const auto wait = static_cast<std::uint64_t>(times[at] - time - 1);
        due[count] = static_cast<MemberSlot>(row * row_size + at);
        count += static_cast<std::size_t>(wait >> 63);
        soonest = std::min(soonest, wait);
      }
      chunk_.earliest[row] =
          soonest >> 63 != 0 ? never : static_cast<std::int64_t>(soonest) + time + 1;
    }
    return count;
  }

  template <class Work>
  [[gnu::noinline]] void run_on(MemberSlot slot, Moment moment, const Work& work) {
    if (chunk_.skipped[slot]) return;
    outcome = worse(outcome, call_.attempt([&] {
      MemberScope scope(chunk_, slot);
      scope.instance.now = chunk_.time_of(slot, moment);
      return perform(scope.instance, chunk_.object_of(slot), work);
    }));
  }

  // Calls `work(Run&, MemberSlot)` on those that have not finished the step. One run serves member
  // after member, until something out of the ordinary happens.
  template <class Work>
  void run_on_each(std::span<const MemberSlot> slots, Moment moment, const Work& work) {
    auto next = slots.begin();
    const auto has_more = [&] {
      while (next != slots.end() &&
             (done_[*next] || (chunk_.membership_changed && chunk_.skipped[*next])))
        ++next;
      return next != slots.end();
    };
    while (has_more())
      outcome = worse(outcome, call_.attempt([&] {
        MemberScope scope(chunk_, *next++);
        Run run(scope.instance, nullptr);
        for (;; ++next) {
          scope.instance.now = chunk_.time_of(scope.slot, moment);
          run.object = chunk_.object_of(scope.slot);
          work(run, scope.slot);
          if (!run.renew() || !has_more() || !scope.pass_to(*next)) return close(run);
        }
      }));
  }

  void pass_time_alone(std::span<const MemberSlot> slots) {
    run_on_each(slots, Moment::before, [&](Run& run, MemberSlot slot) {
      done_[slot] = any_done_ = true;
      if (chunk_.program.adopts_writes) adopt_all_direct_writes(run);
      pass_time(run, chunk_.time_of(slot));
    });
  }

  void call_with_context(HookKind kind, std::span<const MemberSlot> slots) {
    const float seconds = seconds_for_hooks(dt_);
    const bool steps_quickly = chunk_.program.steps_quickly;
    run_on_each(slots, Moment::now, [&](Run& run, MemberSlot slot) {
      detail::call_hooks(run, hooks_of(*run.instance->node, kind),
                         chunk_.clocks.empty() ? seconds : seconds_for_hooks(dt_of(slot, kind)));
      if (steps_quickly && !run.to_do.any) return;
      if (kind != HookKind::step) return after_hooks(run);
      done_[slot] = true;
      finish_step(run);
    });
  }

  // One loop serves each run of members for which the same time has passed.
  void call_in_own_loops(const Hook& hook, HookKind kind, std::span<const MemberSlot> slots) {
    while (!slots.empty()) {
      const Duration dt = dt_of(slots.front(), kind);
      const auto differs = [&](MemberSlot slot) { return dt_of(slot, kind) != dt; };
      const auto end =
          chunk_.clocks.empty() ? slots.end() : std::find_if(slots.begin(), slots.end(), differs);
      call_in_own_loop(hook, {slots.begin(), end}, seconds_for_hooks(dt));
      slots = {end, slots.end()};
    }
  }

  // The hook's own loop ends early if a call adds or removes a member, and then goes one by one.
  void call_in_own_loop(const Hook& hook, std::span<const MemberSlot> slots, float seconds) {
    constexpr bool never_interrupted = false;
    const HookData data =
        hook.data_word == no_index
            ? HookData{hook.call.closure}
            : HookData{chunk_.blocks + hook.data_word, chunk_.block_words * sizeof *chunk_.blocks};
    while (!slots.empty()) {
      std::size_t called = 1;
      const Outcome result = call_.attempt([&] {
        if (!chunk_.membership_changed)
          hook.loop(data, chunk_.objects, slots, seconds, chunk_.membership_changed, called);
        else if (!chunk_.skipped[slots[0]])
          hook.loop(data, chunk_.objects, slots.first(1), seconds, never_interrupted, called);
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
  Duration dt_;
  std::array<bool, chunk_size> done_{};  // members that have finished this step
  bool any_done_ = false;                // before their groups' hooks were called
};

}  // namespace

Outcome step_chunk(CrowdCall& call, Chunk& chunk, Duration dt) {
  STRATA_ASSERT(call.crowd().in_callback() && chunk.before <= chunk.now);
  ChunkStep step(call, chunk, dt);
  step.pass_over_paused();
  step.step_those_apart();
  step.adopt_direct_writes(Moment::before);
  step.poll_guards(Moment::before, [](const Node& /*node*/) { return true; });
  step.step_those_with_timers();
  step.call_hooks(HookKind::step);
  if (chunk.program.reads_elapsed)
    step.poll_guards(Moment::now, [](const Node& node) { return node.watches_time; });
  return step.outcome;
}

Outcome update_chunk(CrowdCall& call, Chunk& chunk, Duration dt) {
  ChunkStep step(call, chunk, dt);
  step.adopt_direct_writes(Moment::now);
  step.call_hooks(HookKind::update);
  return step.outcome;
}

}  // namespace strata::detail::inline crowd
