// What every kind of callback may do to the machine that called it.
#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/counting_memory.hpp"
#include "support/fixture.hpp"

namespace strata::test {
namespace {

struct Hero {
  explicit Hero(const Program<Hero>& program) : machine(program) {}
  int hp = 0;
  Machine<Hero> machine;
};

/// A callback of the chart below, and the exits that a `stop` from it still has to make.
struct Moment {
  const char* callback;
  const char* exits;
};

constexpr std::array<Moment, 22> moments{{
    {"+P", "-P"},
    {"step", "-A -P"},
    {"update", "-A -P"},
    {"handle", "-A -P"},
    {"guard", "-A -P"},
    {"-A", "-P"},
    {"action", "-P"},
    {"element", "-P"},
    {"radio", "-P"},
    {"log", "-P"},
    {"+B", "-B -P"},
    {"invoke", "-B cancel -P"},
    {"kid_action", "-B cancel -P"},  // K's enter hook has not run
    {"+K", "-B cancel -K -P"},
    {"kid_step", "-B cancel -K -P"},
    {"receive", "-B cancel -K -P"},
    {"timer", "-B cancel -K -P"},
    {"-B", "cancel -K -P"},
    {"cancel", "-K -P"},
    {"-K", "-P"},
    {"+End", "-End"},
    {"-End", ""},
}};

constexpr std::string_view undisturbed =
    "+P +A step update handle guard -A action element radio log +B invoke kid_action +K kid_step "
    "receive kid_step timer -B cancel -K -P +End -End";

Chart eventful_chart() {
  const std::string declarations = R"(<datamodel>
    <data id="hp" expr="1"/><game:function name="call" params="name:string" returns="bool"/>
  </datamodel>)";
  const std::string kid = scxml(
      declarations +
      R"(<state id="K"><onentry><script>call('kid_action'); hp += 1</script></onentry></state>)");
  return chart_of(declarations + R"(
    <state id="P">
      <state id="A">
        <transition event="go" cond="call('guard') and hp > 0" target="B">
          <script>call('action'); hp += 1</script><fx:flash xmlns:fx="urn:fx"/>
          <send type="radio" event="hello"/><log label="log"/><send event="ring" delay="1s"/>
        </transition>
      </state>
      <state id="B">
        <invoke type="clip" id="clip"/>
        <invoke><content>)" +
                  kid + R"(</content></invoke>
        <transition event="nudge"><send target="#_clip" event="faster"/></transition>
        <transition event="ring"><script>call('timer')</script><raise event="end"/></transition>
        <transition event="end" target="End"/>
      </state>
    </state>
    <final id="End"/>)");
}

/// Plays one story in which every kind of callback runs, and lets `deed` interfere at one of them.
class Story {
 public:
  Story(std::string_view moment, std::function<void(Story&)> deed, std::size_t cache_bytes)
      : moment_(moment), deed_(std::move(deed)) {
    const auto sink = [this](const LogEntry& entry) { reach(word_for(entry), nullptr); };
    static const Chart chart = eventful_chart();
    heroes.emplace_back(value_of(
        bindings().link(chart, {.log = sink, .cache_bytes = cache_bytes, .memory = &memory})));
  }

  /// The callbacks that ran, until the end or until a call during which `over` was set.
  std::string play() {
    const std::vector<std::function<void(Hero&)>> calls{
        [](Hero& h) { h.machine.start(h); },         [](Hero& h) { h.machine.step(h, 0.1); },
        [](Hero& h) { h.machine.update(h, 0.1); },   [](Hero& h) { h.machine.send(h, "poke"); },
        [](Hero& h) { h.machine.send(h, "go"); },    [](Hero& h) { h.machine.step(h, 0.1); },
        [](Hero& h) { h.machine.send(h, "nudge"); }, [](Hero& h) { h.machine.step(h, 1.0); }};
    for (const auto& call : calls)
      if (!over) call(hero());
    return trace.take();
  }

  Hero& hero() { return heroes.front(); }
  void stop() {
    over = true;
    hero().machine.stop(hero());
  }
  void destroy() {
    over = true;
    std::vector<Hero>().swap(heroes);
  }

  CountingMemory memory;
  std::vector<Hero> heroes;
  Trace trace;
  bool over = false;

 private:
  void reach(std::string_view callback, const Hero* given) {
    trace.add(callback);
    if (heroes.empty() || (given != nullptr && given != &hero())) trace.add("(stale object)");
    if (callback == moment_ && deed_) std::exchange(deed_, nullptr)(*this);
  }

  auto callback(const std::string& name) {
    return [this, name](Hero& h, const auto&...) { reach(name, &h); };
  }

  Bindings<Hero> bindings() {
    Bindings<Hero> bind;
    bind.variable("hp", &Hero::hp);
    for (const std::string state : {"P", "A", "B", "K", "End"})
      bind.on_enter(state, callback('+' + state)).on_exit(state, callback('-' + state));
    bind.on_step("A", callback("step")).on_update("A", callback("update"));
    bind.on_step("K", callback("kid_step"));
    bind.on_handle("A", [this](Hero& h, const Event&) {
      reach("handle", &h);
      return Response::pass;
    });
    bind.function("call", [this](Hero& h, std::string_view name) {
      reach(name, &h);
      return true;
    });
    bind.action("urn:fx", "flash", callback("element")).send_type("radio", callback("radio"));
    bind.invoke_type("clip", callback("invoke"), callback("cancel"), callback("receive"));
    return bind;
  }

  std::string_view moment_;
  std::function<void(Story&)> deed_;
};

