// Rebuilds the states, timers, events and children of a machine.
#include "migrate/rebuild.hpp"

#include <set>

#include "base/text.hpp"
#include "crowd/chunk.hpp"
#include "machine/game_events.hpp"
#include "machine/invoking.hpp"
#include "migrate/matching.hpp"
#include "migrate/pauses.hpp"
#include "migrate/rebuild_data.hpp"
#include "run/activity.hpp"
#include "snapshot/state.hpp"

namespace strata::detail::inline migrate {
namespace {

std::size_t count_invocations(const NamedState& named) {
  std::size_t count = 0;
  for (const NamedInvocation& invoke : named.invokes)
    if (invoke.serial != 0)
      count += 1 + (invoke.chart.empty() ? 0 : count_invocations(invoke.chart[0]));
  return count;
}

class Rebuilder {
 public:
  Rebuilder(const NamedState& named, Instance& instance, Purpose purpose, TransferNotes& notes)
      : named_(named),
        instance_(instance),
        program_(*instance.program),
        chart_(*program_.chart),
        layout_(program_.layout),
        purpose_(purpose),
        notes_(notes) {}

  PendingWork run(std::size_t depth) {
    instance_.wake = 0;
    if (layout_.random != no_index) instance_.block[layout_.random] = named_.random.value_or(0);
    if (named_.fields != MachineFields()) extras().fields = named_.fields;
    if (named_.status == MachineStatus::stopped) instance_.node = program_.cache->stopped;
    if (has_configuration(named_.status)) {
      rebuild_states();
    } else if (!named_.states.empty()) {
      notes_.fail("it has active states, though the machine is not running");
    }
    if (notes_.failed()) return {};
    rebuild_events();
    if (named_.status != MachineStatus::unstarted)
      rebuild_data(named_, kept_, instance_, pending_, notes_);
    if (instance_.node->status == MachineStatus::running) {
      rebuild_alarms();
      rebuild_pauses(named_, instance_, notes_);
      rebuild_children(depth);
    }
    return std::move(pending_);
  }

 private:
  Extras& extras() { return extras_of(instance_); }

  // Unless the tree of states has changed, a save must describe a configuration exactly.
  void rebuild_states() {
    Survivors survivors = match_states(named_, chart_);
    const auto inexact = match_history(named_, chart_, survivors.configuration);
    std::vector<Index> whole = survivors.configuration;
    Planner planner;
    const auto& entries = planner.complete(chart_, whole, survivors.targets).entries;
    const State& top = chart_.states[whole[1]];
    const bool ends = entries.empty() && top.kind == StateKind::final;
    const bool finished = named_.status == MachineStatus::finished;
    const bool exact =
        survivors.has_all() && entries.empty() && inexact.empty() && ends == finished;
    if (named_.states.empty() ||
        (!exact && purpose_ == Purpose::save && named_.structure == program_.structure))
      return notes_.fail("it describes an illegal configuration" + first_misfit(survivors));

    report_losses(survivors, inexact);
    if (finished && !ends) {
      instance_.node = program_.cache->stopped;
      return notes_.lose("the machine is stopped, as the state it finished in no longer ends it");
    }
    const Node* const node = entries.empty() && !finished ? program_.cache->intern(whole) : nullptr;
    instance_.node = finished ? program_.cache->finished : node ? node : program_.cache->uncached;
    if (node == nullptr)
      extras().configuration.assign(survivors.configuration.begin(), survivors.configuration.end());
    for (std::size_t at = 0; at < survivors.kept.size(); ++at)
      if (survivors.kept[at] != no_index) stamp(survivors.kept[at], named_.states[at].elapsed);
    if (finished) return;
    if (!entries.empty()) pending_.configuration = std::move(whole);
    pending_.entries.assign(entries.begin(), entries.end());
    pending_.lost_states = !survivors.has_all();
    kept_ = std::move(survivors.kept);
    std::erase(kept_, no_index);
  }

  std::string first_misfit(const Survivors& survivors) const {
    for (std::size_t at = 0; at < survivors.kept.size(); ++at)
      if (survivors.kept[at] == no_index)
        return join(": '", named_.states[at].name, "' cannot be active in it");
    return {};
  }

