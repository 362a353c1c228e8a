#include "migrate/capture.hpp"

#include <set>

#include "chart/arithmetic.hpp"
#include "chart/walk.hpp"
#include "code/evaluator.hpp"
#include "code/variables.hpp"
#include "migrate/matching.hpp"
#include "migrate/pauses.hpp"
#include "run/activity.hpp"

namespace strata::detail::inline migrate {
namespace {

Duration span_of(std::int64_t nanoseconds) {
  return Duration::from_nanoseconds(std::max<std::int64_t>(nanoseconds, 0));
}

// Those whose exit is still to come: none once the machine has finished.
std::pmr::vector<Index> running_states(const Instance& instance) {
  std::pmr::vector<Index> states;
  if (instance.node->status == MachineStatus::running) find_active_states(instance, states);
  return states;
}

void capture_states(const Instance& instance, Purpose purpose, NamedState& named) {
  const ChartData& chart = *instance.program->chart;
  std::pmr::vector<Index> active;
  find_active_states(instance, active);
  for (const Index index : active) {
    const State& state = chart.states[index];
    named.states.push_back({state.name, span_of(time_in(instance, index)), state.is_leaf(),
                            state.kind == StateKind::final});
    if (purpose == Purpose::reload) named.states.back().behaviour = state.behaviour;
  }
}

void capture_history(const ChartData& chart, ConstConfiguration configuration, NamedState& named) {
  if (configuration.size() <= chart.lane_count) return;
  const auto capture = [&](const State& parent, bool deep, Index record, Index size) {
    if (record == no_index || configuration[record] == no_index) return;
    NamedHistory& history = named.history.emplace_back(NamedHistory{parent.name, deep});
    for (const Index state : configuration.subspan(record, size))
      if (state != no_index) history.states.push_back(chart.states[state].name);
  };
  for (const State& state : chart.states) {
    capture(state, false, state.shallow_record, 1);
    capture(state, true, state.deep_record, state.end_lane - state.lane - 1);
  }
}

// An alarm that has run out is listed beside those that count, so that it is not taken for one.
void capture_alarms(const Instance& instance, NamedState& named) {
  const ChartData& chart = *instance.program->chart;
  if (named.status != MachineStatus::running) return;
  const auto word = [&](Index alarm, Index which) {
    return static_cast<std::int64_t>(
        instance.block[instance.program->layout.deadlines[alarm] + which]);
  };
  const auto source = [&](Index alarm) {
    return chart.transitions[chart.alarms[alarm].transition].source;
  };
  std::set<Index> cooling;
  for (Index alarm = 0; alarm < chart.alarms.size(); ++alarm)
    if (chart.alarms[alarm].is_cooldown && word(alarm, 0) > instance.now)
      cooling.insert(source(alarm));
  for (Index alarm = 0; alarm < chart.alarms.size(); ++alarm) {
    if (!(chart.alarms[alarm].is_cooldown ? cooling.contains(source(alarm))
                                          : is_active(instance, source(alarm))))
      continue;
    NamedAlarm& added = named.alarms.emplace_back(describe_alarm(chart, alarm));
    added.remaining = span_of(word(alarm, 0) - instance.now);
    if (added.remaining > Duration()) added.total = span_of(word(alarm, 1));
  }
}

void capture_events(const Instance& instance, NamedState& named) {
  const ChartData& chart = *instance.program->chart;
  const Extras& extras = *instance.extras;
  const auto add = [&](std::vector<NamedEvent>& list, const Delayed& delayed) {
    NamedEvent& added = list.emplace_back(capture_event(chart, delayed.message));
    added.remaining = span_of(delayed.due - instance.now);
    added.total = span_of(delayed.total);
  };
  for (const PackedEvent& message : extras.internal.messages())
    named.raised.push_back(capture_event(chart, message));
  for (const PackedEvent& message : extras.external.messages())
    named.queued.push_back(capture_event(chart, message));
  extras.timers.for_each([&](const Delayed& pending) { add(named.delayed, pending); });
  for (const Delayed& waiting : extras.buffered)
    if (waiting.due > instance.now) add(named.buffered, waiting);
  if (has_kept_event(instance)) named.last_event = capture_event(chart, extras.current);
}

std::string bytes_of(const Instance& instance, const BehaviourData& data) {
  const auto* const stored = reinterpret_cast<const unsigned char*>(instance.block + data.word);
  std::string bytes;
  for (const unsigned char bits : data.binding->data_mask)
    bytes += static_cast<char>(stored[bytes.size()] & bits);
  return bytes;
}

// Whether working it out again does nothing else, and gives what it gave at the start unless a
// variable has changed. A script counts if it can neither call nor assign.
bool is_repeatable(const ProgramData& program, const Expr& initial) {
  bool repeatable = true;
  for_each_expr(initial, [&](const Expr& expr) {
    if (expr.op == Op::script_value)
      repeatable &= expr.text.find_first_of("(=`") == std::string::npos &&
                    expr.text.find("++") == std::string::npos &&
                    expr.text.find("--") == std::string::npos;
    else if (expr.op == Op::variable)
      repeatable &= program.slots[expr.index].home != Home::outer;
    else
      repeatable &= expr.op < Op::variable || expr.op >= Op::logical_not;
  });
  return repeatable;
}

std::optional<bool> is_initial(Instance instance, const void* object, Index index, Value held) {
  const ProgramData& program = *instance.program;
  const Expr& initial = program.chart->variables[index].initial_value;
  const VariableSlot& slot = program.slots[index];
  if (initial.absent())
    return slot.binding == nullptr && held.text().empty() &&
           held.number() == static_cast<double>(program.conversion_of(index).blank());
  if (!is_repeatable(program, initial)) return std::nullopt;

  const Extras* const own = instance.extras;
  instance.run = nullptr;  // it is a copy, and a reload is running the original
  std::optional<bool> same;
  {
    Run run(instance, const_cast<void*>(object));
    const Value value = evaluate(run, initial);
    if (!run.failure)
      same = slot.storage == Storage::f32 ? to_f32(value.number()) == to_f32(held.number())
                                          : value == held;
    run.complete();
  }
  if (own == nullptr) destroy(program.memory, instance.extras);
  return same;
}

}  // namespace

NamedEvent capture_event(const ChartData& chart, const PackedEvent& message) {
  NamedEvent event{std::string(message.name(chart)), message.origin};
  Part part;
  for (std::size_t position = 0; message.next(position, part);)
    if (part.tag != PartKind::name)
      event.parts.push_back({part.tag, std::string(part.name), part.value});
  return event;
}

void StateCapture::capture_variables(const Instance& instance, const void* object,
                                     NamedState& named) const {
  const ProgramData& program = *instance.program;
  const ChartData& chart = *program.chart;
  const bool reloading = purpose_ == Purpose::reload;
  const auto add = [&](Index variable) -> NamedVariable& {
    return named.variables[chart.variables[variable].name] = {
               program.conversion_of(variable).outward(load_base(instance, object, variable))};
  };

  for (Index index = 0; index < chart.declared_variables; ++index) {
    const Variable& variable = chart.variables[index];
    const VariableBinding* const binding = program.slots[index].binding;
    if (program.slots[index].home == Home::outer) continue;
    if (variable.ready != no_index) add(variable.ready);
    const bool inherited = binding != nullptr && program.ancestry.inherited.contains(variable.name);
    if (reloading && !inherited) named.expressions[variable.name] = variable.initial;
    // A script's own are among its data, but a reload may be onto another data model.
    const bool is_kept = binding != nullptr
                             ? !binding->read_only && !inherited
                             : reloading || program.slots[index].home != Home::script;
    if (!is_kept && variable.base == no_index) continue;
    NamedVariable& added = add(index);
    if (!reloading) continue;
    added.in_place = binding != nullptr && variable.base == no_index;
    added.is_initial = is_initial(instance, object, index, load_base(instance, object, index));
  }

  for (const Index state : running_states(instance))
    for (const Action& action : modifiers_of(chart.states[state])) {
      const Index operand = std::get<Assign>(action.what).location.index;
      add(operand);
      named.expressions[chart.variables[operand].name] = chart.variables[operand].initial;
    }
}

void StateCapture::capture_script(const Instance& instance, NamedState& named) {
  if (instance.extras->script == nullptr) return;
  for (std::string& name : instance.extras->script->export_data(named.script.emplace())) {
    named.variables.erase(name);
    unsaveable.push_back(std::move(name));
  }
}

void StateCapture::capture_invokes(const Instance& instance, const void* object,
                                   NamedState& named) {
  const ChartData& chart = *instance.program->chart;
  if (chart.invokes.empty()) return;
  std::map<Index, NamedInvocation> waiting;
  for (const auto& [name, invoke] : invokes_by_name(chart, running_states(instance))) {
    std::tie(waiting[invoke].state, waiting[invoke].element) = name;
    if (purpose_ == Purpose::reload) waiting[invoke].parameters = chart.invokes[invoke].parameters;
  }
  for (const Child& child : instance.extras->children) {
    const auto own = waiting.extract(child.invoke);
    if (own.empty()) continue;
    NamedInvocation& invoke = named.invokes.emplace_back(std::move(own.mapped()));
    copy_fields(invoke, child);
    if (child.session) invoke.chart.push_back(take(child.session->instance, object));
  }
  for (auto& failed : waiting) named.invokes.push_back(std::move(failed.second));
}

NamedState StateCapture::take(const Instance& instance, const void* object) {
  STRATA_ASSERT(instance.run == nullptr || instance.run->plan == nullptr);
  const ProgramData& program = *instance.program;
  NamedState named{.structure = program.structure, .status = instance.node->status};
  if (program.layout.random != no_index) named.random = instance.block[program.layout.random];
  if (instance.extras != nullptr) capture_events(instance, named);
  if (named.status == MachineStatus::unstarted) return named;

  capture_states(instance, purpose_, named);
  capture_history(*program.chart, configuration_of(instance), named);
  capture_alarms(instance, named);
  if (named.status == MachineStatus::running) capture_pauses(instance, named);
  capture_variables(instance, object, named);
  for (const BehaviourData& data : program.behaviour_data)
    named.behaviours.push_back(
        {program.chart->states[data.state].name, data.binding->name, bytes_of(instance, data)});
  if (instance.extras == nullptr) return named;
  named.fields = instance.extras->fields;
  capture_script(instance, named);
  capture_invokes(instance, object, named);
  return named;
}

}  // namespace strata::detail::inline migrate
