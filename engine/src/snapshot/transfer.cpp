// The parts of a load or a reload that run the game's code.

#include "chart/text.hpp"
#include "runtime/dispatch.hpp"
#include "snapshot/draft.hpp"

namespace strata::detail {
namespace {

bool depart_children(Run& run, const Image& image, const ProgramData& next,
                     const Survivors& survivors) {
  if (image.invokes.empty()) return false;
  const InvokeNames staying = invokes_by_name(*next.chart, survivors.kept);
  auto& children = run.extras().children;
  bool any = false;
  auto child = children.begin();
  for (const InvokeImage& saved : image.invokes) {
    if (run.halted) return true;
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
      if (!run.halted) child = children.erase(child);
    } else if (child->session) {
      within_child(run, *child,
                   [&](Run& inner) { any = depart(inner, saved.chart[0], **invoked) || any; });
    }
  }
  return any;
}

// A member that the new chart does not declare would otherwise stay modified for good.
void unmodify_members(Run& run, const ChartData& next) {
  const std::vector<Variable>& variables = run.chart().variables;
  for (Index index = run.chart().declared_variables; index < variables.size(); ++index) {
    const Variable& operand = variables[index];
    if (operand.feeds == no_index || variables[operand.feeds].base == index ||
        operand.type == Type::string || run.program().slots[operand.feeds].binding == nullptr ||
        next.variable_names.find(variables[operand.feeds].name) != no_index)
      continue;
    store(run, index, Value(operand.type, operand.preset), operand.place);
    run.failed = false;
  }
}

void keep_states(Image& before, Image& after) {
  if (after.status != MachineStatus::running || before.status != MachineStatus::running) return;
  after.states = std::move(before.states);
  std::map<std::uint64_t, Image*> children;
  for (InvokeImage& invoke : before.invokes)
    if (!invoke.chart.empty()) children[invoke.serial] = invoke.chart.data();
  for (InvokeImage& invoke : after.invokes)
    if (!invoke.chart.empty()) keep_states(*children.at(invoke.serial), invoke.chart[0]);
}

void write_data(Run& run, const Arrival& arrival, Notes& notes) {
  for (const auto& [variable, value] : arrival.stores) {
    if (run.halted) return;
    store(run, variable, value.value(), run.chart().variables[variable].place);
    if (std::exchange(run.failed, false)) notes.lose(join("variable ", run.scratch().failure));
  }
  for (const Block& block : arrival.blocks)
    if (!run.halted) run_block(run, block);
  for (const Arrival& inner : arrival.children)
    if (!run.halted)
      within_child(run, *inner.child, [&](Run& own) { write_data(own, inner, notes); });
}

void enter_states(Run& run, const Arrival& arrival) {
  Microstep step(run.program().memory);
  step.entries.assign(arrival.entries.begin(), arrival.entries.end());
  run.extras().configuration.assign(arrival.configuration.begin(), arrival.configuration.end());
  execute(run, make_plan(run, step, arrival.configuration));
}

// Children come first, so that each is whole before its parent can send to it.
void resume(Run& run, const Arrival& arrival) {
  for (const Arrival& inner : arrival.children)
    if (!run.halted) within_child(run, *inner.child, [&](Run& own) { resume(own, inner); });
  if (run.halted || run.instance->node->status == MachineStatus::unstarted) return;
  if (run.instance->node->status != MachineStatus::running) return discard_work(run);

  if (!arrival.entries.empty()) enter_states(run, arrival);
  for (const Index invoke : arrival.invokes)
    if (!run.halted && !run.root().runaway) start_invocation(run, invoke);
  if (run.halted) return;
  const Extras* const extras = run.instance->extras;
  const bool moved = arrival.lost_states || !arrival.entries.empty();
  const bool has_events =
      extras != nullptr && !(extras->internal.empty() && extras->external.empty());
  if (moved || has_events || run.pending) settle(run, moved);
}

}  // namespace

bool depart(Run& run, const Image& image, const ProgramData& next) {
  if (run.instance->node->status != MachineStatus::running) return false;
  const Survivors survivors = match_states(image, *next.chart);
  const bool any = depart_children(run, image, next, survivors);
  if (!run.halted && !survivors.has_all()) {
    const Configuration configuration = uncache(*run.instance);
    std::vector<Index> exits;
    std::pmr::vector<Call> calls;
    for (std::size_t at = image.states.size(); at-- > 0;) {
      if (survivors.kept[at] != no_index) continue;
      exits.push_back(run.chart().state_names.find(image.states[at].name));
      configuration[run.chart().states[exits.back()].lane] = no_index;
      append_exit(run.program(), exits.back(), is_watched(*run.instance), calls);
    }
    const Route route{.exits = exits};
    execute(run, {calls, run.instance->node, &route});
  }
  if (!run.halted) unmodify_members(run, *next.chart);
  return any || !survivors.has_all();
}

// The states are matched again when the image is drafted, and so must be the same ones.
void recapture(Image& image, Camera& camera, const Instance& instance, const void* object) {
  Image after = camera.capture(instance, object);
  keep_states(image, after);
  image = std::move(after);
}

void arrive(Run& run, const Arrival& arrival, Notes& notes) {
  write_data(run, arrival, notes);
  if (run.grave == nullptr) notify(run, &Observer::on_replace);
  resume(run, arrival);
}

void pass_observers(const Instance& from, Instance& to) {
  if (!is_observed(from)) return;
  uncache(to);
  to.extras->observers = from.extras->observers;
}

bool would_fail(const Instance& instance, const void* object,
                const std::shared_ptr<const ProgramData>& next, Notes& notes) {
  if (next->options().scripts == nullptr) return false;
  Core trial(next);
  trial.instance.now = instance.now;
  draft(Camera(Purpose::reload).capture(instance, object), trial, Purpose::reload, notes);
  return notes.failed();
}

Result<AnyProgram> report_reload(const Result<AnyProgram>& program, const Camera& camera,
                                 Notes& notes) {
  for (const std::string& name : camera.unsaveable) notes.lose(why_unsaveable({name}));
  std::vector<Diagnostic> all = program.diagnostics();
  for (Diagnostic& note : notes.diagnostics("cannot-reload")) all.push_back(std::move(note));
  if (notes.failed()) return all;
  return {*program, std::move(all)};
}

}  // namespace strata::detail
