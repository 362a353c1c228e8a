// A step with the loops inside out: each guard is tested, and each hook called, for a whole group.
#include "crowd/crowd_data.hpp"
#include "crowd/sieve.hpp"
#include "runtime/operations.hpp"

namespace strata::detail {
namespace {

std::span<const Hook> hooks_of(const Node& node, HookKind kind) {
  return kind == HookKind::step ? node.step_hooks : node.update_hooks;
}

class ChunkStep {
 public:
  explicit ChunkStep(Chunk& chunk)
      : chunk_(chunk),
        all_alone_(!chunk.program.chart->invokes.empty() ||
                   chunk.program.options().check_invariants) {}

  void take_timers_and_eventless() {
    StackArena arena(&chunk_.memory);
    std::pmr::vector<Movers> movers(arena.get());
    Sieve sieve(chunk_, movers);
    const auto polls = [&](const Node& node) { return runs_alone(node) || needs_polling(node); };
    if (!sort_if_any(polls)) return take_timers();

    std::size_t alone = 0;
    for (const Group& group : chunk_.groups) {
      if (group.listed == 0) continue;
      if (runs_alone(*group.node)) {
        ++alone;
      } else if (group.node->has_eventless) {
        sieve.sift(group);
      }
    }
    take_timers();
    for (const Movers& some : movers) resume(some);
    for (std::size_t at = 1; alone > 0; ++at) {
      const Group group = chunk_.groups[at];
      if (group.listed == 0 || !runs_alone(*group.node)) continue;
      --alone;
      for (const Seat seat : chunk_.members_of(group)) begin_alone(seat);
    }
  }

  void call_hooks(HookKind kind, Duration dt) {
    const auto has_hooks = [&](const Node& node) {
      return runs_alone(node) || !hooks_of(node, kind).empty();
    };
    if (!sort_if_any(has_hooks)) return;
    const auto has_loop = [](const Hook& hook) { return hook.loop != nullptr; };
    for (std::size_t at = 1; at < chunk_.groups.size(); ++at) {
      const Group group = chunk_.groups[at];
      if (group.listed == 0) continue;
      const std::span<const Hook> hooks = hooks_of(*group.node, kind);
      if (!runs_alone(*group.node) && std::all_of(hooks.begin(), hooks.end(), has_loop)) {
        for (const Hook& hook : hooks)
          call_on_all(hook, chunk_.members_of(group), seconds_for_hooks(dt));
      } else {
        for (const Seat seat : chunk_.members_of(group))
          run_on(seat, chunk_.now, [&](Run& run) { end_step(run, kind, dt); });
      }
    }
  }

  Outcome outcome = Outcome::ok;

 private:
  // Whether a member needs all that a lone machine's step does.
  bool runs_alone(const Node& node) const {
    return node.status == Status::running && (all_alone_ || !node.interned());
  }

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
  void run_on(Seat seat, std::int64_t now, const Work& work) {
    if (chunk_.skipped[seat]) return;
    Visit visit(chunk_, seat);
    visit.instance.now = now;
    const Outcome own = perform(visit.instance, chunk_.object_of(seat), work);
    if (own == Outcome::ok) return;
    outcome = worse(outcome, own);
    visit.unsettled = true;
  }

  void begin_alone(Seat seat) {
    if (begun_[seat]) return;
    begun_[seat] = true;
    run_on(seat, chunk_.before, [&](Run& run) { begin_step(run, chunk_.now); });
  }

  void take_timers() {
    if (chunk_.earliest > chunk_.now) return;
    const std::span<const std::int64_t> due(chunk_.due.data(), chunk_.extent);
    std::int64_t earliest = never;
    for (std::size_t seat = 0; seat < due.size(); ++seat) {
      if (due[seat] <= chunk_.now) begin_alone(static_cast<Seat>(seat));
      earliest = std::min(earliest, due[seat]);
    }
    // A callback that adds a member may have set a timer where the loop does not look.
    chunk_.earliest = chunk_.disturbed ? 0 : earliest;
  }

  void resume(const Movers& movers) {
    for (const Seat seat : movers.seats) {
      if (begun_[seat]) continue;
      run_on(seat, chunk_.now, [&](Run& run) {
        const Plan* const plan = find_plan(run, no_index, movers.decision, movers.miss);
        if (plan != nullptr) execute(run, *plan);
        if (plan != nullptr || run.pending) settle(run, plan != nullptr);
      });
    }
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
  bool all_alone_;
  std::bitset<chunk_size> begun_;  // members whose timers and eventless transitions are done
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
