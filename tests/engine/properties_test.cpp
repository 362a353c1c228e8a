// What must hold for every chart, tried on seeded random ones.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "engine/reference.hpp"
#include "support/random_run.hpp"

namespace strata::test {
namespace {

/// One machine of a random chart, whose log goes to its trace.
class Runner {
 public:
  explicit Runner(const Chart& chart, std::size_t cache_bytes = LinkOptions().cache_bytes)
      : program(value_of(subject_bindings(chart).link(
            chart, {.log = [this](const LogEntry& entry) { subject.trace.add(to_string(entry)); },
                    .cache_bytes = cache_bytes}))),
        machine(program) {}

  std::string apply(const Input& input) {
    EXPECT_EQ(apply_input(input, machine, subject), Outcome::ok);
    return take_outcome(machine.view(subject), subject);
  }

  Subject subject;
  Program<Subject> program;
  Machine<Subject> machine;
};

testing::AssertionResult is_legal(const model::Tree& tree, const View& view) {
  const auto active = [&](std::size_t state) {
    return state == 0 || view.active_at(static_cast<Index>(state));
  };
  for (std::size_t index = 0; index < tree.states.size(); ++index) {
    const model::State& state = tree.states[index];
    std::size_t regions = 0;
    std::size_t active_children = 0;
    for (const std::size_t child : state.children) {
      regions += tree.states[child].is_history() ? 0U : 1U;
      active_children += active(child) ? 1U : 0U;
    }
    const std::size_t wanted = state.kind == StateKind::compound ? 1 : regions;
    if (active_children != (active(index) ? wanted : 0) || (state.is_history() && active(index)))
      return testing::AssertionFailure() << "at state " << index;
  }
  return testing::AssertionSuccess();
}

/// Calls `check(chart, loaded, inputs)` for each seed, until it fails.
template <class Check>
void for_random_charts(std::uint64_t seeds, const Features& features, Check check) {
  for (std::uint64_t seed = 0; seed < seeds && !testing::Test::HasFailure(); ++seed) {
    const RandomChart chart = random_chart(seed, features);
    SCOPED_TRACE("seed " + std::to_string(seed) + '\n' + chart.xml);
    check(chart.tree, value_of(load_text(chart.xml)), random_inputs(seed, 80, features));
  }
}

TEST(Properties, CachedUncachedOverflowingAndObservedRunsAgreeAndAreLegal) {
  constexpr std::size_t small_cache = 4096;
  int overflows = 0;
  for_random_charts(
      40, {}, [&](const model::Tree& tree, const Chart& chart, const std::vector<Input>& inputs) {
        Runner cached(chart);
        Runner uncached(chart, 0);
        Runner overflowing(chart, small_cache);
        Observer observer;
        Runner observed(chart);
        observed.machine.observe(observer);
        for (const Input& input : inputs) {
          const std::string expected = uncached.apply(input);
          ASSERT_EQ(cached.apply(input), expected) << input.text();
          ASSERT_EQ(overflowing.apply(input), expected) << input.text();
          ASSERT_EQ(observed.apply(input), expected) << input.text();
          ASSERT_TRUE(is_legal(tree, cached.machine.view(cached.subject))) << input.text();
        }
        EXPECT_EQ(uncached.program.cache_bytes(), 0U);
        EXPECT_LE(overflowing.program.cache_bytes(), small_cache);
        overflows += cached.program.cache_bytes() > small_cache ? 1 : 0;
      });
  EXPECT_GT(overflows, 10);
}

void agrees_with_the_reference(const model::Tree& tree, const Chart& chart,
                               const std::vector<Input>& inputs) {
  Runner engine(chart);
  Reference reference(tree);
  std::string scenario;
  for (const Input& input : inputs) {
    scenario += input.text() + '\n';
    ASSERT_EQ(engine.apply(input), reference.apply(input)) << scenario;
  }
}

TEST(Properties, EngineFollowsAppendixD) {
  Features standard{.send = false,
                    .after = false,
                    .cooldown = false,
                    .buffer = false,
                    .consume = false,
                    .modify = false,
                    .random = false};
  for_random_charts(50, standard, agrees_with_the_reference);
  standard.states = 8;
  standard.corners = true;
  for_random_charts(70, standard, agrees_with_the_reference);
}

TEST(Properties, TimersAndConsumeFollowTheReference) {
  for_random_charts(
      40, {.function_guards = false, .buffer = false, .modify = false, .random = false},
      [](const model::Tree& tree, const Chart& chart, const std::vector<Input>& inputs) {
        agrees_with_the_reference(tree, chart, inputs);
      });
}

/// Adds the time of each transition to a trace.
class Stopwatch : public Observer {
 public:
  explicit Stopwatch(Runner& runner) : trace_(runner.subject.trace) {
    runner.machine.observe(*this);
  }
  void on_transition(const View& view, Index /*transition*/) override {
    trace_.add('@' + std::to_string(view.time().nanoseconds()));
  }

 private:
  Trace& trace_;
};

TEST(Properties, OneLongStepEqualsManyShortOnes) {
  // Guards with effects are left out: more steps ask them more often.
  for_random_charts(
      25, {.function_guards = false, .random = false},
      [](const model::Tree&, const Chart& chart, const std::vector<Input>& inputs) {
        Runner whole(chart);
        Runner sliced(chart);
        const Stopwatch whole_times(whole);
        const Stopwatch sliced_times(sliced);
        Dice dice(inputs.size());
        for (const Input& input : inputs) {
          const bool slice = input.kind == Input::step && input.number > 0 &&
                             sliced.machine.status() == MachineStatus::running;
          for (std::int64_t left = slice ? input.dt().nanoseconds() : 0; left > 0;) {
            const auto part = std::min(left, dice.pick<std::int64_t>({1, 5'000'000, 16'666'667}));
            sliced.machine.step(sliced.subject, Duration::from_nanoseconds(part));
            left -= part;
          }
          ASSERT_EQ(slice ? take_outcome(sliced.machine.view(sliced.subject), sliced.subject)
                          : sliced.apply(input),
                    whole.apply(input))
              << input.text();
        }
      });
}

}  // namespace
}  // namespace strata::test
