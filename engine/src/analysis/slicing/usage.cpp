#include "analysis/slicing/usage.hpp"

#include <algorithm>
#include <set>

#include "chart/walk.hpp"

namespace strata::detail::analysis::inline slicing {
namespace {

bool reads_event(const Expr& expr) {
  return expr.op == Op::event_name || expr.op == Op::event_field || expr.op == Op::event_data;
}

bool can_raise_errors(const ChartData& chart) {
  bool found = !chart.invokes.empty() || !chart.custom_elements.empty();
  for_each_expr(chart, [&](const Expr& expr) {
    found |= expr.is_script() || reads_event(expr) || expr.op == Op::divide ||
             expr.op == Op::remainder || expr.op == Op::sqrt;
  });
  for_each_action(
      chart, [&](const Action& action) { found |= std::holds_alternative<Send>(action.what); });
  return found;
}

bool has_late_reader(const ChartUsage& usage, const ChartData& chart) {
  bool found = false;
  const auto count = [&](const Expr& root) {
    for_each_expr(root, [&](const Expr& expr) { found |= reads_event(expr); });
  };
  const auto count_list = [&](const ActionList& actions) {
    for_each_action(actions,
                    [&](const Action& action) { usage.for_each_influence(action, count); });
  };
  for (const Transition& transition : chart.transitions) {
    if (!transition.events.empty()) continue;
    count(transition.guard);
    count_list(transition.actions);
  }
  for (const State& state : chart.states) {
    std::for_each(state.on_entry.begin(), state.on_entry.end(), count_list);
    std::for_each(state.on_exit.begin(), state.on_exit.end(), count_list);
  }
  return found;
}

}  // namespace

SendRoute route_of(const Send& send) {
  const std::optional<std::string_view> type = literal_text(send.type);
  const std::optional<std::string_view> target = literal_text(send.target);
  if (!send.to.absent() || (type && !is_scxml_send_type(*type))) return SendRoute::elsewhere;
  if (target == "") return SendRoute::external;
  if (target && target != "#_internal") return SendRoute::elsewhere;
  return type && target && fixed_delay(send) == Duration() ? SendRoute::internal
                                                           : SendRoute::either;
}

ChartUsage::ChartUsage(const ChartData& chart, const Kin& kin, Terms& terms)
    : chart_(chart), kin_(kin), terms_(terms), initial_values_(chart.variables.size()) {
  for (Index index = 0; index < chart.variables.size(); ++index) {
    const Variable& variable = chart.variables[index];
    const Term initial = terms.translate(variable.initial_value, *this);
    if (index < chart.declared_variables || public_variable(index) == no_index)
      initial_values_[index] = terms.is_constant(initial) ? terms[initial].number : variable.preset;
    if (variable.base != no_index) initial_values_[variable.base] = initial_values_[index];
  }
  find_watched();
  find_sendable();
  find_events();
  find_marks();
  reads_event_late = has_late_reader(*this, chart);
}

Term ChartUsage::read(const Expr& leaf) {
  return leaf.op == Op::variable ? terms_.constant(leaf.type, initial_values_[leaf.index])
                                 : unknown;
}

Index ChartUsage::written_by(const Action& action) const {
  const Expr* location = nullptr;
  if (const auto* assign = std::get_if<Assign>(&action.what)) location = &assign->location;
  if (const auto* send = std::get_if<Send>(&action.what)) location = &send->id_location;
  Index variable = location != nullptr && location->op == Op::variable ? location->index : no_index;
  if (const auto* initialize = std::get_if<Initialize>(&action.what))
    variable = initialize->variable;
  const Index base = variable == no_index ? no_index : chart_.variables[variable].base;
  return base == no_index ? variable : base;
}

void ChartUsage::for_each_influence(const Action& action,
                                    const std::function<void(const Expr&)>& visit) const {
  if (const auto* choice = std::get_if<If>(&action.what))
    for (const Branch& branch : choice->branches) visit(branch.cond);
  if (const auto* arm = std::get_if<Arm>(&action.what)) visit(arm->seconds);
  if (const auto* send = std::get_if<Send>(&action.what)) visit(send->delay_text);
  const auto* assign = std::get_if<Assign>(&action.what);
  if (assign != nullptr && written_by(action) != no_index && watched[written_by(action)])
    visit(assign->value);
}

Index ChartUsage::public_variable(Index variable) const {
  if (variable < chart_.declared_variables) return variable;
  const Index modified = chart_.variables[variable].part_of;
  return modified != no_index && chart_.variables[modified].base == variable ? modified : no_index;
}

double ChartUsage::usual_value(Term term) const {
  return terms_.evaluate(term, [&](const TermData& input) { return usual_value(input); });
}

void ChartUsage::find_watched() {
  watched.resize(chart_.variables.size());
  std::vector<std::vector<const Expr*>> sources(chart_.variables.size());
  std::vector<const Expr*> pending;
  for (const Transition& transition : chart_.transitions) pending.push_back(&transition.guard);
  for (const Invariant& invariant : chart_.invariants) pending.push_back(&invariant.holds);
  for_each_action(chart_, [&](const Action& action) {
    for_each_influence(action, [&](const Expr& cond) { pending.push_back(&cond); });
    const auto* assign = std::get_if<Assign>(&action.what);
    if (assign != nullptr && written_by(action) != no_index)
      sources[written_by(action)].push_back(&assign->value);
  });

  while (!pending.empty()) {
    const Expr& next = *pending.back();
    pending.pop_back();
    for_each_expr(next, [&](const Expr& expr) {
      if (expr.op != Op::variable || watched[expr.index]) return;
      watched[expr.index] = true;
      pending.push_back(&chart_.variables[expr.index].formula);
      pending.insert(pending.end(), sources[expr.index].begin(), sources[expr.index].end());
    });
  }
}

Index ChartUsage::error_of(const Action& action) const {
  const auto* const send = std::get_if<Send>(&action.what);
  const auto* const assign = std::get_if<Assign>(&action.what);
  bool may_fail = send != nullptr && (send->event == no_index || !fixed_delay(*send) ||
                                      !literal_text(send->target) || !send->type.absent());
  for_each_root(action, [&](const Expr& root) {
    for_each_expr(root, [&](const Expr& expr) {
      const bool is_unchecked =
          (expr.op == Op::event_field && !chart_.declares_events) || expr.op == Op::event_data;
      const bool may_be_nan =
          expr.op == Op::divide || expr.op == Op::remainder || expr.op == Op::sqrt;
      may_fail |= is_unchecked ||
                  (may_be_nan && (assign == nullptr || assign->location.type == Type::integer));
    });
  });
  if (chart_.model != DataModel::game) return no_index;
  if (may_fail) return chart_.closest_event("error.execution");
  const bool may_miss = send != nullptr && route_of(*send) == SendRoute::elsewhere;
  return may_miss ? chart_.closest_event("error.communication") : no_index;
}

const std::vector<Index>& ChartUsage::answers(Index index, Index event) const {
  const auto [entry, is_new] = answers_.try_emplace({index, event});
  const Invoke& invoke = chart_.invokes[index];
  if (!is_new || invoke.chart == nullptr) return entry->second;
  const Replies replies = prompt_replies(
      *invoke.chart, event == no_index
                         ? std::nullopt
                         : std::optional<std::string_view>(chart_.events[event].name));
  std::set<Index> events;
  for (const std::string_view name : replies.events) events.insert(chart_.closest_event(name));
  if (replies.finishes && !kin_.endless.contains(invoke.chart))
    events.insert(chart_.closest_event(join(
        invoke_done_prefix, invoke.id.empty() ? chart_.states[invoke.state].name : invoke.id)));
  return entry->second = {events.begin(), events.end()};
}

std::vector<Index> ChartUsage::answers(const Send& send) const {
  std::vector<Index> all;
  if (send.event == no_index || fixed_delay(send).value_or(Duration()) > Duration()) return all;
  for (const Index invoke : receivers_of(chart_, send))
    all.insert(all.end(), answers(invoke, send.event).begin(), answers(invoke, send.event).end());
  return all;
}

/// What may come at any time, from the chart's timers or its children.
struct ChartUsage::Arrivals {
  std::vector<bool> events;
  bool has_any = false;  // some name is computed
};

ChartUsage::Arrivals ChartUsage::find_own_events() {
  std::vector<bool> comes_later(chart_.events.size());
  bool has_any_come = false;
  const auto note = [&](const Action& action, bool is_seen) {
    const auto* const raise = std::get_if<Raise>(&action.what);
    const auto* const send = std::get_if<Send>(&action.what);
    if (raise == nullptr && (send == nullptr || route_of(*send) == SendRoute::elsewhere)) return;
    const Index event = raise != nullptr ? raise->event : send->event;
    if (event == no_index) return void(has_any_come = true);
    const bool is_prompt = is_seen && chart_.events[event].buffer == Duration() &&
                           (send == nullptr || (fixed_delay(*send) == Duration() &&
                                                route_of(*send) != SendRoute::either));
    (is_prompt ? is_own : comes_later)[event] = true;
    if (send != nullptr) sendable[event] = true;
  };
  for_each_action(chart_, [&](const Action& action) { note(action, true); });
  std::set<const ChartData*> children;
  for (const Invoke& invoke : chart_.invokes) {
    for (const ActionList& actions : invoke.finalize)
      for_each_action(actions, [&](const Action& action) { note(action, false); });
    if (invoke.chart == nullptr || !children.insert(invoke.chart).second) continue;
    const Replies replies = all_replies(*invoke.chart);
    has_any_come |= replies.has_computed_name;
    for (const std::string_view name : replies.events)
      comes_later[chart_.closest_event(name)] = true;
  }
  return {std::move(comes_later), has_any_come};
}

void ChartUsage::find_sendable() {
  sendable.resize(chart_.events.size());
  is_own.resize(chart_.events.size());
  const Arrivals later = find_own_events();
  for (Index index = 0; index < chart_.events.size(); ++index) {
    const EventEntry& event = chart_.events[index];
    const std::string name = event.name + '.';
    const bool tells_end = name.starts_with(invoke_done_prefix);
    const bool is_games = event.declared ? event.kind == Ownership::open || kin_.is_invoked
                                         : !tells_end && !name.starts_with(done_prefix);
    const bool may_come = later.events[index] || (later.has_any && (event.declared || is_games));
    is_own[index] = is_own[index] && !may_come;
    sendable[index] = sendable[index] || is_games || may_come;
    for (const Invoke& invoke : chart_.invokes)
      if (tells_end && !kin_.endless.contains(invoke.chart) &&
          may_tell_end_of(chart_, invoke, event.name))
        finishers[index].push_back(invoke.state);
  }
  // The search sends descriptors, and a private one also matches the events below it.
  for (Index index = 0; index < chart_.events.size(); ++index)
    for (Index outer = index; sendable[index] && outer != no_index;
         outer = chart_.events[outer].prefix)
      if (chart_.events[outer].declared) sendable[outer] = true;
}

void ChartUsage::find_events() {
  for (Index state = 0; state < chart_.states.size(); ++state)
    done_events.push_back(chart_.states[state].is_leaf() ? 0 : done_event(chart_, state));

  std::set<Index> unpredictable;
  bool any_unpredictable = false;
  if (can_raise_errors(chart_))
    for (const char* name : {"error.execution", "error.communication", "error.platform"})
      unpredictable.insert(chart_.closest_event(name));
  const auto note = [&](const Action& action, bool repeated) {
    const auto* raise = std::get_if<Raise>(&action.what);
    if (raise != nullptr && repeated) unpredictable.insert(raise->event);
    const auto* send = std::get_if<Send>(&action.what);
    if (send == nullptr) return;
    const SendRoute route = route_of(*send);
    const bool may_be_internal = route == SendRoute::internal || route == SendRoute::either;
    if (send->event == no_index) {
      any_unpredictable |= may_be_internal;
      return;
    }
    if (may_be_internal && (repeated || route == SendRoute::either))
      unpredictable.insert(send->event);
  };
  for_each_action(chart_, [&](const Action& action) {
    note(action, false);
    if (const auto* loop = std::get_if<ForEach>(&action.what))
      for_each_action(loop->body, [&](const Action& inner) { note(inner, true); });
  });
  for (Index event = 0; event < chart_.events.size(); ++event)
    if (any_unpredictable || unpredictable.contains(event)) unpredictable_events.push_back(event);
}

void ChartUsage::find_marks() {
  for_each_expr(chart_, [&](const Expr& expr) {
    if (expr.op == Op::elapsed) elapsed_marks.try_emplace(expr.index);
    if (expr.op < Op::less || expr.op > Op::not_equal) return;
    for (const std::size_t side : {0U, 1U}) {
      if (expr.operands[side].op != Op::elapsed) continue;
      const Duration mark = usual_value(terms_.translate(expr.operands[1 - side], *this));
      const Duration just_after = mark.seconds() + 0.001;
      std::vector<Duration>& marks = elapsed_marks[expr.operands[side].index];
      if (mark.valid() && just_after.valid()) marks.insert(marks.end(), {mark, just_after});
    }
  });
  for (auto& [state, marks] : elapsed_marks) std::sort(marks.begin(), marks.end());
}

}  // namespace strata::detail::analysis::inline slicing
