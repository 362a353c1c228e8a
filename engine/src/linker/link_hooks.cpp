#include "linker/link_hooks.hpp"

#include <algorithm>
#include <cstring>

#include "base/text.hpp"
#include "chart/walk.hpp"
#include "run/run.hpp"

namespace strata::detail::inline linker {
namespace {

constexpr std::array hook_kinds{HookKind::enter, HookKind::exit, HookKind::step, HookKind::update,
                                HookKind::handle};

Response call_on_data(void* closure, void* object, Context& context, float dt) {
  const auto& hook = *static_cast<const DataHook*>(closure);
  return hook.function(run_of(context).instance->block + hook.word, object, context, dt);
}

Index add_data(ProgramData& program, Index state, const BehaviourBinding& behaviour) {
  const std::size_t bytes = behaviour.data_mask.size();
  if (bytes == 0) return no_index;
  std::vector<std::uint64_t>& block = program.layout.initial;
  const auto word = static_cast<Index>(block.size());
  block.resize(word + (bytes + sizeof block[0] - 1) / sizeof block[0]);
  std::memcpy(&block[word], behaviour.closure.get(), bytes);
  std::vector<std::uint64_t>& value_bits = program.layout.value_bits;
  value_bits.resize(block.size(), ~std::uint64_t{0});
  std::memcpy(&value_bits[word], behaviour.data_mask.data(), bytes);
  for (std::size_t at = word; at < block.size(); ++at) block[at] &= value_bits[at];
  program.behaviour_data.push_back({state, &behaviour, word});
  return word;
}

void attach(ProgramData& program, Index state,
            std::span<const BehaviourBinding* const> behaviours) {
  std::vector<Index> words;
  for (const BehaviourBinding* behaviour : behaviours)
    words.push_back(add_data(program, state, *behaviour));

  LinkedState& linked = program.states[state];
  for (const HookKind kind : hook_kinds) {
    const Stage stage = kind == HookKind::exit ? Stage::exit : Stage::entry_hook;
    for (std::size_t at = 0; at < behaviours.size(); ++at) {
      for (const HookBinding& hook : behaviours[at]->hooks) {
        if (hook.kind != kind) continue;
        Call call{hook.call, behaviours[at]->closure.get(), state, stage};
        if (words[at] != no_index)
          call = {call_on_data, &program.data_hooks.emplace_back(DataHook{hook.call, words[at]}),
                  state, stage};
        linked.hooks.push_back({call, hook.loop, words[at]});
        program.hook_lanes[static_cast<std::size_t>(kind)].push_back(
            program.chart->states[state].lane);
      }
    }
    linked.first_hook[static_cast<std::size_t>(kind) + 1] =
        static_cast<std::uint16_t>(linked.hooks.size());
  }
}

void link_behaviours(ProgramData& program, LinkReport& report) {
  const ChartData& chart = *program.chart;
  const Linkage& linkage = *program.linkage;
  const BindingIndex bindings(linkage.bindings.behaviours);
  std::vector<const BehaviourBinding*> found;
  for (Index index = 1; index < chart.states.size(); ++index) {
    const State& state = chart.states[index];
    if (state.is_history()) continue;
    const auto named = bindings.all(state.behaviour);
    if (named.empty() && !state.behaviour.empty() && !linkage.bindings.any_function)
      report.error(program, state.place, "unbound-behaviour",
                   join("behaviour '", state.behaviour, "' of state '", state.name,
                        "' is not bound", bindings.suggest(state.behaviour)));
    found.assign(named.begin(), named.end());
    for (const std::string_view name : names_for_hooks(chart, state))
      if (name != state.behaviour)
        for (const BehaviourBinding* by_id : bindings.all(name)) found.push_back(by_id);
    if (found.empty()) continue;
    std::sort(found.begin(), found.end());  // the order they were bound in
    report.used.insert(found.begin(), found.end());
    attach(program, index, found);
  }
  for (std::vector<Index>& lanes : program.hook_lanes) {
    std::sort(lanes.begin(), lanes.end());
    lanes.erase(std::unique(lanes.begin(), lanes.end()), lanes.end());
  }
}

void link_handlers(ProgramData& program, LinkReport& report) {
  const Linkage& linkage = *program.linkage;
  for (const CustomElement& element : program.chart->custom_elements) {
    const Handler* handler =
        linkage.handler(HandlerKind::action, join("{", element.xml_namespace, "}", element.name));
    if (handler == nullptr && linkage.bindings.any_action) handler = &linkage.bindings.any_action;
    program.custom_handlers.push_back(handler);
    if (handler == nullptr)
      report.error(program, element.place, "unbound-action",
                   join("action <", element.name, "> of namespace '", element.xml_namespace,
                        "' has no handler; bind one with Bindings::action"));
  }
}

// A chart without the game namespace learns of an unknown type by error.execution, as the standard
// says.
void check_types(const ProgramData& program, LinkReport& report) {
  const Linkage& linkage = *program.linkage;
  const auto check = [&](HandlerKind kind, std::string_view element, const Expr& type) {
    if (!program.chart->declares_game || type.op != Op::constant ||
        linkage.handler(kind, type.text) != nullptr)
      return;
    std::vector<std::string_view> known{"scxml"};
    for (const HandlerBinding& handler : linkage.bindings.handlers)
      if (handler.kind == kind) known.push_back(handler.name);
    report.error(program, type.place, "unbound-type",
                 join(element, " type '", type.text, "' is not bound with Bindings::", element,
                      "_type", did_you_mean(type.text, known)));
  };
  for_each_action(*program.chart, [&](const Action& action) {
    const auto* const send = std::get_if<Send>(&action.what);
    if (send != nullptr && !send->to.absent() && !linkage.bindings.router)
      report.error(program, send->to.place, "unbound-router",
                   "game:to needs a router; bind one with Bindings::router");
    if (send != nullptr && !is_scxml_send_type(send->type.text))
      check(HandlerKind::send, "send", send->type);
  });
  for (const Invoke& invoke : program.chart->invokes)
    if (!is_scxml_invoke_type(invoke.type.text)) check(HandlerKind::invoke, "invoke", invoke.type);
}

}  // namespace

std::vector<std::string_view> names_for_hooks(const ChartData& chart, const State& state) {
  const std::string_view full = state.name;
  std::vector<std::string_view> names{full};
  const SourceSet& sources = *chart.sources;
  for (Index source = state.place.source; sources.use_of(source).chart == &chart;
       source = sources.use_of(source).place.source)
    names.push_back(full.substr(sources.sources()[source].use.size() + 1));
  return names;
}

void link_hooks(ProgramData& program, LinkReport& report) {
  link_behaviours(program, report);
  program.layout.value_bits.resize(program.layout.initial.size(), ~std::uint64_t{0});
  link_handlers(program, report);
  if (!program.linkage->bindings.any_action) check_types(program, report);
}

}  // namespace strata::detail::inline linker
