#include "machine/game_events.hpp"

#include <array>

#include "base/text.hpp"
#include "machine/operations.hpp"
#include "run/logging.hpp"

namespace strata::detail::inline machine {
namespace {

void note_ignored(const EventFilter& filter, Index event) {
  if (event % EventFilter::bits + EventFilter::bits < filter.count) return;
  const std::uint64_t bit = EventFilter::bit_for(event);
  if ((filter.ignored.load(std::memory_order_relaxed) & bit) == 0)
    filter.ignored.fetch_or(bit, std::memory_order_relaxed);
}

[[gnu::noinline]] Outcome finish_event(Run& run) {
  if (run.to_do.any || run.halted()) [[unlikely]] {
    settle(run, true);
  } else if (run.instance->node->has_eventless) {
    Frame frame(run);
    come_to_rest(frame, decide_for(frame, no_index));
  }
  return close(run);
}

[[gnu::noinline]] Outcome take_slowly(Frame& frame, const Decision* decision) {
  if (frame.fork == nullptr) notify(frame.run, &Observer::on_call);
  microstep_slowly(frame, frame.run.event_index, decision);
  return finish_event(frame.run);
}

// Takes an event that is not needed after this call, as most are not.
[[gnu::always_inline]] inline Outcome take_plain(Instance& instance, void* object, Index event,
                                                 const PackedEvent* message,
                                                 const NumberField* fields) {
  STRATA_ASSERT(instance.node->status == MachineStatus::running);
  STRATA_ASSERT(event < instance.program->chart->events.size());
  const Node& node = *instance.node;
  const Decision* decision = node.event_edge(event).load(std::memory_order_acquire);
  if (decision == node.nothing) [[unlikely]]
    return note_ignored(node.filter, event), Outcome::ok;
  Run run(instance, object);
  run.event_index = event;
  run.message = message;
  run.fields = fields;
  if (!is_at(decision, DecisionKind::plan)) {
    Frame frame(run);
    decision = decide(frame, decision);
    if (decision == nullptr || decision->kind > DecisionKind::plan) [[unlikely]]
      return take_slowly(frame, decision);
  } else if (const Plan& plan = static_cast<const Leaf*>(decision)->plan;
             plan.calls.empty() && plan.next == &node && !node.has_eventless) [[unlikely]] {
    note_ignored(node.filter, event);
  }
  const Node* next = &node;
  if (decision->kind == DecisionKind::plan) {
    const Leaf& leaf = *static_cast<const Leaf*>(decision);
    next = leaf.plan.next;
    execute(run, leaf.plan, leaf.calls());
  }
  if (run.to_do.any || run.halted() || next->has_eventless) [[unlikely]]
    return finish_event(run);
  run.complete();
  return Outcome::ok;
}

constexpr std::size_t most_number_fields = 8;
constexpr std::size_t most_fields_searched = 32;

// As `copy_numbers`, for a payload with a vector, a handle or a value of an enum.
[[gnu::noinline]] bool copy_converted(std::span<const KnownField> known, Payload payload,
                                      NumberField* out) {
  const NumberField* const end = out + most_number_fields;
  for (const auto& [name, value] : payload) {
    const std::size_t parts = dimensions(value.type());
    for (std::size_t axis = 0; axis < std::max<std::size_t>(parts, 1); ++axis) {
      const auto is_it = [&, whole = name](const KnownField& field) {
        if (parts == 0) return same_name(field.name, whole);
        return field.name.size() == whole.size() + 2 && field.name.back() == "xyz"[axis] &&
               field.name[whole.size()] == '.' &&
               same_name(field.name.substr(0, whole.size()), whole);
      };
      const auto match = std::find_if(known.begin(), known.end(), is_it);
      if (match == known.end() || out == end) return false;
      const std::optional<Value> held =
          match->conversion.inward(parts == 0 ? value : value.part(axis));
      if (!held || held->type() >= Type::string ||
          !fits(held->type(), held_as(match->conversion.type)))
        return false;
      *out++ = {&*match, match->name.data(), PackedNumber(*held), held->type()};
    }
    // A vec2 must not pass for a vec3.
    if (parts == 2 && out[-1].known != &known.back() && out[-1].known[1].name == part_name(name, 2))
      return false;
  }
  out->known = nullptr;
  return true;
}

// False if the payload is not a few numbers that the event is known to have.
[[gnu::always_inline]] inline bool copy_numbers(const ProgramData& program, Index event,
                                                Payload payload, NumberField* out) {
  const std::vector<KnownField>& known =
      program.known_fields[program.known_fields.size() > 1 ? event : 0];
  if (payload.size() > most_number_fields || known.size() > most_fields_searched) return false;
  NumberField* const first = out;
  for (const auto& [name, value] : payload) {
    auto match = known.begin();
    while (match != known.end() && !same_name(match->name, name)) ++match;
    if (match == known.end() || value.type() >= Type::string ||
        !fits(value.type(), match->conversion.type)) [[unlikely]]
      return copy_converted(known, payload, first);
    *out++ = {&*match, match->name.data(), PackedNumber(value), value.type()};
  }
  out->known = nullptr;
  return true;
}

// Takes an event that the chart may look at again later. `write` fills in its message.
template <class Write>
Outcome take_kept(Instance& instance, void* object, Index event, const Write& write) {
  const ProgramData& program = *instance.program;
  if (instance.node->ignores(event) && !program.adopts_writes && instance.node->is_plain &&
      program.chart->events[event].buffer == Duration()) {
    Extras& extras = extras_of(instance);
    write(extras.current);
    ++extras.event_count;
    return Outcome::ok;
  }
  return perform(instance, object, [&](Run& run) {
    write(run.extras().current);
    take_external(run);
    settle(run, true);
  });
}

[[gnu::noinline]] Outcome send_as_message(Instance& instance, void* object, EventRef event,
                                          Payload payload) {
  StackArena arena(instance.program->memory);
  PackedEvent message(arena.get());
  return make_message(instance, event, payload, message) ? send(instance, object, message)
                                                         : Outcome::refused;
}

[[gnu::noinline]] Outcome send_kept(Instance& instance, void* object, const EventRef& event,
                                    Index index, Payload payload) {
  if (!payload.empty() || instance.run != nullptr ||
      status_of(instance) != MachineStatus::running || index == no_index ||
      !instance.program->chart->is_sendable(index))
    return send_as_message(instance, object, event, payload);
  return take_kept(instance, object, index,
                   [&](PackedEvent& current) { current.reset(index, Origin::game); });
}

}  // namespace

bool make_message(const Instance& instance, EventRef event, Payload payload, PackedEvent& message) {
  const ProgramData& program = *instance.program;
  const ChartData& chart = *program.chart;
  const Index index = chart.event_names.find(event);
  if (index == no_index && event.name.empty()) {
    refuse(instance, "unknown-event",
           "an event was sent that has no name, or whose id this chart does not have");
    return false;
  }
  const std::string_view name = index == no_index ? event.name : chart.events[index].name;
  if (const auto problem = index == no_index ? program.handle.check_event(name, payload)
                                             : chart.check_event(index, payload)) {
    refuse(instance, "bad-event", *problem);
    return false;
  }
  if (index == no_index) {
    message.reset(chart, name, Origin::game);
  } else {
    message.reset(index, Origin::game);
  }
  for (const auto& [field, value] : payload) {
    const Conversion conversion = field_conversion(program, index, field);
    const std::optional<Value> held = conversion.inward(value);
    if (!held)
      return refuse(
                 instance, "bad-event",
                 join("field '", field, "' of event '", name, "' ", conversion.why_refused(value))),
             false;
    message.add(field.empty() ? PartKind::content : PartKind::field, conversion.outward(*held),
                field);
  }
  return true;
}

Conversion field_conversion(const ProgramData& program, Index event, std::string_view field) {
  if (event == no_index) return {};
  for (const Parameter& parameter : program.chart->events[event].parameters)
    if (stands_for_int(parameter.type) && parameter.name == field)
      return program.conversion(parameter.type);
  return {};
}

Outcome send(Instance& instance, void* object, const PackedEvent& message) {
  Run* const busy = instance.run;
  const RunState state = busy == nullptr ? RunState::going : busy->state();
  const bool will_start =
      status_of(instance) == MachineStatus::unstarted || state == RunState::restarting;
  if (!will_start && (status_of(instance) != MachineStatus::running || state == RunState::stopped))
    return Outcome::ok;
  if (busy != nullptr) {
    enqueue(*busy, busy->extras().external, message);
    return busy->ran_away() ? Outcome::runaway : Outcome::ok;
  }
  if (will_start) {
    if (extras_of(instance).external.push(message)) return Outcome::ok;
    return refuse(instance, "queue-full", "too many events were sent before start");
  }
  if (is_plain(*instance.program, message.event))
    return take_plain(instance, object, message.event, &message, nullptr);
  return take_kept(instance, object, message.event,
                   [&](PackedEvent& current) { current = message; });
}

Outcome send_plain(Instance& instance, void* object, Index event) {
  return take_plain(instance, object, event, nullptr, nullptr);
}

Outcome send_plain(Instance& instance, void* object, Index event, Payload payload) {
  std::array<NumberField, most_number_fields + 1> fields;
  if (copy_numbers(*instance.program, event, payload, fields.data())) [[likely]]
    return take_plain(instance, object, event, nullptr, fields.data());
  return send_as_message(instance, object,
                         EventId(event, instance.program->chart->events[event].name), payload);
}

Outcome send(Instance& instance, void* object, const EventRef& event, Payload payload) {
  const NameTable& names = instance.program->chart->event_names;
  const Index index = event.id ? names.find(event.id) : names.find(event.name);
  const EventFilter& filter = instance.node->filter;
  if (instance.run != nullptr || index >= filter.count || filter.ids[index] == ~std::uint64_t{0})
      [[unlikely]]
    return send_kept(instance, object, event, index, payload);
  if (!payload.empty()) return send_plain(instance, object, index, payload);
  return filter.ignores(index) ? Outcome::ok : send_plain(instance, object, index);
}

Outcome offer(Instance& instance, void* object, const Message& message) {
  if (instance.program->chart->lacks(message.name())) return Outcome::ok;
  return send(instance, object, message.name(), Payload(message.fields()));
}

Outcome send(Instance& instance, void* object, EventId event) {
  return send(instance, object, EventRef(event), {});
}

}  // namespace strata::detail::inline machine
