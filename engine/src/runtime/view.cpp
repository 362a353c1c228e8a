// Questions about a machine and a program.
#include <algorithm>
#include <functional>

#include "runtime/run.hpp"

namespace strata {
namespace detail {
namespace {

bool enters(const Plan& plan, Index state) {
  const std::span<const Entry> entries = plan.route->entries;
  const auto entry = std::partition_point(entries.begin(), entries.end(),
                                          [&](const Entry& other) { return other.state < state; });
  return entry != entries.end() && entry->state == state;
}

}  // namespace

// A microstep moves the machine to its next configuration first, so its position corrects that.
bool is_active(const Instance& instance, Index state) {
  const Plan* const plan = instance.run == nullptr ? nullptr : instance.run->plan;
  if (plan != nullptr) {
    const Call& call = *instance.run->call;
    if (call.stage == Stage::exit &&
        std::binary_search(plan->route->exits.begin(), plan->route->exits.end(), state,
                           std::greater()))
      return state <= call.state;
    if (enters(*plan, state)) return call.stage >= Stage::entry && state <= call.state;
  }
  const ConstConfiguration configuration = configuration_of(instance);
  return !configuration.empty() && is_active(*instance.program->chart, configuration, state);
}

void find_active_states(const Instance& instance, std::pmr::vector<Index>& states) {
  const ConstConfiguration configuration = configuration_of(instance);
  if (!configuration.empty())
    states.assign(configuration.begin() + 1,
                  configuration.begin() + instance.program->chart->lane_count);
  std::erase(states, no_index);
  if (instance.run == nullptr || instance.run->plan == nullptr) return;
  states.insert(states.end(), instance.run->plan->route->exits.begin(),
                instance.run->plan->route->exits.end());
  std::erase_if(states, [&](Index state) { return !is_active(instance, state); });
  std::sort(states.begin(), states.end());
  states.erase(std::unique(states.begin(), states.end()), states.end());
}

std::int64_t time_in(const Instance& instance, Index state) {
  if (state == 0 || !is_active(instance, state)) return 0;
  const Plan* const plan = instance.run == nullptr ? nullptr : instance.run->plan;
  if (plan != nullptr && instance.run->call->stage != Stage::exit && enters(*plan, state)) return 0;
  return instance.now - static_cast<std::int64_t>(
                            instance.block[Layout::stamp(instance.program->chart->states[state])]);
}

}  // namespace detail

namespace {

using detail::ChartData;
using detail::Instance;

Index find_state(const Instance& instance, StateRef state) {
  return find_name(*instance.program, instance.program->chart->state_names, "state", state);
}

Timer alarm_timer(const Instance& instance, Index index) {
  if (instance.block == nullptr) return {};
  const detail::Alarm& alarm = instance.program->chart->alarms[index];
  const std::uint64_t* const words = instance.block + instance.program->layout.deadline(index);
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
          .id = std::string(delayed.message.find(detail::Tag::send_id).text()),
          .remaining =
              Duration::from_nanoseconds(std::max<std::int64_t>(delayed.due - instance.now, 0)),
          .total = Duration::from_nanoseconds(delayed.total)};
}

template <class IdType>
IdType resolve(const detail::ProgramData& program, const detail::NameTable& names,
               std::string_view kind, std::string_view name) {
  const Index index = find_name(program, names, kind, Ref<IdType>(name));
  return index == no_index ? IdType() : IdType(index, name);
}

}  // namespace

const Chart& View::chart() const { return instance_.program->handle; }
MachineStatus View::status() const { return instance_.node->status; }
bool View::active_at(Index state) const { return is_active(instance_, state); }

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
    recorded_states(chart().data(), configuration, history_state, states);
  return states;
}

Value View::get(VariableRef variable) const {
  const Index index =
      find_name(*instance_.program, chart().data().variable_names, "variable", variable);
  return index == no_index ? Value() : load(instance_, object_, index);
}

std::vector<Timer> View::timers() const {
  std::vector<Timer> all;
  for (Index alarm = 0; alarm < chart().data().alarms.size(); ++alarm)
    if (Timer running = alarm_timer(instance_, alarm); running.transition != no_index)
      all.push_back(std::move(running));
  if (const detail::Extras* extras = instance_.extras) {
    for (const auto& pending : extras->timers.pending())
      all.push_back(message_timer(instance_, TimerKind::send, pending.second));
    for (const detail::Delayed& waiting : extras->buffered)
      if (waiting.due > instance_.now)
        all.push_back(message_timer(instance_, TimerKind::buffer, waiting));
  }
  std::stable_sort(all.begin(), all.end(),
                   [](const Timer& a, const Timer& b) { return a.remaining < b.remaining; });
  return all;
}

Timer View::timer(StateRef state) const {
  const Index index = find_state(instance_, state);
  Timer next;
  if (index == no_index) return next;
  for (const Index alarm : chart().data().states[index].alarms) {
    Timer running = alarm_timer(instance_, alarm);
    if (running.kind == TimerKind::after &&
        (next.transition == no_index || running.remaining < next.remaining))
      next = std::move(running);
  }
  return next;
}

Timer View::cooldown(StateRef target) const {
  const Index index = find_state(instance_, target);
  const ChartData& data = chart().data();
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
  const std::int64_t due = next_due(instance_);
  return Duration::from_nanoseconds(
      due == detail::never ? -1 : std::max<std::int64_t>(due - instance_.now, 0));
}

const Chart& AnyProgram::chart() const { return data_->handle; }
std::size_t AnyProgram::cache_bytes() const { return data_->cache->bytes(); }

StateId AnyProgram::state(std::string_view name) const {
  return resolve<StateId>(*data_, data_->chart->state_names, "state", name);
}
EventId AnyProgram::event(std::string_view name) const {
  return resolve<EventId>(*data_, data_->chart->event_names, "event", name);
}
VariableId AnyProgram::variable(std::string_view name) const {
  return resolve<VariableId>(*data_, data_->chart->variable_names, "variable", name);
}

}  // namespace strata
