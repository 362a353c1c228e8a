// The boss, its shots, and the plates and gates.
#include <array>
#include <string_view>

#include "app/art.hpp"

namespace platformer {
namespace {

constexpr std::uint32_t steel = 0x8f9ac4;

/// How the boss holds itself in a state. Each attack has a warning of its own.
struct Bearing {
  std::string_view state;
  float rise = 0;     // of the body over its usual height
  float lean = 0;     // of the head, forward
  float jaws = 0.2F;  // radians
  float tremble = 0;
  bool warns = false;
};

// clang-format off
constexpr std::array<Bearing, 10> bearings{{
  {"Asleep",        -9,  -4,  0},
  {"Roar",           8,   2,  0.9F,  1.5F},
  {"Bite/WindUp",    0,  -8,  1.1F,  0,    true},
  {"Bite/Strike",    0,  12,  0},
  {"Charge/WindUp", -6,   4,  0,     2,    true},
  {"Charge/Strike", -4,   9,  0},
  {"Slam/WindUp",  -12,  -2,  0.3F,  0,    true},
  {"Slam/Strike",    6,   0,  0.7F},
  {"Quake/WindUp",  14,  -4,  0.6F,  0,    true},
  {"Quake/Strike",   3,   0,  0.9F,  3},
}};
// clang-format on

Bearing bearing_of(const strata::View& chart, const Boss& boss) {
  for (const Bearing& bearing : bearings)
    if (is_in(chart, bearing.state)) return bearing;
  return boss.exposed ? Bearing{.rise = -8, .lean = 3, .jaws = 0.5F} : Bearing{};
}

void draw_shot(const Canvas& canvas, const Shot& shot, float floor) {
  const Vec foot = shot.position;
  if (shot.kind == Shot::Kind::rock) {
    canvas.box(standing_box({foot.x, floor + 3}, 26, 5), rgb(ink::red), 2);
    canvas.disc(foot - Vec{0, 11}, 12, rgb(0xd8d2e6));
    return canvas.disc(foot - Vec{-3, 8}, 4, rgb(steel));
  }
  const float way = shot.velocity.x < 0 ? -1 : 1;
  for (const float behind : {24.0F, 12.0F, 0.0F}) {
    const Vec root = foot - Vec{way * behind, 0};
    canvas.triangle(root - Vec{10, 0}, root + Vec{way * 6, behind * 0.7F - 27}, root + Vec{10, 0},
                    rgb(behind == 0 ? ink::gold : ink::red, 1 - behind / 40));
  }
}

void draw_boss(const Canvas& canvas, const Boss& boss, const strata::View& chart) {
  const Bearing bearing = bearing_of(chart, boss);
  const Vec feet = mix(boss.previous, boss.position, canvas.glide);
  const Vec body = feet + Vec{std::sin(canvas.clock * 70) * bearing.tremble,
                              std::sin(canvas.clock * 3) - 12 - bearing.rise};
  const auto place = [&](float x, float y) { return body + Vec{x * boss.forward(), y}; };
  const bool is_flashing = bearing.warns && std::sin(canvas.clock * 30) > 0;
  const Colour shell = rgb(is_flashing       ? ink::cream
                           : boss.damage > 0 ? ink::red
                                             : temper_of(chart));

  for (const float leg : {-24.0F, -8.0F, 8.0F, 22.0F}) {
    const Vec foot = feet + Vec{leg * 1.2F + std::sin(feet.x / 7 + leg) * 5, -2};
    canvas.stroke(body + Vec{leg, -6}, foot, 6, rgb(ink::night));
  }
  canvas.box(standing_box(body, 62, 24), rgb(0x2d3153), 10);
  // The shell lifts off its heart while it can be hurt.
  const float lift = boss.exposed ? 24 : 0;
  if (boss.exposed) {
    canvas.disc(place(-4, -22), 24 + 3 * std::sin(canvas.clock * 14), rgb(ink::gold, 0.3F));
    canvas.heart(place(-4, -23), 13, rgb(ink::gold));
  }
  for (const float spine : {-25.0F, -11.0F, 3.0F, 16.0F})
    canvas.triangle(place(spine - 7, -36 - lift), place(spine - 4, -53 - lift),
                    place(spine + 7, -36 - lift), rgb(ink::cream));
  canvas.box(standing_box(place(-3, -12 - lift), 68, 30), shell, 14);
  canvas.box(standing_box(place(-3, -12 - lift), 70, 6), rgb(ink::night, 0.45F), 3);

  const Vec head = place(27 + bearing.lean, -14);
  for (const float side : {-1.0F, 1.0F}) {
    const Vec tip = polar(side * (bearing.jaws * 0.7F + 0.08F), 30);
    canvas.triangle(head + Vec{0, side * 11}, head + Vec{tip.x * boss.forward(), tip.y + side * 2},
                    head + Vec{0, side}, rgb(ink::cream));
  }
  canvas.disc(head, 14, shell);
  const Vec eye = head + Vec{3 * boss.forward(), -3};
  if (boss.exposed || bearing.state == "Asleep")
    return canvas.line(eye - Vec{5, 0}, eye + Vec{5, 0}, 2.5F, rgb(ink::night));
  canvas.disc(eye, 6, rgb(0xffffff));
  canvas.disc(eye + Vec{2 * boss.forward(), 0}, 3, rgb(ink::night));
  canvas.line(eye + Vec{-6 * boss.forward(), -8}, eye + Vec{7 * boss.forward(), -3}, 3,
              rgb(ink::night));
}

void draw_gate(const Canvas& canvas, const Device& gate) {
  const Box& area = gate.area;
  const float bottom = area.bottom - gate.lift * (area.bottom - area.top - 10);
  for (const float bar : {6.0F, 16.0F, 26.0F}) {
    const float x = area.left + bar;
    canvas.box({x - 2.5F, area.top, x + 2.5F, bottom - 7}, rgb(steel));
    canvas.triangle({x - 2.5F, bottom - 7}, {x, bottom}, {x + 2.5F, bottom - 7}, rgb(steel));
  }
  for (const float rail : {18.0F, 50.0F, 82.0F})
    if (bottom - rail > area.top)
      canvas.box({area.left, bottom - rail, area.right, bottom - rail + 4}, rgb(ink::gold));
}

/// It rises as the time runs out.
void draw_plate(const Canvas& canvas, const Device& plate, const strata::View& chart) {
  const Vec foot{(plate.area.left + plate.area.right) / 2, plate.area.bottom};
  double height = is_in(chart, "Up") ? 9 : 3;
  if (is_in(chart, "Rising")) height = 9 - 6 * chart.timer("Rising").fraction();
  canvas.box(standing_box(foot, 26, static_cast<float>(height)), rgb(ink::gold), 2);
  canvas.box(standing_box(foot + Vec{0, 3}, 36, 5), rgb(steel), 2);
}

}  // namespace

std::uint32_t temper_of(const strata::View& boss) {
  if (is_in(boss, "Furious")) return 0xe2569b;
  return is_in(boss, "Cross") ? ink::violet : steel;
}

void draw_lair(const Canvas& canvas, const Game& game) {
  const World& world = game.world;
  for (std::size_t i = 0; i < world.devices.size(); ++i) {
    if (world.devices[i].kind == Device::Kind::gate) {
      draw_gate(canvas, world.devices[i]);
    } else {
      draw_plate(canvas, world.devices[i], game.device_view(i));
    }
  }
  for (std::size_t i = 0; i < world.bosses.size(); ++i) {
    const Boss& boss = world.bosses[i];
    if (game.is_boss_alive(i)) draw_boss(canvas, boss, game.boss_view(i));
    for (const Shot& shot : boss.shots) draw_shot(canvas, shot, boss.lair.bottom);
  }
}

}  // namespace platformer
