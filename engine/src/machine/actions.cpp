#include "machine/actions.hpp"

#include <variant>

#include "base/text.hpp"
#include "code/evaluator.hpp"
#include "code/script_host.hpp"
#include "code/variables.hpp"
#include "machine/sending.hpp"
#include "run/logging.hpp"

namespace strata::detail::inline machine {
namespace {

inline void run_until_failure(Run& run, const Instruction* code);

struct Performer {
  Run& run;
  const Place& place;

  void operator()(const Raise& raise) const {
    PackedEvent message(&run.extras().memory);
    message.reset(raise.event, Origin::internal);
    enqueue(run, run.extras().internal, message);
  }

  void operator()(const Assign& action) const {
    if (action.value.is_script())
      return run.extras().script->assign(ScriptHost(run, place), action.location, action.value);
    assign(run, action.location, evaluate(run, action.value));
  }

  void operator()(const Initialize& action) const { initialize(run, action.variable); }

  void operator()(const ForEach& loop) const {
    run.extras().script->for_each(ScriptHost(run, place), loop, [&] {
      if (count_microstep(run, nullptr) && !loop.body.empty() && !run.aborted())
        run_until_failure(run, run.program().code.find(&loop.body));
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
    PackedEvent message(arena.get());
    for (const auto& [name, text] : element.attributes) message.add(PartKind::field, text, name);
    if (!element.text.empty()) message.add(PartKind::content, element.text);
    call_handler(run, *run.program().custom_handlers[custom.element], {.name = element.name},
                 message);
  }

  void operator()(const auto& /*compiled*/) const { STRATA_ASSERT(false); }
};

void perform_action(Run& run, const Action& action) {
  std::visit(Performer{run, action.place}, action.what);
}

[[gnu::always_inline]] inline void run_until_failure(Run& run, const Instruction* code) {
  STRATA_ASSERT(!run.aborted());
  Frame frame(run);
  frame.perform = perform_action;
  run_code(frame, code);
  if (run.failure) [[unlikely]]
    frame.release();
}

}  // namespace

Response call_actions(void* code, void* /*object*/, Context& context, float /*dt*/) {
  Run& run = run_of(context);
  run_until_failure(run, static_cast<const Instruction*>(code));
  if (run.failure) [[unlikely]]
    raise_failure(run);
  return Response::pass;
}

void run_actions(Run& run, const Instruction& code) {
  call_actions(const_cast<Instruction*>(&code), run.object, run, 0);
}

void run_actions(Run& run, const ActionList& actions) {
  if (!actions.empty() && !run.halted()) run_actions(run, *run.program().code.find(&actions));
}

void add_data(Run& run, const Data& data, PackedEvent& message) {
  run.budget.spend(std::ssize(data.arguments));
  for (const PassedValue& argument : data.arguments)
    message.add(PartKind::field, evaluate(run, argument.value), argument.name);
  if (!data.content.absent()) message.add(PartKind::content, evaluate(run, data.content));
}

void add_done_data(Run& run, const Data& data, PackedEvent& message) {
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

void call_handler(Run& run, const Handler& handler, Request request, const PackedEvent& message) {
  StackArena arena(run.program().memory);
  std::pmr::vector<Field> fields(arena.get());
  message.append_fields(fields);
  std::erase_if(fields, [](const Field& field) { return field.name.empty(); });
  request.fields = Payload(fields.data(), fields.size());
  request.content = message.find(PartKind::content);
  handler(run.object, request, run);
}

}  // namespace strata::detail::inline machine
