#include "machine/calls.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "code/variables.hpp"
#include "machine/actions.hpp"
#include "machine/invoking.hpp"
#include "machine/macrostep.hpp"
#include "run/activity.hpp"
#include "run/logging.hpp"
#include "run/pauses.hpp"

namespace strata::detail::inline machine {
namespace {

constexpr std::size_t most_stamps_in_line = 16;

template <class Subject, void (*Work)(Run&, const Subject&)>
Response engine_call(void* closure, void* /*object*/, Context& context, float /*dt*/) {
  Work(run_of(context), *static_cast<const Subject*>(closure));
  return Response::pass;
}

class CallList {
 public:
  CallList(const ProgramData& program, std::pmr::vector<Call>& calls)
      : code_(program.code), calls_(calls) {}

  void at(Index state, Stage stage) {
    state_ = state;
    stage_ = stage;
  }

  template <auto Work, class Subject>
  void add(const Subject& subject) {
    calls_.push_back({engine_call<Subject, Work>, const_cast<Subject*>(&subject), state_, stage_});
  }
  void add(const ActionList& actions) {
    if (!actions.empty())
      calls_.push_back(
          {call_actions, const_cast<Instruction*>(code_.find(&actions)), state_, stage_});
  }
  void add(std::span<const Hook> hooks) {
    for (const Hook& hook : hooks) calls_.push_back(hook.call);
  }

