// Guards, payloads, and the platformer's real charts.
#include <random>

#include "generated_charts.hpp"
#include "support.hpp"

namespace bench {
namespace {

// ---- One feature at a time: every event runs the guard, and about half pass it. ----

struct Fighter : Tally {
  bool is_strong() const { return stamina > 49; }

  int stamina = 0;
  float weight = 1.5F;
};

const std::vector<int>& rolls() {
  static const std::vector<int> all = [] {
    std::mt19937 random(2);
    std::vector<int> made(event_count);
    for (int& roll : made) roll = static_cast<int>(random() % 100);
    return made;
  }();
  return all;
}

template <class Send>
Result time_rolls(Fighter& fighter, Send send) {
  escape(&fighter);
  const std::vector<int>& inputs = rolls();
  const double ns = time_ns([&] {
    for (const int roll : inputs) {
      fighter.stamina = roll;
      send(roll);
      escape(&fighter);
    }
  });
  return {ns / static_cast<double>(inputs.size()), fighter.hash};
}

template <class Guard>
Result run_by_hand(Guard guard) {
  Fighter fighter;
  bool guarding = false;
  fighter.note(1);
  return time_rolls(fighter, [&](int roll) {
    if (!guard(fighter, roll)) return;
    guarding = !guarding;
    escape(&guarding);
    fighter.note(guarding ? 2 : 1);
  });
}

Result run_guard(const std::string& cond, bool with_payload) {
  strata::Bindings<Fighter> bind;
  bind.variable("stamina", &Fighter::stamina).variable("weight", &Fighter::weight);
  bind.function("is_strong", &Fighter::is_strong);
  bind.on_enter("Open", [](Fighter& fighter) { fighter.note(1); });
  bind.on_enter("Guarding", [](Fighter& fighter) { fighter.note(2); });
  const auto program = link_text(
      bind, document("<datamodel><data id='stamina' expr='0'/><data id='weight' expr='1.5'/>"
                     "<game:function name='is_strong' returns='bool'/><game:event name='hit' "
                     "params='damage:int'/></datamodel>"
                     "<state id='Open'><transition event='hit' cond='" +
                     cond +
                     "' target='Guarding'/></state>"
                     "<state id='Guarding'><transition event='hit' cond='" +
                     cond + "' target='Open'/></state>"));
  const strata::EventId hit = program.event("hit");
  strata::Machine<Fighter> machine(program);
  Fighter fighter;
  machine.start(fighter);
  if (with_payload)
    return time_rolls(fighter, [&](int roll) { machine.send(fighter, hit, {{"damage", roll}}); });
  return time_rolls(fighter, [&](int /*roll*/) { machine.send(fighter, hit); });
}

template <class Guard>
void add_guard(Cases& cases, const std::string& workload, const std::string& cond, Guard guard) {
  const bool with_payload = cond.find("_event") != std::string::npos;
  cases.push_back({workload, "switch", [=] { return run_by_hand(guard); }});
  cases.push_back({workload, "strata", [=] { return run_guard(cond, with_payload); }});
}

// ---- The platformer's charts, with senses that change at random and no physics. ----

struct Character : Tally {
  bool on_floor = true;
  bool on_wall = false;
  bool blocked = false;
  int move = 0;
  float fall = 0;
  float distance = 1000;
};

strata::Program<Character> link_game_chart(const std::string& name) {
  const strata::Chart chart =
      checked(strata::load_text(read_file("charts/platformer/" + name + ".scxml")));
  strata::Bindings<Character> bind;
  bind.variable("on_floor", &Character::on_floor).variable("on_wall", &Character::on_wall);
  bind.variable("blocked", &Character::blocked).variable("move", &Character::move);
  bind.variable("velocity.y", &Character::fall).variable("distance", &Character::distance);
  for (strata::Index state = 1; state < chart.state_count(); ++state)
    if (chart.state_info(state).is_leaf())
      bind.on_step(chart.state_info(state).name,
                   [state](Character& character, float /*dt*/) { character.note(state); });
  bind.stand_in([](Character&, const strata::FunctionInfo&,
                   std::span<const strata::Value>) { return strata::Value(true); },
                [](Character&, const strata::Request&) {});
  return checked(bind.link(chart, {.allow_unused_bindings = true}));
}

// Each character's situation changes about twice a second.
void change_senses(std::vector<Character>& characters, std::mt19937& random) {
  for (Character& character : characters) {
    const auto roll = static_cast<int>(random() >> 1);
    if (roll % 32 != 0) continue;
    character.on_floor = (roll >> 5) % 3 != 0;
    character.on_wall = character.blocked = (roll >> 9) % 8 == 0;
    character.move = (roll >> 13) % 3 - 1;
    character.fall = character.on_floor ? 0.0F : 100.0F;
    character.distance = static_cast<float>((roll >> 17) % 800);
  }
}

std::uint64_t checksum(const std::vector<Character>& characters) {
  Tally all;
  for (const Character& character : characters) all.note(character.hash);
  return all.hash;
}

// One character in 32 gets a button press in each frame.
Result run_players() {
  const strata::Program<Character> program = link_game_chart("player");
  const std::array buttons{program.event("jump"), program.event("attack"), program.event("dash")};
  std::vector<Character> players(1000);
  std::vector<strata::Machine<Character>> machines;
  for (Character& player : players) machines.emplace_back(program).start(player);
  std::mt19937 random(3);
  std::size_t frame = 0;
  Result result = time_frames(
      600, players.size(), [&] { change_senses(players, random); },
      [&] {
        ++frame;
        for (std::size_t at = 0; at < players.size(); ++at) {
          if ((at + frame) % 32 == 0)
            machines[at].send(players[at], buttons[(at + frame / 32) % buttons.size()]);
          machines[at].step(players[at], frame_seconds);
        }
      });
  result.checksum = checksum(players);
  return result;
}

Result run_enemies() {
  strata::Crowd<Character> crowd(link_game_chart("enemy"));
  std::vector<Character> enemies(10'000);
  for (std::size_t at = 0; at < enemies.size(); ++at) crowd.add(enemies, at);
  std::mt19937 random(4);
  Result result = time_frames(
      600, enemies.size(), [&] { change_senses(enemies, random); },
      [&] { crowd.step(enemies, frame_seconds); });
  result.checksum = checksum(enemies);
  return result;
}

}  // namespace

void add_features(Cases& cases) {
  add_guard(cases, "guard-arithmetic", "stamina * weight + 10 > 84",
            [](const Fighter& fighter, int /*roll*/) {
              return static_cast<float>(fighter.stamina) * fighter.weight + 10 > 84;
            });
  add_guard(cases, "guard-function", "is_strong()",
            [](const Fighter& fighter, int /*roll*/) { return fighter.is_strong(); });
  add_guard(cases, "payloads", "_event.data.damage > 49",
            [](const Fighter& /*fighter*/, int roll) { return roll > 49; });
  cases.push_back({"player-1000", "strata", run_players});
  cases.push_back({"enemy-crowd-10000", "strata", run_enemies});
}

}  // namespace bench
