// Math.random().
#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

std::vector<double> rolls(Rig& rig, int count) {
  const Expression roll = value_of(compile_expression(rig.chart, "Math.random()"));
  std::vector<double> numbers;
  while (count-- > 0)
    numbers.push_back(rig.machine().evaluate(rig.actor, roll).value_or(-1).number());
  return numbers;
}

std::vector<double> rolls_with_seed(std::optional<std::uint64_t> seed, int count) {
  Rig rig(R"xml(<datamodel><data id="first" expr="Math.random()"/></datamodel><state id="A"/>)xml");
  if (seed) rig.machine().seed(*seed);
  rig.start();
  return rolls(rig, count);
}

TEST(Random, FollowsTheSeedWhichIsZeroByDefault) {
  EXPECT_EQ(rolls_with_seed(7, 5), rolls_with_seed(7, 5));
  EXPECT_NE(rolls_with_seed(7, 5), rolls_with_seed(8, 5));
  EXPECT_EQ(rolls_with_seed(std::nullopt, 5), rolls_with_seed(0, 5));
}

TEST(Random, IsSpreadOverTheUnitInterval) {
  std::array<int, 4> quarters{};
  for (const double number : rolls_with_seed(0, 4000)) {
    ASSERT_TRUE(number >= 0 && number < 1) << number;
    ++quarters.at(static_cast<std::size_t>(number * 4));
  }
  for (const int count : quarters) EXPECT_NEAR(count, 1000, 120);
}

TEST(Random, MachinesWithOneSeedDoNotShareIt) {
  Rig rig(
      R"xml(<state id="A"><transition event="roll"><log expr="Math.random()"/></transition></state>)xml");
  const Program<Actor> program = value_of(rig.bind.link(rig.chart, rig.options));
  std::array machines{Machine<Actor>(program), Machine<Actor>(program)};
  std::vector<std::string> traces;
  for (Machine<Actor>& machine : machines) {
    machine.seed(7);
    machine.start(rig.actor);
    machine.send(rig.actor, "roll");
    traces.push_back(rig.actor.trace.take());
  }
  EXPECT_EQ(traces[0], traces[1]);
  EXPECT_NE("+A " + rig.report(machines[0].send(rig.actor, "roll")), traces[0]);
}

}  // namespace
}  // namespace strata::test
