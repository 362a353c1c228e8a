// The results that docs/limits.md promises.
#include <gtest/gtest.h>

#include <map>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

TEST(Arithmetic, NeverTraps) {
  for (const auto& [expression, result] :
       std::map<std::string, std::string>{{"1 / 0", "Infinity"},
                                          {"-1 / 0", "-Infinity"},
                                          {"0 / 0", "NaN"},
                                          {"1 % 0", "NaN"},
                                          {"Math.sqrt(-1)", "NaN"},
                                          {"-7 % 2", "-1"},
                                          {"1e308 * 10", "Infinity"},
                                          {"9007199254740991 + 2", "9007199254740992"},
                                          {"0 / 0 == 0 / 0 ? 1 : 2", "2"}}) {
    Rig rig("<datamodel><data id='x' game:type='float' expr='" + expression +
            "'/></datamodel><state/>");
    rig.start();
    EXPECT_EQ(rig.get("x"), result) << expression;
  }
}

TEST(Arithmetic, AnIntRefusesWhatItCannotHold) {
  for (const std::string script :
       {"n = 1 % 0", "n = Math.floor(1 / 0)", "n += 0xFFFFFFFFFFFFFFFF", "count = 2147483648"}) {
    Rig rig(
        "<datamodel><data id='n' expr='1'/><data id='count' expr='1'/></datamodel>"
        "<state id='A'><onentry><script>" +
        script +
        "</script></onentry>"
        "<transition event='error.execution' target='Failed'/></state><state id='Failed'/>");
    rig.bind.variable("count", &Actor::count);
    rig.start();
    EXPECT_EQ(rig.leaves() + ' ' + rig.get("n") + ' ' + rig.get("count"), "Failed 1 1") << script;
  }
}

}  // namespace
}  // namespace strata::test
