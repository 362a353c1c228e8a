// Save files.
#include "strata/save.hpp"

#include <cmath>
#include <limits>

#include "saving/ranger.hpp"
#include "support/scripts.hpp"

namespace strata::test {
namespace {

const std::string version1 = STRATA_SOURCE_DIR "/tests/saving/version1.json";

std::string saved(Rig& rig) { return value_of(save_to_text(rig.machine(), rig.actor)); }
std::string load(Rig& rig, const std::string& text) {
  return load_from_text(rig.machine(), rig.actor, text).report();
}

TEST(SaveFile, OfVersion1Resumes) {
  Ranger original;
  original.get_bitten();
  Ranger loaded;
  EXPECT_EQ(load_from_file(loaded.machine(), loaded.actor, version1).report(), "");
  EXPECT_EQ(loaded.actor.trace.take(), "");
  EXPECT_EQ(loaded.actor.speed, 93);
  EXPECT_EQ(loaded.hash(), original.hash());
  EXPECT_EQ(saved(loaded), saved(original));
  EXPECT_EQ(loaded.play_on(), original.play_on());
}

TEST(SaveFile, LoadsAfterStatesAndTransitionsWereAddedAndReordered) {
  const std::string jump =
      R"(<state id="Jump"><transition game:after="400ms" target="Resume"/></state>)";
  std::string text = edited(ranger_text(), jump, "");
  text = edited(text, R"(<state id="Body">)", R"(<state id="Body" initial="Ground">)" + jump);
  text = edited(text, R"(<state id="Idle">)", R"(<state id="Swim"/><state id="Idle">)");
  text = edited(text, R"(<transition game:after="250ms")",
                R"(<transition game:after="9s" target="Swim"/><transition game:after="250ms")");
  Ranger original;
  original.get_bitten();
  Ranger loaded(text);
  EXPECT_EQ(load(loaded, saved(original)), "");
  EXPECT_EQ(loaded.play_on(), original.play_on());
}

TEST(SaveFile, ReportsWhatCannotBeKept) {
  std::string text = edited(edited(ranger_text(), "Hurt", "Stunned"), "title", "rank");
  text = edited(edited(text, "Run\"", "Dash\""), R"( buffer="300ms")", "");
  Ranger loaded(edited(edited(text, R"( game:cooldown="1s")", ""), R"(id="dog")", R"(id="cat")"));
  const auto result = load_from_file(loaded.machine(), loaded.actor, version1);
  ASSERT_TRUE(result);
  for (const char* loss :
       {"state 'Hurt'", "variable 'title'", "history of 'Ground'", "event 'jump'",
        "game:cooldown of 'Ground'", "invocation 'dog'", "[not-kept]"})
    EXPECT_THAT(result.report(), HasSubstr(loss));
  EXPECT_EQ(loaded.actor.trace.take(), "+Ground +Idle +Sniff");
  EXPECT_EQ(loaded.actor.speed, 100);
  EXPECT_EQ(loaded.get("hp") + loaded.get("rank"), "7nobody");
}

TEST(SaveFile, IsRefusedWithTheCauseAndChangesNothing) {
  const std::string good = file_contents(version1);
  Ranger ranger;
  ranger.start();
  const std::uint64_t hash = ranger.hash();
  Rig door(R"(<state id="Open"/>)");
  Troop troop;
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "it is empty [bad-save]"},
      {good.substr(0, good.size() / 2), "it is truncated [bad-save]"},
      {edited(good, "\"version\": 1,", "\"version\": 1,\n]"), "save:2:1: error: it is damaged"},
      {ranger_text(), "not a Strata save file [foreign-save]"},
      {R"({"name": "package"})", "not a Strata save file [foreign-save]"},
      {std::string(100'000, '['), "nested too deeply"},
      {edited(good, "\"version\": 1", "\"version\": 99"), "[newer-save]"},
      {edited(good, "\"ranger\"", "\"door\""), "of the chart 'door', not of 'ranger'"},
      {saved(door), "no state in common"},
      {value_of(save_to_text(troop.crowd, troop.actors)), "a save of a crowd"},
      {edited(good, "\"name\": \"Hurt\"", "\"name\": \"Ground\""), "illegal configuration"},
      {edited(good, "\"name\": \"Body\"", "\"name\": \"Jump\""), "illegal configuration"},
      {edited(good, "\"name\": \"Hurt\"", "\"name\": \"Hurd\""), "'Hurd' cannot be active"},
      {edited(good, "\"remaining\": 150000000", "\"remaining\": -1"), "/remaining is not a whole"},
      {edited(good, "\"remaining\": 150000000", "\"remaining\": 950000000"), "more time left"},
      {edited(good, "\"status\"", "\"state\""), "/machine/status is missing"}};
  for (const auto& [text, cause] : cases) {
    const auto result = load_from_text(ranger.machine(), ranger.actor, text);
    EXPECT_FALSE(result) << cause;
    EXPECT_THAT(result.report(), HasSubstr(cause));
    EXPECT_EQ(std::tuple(ranger.hash(), ranger.actor.speed, ranger.actor.trace.take()),
              std::tuple(hash, 100, ""));
  }
}

TEST(SaveFile, MayHaveAByteOrderMarkAndOtherLineEnds) {
  Ranger ranger;
  EXPECT_EQ(load(ranger, "\xEF\xBB\xBF" + edited(file_contents(version1), "\n", " \r\n\t")), "");
  EXPECT_EQ(ranger.leaves(), "Hurt Company");
}

TEST(SaveFile, AMutatedOneIsRefusedOrRuns) {
  const std::string good = file_contents(version1);
  Ranger ranger;
  Dice dice(3);
  int refusals = 0;
  for (int round = 0; round < 300; ++round) {
    std::string text = good;
    const std::size_t value = text.find(": ", dice.below(text.rfind(": "))) + 2;
    text.insert(value, dice.pick<std::string>({"null", "[]", "{}", "0", "1e300", "-1", "true",
                                               "\"Run\"", "\"\"", "\"stopped\"", "[[]]", "7"}) +
                           ", \"spare\": ");
    const std::uint64_t hash = ranger.hash();
    if (!load_from_text(ranger.machine(), ranger.actor, text)) {
      ++refusals;
      ASSERT_EQ(ranger.hash(), hash);
    } else if (ranger.machine().status() == MachineStatus::running) {
      ranger.step(1.0);
      ASSERT_EQ(ranger.machine().leaves().size(), 2U) << text;
    }
  }
  EXPECT_THAT(refusals, testing::AllOf(testing::Gt(100), testing::Lt(280)));
}

TEST(SaveFile, HoldsValuesThatJsonLacks) {
  const std::string chart = R"(<datamodel><data id="x" expr="0.0"/><data id="s" expr="''"/>
    </datamodel><state id="A"/>)";
  using Limits = std::numeric_limits<double>;
  Rig original(chart);
  Rig loaded(chart);
  original.start();
  original.set("s", std::string_view("\"\\\n\0\xFF", 5));
  for (const double x : {Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(), -0.0, 0.1,
                         Limits::denorm_min(), Limits::max()}) {
    original.set("x", x);
    EXPECT_EQ(load(loaded, saved(original)), "");
    EXPECT_EQ(state_hash(loaded.machine()), state_hash(original.machine())) << x;
  }
}

TEST(SaveFile, ReplacesAFileOrLeavesIt) {
  const TempFolder folder;
  const std::string slot = folder.write("sl\xC3\xB6t.json", "old");
  std::error_code has_no_links;
  std::filesystem::create_hard_link(to_path(slot), folder.path("reader"), has_no_links);
  if (has_no_links) folder.write("reader", "old");
  Ranger ranger;
  ranger.get_bitten();
  EXPECT_EQ(value_of(save_to_file(ranger.machine(), ranger.actor, slot)), saved(ranger).size());
  EXPECT_THAT(file_contents(slot), testing::StartsWith(std::string(save_signature)));
  EXPECT_EQ(folder.read("reader"), "old");  // a new file took the name; the old one was not touched
  for (const std::string& path : {folder.path(), folder.path("absent/slot.json"), std::string()}) {
    EXPECT_THAT(save_to_file(ranger.machine(), ranger.actor, path).report(),
                HasSubstr("[unwritable-file]"));
    EXPECT_THAT(load_from_file(ranger.machine(), ranger.actor, path).report(),
                HasSubstr("[unreadable-file]"));
  }
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
}

TEST(SaveFile, OfACrowdResumesWithTheSameHandles) {
  const TempFolder folder;
  Troop original;
  original.play(1, 25);
  ASSERT_TRUE(save_to_file(original.crowd, original.actors, folder.path("troop.json")));
  Troop loaded;
  loaded.play(5, 5);
  loaded.take_story();
  original.take_story();
  EXPECT_THAT(load_from_file(loaded.crowd, {}, folder.path("troop.json")).report(),
              HasSubstr("past the end of the array"));
  EXPECT_EQ(load_from_file(loaded.crowd, loaded.actors, folder.path("troop.json")).report(), "");
  EXPECT_EQ(state_hash(loaded.crowd), state_hash(original.crowd));
  EXPECT_EQ(loaded.crowd.member_at(5), original.crowd.member_at(5));
  original.play(2, 30);
  loaded.play(2, 30);
  EXPECT_EQ(loaded.take_story(), original.take_story());
}

struct Party : Rig {
  static constexpr std::string_view body = R"xml(
    <datamodel><data id="party" expr="[{hp: 99}]"/><data id="bonus" expr="1"/></datamodel>
    <script>let turns = 0, hero = party[0]; const roll = () => 1 + Math.random() * 6 | 0</script>
    <state id="A">
      <transition event="go"><script>hero.hp -= roll(); turns++</script>
        <log expr="[party, turns, bonus, _event.name]"/></transition>
      <transition event="spoil"><assign location="bonus" expr="new Map()"/></transition>
    </state>)xml";
  static constexpr std::string_view model = R"(datamodel="ecmascript")";

