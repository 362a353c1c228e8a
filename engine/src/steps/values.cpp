#include "steps/values.hpp"

#include <cmath>
#include <memory>

#include "base/text.hpp"
#include "chart/arithmetic.hpp"
#include "code/evaluator.hpp"
#include "code/variables.hpp"
#include "run/activity.hpp"
#include "run/explanation.hpp"

namespace strata::detail::inline steps {
namespace {

using Source = Value (*)(const Instruction& at, Frame& frame);

std::span<const Value> operands_of(const Instruction& at, const Frame& frame) {
  return {reinterpret_cast<const Value*>(frame.registers + at.target + 1),
          at.expr->operands.size()};
}

// A function may change a string while the expression still holds it, so it is copied.
Value variable_value(const Instruction& at, Frame& frame) {
  Run& run = frame.run;
  const Value value = load(*run.instance, run.object, at.expr->index);
  if (!value.is_text()) return value;
  return count_text(run, value.text(), at.expr->place) ? run.keep(value.text()) : Value();
}

std::string_view name_of_event(const Run& run) {
  if (const PackedEvent* message = current_message(run)) return message->name(run.chart());
  return run.event().name();
}

[[gnu::noinline]] void fail_to_read(Run& run, const Expr& expr, Value value) {
  const std::string what = expr.op == Op::event_field ? join("field '", expr.text, "'") : "content";
  const std::string event = join("event '", name_of_event(run), "'");
  if (name_of_event(run).empty()) {
    fail(run, expr.place, join("there is no event to read ", what, " from"));
  } else if (value.type() == Type::none) {
    fail(run, expr.place, join(event, " came without ", what));
  } else {
    fail(run, expr.place,
         join(what, " of ", event, " is ", a_type(value.type()), ", not ", a_type(expr.type)));
  }
}

Value converted(Run& run, const Expr& expr, Value value) {
  const Conversion conversion = run.program().conversion(expr.declared);
  if (const std::optional<Value> held = conversion.inward(value)) return *held;
  fail(run, expr.place,
       join(expr.op == Op::event_field ? join("field '", expr.text, "'") : "the content",
            " of event '", name_of_event(run), "' ", conversion.why_refused(value)));
  return {};
}

Value payload_value(const Instruction& at, Frame& frame) {
  const Expr& expr = *at.expr;
  const bool is_field = expr.op == Op::event_field;
  Value value = is_field ? find_field(frame.run.fields, expr.text) : Value();
  if (const PackedEvent* const message = current_message(frame.run))
    value = is_field ? message->find(PartKind::field, expr.text) : message->find(PartKind::content);
  if (expr.declared != Type::none && value.type() != Type::none)
    return converted(frame.run, expr, value);
  if (value.type() != Type::none && fits(value.type(), expr.type)) return value;
  if (expr.type == Type::integer && value.is_number() &&
      std::floor(value.number()) == value.number())
    return {Type::integer, value.number()};
  fail_to_read(frame.run, expr, value);
  return {};
}

Value call_value(const Instruction& at, Frame& frame) {
  return call_function(frame.run, at.expr->index, operands_of(at, frame), at.expr->place);
}

// `subject` is a binding, and linking has shown that the arguments suit it.
[[gnu::always_inline]] inline Value call_directly(const Instruction& at, Frame& frame,
                                                  void* object) {
  const auto& binding = *static_cast<const FunctionBinding*>(at.subject);
  return binding.call(binding.closure.get(), object, frame.run,
                      reinterpret_cast<const Value*>(frame.registers + at.target + 1));
}

Value direct_call_value(const Instruction& at, Frame& frame) {
  return call_directly(at, frame, frame.run.object);
}

Value joined_value(const Instruction& at, Frame& frame) {
  Run& run = frame.run;
  StackArena arena(&run.extras().memory);
  std::pmr::string text(arena.get());
  run.budget.spend(std::ssize(at.expr->operands));
  for (const Value& part : operands_of(at, frame)) {
    NumberBuffer buffer;
    text += text_of(part, buffer);
    if (text.size() <= limits::string_bytes) continue;
    fail(run, at.expr->place,
         join("a string is longer than the limit of ", std::to_string(limits::string_bytes),
              " bytes"));
    return {};
  }
  return count_text(run, text, at.expr->place) ? run.keep(text) : Value();
}

Value other_value(const Instruction& at, Frame& frame) {
  const Expr& expr = *at.expr;
  const Instance& instance = *frame.run.instance;
  if (is_comparison(expr.op))
    return compare(expr.op, operands_of(at, frame)[0], operands_of(at, frame)[1]);
  switch (expr.op) {
    case Op::event_name:
      return name_of_event(frame.run);
    case Op::in:
      return is_active(instance, expr.index);
    case Op::elapsed:
      return Duration::from_nanoseconds(time_in(instance, expr.index)).seconds();
    case Op::random:
      return roll_for_chart(frame.run);
    case Op::keep:
      frame.run.scratch().kept[expr.index] = operands_of(at, frame)[0].number();
      return operands_of(at, frame)[0];
    case Op::kept:
      return {expr.type, frame.run.scratch().kept[expr.index]};
    case Op::present:
      return instance.program->conversion(expr.type).outward(operands_of(at, frame)[0]);
    default:
      STRATA_ASSERT(!needs_code(expr));
      return evaluate(frame.run, expr);
  }
}

template <Source Get, bool AsNumber>
const Decision* fetch(const Instruction* at, Frame& frame, double /*last*/, void* /*object*/,
                      std::uint64_t* /*block*/) {
  const Value value = Get(*at, frame);
  Register& target = frame.registers[at->target];
  if constexpr (AsNumber) {
    return go_on(at, frame, (target.number = PackedNumber(value)).nearest);
  } else {
    std::construct_at(&target.value, value);
    return go_on(at, frame, 0);
  }
}

// `subject` is the name as `Run::fields` has it, so no text is compared.
const Decision* fetch_field(const Instruction* at, Frame& frame, double last, void* object,
                            std::uint64_t* block) {
  const NumberField* field = frame.run.fields;
  for (; field != nullptr && field->known != nullptr; ++field) {
    if (field->name != at->subject) continue;
    if (!fits(field->type, at->type)) break;
    PackedNumber& target = frame.registers[at->target].number;
    target.bits = field->number.bits;
    return at[1].step(at + 1, frame, target.nearest = field->number.nearest, object, block);
  }
  return fetch<payload_value, true>(at, frame, last, object, block);
}

template <bool AsNumber>
Step fetch_step(const Instruction& instruction) {
  switch (instruction.op) {
    case Op::variable:
      return fetch<variable_value, AsNumber>;
    case Op::event_field:
      return AsNumber ? fetch_field : fetch<payload_value, false>;
    case Op::event_data:
      return fetch<payload_value, AsNumber>;
    case Op::call:
      return instruction.subject != nullptr ? fetch<direct_call_value, AsNumber>
                                            : fetch<call_value, AsNumber>;
    case Op::concat:
      return fetch<joined_value, AsNumber>;
    default:
      return fetch<other_value, AsNumber>;
  }
}

const Decision* call_and_branch(const Instruction* at, Frame& frame, double /*last*/, void* object,
                                std::uint64_t* /*block*/) {
  const Run& run = frame.run;
  const bool holds = call_directly(*at, frame, object).integer() != 0;
  if (run.halted()) [[unlikely]]
    return stop_at(at, frame);
  return take_branch(holds, at, frame, run.object, run.instance->block);
}

const Decision* box(const Instruction* at, Frame& frame, double last, void* object,
                    std::uint64_t* block) {
  const Value value = Operands{at, frame, last, object, block}.read_value(at->left, at->type);
  std::construct_at(&frame.registers[at->target].value, value);
  return at[1].step(at + 1, frame, 0, object, block);
}

const Decision* unbox(const Instruction* at, Frame& frame, double /*last*/, void* object,
                      std::uint64_t* block) {
  const PackedNumber number(frame.registers[at->target].value);
  frame.registers[at->target].number = number;
  return at[1].step(at + 1, frame, number.nearest, object, block);
}

const Decision* note(const Instruction* at, Frame& frame, double /*last*/, void* /*object*/,
                     std::uint64_t* /*block*/) {
  note_reading(frame.run, *at->expr, frame.registers[at->target].value, operands_of(*at, frame));
  return go_on(at, frame, 0);
}

}  // namespace

Step value_step(const Instruction& instruction) { return fetch_step<false>(instruction); }
Step number_step(const Instruction& instruction) { return fetch_step<true>(instruction); }

const Step call_and_branch_step = call_and_branch;
const Step box_step = box;
const Step unbox_step = unbox;
const Step note_step = note;

}  // namespace strata::detail::inline steps
