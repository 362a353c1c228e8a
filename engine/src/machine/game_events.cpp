#include "machine/game_events.hpp"

#include "code/script_host.hpp"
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
  if (run.to_do.any || run.instance->node->has_eventless) settle(run, true);
  return close(run);
}

[[gnu::noinline]] Outcome take_guarded(Run& run, const Decision* decision) {
  if (decision == nullptr) notify(run, &Observer::on_call);
  microstep_slowly(run, run.event_index, {decision});
  return finish_event(run);
}

// Takes an event that the chart may look at again later. `write` fills in its message.
template <class Write>
Outcome take_kept(Instance& instance, void* object, Index event, const Write& write) {
  const ProgramData& program = *instance.program;
  if (instance.node->ignores(event) && program.steps_quickly &&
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
  Message message(arena.get());
  return make_message(instance, event, payload, message) ? send(instance, object, message)
                                                         : Outcome::refused;
}

}  // namespace

bool make_message(const Instance& instance, EventRef event, Payload payload, Message& message) {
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
  message.add(payload);
  return true;
}

Outcome send(Instance& instance, void* object, const Message& message) {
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
    return send_plain(instance, object, message.event, &message);
  return take_kept(instance, object, message.event, [&](Message& current) { current = message; });
}

// Takes an event that is not needed after this call, as most are not.
Outcome send_plain(Instance& instance, void* object, Index event, const Message* message) {
  STRATA_ASSERT(instance.node->status == MachineStatus::running);
  STRATA_ASSERT(event < instance.program->chart->events.size());
  const Node& node = *instance.node;
  const Decision* const decision = node.event_edge(event).load(std::memory_order_acquire);
  if (decision == node.nothing) [[unlikely]]
    return note_ignored(node.filter, event), Outcome::ok;
  Run run(instance, object);
  run.event_index = event;
  run.message = message;
  if (decision == nullptr || decision->kind != DecisionKind::plan) [[unlikely]]
    return take_guarded(run, decision);
  const Leaf& leaf = *static_cast<const Leaf*>(decision);
  const Node& next = *leaf.plan.next;
  if (leaf.calls().empty() && &next == &node && !next.has_eventless)
    note_ignored(node.filter, event);
  execute(run, leaf.plan, leaf.calls());
  if (run.to_do.any || run.halted() || next.has_eventless) [[unlikely]]
    return finish_event(run);
  run.complete();
  return Outcome::ok;
}

Outcome send(Instance& instance, void* object, EventRef event, Payload payload) {
  if (!payload.empty() || instance.run != nullptr || status_of(instance) != MachineStatus::running)
    return send_as_message(instance, object, event, payload);
  const ChartData& chart = *instance.program->chart;
  const Index index = chart.event_names.find(event);
  if (is_plain(*instance.program, index)) return send_plain(instance, object, index);
  if (index == no_index || !chart.is_sendable(index))
    return send_as_message(instance, object, event, payload);
  return take_kept(instance, object, index,
                   [&](Message& current) { current.reset(index, Origin::game); });
}

Outcome send(Instance& instance, void* object, EventId event) {
  return send(instance, object, EventRef(event), {});
}

}  // namespace strata::detail::inline machine
