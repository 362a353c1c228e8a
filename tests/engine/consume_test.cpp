// game:consume.
#include <gtest/gtest.h>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

TEST(Consume, HidesTheEventFromLaterLeavesOnlyWhenSelected) {
  Rig rig(R"(
    <datamodel><data id="hurt" expr="false"/></datamodel>
    <parallel id="P">
      <state id="First"><transition event="key"><log label="first"/></transition></state>
      <state id="Second">
        <transition event="key" cond="hurt" game:consume="true"><log label="swallowed"/></transition>
        <state id="Leaf"/>
      </state>
      <state id="Third"><transition event="key"><log label="third"/></transition></state>
      <state id="Fourth"/>
    </parallel>)");
  rig.bind.on_handle("Fourth", [](Actor& actor, const Event&) {
    return ++actor.count > 0 ? Response::handled : Response::pass;
  });
  rig.start();
  EXPECT_EQ(rig.send("key"), "first third");
  rig.set("hurt", true);
  EXPECT_EQ(rig.send("key"), "first swallowed");
  EXPECT_EQ(rig.actor.count, 1);
}

TEST(Consume, LetsAnAncestorKeepTheEventFromALaterDescendant) {
  Rig rig(R"(
    <parallel id="P">
      <transition event="key" game:consume="true" target="Out"/>
      <state id="L"/>
      <state id="R"><state id="X"><transition event="key" target="X"/></state></state>
    </parallel>
    <state id="Out"/>)");
  rig.start();
  EXPECT_EQ(rig.send("key"), "-X -R -L -P +Out");
}

}  // namespace
}  // namespace strata::test
