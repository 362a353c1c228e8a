// Runs executable content.
#include <variant>

#include "chart/text.hpp"
#include "runtime/run.hpp"

namespace strata::detail {
namespace {

void run_actions(Run& run, const Block& block);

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

  // A cond that fails counts as false, and the block goes on.
  void operator()(const If& action) const {
    for (const Branch& branch : action.branches)
      if (branch.cond.absent() || evaluate_condition(run, branch.cond) == Answer::yes)
        return run_actions(run, branch.body);
  }

  void operator()(const ForEach& loop) const {
    run.extras().script->for_each(ScriptHost(run, place), loop, [&] {
      if (spend(run, nullptr)) run_actions(run, loop.body);
      return !run.aborted() && !run.root().runaway;
    });
  }

  void operator()(const Log& log) const {
    const Value value = evaluate(run, log.value);
    if (!run.aborted() && spend_on_text(run, value.text(), place))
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
    for (const auto& [name, text] : element.attributes) message.add(Tag::field, text, name);
    if (!element.text.empty()) message.add(Tag::content, element.text);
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
    if (run.halted) return;
    if (!seconds.is_number() || !Duration(seconds.number()).valid())
      fail(run, place,
           join("game:afterexpr gave ", to_string(seconds), ", which is not a number of seconds"));
    arm(run, action.alarm, run.failed ? Arm::endless : Duration(seconds.number()));
    raise_failure(run);
  }

  void operator()(const Disarm& action) const {
    std::uint64_t* const words = run.instance->block + run.program().layout.deadline(action.alarm);
    words[0] = words[1] = 0;
  }
};

void run_actions(Run& run, const Block& block) {
  for (const Action& action : block) {
    if (run.aborted()) return;
    ++run.spent;
    const TextScope texts(run);
    std::visit(Performer{run, action.place}, action.what);
  }
}

}  // namespace

void run_block(Run& run, const Block& block) {
  run_actions(run, block);
  raise_failure(run);
}

void add_data(Run& run, const Data& data, Message& message) {
  run.spent += std::ssize(data.arguments);
  for (const Argument& argument : data.arguments)
    message.add(Tag::field, evaluate(run, argument.value), argument.name);
  if (!data.content.absent()) message.add(Tag::content, evaluate(run, data.content));
}

void add_done_data(Run& run, const Data& data, Message& message) {
  const TextScope texts(run);
  const auto add = [&](Tag tag, const Expr& expr, std::string_view name) {
    const Value value = evaluate(run, expr);
    if (!run.aborted()) message.add(tag, value, name);
    raise_failure(run);
  };
  for (const Argument& argument : data.arguments) add(Tag::field, argument.value, argument.name);
  if (!data.content.absent()) add(Tag::content, data.content, {});
}

void call_handler(Run& run, const Handler& handler, Request request, const Message& message) {
  StackArena arena(run.program().memory);
  std::pmr::vector<Field> fields(arena.get());
  message.append_fields(fields);
  request.fields = Payload(fields.data(), fields.size());
  request.content = message.find(Tag::content);
  handler(run.object, request, run);
}

}  // namespace strata::detail