  void report_losses(const Survivors& survivors, std::span<const NamedHistory* const> inexact) {
    for (std::size_t at = 0; at < survivors.kept.size() && !notes_.is_full(); ++at) {
      if (survivors.kept[at] != no_index) continue;
      const std::string& name = named_.states[at].name;
      const Index state = chart_.state_names.find(name);
      const auto& targets = survivors.targets;
      const char* const fate = state == no_index ? "is no longer in the chart"
                               : std::find(targets.begin(), targets.end(), state) != targets.end()
                                   ? "is entered again, as it is now final or has another behaviour"
                                   : "can no longer be active along with the others";
      notes_.lose(join("active state '", name, "' ", fate));
    }
    for (const NamedHistory* history : inexact)
      notes_.lose(join("the history of '", history->state, "' could not be kept as it was"));
  }

  void stamp(Index state, Duration elapsed) {
    if (elapsed.nanoseconds() > instance_.now)
      notes_.fail(join("'", chart_.states[state].name, "' is older than the clock"));
    instance_.block[Layout::stamp(chart_.states[state])] =
        static_cast<std::uint64_t>(instance_.now - elapsed.nanoseconds());
  }

  std::int64_t due(Duration remaining, Duration total) {
    if (remaining > total) notes_.fail("a timer has more time left than it began with");
    return instance_.now + remaining.nanoseconds();
  }

  bool starts_over(const NamedAlarm& saved, Index alarm) const {
    return alarm != no_index && chart_.repeats(alarm) &&
           (saved.remaining == Duration() || is_other_period(saved, chart_, alarm));
  }

  void rebuild_alarms() {
    const std::vector<Index> matches = match_alarms(named_.alarms, chart_);
    std::set<Index> matched(matches.begin(), matches.end());
    for (std::size_t at = 0; at < matches.size(); ++at) {
      const NamedAlarm& saved = named_.alarms[at];
      const std::int64_t deadline = due(saved.remaining, saved.total);
      const Index state = chart_.state_names.find(saved.state);
      const bool applies =
          saved.cooldown ||
          (state != no_index && is_active(chart_, configuration_of(instance_), state));
      if (starts_over(saved, matches[at])) {
        matched.erase(matches[at]);
        continue;
      }
      if (saved.remaining == Duration() || !applies) continue;
      if (matches[at] == no_index) {
        notes_.lose(join("a ",
                         saved.cooldown ? "game:cooldown"
                         : saved.every  ? "game:every"
                                        : "game:after",
                         " of '", saved.state,
                         "' was running, and its transition is no longer in the chart"));
        continue;
      }
      std::uint64_t* const words = instance_.block + layout_.deadlines[matches[at]];
      words[0] = static_cast<std::uint64_t>(deadline);
      words[1] = static_cast<std::uint64_t>(saved.total.nanoseconds());
    }
    for (const Index state : kept_)
      for (const ActionList& actions : chart_.states[state].on_entry) {
        const Arm* const arm = arm_in(actions);
        if (arm != nullptr && !matched.contains(arm->alarm)) pending_.actions.push_back(actions);
      }
  }

  PackedEvent message_for(const NamedEvent& event) {
    PackedEvent message(&extras().memory);
    message.reset(chart_, event.name, event.origin);
    const std::size_t files = chart_.sources->sources().size();
    for (const NamedPart& saved : event.parts) {
      Part part{saved.tag, saved.name, saved.value.value()};
      if (!is_sound(part) || part.name.size() > std::numeric_limits<std::uint16_t>::max())
        notes_.fail(join("event '", event.name, "' is damaged"));
      if (part.tag == PartKind::source && part.value.number() >= static_cast<double>(files))
        part.value = chart_.place.source;
      const Conversion conversion = field_conversion(program_, message.event, part.name);
      if (const std::optional<Value> held = conversion.inward(part.value))
        part.value = conversion.outward(*held);
      message.add(part.tag, part.value, part.name);
    }
    return message;
  }

