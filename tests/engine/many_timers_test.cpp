// Machines with many delayed sends, or many invoked charts that wait.
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "strata/snapshot.hpp"
#include "support/dice.hpp"
#include "support/fixture.hpp"

namespace strata::test {
namespace {

TEST(ManyTimers, SendsArriveByTimeAndThenInTheOrderTheyWereMade) {
  Rig rig(R"(<datamodel><data id="id" expr="''"/></datamodel><state id="A">
    <transition event="plain"><send event="ring" delayexpr="_event.data.wait">
      <param name="number" expr="_event.data.number"/></send></transition>
    <transition event="named"><send event="ring" id="doomed" delayexpr="_event.data.wait">
      <param name="number" expr="_event.data.number"/></send></transition>
    <transition event="cancel"><cancel sendid="doomed"/></transition>
    <transition event="ring"><log expr="_event.data.number"/></transition></state>)");
  rig.start();
  struct Expected {
    std::size_t due;
    int number;
    bool named;
  };
  std::vector<Expected> waiting;
  Dice dice(1);
  int number = 0;
  for (std::size_t now = 0; now < 200; ++now) {
    for (std::size_t left = dice.below(12); left > 0; --left) {
      const std::size_t wait = 1 + dice.below(40);
      waiting.push_back({now + wait, ++number, dice.one_in(3)});
      rig.send(waiting.back().named ? "named" : "plain", {{"wait", wait}, {"number", number}});
    }
    if (dice.one_in(10)) {
      rig.send("cancel");
      std::erase_if(waiting, [](const Expected& one) { return one.named; });
    }
    if (std::vector<std::byte> bytes; dice.one_in(10) && snapshot(rig.machine(), bytes) > 0)
      restore(rig.machine(), rig.actor, bytes);
    std::stable_sort(waiting.begin(), waiting.end(),
                     [](const Expected& a, const Expected& b) { return a.due < b.due; });
    const std::vector<Timer> first = rig.view().timers(5);
    ASSERT_EQ(first.size(), std::min<std::size_t>(5, waiting.size()));
    for (std::size_t at = 0; at < first.size(); ++at) {
      EXPECT_EQ(first[at].remaining.seconds(), static_cast<double>(waiting[at].due - now));
      EXPECT_EQ(first[at].id, waiting[at].named ? "doomed" : "");
    }
    Trace expected;
    for (; !waiting.empty() && waiting[0].due == now + 1; waiting.erase(waiting.begin()))
      expected.add(std::to_string(waiting[0].number));
    ASSERT_EQ(rig.step(1.0), expected.take()) << "at " << now;
  }
}

// Each child waits in one of several ways, and tells its parent and a sibling when it moves.
std::string random_family(Dice& dice, std::size_t children) {
  std::string text = "<datamodel><data id='flag' expr='false'/></datamodel><state id='All'>";
  std::string answers;
  for (std::size_t at = 0; at < children; ++at) {
    const auto waits = dice.pick<std::string>(
        {"game:after='30ms'", "game:after='50ms'", "game:afterexpr='0.01 + Math.random() / 10'",
         "event='poke'", "event='late'", "event='nudge'", "cond='flag' game:cooldown='40ms'",
         "cond=\"Elapsed('Wait#') > 0.07\"", "event='all'"});
    const char* const forwards = waits == "event='all'" ? "true" : "false";
    const char* const next = dice.one_in(8) ? "End" : "Wait#";
    const std::string child = scxml(
        "<datamodel><data id='flag' expr='false'/></datamodel><state id='Wait#'>"
        "<onentry><send event='late' delay='45ms' id='own'/></onentry>"
        "<onexit><cancel sendid='own'/></onexit><transition " +
        waits + " target='" + next +
        "'><send event='moved.#' target='@_parent'/></transition></state><final id='End'/>");
    text += numbered("<invoke id='kid#' autoforward='" + std::string(forwards) +
                         "'><finalize><log label='from#'/></finalize><content>" + child +
                         "</content></invoke>",
                     at);
    if (at + 1 < children && dice.one_in(2))
      answers += numbered("<transition event='moved.#'>", at) +
                 numbered("<send event='poke' target='@_kid#'/></transition>", at + 1);
  }
  text += answers + "<transition event='reset' target='All'/></state>";
  std::replace(text.begin(), text.end(), '@', '#');
  return text;
}

// Only a child whose plans are cached is ever put to sleep.
std::string play_family(const std::string& body, std::uint64_t seed, bool may_sleep) {
  Rig rig(body);
  if (!may_sleep) rig.options.cache_bytes = 0;
  rig.bind.variable("flag", &Actor::flag);
  for (std::size_t at = 0; at < 6 && seed % 2 == 0; ++at)
    rig.bind.on_step(numbered("Wait#", at), [at](Actor& actor, float dt, Context& context) {
      actor.trace.add(numbered("step#:", at) + std::to_string(dt));
      if (++actor.count % 17 == 0) context.send("nudge");
    });
  Dice dice(seed);
  std::string story = rig.start();
  std::vector<std::byte> bytes;
  for (int frame = 0; frame < 40; ++frame) {
    rig.actor.flag = dice.one_in(4);
    if (dice.one_in(6)) story += rig.send(dice.one_in(5) ? "reset" : "all");
    story += rig.step(dice.pick<double>({0.01, 0.016, 0.1})) + '\n';
    story += std::to_string(rig.view().next_timer().nanoseconds()) + ' ' +
             std::to_string(state_hash(rig.machine())) + '\n';
    if (dice.one_in(15) && may_sleep && snapshot(rig.machine(), bytes) > 0)
      restore(rig.machine(), rig.actor, bytes);
  }
  return story;
}

TEST(ManyTimers, ChildrenDoTheSameWhetherOrNotTheySleep) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Dice dice(seed);
    const std::string body = random_family(dice, 20);
    const std::string story = play_family(body, seed, true);
    EXPECT_NE(story.find("from"), std::string::npos);
    ASSERT_EQ(story, play_family(body, seed, false)) << "seed " << seed << '\n' << body;
  }
}

}  // namespace
}  // namespace strata::test
