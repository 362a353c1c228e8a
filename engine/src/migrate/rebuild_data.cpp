#include "migrate/rebuild_data.hpp"

#include <cmath>
#include <cstring>
#include <set>

#include "base/text.hpp"
#include "chart/walk.hpp"
#include "code/variables.hpp"
#include "crowd/chunk.hpp"
#include "migrate/matching.hpp"
#include "program/storage.hpp"
#include "run/activity.hpp"
#include "strata/detail/adapters.hpp"

namespace strata::detail::inline migrate {
namespace {

class VariableRebuilder {
 public:
  VariableRebuilder(const NamedState& named, Instance& instance, PendingWork& pending,
                    TransferNotes& notes)
      : named_(named),
        instance_(instance),
        program_(*instance.program),
        chart_(*program_.chart),
        pending_(pending),
        notes_(notes) {
    if (named.script && program_.script != nullptr)
      for (const ScriptDatum& datum : *named.script) in_script_.insert(datum.name);
  }

  void run(std::span<const Index> states) {
    if (program_.string_count > 0) extras_of(instance_).strings.resize(program_.string_count);
    for (Index index = 0; index < chart_.declared_variables; ++index) rebuild_declared(index);
    for (const Index state : states)
      for (const Action& action : modifiers_of(chart_.states[state])) rebuild_operand(action);
    for (const auto& [name, value] : named_.variables)
      if (name.find('#') == std::string::npos && chart_.variable_names.find(name) == no_index &&
          !in_script_.contains(name))
        notes_.lose(join("variable '", name, "' is no longer in the chart"));
  }

 private:
  const NamedVariable* saved(Index variable) const {
    const auto found = named_.variables.find(chart_.variables[variable].name);
    return found == named_.variables.end() ? nullptr : &found->second;
  }

  bool was_edited(Index variable) const {
    const auto found = named_.expressions.find(chart_.variables[variable].name);
    return found != named_.expressions.end() && found->second != chart_.variables[variable].initial;
  }

  // JSON, and an edit of the chart, may have turned an int into a float. No value for what is none
  // of a handle or an enum.
  Value as_held(Index variable, const NamedVariable& kept) const {
    const VariableSlot& slot = program_.slots[variable];
    Value value = kept.held.value();
    if (slot.type == Type::integer && value.type() == Type::real &&
        std::floor(value.number()) == value.number())
      value = Value(slot.type, value.number());
    if (slot.declared == Type::string && value.type() == Type::enumeration) value = value.name();
    return program_.conversion_of(variable).inward(value).value_or(Value());
  }

  std::string why_not_held(Index variable, const NamedVariable& kept) const {
    const Conversion conversion = program_.conversion_of(variable);
    if (!conversion.inward(kept.held.value())) return conversion.why_refused(kept.held.value());
    return why_unstorable(as_held(variable, kept), program_.slots[variable].type);
  }

  bool holds(Index variable, Value value) const {
    const VariableSlot& slot = program_.slots[variable];
    return is_storable(value, slot.type, slot.storage);
  }

  // For a variable that the machine stores itself.
  void put(Index variable, Value value) { detail::put(instance_, program_.slots[variable], value); }

  // Under late binding, a variable is initialised when its state is first entered.
  bool rebuild_readiness(Index flag) {
    if (flag == no_index) return true;
    const std::string& name = chart_.variables[flag].name;
    const Index state = chart_.state_names.find(std::string_view(name).substr(0, name.rfind('#')));
    const bool ready = (saved(flag) != nullptr && saved(flag)->held.value().truth()) ||
                       is_active(instance_, state);
    put(flag, ready);
    return ready;
  }

  // Returns whether the variable has its value.
  bool restore(Index index, bool ready) {
    const Variable& variable = chart_.variables[index];
    const VariableSlot& slot = program_.slots[index];
    if (slot.home == Home::script && in_script_.contains(variable.name)) return true;
    const NamedVariable* const kept = saved(index);
    if (kept == nullptr || (slot.binding != nullptr && slot.binding->read_only)) return false;
    const bool modified = variable.base != no_index;
    if (kept->in_place && slot.binding != nullptr && !modified) return true;

    const Value value = as_held(index, *kept);
    if (!holds(modified ? variable.base : index, value)) {
      if (!was_edited(index))
        notes_.lose(join("variable '", variable.name, "' ", why_not_held(index, *kept)));
      return false;
    }
    if (modified) put(variable.base, value);
    if (slot.binding == nullptr && slot.home != Home::script && !modified)
      put(index, value);
    else if (ready || !modified || slot.binding == nullptr)
      pending_.stores.emplace_back(index, value);
    return true;
  }

