#include "strata/view.hpp"

#include <algorithm>

#include "code/variables.hpp"
#include "linker/family.hpp"
#include "run/activity.hpp"
#include "run/deadlines.hpp"
#include "run/logging.hpp"
#include "strata/detail/adapters.hpp"

namespace strata {

namespace {

using detail::ChartData;
using detail::Instance;

Index find_state(const Instance& instance, StateRef state) {
  return find_name(*instance.program, instance.program->chart->state_names, "state", state);
}

Timer alarm_timer(const Instance& instance, Index index) {
  if (instance.block == nullptr || !has_alarm(instance, index)) return {};
  const detail::Alarm& alarm = instance.program->chart->alarms[index];
  const std::uint64_t* const words = instance.block + instance.program->layout.deadlines[index];
  const std::int64_t deadline = deadline_of(instance, index);
  if (deadline <= instance.now || deadline == detail::never) return {};
  return {.kind = alarm.is_cooldown ? TimerKind::cooldown : TimerKind::after,
          .transition = alarm.transition,
          .remaining = Duration::from_nanoseconds(deadline - instance.now),
          .total = Duration::from_nanoseconds(static_cast<std::int64_t>(words[1]))};
}

Timer message_timer(const Instance& instance, TimerKind kind, const detail::Delayed& delayed) {
  return {.kind = kind,
          .event = std::string(delayed.message.name(*instance.program->chart)),
          .id = std::string(delayed.message.find(detail::PartKind::send_id).text()),
          .remaining =
              Duration::from_nanoseconds(std::max<std::int64_t>(delayed.due - instance.now, 0)),
          .total = Duration::from_nanoseconds(delayed.total)};
}

}  // namespace

const Chart& View::chart() const { return instance_.program->handle; }
MachineStatus View::status() const { return instance_.node->status; }
bool View::active_at(Index state) const { return is_active(instance_, state); }

std::vector<Invoked> View::invocations() const {
  std::vector<Invoked> all;
  if (instance_.extras == nullptr) return all;
  for (const detail::Child& child : instance_.extras->children) {
    if (child.ended) continue;
    all.push_back({child.id, child.source, {child.serial}});
    if (child.session) all.back().chart.emplace(child.session->instance, object_);
  }
  return all;
}

bool View::active(StateRef state) const {
  const Index index = find_state(instance_, state);
  return index != no_index && is_active(instance_, index);
}

std::vector<std::string_view> View::leaves() const {
  std::pmr::vector<Index> states(instance_.program->memory);
  find_active_states(instance_, states);
  std::vector<std::string_view> names;
  for (const Index state : states)
    if (chart().state_info(state).is_leaf()) names.push_back(chart().state_info(state).name);
  return names;
}

Duration View::time_in(StateRef state) const {
  const Index index = find_state(instance_, state);
  return Duration::from_nanoseconds(index == no_index ? 0 : detail::time_in(instance_, index));
}

std::vector<Index> View::history(Index history_state) const {
  std::vector<Index> states;
  const detail::ConstConfiguration configuration = configuration_of(instance_);
  if (!configuration.empty() && chart().state_info(history_state).is_history())
    recorded_states(detail::data_of(chart()), configuration, history_state, states);
  return states;
}

Value View::get(VariableRef variable) const {
  const Index index =
      find_name(*instance_.program, detail::data_of(chart()).variable_names, "variable", variable);
  return index == no_index ? Value() : load_for_game(instance_, object_, index);
}

std::vector<Timer> View::timers(std::size_t most) const {
  std::vector<Timer> all;
  for (Index alarm = 0; alarm < detail::data_of(chart()).alarms.size(); ++alarm)
    if (Timer running = alarm_timer(instance_, alarm); running.transition != no_index)
      all.push_back(std::move(running));
  if (const detail::Extras* extras = instance_.extras) {
    extras->timers.for_each(
        [&](const detail::Delayed& pending) {
          all.push_back(message_timer(instance_, TimerKind::send, pending));
        },
        most);
    for (const detail::Delayed& waiting : extras->buffered)
      if (waiting.due > instance_.now)
        all.push_back(message_timer(instance_, TimerKind::buffer, waiting));
  }
  std::stable_sort(all.begin(), all.end(),
                   [](const Timer& a, const Timer& b) { return a.remaining < b.remaining; });
  if (all.size() > most) all.resize(most);
  return all;
}

Timer View::timer(StateRef state) const {
  const Index index = find_state(instance_, state);
  Timer next;
  if (index == no_index) return next;
  for (const Index alarm : detail::data_of(chart()).states[index].alarms) {
    Timer running = alarm_timer(instance_, alarm);
    if (running.kind == TimerKind::after &&
        (next.transition == no_index || running.remaining < next.remaining))
      next = std::move(running);
  }
  return next;
}

Timer View::cooldown(StateRef target) const {
  const Index index = find_state(instance_, target);
  const ChartData& data = detail::data_of(chart());
  Timer longest;
  for (Index alarm = 0; alarm < data.alarms.size() && index != no_index; ++alarm) {
    const std::vector<Index>& targets = data.transitions[data.alarms[alarm].transition].targets;
    const auto enters = [&](Index state) { return state == index || data.contains(index, state); };
    if (!data.alarms[alarm].is_cooldown || std::none_of(targets.begin(), targets.end(), enters))
      continue;
    if (Timer running = alarm_timer(instance_, alarm); running.remaining > longest.remaining)
      longest = std::move(running);
  }
  return longest;
}

Duration View::next_timer() const {
  const std::int64_t due = next_due(instance_, instance_.now);
  return Duration::from_nanoseconds(
      due == detail::never ? -1 : std::max<std::int64_t>(due - instance_.now, 0));
}

}  // namespace strata
