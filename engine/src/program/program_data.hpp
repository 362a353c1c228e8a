// What linking makes of a chart: where each variable lives, which hooks each state has, and how a
// machine's memory is laid out. All machines of a program share it.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "events/number_field.hpp"
#include "planner/planner.hpp"
#include "program/hook.hpp"
#include "program/instruction.hpp"
#include "program/script.hpp"

namespace strata::detail::inline linker {
class Family;
}
namespace strata::detail::inline plan {
class PlanCache;
}

namespace strata::detail::inline program {

enum class Home : std::uint8_t {
  object,     // a bound member, at byte `offset`
  block,      // at byte `offset`: a double, or for an int a PackedNumber
  located,    // bound through `binding->locate`
  accessors,  // bound through `binding->get` and `binding->set`
  strings,    // `Extras::strings[offset]`
  script,
  outer,  // variable `offset` of the chart that invoked this one
};

/// Where a variable lives.
struct VariableSlot {
  Home home = Home::block;
  Storage storage = Storage::f64;
  Type type = Type::any;
  std::uint32_t offset = 0;
  const VariableBinding* binding = nullptr;
  Type declared = type;  // the handle or the enum, where `type` is the int that stands for it
};

/// Where a history with game:timers="resume" keeps the times of the states that it recorded.
struct Pause {
  Index history = 0;
  Index first_word = 0;
  Index end_word = 0;
};

/// A machine's block is an array of words that holds all its state of fixed size. This says which
/// words hold what. It begins with a word for each lane but the root's: the time at which the
/// lane's state was entered, which means nothing while it has none. A part that the chart has no
/// use for is no_index.
struct Layout {
  static Index stamp(const State& state) { return state.lane - 1; }

  Index random = no_index;  // the state of Math.random()
  /// An alarm is two words: its deadline and its whole duration, both 0 when it is disarmed. The
  /// game:afters of states that share a lane share their words too.
  Index first_alarm = 0;
  Index end_alarm = 0;
  /// The words of the pauses follow. Each lane has one for its state's age, and two for each
  /// game:after: what remains of it, and its whole duration.
  Index end_pause = 0;
  std::vector<Pause> pauses;               // in order of history
  std::vector<Index> paused_words_before;  // by lane: what all earlier lanes would take
  std::vector<Index> deadlines;            // by alarm
  std::vector<std::uint64_t> initial;      // the whole block before the start
  std::vector<std::uint64_t> value_bits;  // for each word, those that are not a behaviour's padding

  static Operand time_operand(Index word) {
    return {Form::block, Storage::i64, word * Index{sizeof(std::uint64_t)}};
  }
  Operand alarm_operand(Index alarm) const { return time_operand(deadlines[alarm]); }
};

/// One state's copy of a behaviour's data in the block.
struct BehaviourData {
  Index state = 0;
  const BehaviourBinding* binding = nullptr;
  Index word = 0;
};

/// A hook that is called on per-machine data instead of on a shared closure.
struct DataHook {
  HookCall function = nullptr;
  Index word = 0;
};

/// A bound variable that states modify. A member that differs from its copy was written directly.
struct ModifiedMember {
  Index variable = 0;
  VariableSlot copy;             // in the machine: what it last wrote to the member
  Index word_offset = no_index;  // of a member of four bytes, which is compared by its bits
};

struct LinkedState {
  std::vector<Hook> hooks;  // sorted by kind
  std::array<std::uint16_t, 6> first_hook{};
  bool has_eventless = false;
  bool has_polled = false;    // an eventless transition that is not on a game:after alone
  bool watches_time = false;  // a guard that is polled reads Elapsed()

  std::span<const Hook> hooks_of(HookKind kind) const {
    const auto at = static_cast<std::size_t>(kind);
    return {hooks.data() + first_hook[at], hooks.data() + first_hook[at + 1]};
  }
};

/// What `link` was given. Charts that are invoked later are linked with it too.
struct Linkage {
  Chart root;
  BindingSet bindings;
  LinkOptions options;
  /// How many machines and crowds have been given a seed. A relinked program counts on.
  std::shared_ptr<std::atomic<std::uint64_t>> seeded;
  /// Whether a chart that was linked along with the root uses a binding; as `Family::used`.
  std::vector<bool> used_by_others;

  const Handler* handler(HandlerKind kind, std::string_view name) const;
};

/// What a variable with game:kind="shared" is in the charts above its own.
struct SharedVariable {
  Index outer = no_index;  // the parent's variable; no_index if that is bound, as this one then is
  Ownership kind = Ownership::open;  // in the chart that owns it

  friend bool operator<(const SharedVariable& a, const SharedVariable& b) {
    return std::tie(a.outer, a.kind) < std::tie(b.outer, b.kind);
  }
};

/// What a chart's place below other charts means for its variables.
struct Ancestry {
  std::set<std::string_view> inherited;  // a chart above it has them, and gave them their values
  std::set<std::string_view>
      own;  // of those, the ones that its <invoke> passes: they are not bound
  std::map<std::string_view, SharedVariable> shared;

