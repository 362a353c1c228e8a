// game:weight.
#include <gmock/gmock.h>

#include <map>

#include "strata/limits.hpp"
#include "support/fixture.hpp"

namespace strata::test {
namespace {

std::string option(std::string_view name, std::string_view attributes) {
  std::string xml = "<transition event='go' ";
  return xml.append(attributes).append("><log label='").append(name).append("'/></transition>");
}

std::string choices(const std::string& transitions) {
  return R"(<datamodel><data id="w" expr="1.0"/><data id="roll" expr="0.0"/></datamodel>
    <state id="A"><transition event="roll"><script>roll = Math.random()</script></transition>)" +
         transitions + "</state>";
}

TEST(Weight, DrawsInProportionAndInOrderWithOneRoll) {
  const std::string chart = choices(
      option("a", "game:weight='1'") + option("off", "game:weight='9' cond='w > 5'") +
      option("plain", "") + option("b", "game:weight='w * 3'") + option("c", "game:weight='4'"));
  Rig rig(chart);
  Rig twin(chart);
  rig.start();
  twin.start();
  std::map<std::string, int> counts;
  for (int draw = 0; draw < 400; ++draw) {
    twin.send("roll");
    const double point = twin.machine().get(twin.actor, "roll").number() * 8;
    const std::string drawn = rig.send("go");
    ASSERT_EQ(drawn, point < 1 ? "a" : point < 4 ? "b" : "c");
    ++counts[drawn];
  }
  EXPECT_EQ(counts.size(), 3);
}

TEST(Weight, ThatIsNotAboveZeroDisables) {
  for (const char* weight : {"0", "-2", "w - 1", "(w - 1) / (w - 1)"}) {
    Rig rig(choices(option("a", std::string("game:weight='") + weight + "'") + option("b", "")));
    rig.start();
    EXPECT_EQ(rig.send("go"), "b") << weight;
  }
}

TEST(Weight, YieldsToAnEarlierTransitionWithoutOne) {
  Rig rig(choices(option("first", "cond='w > 0'") + option("a", "game:weight='1'")));
  rig.start();
  EXPECT_EQ(rig.send("go"), "first");
  rig.set("w", 0.0);
  EXPECT_EQ(rig.send("go"), "a");
}

TEST(Weight, ThatIsInfiniteWins) {
  Rig rig(choices(option("a", "game:weight='5'") + option("b", "game:weight='1 / (w - 1)'") +
                  option("c", "game:weight='5'")));
  rig.start();
  for (int draw = 0; draw < 20; ++draw) EXPECT_EQ(rig.send("go"), "b");
}

TEST(Weight, ThatFailsLeavesTheOthersInTheDraw) {
  Rig rig(choices(option("a", "game:weight='1'") + option("b", "game:weight='_event.data.odds'")));
  rig.start();
  EXPECT_EQ(rig.send("go"), "a !error.execution");
  EXPECT_EQ(rig.send("go", {{"odds", 1e30}}), "b");
}

TEST(Weight, ADrawThatARestartCutsShortLeavesNothingBehind) {
  Rig rig(R"x(<datamodel><game:function name="odds" returns="float"/></datamodel>
    <state id="A"><transition game:weight="odds()" target="B"/><transition game:weight="odds()" target="C"/></state>
    <state id="B"/><state id="C"/>)x");
  int calls = 0;
  rig.bind.function("odds", [&](Actor& actor) {
    if (++calls == 2) rig.machine().restart(actor);
    return calls == 1 ? 1e30 : calls == 3 ? 1e-30 : 1.0;
  });
  rig.start();
  EXPECT_EQ(calls, 4);
  EXPECT_EQ(rig.leaves(), "C");
}

TEST(Weight, AnObserverHearsWhichWereNotDrawn) {
  struct Verdicts : Observer {
    void on_select(const View& /*machine*/, const Event& event,
                   std::span<const Candidate> candidates) override {
      if (!event) return;
      for (const Candidate& one : candidates) heard.emplace_back(one.verdict, one.by);
    }
    std::vector<std::pair<Verdict, Index>> heard;
  } verdicts;
  Rig rig(choices(option("a", "game:weight='1e-30'") + option("b", "game:weight='0'") +
                  option("c", "game:weight='1'")));
  rig.machine().observe(verdicts);
  rig.start();
  EXPECT_EQ(rig.send("go"), "c");
  const Index c = rig.chart.state_info(1).end_transition - 1;
  using testing::Pair;
  EXPECT_THAT(verdicts.heard, testing::ElementsAre(Pair(Verdict::not_drawn, c),
                                                   Pair(Verdict::guard_false, no_index),
                                                   Pair(Verdict::taken, no_index)));
}

TEST(Weight, AStateHasALimitedNumber) {
  std::string options;
  for (std::size_t at = 1; at < limits::weighted_transitions; ++at)
    options += option("light", "game:weight='1e-30'");
  options += option("last", "game:weight='1'");
  Rig rig(choices(options));
  rig.start();
  EXPECT_EQ(rig.send("go"), "last");
  EXPECT_THAT(load_text(scxml(choices(options + option("more", "game:weight='1'")))).report(),
              testing::HasSubstr("weighted transitions of 'A'"));
}

}  // namespace
}  // namespace strata::test
