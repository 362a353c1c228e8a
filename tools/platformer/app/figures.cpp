// The hero and his enemies.
#include <array>
#include <string_view>
#include <utility>

#include "app/art.hpp"

namespace platformer {
namespace {

constexpr float skeleton_height = 44;

/// Places a figure that is described facing right, with its feet at the origin.
struct Stance {
  Vec feet;
  float facing = 1;
  float scale = 1;
  float somersault = 0;  // radians

  Vec operator()(Vec point) const {
    const Vec waist{0, -22};
    const Vec arm = point - waist;
    const Vec turned = waist + polar(somersault, arm.x) + polar(somersault + full_turn / 4, arm.y);
    return feet + Vec{turned.x * facing, turned.y} * scale;
  }
};

/// Two bones of `bone` each. The joint between them points forward, or back if `bend` is -1.
void draw_limb(const Canvas& canvas, const Stance& place, Vec root, Vec end, float bone, float bend,
               Colour colour) {
  const Vec span = end - root;
  const float reach = std::max(length(span), 1.0F);
  const float out = std::sqrt(std::max(bone * bone - reach * reach / 4, 0.0F)) * bend / reach;
  const Vec joint = mix(root, end, 0.5F) + Vec{span.y, -span.x} * out;
  canvas.stroke(place(root), place(joint), 4.5F * place.scale, colour);
  canvas.stroke(place(joint), place(end), 4 * place.scale, colour);
}

/// The trail of a sword that sweeps from one angle to another: a crescent, thickest near its end.
void draw_slash(const Canvas& canvas, const Stance& place, float from, float to, float age) {
  constexpr int pieces = 14;
  const auto point = [&](int piece, float depth) {
    const float share = static_cast<float>(piece) / pieces;
    const float radius = 42 - depth * std::sin(share * share * full_turn / 2);
    return canvas.at(place(Vec{12, -26} + polar(from + (to - from) * share, radius)));
  };
  // Smoothed edges would show as seams between the pieces.
  const ImDrawListFlags flags =
      std::exchange(canvas.list->Flags, canvas.list->Flags & ~ImDrawListFlags_AntiAliasedFill);
  for (int piece = 0; piece < pieces; ++piece)
    canvas.list->AddQuadFilled(point(piece, 0), point(piece + 1, 0), point(piece + 1, 12),
                               point(piece, 12), rgb(ink::ice, 1.3F - age * 5));
  canvas.list->Flags = flags;
}

void draw_flair(const Canvas& canvas, const Stance& place, const Pose& pose) {
  if (pose.flair == Flair::chop) return draw_slash(canvas, place, -1.5F, 0.6F, pose.age);
  if (pose.flair == Flair::lift) return draw_slash(canvas, place, 0.6F, -1.3F, pose.age);
  for (const float share : {0.0F, 1.0F / 3, 2.0F / 3}) {
    const float drift = std::fmod(pose.age * 4 + share, 1.0F);
    switch (pose.flair) {
      case Flair::dust:
        canvas.disc(place({-12 - drift * 26, -2 - drift * 7}), 2 + drift * 4,
                    rgb(ink::cream, 0.5F - drift / 2));
        break;
      case Flair::sparks:
        canvas.disc(place({9 - drift * 4, -8 - drift * 40}), 2, rgb(ink::gold, 1 - drift));
        break;
      case Flair::streak:
        canvas.line(place({-20, -10 - share * 27}), place({-45 - drift * 30, -10 - share * 27}), 2,
                    rgb(ink::ice, 0.8F - pose.age * 2));
        break;
      case Flair::thrust:
        canvas.triangle(place({30, -30 + share * 18}), place({74 + pose.age * 40, -21}),
                        place({30, -24 + share * 18}), rgb(ink::gold, 1 - pose.age * 4));
        break;
      case Flair::stars: {
        const Vec orbit = polar(pose.age * 9 + share * full_turn, 13);
        canvas.star(place(pose.skeleton.neck + Vec{orbit.x, orbit.y * 0.3F - 21}), 4.5F, pose.age,
                    rgb(ink::gold));
        break;
      }
      default:
        break;
    }
  }
}

/// It streams away from the direction of travel.
void draw_scarf(const Canvas& canvas, Vec knot, Vec velocity, float facing) {
  const Vec wind = Vec{-facing * 90, 70} - velocity;
  const Vec link = wind * (4.5F / std::max(length(wind), 60.0F));
  for (const float along : {1.0F, 2.0F, 3.0F, 4.0F}) {
    const Vec next = knot + link + Vec{0, std::sin(canvas.clock * 12 - along * 1.4F) * 1.3F};
    canvas.stroke(knot, next, 5 - along * 0.5F, rgb(ink::red));
    knot = next;
  }
}

void draw_head(const Canvas& canvas, const Stance& place, const Pose& pose, Colour skin) {
  const Skeleton& bones = pose.skeleton;
  const Vec head = bones.neck + (bones.neck - bones.hip) * 0.3F + Vec{1, -2.5F};
  canvas.disc(place(head), 7.5F * place.scale, skin);
  canvas.stroke(place(bones.neck - Vec{3, 0}), place(bones.neck + Vec{3, 1}), 4, rgb(ink::red));
  const bool shut = pose.flair == Flair::pain || pose.flair == Flair::stars;
  const Vec half_eye = shut ? Vec{1, 0} : Vec{0, 1.8F};
  for (const Vec eye : {head + Vec{1, -1}, head + Vec{5, -1}})
    canvas.line(place(eye - half_eye), place(eye + half_eye), 1.8F, rgb(ink::night));
}

/// What the shell and the face of an enemy say about its state.
struct Mood {
  std::string_view state;
  std::uint32_t colour = 0;
  float width = 0;
  float height = 0;
  bool angry = false;
};

constexpr std::array<Mood, 6> moods{{{"Patrol", ink::violet, 28, 22},
                                     {"Chase", 0xffa14f, 28, 23, true},
                                     {"WindUp", ink::red, 22, 30, true},
                                     {"Lunge", ink::red, 38, 17, true},
                                     {"Stagger", 0xffffff, 32, 17},
                                     {"Flee", 0x7fd0ff, 26, 19}}};

const Mood& mood_of(const strata::View& enemy) {
  for (const Mood& mood : moods)
    if (is_in(enemy, mood.state)) return mood;
  return moods[0];
}

/// The moods are sized for a beetle, and stretched to fit the other breeds.
void draw_enemy(const Canvas& canvas, const Enemy& enemy, const Mood& mood) {
  constexpr std::array<std::uint32_t, 3> coats{ink::violet, 0xd99a6c, 0x7fa05a};  // by breed
  const Colour coat =
      rgb(mood.state == "Patrol" ? coats[static_cast<std::size_t>(enemy.breed)] : mood.colour);
  const Stance place{mix(enemy.previous, enemy.position, canvas.glide), enemy.forward()};
  const float width = mood.width * enemy.width / 26;
  const float top = -3 - mood.height * enemy.height / 24;
  const float front = width / 2;
  for (const float leg : {-0.32F, -0.11F, 0.11F, 0.32F})
    canvas.stroke(place({leg * width, -6}),
                  place({leg * width + std::sin(place.feet.x / 3 + leg * 28) * 3, -1}), 3,
                  rgb(ink::night));
  if (enemy.breed == Breed::hound) {
    canvas.stroke(place({3 - front, top + 6}), place({-7 - front, top - 3}), 3, coat);
    canvas.triangle(place({front - 15, top + 4}), place({front - 14, top - 9}),
                    place({front - 6, top + 3}), coat);
    canvas.stroke(place({front - 4, top + 11}), place({front + 4, top + 11}), 7, coat);
  } else {
    for (const float spine : {-0.29F, -0.04F, 0.21F})
      canvas.triangle(place({spine * width - 4, top + 6}),
                      place({spine * width - 3, top - (mood.angry ? 8.0F : 4.0F)}),
                      place({spine * width + 4, top + 4}), rgb(ink::cream));
  }
  canvas.box(standing_box(place({0, -3}), width, -3 - top), coat, 10);
  if (enemy.breed == Breed::brute)
    canvas.triangle(place({front - 7, -14}), place({front + 11, -28}), place({front - 1, -7}),
                    rgb(ink::cream));
  const Vec eye{front - 8, top + 8};
  canvas.disc(place(eye), 5, rgb(0xffffff));
  canvas.disc(place(eye + Vec{1.5F, 0}), 2.4F, rgb(ink::night));
  if (mood.angry)
    canvas.line(place(eye + Vec{-5, -6}), place(eye + Vec{5, -2}), 2.5F, rgb(ink::night));
}

}  // namespace

void draw_player(const Canvas& canvas, const Game& game) {
  const Player& player = game.world.player;
  const Pose& pose = player.pose;
  const Skeleton& bones = pose.skeleton;
  const strata::View chart = game.player_view();
  const Stance place{mix(player.previous, player.position, canvas.glide), player.forward(),
                     std::max((player.position.y - player.box().top) / skeleton_height, 1.0F),
                     pose.flair == Flair::spin ? std::min(pose.age * 2.8F, 1.0F) * full_turn : 0};

  Colour skin = rgb(ink::cream);
  if (is_in(chart, "PowerUp")) {
    skin = rgb(ink::gold);
    canvas.disc(place({0, -22}), 36 + 2 * std::sin(canvas.clock * 9), rgb(ink::gold, 0.16F));
  }
  const bool blinking = cooldown_of(chart, "Hurt") > 0 && std::sin(canvas.clock * 35) > 0;
  if (pose.flair == Flair::pain || blinking) skin = rgb(0xff9aa2);
  const Colour shade = rgb(0xb9a9bd);
  const Vec shoulder = mix(bones.neck, bones.hip, 0.2F);
  const Vec sole{0, -2};

  draw_flair(canvas, place, pose);
  draw_scarf(canvas, place(bones.neck), player.velocity, place.facing);
  draw_limb(canvas, place, shoulder, bones.back_hand, 6.5F, -1, shade);
  draw_limb(canvas, place, bones.hip, bones.back_foot + sole, 8.5F, 1, shade);
  draw_limb(canvas, place, bones.hip, bones.front_foot + sole, 8.5F, 1, skin);
  canvas.stroke(place(bones.hip - Vec{0, 1}), place(shoulder), 10 * place.scale, rgb(0x38b6d8));
  canvas.stroke(place(bones.front_hand), place(bones.front_hand + bones.blade), 2.2F,
                rgb(ink::ice));
  draw_limb(canvas, place, shoulder, bones.front_hand, 6.5F, -1, skin);
  draw_head(canvas, place, pose, skin);
}

void draw_enemies(const Canvas& canvas, const Game& game) {
  for (std::size_t i = 0; i < game.world.enemies.size(); ++i)
    if (game.is_alive(i)) draw_enemy(canvas, game.world.enemies[i], mood_of(game.enemy_view(i)));
}

void draw_swarm(const Canvas& canvas, const Swarm& swarm) {
  const Box view = canvas.visible();
  for (const Mood& mood : moods) {
    if (!swarm.program.chart().state(mood.state)) continue;
    swarm.crowd.for_each_in(mood.state, [&](strata::Member member) {
      const Box dot = standing_box(swarm.fireflies[member.index].position, 1.5F, 1.5F);
      if (dot.overlaps(view)) canvas.box(dot, rgb(mood.colour));
    });
  }
}

}  // namespace platformer
