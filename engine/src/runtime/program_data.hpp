// A chart with every name resolved to C++.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/plan_cache.hpp"
#include "runtime/script.hpp"

namespace strata::detail {

enum class Home : std::uint8_t {
  object,   // a bound member, at byte `offset`
  block,    // a double, at byte `offset`
  located,  // bound through `binding->locate`
  strings,  // `Extras::strings[offset]`
  script,
};

/// Where a variable lives.
struct Slot {
  Home home = Home::block;
  Storage storage = Storage::f64;
  Type type = Type::any;
  std::uint32_t offset = 0;
  const VariableBinding* binding = nullptr;
};

/// Which words of a machine's block hold what. A part that the chart has no use for is no_index.
struct Layout {
  Index wake = no_index;  // no alarm stops the clock before this; a hint, and not part of the state
  Index random = no_index;  // the state of Math.random()
  Index stamps = no_index;  // for each lane, when its state was entered; 0 for an empty lane
  Index alarms = no_index;  // for each alarm, its deadline and its whole duration; 0 when disarmed
  std::vector<std::uint64_t> initial;  // the whole block before the start

  Index deadline(Index alarm) const { return alarms + 2 * alarm; }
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

/// The formula of a bound variable that states modify, as the `Slot::offset` of each operand.
struct ModifiedMember {
  Slot slot;
  Index ready = no_index;  // see `Variable::ready`
  Index base = 0;
  std::vector<Index> terms;
  std::vector<Index> factors;
  std::vector<std::pair<Index, Index>> overrides;  // a flag and a value, in document order
};

struct LinkedState {
  std::vector<Hook> hooks;  // sorted by kind
  std::array<std::uint16_t, 6> first_hook{};
  bool has_eventless = false;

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

  const Handler* handler(HandlerKind kind, std::string_view name) const;
};

class Family;

struct ProgramData {
  explicit ProgramData(Chart linked) : chart(&linked.data()), handle(std::move(linked)) {}

  /// `EventId::bits` of the events that need not be kept after their call; never equal for the
  /// others.
  std::vector<std::uint64_t> plain_events;
  const ChartData* chart;
  bool has_timers = false;     // the chart can set one
  bool steps_plainly = false;  // no invoked chart or invariant needs a look in each step
  std::size_t object_bytes = 0;
  Chart handle;
  Family* family = nullptr;
  const Linkage* linkage = nullptr;
  std::pmr::memory_resource* memory = nullptr;

  Layout layout;
  /// By the chart's index, then those that only scripts know. A null function is a stand-in.
  std::vector<Slot> slots;
  std::vector<const FunctionBinding*> functions;
  Index string_count = 0;
  std::vector<Index> eventless_cooldowns;  // alarms
  std::vector<LinkedState> states;
  std::array<std::vector<Index>, 5> hook_lanes;  // by HookKind, ascending
  std::vector<BehaviourData> behaviour_data;
  std::deque<DataHook> data_hooks;
  std::vector<const Handler*> custom_handlers;
  std::unique_ptr<ScriptProgram> script;
  mutable std::optional<PlanCache> cache;

  // For snapshots and save files.
  std::uint64_t structure = 0;    // a hash of the tree of states
  std::uint64_t fingerprint = 0;  // a hash of all that gives meaning to a machine's state
  std::vector<ModifiedMember> modified_members;
  std::vector<Slot> whole_numbers;  // the ints and bools of the block

  const LinkOptions& options() const { return linkage->options; }
  std::span<const Index> lanes_with(HookKind kind) const {
    return hook_lanes[static_cast<std::size_t>(kind)];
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

/// Owns the programs of a chart and of all the charts that were loaded with it.
class Family : public std::enable_shared_from_this<Family> {
 public:
  static Result<AnyProgram> link(const Chart& chart, const std::shared_ptr<const Linkage>& linkage);

  std::shared_ptr<const ProgramData> program_of(const ChartData& chart);
  /// Loads and links a chart that an <invoke> names while it runs. Recent ones are remembered.
  Result<AnyProgram> load(const ChartData& parent, std::string_view reference,
                          std::string_view text);

 private:
  std::shared_ptr<const Linkage> linkage_;
  std::unordered_map<const ChartData*, std::unique_ptr<ProgramData>> programs_;
  std::mutex mutex_;
  std::map<std::pair<const ChartData*, std::string>, AnyProgram> loaded_;
};

}  // namespace strata::detail
