#include "compiler/passes/guards.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "compiler/expr/typing.hpp"
#include "compiler/passes/actions.hpp"
#include "compiler/passes/attributes.hpp"
#include "compiler/passes/declarations.hpp"
#include "compiler/passes/summary.hpp"
#include "strata/limits.hpp"

namespace strata::detail::inline compiler::inline passes {
namespace {

Index add_alarm(ChartData& chart, Index transition, bool is_cooldown) {
  const auto alarm = static_cast<Index>(chart.alarms.size());
  std::vector<Index>& own = chart.states[chart.transitions[transition].source].alarms;
  const Alarm* const last = own.empty() ? nullptr : &chart.alarms[own.back()];
  const Index position = last == nullptr ? 0 : last->position + (last->is_cooldown ? 0 : 1);
  chart.alarms.push_back({transition, is_cooldown, position});
  own.push_back(alarm);
  return alarm;
}

// The first of an attribute and its `expr` twin that the element has.
const Text* either(const Element& element, std::string_view plain, std::string_view computed) {
  const Text* const written = element.filled(plain);
  return written != nullptr ? written : element.filled(computed);
}

const Text* cooldown_of(const Element& element) {
  return either(element, "game:cooldown", "game:cooldownexpr");
}

// From an attribute or its `expr` twin.
Arm read_arm(Unit& unit, const Element& element, std::string_view key, Index alarm,
             const Scope& scope) {
  Arm arm{alarm, read_duration(element, key, unit.report)};
  if (const Text* seconds = element.filled(join(key, "expr")))
    arm.seconds =
        unit.code.value(*seconds, Type::real, join("'", key, "expr', in seconds,"), scope);
  return arm;
}

void check_period(Unit& unit, const Element& element, const Text& written) {
  if (element.filled("event") != nullptr)
    unit.report.error(written.place(), "conflicting-attributes",
                      "a transition with game:every is tried by the clock, so it cannot have an "
                      "'event'; to limit how often an event is taken, use game:cooldown");
  if (parse_duration(element.word("game:every").text) == Duration())
    unit.report.error(written.place(), "bad-duration",
                      "game:every must be longer than 0; for every step, leave it out");
}

// Such a transition would otherwise be taken again and again, from the moment that it is due.
bool fires_once(const ChartData& chart, const Transition& transition, const Element& element) {
  if (!transition.events.empty() || transition.repeats || cooldown_of(element) != nullptr)
    return false;
  const auto stays_inside = [&](Index target) {
    return transition.internal && chart.states[transition.source].kind == StateKind::compound &&
           chart.contains(transition.source, target);
  };
  return std::all_of(transition.targets.begin(), transition.targets.end(), stays_inside);
}

// Each returns its part of the guard.
Expr lower_after(Unit& unit, const Element& element, Index index, const Text& written) {
  Transition& transition = unit.chart.transitions[index];
  State& source = unit.chart.states[transition.source];
  const Place place = written.place();
  unit.report.spend(place, 2 * parts_of_an_action);
  const Index alarm = add_alarm(unit.chart, index, false);
  Arm arm = read_arm(unit, element, transition.repeats ? "game:every" : "game:after", alarm, {});
  // An action list each, so that an expression that fails leaves the other alarms alone.
  source.on_entry.push_back({{std::move(arm), place}});
  source.on_exit.push_back({{Disarm{alarm}, place}});
  if (fires_once(unit.chart, transition, element))
    transition.actions.push_back({Arm{alarm, Arm::endless}, place});
  transition.after = one_line(written.str());
  return leaf(Op::reached, Type::boolean, place, alarm);
}

Expr lower_cooldown(Unit& unit, const Element& element, Index index, const Text& written) {
  Transition& transition = unit.chart.transitions[index];
  const Index alarm = add_alarm(unit.chart, index, true);
  Arm arm = read_arm(unit, element, "game:cooldown", alarm, {.events = transition.events});
  transition.actions.push_back({std::move(arm), written.place()});
  transition.cooldown = one_line(written.str());
  return leaf(Op::reached, Type::boolean, written.place(), alarm);
}

Expr lower_weight(Unit& unit, Transition& transition, const Text& written, const Scope& scope) {
  Expr weigh = leaf(Op::weigh, Type::boolean, written.place());
  weigh.operands.push_back(unit.code.value(written, Type::real, "'game:weight'", scope));
  transition.weight = one_line(written.str());
  return weigh;
}

void count_weights(Unit& unit, const State& state) {
  std::size_t count = 0;
  for (Index index = state.first_transition; index < state.end_transition; ++index) {
    const Transition& transition = unit.chart.transitions[index];
    if (!transition.weight.empty() && ++count > limits::weighted_transitions)
      return unit.report.halt(transition.place, limits::weighted_transitions,
                              join("weighted transitions of ", quote(state.name)));
  }
}

void compile_transition(Unit& unit, const Element& element, Index index) {
  Transition& transition = unit.chart.transitions[index];
  const Scope scope{.events = transition.events};
  STRATA_ASSERT(transition.guard.absent() && transition.actions.empty());
  for (const Word descriptor : read_words(element, "event", unit.report))
    if (const Word name = descriptor_name(descriptor); !name.text.empty())
      unit.vocabulary.check_event(name, true, unit.report);

  std::vector<Expr> guards;
  const Text* const period = either(element, "game:every", "game:everyexpr");
  transition.repeats = period != nullptr;
  if (transition.repeats) check_period(unit, element, *period);
  if (const Text* after =
          transition.repeats ? period : either(element, "game:after", "game:afterexpr"))
    guards.push_back(lower_after(unit, element, index, *after));
  if (const Text* cooldown = cooldown_of(element))
    guards.push_back(lower_cooldown(unit, element, index, *cooldown));
  if (const Text* cond = element.filled("cond"))
    guards.push_back(unit.code.condition(*cond, scope));
  if (const Text* weight = element.filled("game:weight"))
    guards.push_back(lower_weight(unit, transition, *weight, scope));
  transition.guard = chain(Op::logical_and, Type::boolean, std::move(guards));
  compile_actions(unit, element, scope, transition.actions);
  transition.event = one_line(element.word("event").text);
  transition.cond = one_line(element.word("cond").text);
  transition.summary = summarise_actions(element);
}

}  // namespace

void compile_transitions(Unit& unit) {
  STRATA_ASSERT(unit.elements.transitions.size() == unit.chart.transitions.size());
  for (Index index = 0; index < unit.chart.transitions.size() && !unit.report.halted(); ++index)
    if (const Element* element = unit.elements.transitions[index])
      compile_transition(unit, *element, index);
  for (const State& state : unit.chart.states)
    if (!unit.report.halted()) count_weights(unit, state);
}

}  // namespace strata::detail::inline compiler::inline passes
