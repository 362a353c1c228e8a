// Reads and writes variables, wherever they live.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "chart/text.hpp"
#include "runtime/run.hpp"
#include "runtime/storage.hpp"

namespace strata::detail {
namespace {

constexpr double largest_exact_integer = 0x1p53 - 1;

void* address_of(const Instance& instance, const void* object, const Slot& slot) {
  void* const base = slot.home == Home::block ? instance.block : const_cast<void*>(object);
  return slot.home == Home::located ? slot.binding->locate(base)
                                    : static_cast<std::byte*>(base) + slot.offset;
}

std::string_view name_of(const ProgramData& program, Index variable) {
  const VariableBinding* const binding = program.slots[variable].binding;
  if (binding != nullptr) return binding->name;
  const Variable& own = program.chart->variables[variable];
  return own.feeds == no_index ? own.name : program.chart->variables[own.feeds].name;
}

// NaN has many bit patterns, and processors differ in which they make; a state hash needs one.
[[gnu::always_inline]] inline void store_number(void* address, Storage storage, double number) {
  with_type(storage, [&](auto zero) {
    using Limits = std::numeric_limits<decltype(zero)>;
    const auto stored =
        std::isnan(number) ? Limits::quiet_NaN() : static_cast<decltype(zero)>(number);
    std::memcpy(address, &stored, sizeof stored);
  });
}

void write_string(Run& run, std::pmr::string& variable, std::string_view text, Place place) {
  if (text.size() > variable.capacity() &&
      run.extras().memory.bytes() + text.size() > limits::machine_bytes)
    return fail(run, place,
                join("the machine's strings and events would pass the limit of ",
                     std::to_string(limits::machine_bytes >> 20), " MiB"));
  variable = text;
}

void write(Run& run, Index variable, Value value, Place place) {
  if (run.aborted()) return;
  const Slot& slot = run.program().slots[variable];
  if (slot.home == Home::script) {
    run.extras().script->set(ScriptHost(run, place), run.chart().variables[variable].name, value);
  } else if (!is_storable(value, slot.type, slot.storage)) {
    fail(run, place,
         join("'", name_of(run.program(), variable), "' ", why_unstorable(value, slot.type)));
  } else if (slot.binding != nullptr && slot.binding->read_only) {
    fail(run, place, join("'", slot.binding->name, "' is const in C++"));
  } else if (slot.home == Home::strings) {
    write_string(run, run.extras().strings[slot.offset], value.text(), place);
  } else if (slot.storage == Storage::string) {
    *static_cast<std::string*>(address_of(*run.instance, run.object, slot)) = value.text();
  } else {
    // An int has no negative zero.
    const double number = slot.type == Type::integer ? value.number() + 0.0 : value.number();
    store_number(address_of(*run.instance, run.object, slot), slot.storage, number);
  }
}

// Whether a chart that invoked this one has given the same bound member its initial value.
bool is_inherited(const Run& run, std::string_view name) {
  for (const Run* outer = run.parent; outer != nullptr; outer = outer->parent)
    if (outer->chart().variable_names.find(name) != no_index) return true;
  return false;
}

}  // namespace

bool is_storable(Value value, Type type, Storage storage) {
  if (!fits(value.type(), type)) return false;
  if (type != Type::integer) return true;
  return with_type(storage, [&](auto zero) {
    using Limits = std::numeric_limits<decltype(zero)>;
    return value.number() >=
               std::max(static_cast<double>(Limits::lowest()), -largest_exact_integer) &&
           value.number() <= std::min(static_cast<double>(Limits::max()), largest_exact_integer);
  });
}

std::string why_unstorable(Value value, Type type) {
  if (fits(value.type(), type))
    return join("cannot hold ", to_string(value), ", which is out of its range");
  return join("is ", a_type(type), " and cannot hold ", a_type(value.type()));
}

Value load(const Instance& instance, const void* object, Index variable) {
  const Slot& slot = instance.program->slots[variable];
  const Extras* const extras = instance.extras;
  if (slot.home == Home::script)
    return extras == nullptr || extras->script == nullptr
               ? Value()
               : extras->script->get(name_of(*instance.program, variable));
  if (slot.home == Home::strings)
    return extras == nullptr || extras->strings.empty()
               ? std::string_view()
               : std::string_view(extras->strings[slot.offset]);
  if (slot.home == Home::block ? instance.block == nullptr : object == nullptr) return {};
  const void* const address = address_of(instance, object, slot);
  if (slot.storage == Storage::string) return *static_cast<const std::string*>(address);
  return {slot.type, load_number(address, slot.storage)};
}

void store(Run& run, Index variable, Value value, Place place) {
  const std::vector<Variable>& variables = run.chart().variables;
  if (variable >= variables.size()) return write(run, variable, value, place);
  if (variables[variable].base != no_index) variable = variables[variable].base;
  const Index modified = variables[variable].feeds;
  if (modified == no_index || run.aborted()) return write(run, variable, value, place);

  // If the result does not fit the modified variable, the assignment is undone.
  const TextScope texts(run);
  Value before = load(*run.instance, run.object, variable);
  if (before.is_text()) before = run.keep(before.text());
  write(run, variable, value, place);
  const bool explaining = std::exchange(run.explaining, false);
  write(run, modified, evaluate(run, variables[modified].formula), place);
  run.explaining = explaining;
  if (!std::exchange(run.failed, false)) return;
  write(run, variable, before, place);
  run.failed = true;
}

void refresh_modified_members(const Instance& instance, void* object) {
  const auto number_at = [&](Index offset) { return load_as<double>(instance.block, offset); };
  for (const ModifiedMember& member : instance.program->modified_members) {
    if (member.ready != no_index && number_at(member.ready) == 0) continue;
    Index source = member.base;
    for (const auto& [flag, value] : member.overrides)
      if (number_at(flag) != 0) source = value;
    void* const address = address_of(instance, object, member.slot);
    if (member.slot.storage == Storage::string) {
      if (instance.extras != nullptr && !instance.extras->strings.empty())
        *static_cast<std::string*>(address) = instance.extras->strings[source];
      continue;
    }
    double number = number_at(source);
    if (source == member.base) {
      for (const Index term : member.terms) number += number_at(term);
      for (const Index factor : member.factors) number *= number_at(factor);
    }
    const Type type = member.slot.type;
    if (type != Type::integer || is_storable({type, number}, type, member.slot.storage))
      store_number(address, member.slot.storage, number);
  }
}

void assign(Run& run, const Expr& location, Value value) {
  if (run.aborted()) return;
  if (location.op == Op::variable) return store(run, location.index, value, location.place);
  run.extras().script->assign(ScriptHost(run, location.place), location, value);
}

void initialize(Run& run, Index index) {
  const Variable& variable = run.chart().variables[index];
  const Slot& slot = run.program().slots[index];
  const bool starting = run.event_index == no_index && run.message != nullptr;
  const Value passed = starting ? run.message->find(Tag::field, variable.name) : Value();
  if (passed.type() != Type::none) return store(run, index, passed, variable.place);

  const bool kept =
      variable.initial_value.absent() ||
      (slot.binding != nullptr && (slot.binding->read_only || is_inherited(run, variable.name)));
  if (kept) {
    if (variable.base != no_index)
      store(run, index, load(*run.instance, run.object, index), variable.place);
  } else if (slot.home == Home::script && variable.initial_value.is_script()) {
    run.extras().script->set(ScriptHost(run, variable.initial_value.place), variable.name,
                             variable.initial_value);
  } else {
    store(run, index, evaluate(run, variable.initial_value), variable.place);
  }
}

}  // namespace strata::detail
