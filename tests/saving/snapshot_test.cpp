// Snapshots and the state hash.
#include <cstring>

#include "saving/ranger.hpp"

namespace strata::test {
namespace {

// Changes a word, and mends the checksum so that only the checks of the state are left.
void garble(Bytes& bytes, Dice& dice) {
  std::vector<std::uint64_t> words(bytes.size() / 8);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  std::uint64_t& word = words[4 + dice.below(words.size() - 4)];
  const std::uint64_t before = word;
  word = dice.one_in(3) ? dice.pick<std::uint64_t>({0, 1, 2, 5, ~std::uint64_t{0}})
                        : word ^ std::uint64_t{1} << dice.below(64);
  words[3] += word - before;
  std::memcpy(bytes.data(), words.data(), bytes.size());
}

TEST(Snapshot, RollsBackWithoutEntryOrExitCode) {
  Ranger ranger;
  ranger.get_bitten();
  const Bytes bytes = ranger.snapshot();
  const std::uint64_t hash = ranger.hash();
  const Actor actor = ranger.actor;
  const std::string story = ranger.play_on();
  EXPECT_NE(ranger.hash(), hash);
  ranger.actor = actor;
  EXPECT_EQ(ranger.report(restore(ranger.machine(), ranger.actor, bytes)), "");
  EXPECT_EQ(ranger.hash(), hash);
  EXPECT_EQ(ranger.play_on(), story);
}

TEST(Snapshot, NeedsNoAlignmentAndMayLieInALargerBuffer) {
  Ranger ranger;
  ranger.get_bitten();
  const std::size_t size = snapshot_size(ranger.machine());
  Bytes buffer(size + 20);
  const std::span<std::byte> odd = std::span(buffer).subspan(3);
  EXPECT_EQ(snapshot(ranger.machine(), odd.first(size - 1)), 0U);
  EXPECT_THAT(ranger.log.text(), HasSubstr("buffer of " + std::to_string(size) + " bytes"));
  EXPECT_EQ(snapshot(ranger.machine(), odd), size);
  Ranger other;
  EXPECT_EQ(restore(other.machine(), other.actor, odd), Outcome::ok);
  EXPECT_EQ(other.hash(), ranger.hash());
}

TEST(Snapshot, KeepsWhatWasSentBeforeTheStart) {
  Ranger ranger;
  ranger.send("run");
  const Bytes bytes = ranger.snapshot();
  const std::string story = ranger.start();
  ranger.actor.speed = 5;
  restore(ranger.machine(), ranger.actor, bytes);
  EXPECT_EQ(ranger.actor.speed, 5);
  EXPECT_EQ(ranger.start(), story);
  EXPECT_THAT(story, HasSubstr("+Run"));
}

TEST(Snapshot, KeepsADirectWriteThatTheMachineHasNotSeenYet) {
  Rig rig(R"(<datamodel><data id="name" expr="'a'"/><data id="count" expr="3"/>
      <data id="flag" expr="false"/></datamodel>
    <state id="A"><transition event="go" target="B"/></state>
    <state id="B"><game:modify location="name" set="'b'"/><game:modify location="flag" set="true"/>
      <game:modify location="count" add="1" scale="5"/><game:modify location="count" add="2"/></state>)");
  rig.bind.variable("name", &Actor::name).variable("count", &Actor::count);
  rig.bind.variable("flag", &Actor::flag);
  const auto members = [&] { return std::tuple(rig.actor.name, rig.actor.count, rig.actor.flag); };
  rig.start();
  rig.actor.count = 1;
  Bytes bytes;
  snapshot(rig.machine(), bytes);
  const Actor before = rig.actor;
  for (int replay = 0; replay < 2; ++replay) {
    rig.send("go");
    EXPECT_EQ(members(), std::tuple("b", 20, true));
    rig.actor = before;
    restore(rig.machine(), rig.actor, bytes);
    EXPECT_EQ(members(), std::tuple("a", 1, false));
  }
}

TEST(Snapshot, TakesNoMemoryOnceWarm) {
  struct Tally : std::pmr::memory_resource {
    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
      ++allocations;
      return std::pmr::new_delete_resource()->allocate(bytes, alignment);
    }
    void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
      std::pmr::new_delete_resource()->deallocate(block, bytes, alignment);
    }
    bool do_is_equal(const memory_resource& other) const noexcept override {
      return this == &other;
    }
    int allocations = 0;
  } memory;
  Ranger ranger;
  ranger.options.memory = &memory;
  ranger.get_bitten();
  Bytes bytes = ranger.snapshot();
  restore(ranger.machine(), ranger.actor, bytes);
  const int before = memory.allocations;
  EXPECT_EQ(snapshot(ranger.machine(), bytes), bytes.size());
  EXPECT_EQ(restore(ranger.machine(), ranger.actor, bytes), Outcome::ok);
  EXPECT_EQ(memory.allocations, before);
}

