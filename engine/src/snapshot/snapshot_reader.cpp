#include "snapshot/snapshot_reader.hpp"

#include <array>

#include "code/script_host.hpp"
#include "machine/calls.hpp"
#include "machine/invoking.hpp"
#include "planner/legality.hpp"
#include "snapshot/soundness.hpp"
#include "snapshot/state.hpp"

namespace strata::detail::inline snapshot {
namespace {

constexpr std::size_t entries_on_stack = 1024;

const Node* node_of(const ProgramData& program, ConstConfiguration configuration) {
  PlanCache& cache = *program.cache;
  if (const Node* known = cache.find(configuration)) return known;
  if (!is_legal(*program.chart, configuration)) return nullptr;
  const Node* const added = cache.intern(configuration);
  return added != nullptr ? added : cache.uncached;
}

}  // namespace

// Children are left for `read_extras` to reuse.
void install(const SessionHead& head, Instance& instance) {
  STRATA_ASSERT(instance.run == nullptr && has_storage(instance));
  const ProgramData& program = *instance.program;
  if (head.block != nullptr)
    std::memcpy(instance.block, head.block, program.layout.initial.size() * word_bytes);
  instance.wake = head.wake;
  instance.node =
      head.node->interned() && is_observed(instance) ? program.cache->uncached : head.node;
  if (has_configuration(instance.node->status) && !instance.node->interned()) {
    auto& configuration = extras_of(instance).configuration;
    configuration.resize(program.chart->configuration_size);
    std::memcpy(configuration.data(), head.configuration, configuration.size() * sizeof(Index));
  }
  Extras* const extras = instance.extras;
  if (extras == nullptr) return;
  ++extras->event_count;
  extras->buffered.clear();
  extras->to_invoke.clear();
  if (!has_growing_state(instance)) return;
  extras->external.clear();
  extras->timers.clear();
  extras->current.reset(no_index, Origin::game);
  extras->fields = {};
  extras->invocation_room = 0;
  extras->script.reset();
  if (head.grown) return;
  extras->strings.clear();
  extras->children.wake_all().clear();
}

void SnapshotReader::read_node(const ProgramData& program, Word64 status, SessionHead& head) {
  const PlanCache& cache = *program.cache;
  head.node =
      status == static_cast<Word64>(MachineStatus::unstarted) ? cache.unstarted : cache.stopped;
  if (!check(status <= static_cast<Word64>(MachineStatus::stopped), "a status is unknown") ||
      !has_configuration(static_cast<MachineStatus>(status)))
    return;
  const std::size_t size = program.chart->configuration_size;
  head.configuration = bytes(size * sizeof(Index));
  if (head.configuration == nullptr) return;

  std::array<Index, entries_on_stack> small;
  std::pmr::vector<Index> large(size > small.size() ? size : 0, program.memory);
  const Configuration aligned(large.empty() ? small.data() : large.data(), size);
  std::memcpy(aligned.data(), head.configuration, aligned.size_bytes());
  const Node* const node = node_of(program, aligned);
  if (!check(node != nullptr, "it holds an illegal configuration")) return;
  head.node = static_cast<MachineStatus>(status) == MachineStatus::finished ? cache.finished : node;
}

SessionHead SnapshotReader::read_head(const ProgramData& program, std::int64_t now) {
  const Word64 first = word();
  SessionHead head{.grown = (first & 1) != 0};
  read_node(program, first >> 1, head);
  head.wake = static_cast<std::int64_t>(word());
  if (word() != program.lone_timers || head.wake < 0) head.wake = 0;
  head.block = bytes(program.layout.initial.size() * word_bytes);
  const auto word_at = [&](std::size_t at) { return Column{head.block + at * word_bytes}; };
  check(ok() && are_sound_blocks(program, word_at, 1, now), "a time or a number is out of range");
  check(head.grown || !has_configuration(head.node->status) || !needs_extras(program),
        "variables are missing");
  return head;
}

void SnapshotReader::read_message(const ChartData& chart, PackedEvent& message) {
  const std::size_t event = at_most(chart.events.size() - 1, "an event is unknown");
  const std::size_t origin = at_most(static_cast<std::size_t>(Origin::game), "an event is damaged");
  message.reset(static_cast<Index>(event), static_cast<Origin>(origin));
  message.bytes = text();
  std::size_t position = 0;
  for (Part part; message.next(position, part);) check(is_sound(part), "an event is damaged");
  check(position == message.bytes.size(), "an event is damaged");
  if (ok() && message.find(PartKind::error).is_text())
    check(has_own_place(chart, message), "an error names an unknown file");
}

void SnapshotReader::read_events(const ProgramData& program, std::int64_t now, Extras* target) {
  const ChartData& chart = *program.chart;
  StackArena arena(program.memory);
  Delayed next{PackedEvent(arena.get())};
  const auto read_list = [&](std::size_t most, bool delayed, const auto& add) {
    std::size_t total_bytes = 0;
    for (std::size_t left = at_most(most, "too many events wait"); left > 0 && ok(); --left) {
      const std::int64_t remaining = delayed ? time() : 0;
      next.total = delayed ? time() : 0;
      next.due = now + remaining;
      read_message(chart, next.message);
      total_bytes += next.message.bytes.size();
      if (check(remaining <= next.total, "a time is out of range") &&
          check(total_bytes <= limits::queued_bytes, "too many events wait"))
        add();
    }
  };
  read_list(limits::queued_events, false, [&] {
    if (target != nullptr) static_cast<void>(target->external.push(next.message));
  });
  read_list(limits::timers, true, [&] {
    check(has_own_place(chart, next.message), "a delayed send names an unknown file");
    const Word64 number = word();
    if (check(number <= largest_serial, "a serial is out of range") && target != nullptr)
      static_cast<void>(target->timers.add(next.message, next.due, next.total, number));
  });
  read_list(chart.events.size(), true, [&] {
    if (target != nullptr)
      target->buffered.push_back(
          {PackedEvent(next.message, &target->memory), next.due, next.total});
  });
  if (flag()) read_message(chart, target != nullptr ? target->current : next.message);
}

void SnapshotReader::read_data(const ProgramData& program, bool started, Extras* target) {
  const std::size_t strings = at_most(program.string_count, "there are too many variables");
  check(strings == program.string_count || (strings == 0 && !started), "variables are missing");
  if (target != nullptr) target->strings.resize(strings);
  for (std::size_t at = 0; at < strings; ++at) {
    const std::string_view value = text();
    if (target != nullptr) target->strings[at] = value;
  }

  if (!flag()) return void(check(!started || program.script == nullptr, "variables are missing"));
  std::vector<ScriptDatum> data;
  for (Word64 left = word(); left > 0 && ok(); --left)
    data.push_back({std::string(text()), std::string(text())});
  if (target != nullptr) {
    target->script = std::move(scripts_[scripts_used_++]);
  } else if (check(program.script != nullptr, "it holds scripts' data for a chart that has none")) {
    const auto& session = scripts_.emplace_back(program.script->open());
    check(session != nullptr && session->import_data(data), "its scripts' data cannot be read");
  }
}

std::shared_ptr<const ProgramData> SnapshotReader::child_program(const ProgramData& parent,
                                                                 const Invoke& invoke,
                                                                 std::string_view source,
                                                                 bool checking) {
  if (invoke.chart == nullptr && !checking) return loaded_[loaded_used_++];
  const Result<AnyProgram> found = invoked_program(parent, invoke, source);
  if (!check(static_cast<bool>(found), "an invoked chart does not load")) return nullptr;
  if (invoke.chart == nullptr) loaded_.push_back(shared_data_of(*found));
  return shared_data_of(*found);
}

void SnapshotReader::read_child(const ProgramData& program, const SessionHead& head,
                                std::int64_t now, Child* target, std::size_t depth) {
  const ChartData& chart = *program.chart;
  const Word64 index = word();
  const auto fields = read_fields<InvocationFields<std::string_view>>();
  if (!check(index < chart.invokes.size(), "an invocation is unknown") ||
      !check(++children_ <= limits::invocations && depth < limits::invoke_depth,
             "there are too many invocations"))
    return;
  const Invoke& invoke = chart.invokes[static_cast<Index>(index)];
  if (!check(
          head.node->status == MachineStatus::running &&
              element<Index>(head.configuration, chart.states[invoke.state].lane) == invoke.state,
          "an invocation belongs to no active state"))
    return;
  if (target != nullptr) {
    target->invoke = static_cast<Index>(index);
    copy_fields(*target, fields);
    if (!fields.type.empty()) target->session.reset();
  }
  if (!fields.type.empty()) return;

  const auto invoked = child_program(program, invoke, fields.source, target == nullptr);
  if (!check(invoked != nullptr && word() == invoked->fingerprint, "an invoked chart has changed"))
    return;
  if (target != nullptr && !(target->session && target->session->owner == invoked))
    target->session.emplace(invoked);
  read_session(*invoked, now, target != nullptr ? &target->session->instance : nullptr, depth + 1);
}

void SnapshotReader::read_extras(const ProgramData& program, const SessionHead& head,
                                 std::int64_t now, Instance* target, std::size_t depth) {
  Extras* const extras = target != nullptr ? &extras_of(*target) : nullptr;
  if (depth == 0) children_ = 0;
  read_events(program, now, extras);
  read_data(program, has_configuration(head.node->status), extras);
  const auto fields = read_fields<MachineFields>();
  std::size_t left = at_most(limits::invocations, "there are too many invocations");
  if (extras == nullptr) {
    for (; left > 0 && ok(); --left) read_child(program, head, now, nullptr, depth);
    return;
  }
  extras->fields = fields;
  Children::List& children = extras->children.wake_all();
  while (children.size() > left) children.pop_back();
  while (children.size() < left) children.emplace_back(0, 0, &extras->memory);
  for (Child& child : children) read_child(program, head, now, &child, depth);
}

void SnapshotReader::read_session(const ProgramData& program, std::int64_t now, Instance* target,
                                  std::size_t depth) {
  const SessionHead head = read_head(program, now);
  if (!check(head.node->status != MachineStatus::unstarted, "a member or a child has not started"))
    return;
  if (target != nullptr) {
    target->now = now;
    install(head, *target);
  }
  if (head.grown) read_extras(program, head, now, target, depth);
}

void finish_restore(Instance& instance, void* object) {
  share_observers(instance);
  Run run(instance, object);
  for (const auto callback : {&Observer::on_call, &Observer::on_replace, &Observer::on_return})
    notify(run, callback);
  run.complete();
}

}  // namespace strata::detail::inline snapshot
