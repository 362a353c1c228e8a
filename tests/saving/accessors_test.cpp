// Variables that are bound through getters and setters, with the features that read and write them.
#include <gmock/gmock.h>

#include "strata/save.hpp"
#include "support/fixture.hpp"

namespace strata::test {
namespace {

class RigidBody {
 public:
  enum class Gait : std::uint8_t { walk, run };

  float speed() const { return doubled_ / 2; }
  void set_speed(float speed) { doubled_ = 2 * speed; }
  Gait gait() const { return gait_; }
  void set_gait(Gait gait) { gait_ = gait; }
  bool is_fast() const { return speed() > 5; }

 private:
  float doubled_ = 0;
  Gait gait_ = Gait::walk;
};

Result<Program<RigidBody>> link_body(std::string_view states, CapturedLog& log) {
  Bindings<RigidBody> bind;
  bind.variable("speed", &RigidBody::speed, &RigidBody::set_speed);
  bind.variable("gait", &RigidBody::gait,
                [](RigidBody& body, RigidBody::Gait gait) { body.set_gait(gait); });
  bind.variable("fast", &RigidBody::is_fast);
  return bind.link(chart_of(R"(<datamodel><data id="speed" expr="0.8"/><data id="gait" expr="0"/>
    <data id="fast" expr="true"/></datamodel>)" +
                            std::string(states)),
                   {.log = log.sink()});
}

constexpr std::string_view runner = R"(
  <state id="Walk"><transition event="go" cond="speed == 0.8" target="Run"/>
    <transition cond="fast" target="Run"/></state>
  <state id="Run"><game:modify location="speed" scale="2"/>
    <onentry><script>gait = 1</script></onentry>
    <transition event="trip"><script>gait = 256</script></transition>
    <transition event="go" target="Walk"/></state>)";

TEST(Accessors, AreReadWrittenModifiedAndSaved) {
  CapturedLog log;
  Machine<RigidBody> machine(value_of(link_body(runner, log)));
  RigidBody body;
  machine.start(body);
  EXPECT_TRUE(machine.active("Walk"));
  machine.send(body, "go");
  EXPECT_EQ(body.speed(), 1.6F);
  machine.send(body, "trip");
  EXPECT_EQ(body.gait(), RigidBody::Gait::run);
  EXPECT_THAT(log.text(), testing::HasSubstr("'gait' cannot hold 256"));
  body.set_speed(2);
  machine.step(body, 0.1);
  EXPECT_EQ(body.speed(), 4);

  RigidBody loaded;
  ASSERT_TRUE(load_from_text(machine, loaded, value_of(save_to_text(machine, body))));
  EXPECT_EQ(loaded.speed(), 4);
  EXPECT_EQ(loaded.gait(), RigidBody::Gait::run);
  machine.send(loaded, "go");
  EXPECT_EQ(loaded.speed(), 2);
}

TEST(Accessors, ArePolledInACrowd) {
  CapturedLog log;
  Crowd<RigidBody> crowd(value_of(link_body(runner, log)));
  std::vector<RigidBody> bodies(10);
  for (std::size_t at = 0; at < bodies.size(); ++at) {
    crowd.add(bodies, at);
    bodies[at].set_speed(static_cast<float>(at));
  }
  crowd.step(bodies, 0.1);
  EXPECT_EQ(crowd.count("Run"), 4U);
}

TEST(Accessors, GetterAloneCannotBeWritten) {
  CapturedLog log;
  EXPECT_THAT(
      link_body("<state><onentry><script>fast = false</script></onentry></state>", log).report(),
      testing::HasSubstr("'fast' is changed by the chart but const in C++"));
}

}  // namespace
}  // namespace strata::test
