#include "analysis/slicing/ownership.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/symbolic/zone.hpp"
#include "chart/walk.hpp"

namespace strata::detail::analysis::inline slicing {
namespace {

constexpr std::size_t most_cuts = 64;

void add_sorted(std::vector<double>& list, double number) {
  const auto place = std::lower_bound(list.begin(), list.end(), number);
  if (list.size() < most_cuts && (place == list.end() || *place != number))
    list.insert(place, number);
}

void add_cuts_around(std::vector<double>& cuts, double number, Type type) {
  const bool is_whole = held_as(type) == Type::integer;
  add_sorted(cuts, is_whole ? std::floor(number) : number);
  add_sorted(cuts, is_whole ? std::ceil(number) - 1 : std::nextafter(number, -HUGE_VAL));
}

}  // namespace

Owned::Owned(const ChartData& chart, const Structure& structure, const Kin& kin, Terms& terms)
    : chart_(chart),
      terms_(terms),
      variables_(chart.variables.size()),
      timed_(chart.alarms.size()) {
  find_owned(kin);
  is_starting_ = false;
  for (const Invariant& invariant : chart.invariants) find_cuts(invariant.holds, no_index);
  for (const Transition& transition : chart.transitions) find_cuts(transition.guard, no_index);
  for_each_action(chart, [&](const Action& action) {
    if (const auto* choice = std::get_if<If>(&action.what))
      for (const Branch& branch : choice->branches) find_cuts(branch.cond, no_index);
    if (const auto* arm = std::get_if<Arm>(&action.what)) find_cuts(arm->seconds, no_index);
    const auto* assign = std::get_if<Assign>(&action.what);
    if (assign != nullptr && assign->location.op == Op::variable)
      find_cuts(assign->value, assign->location.index);
  });
  find_timed(structure);
}

void Owned::find_owned(const Kin& kin) {
  if (chart_.model != DataModel::game) return;
  // The search runs no <finalize>.
  std::set<Index> written_unseen;
  for (const Invoke& invoke : chart_.invokes) {
    written_unseen.insert(invoke.id_location.index);
    for (const ActionList& actions : invoke.finalize)
      for_each_action(actions, [&](const Action& action) {
        if (const auto* assign = std::get_if<Assign>(&action.what))
          written_unseen.insert(assign->location.index);
        if (const auto* send = std::get_if<Send>(&action.what))
          written_unseen.insert(send->id_location.index);
      });
  }
  for (Index index = 0; index < chart_.declared_variables; ++index) {
    const Variable& variable = chart_.variables[index];
    const Index home = variable.base == no_index ? index : variable.base;
    if (variable.kind != Ownership::constant &&
        (variable.kind != Ownership::private_ || written_unseen.contains(home) ||
         may_child_write(chart_, variable.name)))
      continue;
    Facts& facts = variables_[home] = {.is_owned = true};
    is_starting_ = variable.use == no_index;
    if (variable.ready == no_index && !kin.passed.contains(variable.name))
      facts.start = fixed_value(variable.initial_value);
    add_cuts_around(facts.cuts, 0, variable.type);
    if (facts.start) add_cuts_around(facts.cuts, *facts.start, variable.type);
  }
}

bool Owned::is_constant(Index variable) const {
  return variable < chart_.declared_variables &&
         chart_.variables[variable].kind == Ownership::constant;
}

Term Owned::read(const Expr& leaf) {
  if (leaf.op != Op::variable || !(is_starting_ || is_constant(leaf.index))) return unknown;
  const Index base = chart_.variables[leaf.index].base;
  const std::optional<double> value = start(base == no_index ? leaf.index : base);
  return value ? terms_.constant(leaf.type, *value) : unknown;
}

std::optional<double> Owned::fixed_value(const Expr& expr) {
  const Term term = terms_.translate(expr, *this);
  return terms_.is_constant(term) ? std::optional(terms_[term].number) : std::nullopt;
}

bool Owned::is_switch(const Expr& cond) const {
  bool reads_constant = false;
  bool reads_more = false;
  for_each_expr(cond, [&](const Expr& expr) {
    const bool constant = expr.op == Op::variable && is_constant(expr.index);
    reads_constant |= constant;
    reads_more |= !constant && expr.op >= Op::variable && expr.op < Op::weigh;
  });
  return reads_constant && !reads_more;
}

// Each variable of an expression is cut at each number in it.
void Owned::find_cuts(const Expr& root, Index assigned) {
  std::vector<double> numbers;
  std::vector<Index> variables{assigned};
  const std::function<void(const Expr&)> visit = [&](const Expr& expr) {
    has_switches_ |= expr.type == Type::boolean && assigned == no_index && !is_logical(expr.op) &&
                     is_switch(expr);
    const bool is_number = expr.type == Type::integer || expr.type == Type::real;
    if (const std::optional<double> value = is_number ? fixed_value(expr) : std::nullopt)
      return add_sorted(numbers, *value);
    if (expr.op == Op::variable) variables.push_back(expr.index);
    std::for_each(expr.operands.begin(), expr.operands.end(), visit);
  };
  if (!root.absent()) visit(root);
  for (const double number : numbers) {
    add_sorted(numbers_, number);
    for (const Index variable : variables) {
      if (variable == no_index) continue;
      const Variable& info = chart_.variables[variable];
      Facts& facts = variables_[info.base == no_index ? variable : info.base];
      if (facts.is_owned) add_cuts_around(facts.cuts, number, info.type);
    }
  }
}

void Owned::find_timed(const Structure& structure) {
  for (Index state = 0; state < chart_.states.size(); ++state)
    for (const ActionList& actions : chart_.states[state].on_entry) {
      const Arm* const arm = arm_in(actions);
      if (arm == nullptr || structure.may_resume(state)) continue;
      const Duration time = fixed_delay(*arm).value_or(fixed_value(arm->seconds).value_or(0));
      if (time <= Duration() || time.nanoseconds() > Zone::longest) continue;
      timed_[arm->alarm] = time;
      ++timed_count_;
    }
}

}  // namespace strata::detail::analysis::inline slicing
