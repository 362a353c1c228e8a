#include "linker/link_data.hpp"

#include <bit>

#include "base/assert.hpp"
#include "base/text.hpp"
#include "chart/walk.hpp"
#include "linker/link_enums.hpp"
#include "program/storage.hpp"
#include "strata/detail/adapters.hpp"

namespace strata::detail::inline linker {
namespace {

VariableSlot bound_slot(const VariableBinding& binding) {
  const Home home = binding.get ? Home::accessors : binding.locate ? Home::located : Home::object;
  const Type type = type_of(binding.storage);
  return {home,          type == Type::handle ? Storage::i64 : binding.storage,
          held_as(type), static_cast<std::uint32_t>(binding.offset),
          &binding,      type};
}

VariableSlot own_slot(ProgramData& program, const Variable& variable) {
  if (variable.type == Type::any) return {.home = Home::script};
  if (variable.type == Type::string)
    return {Home::strings, Storage::string, Type::string, program.string_count++};
  std::vector<std::uint64_t>& block = program.layout.initial;
  const auto offset = static_cast<std::uint32_t>(block.size() * sizeof block[0]);
  const bool starts_blank = is_enum(variable.type) && variable.part_of == no_index;
  block.push_back(std::bit_cast<std::uint64_t>(
      starts_blank ? static_cast<double>(program.conversion(variable.type).blank())
                   : variable.preset));
  if (held_as(variable.type) == Type::integer) block.push_back(0);
  return {Home::block, Storage::f64, held_as(variable.type), offset, nullptr, variable.type};
}

VariableSlot outer_slot(const Variable& variable, Index outer) {
  const Storage storage = variable.type == Type::string ? Storage::string : Storage::f64;
  return {Home::outer, storage, held_as(variable.type), outer, nullptr, variable.type};
}

ModifiedMember modified_member(ProgramData& program, Index index) {
  const VariableSlot& slot = program.slots[index];
  ModifiedMember member{index, own_slot(program, program.chart->variables[index])};
  if (slot.home == Home::object && slot.storage != Storage::string && size_of(slot.storage) == 4) {
    member.copy.storage = slot.storage;
    member.word_offset = slot.offset;
  }
  return member;
}

// Whether a chart and C++ mean the same kind of value, given that C++ knows an enum as an int.
bool suits(Type from, Type to) {
  return fits(is_enum(from) ? Type::integer : from, is_enum(to) ? Type::integer : to) &&
         (!is_enum(from) || to != Type::real);
}

void check_type(const ProgramData& program, const Variable& variable, VariableSlot& slot,
                LinkReport& report) {
  if (variable.type == Type::any) return;
  const Type bound = std::exchange(slot.declared, variable.type);
  if (suits(variable.type, bound) && suits(bound, variable.type))
    return check_enum_use(program, variable.type, slot.storage, variable.place, report);
  report.error(program, variable.place, "binding-type",
               join("variable '", variable.name, "' is ", program.chart->a_type(variable.type),
                    " in the chart but ", a_type(bound),
                    " in C++; change the member, or add game:type=\"", type_name(bound), "\""));
}

// A chart need not have every part of a bound vector, but the vector must have all of the chart's.
void check_parts(const ProgramData& program, const Variable& variable,
                 const BindingIndex<VariableBinding>& bindings, LinkReport& report) {
  const std::size_t dot = variable.name.rfind('.');
  if (dot == std::string::npos || dot + 2 != variable.name.size()) return;
  const std::string_view whole = std::string_view(variable.name).substr(0, dot);
  const VariableBinding* const x = bindings.last(part_name(whole, 0));
  if (x == nullptr || x->dimensions == 0) return;
  for (std::size_t axis = 0; axis < x->dimensions; ++axis) report.used.insert(x + axis);
  if (variable.name.ends_with('z') && bindings.last(variable.name) == nullptr)
    report.error(program, variable.place, "binding-type",
                 join("'", whole, "' is a vec3 in the chart, but has no z in C++"));
}

template <class Binding>
void use(const ProgramData& program, std::span<const Binding* const> bindings, Place place,
         LinkReport& report) {
  report.used.insert(bindings.begin(), bindings.end());
  if (bindings.size() > 1)
    report.error(program, place, "duplicate-binding",
                 join("'", bindings[0]->name, "' is bound twice"));
}

// A base belongs to one chart, so another that wrote the same member would lose it or be undone.
void check_writes(const ProgramData& program, LinkReport& report) {
  for_each_write(*program.chart, [&](const Variable& variable, Place place) {
    const VariableBinding* const binding =
        program.slots[program.chart->variable_names.find(variable.name)].binding;
    if (program.kind_of(variable) == Ownership::constant)
      report.error(program, place, "constant-written",
                   join("'", variable.name, "' is a constant of the chart that shares it"));
    if (binding == nullptr) return;
    if (binding->read_only)
      report.error(program, place, "read-only-binding",
                   join("variable '", variable.name, "' is changed by the chart but const in C++"));
    const bool modifies = variable.base != no_index;
    const auto [writer, is_first] = report.writers.try_emplace(binding, program.chart, modifies);
    if (!is_first && writer->second.first != program.chart && (modifies || writer->second.second))
      report.error(program, place, "shared-modifier",
                   join("bound variable '", variable.name,
                        "' has a game:modify in one chart and is changed in another; "
                        "change it in one chart only, and have the other send it an event"));
  });
}

void link_variables(ProgramData& program, LinkReport& report) {
  const ChartData& chart = *program.chart;
  const BindingIndex bindings(program.linkage->bindings.variables);
  for (const Variable& variable : chart.variables) {
    if (const auto shared = program.ancestry.shared.find(variable.name);
        shared != program.ancestry.shared.end() && shared->second.outer != no_index) {
      program.slots.push_back(outer_slot(variable, shared->second.outer));
      continue;
    }
    const VariableBinding* binding =
        program.ancestry.own.contains(variable.name) ? nullptr : bindings.last(variable.name);
    program.slots.push_back(binding != nullptr ? bound_slot(*binding)
                                               : own_slot(program, variable));
    if (binding != nullptr) check_type(program, variable, program.slots.back(), report);
    check_parts(program, variable, bindings, report);
    use(program, bindings.all(variable.name), variable.place, report);
  }
  // A chart that is loaded while the root runs is checked against the root.
  if (program.chart != &data_of(program.linkage->root) && report.writers.empty())
    for_each_write(data_of(program.linkage->root), [&](const Variable& variable, Place /*place*/) {
      report.writers.try_emplace(bindings.last(variable.name), &data_of(program.linkage->root),
                                 variable.base != no_index);
    });
  check_writes(program, report);
  for (Index index = 0; index < chart.declared_variables; ++index)
    if (program.slots[index].binding != nullptr && chart.variables[index].base != no_index)
      program.modified_members.push_back(modified_member(program, index));
}

std::optional<std::string> mismatch(const ChartData& chart, const FunctionInfo& declared,
                                    const FunctionBinding& bound) {
  if (declared.parameters.size() != bound.parameters.size())
    return join("takes ", std::to_string(declared.parameters.size()),
                " arguments in the chart but ", std::to_string(bound.parameters.size()), " in C++");
  for (std::size_t at = 0; at < bound.parameters.size(); ++at) {
    const Parameter& parameter = declared.parameters[at];
    const Type type = type_of(bound.parameters[at]);
    if (parameter.type != Type::any && !suits(parameter.type, type))
      return join("takes '", parameter.name, "' as ", chart.a_type(parameter.type),
                  " in the chart but as ", a_type(type), " in C++");
  }
  if (declared.result == Type::none || suits(bound.result, declared.result)) return std::nullopt;
  return join("returns ", chart.a_type(declared.result), " in the chart but ", a_type(bound.result),
              " in C++");
}

void check_function(const ProgramData& program, const FunctionInfo& declared,
                    const FunctionBinding& bound, LinkReport& report) {
  if (const auto problem = mismatch(*program.chart, declared, bound))
    return report.error(program, declared.place, "binding-type",
                        join("function '", declared.name, "' ", *problem));
  for (std::size_t at = 0; at < bound.parameters.size(); ++at)
    check_enum_use(program, declared.parameters[at].type, bound.parameters[at], declared.place,
                   report);
  check_enum_use(program, declared.result, Storage::i64, declared.place, report);
}

void link_functions(ProgramData& program, LinkReport& report) {
  const BindingIndex bindings(program.linkage->bindings.functions);
  for (const FunctionInfo& function : program.chart->functions) {
    const FunctionBinding* binding = bindings.last(function.name);
    program.functions.push_back(binding);
    use(program, bindings.all(function.name), function.place, report);
    if (binding != nullptr) {
      check_function(program, function, *binding, report);
    } else if (!program.linkage->bindings.any_function) {
      report.error(
          program, function.place, "unbound-function",
          join("function '", function.name, "' is not bound", bindings.suggest(function.name)));
    }
  }
}

// Scripts see every binding, whether or not the chart declares it.
void link_scripts(ProgramData& program, LinkReport& report) {
  const ChartData& chart = *program.chart;
  const BindingSet& bindings = program.linkage->bindings;
  for (const VariableBinding& binding : bindings.variables) {
    report.used.insert(&binding);
    if (chart.variable_names.find(binding.name) == no_index)
      program.slots.push_back(bound_slot(binding));
  }
  ScriptNames names{.memory = program.memory};
  for (Index index = 0; index < program.slots.size(); ++index)
    if (const VariableBinding* binding = program.slots[index].binding)
      names.variables.push_back({binding->name, index});

  std::unordered_set<std::string_view> declared;
  for (const FunctionInfo& function : chart.functions) {
    declared.insert(function.name);
    names.functions.push_back({function.name, static_cast<Index>(names.functions.size())});
  }
  for (const FunctionBinding& binding : bindings.functions) {
    report.used.insert(&binding);
    if (declared.contains(binding.name)) continue;
    names.functions.push_back({binding.name, static_cast<Index>(program.functions.size())});
    program.functions.push_back(&binding);
  }
  program.script = program.options().scripts->compile(chart, names, report.diagnostics);
}

}  // namespace

// The member itself cannot say: a machine that was replaced may have left it modified.
void check_bases(const ProgramData& program, ProgramData* root, LinkReport& report) {
  for (const ModifiedMember& member : program.modified_members) {
    const Variable& variable = program.chart->variables[member.variable];
    const bool inherited = program.ancestry.inherited.contains(variable.name);
    const ChartData& top = data_of(program.linkage->root);
    const Index index = top.variable_names.find(variable.name);
    const Variable& first = inherited && index != no_index ? top.variables[index] : variable;
    if (!first.initial_value.absent() || (inherited && (root == nullptr || index == no_index)))
      continue;
    if (root != nullptr && index != no_index && first.ready == no_index)
      root->need_start_values.push_back(index);
    else
      report.error(program, variable.place, "no-base",
                   join("bound variable '", variable.name,
                        "' has a game:modify, so its <data> needs an 'expr' to start from"));
  }
}

void link_data(ProgramData& program, LinkReport& report) {
  STRATA_ASSERT(program.slots.empty() && program.functions.empty());
  link_enums(program, report);
  link_variables(program, report);
  link_functions(program, report);
  const ChartData& chart = *program.chart;
  if (chart.model == DataModel::unsupported) {
    report.error(program, chart.place, "unsupported-datamodel",
                 join("cannot run datamodel=\"", chart.model_name,
                      "\"; use \"game\", \"null\" or \"ecmascript\""));
  } else if (chart.model == DataModel::ecmascript && program.options().scripts == nullptr) {
#ifdef STRATA_LACKS_QUICKJS
    const char* const cure =
        "this Strata was built without one, so install QuickJS or connect to the network, and "
        "build it again";
#else
    const char* const cure = "set LinkOptions::scripts to strata::ecmascript()";
#endif
    report.error(program, chart.place, "no-script-engine",
                 join("datamodel=\"ecmascript\" needs a script engine; ", cure));
  } else if (chart.model == DataModel::ecmascript) {
    link_scripts(program, report);
  }
}

}  // namespace strata::detail::inline linker
