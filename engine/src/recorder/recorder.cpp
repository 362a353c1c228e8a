#include "strata/recorder.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "recorder/json_text.hpp"
#include "recorder/output.hpp"
#include "recorder/tracker.hpp"

namespace strata {

using detail::join;
using namespace detail::recorder;

namespace {

constexpr std::int64_t idle_nanoseconds = 100'000'000;
constexpr std::array<std::string_view, 6> log_kinds = {"trace",  "log",     "error",
                                                       "misuse", "runaway", "invariant"};

}  // namespace

class Recorder::Writer {
 public:
  Writer(Sink sink, LogSink log)
      : sink_(std::move(sink)), log_(log ? std::move(log) : log_by_default) {
    write_line(join(recording_signature, R"(,"version":)", std::to_string(recording_version), "}"));
  }

  const std::string& error() const { return error_; }

  /// Writes the chart if it is new. False once recording has failed.
  bool follow(const View& machine) {
    if (error_.empty() && !knows_chart(machine)) replace(machine);
    return error_.empty();
  }

  void replace(const View& machine) {
    if (!knows_chart(machine)) {
      tracker_.emplace(machine.chart());
      write_line(join(R"({"type":"chart",)", tracker_->usual_model(), R"("sources":)",
                      tracker_->sources(), "}"));
    }
    exited_ = entered_ = {};
    last_eventless_.clear();
    call_.reset();
    Items members;
    members.put("active", tracker_->active_states(machine));
    tracker_->forget();
    tracker_->add_changes(machine, members);
    write("state", machine.time(), members);
  }

  void call(const View& machine) {
    cleaning_up_ = false;
    Items members;
    members.put("game", "true");
    write_changes(machine, std::move(members));
    call_ = machine.time();
  }

  void select(const View& machine, const Event& event, std::span<const Candidate> candidates) {
    write_changes(machine);
    const std::string list = tracker_->candidates(candidates, machine.time());
    Items members;
    if (event) {
      members.put("event", quote(event.name()));
      if (event.from_game()) members.put("game", "true");
      if (const std::vector<Field> fields = event.fields(); !fields.empty())
        members.put("data", json_of(Payload(fields)));
    } else {
      const bool takes = std::any_of(candidates.begin(), candidates.end(),
                                     [](const auto& one) { return one.verdict == Verdict::taken; });
      const bool repeats = std::exchange(last_eventless_, list) == list;
      if (candidates.empty() || (repeats && !takes)) return;
    }
    if (call_) members.put("call", json_of(*call_));
    call_.reset();
    members.put("candidates", list);
    write("select", machine.time(), members);
  }

  void exit(const View& machine, Index state) {
    if (!cleaning_up_) note(exited_, machine, state);
  }
  void enter(const View& machine, Index state) { note(entered_, machine, state); }
  void go_to(Index state) { goal_ = state; }
  void finish() { cleaning_up_ = true; }

  void log(const View& machine, const LogEntry& entry) {
    Items members;
    members.put("kind", word_for(entry.kind, log_kinds));
    members.put("label", quote(entry.label));
    members.put("value", json_of(entry.value));
    if (entry.line != 0) {
      members.put("file", quote(entry.file));
      members.put("line", std::to_string(entry.line));
    }
    write("log", machine.time(), members);
  }

  void leave(const View& machine) {
    write_changes(machine);
    call_.reset();
    now_ = machine.time();
    if (now_.nanoseconds() - written_.nanoseconds() >= idle_nanoseconds) write_clock();
  }

  void write_clock() {
    if (now_ != written_) write("change", now_, {});
  }

 private:
  bool knows_chart(const View& machine) const {
    return tracker_ && tracker_->chart() == machine.chart();
  }

  void note(Items& states, const View& machine, Index state) {
    if (state != 0) states.add(tracker_->name_of(state));
    moved_ = machine.time();
    call_.reset();
    last_eventless_.clear();
  }

  /// Writes what has changed since the last time, after `members`, if anything has.
  void write_changes(const View& machine, Items members = {}) {
    const std::size_t without_changes = members.text().size();
    const Duration time = exited_.empty() && entered_.empty() ? machine.time() : moved_;
    if (goal_ != no_index) members.put("goto", tracker_->name_of(std::exchange(goal_, no_index)));
    if (!exited_.empty()) members.put("exited", std::exchange(exited_, {}).array());
    if (!entered_.empty()) members.put("entered", std::exchange(entered_, {}).array());
    tracker_->add_changes(machine, members);
    if (members.text().size() > without_changes) write("change", time, members);
  }

  void write(std::string_view type, Duration time, const Items& members) {
    now_ = written_ = time;
    write_line(join(R"({"type":")", type, R"(","time":)", json_of(time), members.empty() ? "" : ",",
                    members.text(), "}"));
  }

  void write_line(std::string line) {
    if (!error_.empty()) return;
    line += '\n';
    error_ = sink_(line);
    if (!error_.empty())
      log_({.kind = LogKind::misuse, .label = "recording-failed", .value = error_, .time = now_});
  }

  Sink sink_;
  LogSink log_;
  std::string error_;
  std::optional<Tracker> tracker_;

  // The microstep that is not yet written.
  Items exited_;
  Items entered_;
  Duration moved_;
  Index goal_ = no_index;  // of the go_to that it comes from

  std::string last_eventless_;    // its candidates, while the configuration stays the same
  std::optional<Duration> call_;  // when the present call began, until it has done something
  bool cleaning_up_ = false;
  Duration now_;
  Duration written_;
};

Recorder::Recorder(std::string_view path, LogSink log)
    : Recorder(file_sink(path), std::move(log)) {}

Recorder::Recorder(Sink sink, LogSink log)
    : writer_(std::make_unique<Writer>(std::move(sink), std::move(log))) {}

Recorder::~Recorder() = default;

const std::string& Recorder::error() const { return writer_->error(); }

void Recorder::flush() { writer_->write_clock(); }

void Recorder::on_select(const View& machine, const Event& event,
                         std::span<const Candidate> candidates) {
  if (writer_->follow(machine)) writer_->select(machine, event, candidates);
}

void Recorder::on_go_to(const View& machine, Index state) {
  if (writer_->follow(machine)) writer_->go_to(state);
}

void Recorder::on_exit(const View& machine, Index state) {
  if (writer_->follow(machine)) writer_->exit(machine, state);
}

void Recorder::on_enter(const View& machine, Index state) {
  if (writer_->follow(machine)) writer_->enter(machine, state);
}

void Recorder::on_finish(const View& /*machine*/) { writer_->finish(); }

void Recorder::on_log(const View& machine, const LogEntry& entry) {
  if (entry.kind != LogKind::trace && writer_->follow(machine)) writer_->log(machine, entry);
}

void Recorder::on_call(const View& machine) {
  if (writer_->follow(machine)) writer_->call(machine);
}

void Recorder::on_return(const View& machine) {
  if (writer_->follow(machine)) writer_->leave(machine);
}

void Recorder::on_replace(const View& machine) {
  if (error().empty()) writer_->replace(machine);
}

std::string transition_key(const Chart& chart, Index transition) {
  const TransitionInfo& info = chart.transition_info(transition);
  const StateInfo& source = chart.state_info(info.source);
  return join(source.name, "/",
              info.is_default ? "initial" : std::to_string(transition - source.first_transition));
}

}  // namespace strata