  void rebuild_events() {
    const auto check = [&](bool added) {
      if (!added) notes_.fail("it holds more events than a machine can");
    };
    if (named_.last_event && chart_.keeps_event) extras().current = message_for(*named_.last_event);
    if (instance_.node->status > MachineStatus::running) return;
    for (const NamedEvent& event : named_.queued) check(extras().external.push(message_for(event)));
    if (instance_.node->status != MachineStatus::running) return;
    for (const NamedEvent& event : named_.raised) check(extras().internal.push(message_for(event)));
    for (const NamedEvent& event : named_.delayed)
      check(extras().timers.add(message_for(event), due(event.remaining, event.total),
                                event.total.nanoseconds()));
    std::set<Index> waiting;
    for (const NamedEvent& event : named_.buffered) {
      PackedEvent message = message_for(event);
      if (chart_.events[message.event].buffer > Duration() && waiting.insert(message.event).second)
        extras().buffered.push_back(
            {std::move(message), due(event.remaining, event.total), event.total.nanoseconds()});
      else
        notes_.lose(join("event '", event.name, "' was waiting, and is no longer buffered"));
    }
  }

  void rebuild_child(const NamedInvocation& saved, Index invoke, std::size_t depth) {
    const auto invoked = program_for(saved, program_, invoke);
    if (!invoked)
      return notes_.lose(join("the chart that '", saved.state, "' invoked no longer loads"));
    if (saved.type.empty() != (saved.chart.size() == 1) || depth >= limits::invoke_depth ||
        (*invoked != nullptr && saved.chart[0].status == MachineStatus::unstarted))
      return notes_.fail(join("an invocation of '", saved.state, "' is damaged"));
    Child& child =
        extras().children.wake_all().emplace_back(invoke, saved.serial, &extras().memory);
    copy_fields(child, saved);
    if (*invoked == nullptr) return;
    child.session.emplace(*invoked).instance.now = instance_.now;
    // In a save of version 1, a parameter with a bound name is the parent's variable.
    NamedState own = saved.chart[0];
    for (const std::string_view name : (*invoked)->ancestry.own)
      if (const auto outer = named_.variables.find(std::string(name));
          outer != named_.variables.end() &&
          (*invoked)->chart->variable_names.find(name) != no_index)
        own.variables.try_emplace(outer->first, NamedVariable{outer->second.held});
    pending_.children.push_back(
        Rebuilder(own, child.session->instance, purpose_, notes_).run(depth + 1));
    pending_.children.back().child = &child;
  }

  void rebuild_children(std::size_t depth) {
    InvokeNames unmatched = invokes_by_name(chart_, kept_);
    for (const NamedInvocation& saved : named_.invokes) {
      if (const auto found = unmatched.find({saved.state, saved.element});
          found != unmatched.end() && must_restart(saved, chart_.invokes[found->second])) {
        notes_.lose(join("an invocation of '", saved.state,
                         "' starts again, as what it is passed was edited"));
        continue;
      }
      const auto match = unmatched.extract({saved.state, saved.element});
      if (saved.serial == 0 || notes_.failed()) continue;
      if (!match.empty())
        rebuild_child(saved, match.mapped(), depth);
      else if (!saved.ended)
        notes_.lose(join("invocation '", saved.id, "' is no longer in the chart"));
    }
    for (const auto& added : unmatched) pending_.invokes.push_back(added.second);
    std::sort(pending_.invokes.begin(), pending_.invokes.end());
  }

  const NamedState& named_;
  Instance& instance_;
  const ProgramData& program_;
  const ChartData& chart_;
  const Layout& layout_;
  Purpose purpose_;
  TransferNotes& notes_;
  std::vector<Index> kept_;
  PendingWork pending_;
};

}  // namespace

Result<std::shared_ptr<const ProgramData>> program_for(const NamedInvocation& named,
                                                       const ProgramData& parent, Index invoke) {
  if (!named.type.empty()) return std::shared_ptr<const ProgramData>();
  const auto found = invoked_program(parent, parent.chart->invokes[invoke], named.source);
  if (!found) return found.diagnostics();
  return shared_data_of(*found);
}

PendingWork rebuild(const NamedState& named, MachineCore& core, Purpose purpose,
                    TransferNotes& notes) {
  if (count_invocations(named) > limits::invocations)
    notes.fail("it holds more invocations than a machine can");
  return Rebuilder(named, core.instance, purpose, notes).run(0);
}

}  // namespace strata::detail::inline migrate
