// A crowd looks only at the members that may move, and runs them in an order that their states fix.
#include <gtest/gtest.h>

#include <cstdint>
#include <map>

#include "support/dice.hpp"
#include "support/fixture.hpp"

namespace strata::test {
namespace {

struct Senses {
  bool near = false;
  bool armed = false;
  std::int32_t ammo = 0;
  float height = 0;
  double range = 0;
  int asked = 0;
  int moves = 0;

  friend bool operator==(const Senses&, const Senses&) = default;
};

std::string random_guard(Dice& dice, int depth) {
  if (depth == 0 || dice.one_in(4))
    return dice.pick<std::string>({"near", "armed", "ammo > 1", "ammo != 0", "height >= 1",
                                   "range == 2", "range > limit", "ammo * 2 > range", "In('On')",
                                   "ask()"});
  if (dice.one_in(4)) return "!(" + random_guard(dice, depth - 1) + ')';
  std::string guard = '(' + random_guard(dice, depth - 1);
  guard += dice.one_in(3) ? ") or (" : ") and (";
  return guard + random_guard(dice, depth - 1) + ')';
}

std::string random_guarded_chart(Dice& dice) {
  std::string text = R"(
    <datamodel><data id="near" expr="false"/><data id="armed" expr="false"/><data id="ammo" expr="0"/>
      <data id="height" expr="0.0"/><data id="range" expr="0.0"/><data id="limit" expr="1.0"/>
      <game:function name="ask" returns="bool"/></datamodel>
    <parallel><state><state id="Wait">)";
  for (std::size_t left = 1 + dice.below(2); left > 0; --left) {
    text += "<transition target='Moved' cond=\"" + random_guard(dice, 3);
    text += dice.pick<std::string>({"\"/>", "\" game:after='30ms'/>", "\" game:cooldown='50ms'/>"});
  }
  return text + R"(</state>
      <state id="Moved"><transition game:after="10ms" target="Wait"/></state></state>
    <state><state id="Off"><transition cond="ammo == 2" target="On"/></state>
      <state id="On"><transition cond="ammo == 0" target="Off"/></state></state></parallel>)";
}

Program<Senses> link_senses(const std::string& body) {
  Bindings<Senses> bind;
  bind.variable("near", &Senses::near).variable("armed", &Senses::armed);
  bind.variable("ammo", &Senses::ammo).variable("height", &Senses::height);
  bind.variable("range", &Senses::range);
  bind.function("ask", [](Senses& senses) { return ++senses.asked % 3 == 0; });
  bind.on_enter("Moved", [](Senses& senses) { ++senses.moves; });
  return value_of(bind.link(chart_of(body)));
}

void change(Senses& senses, Dice& dice) {
  senses.near = dice.one_in(2);
  senses.armed = dice.one_in(2);
  senses.ammo = static_cast<std::int32_t>(dice.below(3));
  senses.height = static_cast<float>(dice.below(3));
  senses.range = static_cast<double>(dice.below(3));
}

TEST(CrowdScreening, MissesNoMoveAndNoCallOfAnyGuard) {
  constexpr std::size_t count = 37;
  int moves = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    const std::string body = random_guarded_chart(dice);
    const Program<Senses> program = link_senses(body);
    Crowd<Senses> crowd(program);
    std::vector<Senses> members(count);
    std::vector<Senses> loners(count);
    std::vector<Machine<Senses>> machines;
    for (std::size_t at = 0; at < count; ++at) {
      crowd.add(members, at);
      machines.emplace_back(program).start(loners[at]);
    }
    for (int frame = 0; frame < 12; ++frame) {
      for (std::size_t at = 0; at < count; ++at) {
        if (dice.one_in(2)) change(members[at], dice);
        loners[at] = members[at];
        machines[at].step(loners[at], 0.016);
      }
      crowd.step(members, 0.016);
      ASSERT_TRUE(members == loners) << "seed " << seed << ", frame " << frame << '\n' << body;
    }
    moves += members[0].moves;
  }
  EXPECT_GT(moves, 300);
}