  // A wounded enemy is not healed because its chart now starts it with more health.
  bool holds_old_initial_value(Index index) {
    if (saved(index) != nullptr && saved(index)->is_initial.has_value())
      return *saved(index)->is_initial;
    notes_.lose(
        join("the new initial value of '", chart_.variables[index].name,
             "' applies from the next start, as nothing tells whether it still holds the old one"));
    return false;
  }

  void rebuild_declared(Index index) {
    const Variable& variable = chart_.variables[index];
    if (program_.slots[index].home == Home::outer) return;
    const bool ready = rebuild_readiness(variable.ready);
    const bool restored = restore(index, ready);
    if (variable.use != no_index && !is_active(instance_, variable.use)) return;  // until its entry
    const bool tuned = ready && was_edited(index) && !variable.initial_value.absent() &&
                       (!restored || holds_old_initial_value(index));
    if (!ready || (restored && !tuned)) return;
    if (tuned) tuned_.insert(index);
    pending_.actions.push_back({{Initialize{index}, variable.place}});
  }

  // An operand keeps the value that it had on entry, unless it or a <data> it reads was edited.
  void rebuild_operand(const Action& action) {
    const auto& assignment = std::get<Assign>(action.what);
    const Index operand = assignment.location.index;
    bool stale = saved(operand) == nullptr || was_edited(operand);
    for_each_expr(assignment.value, [&](const Expr& expr) {
      stale = stale || (expr.op == Op::variable && tuned_.contains(expr.index));
    });
    const Value value = stale ? Value() : as_held(operand, *saved(operand));
    if (holds(operand, value))
      put(operand, value);
    else
      pending_.actions.push_back({action});
  }

  const NamedState& named_;
  Instance& instance_;
  const ProgramData& program_;
  const ChartData& chart_;
  PendingWork& pending_;
  TransferNotes& notes_;
  std::set<std::string_view> in_script_;
  std::set<Index> tuned_;
};

void rebuild_behaviours(const NamedState& named, Instance& instance, TransferNotes& notes) {
  if (named.behaviours.empty()) return;
  const ProgramData& program = *instance.program;
  using Key = std::pair<std::string_view, std::string_view>;
  std::multimap<Key, const BehaviourData*> free;
  for (const BehaviourData& data : program.behaviour_data)
    free.emplace(Key(program.chart->states[data.state].name, data.binding->name), &data);
  for (const NamedBehaviour& saved : named.behaviours) {
    const Key key(saved.state, saved.name);
    const auto match = free.lower_bound(key);
    const bool found = match != free.end() && match->first == key;
    if (found && match->second->binding->data_mask.size() == saved.bytes.size())
      std::memcpy(instance.block + match->second->word, saved.bytes.data(), saved.bytes.size());
    else
      notes.lose(join("the data of behaviour '", saved.name, "' in '", saved.state, "' ",
                      found ? "has another size now" : "has no place in the chart"));
    if (found) free.erase(match);
  }
}

void rebuild_script(const NamedState& named, Instance& instance, TransferNotes& notes) {
  const ProgramData& program = *instance.program;
  if (program.script == nullptr) {
    if (named.script) notes.lose("the data of scripts was dropped, as the chart has none now");
    return;
  }
  const std::vector<ScriptDatum> data = named.script.value_or(std::vector<ScriptDatum>());
  const auto& session = extras_of(instance).script = program.script->open();
  if (session == nullptr || !session->import_data(data))
    notes.fail("the data of its scripts is not JSON, or does not fit in their memory");
}

}  // namespace

void rebuild_data(const NamedState& named, std::span<const Index> states, Instance& instance,
                  PendingWork& pending, TransferNotes& notes) {
  rebuild_behaviours(named, instance, notes);
  rebuild_script(named, instance, notes);
  VariableRebuilder(named, instance, pending, notes).run(states);
}

}  // namespace strata::detail::inline migrate
