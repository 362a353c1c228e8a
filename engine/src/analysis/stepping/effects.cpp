#include "analysis/stepping/effects.hpp"

#include <algorithm>
#include <cmath>

#include "base/assert.hpp"
#include "chart/walk.hpp"

namespace strata::detail::analysis::inline stepping {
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

bool is_of_use(const SearchContext& context, Index variable) {
  const Index named = context.usage.public_variable(variable);
  return named != no_index && context.chart.variables[named].use != no_index;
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
      return reached(leaf.index);
    default:
      return leaf.is_script() ? unknown : event_part(leaf);
  }
}

Term Effects::reached(Index alarm) {
  if (world_->clock(Clock::Kind::alarm, alarm) != nullptr) return never;
  if (mode_ == Mode::counterexample) return always;
  if (!is_timed(alarm)) return terms_.input(Op::reached, Type::boolean, alarm);
  Zone& zone = world_->zone;
  if (!zone.is_running(alarm)) return always;
  if (!zone.can_be_due(alarm) || !choices_->flip()) return never;
  zone.make_due(alarm);
  return always;
}

Term Effects::variable(Index index) {
  const Variable& info = chart_.variables[index];
  if (!info.formula.absent()) return terms_.translate(info.formula, *this);
  if (mode_ == Mode::reachability && slice_.written_outside[index]) return unknown;
  if (const Term assigned = world_->value(index); assigned != no_index) return assigned;
  if (context_.usage.public_variable(index) == no_index)
    return terms_.constant(info.type, info.preset);
  const std::optional<double> start = context_.owned.start(index);
  if (memory_.keeps(index) && start && !is_of_use(context_, index))
    return terms_.constant(info.type, *start);
  // A start value may take the place of any other initial value, so reachability assumes none.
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
  if (!slice_.may_be_active(chart_, world_->configuration, state)) return never;
  return slice_.find(state) != no_index ? always : unknown;
}

