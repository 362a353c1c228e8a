#include "linker/family.hpp"

#include <algorithm>
#include <deque>

#include "base/random.hpp"
#include "base/text.hpp"
#include "chart/walk.hpp"
#include "codegen/routines.hpp"
#include "linker/fingerprint.hpp"
#include "linker/link_data.hpp"
#include "linker/link_hooks.hpp"
#include "plan/plan_cache.hpp"

namespace strata::detail::inline linker {
namespace {

constexpr std::size_t remembered_loads = 64;

void lay_out_block(ProgramData& program) {
  const ChartData& chart = *program.chart;
  Layout& layout = program.layout;
  const auto add = [&](std::size_t words) {
    layout.initial.resize(layout.initial.size() + words);
    return static_cast<Index>(layout.initial.size() - words);
  };
  add(chart.lane_count - 1);
  if (chart.uses_random) layout.random = add(1);

  layout.first_alarm = add(0);
  layout.deadlines.resize(chart.alarms.size());
  std::vector<std::vector<Index>> afters(chart.lane_count);  // the words of each lane's
  for (const State& state : chart.states) {
    std::vector<Index>& shared = afters[state.lane];
    std::size_t used = 0;
    for (const Index alarm : state.alarms) {
      const bool is_cooldown = chart.alarms[alarm].is_cooldown;
      if (!is_cooldown && used == shared.size()) shared.push_back(add(2));
      layout.deadlines[alarm] = is_cooldown ? add(2) : shared[used++];
      if (is_cooldown && chart.stops_clock(alarm))
        program.eventless_cooldowns.push_back(layout.deadlines[alarm]);
    }
  }
  layout.end_alarm = add(0);
}

void find_plain_events(ProgramData& program) {
  const ChartData& chart = *program.chart;
  const bool forwards = std::any_of(chart.invokes.begin(), chart.invokes.end(),
                                    [](const Invoke& invoke) { return invoke.autoforward; });
  if (chart.keeps_event || forwards || program.adopts_writes || program.options().check_invariants)
    return;
  program.plain_events = chart.event_names.keys();
  for (Index index = 0; index < chart.events.size(); ++index)
    if (!chart.is_sendable(index) || chart.events[index].buffer > Duration())
      program.plain_events[index] = ~std::uint64_t{0};
}

void find_known_fields(ProgramData& program) {
  const ChartData& chart = *program.chart;
  const auto add = [&](std::string_view name, Type type) {
    const auto [known, is_new] = program.field_names.insert(name);
    if (is_new || chart.declares_events) program.known_fields.back().push_back({*known, type});
  };
  if (chart.declares_events) {
    for (const EventEntry& event : chart.events) {
      program.known_fields.emplace_back();
      for (const Parameter& parameter : event.parameters) add(parameter.name, parameter.type);
    }
    return;
  }
  program.known_fields.emplace_back();
  for_each_expr(chart, [&](const Expr& expr) {
    if (expr.op == Op::event_field) add(expr.text, Type::any);
  });
}

// Those of eventless transitions, and of transitions that a buffered event may wait for.
void find_polled_guards(ProgramData& program) {
  const ChartData& chart = *program.chart;
  std::vector<bool> awaited(chart.events.size());  // by descriptor
  for (Index event = 0; event < chart.events.size(); ++event)
    for (Index at = event; at != no_index && chart.events[event].buffer > Duration();
         at = chart.events[at].prefix)
      awaited[at] = true;
  program.states.resize(chart.states.size());
  for (const Transition& transition : chart.transitions) {
    if (transition.is_default) continue;
    LinkedState& source = program.states[transition.source];
    const std::vector<Index>& events = transition.events;
    source.has_eventless |= events.empty();
    source.has_polled |= events.empty() && !waits_for_timer(chart, transition);
    if (events.empty() ||
        std::any_of(events.begin(), events.end(), [&](Index at) { return awaited[at]; }))
      for_each_expr(transition.guard, [&](const Expr& expr) {
        if (uses(expr, Op::elapsed, "Elapsed")) source.watches_time = program.reads_elapsed = true;
      });
  }
}

void link_program(ProgramData& program, LinkReport& report) {
  const ChartData& chart = *program.chart;
  program.memory = program.options().memory;
  program.has_timers = chart.uses_time || !chart.invokes.empty();
  program.object_bytes = program.linkage->bindings.object_bytes;
  program.notes_changes |= chart.buffers_events || !chart.invokes.empty();
  find_polled_guards(program);
  lay_out_block(program);
  link_data(program, report);
  link_hooks(program, report);
  prepare_for_saving(program);
  program.steps_quickly = program.modified_members.empty() && !program.reads_elapsed;
  find_known_fields(program);
  program.code = compile_chart(program);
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

// What a chart that invokes others must reckon with, since some chart of the family has it.
void note_relatives(const std::deque<ProgramData*>& members) {
  bool any_modifies = false;
  bool any_reads_elapsed = false;
  for (const ProgramData* member : members) {
    const bool is_open = loads_charts_later(*member->chart);
    any_modifies |= is_open || !member->modified_members.empty();
    any_reads_elapsed |= is_open || member->reads_elapsed;
  }
  for (ProgramData* member : members) {
    const bool invokes = !member->chart->invokes.empty();
    member->adopts_writes = invokes ? any_modifies : !member->modified_members.empty();
    member->polls_elapsed = invokes ? any_reads_elapsed : member->reads_elapsed;
  }
}

bool may_roll(const ChartData& chart) {
  bool found = loads_charts_later(chart);
  for_each_expr(chart, [&](const Expr& expr) {
    found |= expr.op == Op::weigh || uses(expr, Op::random, "random");
  });
  return found;
}

Ancestry ancestry_below(const ProgramData& parent, const Invoke& invoke) {
  Ancestry ancestry{parent.ancestry.inherited};
  for (const VariableSlot& slot : parent.slots)
    if (slot.binding != nullptr) ancestry.inherited.insert(slot.binding->name);
  for (const PassedValue& argument : invoke.data.arguments)
    if (const auto name = ancestry.inherited.find(argument.name); name != ancestry.inherited.end())
      ancestry.own.insert(*name);
  return ancestry;
}

// A chart that is invoked in several places is linked for each ancestry.
void drop_repeats(std::vector<Diagnostic>& diagnostics) {
  std::set<std::string> seen;
  std::erase_if(diagnostics,
                [&](const Diagnostic& one) { return !seen.insert(to_string(one)).second; });
}

}  // namespace

Result<AnyProgram> Family::link(const Chart& chart, const std::shared_ptr<const Linkage>& linkage,
                                const ProgramData* parent, const Invoke* invoke) {
  const auto family = std::make_shared<Family>();
  family->linkage_ = linkage;
  std::deque<ProgramData*> members;
  const auto member_for = [&](const ChartData& data, Ancestry ancestry) {
    std::unique_ptr<ProgramData>& program = family->programs_[{&data, ancestry}];
    if (program == nullptr) {
      program = std::make_unique<ProgramData>(Chart({shared_data_of(chart), &data}));
      program->family = family.get();
      program->linkage = linkage.get();
      program->ancestry = std::move(ancestry);
      program->notes_changes = parent != nullptr || !members.empty();
      members.push_back(program.get());
    }
    return program.get();
  };

  ProgramData& first = *member_for(
      data_of(chart), parent == nullptr ? Ancestry() : ancestry_below(*parent, *invoke));
  LinkReport report;
  bool open_ended = linkage->options.allow_unused_bindings;
  for (std::size_t next = 0; next < members.size();) {  // which grows meanwhile
    ProgramData& program = *members[next++];
    link_program(program, report);
    for (const Invoke& each : program.chart->invokes)
      program.invoked.push_back(
          each.chart == nullptr ? nullptr : member_for(*each.chart, ancestry_below(program, each)));
    open_ended |= loads_charts_later(*program.chart);
    first.rolls |= may_roll(*program.chart);
  }
  note_relatives(members);
  for (ProgramData* const member : members) {
    check_bases(*member, parent == nullptr ? &first : nullptr, report);
    find_plain_events(*member);
    member->cache = std::make_shared<PlanCache>(*member);
  }
  if (parent == nullptr) {
    check_manifest(first, report);
    check_unused(first, open_ended ? Severity::warning : Severity::error, report);
  }
  drop_repeats(report.diagnostics);
  if (has_errors(report.diagnostics)) return std::move(report.diagnostics);
  return {AnyProgram(family->share(first)), std::move(report.diagnostics)};
}

Result<AnyProgram> Family::load(const ProgramData& parent, const Invoke& invoke,
                                std::string_view source) {
  const std::tuple key(&parent, &invoke, std::string(source));
  {
    const std::lock_guard lock(mutex_);
    if (const auto known = loaded_.find(key); known != loaded_.end()) return known->second;
  }
  const Result<Chart> chart = invoke.data.content.absent() ? parent.chart->load_child(source, {})
                                                           : parent.chart->load_child({}, source);
  if (!chart) return chart.diagnostics();
  Result<AnyProgram> program = link(*chart, linkage_, &parent, &invoke);
  if (program) {
    const std::lock_guard lock(mutex_);
    if (loaded_.size() == remembered_loads) loaded_.clear();
    loaded_.emplace(key, *program);
  }
  return program;
}

std::uint64_t next_seed(const ProgramData& program) {
  const std::uint64_t number = program.linkage->seeded->fetch_add(1, std::memory_order_relaxed);
  return program.rolls ? scramble(number) : 0;  // so that equal states have equal hashes
}

Result<AnyProgram> link(const Chart& chart, const BindingSet& bindings,
                        const LinkOptions& options) {
  return Family::link(
      chart, std::make_shared<const Linkage>(Linkage{
                 chart, bindings, options, std::make_shared<std::atomic<std::uint64_t>>()}));
}

}  // namespace strata::detail::inline linker
