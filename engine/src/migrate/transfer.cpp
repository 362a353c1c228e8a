#include "migrate/transfer.hpp"

#include "base/text.hpp"
#include "code/variables.hpp"
#include "codegen/routines.hpp"
#include "crowd/chunk.hpp"
#include "machine/actions.hpp"
#include "machine/calls.hpp"
#include "machine/dispatch.hpp"
#include "machine/invoking.hpp"
#include "machine/macrostep.hpp"
#include "machine/stopping.hpp"
#include "migrate/matching.hpp"
#include "run/activity.hpp"
#include "run/children.hpp"
#include "snapshot/state.hpp"
#include "strata/detail/adapters.hpp"

namespace strata::detail::inline migrate {
namespace {

bool cancel_removed(Run& run, const NamedState& named, const ProgramData& next,
                    const Survivors& survivors) {
  if (named.invokes.empty()) return false;
  const InvokeNames staying = invokes_by_name(*next.chart, survivors.kept);
  auto& children = run.extras().children;
  bool any = false;
  auto child = children.begin();
  for (const NamedInvocation& saved : named.invokes) {
    if (run.halted()) return true;
    while (child != children.end() && child->serial != saved.serial) ++child;
    if (child == children.end()) break;
    const Index state = next.chart->state_names.find(saved.state);
    if (state == no_index || !is_active(*next.chart, survivors.configuration, state))
      continue;  // it ends with its state
    const auto match = staying.find({saved.state, saved.element});
    const auto invoked =
        match == staying.end() || must_restart(saved, next.chart->invokes[match->second])
            ? std::vector<Diagnostic>()
            : program_for(saved, next, match->second);
    if (!invoked) {
      any = true;
      cancel_invocation(run, *child);
      if (!run.halted()) child = children.erase(child);
    } else if (child->session) {
      within_child(run, *child, [&](Run& inner) {
        any = exit_removed(inner, saved.chart[0], **invoked) || any;
      });
    }
  }
  return any;
}

// A member that the new chart does not declare would otherwise stay modified for good.
void unmodify_members(Run& run, const ChartData& next) {
  const std::vector<Variable>& variables = run.chart().variables;
  for (Index index = run.chart().declared_variables; index < variables.size(); ++index) {
    const Variable& operand = variables[index];
    if (operand.part_of == no_index || variables[operand.part_of].base == index ||
        operand.type == Type::string || run.program().slots[operand.part_of].binding == nullptr ||
        next.variable_names.find(variables[operand.part_of].name) != no_index)
      continue;
    store(run, index, Value(held_as(operand.type), operand.preset), operand.place);
    run.failure.take();
  }
}

void keep_states(NamedState& before, NamedState& after) {
  if (after.status != MachineStatus::running || before.status != MachineStatus::running) return;
  after.states = std::move(before.states);
  std::map<std::uint64_t, NamedState*> children;
  for (NamedInvocation& invoke : before.invokes)
    if (!invoke.chart.empty()) children[invoke.serial] = invoke.chart.data();
  for (NamedInvocation& invoke : after.invokes)
    if (!invoke.chart.empty()) keep_states(*children.at(invoke.serial), invoke.chart[0]);
}

void write_data(Run& run, const PendingWork& pending, TransferNotes& notes) {
  for (const auto& [variable, value] : pending.stores) {
    if (run.halted()) return;
    store(run, variable, value.value(), run.chart().variables[variable].place);
    if (const PendingFailure failure = run.failure.take())
      notes.lose(join("variable ", failure->cause));
  }
  for (const ActionList& actions : pending.actions)
    if (!run.halted()) run_actions(run, compile_actions(run.program(), actions).front());
  for (const PendingWork& inner : pending.children)
    if (!run.halted())
      within_child(run, *inner.child, [&](Run& own) { write_data(own, inner, notes); });
}

void enter_states(Run& run, const PendingWork& pending) {
  Microstep step(run.program().memory);
  step.entries.assign(pending.entries.begin(), pending.entries.end());
  run.extras().configuration.assign(pending.configuration.begin(), pending.configuration.end());
  execute(run, make_plan(run, step, pending.configuration));
}

// Children come first, so that each is whole before its parent can send to it.
void resume(Run& run, const PendingWork& pending) {
  for (const PendingWork& inner : pending.children)
    if (!run.halted()) within_child(run, *inner.child, [&](Run& own) { resume(own, inner); });
  if (run.halted() || run.instance->node->status == MachineStatus::unstarted) return;
  if (run.instance->node->status != MachineStatus::running) return discard_work(run);

  if (!pending.entries.empty()) enter_states(run, pending);
  for (const Index invoke : pending.invokes)
    if (!run.halted() && !run.ran_away()) start_invocation(run, invoke);
  if (run.halted()) return;
  const Extras* const extras = run.instance->extras;
  const bool moved = pending.lost_states || !pending.entries.empty();
  const bool has_events =
      extras != nullptr && !(extras->internal.empty() && extras->external.empty());
  if (moved || has_events || run.to_do.any) settle(run, moved);
}

}  // namespace

bool exit_removed(Run& run, const NamedState& named, const ProgramData& next) {
  if (run.instance->node->status != MachineStatus::running) return false;
  const Survivors survivors = match_states(named, *next.chart);
  const bool any = cancel_removed(run, named, next, survivors);
  if (!run.halted() && !survivors.has_all()) {
    const Configuration configuration = uncache(*run.instance);
    std::vector<Index> exits;
    std::pmr::vector<Call> calls;
    for (std::size_t at = named.states.size(); at-- > 0;) {
      if (survivors.kept[at] != no_index) continue;
      exits.push_back(run.chart().state_names.find(named.states[at].name));
      configuration[run.chart().states[exits.back()].lane] = no_index;
      append_exit(run.program(), exits.back(), is_watched(*run.instance), calls);
    }
    const Route route{.exits = exits};
    execute(run, {calls, run.instance->node, &route});
  }
  if (!run.halted()) unmodify_members(run, *next.chart);
  return any || !survivors.has_all();
}

// The states are matched again when the machine is rebuilt, and so must be the same ones.
void recapture(NamedState& named, StateCapture& capture, const Instance& instance,
               const void* object) {
  NamedState after = capture.take(instance, object);
  keep_states(named, after);
  named = std::move(after);
}

void do_pending_work(Run& run, const PendingWork& pending, TransferNotes& notes) {
  write_data(run, pending, notes);
  if (!run.destroyed()) notify(run, &Observer::on_replace);
  resume(run, pending);
}

void pass_observers(const Instance& from, Instance& to) {
  STRATA_ASSERT(!is_observed(to));
  if (!is_observed(from)) return;
  uncache(to);
  to.extras->observers = from.extras->observers;
  share_observers(to);
}

bool would_fail(const Instance& instance, const void* object,
                const std::shared_ptr<const ProgramData>& next, TransferNotes& notes) {
  if (next->options().scripts == nullptr) return false;
  MachineCore trial(next);
  trial.instance.now = instance.now;
  rebuild(StateCapture(Purpose::reload).take(instance, object), trial, Purpose::reload, notes);
  return notes.failed();
}

Result<AnyProgram> report_reload(const Result<AnyProgram>& program, const StateCapture& capture,
                                 TransferNotes& notes) {
  for (const std::string& name : capture.unsaveable) notes.lose(why_unsaveable({name}));
  std::vector<Diagnostic> all = program.diagnostics();
  for (Diagnostic& note : notes.diagnostics("cannot-reload")) all.push_back(std::move(note));
  if (notes.failed()) return all;
  return {*program, std::move(all)};
}

}  // namespace strata::detail::inline migrate
