// Variables in the game's objects and in the machine.
#include <gtest/gtest.h>

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

struct Vector2 {
  float x = 0;
  float y = 0;
};
enum class Mood : std::uint8_t { calm, angry };
struct Entity {
  std::int64_t serial = 0;
};
struct Creature : Entity {
  std::string& own_name() { return name; }

  bool alive = false;
  std::int8_t tiny = 0;
  std::uint16_t small = 0;
  unsigned coins = 0;
  Mood mood = Mood::calm;
  Vector2 velocity;
  std::string name;
  const int level = 9;
  std::unique_ptr<Vector2> target = std::make_unique<Vector2>();
};

class Variables : public testing::Test {
 protected:
  /// Starts a chart that has every member of Creature, and the given transitions.
  void start(const std::string& transitions = {}) {
    const Chart chart = chart_of(R"(
      <datamodel>
        <data id="alive" expr="true"/><data id="tiny" expr="-3"/><data id="small" expr="65535"/>
        <data id="coins" game:type="int"/><data id="serial" expr="5000000000"/>
        <data id="mood" expr="1"/><data id="velocity.y" expr="0.25"/><data id="name" expr="'Ada'"/>
        <data id="level" expr="1"/><data id="target.x" expr="tiny * 0.5"/>
        <data id="own.n" expr="4"/><data id="own.text" expr="name + '!'"/>
        <data id="own.x" game:type="float" expr="2"/>
      </datamodel>
      <state id="A">)" + transitions +
                                 "</state>");
    Bindings<Creature> bind;
    bind.variable("alive", &Creature::alive).variable("tiny", &Creature::tiny);
    bind.variable("small", &Creature::small).variable("coins", &Creature::coins);
    bind.variable("serial", &Creature::serial).variable("mood", &Creature::mood);
    bind.variable("velocity.y", &Creature::velocity, &Vector2::y);
    bind.variable("name", &Creature::own_name).variable("level", &Creature::level);
    bind.variable("target.x", [](Creature& c) -> float& { return c.target->x; });
    const auto sink = [this](const LogEntry& entry) { log.add(word_for(entry)); };
    machine.emplace(value_of(bind.link(chart, {.log = sink}))).start(creature);
  }

  std::string send(const char* event) {
    machine->send(creature, event);
    return log.take();
  }

  Creature creature;
  Trace log;
  std::optional<Machine<Creature>> machine;
};

TEST_F(Variables, StartWritesInitialValuesIntoMembers) {
  creature.coins = 77;
  start();
  EXPECT_TRUE(creature.alive);
  EXPECT_EQ(creature.tiny, -3);
  EXPECT_EQ(creature.small, 65535);
  EXPECT_EQ(creature.serial, 5'000'000'000);
  EXPECT_EQ(creature.mood, Mood::angry);
  EXPECT_EQ(creature.velocity.x, 0.0F);
  EXPECT_EQ(creature.velocity.y, 0.25F);
  EXPECT_EQ(creature.name, "Ada");
  EXPECT_EQ(creature.target->x, -1.5F);
  EXPECT_EQ(creature.coins, 77U) << "it has no expr";
  EXPECT_EQ(machine->get(creature, "level"), Value(9)) << "it is const";
  EXPECT_EQ(machine->get(creature, "own.text"), Value("Ada!"));
  EXPECT_EQ(machine->get(creature, "own.x").type(), Type::real);
}

TEST_F(Variables, MembersAreReadAndWrittenInPlace) {
  start(R"(<transition event="go" cond="name == 'Bo' and target.x > 1 and coins > 2147483648">
             <script>velocity.y -= 1; name += name; target.x = level; mood = 0</script>
           </transition>)");
  creature.name = "Bo";
  creature.coins = 4'000'000'000;
  creature.target = std::make_unique<Vector2>(Vector2{2, 0});
  EXPECT_EQ(send("go"), "");
  EXPECT_EQ(creature.velocity.y, -0.75F);
  EXPECT_EQ(creature.name, "BoBo");
  EXPECT_EQ(creature.target->x, 9.0F);
  EXPECT_EQ(creature.mood, Mood::calm);
}

TEST_F(Variables, GuardsCompareMembersOfEveryWidth) {
  start(R"xml(<transition event="fraction" cond="tiny > -3.5"><log label="yes"/></transition>
           <transition event="beyond" cond="tiny &lt; 300"><log label="yes"/></transition>
           <transition event="signed" cond="coins > -1"><log label="yes"/></transition>
           <transition event="mirrored" cond="0 > tiny"><log label="yes"/></transition>
           <transition event="narrowed" cond="velocity.y == 0.1"><log label="yes"/></transition>
           <transition event="nan" cond="!(velocity.y &lt; 0)"><log label="yes"/></transition>
           <transition event="nan_differs" cond="velocity.y != 0"><log label="yes"/></transition>
           <transition event="nan_ordered" cond="velocity.y >= 0"><log label="yes"/></transition>)xml");
  creature.velocity.y = 0.1F;  // a little more than 0.1
  for (const char* event : {"fraction", "beyond", "signed", "mirrored", "narrowed"})
    EXPECT_EQ(send(event), "yes") << event;
  creature.velocity.y = std::numeric_limits<float>::quiet_NaN();
  EXPECT_EQ(send("nan"), "yes");
  EXPECT_EQ(send("nan_differs"), "yes");
  EXPECT_EQ(send("nan_ordered"), "");
}

TEST_F(Variables, IntegerThatDoesNotFitIsAnErrorAndChangesNothing) {
  start(R"(<transition event="over"><script>small += 1</script></transition>
           <transition event="under"><script>coins -= 1</script></transition>
           <transition event="huge"><script>serial *= serial</script></transition>
           <transition event="nan"><script>own.n = own.n % (own.n - 4)</script></transition>
           <transition event="infinite"><script>own.n = Math.floor(own.x / 0)</script></transition>)");
  for (const char* event : {"over", "under", "huge", "nan", "infinite"})
    EXPECT_EQ(send(event), "!error.execution") << event;
  EXPECT_EQ(creature.small, 65535);
  EXPECT_EQ(creature.coins, 0U);
  EXPECT_EQ(creature.serial, 5'000'000'000);
  EXPECT_EQ(machine->get(creature, "own.n"), Value(4));
}

TEST_F(Variables, SetReachesBothHomes) {
  start();
  EXPECT_EQ(machine->set(creature, "velocity.y", 3), Outcome::ok);
  EXPECT_EQ(machine->set(creature, "own.text", std::string(40, 'z')), Outcome::ok);
  EXPECT_EQ(creature.velocity.y, 3.0F);
  EXPECT_EQ(machine->get(creature, "own.text").text(), std::string(40, 'z'));
}

TEST_F(Variables, WrongSetIsRefusedAndLogged) {
  start();
  const std::vector<Field> attempts{{"own.n", 0.5}, {"own.n", "text"}, {"own.n", {}}, {"alive", 1},
                                    {"tiny", 128},  {"level", 2},      {"absent", 1}};
  for (const auto& [name, value] : attempts) {
    EXPECT_EQ(machine->set(creature, name, value), Outcome::refused) << name;
    EXPECT_EQ(log.take(), "!misuse") << name;
  }
  EXPECT_EQ(creature.tiny, -3);
  EXPECT_EQ(machine->get(creature, "own.n"), Value(4));
  EXPECT_EQ(machine->get(creature, "absent").type(), Type::none);
  EXPECT_EQ(log.take(), "!misuse");
}

}  // namespace
}  // namespace strata::test
