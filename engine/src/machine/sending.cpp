#include "machine/sending.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "code/evaluator.hpp"
#include "code/script_host.hpp"
#include "code/variables.hpp"
#include "machine/actions.hpp"
#include "machine/invoking.hpp"
#include "run/logging.hpp"

namespace strata::detail::inline machine {
namespace {

constexpr std::string_view session_prefix = "#_scxml_";

// The text of an optional attribute; it lasts as long as the action.
std::string_view text_value(Run& run, const Expr& expr) {
  if (expr.absent()) return {};
  const Value value = evaluate(run, expr);
  NumberBuffer buffer;
  return value.is_text() ? value.text() : run.keep(text_of(value, buffer)).text();
}

Duration delay_of(Run& run, const Send& send) {
  if (send.delay_text.absent()) return send.delay;
  const Value value = evaluate(run, send.delay_text);
  const std::optional<Duration> delay =
      value.is_number() ? Duration(value.number()) : parse_duration(value.text());
  if (delay && delay->valid()) return *delay;
  fail(run, send.delay_text.place,
       join("'", to_string(value), "' is not a delay such as '250ms' or '1.5s'"));
  return {};
}

void check_route(Run& run, std::string_view name, std::string_view type, std::string_view target,
                 Place place) {
  if (!is_scxml_send_type(type)) {
    if (run.program().linkage->handler(HandlerKind::send, type) != nullptr) return;
    const bool http = type.ends_with("BasicHTTPEventProcessor") || type == "basichttp";
    fail(run, place,
         http ? "the HTTP event I/O processor is out of Strata's scope"
              : join("send type '", type, "' is not bound; bind it with Bindings::send_type"));
  } else if (name.empty()) {
    fail(run, place, "a <send> needs an event name");
  } else if (!target.empty() && !target.starts_with("#_")) {
    fail(run, place,
         join("'", target, "' is not a target; use #_internal, #_parent or #_ and an invoke's id"));
  }
}

void queue_for(Run& run, Instance& receiver, const PackedEvent& message) {
  StackArena arena(run.program().memory);
  PackedEvent translated(arena.get());
  translated.translate(*receiver.program->chart, run.chart(), message);
  if (receiver.node->status <= MachineStatus::running)
    enqueue(run, extras_of(receiver).external, translated);
}

Child* find_child(Run& run, std::string_view id) {
  for (Child& child : run.extras().children)
    if (child.id == id && !child.ended) return &child;
  return nullptr;
}

// It wakes what it finds, which is about to get an event.
Instance* find_session(Instance& instance, std::uint64_t serial, std::string_view id) {
  if (session_id(serial) == id)
    return instance.node->status <= MachineStatus::running ? &instance : nullptr;
  if (instance.extras == nullptr) return nullptr;
  for (Child& child : instance.extras->children)
    if (Instance* found =
            child.session ? find_session(child.session->instance, child.serial, id) : nullptr) {
      instance.extras->children.wake(child);
      return found;
    }
  return nullptr;
}

bool deliver_to_session(Run& run, std::string_view id, const PackedEvent& message) {
  Instance* const receiver = find_session(*run.root().instance, 0, id);
  if (receiver == nullptr) return false;
  if (run.parent != nullptr && receiver == run.parent->instance) {
    send_to_parent(run, message);
  } else if (run.child == nullptr || !run.child->ended) {
    queue_for(run, *receiver, message);
  }
  return true;
}

bool deliver_to_target(Run& run, std::string_view target, const PackedEvent& message) {
  if (target.empty() || target == "#_internal") {
    enqueue(run, target.empty() ? run.extras().external : run.extras().internal, message);
  } else if (target == "#_parent") {
    if (run.parent == nullptr) return false;
    send_to_parent(run, message);
  } else if (Child* child = find_child(run, target.substr(2))) {
    send_to_child(run, *child, message);
  } else {
    return target.starts_with(session_prefix) &&
           deliver_to_session(run, target.substr(session_prefix.size()), message);
  }
  return true;
}

void address(Run& run, std::string_view type, std::string_view target, Place place,
             PackedEvent& message) {
  const bool standard = is_scxml_send_type(type);
  if (!standard) message.add(PartKind::send_type, type);
  if (!target.empty()) {
    message.add(PartKind::target, target);
    add_place(message, place);
  }
  // Only scripts can read the origin, but the receiver in another session may be one.
  if (standard && target != "#_internal" && (run.program().script != nullptr || !target.empty())) {
    StackArena arena(run.program().memory);
    std::pmr::string origin(session_prefix, arena.get());
    message.add(PartKind::origin, std::string_view(origin += session_id(run)));
  }
}

void add_recipient(Run& run, const Expr& to, Place place, PackedEvent& message) {
  const Value given = evaluate(run, to);
  if (!Conversion{Type::handle}.inward(given))
    return fail(run, to.place, join("game:to gave ", a_type(given.type()), ", not a handle"));
  message.add(PartKind::recipient, given.handle());
  add_place(message, place);
}

// A tool that stands in for the game need have no router.
bool route(Run& run, Handle to, const PackedEvent& message) {
  const BindingSet& bindings = run.program().linkage->bindings;
  if (!to || !bindings.router) return to && bindings.any_action;
  StackArena arena(run.program().memory);
  std::pmr::vector<Field> fields(arena.get());
  message.append_fields(fields);
  bindings.router(run.object, to,
                  Message(message.name(run.chart()), {fields.data(), fields.size()}), run);
  return true;
}

}  // namespace

void run_send(Run& run, const Send& send, Place place) {
  const ChartData& chart = run.chart();
  std::string_view id = send.id;
  if (!send.id_location.absent()) {
    id = run.keep("send." + std::to_string(++run.extras().fields.serial)).text();
    assign(run, send.id_location, id);
  }
  const std::string_view name =
      send.event == no_index ? text_value(run, send.name) : chart.events[send.event].name;
  const std::string_view type = text_value(run, send.type);
  const std::string_view target = text_value(run, send.target);
  const Duration delay = delay_of(run, send);
  check_route(run, name, type, target, place);

  StackArena arena(&run.extras().memory);
  PackedEvent message(arena.get());
  const Origin origin = target == "#_internal" ? Origin::internal : Origin::chart;
  if (send.event == no_index) {
    message.reset(chart, name, origin);
  } else {
    message.reset(send.event, origin);
  }
  if (!id.empty()) message.add(PartKind::send_id, id);
  if (!send.to.absent()) add_recipient(run, send.to, place, message);
  add_data(run, send.data, message);
  if (run.aborted()) {
    if (run.failure) run.failure->send_id = id;
    return;
  }
  address(run, type, target, place, message);

  if (delay == Duration()) return deliver(run, message, place);
  Timers& timers = run.extras().timers;
  const std::int64_t due = run.instance->now + delay.nanoseconds();
  run.instance->wake = std::min(run.instance->wake, due);
  if (timers.add(message, due, delay.nanoseconds())) return;
  timers.clear();
  run_away(run,
           join("delayed sends passed their limit of ", std::to_string(limits::timers),
                " timers or ", std::to_string(limits::queued_bytes >> 20),
                " MiB and were cancelled", flood_source(run)),
           &place);
}

void deliver(Run& run, const PackedEvent& message, Place place) {
  const std::string_view target = message.find(PartKind::target).text();
  const std::string_view id = message.find(PartKind::send_id).text();
  const Value to = message.find(PartKind::recipient);
  if (to.type() != Type::none) {
    if (route(run, to.handle(), message)) return;
  } else if (const Value type = message.find(PartKind::send_type); type.is_text()) {
    const Handler* const handler = run.program().linkage->handler(HandlerKind::send, type.text());
    if (handler != nullptr)
      return call_handler(run, *handler,
                          {.name = message.name(run.chart()), .target = target, .id = id}, message);
  } else if (deliver_to_target(run, target, message)) {
    return;
  }
  fail(run, place,
       join("cannot deliver '", message.name(run.chart()), "': ",
            to.type() == Type::none ? join("nothing is running at '", target, "'")
            : to.handle()           ? "the game has no router"
                                    : "its game:to is null"),
       "error.communication");
  if (run.failure) run.failure->send_id = id;
}

void send_to_child(Run& run, Child& child, const PackedEvent& message) {
  run.extras().children.wake(child);
  if (child.session) return queue_for(run, child.session->instance, message);
  call_service(run, HandlerKind::receive, child, message);
}

void send_to_parent(Run& run, const PackedEvent& message) {
  if (run.child->ended) return;
  StackArena arena(run.program().memory);
  PackedEvent marked(message, arena.get());
  marked.add(PartKind::invoke_id, std::string_view(run.child->id));
  marked.add(PartKind::invocation, run.child->serial);
  queue_for(run, *run.parent->instance, marked);
}

}  // namespace strata::detail::inline machine
