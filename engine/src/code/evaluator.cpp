#include "code/evaluator.hpp"

#include "base/random.hpp"
#include "base/text.hpp"
#include "code/script_host.hpp"

namespace strata::detail::inline code {
namespace {

bool check_arguments(Run& run, const FunctionBinding& function, std::span<const Value> arguments,
                     Place place) {
  if (arguments.size() != function.parameters.size())
    fail(run, place,
         join("'", function.name, "' takes ", std::to_string(function.parameters.size()),
              " arguments"));
  for (std::size_t at = 0; at < arguments.size() && !run.failure; ++at) {
    const Storage storage = function.parameters[at];
    if (storage == Storage::handle ? !Conversion{Type::handle}.inward(arguments[at])
                                   : !is_storable(arguments[at], type_of(storage), storage))
      fail(run, place,
           join("argument ", std::to_string(at + 1), " of '", function.name, "' ",
                why_unstorable(arguments[at], type_of(storage))));
  }
  return !run.failure;
}

}  // namespace

// The condition of an <if> that fails counts as false, and the list goes on.
const Decision* resume(Frame& frame) {
  Run& run = frame.run;
  const Decision* end = nullptr;
  while (const Instruction* const at = std::exchange(frame.stopped_at, nullptr)) {
    if (run.halted() || (run.failure && at->jumps[0] == 0)) return nullptr;
    const Index distance = run.failure ? at->jumps[0] : 1;
    raise_failure(run);
    end = start(at + distance, frame);
  }
  return end;
}

Value evaluate(Run& run, const Instruction* code) {
  if (run.aborted()) return {};
  Frame frame(run);
  run_code(frame, code);
  return run.aborted() ? Value() : frame.registers[0].value;
}

Value evaluate(Run& run, const Expr& expr) {
  if (needs_code(expr)) return evaluate(run, run.program().code.find(&expr));
  if (expr.op == Op::constant) return expr.type == Type::string ? Value(expr.text) : expr.scalar;
  return run.aborted() ? Value() : run.extras().script->evaluate(ScriptHost(run, expr.place), expr);
}

const Decision* decide_further(Frame& frame, const Decision* decision) {
  Run& run = frame.run;
  for (;;) {
    if (frame.stopped_at != nullptr) decision = resume(frame);
    if (run.halted()) return nullptr;
    if (run.failure) {
      raise_failure(run);
      if (!is_observed(*run.instance)) frame.release();  // observers are shown what it read
      frame.answer = Answer::failed;
      decision = frame.fork->after(Answer::failed);
    }
    if (decision == nullptr || decision->kind < DecisionKind::fork) return decision;
    run.budget.spend(forks_in_a_row);
    frame.fork = static_cast<const Fork*>(decision);
    decision = start(frame.fork->question, frame);
  }
}

Answer ask(Run& run, const Instruction* question) {
  if (run.halted()) return Answer::failed;
  STRATA_ASSERT(!run.failure && run.plan == nullptr);
  const Fork alone{{DecisionKind::fork}, question};
  Frame frame(run);
  decide_further(frame, decide(frame, &alone));
  return run.halted() ? Answer::failed : frame.answer;
}

Value call_function(Run& run, Index function, std::span<const Value> arguments, Place place) {
  if (run.aborted()) return {};
  const FunctionBinding* const binding = run.program().functions[function];
  if (binding == nullptr) {
    const FunctionInfo& info = run.chart().functions[function];
    const Conversion conversion = run.program().conversion(info.result);
    StackArena arena(run.program().memory);
    std::pmr::vector<Value> shown(arguments.begin(), arguments.end(), arena.get());
    for (std::size_t at = 0; at < std::min(shown.size(), info.parameters.size()); ++at)
      shown[at] = run.program().conversion(info.parameters[at].type).outward(shown[at]);
    const Value result =
        conversion.inward(run.program().linkage->bindings.any_function(run.object, info, shown))
            .value_or(conversion.blank());
    return result.is_text() ? run.keep(result.text()) : result;
  }
  if (!check_arguments(run, *binding, arguments, place)) return {};
  return binding->call(binding->closure.get(), run.object, run, arguments.data());
}

double next_random(Instance& instance) {
  const Index word = instance.program->layout.random;
  return word == no_index ? 0 : roll(instance.block[word]);
}

double roll_for_chart(Run& run) {
  const auto fixed_roll = run.program().linkage->bindings.fixed_roll;
  const std::optional<double> fixed =
      fixed_roll == nullptr || run.halted() ? std::nullopt : fixed_roll(run.object);
  return fixed ? *fixed : next_random(*run.instance);
}

}  // namespace strata::detail::inline code
