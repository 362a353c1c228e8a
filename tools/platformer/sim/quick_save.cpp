#include "sim/quick_save.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "sim/moment.hpp"
#include "strata/save.hpp"

namespace platformer {
namespace {

using Json = nlohmann::json;

constexpr std::string_view format = "strata-platformer-1";
constexpr float farthest = 1e7F;

template <class T>
Json save_machine(const strata::Machine<T>& machine, const T& object) {
  const auto text = strata::save_to_text(machine, object);
  if (!text) throw std::runtime_error(text.report());
  return Json::parse(*text);
}

/// Returns a warning for each thing that an edit of the chart has left no place for.
template <class T>
std::string load_machine(strata::Machine<T>& machine, T& object, const Json& json) {
  const auto loaded = strata::load_from_text(machine, object, json.dump());
  if (!loaded) throw std::runtime_error(loaded.report());
  return loaded.report();
}

Json save_vec(Vec v) { return {v.x, v.y}; }

Vec load_vec(const Json& json) {
  return {within(json.at(0), -farthest, farthest), within(json.at(1), -farthest, farthest)};
}

/// What a body senses is worked out afresh on each tick, and so is left out.
template <class T>
Json save_body(const strata::Machine<T>& machine, const T& body) {
  return {{"position", save_vec(body.position)},
          {"velocity", save_vec(body.velocity)},
          {"faces_left", body.facing < 0},
          {"on_floor", body.on_floor},
          {"machine", save_machine(machine, body)}};
}

template <class T>
std::string load_body(strata::Machine<T>& machine, T& body, const Json& json) {
  body.place(load_vec(json.at("position")));
  body.velocity = load_vec(json.at("velocity"));
  body.facing = json.at("faces_left") ? -1 : 1;
  body.on_floor = json.at("on_floor");
  return load_machine(machine, body, json.at("machine"));
}

Json save_boss(const strata::Machine<Boss>& machine, const Boss& boss) {
  Json json = save_body(machine, boss);
  json["shots"] = Json::array();
  for (const Shot& shot : boss.shots)
    json["shots"].push_back({{"is_rock", shot.kind == Shot::Kind::rock},
                             {"position", save_vec(shot.position)},
                             {"velocity", save_vec(shot.velocity)}});
  return json;
}

Json save_game(const Game& game) {
  const World& world = game.world;
  Json enemies = Json::array();
  for (std::size_t i = 0; i < world.enemies.size(); ++i)
    enemies.push_back(save_body(game.enemy_machines[i], world.enemies[i]));
  Json bosses = Json::array();
  for (std::size_t i = 0; i < world.bosses.size(); ++i)
    bosses.push_back(save_boss(game.boss_machines[i], world.bosses[i]));
  Json devices = Json::array();
  for (std::size_t i = 0; i < world.devices.size(); ++i)
    devices.push_back(save_machine(game.device_machines[i], world.devices[i]));
  return {{"format", format},
          {"tiles", world.grid.tiles},
          {"checkpoint", save_vec(world.checkpoint)},
          {"coins", world.coins},
          {"ticks", world.ticks},
          {"at_goal", world.at_goal},
          {"player", save_body(game.player_machine, world.player)},
          {"enemies", enemies},
          {"bosses", bosses},
          {"devices", devices},
          {"flow", save_machine(game.flow_machine, game)}};
}

/// Clears the tiles that play had cleared. The level may have grown to the right since.
bool load_tiles(Grid& grid, const std::string& tiles) {
  const auto rows = static_cast<std::size_t>(grid.rows);
  if (tiles.empty() || tiles.size() > grid.tiles.size() || tiles.size() % rows != 0) return false;
  const Grid saved{static_cast<int>(tiles.size() / rows), grid.rows, tiles};
  bool is_same_ground = true;
  for_each_cell({0, 0, saved.size().x, saved.size().y}, [&](Cell cell) {
    if ((saved.at(cell) == Tile::rock) != (grid.at(cell) == Tile::rock)) is_same_ground = false;
    if (saved.at(cell) == Tile::empty) grid.clear(cell);
  });
  return is_same_ground;
}

std::string load_boss(strata::Machine<Boss>& machine, Boss& boss, const Json& json) {
  for (const Json& shot : json.at("shots"))
    boss.shots.push_back({shot.at("is_rock") ? Shot::Kind::rock : Shot::Kind::wave,
                          load_vec(shot.at("position")), load_vec(shot.at("velocity"))});
  return load_body(machine, boss, json);
}

std::string load_game(Game& game, const Json& json) {
  if (!json.is_object() || json.value("format", "") != format)
    throw std::runtime_error("it is not a save of this version of the game");
  World& world = game.world;
  const Json& enemies = json.at("enemies");
  const Json bosses = json.value("bosses", Json::array());
  const Json devices = json.value("devices", Json::array());
  if (!load_tiles(world.grid, json.at("tiles")) || enemies.size() != world.enemies.size() ||
      bosses.size() > world.bosses.size() || devices.size() > world.devices.size())
    throw std::runtime_error("it was saved in another level");
  world.checkpoint = load_vec(json.at("checkpoint"));
  world.coins = json.at("coins");
  world.ticks = json.at("ticks");
  world.at_goal = json.at("at_goal");
  std::string warnings = load_body(game.player_machine, world.player, json.at("player"));
  for (std::size_t i = 0; i < enemies.size(); ++i)
    warnings += load_body(game.enemy_machines[i], world.enemies[i], enemies.at(i));
  for (std::size_t i = 0; i < bosses.size(); ++i)
    warnings += load_boss(game.boss_machines[i], world.bosses[i], bosses.at(i));
  for (std::size_t i = 0; i < devices.size(); ++i)
    warnings += load_machine(game.device_machines[i], world.devices[i], devices.at(i));
  return warnings + load_machine(game.flow_machine, game, json.at("flow"));
}

}  // namespace

std::string quick_save(const Game& game, const std::string& path) {
  const std::string draft = path + ".new";
  try {
    const std::string text = save_game(game).dump(1);
    std::ofstream file(draft);
    file << text << '\n';
    file.close();
    if (!file) throw std::runtime_error(std::strerror(errno));
    std::filesystem::rename(draft, path);
  } catch (const std::exception& error) {
    std::remove(draft.c_str());
    return "Cannot save to " + path + ": " + error.what();
  }
  return "Saved to " + path;
}

std::string quick_load(Game& game, const std::string& path) {
  try {
    std::ifstream file(path);
    if (!file) throw std::runtime_error(std::strerror(errno));
    // A spare game takes the file first, in case it turns out bad halfway through.
    Game spare(game.programs, game.level);
    spare.start();
    const std::string warnings = load_game(spare, Json::parse(file));
    spare.world.held = game.world.held;
    Moment(spare).restore(game);
    return "Loaded " + path + (warnings.empty() ? "" : '\n' + warnings);
  } catch (const std::exception& error) {
    return "Cannot load " + path + ": " + error.what();
  }
}

}  // namespace platformer
