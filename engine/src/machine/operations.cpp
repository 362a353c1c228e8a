#include "machine/operations.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "code/evaluator.hpp"
#include "code/variables.hpp"
#include "codegen/routines.hpp"
#include "machine/clock.hpp"
#include "machine/invoking.hpp"
#include "machine/stopping.hpp"
#include "run/logging.hpp"
#include "strata/detail/adapters.hpp"

namespace strata::detail::inline machine {
namespace {

Outcome refuse_step(const Instance& instance, std::string_view call, Duration dt) {
  if (!dt.valid() || instance.now + dt.nanoseconds() > Duration::max_nanoseconds)
    return refuse(instance, "bad-dt",
                  join(call, " needs a dt that is not negative, NaN or beyond the clock's range"));
  if (instance.run != nullptr)
    return refuse(instance, "busy", join(call, " was called from a callback of the same machine"));
  return refuse(instance, "not-started", join(call, " was called before start"));
}

bool may_step(const Instance& instance, Duration dt) {
  return instance.run == nullptr && dt.valid() && status_of(instance) != MachineStatus::unstarted &&
         instance.now + dt.nanoseconds() <= Duration::max_nanoseconds;
}

bool has_data(const Instance& instance) {
  const ProgramData& program = *instance.program;
  if (!has_storage(instance) ||
      (status_of(instance) == MachineStatus::unstarted && instance.run == nullptr))
    return false;
  if (instance.extras == nullptr) return program.script == nullptr && program.string_count == 0;
  return (program.script == nullptr || instance.extras->script != nullptr) &&
         instance.extras->strings.size() == program.string_count;
}

// Runs `work` inside the call in progress if there is one. A failure is the caller's mistake.
template <class Work>
Outcome access_data(Instance& instance, void* object, std::string_view call, const Work& work) {
  if (!has_data(instance))
    return refuse(instance, "not-started", join(call, " was called before start"));
  bool refused = false;
  const auto attempt = [&](Run& run) {
    work(run);
    const PendingFailure failure = run.failure.take();
    refused = static_cast<bool>(failure);
    if (failure && !run.halted()) refuse(*run.instance, "bad-value", failure->cause);
  };
  if (instance.run == nullptr) {
    perform(instance, object, [&](Run& run) {
      attempt(run);
      settle_if_needed(run);
    });
  } else if (!instance.run->halted()) {
    attempt(*instance.run);
  } else {
    return refuse(instance, "stopped", join(call, " was called after the machine stopped"));
  }
  return refused ? Outcome::refused : Outcome::ok;
}

[[gnu::noinline]] Outcome step_slowly(Instance& instance, void* object, Duration dt) {
  if (!may_step(instance, dt)) return refuse_step(instance, "step", dt);
  return perform(instance, object, [&](Run& run) {
    const std::int64_t end = instance.now + dt.nanoseconds();
    if (status_of(instance) == MachineStatus::running) poll_all_guards(run);
    pass_time(run, end);
  });
}

[[gnu::noinline]] Outcome move_and_step(Frame& frame, const Decision* decision, Duration dt) {
  Run& run = frame.run;
  const std::int64_t end = run.instance->now + dt.nanoseconds();
  come_to_rest(frame, decision);
  pass_time(run, end);
  return close(run);
}

[[gnu::noinline]] Outcome finish_and_close(Run& run) {
  finish_step(run);
  return close(run);
}

// Why a variable cannot start with a value; empty if it can.
std::string start_value_problem(const ProgramData& program, Index index, Value value) {
  const VariableSlot& slot = program.slots[index];
  if (program.chart->variables[index].ready != no_index)
    return "gets its value when its state is first entered, as the chart has binding=\"late\"";
  if (const Index use = program.chart->variables[index].use; use != no_index)
    return join("gets its value at each entry of '", program.chart->states[use].name,
                "'; pass it as a <param> there");
  if (slot.binding != nullptr && slot.binding->read_only) return "is const in C++";
  const std::optional<Value> held = program.conversion_of(index).inward(value);
  if (!held) return program.conversion_of(index).why_refused(value);
  return is_storable(*held, slot.type, slot.storage) ? "" : why_unstorable(value, slot.type);
}

// Calls `visit(Index, Value)` for a variable, or for each part of a vector, while it returns true.
// False, with the cause logged, if the chart has no such variable.
template <class Visit>
bool for_each_variable(const ProgramData& program, VariableRef variable, Value value,
                       const Visit& visit) {
  const NameTable& names = program.chart->variable_names;
  const std::size_t parts = variable.id ? 0 : dimensions(value.type());
  if (parts == 0) {
    const Index index = find_name(program, names, "variable", variable);
    return index != no_index && visit(index, value);
  }
  std::array<Index, 3> found{};
  for (std::size_t axis = 0; axis < parts; ++axis) {
    found[axis] =
        find_name(program, names, "variable", VariableRef(part_name(variable.name, axis)));
    if (found[axis] == no_index) return false;
  }
  for (std::size_t axis = 0; axis < parts; ++axis)
    if (!visit(found[axis], value.part(axis))) return false;
  return true;
}

bool may_set(const Instance& instance, const Variable& variable) {
  const Ownership kind = instance.program->kind_of(variable);
  if (kind != Ownership::constant && kind != Ownership::private_) return true;
  refuse(instance, "not-writable",
         join("'", variable.name, "' is ",
              kind == Ownership::constant ? "a constant; give it a start value instead"
                                          : "private, so only the chart writes it"));
  return false;
}

Outcome start_with(Instance& instance, void* object, StartValues values, bool stops_first) {
  StackArena arena(instance.program->memory);
  PackedEvent message(arena.get());
  if (!make_start_values(instance, values, message)) return Outcome::refused;
  return stops_first ? restart(instance, object, message, 0) : start(instance, object, message, 0);
}

}  // namespace

void after_hooks(Run& run) {
  adopt_direct_writes(run);
  settle_if_needed(run);
}

void finish_step(Run& run) {
  after_hooks(run);
  if (!run.halted() && !run.budget.ran_away() && run.program().polls_elapsed) poll_elapsed(run);
}

Outcome close_slowly(Run& run) {
  STRATA_ASSERT(run.plan == nullptr);
  while (run.state() == RunState::restarting && run.object != nullptr &&
         count_microstep(run, nullptr)) {
    run.become(RunState::going);
    run.to_do = {};
    run.lottery().clear();
    run.failure.take();
    run.instance->node = run.program().cache->unstarted;
    run.instance->now = run.scratch().start_time;
    const PackedEvent values(run.scratch().start_values, run.program().memory);
    begin(run, &values);
  }
  if (run.destroyed()) return Outcome::ok;
  if (run.budget.ran_away() && run.state() != RunState::lost) discard_work(run);
  if (run.state() == RunState::lost ||
      (run.state() == RunState::restarting && run.object == nullptr))
    return refuse(*run.instance, "lost-object",
                  "a callback moved the machine, which is stopped since it cannot know where its "
                  "object is now; call follow(object) after moving it");
  notify(run, &Observer::on_return);
  return run.budget.ran_away() ? Outcome::runaway : Outcome::ok;
}

bool make_start_values(const Instance& instance, StartValues values, PackedEvent& message) {
  const ProgramData& program = *instance.program;
  const auto add = [&](Index index, Value value) {
    const std::string& name = program.chart->variables[index].name;
    if (const std::string problem = start_value_problem(program, index, value); !problem.empty())
      return refuse(instance, "bad-value", join("'", name, "' ", problem)), false;
    message.add(PartKind::field, value, name);
    return true;
  };
  // The first of a name is found, and a later value is to overrule an earlier one.
  for (std::size_t at = values.size(); at-- > 0;)
    if (!for_each_variable(program, values[at].variable, values[at].value, add)) return false;
  for (const Index index : program.need_start_values) {
    const std::string& name = program.chart->variables[index].name;
    if (message.find(PartKind::field, name).type() != Type::none) continue;
    refuse(instance, "no-base",
           join("bound variable '", name,
                "' has a game:modify and no 'expr', so it needs a start value"));
    return false;
  }
  return true;
}

Outcome start(Instance& instance, void* object, const PackedEvent& values, std::int64_t time) {
  if (!has_storage(instance))
    return refuse(instance, "moved", "start was called on a machine that was moved from");
  if (Run* const run = instance.run;
      run != nullptr && run->halted() && run->state() != RunState::lost) {
    run->become(RunState::restarting);
    run->object = object;
    run->scratch().start_values = values;
    run->scratch().start_time = time;
    return Outcome::ok;
  }
  if (instance.run != nullptr || status_of(instance) == MachineStatus::running)
    return refuse(instance, "already-started", "start was called on a machine that is running");
  instance.node = instance.program->cache->unstarted;
  instance.now = time;
  return perform(instance, object, [&](Run& run) { begin(run, &values); });
}

// One call, since an exit hook may move the machine or destroy it.
Outcome restart(Instance& instance, void* object, const PackedEvent& values, std::int64_t time) {
  if (status_of(instance) != MachineStatus::running && instance.run == nullptr)
    return start(instance, object, values, time);
  const auto stop_then_start = [&](Run& run) {
    stop(*run.instance, object);
    if (run.state() == RunState::stopped) start(*run.instance, run.object, values, time);
  };
  if (instance.run == nullptr) return perform(instance, object, stop_then_start);
  follow(instance, object);
  stop_then_start(*instance.run);
  return Outcome::ok;
}

Outcome start(Instance& instance, void* object, StartValues values) {
  return start_with(instance, object, values, false);
}

Outcome restart(Instance& instance, void* object, StartValues values) {
  return start_with(instance, object, values, true);
}

Outcome step(Instance& instance, void* object, Duration dt) {
  const ProgramData& program = *instance.program;
  const Node& node = *instance.node;
  const std::int64_t target = instance.now + dt.nanoseconds();
  if (instance.run != nullptr || !dt.valid() || target > Duration::max_nanoseconds ||
      !node.is_plain || instance.wake <= target ||
      (!program.steps_quickly && has_direct_writes(instance, object))) [[unlikely]]
    return step_slowly(instance, object, dt);

  Run run(instance, object);
  if (node.has_eventless) {
    Frame frame(run);
    const Decision* const decision =
        decide(frame, node.eventless[0].load(std::memory_order_acquire));
    if (!is_at(decision, DecisionKind::idle) || run.to_do.any) [[unlikely]]
      return move_and_step(frame, decision, dt);
  }
  run.instance->now = target;
  call_hooks(run, node.step_hooks, seconds_for_hooks(dt));
  if (!program.steps_quickly || run.to_do.any || run.halted()) [[unlikely]]
    return finish_and_close(run);
  run.complete();
  return Outcome::ok;
}

Outcome update(Instance& instance, void* object, Duration dt) {
  if (!may_step(instance, dt)) [[unlikely]]
    return refuse_step(instance, "update", dt);
  return perform(instance, object, [&](Run& run) { run_hooks(run, HookKind::update, dt); });
}

Outcome go_to(Instance& instance, void* object, StateRef state) {
  const ChartData& chart = *instance.program->chart;
  const Index target = find_name(*instance.program, chart.state_names, "state", state);
  if (target == no_index) return Outcome::refused;
  if (instance.run != nullptr)
    return refuse(instance, "busy",
                  "go_to was called from a callback of the same machine; send it an event instead");
  if (status_of(instance) != MachineStatus::running)
    return refuse(instance, "not-started", "go_to was called on a machine that is not running");
  return perform(instance, object, [&](Run& run) {
    if (run.halted()) return;
    notify(run, &Observer::on_go_to, target);
    const Configuration next = uncache(*run.instance);
    execute(run, make_plan(run, run.scratch().planner.jump(chart, next, target), next));
    settle(run, true);
  });
}

Outcome set(Instance& instance, void* object, VariableRef variable, Value value) {
  const auto set_one = [&](Index index, Value part) {
    const Variable& own = instance.program->chart->variables[index];
    const auto write = [&](Run& run) { store_from_game(run, index, part, own.place); };
    return may_set(instance, own) && access_data(instance, object, "set", write) == Outcome::ok;
  };
  return for_each_variable(*instance.program, variable, value, set_one) ? Outcome::ok
                                                                        : Outcome::refused;
}

std::optional<Value> evaluate(Instance& instance, void* object, const Expression& expression) {
  if (Access::chart(expression).get() != instance.program->chart) {
    refuse(instance, "other-chart", "an expression was compiled for another chart");
    return std::nullopt;
  }
  Value result;
  const Outcome outcome = access_data(instance, object, "evaluate", [&](Run& run) {
    const auto kept = run.scratch().kept;  // of an expression that this call may interrupt
    result = evaluate(run, compile_value(run.program(), data_of(expression)).data());
    run.scratch().kept = kept;
    if (result.is_text()) result = Value(result.type(), run.keep(result.text()).text());
  });
  return outcome == Outcome::ok ? std::optional(result) : std::nullopt;
}

Outcome finish(Instance& instance, void* object, Invocation invocation, Payload payload) {
  if (instance.run != nullptr) return finish_service(instance.run->root(), invocation, payload);
  if (status_of(instance) != MachineStatus::running) return Outcome::ok;
  return perform(instance, object, [&](Run& run) {
    finish_service(run, invocation, payload);
    settle(run, false);
  });
}

void stop(Instance& instance, void* object) {
  const Node& stopped = *instance.program->cache->stopped;
  if (instance.run != nullptr) {
    if (instance.run->state() == RunState::lost && object != nullptr) follow(instance, object);
    if (instance.run->state() == RunState::restarting) instance.run->become(RunState::stopped);
    exit_all(*instance.run, stopped);
  } else if (status_of(instance) <= MachineStatus::running) {
    perform(instance, object, [&](Run& run) { exit_all(run, stopped); });
  }
}

void seed(Instance& instance, std::uint64_t seed) {
  for_each_session(instance, [&](Instance& session) {
    const Index word = session.program->layout.random;
    if (word != no_index && session.block != nullptr) session.block[word] = seed++;
  });
}

void observe(Instance& instance, Observer* observer) {
  if (instance.run != nullptr)
    return void(refuse(instance, "busy", "observe was called from a callback"));
  uncache(instance);
  auto& observers = instance.extras->observers;
  if (std::find(observers.begin(), observers.end(), observer) == observers.end())
    observers.push_back(observer);
  share_observers(instance);
}

void unobserve(Instance& instance, Observer* observer) {
  if (instance.run != nullptr)
    return void(refuse(instance, "busy", "unobserve was called from a callback"));
  for_each_session(instance, [&](Instance& session) {
    if (session.extras != nullptr) std::erase(session.extras->observers, observer);
  });
}

}  // namespace strata::detail::inline machine
