// When the engine allocates, and from where.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <memory_resource>
#include <new>
#include <string_view>
#include <vector>

#include "strata/snapshot.hpp"
#include "support/fixture.hpp"

namespace {

std::size_t allocations = 0;

void* counted(std::size_t bytes, std::size_t alignment) {
  ++allocations;
  // Windows has no std::aligned_alloc. What malloc gave is kept just before the aligned block.
  void* const whole = std::malloc(bytes + 2 * alignment);
  if (whole == nullptr) throw std::bad_alloc();
  void* block = static_cast<void**>(whole) + 1;
  std::size_t room = bytes + alignment;
  static_cast<void**>(std::align(alignment, bytes, block, room))[-1] = whole;
  return block;
}

void release(void* block) {
  if (block != nullptr) std::free(static_cast<void**>(block)[-1]);
}

}  // namespace

void* operator new(std::size_t bytes) { return counted(bytes, alignof(std::max_align_t)); }
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return operator new(bytes);
}
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return counted(bytes, std::max(static_cast<std::size_t>(alignment), alignof(std::max_align_t)));
}
void operator delete(void* block) noexcept { release(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { release(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { release(block); }
void operator delete(void* block, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
  release(block);
}

namespace strata::test {
namespace {

template <class Work>
std::size_t allocations_in(Work work) {
  const std::size_t before = allocations;
  work();
  return allocations - before;
}

constexpr const char* busy_chart = R"(
  <datamodel>
    <data id="count" expr="0"/><data id="speed" expr="1.0"/><data id="last" expr="''"/>
    <game:event name="hit" params="damage:int by:string"/><game:event name="jump" buffer="1s"/>
    <game:event name="ouch"/><game:event name="heal" params="note:string"/><game:event name="tick"/>
    <game:function name="echo" params="text:string" returns="string"/>
  </datamodel>
  <parallel id="P">
    <state id="Body">
      <history id="H" type="deep"><transition target="Idle"/></history>
      <state id="Idle">
        <transition event="hit" cond="_event.data.damage > 1" target="Hurt">
          <script>last = echo('last hit by ' + _event.data.by) + ' at ' + speed</script>
          <raise event="ouch"/>
        </transition>
        <transition event="jump" game:cooldown="10ms"><script>count += 1</script></transition>
      </state>
      <state id="Hurt">
        <game:modify location="speed" scale="0.5"/>
        <onentry>
          <send event="heal" id="an id too long for a short string" delay="30ms"><param name="note" expr="last"/></send>
          <send event="tick" id="spare" delay="1s"/>
        </onentry>
        <onexit><cancel sendid="spare"/><log label="healed" expr="last"/></onexit>
        <transition event="heal" cond="_event.data.note == last" target="Idle"/>
      </state>
    </state>
    <state id="Blink">
      <transition event="ouch tick" cond="Math.random() >= 0"><script>count += 1</script></transition>
      <state id="Open"><transition game:after="20ms" target="Open"/></state>
    </state>
  </parallel>)";

Program<Actor> busy_program(LinkOptions options) {
  Bindings<Actor> bind;
  bind.variable("count", &Actor::count).variable("speed", &Actor::speed);
  bind.function("echo", [](Actor&, std::string_view text) { return text; });
  bind.on_step("Idle", [](Actor&, float, Context& context) { context.send("tick"); });
  options.log = [](const LogEntry& entry) { EXPECT_FALSE(entry.is_problem()) << to_string(entry); };
  return value_of(bind.link(chart_of(busy_chart), options));
}

/// Each round adds 3 to `count`: the raised event, the buffered jump and the hook's event.
void play_rounds(Machine<Actor>& machine, Actor& actor, int rounds) {
  while (rounds-- > 0) {
    machine.send(actor, "hit", {{"damage", 2}, {"by", "a name too long for a short string"}});
    machine.send(actor, "jump");
    machine.step(actor, 0.05);
    machine.update(actor, 0.05);
  }
}

class SteadyState : public testing::TestWithParam<std::size_t> {};

TEST_P(SteadyState, SendAndStepDoNotAllocate) {
  Machine<Actor> machine(busy_program({.cache_bytes = GetParam()}));
  Actor actor;
  machine.start(actor);
  play_rounds(machine, actor, 10);
  EXPECT_EQ(allocations_in([&] { play_rounds(machine, actor, 990); }), 0U);
  EXPECT_EQ(actor.count, 3500);
}

TEST_P(SteadyState, GamesMemoryResourceSuppliesAMachine) {
  std::vector<std::byte> buffer(std::size_t{1} << 20);
  std::pmr::monotonic_buffer_resource arena(buffer.data(), buffer.size(),
                                            std::pmr::null_memory_resource());
  const Program<Actor> program = busy_program({.cache_bytes = GetParam(), .memory = &arena});
  Actor actor;
  EXPECT_EQ(allocations_in([&] {
              Machine<Actor> machine(program);
              machine.start(actor);
              play_rounds(machine, actor, 10);
              machine.stop(actor);
            }),
            0U);
  EXPECT_EQ(actor.count, 35);
}

INSTANTIATE_TEST_SUITE_P(CacheBytes, SteadyState, testing::Values(0, LinkOptions().cache_bytes));

TEST(Allocation, MachineOfAPlainChartNeedsOneOnceItsPlansAreCached) {
  Bindings<Actor> bind;
  bind.variable("flag", &Actor::flag).on_enter("B", [](Actor& actor) { ++actor.count; });
  const Program<Actor> program = value_of(bind.link(chart_of(R"(
    <datamodel><data id="flag" expr="true"/></datamodel>
    <state id="P">
      <state id="A"><transition event="go" cond="flag" target="B"/></state>
      <state id="B"><transition target="A"/></state>
    </state>)")));
  const EventId go = program.event("go");
  Actor actor;
  const auto one_life = [&] {
    Machine<Actor> machine(program);
    machine.start(actor);
    machine.send(actor, go);
    machine.step(actor, 0.1);
  };
  EXPECT_GT(allocations_in(one_life), 1U);
  EXPECT_EQ(allocations_in(one_life), 1U);
  EXPECT_EQ(actor.count, 2);
}

TEST(Allocation, PayloadsAndACrowdsStepsNeedNoneOnceTheirPlansAreCached) {
  Bindings<Actor> bind;
  bind.variable("count", &Actor::count);
  bind.on_step("A", [](Actor& actor, float /*dt*/, Context& /*context*/) { ++actor.count; });
  const Program<Actor> program = value_of(bind.link(chart_of(R"(
    <datamodel><data id="count" expr="0"/><game:event name="hit" params="damage:int"/></datamodel>
    <state id="A">
      <transition event="hit" cond="_event.data.damage > 1"><script>count += _event.data.damage</script></transition>
      <transition cond="count * count > 50" target="B"><script>count = 0</script></transition>
    </state>
    <state id="B"><transition game:after="150ms" target="A"/></state>)")));
  std::vector<Actor> actors(300);
  Crowd<Actor> crowd(program);
  for (std::size_t at = 1; at < actors.size(); ++at) crowd.add(actors, at);
  Machine<Actor> machine(program);
  machine.start(actors[0]);
  const auto play = [&] {
    for (int frame = 0; frame < 200; ++frame) {
      machine.send(actors[0], "hit", {{"damage", frame % 3}});
      machine.step(actors[0], 0.1);
      crowd.send(actors, crowd.member_at(1), "hit", {{"damage", frame % 3}});
      crowd.step(actors, 0.1);
    }
  };
  play();
  EXPECT_EQ(allocations_in(play), 0U);
  EXPECT_EQ(actors[0].count, actors[1].count);
}

TEST(Allocation, SnapshotOfManyDelayedSendsNeedsNone) {
  Rig rig(
      R"(<state id="A"><transition event="go"><send event="late" delay="1s"/></transition></state>)");
  rig.start();
  for (int left = 2000; left > 0; --left) rig.send("go");
  std::vector<std::byte> bytes(snapshot_size(rig.machine()));
  EXPECT_EQ(allocations_in([&] { EXPECT_EQ(snapshot(rig.machine(), bytes), bytes.size()); }), 0U);
}

}  // namespace
}  // namespace strata::test
