// The walk over a machine's state, by position, that snapshots and the state hash share.
// SnapshotReader reads what it writes.
#pragma once

#include "base/hash.hpp"
#include "chart/walk.hpp"
#include "run/extras.hpp"
#include "snapshot/words.hpp"

namespace strata::detail::inline snapshot {

/// Copies the state as it lies in memory.
class SnapshotSink : public WordWriter {
 public:
  using WordWriter::WordWriter;

  void program(const ProgramData& program) { word(program.fingerprint); }
  void configuration(ConstConfiguration states) { bytes(states.data(), states.size_bytes()); }
  void block(const Instance& instance) {
    word(static_cast<Word64>(instance.wake));
    word(instance.program->lone_timers);
    bytes(instance.block, instance.program->layout.initial.size() * word_bytes);
  }
  void message(const ChartData& /*chart*/, const PackedEvent& message) {
    word(message.event);
    word(static_cast<Word64>(message.origin));
    text(message.bytes);
  }
  void timers(const Timers& all, const auto& walk) {
    all.for_each_numbered([&](const Delayed& delayed, Word64 number) {
      walk(delayed);
      word(number);
    });
  }

  std::vector<std::string> unsaveable;
};

/// Leaves out whatever may differ between equal states.
class HashSink : public Digest {
 public:
  void program(const ProgramData& /*program*/) {}
  void configuration(ConstConfiguration states) {
    for (const Index state : states) word(state);
  }
  void block(const Instance& instance);
  void message(const ChartData& chart, const PackedEvent& message);
  static void timers(const Timers& all, const auto& walk) { all.for_each(walk); }

  std::vector<std::string> unsaveable;
};

template <class Sink>
void walk_session(const Instance& instance, Sink& sink);

template <class Record, class Sink>
void walk_fields(const Record& record, Sink& sink) {
  Record::for_each(Overloaded{[&](const char* /*key*/, Word64 number) { sink.word(number); },
                              [&](const char* /*key*/, std::string_view text) { sink.text(text); }},
                   record);
}

template <class Sink>
void walk_events(const Instance& instance, Sink& sink) {
  const ChartData& chart = *instance.program->chart;
  const Extras& extras = *instance.extras;
  const auto walk_delayed = [&](const Delayed& delayed) {
    sink.word(static_cast<Word64>(std::max<std::int64_t>(delayed.due - instance.now, 0)));
    sink.word(static_cast<Word64>(delayed.total));
    sink.message(chart, delayed.message);
  };
  sink.word(extras.external.messages().size());
  for (const PackedEvent& message : extras.external.messages()) sink.message(chart, message);
  sink.word(extras.timers.size());
  sink.timers(extras.timers, walk_delayed);
  sink.word(count_buffered(instance));
  for (const Delayed& waiting : extras.buffered)
    if (waiting.due > instance.now) walk_delayed(waiting);
  sink.word(has_kept_event(instance) ? 1 : 0);
  if (has_kept_event(instance)) sink.message(chart, extras.current);
}

template <class Sink>
void walk_data(const SavedExtras& extras, Sink& sink) {
  sink.word(extras.strings.size());
  for (const std::pmr::string& text : extras.strings) sink.text(text);
  sink.word(extras.script != nullptr ? 1 : 0);
  if (extras.script == nullptr) return;
  std::vector<ScriptDatum> data;
  for (std::string& name : extras.script->export_data(data))
    sink.unsaveable.push_back(std::move(name));
  sink.word(data.size());
  for (const ScriptDatum& datum : data) {
    sink.text(datum.name);
    sink.text(datum.json);
  }
}

template <class Sink>
void walk_children(const SavedExtras& extras, Sink& sink) {
  walk_fields(extras.fields, sink);
  sink.word(extras.children.size());
  for (const Child& child : extras.children) {
    sink.word(child.invoke);
    walk_fields(child, sink);
    if (!child.session) continue;
    sink.program(*child.session->owner);
    walk_session(child.session->instance, sink);
  }
}

/// All but the clock, which a machine shares with its children and a member with its crowd.
template <class Sink>
void walk_session(const Instance& instance, Sink& sink) {
  const bool grown = has_growing_state(instance);
  sink.word(static_cast<Word64>(instance.node->status) << 1 | (grown ? 1U : 0U));
  sink.configuration(configuration_of(instance));
  sink.block(instance);
  if (!grown) return;
  walk_events(instance, sink);
  walk_data(*instance.extras, sink);
  walk_children(*instance.extras, sink);
}

/// Ends a snapshot. Returns its size, or 0 with the cause logged.
std::size_t close_snapshot(SnapshotSink& sink, SnapshotKind kind, const ProgramData& program);

}  // namespace strata::detail::inline snapshot
