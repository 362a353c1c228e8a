// Links a chart and those that it invokes.
#include <algorithm>

#include "chart/text.hpp"
#include "runtime/linker.hpp"
#include "runtime/queues.hpp"

namespace strata::detail {
namespace {

constexpr std::size_t remembered_loads = 64;

// A callback with a Context may ask how long a state has been active.
bool needs_stamps(const ProgramData& program) {
  const BindingSet& bindings = program.linkage->bindings;
  const auto takes_context = [](const auto& callback) { return callback.takes_context; };
  const auto has_such_hook = [&](const BehaviourBinding& behaviour) {
    return std::any_of(behaviour.hooks.begin(), behaviour.hooks.end(), takes_context);
  };
  return program.chart->uses_time || program.options().keep_time || !bindings.handlers.empty() ||
         std::any_of(bindings.functions.begin(), bindings.functions.end(), takes_context) ||
         std::any_of(bindings.behaviours.begin(), bindings.behaviours.end(), has_such_hook);
}

void lay_out_block(ProgramData& program) {
  const ChartData& chart = *program.chart;
  Layout& layout = program.layout;
  const auto add = [&](std::size_t words, std::uint64_t initial = 0) {
    layout.initial.resize(layout.initial.size() + words, initial);
    return static_cast<Index>(layout.initial.size() - words);
  };
  if (!chart.alarms.empty()) layout.wake = add(1, never);
  if (chart.uses_random) layout.random = add(1);
  if (needs_stamps(program)) layout.stamps = add(chart.lane_count);
  if (!chart.alarms.empty()) layout.alarms = add(2 * chart.alarms.size());
}

void find_plain_events(ProgramData& program) {
  const ChartData& chart = *program.chart;
  if (chart.keeps_event || !chart.invokes.empty() || program.options().check_invariants) return;
  program.plain_events = chart.event_names.keys();
  for (Index index = 0; index < chart.events.size(); ++index)
    if (!chart.is_sendable(index) || chart.events[index].buffer > Duration())
      program.plain_events[index] = ~std::uint64_t{0};
}

void link_program(ProgramData& program, LinkReport& report) {
  const ChartData& chart = *program.chart;
  program.memory = program.options().memory;
  program.has_timers = chart.uses_time || !chart.invokes.empty();
  program.object_bytes = program.linkage->bindings.object_bytes;
  program.steps_plainly = chart.invokes.empty() && !program.options().check_invariants;
  program.states.resize(chart.states.size());
  for (const Transition& transition : chart.transitions)
    if (!transition.is_default && transition.events.empty())
      program.states[transition.source].has_eventless = true;
  for (Index alarm = 0; alarm < chart.alarms.size(); ++alarm)
    if (chart.alarms[alarm].is_cooldown &&
        chart.transitions[chart.alarms[alarm].transition].events.empty())
      program.eventless_cooldowns.push_back(alarm);
  lay_out_block(program);
  link_data(program, report);
  link_hooks(program, report);
  link_saving(program);
  find_plain_events(program);
  program.cache.emplace(program);
}

void check_manifest(const ProgramData& root, LinkReport& report) {
  const auto check = [&](std::string_view kind, std::span<const std::string_view> names,
                         const NameTable& table) {
    for (const std::string_view name : names)
      if (table.find(name) == no_index)
        report.error(
            root, root.chart->place, "stale-header",
            join("the game was compiled with ", kind, " '", name,
                 "', which the chart does not have; regenerate the header", table.suggest(name)));
  };
  const Manifest& manifest = root.options().manifest;
  check("state", manifest.states, root.chart->state_names);
  check("event", manifest.events, root.chart->event_names);
  check("variable", manifest.variables, root.chart->variable_names);
}

// A binding that nothing uses is most often a misspelt name.
void check_unused(const ProgramData& root, Severity severity, LinkReport& report) {
  const ChartData& chart = *root.chart;
  const auto check = [&](const auto& bindings, std::string_view what,
                         const std::vector<std::string_view>& names) {
    for (const auto& binding : bindings)
      if (!report.used.contains(&binding))
        report.diagnostics.push_back(
            root.handle.diagnose(chart.place, severity, "unused-binding",
                                 join("'", binding.name, "' is bound, but the chart has no such ",
                                      what, did_you_mean(binding.name, names))));
  };
  const auto names_of = [](const auto& table) {
    std::vector<std::string_view> names;
    names.reserve(table.size());
    for (const auto& entry : table) names.push_back(entry.name);
    return names;
  };
  std::vector<std::string_view> behaviours = names_of(chart.states);
  for (const State& state : chart.states)
    if (!state.behaviour.empty()) behaviours.push_back(state.behaviour);
  const BindingSet& bindings = root.linkage->bindings;
  check(bindings.variables, "<data>", names_of(chart.variables));
  check(bindings.functions, "<game:function>", names_of(chart.functions));
  check(bindings.behaviours, "state or game:behaviour", behaviours);
}

bool loads_charts_later(const ChartData& chart) {
  return std::any_of(chart.invokes.begin(), chart.invokes.end(), [](const Invoke& invoke) {
    const bool own_type = invoke.type.op == Op::constant && !is_scxml_invoke_type(invoke.type.text);
    return invoke.chart == nullptr && !own_type;
  });
}

}  // namespace

Result<AnyProgram> Family::link(const Chart& chart, const std::shared_ptr<const Linkage>& linkage) {
  const auto family = std::make_shared<Family>();
  family->linkage_ = linkage;
  LinkReport report;
  bool open_ended = linkage->options.allow_unused_bindings;
  for (std::vector<Chart> waiting{chart}; !waiting.empty();) {
    const Chart next = std::move(waiting.back());
    waiting.pop_back();
    std::unique_ptr<ProgramData>& program = family->programs_[&next.data()];
    if (program != nullptr) continue;
    program = std::make_unique<ProgramData>(next);
    program->family = family.get();
    program->linkage = linkage.get();
    link_program(*program, report);
    open_ended |= loads_charts_later(next.data());
    for (Chart& child : next.children()) waiting.push_back(std::move(child));
  }

  std::shared_ptr<const ProgramData> first = family->program_of(chart.data());
  if (&chart.data() == &linkage->root.data()) {
    check_manifest(*first, report);
    check_unused(*first, open_ended ? Severity::warning : Severity::error, report);
  }
  if (has_errors(report.diagnostics)) return std::move(report.diagnostics);
  return {AnyProgram(std::move(first)), std::move(report.diagnostics)};
}

std::shared_ptr<const ProgramData> Family::program_of(const ChartData& chart) {
  return {shared_from_this(), programs_.find(&chart)->second.get()};
}

Result<AnyProgram> Family::load(const ChartData& parent, std::string_view reference,
                                std::string_view text) {
  const std::pair key(&parent, join(reference, "\n", text));
  {
    const std::lock_guard lock(mutex_);
    if (const auto known = loaded_.find(key); known != loaded_.end()) return known->second;
  }
  const Result<Chart> chart = parent.load_child(reference, text);
  if (!chart) return chart.diagnostics();
  Result<AnyProgram> program = link(*chart, linkage_);
  if (program) {
    const std::lock_guard lock(mutex_);
    if (loaded_.size() == remembered_loads) loaded_.clear();
    loaded_.emplace(key, *program);
  }
  return program;
}

Result<AnyProgram> link(const Chart& chart, const BindingSet& bindings,
                        const LinkOptions& options) {
  return Family::link(chart, std::make_shared<const Linkage>(Linkage{chart, bindings, options}));
}

}  // namespace strata::detail