TEST(Snapshot, RefusesWhatIsCutDamagedOrForeign) {
  Ranger ranger;
  ranger.get_bitten();
  const Bytes good = ranger.snapshot();
  ranger.play_on();
  const std::uint64_t hash = ranger.hash();
  const auto refusal = [&](std::span<const std::byte> bytes) {
    ranger.log.entries.clear();
    EXPECT_EQ(restore(ranger.machine(), ranger.actor, bytes), Outcome::refused);
    return ranger.log.text();
  };
  for (std::size_t at = 0; at < good.size(); ++at) {
    EXPECT_THAT(refusal(std::span(good).first(at)), HasSubstr("cut short"));
    Bytes flipped = good;
    flipped[at] ^= std::byte{4};
    EXPECT_THAT(refusal(flipped), HasSubstr("[bad-snapshot]"));
  }
  EXPECT_THAT(refusal(Ranger(edited(ranger_text(), "Idle", "Rest")).snapshot()),
              HasSubstr("another chart"));
  Bytes of_crowd;
  snapshot(Troop().crowd, of_crowd);
  EXPECT_THAT(refusal(of_crowd), HasSubstr("not a snapshot of a machine"));
  EXPECT_EQ(ranger.hash(), hash);
}

TEST(Snapshot, AGarbledOneIsRefusedOrRuns) {
  Ranger ranger;
  ranger.get_bitten();
  const Bytes good = ranger.snapshot();
  Dice dice(1);
  for (int round = 0; round < 1500; ++round) {
    Bytes bytes = good;
    garble(bytes, dice);
    const std::uint64_t hash = ranger.hash();
    if (restore(ranger.machine(), ranger.actor, bytes) == Outcome::refused) {
      ASSERT_EQ(ranger.hash(), hash);
    } else if (ranger.machine().status() == MachineStatus::running) {
      ranger.step(1.0);
      ASSERT_EQ(ranger.machine().leaves().size(), 2U);
    }
  }
  for (const char* cause : {"illegal configuration", "out of range", "event is damaged"})
    EXPECT_THAT(ranger.log.text(), HasSubstr(cause));
}

TEST(Snapshot, IsRefusedInsideACallback) {
  Ranger ranger;
  Bytes bytes;
  ranger.bind.on_enter("Run", [&](Actor& actor) {
    EXPECT_EQ(snapshot(ranger.machine(), bytes), 0U);
    EXPECT_NE(state_hash(ranger.machine()), state_hash(ranger.machine()));
    EXPECT_EQ(restore(ranger.machine(), actor, bytes), Outcome::refused);
    EXPECT_THAT(reload(ranger.machine(), actor, ranger.chart).report(), HasSubstr("callback"));
  });
  ranger.start();
  bytes = ranger.snapshot();
  EXPECT_EQ(ranger.send("run"), "-Idle +Run !misuse !misuse !misuse !misuse");
}

struct Replacements : Observer {
  void on_replace(const View& machine) override { seen.add(joined(machine.leaves())); }
  void on_enter(const View& /*machine*/, Index /*state*/) override { seen.add("+"); }
  Trace seen;
};

TEST(Snapshot, ObserversHearOfARestoreAndGoOnHearing) {
  Ranger ranger;
  ranger.start();
  const Bytes bytes = ranger.snapshot();
  ranger.send("run");
  Replacements observer;
  ranger.machine().observe(observer);
  restore(ranger.machine(), ranger.actor, bytes);
  ranger.send("run");
  EXPECT_EQ(observer.seen.take(), "Idle Company +");
}

TEST(StateHash, IgnoresWhatHasExpired) {
  const std::string chart = R"(<datamodel><game:event name="go"/><game:event name="x" buffer="1s"/>
    </datamodel><state id="A"><transition event="go" game:cooldown="1s"/></state>)";
  Rig busy(chart);
  Rig idle(chart);
  busy.start();
  idle.start();
  for (const char* event : {"go", "x"}) {
    busy.send(event);
    EXPECT_NE(state_hash(busy.machine()), state_hash(idle.machine()));
    busy.step(1.0);
    idle.step(1.0);
    EXPECT_EQ(state_hash(busy.machine()), state_hash(idle.machine()));
  }
}

TEST(CrowdSnapshot, RollsBackMembersAndTheirHandles) {
  Troop troop;
  troop.play(1, 10);
  const Member member = troop.crowd.member_at(1030);
  Bytes bytes;
  ASSERT_GT(snapshot(troop.crowd, bytes), 0U);
  const std::uint64_t hash = state_hash(troop.crowd);
  troop.take_story();
  troop.play(2, 60);
  const std::string story = troop.take_story();
  ASSERT_TRUE(member && !troop.crowd.contains(member));

  EXPECT_EQ(restore(troop.crowd, std::span(troop.actors).first(9), bytes), Outcome::refused);
  EXPECT_THAT(troop.log.text(), HasSubstr("array of objects ends"));
  Troop uncached(ranger_text(), {.cache_bytes = 0});
  for (Troop* target : {&troop, &uncached}) {
    ASSERT_EQ(restore(target->crowd, target->actors, bytes), Outcome::ok);
    EXPECT_TRUE(target->crowd.contains(member));
    EXPECT_EQ(state_hash(target->crowd), hash);
    target->play(2, 60);
    EXPECT_EQ(target->take_story(), story);
  }
}

