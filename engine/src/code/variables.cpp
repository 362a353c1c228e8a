#include "code/variables.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/integers.hpp"
#include "base/text.hpp"
#include "code/evaluator.hpp"
#include "code/script_host.hpp"

namespace strata::detail::inline code {
namespace {

void* address_of(const Instance& instance, const void* object, const VariableSlot& slot) {
  STRATA_ASSERT(slot.home <= Home::located);
  STRATA_ASSERT(slot.home != Home::block ||
                slot.offset < instance.program->layout.initial.size() * 8);
  void* const base = slot.home == Home::block ? instance.block : const_cast<void*>(object);
  return slot.home == Home::located ? slot.binding->locate(base)
                                    : static_cast<std::byte*>(base) + slot.offset;
}

std::string_view name_of(const ProgramData& program, Index variable) {
  const VariableBinding* const binding = program.slots[variable].binding;
  if (binding != nullptr) return binding->name;
  const Variable& own = program.chart->variables[variable];
  return own.part_of == no_index ? own.name : program.chart->variables[own.part_of].name;
}

[[gnu::always_inline]] inline void store_number(void* address, const VariableSlot& slot,
                                                Value value) {
  const auto put = [&](const auto& stored) { std::memcpy(address, &stored, sizeof stored); };
  if (slot.storage == Storage::f64 && slot.type == Type::integer) return put(PackedNumber(value));
  with_type(slot.storage, [&]<class M>(M /*zero*/) {
    if constexpr (std::is_integral_v<M>)
      put(static_cast<M>(value.integer()));
    else
      put(as_stored<M>(value.number()));
  });
}

Value load_slot(const Instance& instance, const void* object, const VariableSlot& slot) {
  const Extras* const extras = instance.extras;
  if (slot.home == Home::strings)
    return extras == nullptr || extras->strings.empty()
               ? std::string_view()
               : std::string_view(extras->strings[slot.offset]);
  if (slot.home == Home::block ? instance.block == nullptr : object == nullptr) return {};
  if (slot.home == Home::accessors) return slot.binding->get(object);
  const void* const address = address_of(instance, object, slot);
  if (slot.storage == Storage::string) return *static_cast<const std::string*>(address);
  if (slot.storage != Storage::f64)
    return with_type(slot.storage,
                     [&]<class M>(M /*zero*/) { return Value(load_as<M>(address, 0)); });
  if (slot.type == Type::integer) return load_as<PackedNumber>(address, 0).value(slot.type);
  return {slot.type, load_as<double>(address, 0)};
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
  const VariableSlot& slot = run.program().slots[variable];
  if (slot.home == Home::outer) {
    store(*run.parent, slot.offset, value, place);
    if (const PendingFailure failure = run.parent->failure.take()) fail(run, place, failure->cause);
  } else if (slot.home == Home::script) {
    run.extras().script->set(ScriptHost(run, place), run.chart().variables[variable].name, value);
  } else if (!is_storable(value, slot.type, slot.storage)) {
    fail(run, place,
         join("'", name_of(run.program(), variable), "' ", why_unstorable(value, slot.type)));
  } else if (slot.binding != nullptr && slot.binding->read_only) {
    fail(run, place, join("'", slot.binding->name, "' is const in C++"));
  } else if (slot.home == Home::accessors) {
    slot.binding->set(run.object, value);
  } else if (slot.home == Home::strings) {
    write_string(run, run.extras().strings[slot.offset], value.text(), place);
  } else if (slot.storage == Storage::string) {
    *static_cast<std::string*>(address_of(*run.instance, run.object, slot)) = value.text();
  } else {
    store_number(address_of(*run.instance, run.object, slot), slot, value);
  }
}

const ModifiedMember* find_member(const ProgramData& program, Index variable) {
  const auto& members = program.modified_members;
  const auto found =
      std::partition_point(members.begin(), members.end(),
                           [&](const ModifiedMember& one) { return one.variable < variable; });
  return found != members.end() && found->variable == variable ? &*found : nullptr;
}

[[gnu::noinline]] bool differs(const Instance& instance, const void* object,
                               const ModifiedMember& member) {
  const ProgramData& program = *instance.program;
  const Index ready = program.chart->variables[member.variable].ready;
  if (ready != no_index && !load(instance, object, ready).truth()) return false;
  const Value now = load_slot(instance, object, program.slots[member.variable]);
  const Value before = load_slot(instance, object, member.copy);
  return now != before && !(std::isnan(now.number()) && std::isnan(before.number()));
}

bool was_written(const Instance& instance, const void* object, const ModifiedMember& member) {
  if (member.word_offset != no_index &&
      load_as<std::uint32_t>(object, member.word_offset) ==
          load_as<std::uint32_t>(instance.block, member.copy.offset))
    return false;
  return differs(instance, object, member);
}

// Writes the base or an operand. If the result does not fit the modified variable, that is undone.
void write_part(Run& run, Index part, Value value, Place place) {
  const std::vector<Variable>& variables = run.chart().variables;
  const Index modified = variables[part].part_of;
  STRATA_ASSERT(modified < run.chart().declared_variables);
  const TextScope texts(run);
  Value before = load(*run.instance, run.object, part);
  if (before.is_text()) before = run.keep(before.text());
  write(run, part, value, place);
  write(run, modified, evaluate(run, variables[modified].formula), place);
  const PendingFailure failure = run.failure.take();
  if (failure) write(run, part, before, place);
  if (const ModifiedMember* const member = find_member(run.program(), modified))
    put(*run.instance, member->copy, load(*run.instance, run.object, modified));
  run.failure = failure;
}

void rebase(Run& run, const ModifiedMember& member) {
  if (!was_written(*run.instance, run.object, member)) return;
  const Variable& variable = run.chart().variables[member.variable];
  write_part(run, variable.base, load(*run.instance, run.object, member.variable), variable.place);
}

}  // namespace

Value load(const Instance& instance, const void* object, Index variable) {
  STRATA_ASSERT(variable < instance.program->slots.size());
  const VariableSlot& slot = instance.program->slots[variable];
  const Extras* const extras = instance.extras;
  if (slot.home == Home::script)
    return extras == nullptr || extras->script == nullptr
               ? Value()
               : extras->script->get(name_of(*instance.program, variable));
  if (slot.home != Home::outer) return load_slot(instance, object, slot);
  STRATA_ASSERT(instance.run != nullptr && instance.run->parent != nullptr);
  return load(*instance.run->parent->instance, object, slot.offset);
}

Value load_for_game(const Instance& instance, const void* object, Index variable) {
  return instance.program->conversion_of(variable).outward(load(instance, object, variable));
}

void store_from_game(Run& run, Index variable, Value value, Place place) {
  const Conversion conversion = run.program().conversion_of(variable);
  if (const std::optional<Value> held = conversion.inward(value))
    return store(run, variable, *held, place);
  fail(run, place,
       join("'", name_of(run.program(), variable), "' ", conversion.why_refused(value)));
}

Value load_base(const Instance& instance, const void* object, Index variable) {
  const Index base = instance.program->chart->variables[variable].base;
  const ModifiedMember* const member = find_member(*instance.program, variable);
  const bool is_own_base =
      base == no_index || (member != nullptr && was_written(instance, object, *member));
  return load(instance, object, is_own_base ? variable : base);
}

void put(Instance& instance, const VariableSlot& slot, Value value) {
  STRATA_ASSERT(slot.home == Home::block || slot.home == Home::strings);
  if (slot.home == Home::strings)
    instance.extras->strings[slot.offset] = value.text();
  else
    store_number(address_of(instance, nullptr, slot), slot, value);
}

void store(Run& run, Index variable, Value value, Place place) {
  if (run.aborted()) return;
  const std::vector<Variable>& variables = run.chart().variables;
  if (variable >= variables.size()) return write(run, variable, value, place);
  if (variables[variable].base != no_index) variable = variables[variable].base;
  const Index modified = variables[variable].part_of;
  if (modified == no_index) return write(run, variable, value, place);
  const ModifiedMember* const member = find_member(run.program(), modified);
  if (member != nullptr && variable != variables[modified].base) rebase(run, *member);
  if (!run.failure) write_part(run, variable, value, place);
}

bool has_direct_writes(const Instance& instance, const void* object) {
  const auto& members = instance.program->modified_members;
  return instance.node->status == MachineStatus::running &&
         std::any_of(members.begin(), members.end(), [&](const ModifiedMember& member) {
           return was_written(instance, object, member);
         });
}

void adopt_direct_writes(Run& run) {
  if (run.halted() || run.program().modified_members.empty() ||
      !has_direct_writes(*run.instance, run.object))
    return;
  for (const ModifiedMember& member : run.program().modified_members) {
    if (run.halted()) return;
    rebase(run, member);
    raise_failure(run);
  }
}

void assign(Run& run, const Expr& location, Value value) {
  if (run.aborted()) return;
  if (location.op == Op::variable) return store(run, location.index, value, location.place);
  run.extras().script->assign(ScriptHost(run, location.place), location, value);
}

void initialize(Run& run, Index index) {
  STRATA_ASSERT(index < run.chart().declared_variables);
  const Variable& variable = run.chart().variables[index];
  const VariableSlot& slot = run.program().slots[index];
  const bool starting = run.event_index == no_index && run.message != nullptr;
  const Value passed = starting ? run.message->find(PartKind::field, variable.name) : Value();
  const bool is_shared = run.program().ancestry.shared.contains(variable.name);
  if (passed.type() != Type::none && !is_shared)
    return store_from_game(run, index, passed, variable.place);

  const bool kept =
      variable.initial_value.absent() || is_shared ||
      (slot.binding != nullptr &&
       (slot.binding->read_only || run.program().ancestry.inherited.contains(variable.name)));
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

}  // namespace strata::detail::inline code
