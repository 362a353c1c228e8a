#include "inspector/moves.hpp"

#include <algorithm>
#include <set>

namespace strata::inspector {
namespace {

bool has_verdict(const Record& selection, Verdict verdict) {
  return std::any_of(selection.candidates.begin(), selection.candidates.end(),
                     [verdict](const RecordedCandidate& one) { return one.verdict == verdict; });
}

/// Whether its guard read something that changes by itself.
bool is_unsteady(const RecordedCandidate& candidate) {
  return std::any_of(candidate.readings.begin(), candidate.readings.end(), [](const auto& reading) {
    return reading.first.starts_with("Elapsed(") || reading.first == "Math.random()";
  });
}

/// Whether an eventless selection differs from the last only in values that decided nothing. A
/// replay that keeps the old values then comes to the same verdicts.
bool changes_nothing(const Record& selection, const Record* last) {
  const auto is_same = [](const RecordedCandidate& now, const RecordedCandidate& before) {
    return now.transition == before.transition && now.verdict == before.verdict &&
           now.verdict != Verdict::taken && !is_unsteady(now) && !is_unsteady(before);
  };
  return !selection.event && last != nullptr &&
         std::equal(selection.candidates.begin(), selection.candidates.end(),
                    last->candidates.begin(), last->candidates.end(), is_same);
}

class Divider {
 public:
  void add(const Record& record, const Chart& chart) {
    const bool is_reload = std::exchange(chart_, &chart) != &chart;
    if (is_reload) active_.clear();
    if (record.kind == Record::Kind::state) replace(record, is_reload);
    if (record.kind == Record::Kind::change) change(record);
    if (record.kind == Record::Kind::select && !moves_.empty()) select(record);
  }

  std::vector<Move> finish(Duration time) {
    if (!moves_.empty() && !stopped_ && !moves_.back().cut_off)
      begin(Move::Kind::check, time, time);
    return std::move(moves_);
  }

 private:
  void replace(const Record& state, bool is_reload) {
    active_ = {state.entered.begin(), state.entered.end()};
    note_values(state);
    last_eventless_ = nullptr;
    stopped_ = false;
    if (active_.empty()) return moves_.clear();
    const Names restored = leaves();
    const auto is_undone = [&](const Move& move) {
      return move.time > state.time || (move.from == state.time && move.leaves != restored);
    };
    while (!is_reload && !moves_.empty() && is_undone(moves_.back())) moves_.pop_back();
    begin(moves_.empty() ? Move::Kind::start : Move::Kind::check, state.time, state.time);
  }

  void change(const Record& change) {
    if (change.status == MachineStatus::stopped) stopped_ = true;
    if (change.status == MachineStatus::running || (moves_.empty() && !change.entered.empty())) {
      moves_.clear();
      active_.clear();
      stopped_ = false;
      facts_ = values_;
      begin(Move::Kind::start, change.time, change.time);
    }
    if (stopped_ || moves_.empty()) return note_values(change);

    if (change.goal)
      begin(Move::Kind::go_to, change.time, change.time).goal =
          chart_->state_info(*change.goal).name;
    for (const Index state : change.exited) active_.erase(state);
    active_.insert(change.entered.begin(), change.entered.end());
    note_values(change);
    if (change.entered.empty()) return;
    Move& move = moves_.back();
    move.cut_off = false;
    for (const Index state : change.entered)
      move.entries.push_back({chart_->state_info(state).name});
    move.entries.back().ends_microstep = true;
    move.entries.back().facts = std::exchange(facts_, {});
    move.leaves = leaves();
    asked_.clear();
    last_eventless_ = nullptr;
  }

  void select(const Record& selection) {
    open_ = open_ && !selection.call && selection.time == moves_.back().time;
    idle_until_ = std::max(idle_until_, selection.call.value_or(Duration()));
    // A scenario has no hook to take an event, so it does not send one that only a hook took.
    const bool is_sent =
        selection.by_game && selection.event &&
        (has_verdict(selection, Verdict::taken) || !has_verdict(selection, Verdict::handled));
    if (is_sent) {
      begin(Move::Kind::send, selection.time, selection.time).event = &selection;
    } else if (selection.by_game || changes_nothing(selection, last_eventless_)) {
      open_ = open_ && !selection.by_game;
      idle_until_ = selection.time;
    } else if (!open_) {
      begin(Move::Kind::step, std::min(idle_until_, selection.time), selection.time).by_values =
          is_by_values(selection);
    }
    for (const RecordedCandidate& candidate : selection.candidates)
      if (candidate.verdict == Verdict::taken &&
          !chart_->transition_info(candidate.transition).targets.empty())
        moves_.back().cut_off = true;
    note_results(selection);
    if (!selection.event) last_eventless_ = &selection;
  }

  bool is_by_values(const Record& selection) const {
    return std::any_of(selection.candidates.begin(), selection.candidates.end(),
                       [&](const RecordedCandidate& one) {
                         const TransitionInfo& transition = chart_->transition_info(one.transition);
                         return !selection.event && one.verdict == Verdict::taken &&
                                transition.after.empty() && transition.cooldown.empty() &&
                                !is_unsteady(one);
                       });
  }

  Move& begin(Move::Kind kind, Duration from, Duration time) {
    open_ = kind != Move::Kind::check;
    asked_.clear();
    idle_until_ = time;
    return moves_.emplace_back(Move{.kind = kind,
                                    .from = from,
                                    .time = time,
                                    .facts = std::exchange(facts_, {}),
                                    .leaves = leaves()});
  }

  void note_values(const Record& record) {
    for (const auto& [name, value] : record.values) facts_[name] = values_[name] = value;
  }

  /// A result is known only once a guard has asked, but a scenario must set it before that.
  void note_results(const Record& selection) {
    Move& move = moves_.back();
    Facts& facts = !open_ ? facts_ : move.entries.empty() ? move.facts : move.entries.back().facts;
    for (const RecordedCandidate& candidate : selection.candidates) {
      for (const auto& [name, value] : candidate.readings) {
        const std::size_t bracket = name.find('(');
        if (bracket == std::string::npos) continue;
        const std::string function = name.substr(0, bracket) + "()";
        if (!open_ || asked_.insert(function).second) facts[function] = value;
      }
    }
  }

  Names leaves() const {
    Names names;
    for (const Index state : active_)
      if (chart_->state_info(state).is_leaf()) names.emplace_back(chart_->state_info(state).name);
    return names;
  }

  const Chart* chart_ = nullptr;
  std::vector<Move> moves_;
  std::set<Index> active_;
  Facts values_;
  Facts facts_;                  // that no move has yet
  std::set<std::string> asked_;  // the functions, since a scenario could last have set them
  const Record* last_eventless_ = nullptr;
  Duration idle_until_;  // the next step begins no earlier
  bool open_ = false;    // whether the next selection may still belong to the last move
  bool stopped_ = false;
};

}  // namespace

std::vector<Move> moves_of(const Recording& recording, std::size_t count) {
  Divider divider;
  const auto records = std::span(recording.records()).first(count);
  for (const Record& record : records) divider.add(record, recording.charts()[record.chart].chart);
  return divider.finish(records.empty() ? Duration() : records.back().time);
}

}  // namespace strata::inspector
