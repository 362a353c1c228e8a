#include "machine/actions.hpp"

#include <variant>

#include "base/text.hpp"
#include "code/evaluator.hpp"
#include "code/script_host.hpp"
#include "code/variables.hpp"
#include "machine/clock.hpp"
#include "machine/sending.hpp"
#include "run/activity.hpp"
#include "run/logging.hpp"

namespace strata::detail::inline machine {
namespace {

void run_until_failure(Run& run, const ActionList& actions);

struct Performer {
  Run& run;
  const Place& place;

  void operator()(const Raise& raise) const {
    Message message(&run.extras().memory);
    message.reset(raise.event, Origin::internal);
    enqueue(run, run.extras().internal, message);
  }

  void operator()(const Assign& action) const {
    if (action.location.is_script() && action.value.is_script())
      return run.extras().script->assign(ScriptHost(run, place), action.location, action.value);
    assign(run, action.location, evaluate(run, action.value));
  }

  void operator()(const Initialize& action) const { initialize(run, action.variable); }
  void operator()(const Evaluate& action) const { evaluate(run, action.code); }

  // A cond that fails counts as false, and the list goes on.
  void operator()(const If& action) const {
    for (const Branch& branch : action.branches)
      if (branch.cond.absent() || evaluate_condition(run, branch.cond) == Answer::yes)
        return run_until_failure(run, branch.body);
  }

  void operator()(const ForEach& loop) const {
    run.extras().script->for_each(ScriptHost(run, place), loop, [&] {
      if (count_microstep(run, nullptr)) run_until_failure(run, loop.body);
      return !run.aborted() && !run.ran_away();
    });
  }

  void operator()(const Log& log) const {
    const Value value = evaluate(run, log.value);
    if (!run.aborted() && count_text(run, value.text(), place))
      write_log(run, LogKind::log, log.label, value, &place);
  }

  void operator()(const Send& send) const { run_send(run, send, place); }

  void operator()(const Cancel& cancel) const {
    NumberBuffer buffer;
    const std::string_view id = text_of(evaluate(run, cancel.id), buffer);
    if (!run.aborted() && run.instance->extras != nullptr) run.instance->extras->timers.cancel(id);
  }

  void operator()(const Custom& custom) const {
    const CustomElement& element = run.chart().custom_elements[custom.element];
    StackArena arena(run.program().memory);
    Message message(arena.get());
    for (const auto& [name, text] : element.attributes) message.add(PartKind::field, text, name);
    if (!element.text.empty()) message.add(PartKind::content, element.text);
    call_handler(run, *run.program().custom_handlers[custom.element], {.name = element.name},
                 message);
  }

  // After a failure the alarm never comes due, since a guard would read no deadline as reached.
  void operator()(const Arm& action) const {
    // Another region's transition may have left the state in this same microstep.
    const ChartData& chart = run.chart();
    if (action.duration == Arm::endless &&
        !is_active(*run.instance, chart.transitions[chart.alarms[action.alarm].transition].source))
      return;
    if (action.seconds.absent()) return arm(run, action.alarm, action.duration);
    const Value seconds = evaluate(run, action.seconds);
    if (run.halted()) return;
    if (!seconds.is_number() || !Duration(seconds.number()).valid())
      fail(run, place,
           join("game:afterexpr gave ", to_string(seconds), ", which is not a number of seconds"));
    arm(run, action.alarm, run.failure ? Arm::endless : Duration(seconds.number()));
    raise_failure(run);
  }

  void operator()(const Disarm& action) const {
    std::uint64_t* const words = run.instance->block + run.program().layout.deadline(action.alarm);
    words[0] = words[1] = 0;
  }
};

void run_until_failure(Run& run, const ActionList& actions) {
  for (const Action& action : actions) {
    if (run.aborted()) return;
    run.budget.spend(1);
    const TextScope texts(run);
    std::visit(Performer{run, action.place}, action.what);
  }
}

}  // namespace

void run_actions(Run& run, const ActionList& actions) {
  run_until_failure(run, actions);
  raise_failure(run);
}

void add_data(Run& run, const Data& data, Message& message) {
  run.budget.spend(std::ssize(data.arguments));
  for (const PassedValue& argument : data.arguments)
    message.add(PartKind::field, evaluate(run, argument.value), argument.name);
  if (!data.content.absent()) message.add(PartKind::content, evaluate(run, data.content));
}

void add_done_data(Run& run, const Data& data, Message& message) {
  const TextScope texts(run);
  const auto add = [&](PartKind tag, const Expr& expr, std::string_view name) {
    const Value value = evaluate(run, expr);
    if (!run.aborted()) message.add(tag, value, name);
    raise_failure(run);
  };
  for (const PassedValue& argument : data.arguments)
    add(PartKind::field, argument.value, argument.name);
  if (!data.content.absent()) add(PartKind::content, data.content, {});
}

void call_handler(Run& run, const Handler& handler, Request request, const Message& message) {
  StackArena arena(run.program().memory);
  std::pmr::vector<Field> fields(arena.get());
  message.append_fields(fields);
  request.fields = Payload(fields.data(), fields.size());
  request.content = message.find(PartKind::content);
  handler(run.object, request, run);
}

}  // namespace strata::detail::inline machine
