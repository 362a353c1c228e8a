#include "sim/body.hpp"

namespace platformer {
namespace {

constexpr float belt_speed = -130;

/// Moves along one axis, and returns whether a tile was in the way.
bool slide(Body& body, const Grid& grid, float Vec::*axis, float distance) {
  // Less than a tile at a time, so that nothing passes through a wall.
  distance = within(distance, 1 - tile_size, tile_size - 1);
  if (distance == 0) return false;
  body.position.*axis += distance;
  const Box box = body.box();
  if (!grid.blocks(box)) return false;
  const float edge = (distance > 0 ? Vec{box.right, box.bottom} : Vec{box.left, box.top}).*axis;
  const float wall = (std::floor(edge / tile_size) + (distance > 0 ? 0.0F : 1.0F)) * tile_size;
  body.position.*axis += wall - edge;
  body.velocity.*axis = 0;
  return true;
}

}  // namespace

void Body::travel(const Grid& grid, float dt) {
  previous = position;
  const bool on_belt = on_floor && grid.at(cell_at(position + Vec{0, 1})) == Tile::belt;
  slide(*this, grid, &Vec::x, (velocity.x + (on_belt ? belt_speed : 0)) * dt);

  const float before = velocity.y;
  velocity.y = std::min(velocity.y + gravity * dt, fall_speed);
  slide(*this, grid, &Vec::y, (before + velocity.y) / 2 * dt);
  on_floor = velocity.y >= 0 && grid.blocks(box().moved({0, 0.25F}));
}

}  // namespace platformer
