// Drafts the states, timers, events and children of a machine.
#include "snapshot/draft.hpp"

#include <set>

#include "chart/text.hpp"

namespace strata::detail {
namespace {

constexpr std::size_t most_losses = 100;

std::size_t count_invocations(const Image& image) {
  std::size_t count = 0;
  for (const InvokeImage& invoke : image.invokes)
    if (invoke.serial != 0)
      count += 1 + (invoke.chart.empty() ? 0 : count_invocations(invoke.chart[0]));
  return count;
}

class Drafter {
 public:
  Drafter(const Image& image, Instance& instance, Purpose purpose, Notes& notes)
      : image_(image),
        instance_(instance),
        program_(*instance.program),
        chart_(*program_.chart),
        layout_(program_.layout),
        purpose_(purpose),
        notes_(notes) {}

  Arrival run(std::size_t depth) {
    if (layout_.wake != no_index) instance_.block[layout_.wake] = 0;
    if (layout_.random != no_index) instance_.block[layout_.random] = image_.random.value_or(0);
    if (image_.serial != 0) extras().serial = image_.serial;
    if (image_.status == MachineStatus::stopped) instance_.node = program_.cache->stopped;
    if (has_configuration(image_.status)) {
      draft_states();
    } else if (!image_.states.empty()) {
      notes_.fail("it has active states, though the machine is not running");
    }
    if (notes_.failed()) return {};
    draft_events();
    if (image_.status != MachineStatus::unstarted)
      draft_data(image_, kept_, instance_, arrival_, notes_);
    if (instance_.node->status == MachineStatus::running) {
      draft_alarms();
      draft_children(depth);
    }
    return std::move(arrival_);
  }

 private:
  Extras& extras() { return extras_of(instance_); }

  // Unless the tree of states has changed, a save must describe a configuration exactly.
  void draft_states() {
    Survivors survivors = match_states(image_, chart_);
    const auto inexact = match_history(image_, chart_, survivors.configuration);
    std::vector<Index> whole = survivors.configuration;
    Planner planner;
    const auto& entries = planner.complete(chart_, whole, survivors.targets).entries;
    const State& top = chart_.states[whole[1]];
    const bool ends = entries.empty() && top.kind == StateKind::final;
    const bool finished = image_.status == MachineStatus::finished;
    const bool exact =
        survivors.has_all() && entries.empty() && inexact.empty() && ends == finished;
    if (image_.states.empty() ||
        (!exact && purpose_ == Purpose::save && image_.structure == program_.structure))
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
      if (survivors.kept[at] != no_index) stamp(survivors.kept[at], image_.states[at].elapsed);
    if (finished) return;
    if (!entries.empty()) arrival_.configuration = std::move(whole);
    arrival_.entries.assign(entries.begin(), entries.end());
    arrival_.lost_states = !survivors.has_all();
    kept_ = std::move(survivors.kept);
    std::erase(kept_, no_index);
  }

  std::string first_misfit(const Survivors& survivors) const {
    for (std::size_t at = 0; at < survivors.kept.size(); ++at)
      if (survivors.kept[at] == no_index)
        return join(": '", image_.states[at].name, "' cannot be active in it");
    return {};
  }