class Callbacks : public testing::TestWithParam<std::size_t> {
 protected:
  /// The story up to the moment, and then `rest`.
  static std::string until(const Moment& moment, const std::string& rest) {
    const std::string word = ' ' + std::string(moment.callback) + ' ';
    const std::size_t start = (' ' + std::string(undisturbed) + ' ').find(word);
    return std::string(undisturbed.substr(0, start + word.size() - 2)) + (rest.empty() ? "" : " ") +
           rest;
  }
};

TEST_P(Callbacks, StopExitsAtOnceAndNothingFollows) {
  const auto stop = [](Story& s) {
    s.stop();
    s.trace.add(".");
  };
  for (const Moment& moment : moments) {
    Story story(moment.callback, stop, GetParam());
    const std::string exits = *moment.exits == '\0' ? "." : moment.exits + std::string(" .");
    EXPECT_EQ(story.play(), until(moment, exits));
    EXPECT_NE(story.hero().machine.status(), MachineStatus::running) << moment.callback;
  }
}

TEST_P(Callbacks, DestroyingTheObjectAndItsProgramEndsTheCall) {
  const auto destroy = [](Story& s) { s.destroy(); };
  for (const Moment& moment : moments) {
    Story story(moment.callback, destroy, GetParam());
    EXPECT_EQ(story.play(), until(moment, ""));
    EXPECT_EQ(story.memory.bytes_in_use, 0U) << moment.callback;
  }
}

TEST_P(Callbacks, StopThenDestroyIsHowACharacterDies) {
  const auto die = [](Story& s) {
    s.stop();
    s.destroy();
  };
  for (const Moment& moment : moments) {
    Story story(moment.callback, die, GetParam());
    EXPECT_EQ(story.play(), until(moment, moment.exits));
    EXPECT_EQ(story.memory.bytes_in_use, 0U) << moment.callback;
  }
}

TEST_P(Callbacks, ObjectThatItsVectorMovesIsFollowed) {
  const auto grow = [](Story& s) {
    s.heroes.reserve(2 * s.heroes.capacity());
    s.hero().machine.follow(s.hero());
  };
  for (const Moment& moment : moments) {
    Story story(moment.callback, grow, GetParam());
    EXPECT_EQ(story.play(), undisturbed) << moment.callback;
    EXPECT_EQ(story.hero().hp, 3) << moment.callback;
    EXPECT_EQ(story.hero().machine.status(), MachineStatus::finished) << moment.callback;
  }
}

TEST_P(Callbacks, MovingTheMachineOutAndBackChangesNothing) {
  const auto juggle = [](Story& s) {
    Machine<Hero> aside(std::move(s.hero().machine));
    s.hero().machine = std::move(aside);
    s.hero().machine.follow(s.hero());
  };
  for (const Moment& moment : moments) {
    Story story(moment.callback, juggle, GetParam());
    EXPECT_EQ(story.play(), undisturbed) << moment.callback;
  }
}

TEST_P(Callbacks, AMachineThatMovedAndWasNotToldCallsNothingMore) {
  for (const Moment& moment : moments) {
    std::optional<Machine<Hero>> aside;
    Story story(
        moment.callback, [&](Story& s) { aside.emplace(std::move(s.hero().machine)); }, GetParam());
    EXPECT_EQ(story.play(), until(moment, "!misuse"));
    EXPECT_EQ(aside->status(), MachineStatus::stopped) << moment.callback;
    aside.reset();
  }
}

TEST_P(Callbacks, RestartBeginsAfreshAndAbandonsTheOldRun) {
  const auto restart = [](Story& s) {
    s.stop();
    s.hero().machine.start(s.hero());
  };
  for (const Moment& moment : moments) {
    Story story(moment.callback, restart, GetParam());
    const std::string exits = *moment.exits == '\0' ? "" : moment.exits + std::string(" ");
    EXPECT_EQ(story.play(), until(moment, exits + "+P +A"));
    EXPECT_EQ(story.hero().hp, 1) << moment.callback;
    story.over = false;
    story.hero().machine.stop(story.hero());
    EXPECT_EQ(story.trace.take(), "-A -P") << moment.callback;
    EXPECT_EQ(story.play(), undisturbed) << moment.callback;
  }
}

TEST_P(Callbacks, ReplacingTheObjectLeavesItsSuccessorAlone) {
  const auto respawn = [](Story& s) {
    s.over = true;
    s.hero() = Hero(Program<Hero>(detail::core_of(s.hero().machine).owner));
    s.hero().machine.start(s.hero());
  };
  for (const Moment& moment : moments) {
    Story story(moment.callback, respawn, GetParam());
    EXPECT_EQ(story.play(), until(moment, "+P +A"));
    EXPECT_EQ(story.hero().hp, 1) << moment.callback;
  }
}

TEST_P(Callbacks, ExceptionStopsTheMachineWithoutExitsOrLeaks) {
  const auto fail = [](Story&) { throw std::runtime_error("thrown by the game"); };
  for (const Moment& moment : moments) {
    Story story(moment.callback, fail, GetParam());
    EXPECT_THROW(story.play(), std::runtime_error) << moment.callback;
    EXPECT_EQ(story.hero().machine.status(), MachineStatus::stopped) << moment.callback;
    story.hero().machine.stop(story.hero());
    EXPECT_EQ(story.trace.take(), until(moment, ""));
    EXPECT_EQ(story.play(), undisturbed) << moment.callback;
    story.heroes.clear();
    EXPECT_EQ(story.memory.bytes_in_use, 0U) << moment.callback;
  }
}

INSTANTIATE_TEST_SUITE_P(CacheBytes, Callbacks, testing::Values(0, LinkOptions().cache_bytes));

}  // namespace
}  // namespace strata::test
