#include "linker/fingerprint.hpp"

#include <map>

#include "base/hash.hpp"

namespace strata::detail::inline linker {
namespace {

std::uint64_t structure_of(const ChartData& chart) {
  Digest digest;
  for (const State& state : chart.states) {
    digest.text(state.name);
    digest.word(static_cast<std::uint64_t>(state.kind) << 32 | state.parent);
  }
  return digest.value();
}

// Leaves out expressions and durations, so that a snapshot outlives a designer's tuning.
std::uint64_t fingerprint_of(const ProgramData& program) {
  const ChartData& chart = *program.chart;
  const Layout& layout = program.layout;
  Digest digest;
  digest.word(program.structure);
  digest.text(chart.name);
  for (const bool flag : {chart.keeps_event, chart.model == DataModel::ecmascript})
    digest.word(flag ? 1 : 0);
  for (const Index word : {layout.random, layout.first_alarm}) digest.word(word);
  for (const Pause& pause : layout.pauses) digest.word(pause.history);
  for (const EventEntry& event : chart.events) digest.text(event.name);
  for (Index index = 0; index < chart.variables.size(); ++index) {
    digest.text(chart.variables[index].name);
    const VariableSlot& slot = program.slots[index];
    digest.word(static_cast<std::uint64_t>(slot.declared));
    digest.word(slot.binding != nullptr ? 1 : slot.home == Home::outer ? 2 : 0);
  }
  for (const NumberedEnum& numbered : program.enums) {
    std::map<std::int32_t, std::string_view> names;  // in an order that is not the chart's
    for (std::size_t at = 0; at < numbered.numbers.size(); ++at)
      names[numbered.numbers[at]] = numbered.info->values[at];
    for (const auto& [number, name] : names) {
      digest.word(static_cast<std::uint32_t>(number));
      digest.text(name);
    }
  }
  for (const Alarm& alarm : chart.alarms) {
    const Transition& transition = chart.transitions[alarm.transition];
    digest.word(std::uint64_t{transition.source} << 1 | (alarm.is_cooldown ? 1U : 0U));
    if (transition.repeats) digest.text("every");
    digest.text(transition.event);
    for (const Index target : transition.targets) digest.word(target);
  }
  for (const Invoke& invoke : chart.invokes) digest.word(invoke.state);
  for (const BehaviourData& data : program.behaviour_data) {
    digest.text(data.binding->name);
    digest.word(std::uint64_t{data.state} << 32 | data.binding->data_mask.size());
  }
  return digest.value();
}

}  // namespace

void prepare_for_saving(ProgramData& program) {
  program.structure = structure_of(*program.chart);
  program.fingerprint = fingerprint_of(program);
  for (const Transition& transition : program.chart->transitions)
    if (transition.guard.op == Op::reached)
      program.lone_timers = mix(program.lone_timers, transition.guard.index);
  for (Index index = 0; index < program.chart->variables.size(); ++index) {
    const VariableSlot& slot = program.slots[index];
    if (slot.home == Home::block && slot.type != Type::real) program.whole_numbers.push_back(slot);
  }
}

}  // namespace strata::detail::inline linker
