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
  explicit ChunkStep(Chunk& chunk) : chunk_(chunk) {}

  void take_timers_and_eventless() {
    take_timers();
    const Node* const polled = first_polled(chunk_);
    if (polled == nullptr || chunk_.objects == nullptr) return;
    Lookahead ahead(chunk_, polled->screen.wires[0].offset);
    SeatList tripped;
    const std::size_t count = screen_members(chunk_, ahead, tripped);
    ahead.divide(count);
    for (std::size_t at = 0; at < count; ++at) {
      ahead.ask_for_a_share(at);
      look_closer(tripped[at]);
    }
  }

  void call_hooks(HookKind kind, Duration dt) {
    const auto has_hooks = [&](const Node& node) {
      return runs_alone(chunk_.program, node) || !hooks_of(node, kind).empty();
    };
    if (!sort_if_any(has_hooks)) return;
    const float seconds = seconds_for_hooks(dt);
    const auto has_loop = [](const Hook& hook) { return hook.loop != nullptr; };
    for (std::size_t at = 1; at < chunk_.groups.size(); ++at) {
      const Group group = chunk_.groups[at];
      if (group.listed == 0) continue;
      const std::span<const Hook> hooks = hooks_of(*group.node, kind);
      if (!runs_alone(chunk_.program, *group.node) &&
          std::all_of(hooks.begin(), hooks.end(), has_loop)) {
        for (const Hook& hook : hooks) call_on_all(hook, chunk_.members_of(group), seconds);
      } else {
        for (const Seat seat : chunk_.members_of(group))
          run_on(seat, chunk_.now, [&](Run& run) { end_step(run, kind, dt); });
      }
    }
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

  template <class Work>
  [[gnu::noinline]] void run_on(Seat seat, std::int64_t now, const Work& work) {
    if (chunk_.skipped[seat]) return;
    Visit visit(chunk_, seat);
    visit.instance.now = now;
    outcome = worse(outcome, perform(visit.instance, chunk_.object_of(seat), work));
  }

  void begin_alone(Seat seat) {
    if (begun_[seat]) return;
    begun_[seat] = any_begun_ = true;
    run_on(seat, chunk_.before, [&](Run& run) { begin_step(run, chunk_.now); });
  }

  void take_timers() {
    for (std::size_t first = 0; first < std::min(chunk_.extent, chunk_.due.size());
         first += row_size) {
      std::int64_t& earliest = chunk_.earliest[first / row_size];
      if (earliest > chunk_.now) continue;
      const std::span<const std::int64_t, row_size> due(&chunk_.due[first], row_size);
      for (std::size_t at = 0; at < row_size; ++at)
        if (due[at] <= chunk_.now) begin_alone(static_cast<Seat>(first + at));
      earliest = *std::min_element(due.begin(), due.end());
    }
  }

  void look_closer(Seat seat) {
    if ((any_begun_ || chunk_.disturbed) && (begun_[seat] || chunk_.skipped[seat])) [[unlikely]]
      return;
    const Node& node = *chunk_.groups[chunk_.group_of[seat]].node;
    if (!node.interned() || !chunk_.program.steps_plainly) [[unlikely]] {
      if (node.status == MachineStatus::running) begin_alone(seat);
      return;
    }
    void* const object = chunk_.object_of(seat);
    Visit visit(chunk_, seat);
    Run run(visit.instance, object);
    come_to_rest(run, trail_of(node, visit.instance, object, no_index));
    outcome = worse(outcome, close(run));
  }

  // The hook's own loop ends early if a call adds or removes a member.
  void call_on_all(const Hook& hook, std::span<const Seat> seats, float dt) {
    const std::size_t done =
        hook.loop(hook.call.closure, chunk_.objects, seats, dt, chunk_.disturbed);
    constexpr bool never_interrupted = false;
    for (const Seat& seat : seats.subspan(done))
      if (!chunk_.skipped[seat])
        hook.loop(hook.call.closure, chunk_.objects, {&seat, 1}, dt, never_interrupted);
  }

  Chunk& chunk_;
  std::bitset<chunk_size> begun_;  // members whose timers and eventless transitions are done
  bool any_begun_ = false;
};

}  // namespace

Outcome step_chunk(Chunk& chunk, Duration dt) {
  ChunkStep step(chunk);
  step.take_timers_and_eventless();
  step.call_hooks(HookKind::step, dt);
  return step.outcome;
}

Outcome update_chunk(Chunk& chunk, Duration dt) {
  ChunkStep step(chunk);
  step.call_hooks(HookKind::update, dt);
  return step.outcome;
}

}  // namespace strata::detail
