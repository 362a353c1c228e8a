// Charts that other people saved from their editors, unmodified.
#include <gmock/gmock.h>

#include <array>
#include <chrono>

#include "strata/ecmascript.hpp"
#include "support/fixture.hpp"
#include "support/process.hpp"

namespace strata::test {
namespace {

using std::chrono::milliseconds;

std::string real_chart(std::string_view name) {
  return STRATA_SHARED_DIR "/real-charts/" + std::string(name) + ".scxml";
}

/// A running chart of the tutorial, which traces the `out.*` events that reach one of its states.
struct Tutorial : Rig {
  explicit Tutorial(const std::string& name, std::string_view listener = {})
      : Rig(value_of(load_file(real_chart("scxml-tutorial/" + name)))) {
    options.scripts = ecmascript();
    if (!listener.empty())
      bind.on_handle(listener, [this](Actor&, const Event& event) {
        if (!event.name().starts_with("out.")) return Response::pass;
        output.add(event.name());
        for (const Field& field : event.fields()) output.add(to_string(field.value));
        return Response::handled;
      });
    start();
  }

  /// Keys the dots and dashes of one letter, then pauses.
  void key(std::string_view letter) {
    for (const char mark : letter) {
      send("device.press");
      step(milliseconds(mark == '.' ? 100 : 500));
      send("device.release");
      step(milliseconds(100));
    }
    step(milliseconds(1500));
  }

  Trace output;
};

class RealCharts : public testing::Test {
  void SetUp() override {
    if (file_contents(real_chart("scxml-tutorial/StopWatch")).empty())
      GTEST_SKIP() << "there are no charts in " STRATA_SHARED_DIR "/real-charts";
  }
};

TEST_F(RealCharts, ThoseWithoutMistakesLoad) {
  for (const std::string name :
       {"ChildMachine", "RootMachine", "StopWatch", "machine_dining_philosphers",
        "machine_dining_philosphers.flat", "sub_dining_philosopher", "morseEcma", "morseNull"}) {
    const Result<Chart> chart = load_file(real_chart("scxml-tutorial/" + name));
    EXPECT_TRUE(chart) << chart.report();
  }
}

TEST_F(RealCharts, ThoseForCplusplusAreValidatedButNotRun) {
  EXPECT_EQ(run_strata({"validate", real_chart("scxml-tutorial/RootMachine")}).status, 0);
  const Finished run =
      run_strata({"run", real_chart("scxml-tutorial/RootMachine"), "--scenario", "-"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out + run.err, testing::HasSubstr("cannot run datamodel=\"cplusplus"));
}

TEST_F(RealCharts, TheRobotsMistakesAreNamed) {
  const Result<Chart> robot = load_file(real_chart("visual-scxml-editor/robot"));
  EXPECT_FALSE(robot);
  EXPECT_THAT(robot.report(), testing::ContainsRegex("error: .*'aprilTagsDetected'"));
  EXPECT_THAT(robot.report(), testing::ContainsRegex("'condition'.*'cond'"));
}

TEST_F(RealCharts, ThePlaceholdersInTheEditorsExampleAreNamed) {
  const Result<Chart> example = load_file(real_chart("visual-scxml-editor/example"));
  EXPECT_FALSE(example);
  EXPECT_THAT(example.report(), testing::ContainsRegex("error: .*'expr'"));
  EXPECT_THAT(example.report(), testing::ContainsRegex("error: .*datamodel=.ecmascript."));
}

TEST_F(RealCharts, EveryPhilosopherEatsAndNeverBesideAnother) {
  for (const char* name : {"machine_dining_philosphers", "machine_dining_philosphers.flat"}) {
    Tutorial table(name);
    const auto eats = [&](std::size_t seat) {
      return table.machine().active('P' + std::to_string(seat % 5 + 1) + "_Eating");
    };
    std::array<int, 5> seconds_eating{};
    for (int second = 0; second < 30; ++second) {
      table.step(milliseconds(1000));
      for (std::size_t seat = 0; seat < 5; ++seat) {
        seconds_eating[seat] += eats(seat) ? 1 : 0;
        ASSERT_FALSE(eats(seat) && eats(seat + 1)) << name << ": " << table.leaves();
      }
    }
    EXPECT_THAT(seconds_eating, testing::Each(testing::Ge(5))) << name;
    for (const CapturedLog::Entry& entry : table.log.entries)
      ASSERT_EQ(entry.kind, LogKind::log) << entry.text;
  }
}

TEST_F(RealCharts, TheStopwatchShowsGameTime) {
  Tutorial watch("StopWatch", "stopWatch");
  const auto press = [&](const char* button, int after_ms) {
    watch.step(milliseconds(after_ms));
    watch.output.take();
    watch.send(button);
    return watch.output.take();
  };
  EXPECT_EQ(watch.output.take(), "out.display 00:00 00:00 0");
  EXPECT_EQ(press("button.1", 5000), "out.display 00:00 00:00 0");
  watch.step(milliseconds(200));
  EXPECT_EQ(watch.output.take(),
            "out.display 00:00.100 00:00.100 0 "
            "out.display 00:00.200 00:00.200 0");
  EXPECT_EQ(press("button.2", 61'050), "out.display 01:01.250 00:00 1");
  EXPECT_EQ(press("button.1", 2000), "out.display 01:03.250 00:02 1");
  EXPECT_EQ(press("button.1", 9000), "out.display 01:03.250 00:02 1");
  EXPECT_EQ(press("button.1", 750), "out.display 01:04 00:02.750 1");
  EXPECT_EQ(press("button.2", 0), "out.display 00:00 00:00 0");
  EXPECT_EQ(watch.log.text(), "");
}

TEST_F(RealCharts, MorseIsDecodedByAScript) {
  Tutorial morse("morseEcma", "event_processor");
  std::string text;
  for (const char* letter : {"...", "---", "...", "..--.."}) {
    morse.key(letter);
    text += morse.get("symbol");
  }
  EXPECT_EQ(text, "sos?");
  EXPECT_EQ(morse.output.take(), "out.symbol s out.symbol o out.symbol s out.symbol ?");
}

TEST_F(RealCharts, MorseIsDecodedByStatesAlone) {
  Tutorial morse("morseNull", "parser");
  for (const char* letter : {"...", "---", "...", "-----"}) morse.key(letter);
  EXPECT_EQ(morse.output.take(), "out.0x73 out.0x6F out.0x73 out.0x30");
}

}  // namespace
}  // namespace strata::test
