// Random inputs and tracing bindings for the charts of random_chart.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "support/fixture.hpp"
#include "support/random_chart.hpp"

namespace strata::test {

/// The game object of a random chart. The chart's `spare` and `fuel` live in the machine.
struct Subject {
  void mark(std::size_t number) { trace.add('m' + std::to_string(number)); }
  bool ask(std::size_t number) {
    trace.add('?' + std::to_string(number));
    return Dice(++questions).one_in(2);
  }

  Trace trace;
  bool flag = false;
  int count = 0;
  double speed = 0;
  std::uint64_t questions = 0;
  float volume = 0;
  std::uint64_t id = 0;
};

/// Traces every entry, exit, `mark` and `ask`.
inline Bindings<Subject> subject_bindings(const Chart& chart) {
  Bindings<Subject> bind;
  bind.variable("flag", &Subject::flag).variable("count", &Subject::count);
  bind.variable("speed", &Subject::speed);
  if (chart.variable("volume"))
    bind.variable("volume", &Subject::volume).variable("id", &Subject::id);
  bind.function("mark", &Subject::mark).function("ask", &Subject::ask);
  if (chart.variable("door"))
    bind.function("find", [](Subject& /*subject*/, int number) {
      return Handle(~std::uint64_t{0} - 3 * static_cast<std::uint64_t>(number));
    });
  bind.router([](Subject& subject, Handle to, const Message& message) {
    subject.trace.add('>' + to_string(to));
    for (const Field& field : message.fields()) subject.trace.add(to_string(field.value));
  });
  trace_states(bind, chart);
  return bind;
}

/// How many charts a property test tries. STRATA_EFFORT multiplies it, for a longer search.
inline std::uint64_t seed_count(std::uint64_t usual) {
  const char* const effort = std::getenv("STRATA_EFFORT");
  return usual * (effort == nullptr ? 1 : std::strtoull(effort, nullptr, 10));
}

struct Input {
  enum Kind { send, step, set, go_to };
  Kind kind = send;
  std::string name;  // of the event, the variable or the state
  int number = 0;    // the damage of a "hit", the milliseconds of a step, or the value to set

  Duration dt() const { return Duration::from_nanoseconds(std::int64_t{number} * 1'000'000); }
  Value value() const { return name == "flag" ? Value(number != 0) : Value(number); }

  /// As a line of a scenario.
  std::string text() const {
    if (kind == step) return "step " + std::to_string(number) + "ms";
    if (kind == go_to) return "goto " + name;
    if (kind == set) return "set " + name + " = " + to_string(value());
    return "send " + name + (name == "hit" ? " damage=" + std::to_string(number) : "");
  }
};

inline std::vector<Input> random_inputs(std::uint64_t seed, std::size_t count,
                                        const Features& features = {}) {
  Dice dice(~seed);
  std::vector<std::string> events = model::plain_events();
  if (features.payloads) events.emplace_back("hit");
  if (!features.payloads && !features.buffer) events.insert(events.end(), {"a.other", "unknown"});
  std::vector<Input> inputs;
  while (inputs.size() < count) {
    const std::size_t roll = dice.below(12);
    const int small = static_cast<int>(dice.below(5));
    if (features.resume && dice.one_in(12)) {
      inputs.push_back({Input::go_to, model::name_of(1 + dice.below(2)), small});
    } else if (roll < 7) {
      inputs.push_back({Input::send, dice.pick(events), small});
    } else if (roll < 10) {
      inputs.push_back({Input::step, "", dice.pick<int>({0, 10, 16, 20, 50, 200})});
    } else if (roll < 11) {
      inputs.push_back({Input::set, "fuel", model::full_tank});
    } else {
      inputs.push_back({Input::set, dice.pick<std::string>({"flag", "count", "spare"}), small});
    }
  }
  return inputs;
}

/// Gives the machine an input. One that is not running is started instead.
inline Outcome apply_input(const Input& input, Machine<Subject>& machine, Subject& subject) {
  if (machine.status() != MachineStatus::running) return machine.start(subject);
  if (input.kind == Input::step) return machine.step(subject, input.dt());
  if (input.kind == Input::set) return machine.set(subject, input.name, input.value());
  if (input.kind == Input::go_to) return machine.go_to(subject, input.name);
  if (input.name == "hit") return machine.send(subject, "hit", {{"damage", input.number}});
  return machine.send(subject, input.name);
}

/// The trace since the last call, the active leaves and the variables, for comparing two runs.
inline std::string take_outcome(const View& machine, Subject& subject) {
  subject.trace.add("| " + joined(machine.leaves()) + " |");
  for (const char* variable : {"flag", "count", "spare", "speed", "fuel"})
    subject.trace.add(to_string(machine.get(variable)));
  return subject.trace.take();
}

}  // namespace strata::test
