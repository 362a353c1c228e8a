// vec2 and vec3.
#include "whole_game/charts.hpp"

namespace strata::test {
namespace {

struct Vec {
  float x = 0;
  float y = 0;
  friend bool operator==(Vec, Vec) = default;
};
struct Point {
  double z = 0;
  double y = 0;
  double x = 0;
};

struct Walker {
  struct Body {
    int mass = 0;
    Vec position;
  } body;
  Point home;
  Vec hidden;
  Vec* goal = &hidden;
  Vec aimed;
  double height = 0;
};

const std::string two = datamodel(
    R"x(<data id="a" expr="vec2(3, 4)"/><data id="b" expr="vec2(1, -2)"/><data id="c" expr="vec3(1, 2, 2)"/>
  <data id="n" expr="0.0"/><game:function name="next" returns="float"/>)x");

struct Counting : Rig {
  explicit Counting(const std::string& body) : Rig(two + body) {
    bind.function("next", [](Actor& own) { return ++own.count; });
    start();
  }
};

TEST(Vectors, AddScaleCompareAndMeasure) {
  Counting rig("<state/>");
  for (const auto& [expression, result] :
       std::map<std::string, std::string>{{"a + b", "vec2(4, 2)"},
                                          {"a - b - b", "vec2(1, 8)"},
                                          {"-b", "vec2(-1, 2)"},
                                          {"2 * a / 4", "vec2(1.5, 2)"},
                                          {"c * 2", "vec3(2, 4, 4)"},
                                          {"a.y", "4"},
                                          {"length(a)", "5"},
                                          {"length(c)", "3"},
                                          {"distance(a, vec2(0, 8))", "5"},
                                          {"dot(a, b)", "-5"},
                                          {"a == vec2(3, 4)", "true"},
                                          {"a == vec2(3, 5)", "false"},
                                          {"a != vec2(3, 5)", "true"},
                                          {"n > 0 ? a : b", "vec2(1, -2)"},
                                          {"'at ' + a", "at vec2(3, 4)"},
                                          {"clamp(9, 0, 5)", "5"}})
    EXPECT_EQ(eval(rig, expression), result) << expression;
}

TEST(Vectors, AreWorkedOutWholeBeforeTheyAreAssigned) {
  for (const auto& [script, result] :
       std::map<std::string, std::string>{{"a = vec2(a.y, a.x)", "vec2(4, 3)"},
                                          {"a = a / length(a)", "vec2(0.6, 0.8)"},
                                          {"a *= a.x", "vec2(9, 12)"},
                                          {"a += b; a.x = 0", "vec2(0, 2)"}}) {
    Counting rig(on_go(script));
    rig.send("go");
    EXPECT_EQ(eval(rig, "a"), result) << script;
  }
}

TEST(Vectors, CallAndRollOnceForAllTheirParts) {
  Counting rig(on_go(
      "a = a * next() + b * next(); b = next() == 3 ? a : b; c = vec3(1, 1, 1) * Math.random()"));
  rig.send("go");
  EXPECT_EQ(rig.actor.count, 3);
  EXPECT_EQ(eval(rig, "a"), "vec2(5, 0)");
  EXPECT_EQ(eval(rig, "a == b and c.x == c.y and c.y == c.z and c.x != 1"), "true");
}

TEST(Vectors, MistakesAreNamed) {
  for (const auto& [script, cause] :
       std::map<std::string, std::string>{{"a = c", "must be a vec2, not a vec3"},
                                          {"a = a + 1", "must be a vec2, not an int"},
                                          {"a = a * b", "must be a number"},
                                          {"a = 1 / a", "must be a number"},
                                          {"n = a", "must be a number"},
                                          {"n = length(n)", "must be a vec2"},
                                          {"n = dot(a, c)", "not a vec3"},
                                          {"a = vec2(1)", "takes 2 arguments"},
                                          {"n = a > b ? 1 : 0", "must be a number"},
                                          {"n = length(_event.data.at)", "vec2 or a vec3"}})
    EXPECT_THAT(load_with(two + on_go(script)).report(), HasSubstr(cause)) << script;
  for (const auto& [declaration, cause] : std::map<std::string, std::string>{
           {"<data id='a.x' expr='1.0'/>", "already a variable called 'a.x'"},
           {"<data id='d' expr='a * next()'/>", "give it a <data> of its own"},
           {"<game:function name='f' returns='vec2'/>", "bind a getter"}})
    EXPECT_THAT(load_with(two + datamodel(declaration) + "<state/>").report(), HasSubstr(cause))
        << declaration;
  EXPECT_THAT(load_with(two + "<state><game:modify location='a' scale='2'/></state>").report(),
              HasSubstr("each of its parts"));
}

TEST(Vectors, ThatMultiplyWithoutEndAreRefusedQuickly) {
  std::string nested = "a";
  for (int level = 0; level < 30; ++level) nested.insert(0, "a * length(").append(")");
  EXPECT_THAT(load_with(two + on_go("a = " + nested)).report(), HasSubstr("limit-exceeded"));
}

TEST(Vectors, LeaveTheirNamesToAChartThatDeclaresThem) {
  Rig rig(
      datamodel(R"(<data id="length" expr="2"/><game:function name="distance" returns="int"/>)") +
      "<state/>");
  rig.bind.function("distance", [](Actor&) { return 5; });
  rig.start();
  EXPECT_EQ(eval(rig, "length + distance()"), "7");
}

TEST(Vectors, BindToAnyStructWithXAndY) {
  const Chart chart = chart_of(
      datamodel(R"x(<data id="position" expr="vec2(1, 2)"/><data id="home" expr="vec3(4, 5, 6)"/>
    <data id="goal" game:type="vec2"/><data id="twice" game:type="vec2"/><data id="mirror" game:type="vec2"/>
    <game:event name="go" params="to:vec2"/><game:function name="aim" params="at:vec2, n:int, from:vec3"/>)x") +
      on_go("goal = _event.data.to; aim(goal + twice, 10, home); mirror = vec2(7, 8)"));
  Bindings<Walker> bind;
  bind.variable("position", &Walker::body, &Walker::Body::position).variable("home", &Walker::home);
  bind.variable("goal", [](Walker& walker) -> Vec& { return *walker.goal; });
  bind.variable("twice", [](const Walker& walker) {
    return Vec{2 * walker.body.position.x, 2 * walker.body.position.y};
  });
  bind.variable(
      "mirror", [](const Walker& walker) { return walker.body.position; },
      [](Walker& walker, Vec to) { walker.body.position = to; });
  bind.function("aim", [](Walker& walker, const Vec& at, int n, Point from) {
    walker.aimed = at;
    walker.height = from.z + n;
  });
  CapturedLog log;
  Machine<Walker> machine(value_of(bind.link(chart, {.log = log.sink()})));
  Walker walker;
  machine.start(walker, {{"position", Vec{1, 3}}});
  EXPECT_EQ(walker.home.x, 4);
  EXPECT_EQ(machine.send(walker, "go", {{"to", Vec{0.5F, 1}}}), Outcome::ok);
  EXPECT_EQ(walker.hidden, (Vec{0.5F, 1}));
  EXPECT_EQ(walker.aimed, (Vec{2.5F, 7}));
  EXPECT_EQ(walker.height, 16);
  EXPECT_EQ(walker.body.position, (Vec{7, 8}));
  machine.send(walker, "go", {{"to.x", 2}, {"to.y", 3}});
  EXPECT_EQ(walker.hidden, (Vec{2, 3}));
  machine.set(walker, "goal", Vec{9, 9});
  EXPECT_EQ(walker.hidden, (Vec{9, 9}));
  EXPECT_EQ(log.text(), "");
  EXPECT_EQ(machine.send(walker, "go", {{"to", 1}}), Outcome::refused);
  EXPECT_THAT(log.text(), HasSubstr("is a vec2, not an int"));
}

TEST(Vectors, NeedAllTheirPartsInCpp) {
  const auto report = [](std::string_view type, auto member) {
    const Chart chart =
        chart_of(datamodel("<data id='v' game:type='" + std::string(type) + "'/>") + "<state/>");
    return Bindings<Walker>().variable("v", member).link(chart).report();
  };
  EXPECT_THAT(report("vec3", &Walker::aimed), HasSubstr("has no z in C++"));
  EXPECT_EQ(report("vec2", &Walker::home), "");
}

TEST(Vectors, PassToInvokedChartsAndComeBack) {
  const std::string child = datamodel("<data id='a' game:type='vec2'/>") +
                            "<final><donedata><param name='a' expr='a * 2'/></donedata></final>";
  Rig rig(value_of(load_with(
      datamodel("<data id='a' expr='vec2(1, 2)'/>") +
          "<state id='A'><invoke src='child.scxml' namelist='a'><finalize/></invoke></state>",
      {{"child.scxml", child}})));
  rig.start();
  EXPECT_EQ(eval(rig, "a"), "vec2(2, 4)");
}

}  // namespace
}  // namespace strata::test