  friend bool operator<(const Ancestry& a, const Ancestry& b) {
    return std::tie(a.inherited, a.own, a.shared) < std::tie(b.inherited, b.own, b.shared);
  }
};

struct ProgramData {
  explicit ProgramData(Chart linked) : chart(&data_of(linked)), handle(std::move(linked)) {}

  /// For each event, its `EventId::bits` if it need not be kept after its call, or else bits that
  /// no id has.
  std::vector<std::uint64_t> plain_events;
  const ChartData* chart;
  bool has_timers = false;     // the chart can set one
  bool steps_quickly = false;  // it has no modified member, and no guard reads Elapsed()
  bool adopts_writes = false;  // it, or a chart that it invokes, may have modified members
  bool polls_elapsed = false;  // likewise, a state that watches the time
  bool reads_elapsed = false;  // some state watches the time
  bool notes_changes = false;  // a microstep may release a buffered event, or affect another chart
  bool rolls = false;          // of the root: it or a chart that it invokes may use Math.random()
  std::size_t object_bytes = 0;
  Chart handle;
  Family* family = nullptr;
  const Linkage* linkage = nullptr;
  std::pmr::memory_resource* memory = nullptr;

  Ancestry ancestry;
  std::vector<const ProgramData*> invoked;  // for each <invoke>; null unless its chart is known
  Layout layout;
  /// By the chart's index, then those that only scripts know. A null function is a stand-in.
  std::vector<VariableSlot> slots;
  std::vector<const FunctionBinding*> functions;
  std::vector<NumberedEnum> enums;
  Index string_count = 0;
  std::vector<ModifiedMember> modified_members;
  std::vector<Index> need_start_values;    // variables
  std::vector<Index> eventless_cooldowns;  // words of the block
  std::set<std::string_view> field_names;  // of `known_fields`
  /// By event. In a chart that declares none there is one list, of the fields that it reads.
  std::vector<std::vector<KnownField>> known_fields;
  std::vector<LinkedState> states;
  std::array<std::vector<Index>, 5> hook_lanes;  // by HookKind, ascending
  std::vector<BehaviourData> behaviour_data;
  std::deque<DataHook> data_hooks;
  std::vector<const Handler*> custom_handlers;
  std::unique_ptr<ScriptProgram> script;
  CodeBook code;
  std::shared_ptr<PlanCache> cache;

  // For snapshots and save files.
  std::uint64_t structure = 0;    // a hash of the tree of states
  std::uint64_t fingerprint = 0;  // a hash of all that gives meaning to a machine's state
  std::uint64_t lone_timers = 0;  // a hash of which guards are a timer alone; `wake` depends on it
  std::vector<VariableSlot> whole_numbers;  // the ints and bools of the block

  const LinkOptions& options() const { return linkage->options; }
  Conversion conversion(Type declared) const {
    return {declared, declared > Type::enumeration ? &enums[enum_position(declared)] : nullptr};
  }
  Conversion conversion_of(Index variable) const { return conversion(slots[variable].declared); }
  /// Who may write a declared variable, which for a shared one its owner says.
  Ownership kind_of(const Variable& variable) const {
    const auto outer = ancestry.shared.find(variable.name);
    return outer == ancestry.shared.end() ? variable.kind : outer->second.kind;
  }
  std::span<const Index> lanes_with(HookKind kind) const {
    return hook_lanes[static_cast<std::size_t>(kind)];
  }

  /// Whether an active state has one of the flags of LinkedState.
  bool any_has(bool LinkedState::*flag, ConstConfiguration configuration) const {
    return std::any_of(configuration.begin(), configuration.begin() + chart->lane_count,
                       [&](Index state) { return state != no_index && states[state].*flag; });
  }

  /// Visits the words of the alarms that hold back eventless transitions of the active states.
  template <class Visit>
  void for_each_alarm(ConstConfiguration configuration, Visit visit) const {
    for (const Index lane : chart->eventless_lanes) {
      if (configuration[lane] == no_index) continue;
      for (const Index alarm : chart->states[configuration[lane]].alarms)
        if (chart->stops_clock(alarm)) visit(layout.deadlines[alarm]);
    }
  }

  /// Visits the hooks of the active states in document order, while `visit` returns true.
  template <class Visit>
  void for_each_hook(ConstConfiguration configuration, HookKind kind, Visit visit) const {
    for (const Index lane : lanes_with(kind)) {
      if (configuration[lane] == no_index) continue;
      for (const Hook& hook : states[configuration[lane]].hooks_of(kind))
        if (!visit(hook)) return;
    }
  }
};

}  // namespace strata::detail::inline program
