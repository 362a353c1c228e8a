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
    for (const Index alarm : state.alarms) {
      const auto [transition, is_cooldown, position] = chart.alarms[alarm];
      if (!is_cooldown && position == shared.size()) shared.push_back(add(2));
      layout.deadlines[alarm] = is_cooldown ? add(2) : shared[position];
      if (is_cooldown && chart.stops_clock(alarm))
        program.eventless_cooldowns.push_back(layout.deadlines[alarm]);
    }
  }
  layout.end_alarm = add(0);

  std::vector<Index>& before = layout.paused_words_before = {0};
  for (const std::vector<Index>& words : afters)
    before.push_back(before.back() + 1 + 2 * static_cast<Index>(words.size()));
  for (Index history = 0; history < chart.states.size(); ++history) {
    if (!chart.states[history].resumes) continue;
    const State& parent = chart.states[chart.states[history].parent];
    const bool has_one = chart.states[history].kind == StateKind::shallow_history &&
                         parent.kind == StateKind::compound;
    const Index first =
        add(before[has_one ? parent.lane + 2 : parent.end_lane] - before[parent.lane + 1]);
    layout.pauses.push_back({history, first, add(0)});
  }
  layout.end_pause = add(0);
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
    if (is_new || chart.declares_events)
      program.known_fields.back().push_back({*known, program.conversion(type)});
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

// A header has the names of the charts that the root invokes, too.
void check_manifest(const ProgramData& root, LinkReport& report) {
  const std::vector<Chart> charts = root.handle.family();
  const auto check = [&](std::string_view kind, std::span<const std::string_view> names,
                         const auto& table_of) {
    for (const std::string_view name : names) {
      const auto has_it = [&](const Chart& chart) {
        return std::invoke(table_of, data_of(chart)).find(name) != no_index;
      };
      if (std::none_of(charts.begin(), charts.end(), has_it))
        report.error(root, root.chart->place, "stale-header",
                     join("the game was compiled with ", kind, " '", name,
                          "', which the chart does not have; regenerate the header",
                          std::invoke(table_of, *root.chart).suggest(name)));
    }
  };
  const Manifest& manifest = root.options().manifest;
  check("state", manifest.states, &ChartData::state_names);
  check("event", manifest.events, &ChartData::event_names);
  check("variable", manifest.variables, &ChartData::variable_names);
  for (const ManifestEnum& compiled : manifest.enums)
    check(join("the ", compiled.name), compiled.values, [&](const ChartData& chart) {
      NameTable values;
      for (const EnumInfo& info : chart.enums)
        if (info.name == compiled.name)
          for (const std::string& value : info.values) values.add(value);
      return values;
    });
}

std::vector<bool> list_used(const BindingSet& bindings, const LinkReport& report) {
  std::vector<bool> used;
  const auto add = [&](const auto& of_one_kind) {
    for (const auto& binding : of_one_kind) used.push_back(report.used.contains(&binding));
  };
  add(bindings.variables);
  add(bindings.functions);
  add(bindings.behaviours);
  return used;
}

// A binding that nothing uses is most often a misspelt name. `charts` begin with that of `root`.
void check_unused(const ProgramData& root, std::span<const Chart> charts, bool is_open_ended,
                  std::vector<Diagnostic>& diagnostics) {
  std::vector<std::string_view> variables;
  std::vector<std::string_view> functions;
  std::vector<std::string_view> behaviours;
  for (const Chart& handle : charts) {
    const ChartData& chart = data_of(handle);
    for (const Variable& variable : chart.variables) variables.push_back(variable.name);
    for (const FunctionInfo& function : chart.functions) functions.push_back(function.name);
    for (const State& state : chart.states) {
      for (const std::string_view name : names_for_hooks(chart, state)) behaviours.push_back(name);
      if (!state.behaviour.empty()) behaviours.push_back(state.behaviour);
    }
  }
  const std::vector<bool>& by_others = root.linkage->used_by_others;
  std::size_t next = 0;
  const auto check = [&](const auto& bindings, std::string_view what,
                         std::span<const std::string_view> names) {
    for (const auto& binding : bindings) {
      const std::size_t at = next++;
      if (root.family->used()[at] || (!by_others.empty() && by_others[at])) continue;
      diagnostics.push_back(root.handle.diagnose(
          root.chart->place, is_open_ended ? Severity::warning : Severity::error, "unused-binding",
          join("'", binding.name, "' is bound, but ",
               by_others.empty() ? "the chart has no such " : "none of the charts has such a ",
               what, did_you_mean(binding.name, names))));
    }
  };
  const BindingSet& bindings = root.linkage->bindings;
  check(bindings.variables, "<data>", variables);
  check(bindings.functions, "<game:function>", functions);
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
  for_each_expr(chart, [&](const Expr& expr) { found |= rolls(expr); });
  return found;
}

