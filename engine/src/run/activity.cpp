#include "run/activity.hpp"

#include <algorithm>
#include <functional>

#include "run/run.hpp"

namespace strata::detail::inline run {

const Entry* entry_of(const Plan& plan, Index state) {
  const std::span<const Entry> entries = plan.route->entries;
  const auto entry = std::partition_point(entries.begin(), entries.end(),
                                          [&](const Entry& other) { return other.state < state; });
  return entry != entries.end() && entry->state == state ? &*entry : nullptr;
}

// A microstep moves the machine to its next configuration first, so its position corrects that.
bool is_active(const Instance& instance, Index state) {
  STRATA_ASSERT(state < instance.program->chart->states.size());
  const Plan* const plan = instance.run == nullptr ? nullptr : instance.run->plan;
  if (plan != nullptr) {
    const Call& call = *instance.run->call;
    if (call.stage == Stage::exit &&
        std::binary_search(plan->route->exits.begin(), plan->route->exits.end(), state,
                           std::greater()))
      return state <= call.state;
    if (entry_of(*plan, state) != nullptr) return call.stage >= Stage::entry && state <= call.state;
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
  const Entry* const entry = plan != nullptr && instance.run->call->stage != Stage::exit
                                 ? entry_of(*plan, state)
                                 : nullptr;
  if (entry != nullptr && entry->resumed_by == no_index) return 0;
  return instance.now - static_cast<std::int64_t>(
                            instance.block[Layout::stamp(instance.program->chart->states[state])]);
}

}  // namespace strata::detail::inline run