  void report_losses(const Survivors& survivors, std::span<const HistoryImage* const> inexact) {
    for (std::size_t at = 0; at < survivors.kept.size() && !notes_.is_full(); ++at) {
      if (survivors.kept[at] != no_index) continue;
      const std::string& name = image_.states[at].name;
      const Index state = chart_.state_names.find(name);
      const auto& targets = survivors.targets;
      const char* const fate = state == no_index ? "is no longer in the chart"
                               : std::find(targets.begin(), targets.end(), state) != targets.end()
                                   ? "is entered again, as it is now final or has another behaviour"
                                   : "can no longer be active along with the others";
      notes_.lose(join("active state '", name, "' ", fate));
    }
    for (const HistoryImage* history : inexact)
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

  void draft_alarms() {
    const std::vector<Index> matches = match_alarms(image_.alarms, chart_);
    const std::set<Index> matched(matches.begin(), matches.end());
    for (std::size_t at = 0; at < matches.size(); ++at) {
      const AlarmImage& saved = image_.alarms[at];
      const std::int64_t deadline = due(saved.remaining, saved.total);
      const Index state = chart_.state_names.find(saved.state);
      const bool applies =
          saved.cooldown ||
          (state != no_index && is_active(chart_, configuration_of(instance_), state));
      if (saved.remaining == Duration() || !applies) continue;
      if (matches[at] == no_index) {
        notes_.lose(join("a ", saved.cooldown ? "game:cooldown" : "game:after", " of '",
                         saved.state,
                         "' was running, and its transition is no longer in the chart"));
        continue;
      }
      std::uint64_t* const words = instance_.block + layout_.deadline(matches[at]);
      words[0] = static_cast<std::uint64_t>(deadline);
      words[1] = static_cast<std::uint64_t>(saved.total.nanoseconds());
    }
    for (const Index state : kept_)
      for (const Block& block : chart_.states[state].on_entry) {
        const Arm* const arm = block.empty() ? nullptr : std::get_if<Arm>(&block.front().what);
        if (arm != nullptr && !matched.contains(arm->alarm)) arrival_.blocks.push_back(block);
      }
  }

  Message message_for(const EventImage& event) {
    Message message(&extras().memory);
    message.reset(chart_, event.name, event.origin);
    const std::size_t files = chart_.sources->sources().size();
    for (const PartImage& saved : event.parts) {
      Part part{saved.tag, saved.name, saved.value.value()};
      if (!is_sound(part) || part.name.size() > std::numeric_limits<std::uint16_t>::max())
        notes_.fail(join("event '", event.name, "' is damaged"));
      if (part.tag == Tag::source && part.value.number() >= static_cast<double>(files))
        part.value = chart_.place.source;
      message.add(part.tag, part.value, part.name);
    }
    return message;
  }

  void draft_events() {
    const auto check = [&](bool added) {
      if (!added) notes_.fail("it holds more events than a machine can");
    };
    if (image_.last_event && chart_.keeps_event) extras().current = message_for(*image_.last_event);
    if (instance_.node->status > MachineStatus::running) return;
    for (const EventImage& event : image_.queued) check(extras().external.push(message_for(event)));
    if (instance_.node->status != MachineStatus::running) return;
    for (const EventImage& event : image_.raised) check(extras().internal.push(message_for(event)));
    for (const EventImage& event : image_.delayed)
      check(extras().timers.add(message_for(event), due(event.remaining, event.total),
                                event.total.nanoseconds()));
    std::set<Index> waiting;
    for (const EventImage& event : image_.buffered) {
      Message message = message_for(event);
      if (chart_.events[message.event].buffer > Duration() && waiting.insert(message.event).second)
        extras().buffered.push_back(
            {std::move(message), due(event.remaining, event.total), event.total.nanoseconds()});
      else
        notes_.lose(join("event '", event.name, "' was waiting, and is no longer buffered"));
    }
  }

  void draft_child(const InvokeImage& saved, Index invoke, std::size_t depth) {
    const auto invoked = program_for(saved, program_, invoke);
    if (!invoked)
      return notes_.lose(join("the chart that '", saved.state, "' invoked no longer loads"));
    if (saved.type.empty() != (saved.chart.size() == 1) || depth >= limits::invoke_depth ||
        (*invoked != nullptr && saved.chart[0].status == MachineStatus::unstarted))
      return notes_.fail(join("an invocation of '", saved.state, "' is damaged"));
    Child& child = extras().children.emplace_back(invoke, saved.serial, &extras().memory);
    child.ended = saved.ended;
    child.id = saved.id;
    child.type = saved.type;
    child.source = saved.source;
    if (*invoked == nullptr) return;
    child.session.emplace(*invoked).instance.now = instance_.now;
    // In a save of version 1, a parameter with a bound name is the parent's variable.
    Image own = saved.chart[0];
    for (const std::string_view name : (*invoked)->ancestry.own)
      if (const auto outer = image_.variables.find(std::string(name));
          outer != image_.variables.end() &&
          (*invoked)->chart->variable_names.find(name) != no_index)
        own.variables.try_emplace(outer->first, VariableImage{outer->second.held});
    arrival_.children.push_back(
        Drafter(own, child.session->instance, purpose_, notes_).run(depth + 1));
    arrival_.children.back().child = &child;
  }

  void draft_children(std::size_t depth) {
    InvokeNames unmatched = invokes_by_name(chart_, kept_);
    for (const InvokeImage& saved : image_.invokes) {
      if (const auto found = unmatched.find({saved.state, saved.element});
          found != unmatched.end() && must_restart(saved, chart_.invokes[found->second])) {
        notes_.lose(join("an invocation of '", saved.state,
                         "' starts again, as what it is passed was edited"));
        continue;
      }
      const auto match = unmatched.extract({saved.state, saved.element});
      if (saved.serial == 0 || notes_.failed()) continue;
      if (!match.empty())
        draft_child(saved, match.mapped(), depth);
      else if (!saved.ended)
        notes_.lose(join("invocation '", saved.id, "' is no longer in the chart"));
    }
    for (const auto& added : unmatched) arrival_.invokes.push_back(added.second);
    std::sort(arrival_.invokes.begin(), arrival_.invokes.end());
  }

  const Image& image_;
  Instance& instance_;
  const ProgramData& program_;
  const ChartData& chart_;
  const Layout& layout_;
  Purpose purpose_;
  Notes& notes_;
  std::vector<Index> kept_;
  Arrival arrival_;
};

}  // namespace

bool Notes::is_full() const { return losses_.size() > most_losses; }

void Notes::lose(std::string what) {
  if (is_full() || std::find(losses_.begin(), losses_.end(), what) != losses_.end()) return;
  losses_.push_back(losses_.size() < most_losses ? std::move(what) : "more could not be kept");
}

void Notes::fail(std::string why) {
  if (!failed()) error_ = std::move(why);
}

std::vector<Diagnostic> Notes::diagnostics(std::string_view error_code) const {
  if (failed()) return {{.file = file_, .code = std::string(error_code), .message = error_}};
  std::vector<Diagnostic> warnings;
  warnings.reserve(losses_.size());
  for (const std::string& loss : losses_)
    warnings.push_back(
        {.file = file_, .severity = Severity::warning, .code = "not-kept", .message = loss});
  return warnings;
}

Result<std::shared_ptr<const ProgramData>> program_for(const InvokeImage& image,
                                                       const ProgramData& parent, Index invoke) {
  if (!image.type.empty()) return std::shared_ptr<const ProgramData>();
  const auto found = invoked_program(parent, parent.chart->invokes[invoke], image.source);
  if (!found) return found.diagnostics();
  return found->shared_data();
}

Arrival draft(const Image& image, Core& core, Purpose purpose, Notes& notes) {
  if (count_invocations(image) > limits::invocations)
    notes.fail("it holds more invocations than a machine can");
  return Drafter(image, core.instance, purpose, notes).run(0);
}

}  // namespace strata::detail