Ancestry ancestry_below(const ProgramData& parent, const Invoke& invoke, const ChartData& chart,
                        LinkReport& report) {
  Ancestry ancestry{parent.ancestry.inherited};
  for (const VariableSlot& slot : parent.slots)
    if (slot.binding != nullptr) ancestry.inherited.insert(slot.binding->name);
  for (const PassedValue& argument : invoke.data.arguments)
    if (const auto name = ancestry.inherited.find(argument.name); name != ancestry.inherited.end())
      ancestry.own.insert(*name);
  for (const Variable& variable : chart.variables) {
    if (variable.kind != Ownership::shared) continue;
    if (std::string why = why_unshared(chart, variable, *parent.chart); !why.empty()) {
      report.diagnostics.push_back(
          chart.sources->diagnose(variable.place, Severity::error, "bad-share", std::move(why)));
      continue;
    }
    const Index outer = parent.chart->variable_names.find(variable.name);
    ancestry.own.erase(variable.name);
    ancestry.shared[variable.name] = {parent.slots[outer].binding != nullptr ? no_index : outer,
                                      parent.kind_of(parent.chart->variables[outer])};
  }
  return ancestry;
}

std::shared_ptr<Linkage> make_linkage(const Chart& chart, BindingSet bindings,
                                      const LinkOptions& options) {
  // What the game binds itself comes later, and so prevails.
  for (const ManifestEnum& compiled : options.manifest.enums) {
    EnumBinding& binding =
        *bindings.enums.insert(bindings.enums.begin(), {std::string(compiled.name)});
    for (const std::string_view value : compiled.values)
      binding.values.emplace_back(value, std::ssize(binding.values));
  }
  return std::make_shared<Linkage>(
      Linkage{chart, std::move(bindings), options, std::make_shared<std::atomic<std::uint64_t>>()});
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

  if (data_of(chart).is_outline)
    return std::vector{chart.diagnose(data_of(chart).place, Severity::error, "only-an-outline",
                                      "the chart was loaded with errors, so it cannot run")};
  LinkReport report;
  ProgramData& first = *member_for(
      data_of(chart),
      parent == nullptr ? Ancestry() : ancestry_below(*parent, *invoke, data_of(chart), report));
  family->is_open_ended_ = linkage->options.allow_unused_bindings;
  for (std::size_t next = 0; next < members.size();) {  // which grows meanwhile
    ProgramData& program = *members[next++];
    link_program(program, report);
    for (const Invoke& each : program.chart->invokes)
      program.invoked.push_back(
          each.chart == nullptr
              ? nullptr
              : member_for(*each.chart, ancestry_below(program, each, *each.chart, report)));
    family->is_open_ended_ |= loads_charts_later(*program.chart);
    first.rolls |= may_roll(*program.chart);
  }
  note_relatives(members);
  for (ProgramData* const member : members) {
    check_bases(*member, parent == nullptr ? &first : nullptr, report);
    find_plain_events(*member);
    member->cache = std::make_shared<PlanCache>(*member);
  }
  if (parent == nullptr) {
    family->used_ = list_used(linkage->bindings, report);
    check_manifest(first, report);
    check_unused(first, {&chart, 1}, family->is_open_ended_, report.diagnostics);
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
  return Family::link(chart, make_linkage(chart, bindings, options));
}

// Each chart is linked as if the others used every binding, until it is known which they do use.
Result<std::vector<AnyProgram>> link_all(std::span<const Chart> charts, const BindingSet& bindings,
                                         const LinkOptions& options,
                                         std::span<const Manifest> manifests) {
  const std::size_t count = list_used(bindings, {}).size();
  std::vector<std::shared_ptr<Linkage>> linkages;
  std::vector<AnyProgram> programs;
  std::vector<Diagnostic> diagnostics;
  std::vector<std::size_t> users(count);
  bool is_open_ended = false;
  for (const Chart& chart : charts) {
    LinkOptions own = options;
    if (linkages.size() < manifests.size()) own.manifest = manifests[linkages.size()];
    linkages.emplace_back(make_linkage(chart, bindings, own))->used_by_others.assign(count, true);
    const Result<AnyProgram> program = Family::link(chart, linkages.back());
    diagnostics.insert(diagnostics.end(), program.diagnostics().begin(),
                       program.diagnostics().end());
    if (!program) continue;
    const Family& family = *data_of(programs.emplace_back(*program)).family;
    is_open_ended |= family.is_open_ended();
    for (std::size_t at = 0; at < count; ++at) users[at] += family.used()[at] ? 1U : 0U;
  }
  if (has_errors(diagnostics)) return diagnostics;
  for (std::size_t own = 0; own < programs.size(); ++own)
    for (std::size_t at = 0; at < count; ++at)
      linkages[own]->used_by_others[at] =
          users[at] > (data_of(programs[own]).family->used()[at] ? 1U : 0U);
  if (!programs.empty()) check_unused(data_of(programs[0]), charts, is_open_ended, diagnostics);
  if (has_errors(diagnostics)) return diagnostics;
  return {std::move(programs), std::move(diagnostics)};
}

}  // namespace strata::detail::inline linker
