// Random charts, each run in two ways that must agree. The saving and the crowd suites have the
// other such tests.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "strata/scenario.hpp"
#include "support/random_run.hpp"

namespace strata::test {
namespace {

/// Adds up the `dt` that each state's hook is given, in microseconds.
struct Timed {
  explicit Timed(const Chart& chart) : machine(link(chart)) {}

  Program<Subject> link(const Chart& chart) {
    Bindings<Subject> bind = subject_bindings(chart);
    for (std::size_t state = 1; state < 64; ++state)
      bind.on_step(model::name_of(state), [this, state](Subject& /*subject*/, float dt) {
        if (dt > 0) stepped[state] += std::lround(dt * 1e6);
      });
    return value_of(
        bind.link(chart, {.log = [](const LogEntry&) {}, .allow_unused_bindings = true}));
  }

  std::map<std::size_t, long> stepped;
  Subject subject;
  Machine<Subject> machine;
};

TEST(Agreement, OneLongStepAndManyShortOnes) {
  // The guards that are left out give other answers when they are asked more often.
  constexpr Features features{.function_guards = false,
                              .random = false,
                              .invoke = true,
                              .exact = true,
                              .typed = true,
                              .resume = true};
  for (std::uint64_t seed = 0; seed < seed_count(40) && !HasFailure(); ++seed) {
    const std::string xml = random_chart(seed, features).xml;
    const Chart chart = value_of(load_text(xml));
    Timed coarse(chart);
    Timed fine(chart);
    Dice dice(seed);
    for (const Input& input : random_inputs(seed, 60, features)) {
      const bool splits =
          input.kind == Input::step && fine.machine.status() == MachineStatus::running;
      apply_input(input, coarse.machine, coarse.subject);
      Input piece = input;
      int left = splits ? input.number : 0;
      do {
        if (splits) piece.number = std::min(left, 1 + static_cast<int>(dice.below(17)));
        apply_input(piece, fine.machine, fine.subject);
      } while ((left -= piece.number) > 0 && fine.machine.status() == MachineStatus::running);
      ASSERT_EQ(take_outcome(fine.machine.view(fine.subject), fine.subject),
                take_outcome(coarse.machine.view(coarse.subject), coarse.subject))
          << "seed " << seed << ", after " << input.text() << '\n'
          << xml;
      ASSERT_EQ(fine.stepped, coarse.stepped) << "seed " << seed << ", after " << input.text();
    }
  }
}

std::string trace_of(const Report& report) {
  Trace trace;
  for (const Change& change : report.changes)
    trace.add((change.entered ? '+' : '-') + std::string(change.state));
  return trace.take();
}

TEST(Agreement, AScenarioAndAGameWithFloatIntAnd64BitMembers) {
  // A scenario's functions give one answer, and its charts share no variable.
  constexpr Features features{.finals = false,
                              .function_guards = false,
                              .exact = true,
                              .elapsed = true,
                              .typed = true,
                              .resume = true};
  for (std::uint64_t seed = 0; seed < seed_count(40) && !HasFailure(); ++seed) {
    const std::string xml = random_chart(seed, features).xml;
    const Chart chart = value_of(load_text(xml));
    Simulation simulation = value_of(Simulation::create(chart));
    Bindings<Subject> bind;
    bind.variable("flag", &Subject::flag).variable("count", &Subject::count);
    bind.variable("speed", &Subject::speed)
        .variable("volume", &Subject::volume)
        .variable("id", &Subject::id);
    bind.function("mark", [](Subject&, int) {}).function("ask", &Subject::ask);
    bind.function("find", [](Subject&, int) { return Handle(); })
        .router([](Subject&, Handle, const Message&) {});
    trace_states(bind, chart);
    Machine<Subject> machine(value_of(bind.link(chart, {.log = [](const LogEntry&) {}})));
    Subject subject;
    machine.start(subject);
    ASSERT_EQ(trace_of(simulation.start()), subject.trace.take()) << "seed " << seed;
    for (const Input& input : random_inputs(seed, 80, features)) {
      apply_input(input, machine, subject);
      const Report report = simulation.execute(input.text());
      // Stand-ins cost other work than bindings, so the limit cuts a runaway off elsewhere.
      if (report.ending == Ending::runaway) break;
      ASSERT_EQ(trace_of(report), subject.trace.take())
          << "seed " << seed << ", after " << input.text() << '\n'
          << xml;
    }
  }
}

}  // namespace
}  // namespace strata::test
