// The code of docs/embedding.md, at work.
#include <gmock/gmock.h>
#include <spdlog/sinks/ostream_sink.h>

#include <map>
#include <memory>
#include <memory_resource>
#include <sstream>
#include <string>
#include <string_view>

#include "strata/spdlog.hpp"
#include "support/fixture.hpp"

namespace strata::test {
namespace {

using testing::StartsWith;

struct Vec {
  float x = 0, y = 0;
};

struct World {
  int alert_level = 0;
};

struct Sentry {
  bool sees_player() const { return position.x > 1; }
  void say(std::string_view line) { did.add(line); }
  void play(std::string_view clip) { did.add("play " + std::string(clip)); }

  int hp = 0;
  Vec position;
  const World* world = nullptr;
  strata::Invocation animation;
  Trace did;
};

struct Walk {
  void enter(Sentry& sentry) { goal = sentry.position.x + stride; }
  void step(Sentry& sentry, float dt, strata::Context& context) const {
    sentry.position.x += dt;
    if (sentry.position.x >= goal) context.send("arrived");
  }
  float stride = 0;
  float goal = 0;
};

void bind_names(strata::Bindings<Sentry>& bind) {
  bind.variable("hp", &Sentry::hp);
  bind.variable("position.x", &Sentry::position, &Vec::x);
  bind.variable("alert_level", [](Sentry& s) -> const int& { return s.world->alert_level; });
  bind.function("sees_player", &Sentry::sees_player);
  bind.function("say", [](Sentry& s, std::string_view line) { s.say(line); });

  bind.behaviour("Walk", Walk{.stride = 2});
  bind.on_enter("Hurt", [](Sentry& s, strata::Context& context) {
    s.say(context.event()["damage"].number() > 3 ? "Argh!" : "Ow.");
  });
  bind.on_handle("Rest", [](Sentry& s, const strata::Event& event) {
    if (event.name() != "noise") return strata::Response::pass;
    s.say("Just the wind.");
    return strata::Response::handled;
  });
}

void bind_services(strata::Bindings<Sentry>& bind) {
  bind.action("urn:my-game:fx", "shake", [](Sentry& s, const strata::Request& request) {
    s.play(request.fields["strength"] == "high" ? "quake" : "tremor");
  });
  bind.send_type("radio", [](Sentry& s, const strata::Request& request) {
    s.say("Calling " + std::string(request.target));
  });
  const auto start = [](Sentry& s, const strata::Request& request) {
    s.play(request.name);
    s.animation = request.invocation;
  };
  const auto cancel = [](Sentry& s, const strata::Request&) { s.play("idle"); };
  bind.invoke_type("animation", start, cancel);
}

class Embedding : public testing::Test {
 protected:
  Embedding() {
    bind_names(bind);
    bind_services(bind);
    logger->set_pattern("%v");
    options.log = strata::log_to(logger);
  }

  strata::Machine<Sentry> started() {
    strata::Machine<Sentry> machine(value_of(bind.link(*chart, options)));
    machine.start(sentry);
    return machine;
  }

