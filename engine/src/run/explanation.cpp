#include "run/explanation.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "run/deadlines.hpp"

namespace strata::detail::inline run {
namespace {

bool by_transition(const Candidate& a, const Candidate& b) { return a.transition < b.transition; }

Candidate* find(std::span<Candidate> sorted, Index transition) {
  const auto at =
      std::lower_bound(sorted.begin(), sorted.end(), Candidate{transition}, by_transition);
  return at != sorted.end() && at->transition == transition ? &*at : nullptr;
}

std::string call_text(const ProgramData& program, Index index, std::span<const Value> arguments) {
  const FunctionInfo& function = program.chart->functions[index];
  std::string text = function.name + '(';
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const Value argument = program.conversion(function.parameters[at].type).outward(arguments[at]);
    if (at > 0) text += ", ";
    text += argument.is_text() ? join("'", argument.text(), "'") : to_string(argument);
  }
  return text + ')';
}

}  // namespace

Explanation::Explanation(Run& run)
    : run_(run),
      scratch_(run.scratch()),
      texts_(run),
      arena_(&run.extras().memory),
      known_(arena_.get()),
      reading_ends_(arena_.get()),
      handlers_(arena_.get()),
      conflicts_(arena_.get()) {
  scratch_.readings.clear();
}

void Explanation::guard_answered(Index transition, Answer answer, const Expr* last) {
  Candidate candidate{transition};
  if (answer == Answer::failed) {
    candidate.verdict = Verdict::guard_failed;
  } else if (answer == Answer::no && last != nullptr && last->op == Op::reached) {
    const std::int64_t deadline = deadline_of(*run_.instance, last->index);
    candidate.verdict = deadline == never                              ? Verdict::spent
                        : run_.chart().alarms[last->index].is_cooldown ? Verdict::cooling_down
                                                                       : Verdict::too_early;
    if (deadline != never)
      candidate.remaining = Duration::from_nanoseconds(deadline - run_.instance->now);
  } else if (answer == Answer::no) {
    candidate.verdict = Verdict::guard_false;
  }
  known_.push_back(candidate);
  reading_ends_.push_back(scratch_.readings.size());
}

void Explanation::drawn(std::span<const Index> enabled, Index winner) {
  for (const Index transition : enabled) {
    const auto is_it = [&](const Candidate& known) { return known.transition == transition; };
    if (transition != winner)  // its guard was among the last to be asked
      *std::find_if(known_.rbegin(), known_.rend(), is_it) = {transition, Verdict::not_drawn,
                                                              winner};
  }
}

void Explanation::handled(Index state) { handlers_.push_back(state); }
void Explanation::preempted(Index loser, Index winner) { conflicts_.emplace_back(loser, winner); }

// Why the selection never reached a transition. `fired` is in order, and includes the preempted.
Candidate Explanation::passed_over(Index transition, std::span<const Index> fired) const {
  const ChartData& chart = run_.chart();
  const Index source = chart.transitions[transition].source;
  const auto is_inside = [&](Index state) {
    return state == source || chart.contains(source, state);
  };
  const auto rival =
      std::lower_bound(fired.begin(), fired.end(), chart.states[source].first_transition);
  if (rival != fired.end() && is_inside(chart.transitions[*rival].source))
    return {transition, Verdict::shadowed, *rival};
  const auto handler = std::find_if(handlers_.begin(), handlers_.end(), is_inside);
  if (handler != handlers_.end()) return {transition, Verdict::handled, *handler};
  const auto consumer = std::find_if(fired.rbegin(), fired.rend(),
                                     [&](Index other) { return chart.transitions[other].consume; });
  return {transition, Verdict::consumed, consumer == fired.rend() ? no_index : *consumer};
}

void Explanation::report(Index event, std::span<const Index> selected) {
  const ChartData& chart = run_.chart();
  for (std::size_t at = 0, begin = 0; at < reading_ends_.size(); begin = reading_ends_[at++])
    known_[at].readings = Payload(scratch_.readings.data() + begin, reading_ends_[at] - begin);
  const auto add_unguarded = [&](Index transition) {
    if (chart.transitions[transition].guard.absent()) known_.push_back({transition});
  };
  for (const Index transition : selected) add_unguarded(transition);
  for (const auto& conflict : conflicts_) add_unguarded(conflict.first);
  std::sort(known_.begin(), known_.end(), by_transition);
  for (const auto& [loser, winner] : conflicts_) {
    find(known_, loser)->verdict = Verdict::conflict;
    find(known_, loser)->by = winner;
  }

  std::pmr::vector<Index> fired(arena_.get());
  for (const Candidate& known : known_)
    if (known.verdict == Verdict::taken || known.verdict == Verdict::conflict)
      fired.push_back(known.transition);

  scratch_.candidates.clear();
  for (const Index state : configuration_of(*run_.instance).first(chart.lane_count)) {
    if (state == no_index) continue;
    for (Index index = chart.states[state].first_transition;
         index < chart.states[state].end_transition; ++index) {
      if (!chart.matches(chart.transitions[index], event)) continue;
      const Candidate* const known = find(known_, index);
      scratch_.candidates.push_back(known != nullptr ? *known : passed_over(index, fired));
    }
  }
  notify(run_, &Observer::on_select, event == no_index ? Event() : run_.event(),
         std::span<const Candidate>(scratch_.candidates));
}

void note_reading(Run& run, const Expr& expr, Value value, std::span<const Value> arguments) {
  const ChartData& chart = run.chart();
  std::string_view name = "_event.data";
  const auto kept = [&](const std::string& text) { return run.keep(text).text(); };
  if (expr.op == Op::variable) name = chart.variables[expr.index].name;
  if (expr.op == Op::call) name = kept(call_text(run.program(), expr.index, arguments));
  if (expr.op == Op::in) name = kept(join("In('", chart.states[expr.index].name, "')"));
  if (expr.op == Op::elapsed) name = kept(join("Elapsed('", chart.states[expr.index].name, "')"));
  if (expr.op == Op::random) name = "Math.random()";
  if (expr.op == Op::event_name) name = "_event.name";
  if (expr.op == Op::event_field) name = kept("_event.data." + expr.text);
  run.scratch().readings.push_back({name, run.program().conversion(expr.declared).outward(value)});
}

}  // namespace strata::detail::inline run
