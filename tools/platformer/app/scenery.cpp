// The sky and the tiles.
#include "app/art.hpp"

namespace platformer {
namespace {

/// A range of peaks that scrolls at `depth` times the speed of the level.
void draw_mountains(const Canvas& canvas, float depth, float spacing, float height, Colour colour) {
  const Box view = canvas.visible();
  const float scroll = view.left * depth;
  const float base = view.bottom + 60 - view.top * depth * 0.8F;
  for (int peak = static_cast<int>(scroll / spacing) - 2;; ++peak) {
    const float x = view.left + static_cast<float>(peak) * spacing - scroll;
    if (x > view.right + 2 * spacing) break;
    const float rise = height * (0.6F + 0.4F * scatter(peak, static_cast<int>(spacing)));
    canvas.triangle({x - rise * 1.15F, base}, {x, base - rise}, {x + rise * 1.15F, base}, colour);
  }
  canvas.box({view.left, base - 1, view.right, std::max(base, view.bottom)}, colour);
}

void draw_rock(const Canvas& canvas, const Grid& grid, Cell cell) {
  const Box area = cell.box();
  const auto is_open = [&](int right, int down) {
    const Tile tile = grid.at({cell.column + right, cell.row + down});
    return tile != Tile::rock && tile != Tile::belt;
  };
  const Colour rim = rgb(0x414672);
  canvas.box(area, rgb(0x232642));
  const float chance = scatter(cell.column, cell.row);
  const Vec pebble = cell.centre() + polar(chance * 90, 8);
  if (chance < 0.4F) canvas.box(standing_box(pebble, 7 + chance * 14, 5), rgb(0x2d3153));
  if (is_open(-1, 0)) canvas.box({area.left, area.top, area.left + 3, area.bottom}, rim);
  if (is_open(1, 0)) canvas.box({area.right - 3, area.top, area.right, area.bottom}, rim);
  if (is_open(0, 1)) canvas.box({area.left, area.bottom - 3, area.right, area.bottom}, rim);
  if (!is_open(0, -1)) return;
  canvas.box({area.left, area.top, area.right, area.top + 9}, rgb(0x2f8f7a));
  canvas.box({area.left, area.top, area.right, area.top + 4}, rgb(ink::mint));
  const Vec tuft{area.left + 6 + chance * 20, area.top + 1};
  const float sway = std::sin(canvas.clock * 2 + chance * 9) * 1.5F;
  for (const float blade : {-3.0F, 2.0F})
    canvas.triangle(tuft + Vec{blade - 2, 0}, tuft + Vec{blade * 1.6F + sway, blade - 9},
                    tuft + Vec{blade + 2, 0}, rgb(ink::mint));
}

void draw_belt(const Canvas& canvas, const Box& area) {
  canvas.box(area, rgb(0x232642));
  canvas.box({area.left, area.top, area.right, area.top + 14}, rgb(0x565c85));
  for (const float lead : {0.0F, 12.0F}) {
    const Vec tip{area.right - 8 - std::fmod(canvas.clock * 60 + lead, 24.0F), area.top + 7};
    canvas.triangle(tip, tip + Vec{8, -5}, tip + Vec{8, 5}, rgb(ink::gold));
  }
}

void draw_crate(const Canvas& canvas, const Box& area) {
  canvas.box(area, rgb(ink::wood), 2);
  const Box inside{area.left + 4, area.top + 4, area.right - 4, area.bottom - 4};
  canvas.box(inside, rgb(0x7d4e2f));
  canvas.line({inside.left, inside.top}, {inside.right, inside.bottom}, 4, rgb(ink::wood));
  canvas.line({inside.right, inside.top}, {inside.left, inside.bottom}, 4, rgb(ink::wood));
}

void draw_flag(const Canvas& canvas, Vec foot, float height, Colour colour) {
  const Vec top = foot - Vec{0, height};
  const float flutter = std::sin(canvas.clock * 5 + foot.x) * 2;
  canvas.triangle(top, top + Vec{height * 0.5F + flutter, height * 0.17F + flutter},
                  top + Vec{0, height * 0.36F}, colour);
  canvas.stroke(foot, top, 3, rgb(0xd8d2e6));
}

void draw_tile(const Canvas& canvas, const World& world, Cell cell) {
  const float phase = canvas.clock * 3 + static_cast<float>(cell.column);
  const Vec afloat = cell.centre() + Vec{0, std::sin(phase) * 2};
  switch (world.grid.at(cell)) {
    case Tile::empty:
    case Tile::gate:  // drawn as a device
      return;
    case Tile::rock:
      return draw_rock(canvas, world.grid, cell);
    case Tile::belt:
      return draw_belt(canvas, cell.box());
    case Tile::crate:
      return draw_crate(canvas, cell.box());
    case Tile::glass:
      canvas.box(cell.box(), rgb(ink::ice, 0.45F));
      canvas.line(cell.centre() + Vec{-9, 4}, cell.centre() + Vec{4, -9}, 2, rgb(0xffffff, 0.8F));
      return canvas.line(cell.centre() + Vec{-2, 8}, cell.centre() + Vec{8, -2}, 1, rgb(0xffffff));
    case Tile::spikes:
      for (const float x : {-10.6F, 0.0F, 10.6F}) {
        const Vec root = cell.feet() + Vec{x, 0};
        canvas.triangle(root - Vec{5.3F, 0}, root - Vec{0, 18}, root + Vec{5.3F, 0}, rgb(0xe4e0f0));
        canvas.triangle(root - Vec{2, 11}, root - Vec{0, 18}, root + Vec{2, -11}, rgb(ink::red));
      }
      return;
    case Tile::coin:
      return canvas.coin(afloat, 4 + 12 * std::abs(std::cos(phase)));
    case Tile::heart:
      return canvas.heart(afloat, 10, rgb(ink::red));
    case Tile::star:
      canvas.disc(afloat - Vec{0, 6}, 21, rgb(ink::gold, 0.2F));
      return canvas.star(afloat - Vec{0, 6}, 15, canvas.clock, rgb(ink::gold));
    case Tile::checkpoint:
      return draw_flag(canvas, cell.feet(), 52,
                       rgb(world.checkpoint == cell.feet() ? ink::mint : 0x8a86a8));
    case Tile::goal:
      canvas.disc(cell.feet() - Vec{-12, 62}, 46, rgb(ink::gold, 0.15F));
      return draw_flag(canvas, cell.feet(), 90, rgb(ink::gold));
  }
}

void draw_sign(const Canvas& canvas, Vec foot) {
  canvas.box(standing_box(foot, 4, 20), rgb(0x7d4e2f));
  canvas.box(standing_box(foot - Vec{0, 16}, 28, 18), rgb(ink::wood), 3);
  canvas.box(standing_box(foot - Vec{0, 27}, 18, 2), rgb(0x5c3720));
  canvas.box(standing_box(foot - Vec{3, 21}, 12, 2), rgb(0x5c3720));
}

}  // namespace

void draw_sky(const Canvas& canvas) {
  const Box view = canvas.visible();
  const Vec size{view.right - view.left, view.bottom - view.top};
  const Colour top = rgb(0x1a1d45);
  const Colour horizon = rgb(0xc86b78);
  canvas.list->AddRectFilledMultiColor({}, ImGui::GetIO().DisplaySize, top, top, horizon, horizon);
  for (int star = 0; star < 60; ++star) {
    const Vec place{scatter(star, 1) * size.x, scatter(star, 2) * size.y * 0.55F};
    const float twinkle = 0.45F + 0.3F * std::sin(canvas.clock * 2 + static_cast<float>(star));
    canvas.box(standing_box(canvas.corner + place, 1.5F, 1.5F), rgb(ink::cream, twinkle));
  }
  const Vec moon = canvas.corner + Vec{size.x * 0.58F, size.y * 0.26F};
  canvas.disc(moon, 42, rgb(ink::cream, 0.07F));
  canvas.disc(moon, 28, rgb(0xf5dfc8));
  canvas.disc(moon + Vec{-9, -6}, 6, rgb(0xe3c6b5));
  canvas.disc(moon + Vec{9, 9}, 4, rgb(0xe3c6b5));
  draw_mountains(canvas, 0.1F, 230, 330, rgb(0x644578));
  draw_mountains(canvas, 0.25F, 150, 220, rgb(0x463566));
}

void draw_level(const Canvas& canvas, const Game& game) {
  for (const Sign& sign : game.level.signs) draw_sign(canvas, sign.position);
  Box view = canvas.visible();
  view.left -= 2 * tile_size;  // flags are larger than their tiles
  view.bottom += 3 * tile_size;
  for_each_cell(view, [&](Cell cell) { draw_tile(canvas, game.world, cell); });
}

}  // namespace platformer