 private:
  const CodeBook& code_;
  std::pmr::vector<Call>& calls_;
  Index state_ = 0;
  Stage stage_ = Stage::transition;
};

void trace(Run& run, std::string_view sign, std::string_view text, const Place& place) {
  if (run.program().options().trace) write_log(run, LogKind::trace, {}, join(sign, text), &place);
}

void announce_exit(Run& run, const State& state) {
  notify(run, &Observer::on_exit, run.call->state);
  trace(run, "-", state.name, state.place);
}

void announce_entry(Run& run, const State& state) {
  notify(run, &Observer::on_enter, run.call->state);
  trace(run, "+", state.name, state.place);
}

void announce_transition(Run& run, const Transition& transition) {
  const ChartData& chart = run.chart();
  notify(run, &Observer::on_transition, static_cast<Index>(&transition - chart.transitions.data()));
  if (!run.program().options().trace) return;
  std::string text = chart.states[transition.source].name;
  if (!transition.targets.empty()) text += " ->";
  for (const Index target : transition.targets) text += ' ' + chart.states[target].name;
  if (!transition.events.empty()) text += join(" on ", run.event().name());
  trace(run, "", text, transition.place);
}

void stamp_lanes(Run& run, const ProgramData& /*program*/) { stamp_entries(run); }
void adopt_writes(Run& run, const ProgramData& /*program*/) { adopt_direct_writes(run); }
void after_microstep(Run& run, const ProgramData& /*program*/) { note_change(run); }

// The same for many consecutive lanes, which vectors fill faster than the loop in `execute`.
void fill_stamps(Run& run, const ProgramData& program) {
  const std::span<const Entry> entries = run.plan->route->entries;
  std::fill_n(run.instance->block + Layout::stamp(program.chart->states[entries.front().state]),
              entries.size(), static_cast<std::uint64_t>(run.instance->now));
}

void invoke_at_rest(Run& run, const State& /*state*/) {
  run.extras().to_invoke.push_back(run.call->state);
  run.to_do.any = true;
}

void cancel_invoked(Run& run, const State& /*state*/) { cancel_invocations(run, run.call->state); }

void raise_done(Run& run, const State& completed, const Data* data) {
  StackArena arena(&run.extras().memory);
  std::pmr::string name("done.state.", arena.get());
  PackedEvent message(arena.get());
  message.reset(run.chart(), name += completed.name, Origin::platform);
  if (data != nullptr) add_done_data(run, *data, message);
  if (!run.halted()) enqueue(run, run.extras().internal, message);
}

void complete_parent(Run& run, const State& final_state) {
  STRATA_ASSERT(final_state.kind == StateKind::final && final_state.parent != 0);
  raise_done(run, run.chart().states[final_state.parent], final_state.done_data.get());
}

void complete_parallel(Run& run, const State& parallel) { raise_done(run, parallel, nullptr); }

void finish_at_rest(Run& run, const State& /*final_state*/) {
  run.to_do.finish = run.to_do.any = true;
}

void freeze_times(Run& run, const Pause& pause) { freeze(*run.instance, pause); }
void resume_state(Run& run, const Pause& pause) {
  resume_age(*run.instance, pause, run.call->state);
}

// In place of the list that would start the alarm.
void resume_timer(Run& run, const ActionList& arming) {
  const Pause& pause = pause_of(run.program(), entry_of(*run.plan, run.call->state)->resumed_by);
  if (!resume_alarm(*run.instance, pause, arm_in(arming)->alarm)) run_actions(run, arming);
}

void append_freezes(const ProgramData& program, std::span<const Index> exits, CallList& list) {
  for (const Pause& pause : program.layout.pauses) {
    if (!std::binary_search(exits.begin(), exits.end(), program.chart->states[pause.history].parent,
                            std::greater()))
      continue;
    list.at(exits.front(), Stage::exit);
    list.add<freeze_times>(pause);
  }
  list.at(0, Stage::transition);
}

void append_entry(const ProgramData& program, const Entry& entry, bool watched, CallList& list) {
  const ChartData& chart = *program.chart;
  const State& state = chart.states[entry.state];
  list.at(entry.state, Stage::entry);
  const bool resumes = entry.resumed_by != no_index;
  if (resumes) list.add<resume_state>(pause_of(program, entry.resumed_by));
  if (watched) list.add<announce_entry>(state);
  for (const ActionList& actions : state.on_entry) {
    if (resumes && arm_in(actions) != nullptr)
      list.add<resume_timer>(actions);
    else
      list.add(actions);
  }
  list.add(program.states[entry.state].hooks_of(HookKind::enter));

  list.at(entry.state, Stage::entry_hook);
  if (entry.by_default) list.add(chart.transitions[state.initial].actions);
  if (entry.history_default != no_index) list.add(chart.transitions[entry.history_default].actions);
  if (!state.invokes.empty()) list.add<invoke_at_rest>(state);
  if (state.kind != StateKind::final) return;
  if (state.parent == 0) return list.add<finish_at_rest>(state);
  list.add<complete_parent>(state);
  Index completed = state.parent;
  for (Index level = 0; level < entry.completed_parallels; ++level) {
    completed = chart.states[completed].parent;
    list.add<complete_parallel>(chart.states[completed]);
  }
}

}  // namespace

void append_exit(const ProgramData& program, Index index, bool watched,
                 std::pmr::vector<Call>& calls) {
  const State& state = program.chart->states[index];
  CallList list(program, calls);
  list.at(index, Stage::exit);
  if (watched) list.add<announce_exit>(state);
  list.add(program.states[index].hooks_of(HookKind::exit));
  for (const ActionList& actions : state.on_exit) list.add(actions);
  if (!state.invokes.empty()) list.add<cancel_invoked>(state);
}

void stamp_entries(Run& run) {
  STRATA_ASSERT(run.plan != nullptr);
  for (const Entry& entry : run.plan->route->entries)
    run.instance->block[Layout::stamp(run.chart().states[entry.state])] =
        static_cast<std::uint64_t>(run.instance->now);
}

Plan make_calls(const ProgramData& program, const Microstep& step, bool watched,
                std::pmr::vector<Call>& calls) {
  calls.clear();
  CallList list(program, calls);
  append_freezes(program, step.exits, list);
  for (const Index state : step.exits) append_exit(program, state, watched, calls);

  Plan plan;
  if (!step.entries.empty()) {
    plan.first_stamp = Layout::stamp(program.chart->states[step.entries.front().state]);
    plan.end_stamp = Layout::stamp(program.chart->states[step.entries.back().state]) + 1;
  }
  const auto resumes = [](const Entry& entry) { return entry.resumed_by != no_index; };
  if (plan.end_stamp - plan.first_stamp != step.entries.size() ||
      std::any_of(step.entries.begin(), step.entries.end(), resumes)) {
    plan.end_stamp = plan.first_stamp;
    list.add<stamp_lanes>(program);
  } else if (step.entries.size() > most_stamps_in_line) {
    plan.end_stamp = plan.first_stamp;
    list.add<fill_stamps>(program);
  }
  for (const Index index : step.transitions) {
    const Transition& transition = program.chart->transitions[index];
    if (watched) list.add<announce_transition>(transition);
    list.add(transition.actions);
  }
  for (const Entry& entry : step.entries) append_entry(program, entry, watched, list);
  if (!program.modified_members.empty()) list.add<adopt_writes>(program);
  if (program.notes_changes) list.add<after_microstep>(program);
  plan.calls = calls;
  return plan;
}

}  // namespace strata::detail::inline machine