  strata::Result<strata::Chart> chart =
      strata::load_file(STRATA_SOURCE_DIR "/tests/docs/suite/sentry.scxml");
  strata::Bindings<Sentry> bind;
  strata::LinkOptions options;
  std::ostringstream output;
  std::shared_ptr<spdlog::logger> logger = std::make_shared<spdlog::logger>(
      "game", std::make_shared<spdlog::sinks::ostream_sink_st>(output));
  World world;
  Sentry sentry{.world = &world};
};

TEST_F(Embedding, DrivingAMachine) {
  const float dt = 0.5F;
  const auto program = bind.link(*chart, options);
  ASSERT_TRUE(program) << program.report();
  const strata::EventId hit = program->event("hit");
  strata::Machine<Sentry> machine(*program);
  machine.start(sentry);
  machine.send(sentry, hit, {{"damage", 4}});
  machine.step(sentry, dt);
  machine.update(sentry, dt);
  EXPECT_EQ(sentry.hp, 6);
  machine.finish(sentry, sentry.animation);
  EXPECT_TRUE(machine.active("Patrol"));
  machine.send(sentry, hit, {{"damage", 1}});
  machine.stop(sentry);
  EXPECT_EQ(sentry.did.take(), "Argh! play flinch Ow. play flinch play idle");
}

TEST_F(Embedding, TimeAndLogging) {
  strata::Machine<Sentry> machine = started();
  machine.set(sentry, "patience", 4.0);
  for (int second = 0; second < 3; ++second) machine.step(sentry, 1.0);
  const double waited = machine.time_in("Rest").seconds();
  const double bar = machine.timer("Rest").fraction();
  EXPECT_EQ(waited, 1);
  EXPECT_EQ(bar, 0.75);
  machine.send(sentry, "noise");
  EXPECT_EQ(sentry.did.take(), "Just the wind.");
  EXPECT_THAT(output.str(), StartsWith("resting at: 2"));
}

TEST_F(Embedding, ActionElementsAndSendTypes) {
  strata::Machine<Sentry> machine = started();
  world.alert_level = 1;
  for (int frame = 0; frame < 3; ++frame) machine.step(sentry, 1.5);
  EXPECT_EQ(sentry.did.take(), "Halt! play quake Calling barracks");
}

TEST_F(Embedding, OwnAllocator) {
  std::pmr::unsynchronized_pool_resource pool;
  options.memory = &pool;
  options.cache_bytes = 256 * 1024;
  EXPECT_TRUE(started().active("Patrol"));
}

TEST_F(Embedding, OwnAssets) {
  std::map<std::string, std::string, std::less<>> archive{
      {"job.scxml", scxml(R"(<final id="Done"/>)")}};
  const std::string text = scxml(R"(<state id="A"><invoke src="job.scxml"/></state>)");
  const auto resolver = [&](std::string_view reference, std::string_view /*from*/) {
    const auto found = archive.find(reference);
    if (found == archive.end()) return strata::Asset{.error = "not in the archive"};
    return strata::Asset{.name = found->first, .bytes = found->second};
  };
  const auto worker = strata::load_text(text, "worker.scxml", {.resolver = resolver});
  ASSERT_TRUE(worker) << worker.report();
  EXPECT_EQ(worker->children().size(), 1U);
}

struct Visits : strata::Observer {
  void on_enter(const strata::View& machine, strata::Index state) override {
    ++count[machine.chart().state_info(state).name];
  }
  std::map<std::string, int> count;
};

TEST_F(Embedding, Observing) {
  Visits visits;
  strata::Machine<Sentry> machine = started();
  machine.observe(visits);
  for (int frame = 0; frame < 3; ++frame) machine.step(sentry, 2.0);
  EXPECT_EQ(visits.count["Rest"], 2);
}

TEST_F(Embedding, StartValues) {
  strata::Machine<Sentry> machine = started();
  machine.stop(sentry);
  Sentry& elite = sentry;
  machine.start(elite, {{"hp", 50}});
  EXPECT_EQ(elite.hp, 50);
}

struct Guard {
  explicit Guard(const strata::Program<Guard>& program) : machine(program) {}

  strata::Machine<Guard> machine;
  int calls = 0;
};

TEST(Lifetime, AHookThatSpawnsSaysWhereItsObjectWent) {
  std::vector<Guard> guards;
  std::optional<strata::Program<Guard>> program;
  strata::Bindings<Guard> bind;
  bind.on_enter("Call", [&](Guard& guard) {
    const auto own = static_cast<std::size_t>(&guard - guards.data());
    guards.emplace_back(*program);  // which may move them all
    guards[own].machine.follow(guards[own]);
  });
  bind.on_enter("Call", [](Guard& guard) { ++guard.calls; });
  program = *bind.link(strata::test::chart_of("<state id='Call'/>"));
  guards.emplace_back(*program);
  EXPECT_EQ(guards[0].machine.start(guards[0]), strata::Outcome::ok);
  EXPECT_EQ(guards[0].calls, 1);
}

}  // namespace
}  // namespace strata::test
