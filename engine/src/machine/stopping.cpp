#include "machine/stopping.hpp"

#include <algorithm>
#include <functional>

#include "machine/calls.hpp"
#include "machine/dispatch.hpp"
#include "machine/invoking.hpp"
#include "run/activity.hpp"
#include "run/children.hpp"
#include "run/logging.hpp"

namespace strata::detail::inline machine {
namespace {

// What the interrupted plan has yet to do to leave a state. Cancelling a state's invocations is
// its last call, and if that was interrupted it can be taken up again.
void append_rest_of_exit(const Run& run, Index state, std::pmr::vector<Call>& calls) {
  const auto leaves = [&](const Call& call) {
    return call.state == state && call.stage == Stage::exit;
  };
  const Call* const end = run.plan->calls.data() + run.plan->calls.size();
  const Call* const first = std::partition_point(run.call + 1, end, [&](const Call& call) {
    return call.stage == Stage::exit && call.state > state;
  });
  const Call* const last = std::find_if_not(first, end, leaves);
  if (first == last && leaves(*run.call) && !run.chart().states[state].invokes.empty())
    calls.push_back(*run.call);
  calls.insert(calls.end(), first, last);
}

void append_remaining_exit(const Run& run, Index state, std::pmr::vector<Call>& calls) {
  if (run.plan != nullptr && run.call->stage == Stage::exit &&
      std::binary_search(run.plan->route->exits.begin(), run.plan->route->exits.end(), state,
                         std::greater()))
    return append_rest_of_exit(run, state, calls);
  const std::size_t first = calls.size();
  const bool watched = is_watched(*run.instance);
  append_exit(run.program(), state, watched, calls);
  if (run.plan == nullptr || run.call->state != state || run.call->stage != Stage::entry) return;
  // Its enter hooks have not run, so neither do its exit hooks, which follow the announcement.
  const auto hooks = calls.begin() + static_cast<std::ptrdiff_t>(first + (watched ? 1 : 0));
  calls.erase(hooks, hooks + std::ssize(run.program().states[state].hooks_of(HookKind::exit)));
}

void discard_events(Run& run) {
  Extras* const extras = run.instance->extras;
  if (extras == nullptr) return;
  for (const PackedEvent& message : extras->internal.messages()) log_unhandled(run, message);
  extras->internal.clear();
  extras->external.clear();
}

}  // namespace

void exit_all(Run& run, const Node& end, Index final_state) {
  if (run.halted()) return;
  STRATA_ASSERT(end.status == MachineStatus::stopped || end.status == MachineStatus::finished);
  StackArena arena(run.program().memory);
  std::pmr::vector<Index> exits(arena.get());
  std::pmr::vector<Call> calls(arena.get());
  find_active_states(*run.instance, exits);
  std::reverse(exits.begin(), exits.end());
  for (const Index state : exits) append_remaining_exit(run, state, calls);

  // A stop during the clean-up of a finished chart leaves it finished.
  const Node* const next =
      run.instance->node->status == MachineStatus::finished ? run.instance->node : &end;
  run.failure.take();
  if (run.plan != nullptr && run.call->stage != Stage::exit) stamp_entries(run);
  const Route route{.exits = exits};
  execute(run, {calls, next, &route});

  if (!run.halted() && final_state != no_index && run.parent != nullptr)
    report_done(run, run.chart().states[final_state]);
  if (run.halted()) return;
  discard_events(run);
  clear_work(*run.instance);
  run.become(RunState::stopped);
}

void discard_work(Run& run) {
  discard_events(run);
  // It is not at rest, so its next step cannot assume that no game:after is due.
  run.instance->wake = 0;
  within_children(run, discard_work);
  Extras* const extras = run.instance->extras;
  if (run.halted() || extras == nullptr || extras->children_bytes <= limits::machine_bytes) return;
  while (!run.halted() && !extras->children.empty())
    cancel_invocations(run, run.chart().invokes[extras->children.begin()->invoke].state);
  if (run.halted()) return;
  extras->children_bytes = 0;
  discard_events(run);
}

}  // namespace strata::detail::inline machine
