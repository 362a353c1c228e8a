#include "sim/swarm.hpp"

#include <array>
#include <chrono>
#include <cstdio>
#include <random>
#include <utility>

#include "sim/game.hpp"
#include "strata/bindings.hpp"

namespace platformer {
namespace {

/// The fireflies keep to a field of this size around the player, and wrap at its edges.
constexpr Vec field{1100, 800};

float wrapped(float offset, float size) { return offset - size * std::floor(offset / size + 0.5F); }

Vec unit(Vec v) { return v * (1 / std::max(length(v), 0.001F)); }

struct Drift {
  static void step(Firefly& fly, float dt) {
    fly.position = fly.position + fly.heading * (fly.speed * dt);
  }
};

struct Hover {};

/// Spirals in on the player if `Side` is 1, and away from him if it is -1.
template <int Side>
struct Spiral {
  static void step(Firefly& fly, float dt) {
    const Vec across{fly.to_player.y, -fly.to_player.x};
    fly.heading = fly.to_player * (0.96F * Side) + across * 0.28F;
    Drift::step(fly, dt);
  }
};

}  // namespace

strata::Result<strata::Program<Firefly>> link_fireflies(const strata::Chart& enemy,
                                                        const strata::LogSink& log) {
  strata::Bindings<Firefly> bind;
  bind.variable("distance", &Firefly::distance)
      .variable("speed", &Firefly::speed)
      .variable("damage", &Firefly::damage);
  bind.function("turn_around", [](Firefly& fly) { fly.heading = {-fly.heading.y, fly.heading.x}; });
  bind.behaviour<Drift>("Advance").behaviour<Hover>("Halt");
  bind.behaviour<Spiral<1>>("Pursue").behaviour<Spiral<-1>>("Retreat");
  return bind.link(enemy, {.log = log, .allow_unused_bindings = true});
}

Swarm::Swarm(strata::Program<Firefly> linked, std::size_t count, Vec player)
    : program(std::move(linked)), fireflies(count), crowd(program) {
  std::mt19937 random;
  const auto spread = [&] { return static_cast<float>(random() >> 16) / 65536 - 0.5F; };
  for (std::size_t i = 0; i < count; ++i) {
    fireflies[i].position = player + Vec{spread() * field.x, spread() * field.y};
    fireflies[i].heading = unit({spread(), spread()});
    crowd.add(fireflies, i);
  }
}

void Swarm::tick(Vec player, float scare) {
  std::vector<std::size_t> scared;
  for (std::size_t i = 0; i < fireflies.size(); ++i) {
    Firefly& fly = fireflies[i];
    const Vec gap = player - fly.position;
    const Vec offset{wrapped(gap.x, field.x), wrapped(gap.y, field.y)};
    fly.position = player - offset;
    fly.distance = length(offset);
    fly.to_player = unit(offset);
    if (fly.damage > 0 && fly.distance < scare) scared.push_back(i);
  }

  const auto start = std::chrono::steady_clock::now();
  for (const std::size_t i : scared)
    crowd.send(fireflies, crowd.member_at(i), "hit", {{"damage", 2}});
  crowd.step(fireflies, tick_length);
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
  ++ticks_;
  total_seconds_ += spent.count();
  worst_seconds_ = std::max(worst_seconds_, spent.count());
}

std::string Swarm::timing() const {
  const double mean = total_seconds_ / std::max(ticks_, 1);
  std::array<char, 160> text{};
  std::snprintf(text.data(), text.size(),
                "Crowd of %zu: the chart takes %.3f ms a frame (%.1f ns each; worst frame %.3f ms)",
                fireflies.size(), mean * 1e3, mean * 1e9 / static_cast<double>(fireflies.size()),
                worst_seconds_ * 1e3);
  return text.data();
}

}  // namespace platformer
