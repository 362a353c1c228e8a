// Machines of one program on several threads.
#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "support/random_run.hpp"

namespace strata::test {
namespace {

std::string whole_run(const Program<Subject>& program, std::uint64_t seed) {
  Subject subject;
  Machine<Subject> machine(program);
  machine.seed(0);
  for (const Input& input : random_inputs(seed, 300)) apply_input(input, machine, subject);
  return take_outcome(machine.view(subject), subject);
}

TEST(Threads, FillOneCacheTogetherAndRunAsIfAlone) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const Chart chart = value_of(load_text(random_chart(seed).xml));
    const Bindings<Subject> bind = subject_bindings(chart);
    const Program<Subject> lone = value_of(bind.link(chart));
    const Program<Subject> shared = value_of(
        bind.link(chart, {.cache_bytes = seed % 2 == 0 ? LinkOptions().cache_bytes : 8192}));
    std::array<std::string, 3> traces;
    std::vector<std::thread> threads;
    for (std::size_t i = 0; i < traces.size(); ++i)
      threads.emplace_back([&, i] { traces[i] = whole_run(shared, i / 2); });
    for (std::thread& thread : threads) thread.join();
    for (std::size_t i = 0; i < traces.size(); ++i)
      EXPECT_EQ(traces[i], whole_run(lone, i / 2)) << "seed " << seed;
  }
}

TEST(Threads, InvokeChartsThatAreLoadedAsTheyRun) {
  const auto resolver = [](std::string_view name, std::string_view) {
    return Asset{std::string(name), scxml(R"(<final id="End"/>)")};
  };
  const Chart chart = value_of(load_text(scxml(R"(
    <datamodel><data id="count" expr="0"/></datamodel>
    <state id="A">
      <invoke srcexpr="'kid' + count % 5"/>
      <transition event="done.invoke" cond="count &lt; 50" target="A"><script>count += 1</script></transition>
    </state>)"),
                                         "chart.scxml", {.resolver = resolver}));
  const Program<Actor> program =
      value_of(Bindings<Actor>().variable("count", &Actor::count).link(chart));
  std::array<Actor, 2> actors;
  std::thread other([&] { Machine<Actor>(program).start(actors[0]); });
  Machine<Actor>(program).start(actors[1]);
  other.join();
  for (const Actor& actor : actors) EXPECT_EQ(actor.count, 50);
}

}  // namespace
}  // namespace strata::test
