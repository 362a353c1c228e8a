// One tick of the world. It tells the charts what happened; they decide what follows.
#include <utility>

#include "sim/game.hpp"

namespace platformer {
namespace {

constexpr float glass_breaking_speed = 450;
constexpr float hard_landing_speed = 250;
constexpr float sword_reach = 52;
constexpr float spike_height = 12;

void smash(Game& game, const Box& box, Tile fragile, Cue::Kind debris) {
  for_each_cell(box, [&](Cell cell) {
    if (game.world.grid.at(cell) != fragile) return;
    game.world.grid.clear(cell);
    game.cues.push_back({debris, cell.centre()});
  });
}

/// `direction` is the way that the blow pushes.
void hurt_player(Game& game, int damage, int direction) {
  Player& player = game.world.player;
  const int before = player.hp;
  game.player_machine.send(player, "hit", {{"damage", damage}, {"direction", direction}});
  if (player.hp < before) game.cues.push_back({Cue::Kind::wound, player.centre()});
}

void control_player(Game& game) {
  const Buttons held = game.world.held;
  Player& player = game.world.player;
  player.move = ((held & button::right) ? 1 : 0) - ((held & button::left) ? 1 : 0);
  player.jump_held = (held & button::jump) != 0;
  player.sprint_held = (held & button::sprint) != 0;
  player.crouch_held = (held & button::crouch) != 0;
  player.sense(game.world.grid);
  game.player_machine.step(player, tick_length);

  const Buttons pressed = game.world.pressed;
  if (pressed & button::crouch) game.player_machine.send(player, "crouch");
  if (pressed & button::jump) game.player_machine.send(player, "jump");
  if (pressed & button::dash) game.player_machine.send(player, "dash");
  if (pressed & button::attack) game.player_machine.send(player, "attack");
}

void move_player(Game& game, float dt) {
  World& world = game.world;
  Player& player = world.player;
  if (std::abs(player.velocity.x) >= glass_breaking_speed) {
    const Vec ahead = player.position + Vec{player.velocity.x > 0 ? 12.0F : -12.0F, 0};
    smash(game, standing_box(ahead, player.width, 3 * tile_size), Tile::glass, Cue::Kind::shards);
  }
  const float falling = player.velocity.y;
  player.travel(world.grid, dt);
  if (player.on_floor && falling > hard_landing_speed)
    game.cues.push_back({Cue::Kind::landing, player.position});
  if (player.position.y > world.grid.size().y + 2 * tile_size) {
    player.place(world.checkpoint);
    hurt_player(game, 1, -1);
    player.velocity.x = 0;  // or the knockback could lead straight into another pit
  }
}

void strike_boss(Game& game, std::size_t index, int damage) {
  Boss& boss = game.world.bosses[index];
  const int before = boss.hp;
  game.boss_machines[index].send(boss, "hit", {{"damage", damage}});
  game.cues.push_back({boss.hp < before ? Cue::Kind::wound : Cue::Kind::sparks, boss.centre()});
  if (game.is_boss_alive(index)) return;
  boss.shots.clear();
  game.cues.insert(game.cues.end(), 4, {Cue::Kind::defeat, boss.centre()});
}

void land_blow(Game& game) {
  World& world = game.world;
  Player& player = world.player;
  const int damage = std::exchange(player.blow, 0);
  if (damage == 0) return;
  // From a little below the feet to a little above the head.
  const Vec middle = player.position + Vec{player.forward() * sword_reach / 2, tile_size / 2};
  const Box arc = standing_box(middle, sword_reach + player.width, tallest_body + tile_size);
  smash(game, arc, Tile::crate, Cue::Kind::splinters);
  for (std::size_t i = 0; i < world.enemies.size(); ++i) {
    Enemy& enemy = world.enemies[i];
    if (!game.is_alive(i) || !arc.overlaps(enemy.box())) continue;
    game.enemy_machines[i].send(enemy, "hit", {{"damage", damage}});
    enemy.velocity.y = -120;
    game.cues.push_back({game.is_alive(i) ? Cue::Kind::shards : Cue::Kind::defeat, enemy.centre()});
  }
  for (std::size_t i = 0; i < world.bosses.size(); ++i)
    if (game.is_boss_alive(i) && arc.overlaps(world.bosses[i].box())) strike_boss(game, i, damage);
}

void touch(Game& game, Cell cell) {
  World& world = game.world;
  Player& player = world.player;
  const auto sparkle = [&] { game.cues.push_back({Cue::Kind::treasure, cell.centre()}); };
  switch (world.grid.at(cell)) {
    case Tile::coin:
      ++world.coins;
      world.grid.clear(cell);
      return sparkle();
    case Tile::heart:
      game.player_machine.send(player, "heal");
      world.grid.clear(cell);
      return sparkle();
    case Tile::star:  // it stays, since the level cannot be finished without it
      if (is_in(game.player_view(), "PowerUp")) return;
      game.player_machine.send(player, "power_up");
      return sparkle();
    case Tile::spikes:
      if (player.box().overlaps(standing_box(cell.feet(), tile_size - 8, spike_height)))
        hurt_player(game, 1, -player.facing);
      return;
    default:
      return;
  }
}

/// A flag counts when the player passes a little above it, too.
void pass_flag(Game& game, Cell cell) {
  World& world = game.world;
  const Tile tile = world.grid.at(cell);
  if (tile == Tile::goal) world.at_goal = true;
  if (tile == Tile::checkpoint && std::exchange(world.checkpoint, cell.feet()) != cell.feet())
    game.cues.push_back({Cue::Kind::treasure, cell.centre()});
}

void hurt_on_contact(Game& game, const Box& box, int damage) {
  const Player& player = game.world.player;
  if (damage > 0 && box.overlaps(player.box()))
    hurt_player(game, damage, player.position.x < (box.left + box.right) / 2 ? -1 : 1);
}

void move_enemy(Game& game, std::size_t index, float dt) {
  Enemy& enemy = game.world.enemies[index];
  enemy.sense(game.world.grid, game.world.player.position);
  game.enemy_machines[index].step(enemy, tick_length);
  enemy.travel(game.world.grid, dt);
  hurt_on_contact(game, enemy.box(), enemy.damage);
}

void move_boss(Game& game, std::size_t index, float dt) {
  const Grid& grid = game.world.grid;
  Boss& boss = game.world.bosses[index];
  boss.hero = game.world.player.position;
  game.boss_machines[index].step(boss, tick_length);
  const bool was_airborne = !boss.on_floor;
  boss.move(grid, dt);
  if (was_airborne && boss.on_floor)
    game.cues.insert(game.cues.end(), 4, {Cue::Kind::landing, boss.position});
  hurt_on_contact(game, boss.box(), boss.damage);
  for (const Shot& shot : boss.shots) hurt_on_contact(game, shot.box(), 1);
  std::erase_if(boss.shots, [&](const Shot& shot) {
    const Box room{boss.lair.left - boss.width, 0, boss.lair.right + boss.width, boss.lair.bottom};
    if (room.overlaps(shot.box()) && !grid.blocks(shot.box())) return false;
    game.cues.push_back({Cue::Kind::landing, shot.position});
    return true;
  });
}

void work_device(Game& game, std::size_t index) {
  Device& device = game.world.devices[index];
  device.occupied = device.area.overlaps(game.world.player.box());
  game.device_machines[index].step(device, tick_length);
  if (device.kind != Device::Kind::gate) return;
  for_each_cell(device.area, [&](Cell cell) {
    game.world.grid.set(cell, device.solid ? Tile::gate : Tile::empty);
  });
}

void deliver(Game& game, Outbox& outbox) {
  for (const Letter& letter : std::exchange(outbox, {})) {
    const auto to = letter.to.as<std::size_t>();
    if (to < game.world.devices.size())
      game.device_machines[to].offer(game.world.devices[to], letter.message);
  }
}

}  // namespace

void simulate(Game& game, float dt) {
  World& world = game.world;
  ++world.ticks;
  control_player(game);
  move_player(game, dt);
  land_blow(game);
  for_each_cell(world.player.box(), [&](Cell cell) { touch(game, cell); });
  const Box below = standing_box(world.player.position + Vec{0, 4 * tile_size}, world.player.width,
                                 5 * tile_size);
  for_each_cell(below, [&](Cell cell) { pass_flag(game, cell); });
  for (std::size_t i = 0; i < world.enemies.size(); ++i)
    if (game.is_alive(i)) move_enemy(game, i, dt);
  for (std::size_t i = 0; i < world.bosses.size(); ++i)
    if (game.is_boss_alive(i)) move_boss(game, i, dt);
  for (std::size_t i = 0; i < world.devices.size(); ++i) work_device(game, i);
  for (Boss& boss : world.bosses) deliver(game, boss.outbox);
  for (Device& device : world.devices) deliver(game, device.outbox);
}

}  // namespace platformer
