#include "app/art.hpp"

namespace platformer {
namespace {

struct Burst {
  int count = 0;
  float speed = 0;
  std::uint32_t colour = 0;
};

Burst burst_of(Cue::Kind kind) {
  switch (kind) {
    case Cue::Kind::landing:
      return {6, 70, 0xcfc3d9};
    case Cue::Kind::splinters:
      return {12, 220, ink::wood};
    case Cue::Kind::shards:
      return {12, 240, ink::ice};
    case Cue::Kind::sparks:
      return {5, 170, ink::cream};
    case Cue::Kind::treasure:
      return {10, 140, ink::gold};
    case Cue::Kind::wound:
      return {14, 200, ink::red};
    case Cue::Kind::defeat:
      return {28, 260, ink::violet};
  }
  return {};
}

}  // namespace

void Particles::emit(std::span<const Cue> cues) {
  for (const Cue& cue : cues) {
    const Burst burst = burst_of(cue.kind);
    for (int i = 0; i < burst.count; ++i) {
      ++emitted_;
      const Vec spray = polar(scatter(emitted_, 0) * full_turn, 0.3F + scatter(emitted_, 1));
      particles_.push_back({cue.position, (spray - Vec{0, 0.6F}) * burst.speed,
                            0.25F + 0.35F * scatter(emitted_, 2), burst.colour});
    }
  }
}

void Particles::draw(const Canvas& canvas, float dt) {
  for (Particle& particle : particles_) {
    particle.velocity.y += 600 * dt;
    particle.position = particle.position + particle.velocity * dt;
    particle.life -= dt;
    canvas.box(standing_box(particle.position, 4, 4), rgb(particle.colour, particle.life * 5));
  }
  std::erase_if(particles_, [](const Particle& particle) { return particle.life <= 0; });
}

}  // namespace platformer
