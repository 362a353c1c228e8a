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

Json save_game(const Game& game) {
  const World& world = game.world;
  Json enemies = Json::array();
  for (std::size_t i = 0; i < world.enemies.size(); ++i)
    enemies.push_back(save_body(game.enemy_machines[i], world.enemies[i]));
  return {{"format", format},
          {"tiles", world.grid.tiles},
          {"checkpoint", save_vec(world.checkpoint)},
          {"coins", world.coins},
          {"ticks", world.ticks},
          {"at_goal", world.at_goal},
          {"player", save_body(game.player_machine, world.player)},
          {"enemies", enemies},
          {"flow", save_machine(game.flow_machine, game)}};
}

/// Play only ever clears tiles.
bool comes_from(const std::string& tiles, const Level& level) {
  const std::string& whole = level.grid.tiles;
  return std::equal(tiles.begin(), tiles.end(), whole.begin(), whole.end(), [](char now, char was) {
    return now == was || static_cast<Tile>(now) == Tile::empty;
  });
}

std::string load_game(Game& game, const Json& json) {
  if (!json.is_object() || json.value("format", "") != format)
    throw std::runtime_error("it is not a save of this version of the game");
  World& world = game.world;
  world.grid.tiles = json.at("tiles");
  const Json& enemies = json.at("enemies");
  if (!comes_from(world.grid.tiles, game.level) || enemies.size() != world.enemies.size())
    throw std::runtime_error("it was saved in another level");
  world.checkpoint = load_vec(json.at("checkpoint"));
  world.coins = json.at("coins");
  world.ticks = json.at("ticks");
  world.at_goal = json.at("at_goal");
  std::string warnings = load_body(game.player_machine, world.player, json.at("player"));
  for (std::size_t i = 0; i < world.enemies.size(); ++i)
    warnings += load_body(game.enemy_machines[i], world.enemies[i], enemies.at(i));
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
