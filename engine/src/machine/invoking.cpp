#include "machine/invoking.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "code/evaluator.hpp"
#include "code/script_host.hpp"
#include "code/variables.hpp"
#include "linker/family.hpp"
#include "machine/actions.hpp"
#include "machine/dispatch.hpp"
#include "machine/macrostep.hpp"
#include "machine/sending.hpp"
#include "machine/stopping.hpp"
#include "run/activity.hpp"
#include "run/children.hpp"
#include "run/logging.hpp"

namespace strata::detail::inline machine {
namespace {

void assign_text(Run& run, const Expr& expr, std::pmr::string& text) {
  NumberBuffer buffer;
  if (!expr.absent()) text = text_of(evaluate(run, expr), buffer);
}

void check_limits(Run& run, Place place) {
  std::size_t depth = 0;
  for (const Run* outer = run.parent; outer != nullptr; outer = outer->parent) ++depth;
  if (depth >= limits::invoke_depth)
    return fail(run, place,
                join("invocations are nested deeper than the limit of ",
                     std::to_string(limits::invoke_depth)));

  Run& root = run.root();
  std::size_t& room = root.extras().invocation_room;
  if (room == 0) {
    room = limits::invocations;
    for_each_session(*root.instance, [&](const Instance& session) {
      if (session.extras != nullptr) room -= std::min(room, session.extras->children.size());
    });
  }
  if (room > 0) {
    --room;
    return;
  }
  run_away(run, join("more than ", std::to_string(limits::invocations), " invocations are running"),
           &place);
}

std::shared_ptr<const ProgramData> find_program(Run& run, const Invoke& invoke,
                                                const Child& child) {
  if (invoke.chart == nullptr && child.source.empty()) {
    fail(run, invoke.place, "the <invoke> names no chart");
    return nullptr;
  }
  const Result<AnyProgram> loaded = invoked_program(run.program(), invoke, child.source);
  if (loaded) return shared_data_of(*loaded);
  const auto error =
      std::find_if(loaded.diagnostics().begin(), loaded.diagnostics().end(),
                   [](const Diagnostic& found) { return found.severity == Severity::error; });
  const std::string text = to_string(*error);
  fail(run, invoke.place, "cannot invoke the chart: " + text.substr(0, text.find('\n')));
  return nullptr;
}

// Evaluates all that the <invoke> says, without starting anything.
void prepare(Run& run, const Invoke& invoke, Child& child, PackedEvent& arguments) {
  child.id = invoke.id.empty()
                 ? run.chart().states[invoke.state].name + '.' + std::to_string(child.serial)
                 : invoke.id;
  if (!invoke.id_location.absent()) assign(run, invoke.id_location, std::string_view(child.id));
  assign_text(run, invoke.type, child.type);
  assign_text(run, invoke.source, child.source);
  add_data(run, invoke.data, arguments);
  if (run.aborted()) return;
  check_limits(run, invoke.place);
  if (run.failure || run.ran_away()) return;

  if (!is_scxml_invoke_type(child.type)) {
    if (run.program().linkage->handler(HandlerKind::invoke, child.type) == nullptr)
      fail(run, invoke.place,
           join("invoke type '", child.type, "' is not bound; bind it with Bindings::invoke_type"));
    return;
  }
  child.type.clear();
  if (!invoke.data.content.absent()) child.source = arguments.find(PartKind::content).text();
  if (auto program = find_program(run, invoke, child)) child.session.emplace(std::move(program));
}

bool has_field_for(const ActionList& implied, const PackedEvent& message) {
  const auto* assignment = std::get_if<Assign>(&implied.front().what);
  return assignment == nullptr ||
         message.find(PartKind::field, assignment->value.text).type() != Type::none;
}

void make_done_event(const ChartData& chart, const Child& child, PackedEvent& message) {
  std::pmr::string name("done.invoke.", message.bytes.get_allocator());
  message.reset(chart, name += child.id, Origin::platform);
}

void lend_observers(const Instance& parent, Instance& child) {
  if (is_observed(child)) child.extras->observers.clear();
  for (Observer* const observer : parent.extras->observers) {
    if (!observer->watches_invoked_charts()) continue;
    uncache(child);
    child.extras->observers.push_back(observer);
  }
}

}  // namespace

void share_observers(Instance& instance) {
  if (!is_observed(instance)) return;
  for (Child& child : instance.extras->children.wake_all()) {
    if (!child.session) continue;
    lend_observers(instance, child.session->instance);
    share_observers(child.session->instance);
  }
}

Result<AnyProgram> invoked_program(const ProgramData& parent, const Invoke& invoke,
                                   std::string_view source) {
  const auto index = static_cast<std::size_t>(&invoke - parent.chart->invokes.data());
  STRATA_ASSERT(index < parent.invoked.size());
  if (invoke.chart != nullptr) return AnyProgram(parent.family->share(*parent.invoked[index]));
  return parent.family->load(parent, invoke, source);
}

void start_invocation(Run& run, Index index) {
  STRATA_ASSERT(run.plan == nullptr && is_active(*run.instance, run.chart().invokes[index].state));
  const TextScope texts(run);
  Extras& extras = run.extras();
  StackArena arena(run.program().memory);
  PackedEvent arguments(arena.get());
  Children::List made(&extras.memory);
  Child& child = made.emplace_back(index, ++run.root().extras().fields.serial, &extras.memory);
  prepare(run, run.chart().invokes[index], child, arguments);
  if (run.aborted() || !count_microstep(run, nullptr)) return raise_failure(run);

  extras.children.add(made);
  if (!child.session) return call_service(run, HandlerKind::invoke, child, arguments);
  seed(child.session->instance, static_cast<std::uint64_t>(next_random(*run.instance) * 0x1p53));
  lend_observers(*run.instance, child.session->instance);
  within_child(run, child, [&](Run& inner) { begin(inner, &arguments); });
}

void cancel_invocation(Run& run, Child& child) {
  const bool was_running = !std::exchange(child.ended, true);
  if (!child.session) {
    if (was_running)
      call_service(run, HandlerKind::cancel, child, PackedEvent(run.program().memory));
    return;
  }
  Instance& session = child.session->instance;
  const Node& stopped = *session.program->cache->stopped;
  if (session.run != nullptr) {
    exit_all(*session.run, stopped);
  } else if (session.node->status == MachineStatus::running) {
    within_child(run, child, [&](Run& inner) { exit_all(inner, stopped); });
  }
}

void start_invocations(Run& run) {
  StackArena arena(run.program().memory);
  auto& waiting = run.extras().to_invoke;
  std::pmr::vector<Index> states(waiting.begin(), waiting.end(), arena.get());
  waiting.clear();
  std::sort(states.begin(), states.end());
  states.erase(std::unique(states.begin(), states.end()), states.end());
  for (const Index state : states)
    for (const Index invoke : run.chart().states[state].invokes)
      if (!run.halted() && !run.ran_away() && is_active(*run.instance, state))
        start_invocation(run, invoke);
}

void cancel_invocations(Run& run, Index state) {
  if (run.instance->extras == nullptr) return;
  auto& children = run.instance->extras->children;
  for (auto at = children.begin(); at != children.end();) {
    if (run.chart().invokes[at->invoke].state != state) {
      ++at;
      continue;
    }
    cancel_invocation(run, *at);
    if (run.halted()) return;
    at = children.erase(at);
  }
}

void preview_event(Run& run, const PackedEvent& message) {
  const auto sender = static_cast<std::uint64_t>(message.find(PartKind::invocation).integer());
  run.extras().children.wake(sender);
  for_each_awake(run.extras().children, [&](Child& child) {
    const Invoke& invoke = run.chart().invokes[child.invoke];
    if (child.serial == sender)
      for (const ActionList& actions : invoke.finalize)
        if (!invoke.finalize_is_implied || has_field_for(actions, message))
          run_actions(run, actions);
    if (!run.halted() && invoke.autoforward && !child.ended) send_to_child(run, child, message);
    return !run.halted();
  });
}

void report_done(Run& run, const State& final_state) {
  StackArena arena(run.program().memory);
  PackedEvent message(arena.get());
  make_done_event(run.chart(), *run.child, message);
  if (final_state.done_data) add_done_data(run, *final_state.done_data, message);
  if (run.halted()) return;
  send_to_parent(run, message);
  run.child->ended = true;
}

void call_service(Run& run, HandlerKind kind, const Child& child, const PackedEvent& message) {
  const Handler* const handler = run.program().linkage->handler(kind, child.type);
  if (handler == nullptr) return;
  // The handler may stop the machine, which frees `child`, and read the request afterwards.
  const TextScope texts(run);
  const std::string_view name =
      kind == HandlerKind::receive ? message.name(run.chart()) : run.keep(child.source).text();
  call_handler(run, *handler,
               {.name = name, .id = run.keep(child.id).text(), .invocation = {child.serial}},
               message);
}

Outcome finish_service(Run& root, Invocation invocation, Payload payload) {
  if (root.halted()) return Outcome::ok;
  for_each_session(*root.instance, [&](Instance& session) {
    if (session.extras == nullptr) return;
    for (Child& child : session.extras->children) {
      if (child.serial != invocation.serial || child.session || std::exchange(child.ended, true))
        continue;
      StackArena arena(root.program().memory);
      PackedEvent message(arena.get());
      make_done_event(*session.program->chart, child, message);
      message.add(payload);
      message.add(PartKind::invoke_id, std::string_view(child.id));
      message.add(PartKind::invocation, child.serial);
      enqueue(root, session.extras->external, message);
    }
  });
  return Outcome::ok;
}

}  // namespace strata::detail::inline machine