  Party() : Rig(body, model) { options.scripts = script_engine(); }
};

TEST(ScriptData, ResumesFromSnapshotsSavesAndReloads) {
  SKIP_WITHOUT_ECMASCRIPT();
  Party original;
  original.start();
  original.send("go");
  Bytes bytes;
  ASSERT_GT(snapshot(original.machine(), bytes), 0U);
  const std::string text = saved(original);
  const std::string next = original.send("go");

  Party restored;
  EXPECT_EQ(restore(restored.machine(), restored.actor, bytes), Outcome::ok);
  EXPECT_EQ(restored.send("go"), next);
  EXPECT_EQ(state_hash(restored.machine()), state_hash(original.machine()));

  Party loaded;
  EXPECT_EQ(load(loaded, text), "");
  const std::string tuned = edited(std::string(Party::body), R"(expr="1")", R"(expr="50")");
  EXPECT_EQ(reload(loaded.machine(), loaded.actor, chart_of(tuned, Party::model)).report(), "");
  EXPECT_EQ(loaded.send("go"), edited(next, ",2,1,", ",2,50,"));
}

TEST(ScriptData, ThatJsonCannotHoldIsNamed) {
  SKIP_WITHOUT_ECMASCRIPT();
  Party party;
  party.start();
  party.send("spoil");
  Bytes bytes;
  EXPECT_EQ(snapshot(party.machine(), bytes), 0U);
  EXPECT_THAT(party.log.text(), HasSubstr("'bonus' [unsaveable-data]"));
  EXPECT_THAT(save_to_text(party.machine(), party.actor).report(),
              HasSubstr("error: JSON cannot hold the value of 'bonus'"));
  EXPECT_THAT(reload(party.machine(), party.actor, party.chart).report(),
              HasSubstr("warning: JSON cannot hold the value of 'bonus'"));
  EXPECT_EQ(party.get("bonus"), "1");
}

TEST(SaveFile, KeepsAChartThatWasChosenWhileRunning) {
  const LoadOptions files{[](std::string_view name, std::string_view) {
    return Asset{std::string(name), scxml(R"(<state id="Wait"><transition game:after="1s"
        target="End"/></state><final id="End"/>)")};
  }};
  const Chart chart = value_of(load_text(scxml(R"(<state id="A"><invoke srcexpr="'ki' + 'd'"/>
      <transition event="done.invoke" target="B"/></state><state id="B"/>)"),
                                         "parent", files));
  Rig original(chart);
  original.start();
  original.step(0.75);
  Bytes bytes;
  snapshot(original.machine(), bytes);
  Rig restored(chart);
  Rig loaded(chart);
  restore(restored.machine(), restored.actor, bytes);
  load(loaded, saved(original));
  EXPECT_TRUE(reload(original.machine(), original.actor, chart));
  for (Rig* rig : {&original, &restored, &loaded}) EXPECT_EQ(rig->step(0.25), "-A +B");
}

}  // namespace
}  // namespace strata::test
