// Charts from snippets, and a game object that writes down everything a machine does to it.
#pragma once

#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "strata/strata.hpp"

namespace strata::test {

/// A whole document around `body`, which starts on line 1.
inline std::string scxml(std::string_view body, std::string_view attributes = {}) {
  return R"(<scxml xmlns="http://www.w3.org/2005/07/scxml" xmlns:game="urn:strata:game" )"
         R"(version="1.0" )" +
         std::string(attributes) + '>' + std::string(body) + "</scxml>";
}

/// `pattern` with `number` in place of each '#'.
inline std::string numbered(std::string_view pattern, std::size_t number) {
  std::string text;
  for (const char letter : pattern)
    text += letter == '#' ? std::to_string(number) : std::string(1, letter);
  return text;
}

/// The value, or an exception that fails the test with the diagnostics.
template <class T>
T value_of(Result<T> result) {
  if (!result) throw std::runtime_error(result.report());
  return *std::move(result);
}

inline Chart chart_of(std::string_view body, std::string_view attributes = {}) {
  return value_of(load_text(scxml(body, attributes)));
}

/// Words with a space between them.
class Trace {
 public:
  void add(std::string_view word) {
    if (!text_.empty()) text_ += ' ';
    text_ += word;
  }
  /// Everything added since the last call.
  std::string take() { return std::exchange(text_, {}); }

 private:
  std::string text_;
};

template <class Words>
std::string joined(const Words& words) {
  Trace trace;
  for (const auto& word : words) trace.add(word);
  return trace.take();
}

/// A log entry as one word: "label" or "label=value" for a <log>; "!error.execution" and its like
/// for an error; "!misuse", "!runaway" or "!invariant" for the other problems.
inline std::string word_for(const LogEntry& entry) {
  const std::string label(entry.label);
  if (entry.kind == LogKind::misuse) return "!misuse";
  if (entry.kind == LogKind::runaway) return "!runaway";
  if (entry.kind == LogKind::invariant) return "!invariant";
  if (entry.kind == LogKind::error) return '!' + label;
  if (entry.value.type() == Type::none) return label;
  return (label.empty() ? label : label + '=') + to_string(entry.value);
}

/// Keeps log entries. It must outlive the programs that were given its sink.
struct CapturedLog {
  void add(const LogEntry& entry) {
    entries.push_back({entry.kind, entry.line, entry.time, to_string(entry)});
  }
  LogSink sink() {
    return [this](const LogEntry& entry) { add(entry); };
  }
  /// Every entry as it would be printed, a line each.
  std::string text() const {
    std::string lines;
    for (const Entry& entry : entries) lines += entry.text + '\n';
    return lines;
  }

  struct Entry {
    LogKind kind;
    std::uint32_t line;
    Duration time;
    std::string text;
  };
  std::vector<Entry> entries;
};

struct Actor {
  Trace trace;
  bool flag = false;
  int count = 0;
  double speed = 0;
  std::string name;
};

/// Makes each state of `chart`, and of the charts it invokes, add "+Id" and "-Id" to `T::trace`.
template <class T>
void trace_states(Bindings<T>& bind, const Chart& chart) {
  std::set<std::string> names;
  for (std::vector<Chart> charts{chart}; !charts.empty();) {
    const Chart next = charts.back();
    charts.pop_back();
    for (Index state = 1; state < next.state_count(); ++state)
      if (!next.state_info(state).is_history()) names.insert(next.state_info(state).name);
    for (const Chart& child : next.children()) charts.push_back(child);
  }
  for (const std::string& name : names) {
    bind.on_enter(name, [name](T& object) { object.trace.add('+' + name); });
    bind.on_exit(name, [name](T& object) { object.trace.add('-' + name); });
  }
}

/// One traced machine. Each call returns what happened in it: entries, exits, log entries as
/// `word_for` writes them, then "(refused)" or "(runaway)" unless the outcome was ok. Change `bind`
/// and `options` before the first call, which links them.
class Rig {
 public:
  explicit Rig(std::string_view body, std::string_view attributes = {})
      : Rig(chart_of(body, attributes)) {}
  explicit Rig(Chart loaded) : chart(std::move(loaded)) {
    trace_states(bind, chart);
    options.log = [this](const LogEntry& entry) {
      log.add(entry);
      actor.trace.add(word_for(entry));
    };
  }
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;

  Machine<Actor>& machine() {
    if (!machine_) machine_.emplace(value_of(bind.link(chart, options)));
    return *machine_;
  }

  std::string start() { return report(machine().start(actor)); }
  std::string send(EventRef event, Payload payload = {}) {
    return report(machine().send(actor, event, payload));
  }
  std::string step(Duration dt) { return report(machine().step(actor, dt)); }
  std::string update(Duration dt) { return report(machine().update(actor, dt)); }
  std::string set(VariableRef variable, Value value) {
    return report(machine().set(actor, variable, value));
  }
  std::string stop() {
    machine().stop(actor);
    return actor.trace.take();
  }
  std::string report(Outcome outcome) {
    if (outcome == Outcome::refused) actor.trace.add("(refused)");
    if (outcome == Outcome::runaway) actor.trace.add("(runaway)");
    return actor.trace.take();
  }

  View view() { return machine().view(actor); }
  std::string leaves() { return joined(machine().leaves()); }
  std::string get(VariableRef variable) { return to_string(machine().get(actor, variable)); }

  Chart chart;
  Bindings<Actor> bind;
  LinkOptions options;
  Actor actor;
  CapturedLog log;

 private:
  std::optional<Machine<Actor>> machine_;
};

}  // namespace strata::test