// Few groups and many are listed in different ways on some processors.
TEST(CrowdScreening, HooksRunByPartThenStateThenIndex) {
  for (const std::size_t states : {3U, 14U, 40U}) {
    std::string body = "<datamodel><data id='count' expr='0'/></datamodel><state id='All'>";
    for (std::size_t state = 0; state < states; ++state)
      body += numbered("<transition cond=\"count == # and !In('S#')\" target='S#'/>", state);
    for (std::size_t state = 0; state < states; ++state)
      body += numbered("<state id='S#'/>", state);

    std::vector<Actor> actors(1500);
    std::vector<std::size_t> called;
    Bindings<Actor> bind;
    bind.variable("count", &Actor::count);
    bind.on_step("All", [&](Actor& actor, float /*dt*/) {
      called.push_back(static_cast<std::size_t>(&actor - actors.data()));
    });
    Crowd<Actor> crowd(value_of(bind.link(chart_of(body + "</state>"))));
    Dice dice(states);
    for (std::size_t at = 0; at < actors.size(); ++at)
      if (!dice.one_in(8)) crowd.add(actors, at);

    for (int frame = 0; frame < 3; ++frame) {
      std::map<std::pair<std::size_t, int>, std::vector<std::size_t>> groups;
      for (std::size_t at = 0; at < actors.size(); ++at) {
        actors[at].count = static_cast<int>(dice.below(states));
        if (crowd.member_at(at)) groups[{at / 1024, actors[at].count}].push_back(at);
      }
      std::vector<std::size_t> expected;
      for (const auto& [key, indices] : groups)
        expected.insert(expected.end(), indices.begin(), indices.end());
      crowd.step(actors, 0.1);
      ASSERT_EQ(std::exchange(called, {}), expected) << states << " states, frame " << frame;
    }
  }
}

// The sanitizers' build would catch a read of the object that is not there.
TEST(CrowdScreening, ReadsNoObjectBeyondTheLastMember) {
  Bindings<Actor> bind;
  bind.variable("flag", &Actor::flag);
  Crowd<Actor> crowd(
      value_of(bind.link(chart_of(R"(<datamodel><data id="flag" expr="false"/></datamodel>
    <state id="A"><transition cond="flag" target="B"/></state><state id="B"/>)"))));
  std::vector<Actor> many(9);
  for (std::size_t at = 0; at < many.size(); ++at) crowd.add(many, at);
  crowd.step(many, 0.1);
  for (std::size_t at = 1; at < many.size(); ++at) crowd.remove(many, crowd.member_at(at));

  std::vector<Actor> one(1);
  one[0].flag = true;
  EXPECT_EQ(crowd.step(one, 0.1), Outcome::ok);
  EXPECT_EQ(crowd.count("B"), 1);
}

// A filter that would need too many instructions or columns passes every member instead.
TEST(CrowdScreening, MissesNoMoveUnderAVeryLongGuard) {
  for (const std::size_t terms : {10U, 40U, 400U}) {
    std::string sum = "0";
    for (std::size_t term = 1; term <= terms; ++term) sum += numbered(" + count * #.0", term);
    Bindings<Actor> bind;
    bind.variable("count", &Actor::count);
    std::string body = "<datamodel><data id='count' expr='0'/></datamodel><state id='A'>";
    body.append("<transition cond='").append(sum).append(" > 0 and 1 + ").append(sum);
    body.append(" != 0' target='B'/></state><state id='B'/>");
    Crowd<Actor> crowd(value_of(bind.link(chart_of(body))));
    std::vector<Actor> actors(100);
    for (std::size_t at = 0; at < actors.size(); ++at) {
      crowd.add(actors, at);
      actors[at].count = at % 4 == 0 ? 1 : -1;
    }
    crowd.step(actors, 0.1);
    EXPECT_EQ(crowd.count("B"), 25) << terms;
  }
}

}  // namespace
}  // namespace strata::test
