#include "analysis/search/effects.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "chart/walk.hpp"

namespace strata::detail::analysis::inline search {
namespace {

constexpr std::size_t longest_queue = 16;
constexpr std::size_t most_clocks = 64;

bool can_fail(const Expr& expr) {
  return expr.is_script() || expr.op == Op::event_name || expr.op == Op::event_field ||
         expr.op == Op::event_data ||
         std::any_of(expr.operands.begin(), expr.operands.end(), can_fail);
}

bool can_be_nan(const Expr& expr) {
  return expr.op == Op::divide || expr.op == Op::remainder || expr.op == Op::sqrt ||
         std::any_of(expr.operands.begin(), expr.operands.end(), can_be_nan);
}

bool can_fail(const Action& action) {
  const auto plain = [](const Expr& expr) { return expr.op == Op::constant; };
  return std::visit(
      Overloaded{
          [](const Assign& assign) {
            return can_fail(assign.location) || can_fail(assign.value) ||
                   (assign.location.type == Type::integer && can_be_nan(assign.value));
          },
          [](const Evaluate& evaluate) { return can_fail(evaluate.code); },
          [](const Log& log) { return can_fail(log.value); },
          [&](const Cancel& cancel) { return !plain(cancel.id); },
          [&](const Send& send) {
            return send.event == no_index || !send.target.absent() || !send.to.absent() ||
                   !send.type.absent() || !send.delay_text.absent() || !send.id_location.absent() ||
                   !send.data.arguments.empty() || !plain(send.data.content);
          },
          [](const Arm& arm) { return can_fail(arm.seconds); },
          [](const Raise&) { return false; },
          [](const Disarm&) { return false; },
          [](const auto& /*anything_else*/) { return true; },
      },
      action.what);
}

}  // namespace

Term Effects::read(const Expr& leaf) {
  context_.budget.spend(2);
  const bool exact = mode_ == Mode::counterexample;
  switch (leaf.op) {
    case Op::variable:
      return variable(leaf.index);
    case Op::in:
      return is_active(leaf.index);
    case Op::elapsed:
      return elapsed(leaf.index);
    case Op::call:
      // A scenario cannot say what a function returns before the chart has started.
      return exact && world_->starting ? terms_.constant(leaf.type, 0) : terms_.call(leaf, *this);
    case Op::reached:
      if (world_->clock(Clock::Kind::alarm, leaf.index) != nullptr) return never;
      return exact ? always : terms_.input(Op::reached, Type::boolean, leaf.index);
    default:
      return leaf.is_script() ? unknown : event_part(leaf);
  }
}

Term Effects::variable(Index index) {
  const Variable& info = chart_.variables[index];
  if (!info.formula.absent()) return terms_.translate(info.formula, *this);
  if (mode_ == Mode::reachability && slice_.written_outside[index]) return unknown;
  if (const Term assigned = world_->value(index); assigned != no_index) return assigned;
  if (context_.usage.public_variable(index) == no_index)
    return terms_.constant(info.type, info.preset);
  // A const member or an <invoke> may supply another initial value, so reachability assumes none.
  if (mode_ == Mode::counterexample && (world_->starting || !is_settable(index)))
    return terms_.constant(info.type, context_.usage.initial_value(index));
  return terms_.input(Op::variable, info.type, index);
}

// Whether a scenario can set it, or the variable whose base it is.
bool Effects::is_settable(Index variable) const {
  const Index named = context_.usage.public_variable(variable);
  if (named == no_index) return false;
  const Ownership kind = chart_.variables[named].kind;
  return kind != Ownership::constant && kind != Ownership::private_;
}

Term Effects::is_active(Index state) {
  Index known = state;
  while (slice_.find(known) == no_index) known = chart_.states[known].parent;
  if (!detail::is_active(slice_.shape, world_->configuration, slice_.find(known))) return never;
  return known == state ? always : unknown;
}

Term Effects::elapsed(Index state) {
  const Term active = is_active(state);
  if (active == unknown) return unknown;
  const Clock* clock = world_->clock(Clock::Kind::elapsed, state);
  if (active == always && clock == nullptr) return terms_.input(Op::elapsed, Type::real, state);
  return terms_.constant(Type::real,
                         clock == nullptr ? 0 : Duration::from_nanoseconds(clock->time).seconds());
}

Term Effects::event_part(const Expr& leaf) {
  const Index event = world_->current;
  if (event == no_index || leaf.op == Op::event_data) return unknown;
  if (leaf.op == Op::event_field)
    return terms_.input(Op::event_field, leaf.type, terms_.intern(leaf.text));
  // For reachability, an event stands for every name that begins with its own.
  if (mode_ == Mode::reachability) return unknown;
  return terms_.constant(Type::string, terms_.intern(chart_.events[event].name));
}

Term Effects::condition(const Expr& cond) {
  const Term holds = cond.absent() ? always : terms_.translate(cond, *this);
  const bool doubtful = mode_ == Mode::reachability && can_fail(cond);
  return doubtful ? terms_.both(unknown, holds) : holds;
}

bool Effects::decide(Term condition) {
  const FactSets::Split split = context_.facts.split(world_->facts, condition);
  STRATA_ASSERT(split.yes != no_index || split.no != no_index);
  const bool holds = split.no == no_index || (split.yes != no_index && choices_->flip());
  world_->facts = holds ? split.yes : split.no;
  return holds;
}

void Effects::run(const ActionList& actions) {
  may_have_failed_ = false;
  run_actions(actions);
}

bool Effects::run_actions(const ActionList& actions) {
  context_.budget.spend(2 * actions.size());
  return std::all_of(actions.begin(), actions.end(),
                     [&](const Action& action) { return run_action(action); });
}

// Whether an action failed is left open until an effect that the search tracks depends on it.
bool Effects::has_not_failed() {
  return !std::exchange(may_have_failed_, false) || mode_ == Mode::counterexample ||
         !choices_->flip();
}

bool Effects::has_effect(const Action& action) const {
  const Index written = context_.usage.written_by(action);
  if (written != no_index && context_.usage.watched[written]) return true;
  const bool exact = mode_ == Mode::counterexample;
  return std::visit(
      Overloaded{
          [&](const Raise& raise) { return slice_.handles(raise.event); },
          [&](const Send& send) { return send.event != no_index && slice_.handles(send.event); },
          [&](const If& choice) {
            const auto counts = [&](const Action& inner) { return has_effect(inner); };
            return std::any_of(choice.branches.begin(), choice.branches.end(),
                               [&](const Branch& one) {
                                 return std::any_of(one.body.begin(), one.body.end(), counts);
                               });
          },
          [&](const Cancel&) { return exact; },
          [](const Arm&) { return true; },
          [](const Disarm&) { return true; },
          [](const auto& /*anything_else*/) { return false; },
      },
      action.what);
}

bool Effects::run_if(const If& choice) {
  for (const Branch& branch : choice.branches) {
    may_have_failed_ |= can_fail(branch.cond);
    if (decide(condition(branch.cond))) return run_actions(branch.body);
  }
  return true;
}

bool Effects::run_action(const Action& action) {
  const bool tracked = has_effect(action);
  const auto* choice = std::get_if<If>(&action.what);
  if (tracked && choice != nullptr) return run_if(*choice);
  may_have_failed_ |= !context_.usage.unpredictable_events.empty() && can_fail(action);
  if (!tracked) return true;
  if (!has_not_failed()) return false;

  if (const Index written = context_.usage.written_by(action); written != no_index)
    assign(written, action);
  std::visit(Overloaded{
                 [&](const Raise& what) { raise(what.event); },
                 [&](const Send& what) { send(what); },
                 [&](const Arm& what) { arm(what); },
                 [&](const Disarm& what) { world_->stop(Clock::Kind::alarm, what.alarm); },
                 [&](const Cancel& what) {
                   const Term id = terms_.translate(what.id, *this);
                   std::erase_if(world_->clocks,
                                 [&](const Clock& clock) { return clock.id == id; });
                 },
                 [](const auto& /*done_above*/) {},
             },
             action.what);
  return true;
}

void Effects::assign(Index index, const Action& action) {
  Term value = unknown;
  if (const auto* assign = std::get_if<Assign>(&action.what))
    value = terms_.translate(assign->value, *this);
  if (const auto* initialize = std::get_if<Initialize>(&action.what)) {
    const Expr& initial = chart_.variables[initialize->variable].initial_value;
    if (world_->starting || initial.absent()) return;
    if (mode_ == Mode::counterexample) value = terms_.translate(initial, *this);
  }
  const Variable& info = chart_.variables[index];
  const bool is_preset = context_.usage.public_variable(index) == no_index &&
                         value == terms_.constant(info.type, info.preset);
  world_->set_value(index, is_preset ? no_index : value);
}

void Effects::enqueue(std::vector<Index>& queue, Index event) {
  if (!slice_.handles(event)) return;
  if (world_->flooded)
    lost_event_ |= !context_.usage.sendable[event];
  else
    queue.push_back(event);
}

void Effects::raise(Index event) { enqueue(world_->internal_queue, event); }

// Reachability can ignore a delayed send, since the game might send the same event at any time.
void Effects::send(const Send& action) {
  if (action.event == no_index) return;
  const SendRoute route = route_of(action);
  if (route == SendRoute::internal) raise(action.event);
  if (route != SendRoute::external) return;
  const Duration delay = fixed_delay(action).value_or(
      context_.usage.usual_value(terms_.translate(action.delay_text, *this)));
  if (fixed_delay(action) == Duration()) return enqueue(world_->external_queue, action.event);
  if (mode_ == Mode::counterexample && delay > Duration() && world_->clocks.size() < most_clocks)
    world_->start({Clock::Kind::send, action.event,
                   terms_.constant(Type::string, terms_.intern(action.id)), delay.nanoseconds()});
}

void Effects::arm(const Arm& action) {
  std::optional<Duration> duration = fixed_delay(action);
  if (!duration) {
    const Term seconds = terms_.translate(action.seconds, *this);
    const bool known =
        terms_.is_constant(seconds) || (mode_ == Mode::counterexample && seconds != unknown);
    duration = known ? context_.usage.usual_value(seconds) : 1.0;
  }
  if (*duration > Duration())
    world_->start({Clock::Kind::alarm, action.alarm, no_index, duration->nanoseconds()});
  else
    world_->stop(Clock::Kind::alarm, action.alarm);
}

void Effects::restart_period(const Transition& transition) {
  const Expr& guard = transition.guard;
  const Index alarm = (guard.op == Op::reached ? guard : guard.operands.front()).index;
  if (world_->clock(Clock::Kind::alarm, alarm) != nullptr) return;
  for (const ActionList& actions : chart_.states[transition.source].on_entry)
    if (const Arm* const first = arm_in(actions); first != nullptr && first->alarm == alarm)
      arm(*first);
}

void Effects::settle(World& world) {
  std::erase_if(world.values, [&](const auto& entry) {
    return mode_ == Mode::counterexample ? is_settable(entry.first)
                                         : context_.usage.public_variable(entry.first) != no_index;
  });
  for (auto& [index, term] : world.values) {
    if (terms_.is_constant(term)) continue;
    const Type type = chart_.variables[index].type;
    term = mode_ == Mode::reachability ? terms_.input(Op::variable, type, index)
                                       : terms_.constant(type, context_.usage.usual_value(term));
  }
  if (mode_ == Mode::reachability) world.clocks.clear();
  world.external_queue.clear();
  world.facts = no_facts;
  world.current = no_index;
  world.starting = world.flooded = world.moved = false;
}

void Effects::widen(World& world, const World& before) {
  for (auto& [index, term] : world.values)
    if (term != before.value(index)) term = unknown;
  const auto length = [](const World& of) {
    return of.internal_queue.size() + of.external_queue.size();
  };
  if (length(world) <= std::max(longest_queue, length(before))) return;
  world.flooded = true;
  for (const Index event : world.internal_queue) lost_event_ |= !context_.usage.sendable[event];
  world.internal_queue.clear();
  world.external_queue.clear();
}

}  // namespace strata::detail::analysis::inline search