Term Effects::elapsed(Index state) {
  const Term active = is_active(state);
  if (active == unknown) return unknown;
  const Clock* clock = world_->clock(Clock::Kind::elapsed, state);
  if (active == always && clock == nullptr) {
    const Index deadline = context_.structure.deadline(state);
    const double longest =
        deadline == no_index ? HUGE_VAL : context_.structure.after(deadline)->seconds();
    return terms_.input_within(Op::elapsed, Type::real, state, 0, longest);
  }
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

Term Effects::truth(const Expr& cond) {
  if (!frees_switches_) return value(cond);
  if (!is_logical(cond.op)) return context_.owned.is_switch(cond) ? unknown : value(cond);
  if (cond.op == Op::logical_not) return terms_.negation(truth(cond.operands[0]));
  Term whole = cond.op == Op::logical_and ? always : never;
  for (const Expr& part : cond.operands)
    whole = cond.op == Op::logical_and ? terms_.both(whole, truth(part))
                                       : terms_.either(whole, truth(part));
  return whole;
}

Term Effects::condition(const Expr& cond) {
  const Term holds = cond.absent() ? always : truth(cond);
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
  if (const Index error = context_.usage.error_of(action);
      error != no_index && slice_.handles(error))
    return true;
  const bool exact = mode_ == Mode::counterexample;
  return std::visit(
      Overloaded{
          [&](const Raise& raise) { return slice_.handles(raise.event); },
          [&](const Send& send) {
            return send.event != no_index &&
                   (slice_.handles(send.event) || !context_.usage.answers(send).empty());
          },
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
  // The error itself may come at any rest. Raising it here too shows the loops that it is part of.
  if (const Index error = context_.usage.error_of(action);
      error != no_index && slice_.handles(error) && choices_->flip())
    return raise(error), false;

  if (const Index written = context_.usage.written_by(action); written != no_index)
    assign(written, action);
  std::visit(Overloaded{
                 [&](const Raise& what) { raise(what.event); },
                 [&](const Send& what) { send(what); },
                 [&](const Arm& what) { arm(what); },
                 [&](const Disarm& what) {
                   world_->stop(Clock::Kind::alarm, what.alarm);
                   world_->zone.stop(what.alarm);
                 },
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

// A term cannot hold `a ? b : c`, so this follows each way that it can go.
Term Effects::value_of_choice(const Expr& expr) {
  if (expr.op != Op::choose || (mode_ == Mode::reachability && detail_ == Detail::none))
    return value(expr);
  for (std::size_t at = 0; at + 1 < expr.operands.size(); at += 2)
    if (decide(truth(expr.operands[at]))) return value_of_choice(expr.operands[at + 1]);
  return value_of_choice(expr.operands.back());
}

void Effects::assign(Index index, const Action& action) {
  Term value = unknown;
  if (const auto* assign = std::get_if<Assign>(&action.what)) {
    const bool may_stay = assign->is_initial && mode_ == Mode::reachability &&
                          chart_.variables[assign->location.index].initial_value.absent();
    if (!may_stay) value = value_of_choice(assign->value);
  }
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

void Effects::answer(std::span<const Index> events) {
  if (events.empty()) return;
  if (const std::size_t pick = choices_->pick(events.size() + 1); pick > 0)
    enqueue(world_->external_queue, events[pick - 1]);
}

// A wait that the game has a say in is taken to be positive, unless it starts out as 0.
bool Effects::may_be_instant(Term seconds) {
  if (seconds == unknown) return false;
  bool is_owned = true;
  const double usual = terms_.evaluate(seconds, [&](const TermData& input) {
    is_owned &= input.op == Op::variable && memory_.keeps(input.index);
    return input.op == Op::variable ? context_.usage.usual_value(input) : 1;
  });
  const Term instant = terms_.at_most(seconds, terms_.constant(Type::real, 0));
  const bool is_exact = terms_.is_constant(seconds) || terms_[seconds].is_input();
  return is_owned && is_exact ? context_.facts.split(world_->facts, instant).yes != no_index
                              : usual <= 0;
}

// Reachability can ignore a delayed send, since it lets the same event come at any rest.
void Effects::send(const Send& action) {
  if (action.event == no_index) return;
  answer(context_.usage.answers(action));
  const SendRoute route = route_of(action);
  if (route == SendRoute::internal) raise(action.event);
  if (route != SendRoute::external) return;
  const Duration delay = fixed_delay(action).value_or(
      context_.usage.usual_value(terms_.translate(action.delay_text, *this)));
  if (fixed_delay(action) ? delay == Duration() : may_be_instant(value(action.delay_text)))
    return enqueue(world_->external_queue, action.event);
  if (mode_ == Mode::counterexample && delay > Duration() && world_->clocks.size() < most_clocks)
    world_->start({Clock::Kind::send, action.event,
                   terms_.constant(Type::string, terms_.intern(action.id)), delay.nanoseconds()});
}

void Effects::arm(const Arm& action) {
  if (is_timed(action.alarm) && action.duration != Arm::endless)
    return world_->zone.start(action.alarm, context_.owned.time_of(action.alarm).nanoseconds());
  std::optional<Duration> duration = fixed_delay(action);
  if (!duration) {
    const Term seconds = terms_.translate(action.seconds, *this);
    const bool known =
        terms_.is_constant(seconds) || (mode_ == Mode::counterexample && seconds != unknown);
    duration = known ? context_.usage.usual_value(seconds) : may_be_instant(seconds) ? 0.0 : 1.0;
  }
  if (*duration > Duration())
    world_->start({Clock::Kind::alarm, action.alarm, no_index, duration->nanoseconds()});
  else
    world_->stop(Clock::Kind::alarm, action.alarm);
}

void Effects::restart_period(const Transition& transition) {
  const Expr& guard = transition.guard;
  const Index alarm = (guard.op == Op::reached ? guard : guard.operands.front()).index;
  if (world_->clock(Clock::Kind::alarm, alarm) != nullptr || world_->zone.is_running(alarm)) return;
  for (const ActionList& actions : chart_.states[transition.source].on_entry)
    if (const Arm* const first = arm_in(actions); first != nullptr && first->alarm == alarm)
      arm(*first);
}

void Effects::settle(World& world) {
  std::erase_if(world.values, [&](const auto& entry) {
    const Index named = context_.usage.public_variable(entry.first);
    if (mode_ == Mode::counterexample) return is_settable(entry.first);
    if (named == no_index) return false;
    // What a use leaves behind is seldom read, and would tell apart worlds that are alike.
    const Index use = chart_.variables[named].use;
    return !memory_.keeps(entry.first) ||
           (use != no_index && !slice_.may_be_active(chart_, world.configuration, use));
  });
  for (auto& [index, term] : world.values) {
    const Type type = chart_.variables[index].type;
    if (memory_.keeps(index))
      term = memory_.recall(index, term, world.facts);
    else if (!terms_.is_constant(term))
      term = mode_ == Mode::reachability ? terms_.input(Op::variable, type, index)
                                         : terms_.constant(type, context_.usage.usual_value(term));
  }
  std::erase_if(world.values, [&](const auto& entry) {
    const auto& [index, term] = entry;
    return memory_.keeps(index) && !is_of_use(context_, index) && terms_.is_constant(term) &&
           context_.owned.start(index) == terms_[term].number;
  });
  if (mode_ == Mode::reachability)
    std::erase_if(world.clocks, [&](const Clock& clock) {
      return clock.kind != Clock::Kind::alarm || !is_timed(clock.index);
    });
  world.zone.pass_time();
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

}  // namespace strata::detail::analysis::inline stepping