TEST(CrowdSnapshot, ForgetsMembersThatCameLaterAndKeepsObservers) {
  Troop troop;
  const Member first = troop.crowd.add(troop.actors, 0);
  Bytes bytes;
  snapshot(troop.crowd, bytes);
  Replacements observer;
  for (const Member member :
       {first, troop.crowd.add(troop.actors, 1), troop.crowd.add(troop.actors, 1030)})
    troop.crowd.observe(member, observer);
  ASSERT_EQ(restore(troop.crowd, troop.actors, bytes), Outcome::ok);
  EXPECT_EQ(troop.crowd.size(), 1U);
  EXPECT_EQ(troop.crowd.free_index(), 1U);
  troop.crowd.add(troop.actors, 1);
  troop.crowd.send_all(troop.actors, "run");
  EXPECT_EQ(observer.seen.take(), "Idle Company +");
}

TEST(CrowdSnapshot, AGarbledOneIsRefusedOrRuns) {
  Troop troop;
  troop.play(1, 10);
  troop.crowd.remove(troop.actors, troop.crowd.member_at(1030));
  Bytes good;
  snapshot(troop.crowd, good);
  Dice dice(2);
  int refusals = 0;
  for (int round = 0; round < 600; ++round) {
    Bytes bytes = good;
    garble(bytes, dice);
    const std::uint64_t hash = state_hash(troop.crowd);
    if (restore(troop.crowd, troop.actors, bytes) == Outcome::ok) {
      troop.play(3, 2);
      continue;
    }
    ++refusals;
    ASSERT_EQ(state_hash(troop.crowd), hash);
  }
  EXPECT_GT(refusals, 100);
}

TEST(Snapshot, OfACrowdHoldsWhatAllMembersShareOnlyOnce) {
  std::string body = "<datamodel>";
  for (std::size_t at = 0; at < 150; ++at) body += numbered("<data id='v#' expr='#.5'/>", at);
  const auto program =
      value_of(Bindings<Actor>().link(chart_of(body + "</datamodel><state id='A'/>")));
  std::vector<Actor> actors(1100);
  Crowd<Actor> crowd(program);
  for (std::size_t at = 0; at < actors.size(); ++at) crowd.add(actors, at);
  for (const std::size_t at : {0U, 62U, 63U, 64U, 149U})
    crowd.set(actors, crowd.member_at(at * 7), numbered("v#", at), -1);
  Bytes bytes;
  EXPECT_LT(snapshot(crowd, bytes), 60 * actors.size());

  Crowd<Actor> other(program);
  ASSERT_EQ(restore(other, actors, bytes), Outcome::ok);
  EXPECT_EQ(state_hash(other), state_hash(crowd));
  EXPECT_EQ(other.view(actors, other.member_at(1043)).get("v149"), Value(-1));
  EXPECT_EQ(other.view(actors, other.member_at(1044)).get("v149"), Value(149.5));
}

TEST(Snapshot, OfACrowdIsSoundWithGapsWhereLaterMembersWere) {
  const auto program = value_of(Bindings<Actor>().link(chart_of("<state id='A'/>")));
  std::vector<Actor> actors(3);
  Crowd<Actor> crowd(program);
  crowd.add(actors, 0);
  Bytes bytes;
  snapshot(crowd, bytes);
  crowd.step(actors, 5.0);
  crowd.add(actors, 1);
  ASSERT_EQ(restore(crowd, actors, bytes), Outcome::ok);
  crowd.add(actors, 2);
  snapshot(crowd, bytes);
  EXPECT_EQ(restore(crowd, actors, bytes), Outcome::ok);
}

TEST(Snapshot, TimerThatRanOutCountsOnceItsConditionIsEditedAway) {
  const auto link = [](const std::string& cond) {
    return value_of(
        Bindings<Actor>().link(chart_of("<state id='A'><transition game:after='1s' " + cond +
                                        " target='B'/></state><state id='B'/>")));
  };
  std::vector<Actor> actors(1);
  Bytes lone;
  Bytes many;
  Machine<Actor> machine(link("cond='1 > 2'"));
  machine.start(actors[0]);
  machine.step(actors[0], 2.0);
  snapshot(machine, lone);
  Crowd<Actor> crowd(link("cond='1 > 2'"));
  const Member member = crowd.add(actors, 0);
  crowd.step(actors, 2.0);
  snapshot(crowd, many);

  machine = Machine<Actor>(link(""));
  ASSERT_EQ(restore(machine, actors[0], lone), Outcome::ok);
  machine.step(actors[0], 0.1);
  EXPECT_TRUE(machine.active("B"));
  crowd = Crowd<Actor>(link(""));
  ASSERT_EQ(restore(crowd, actors, many), Outcome::ok);
  crowd.step(actors, 0.1);
  EXPECT_TRUE(crowd.active(member, "B"));
}

}  // namespace
}  // namespace strata::test
