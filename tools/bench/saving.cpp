// Snapshots: of the platformer's player, and of a crowd beside memcpy of as many bytes.
#include <cstring>

#include "support.hpp"

namespace bench {
namespace {

using Snapshot = std::vector<std::byte>;

/// Binds every variable that the player's states modify, so a restore has them all to recompute.
struct Hero {
  float walk_speed = 0;
  float sprint_speed = 0;
  float friction = 0;
  float air_acceleration = 0;
  float jump_velocity = 0;
  float gravity = 0;
  float fall_speed = 0;
  float height = 0;
};

strata::Program<Hero> hero_program(const std::string& file) {
  const strata::Chart chart = checked(strata::load_text(read_file("charts/platformer/" + file)));
  strata::Bindings<Hero> bind;
  bind.variable("walk_speed", &Hero::walk_speed).variable("sprint_speed", &Hero::sprint_speed);
  bind.variable("friction", &Hero::friction).variable("gravity", &Hero::gravity);
  bind.variable("air_acceleration", &Hero::air_acceleration).variable("height", &Hero::height);
  bind.variable("jump_velocity", &Hero::jump_velocity).variable("fall_speed", &Hero::fall_speed);
  bind.stand_in([](Hero&, const strata::FunctionInfo&, auto) { return strata::Value(true); },
                [](Hero&, const strata::Request&) {});
  return checked(bind.link(chart, {.allow_unused_bindings = true}));
}

/// A player in mid-dash with a power-up, and snapshots of the frames that led there.
struct Rollback {
  Rollback() {
    machine.start(hero);
    for (const char* event : {"heal", "power_up", "attack", "dash"}) {
      machine.send(hero, event);
      machine.step(hero, frame_seconds);
      strata::snapshot(machine, frames.emplace_back());
    }
  }

  template <class Work>
  Result repeat(Work work) {
    constexpr std::size_t times = 100'000;
    const double ns = time_ns([&] {
      for (std::size_t at = 0; at < times; ++at) {
        if (!work(frames[at % 4])) throw std::runtime_error("a snapshot was refused");
        escape(this);
      }
    });
    return {.ns = ns / times,
            .checksum = strata::state_hash(machine),
            .bytes = static_cast<double>(frames[0].size())};
  }

  Hero hero;
  strata::Machine<Hero> machine{hero_program("player.scxml")};
  std::vector<Snapshot> frames;
};

Result snapshot_player() {
  Rollback game;
  return game.repeat(
      [&](std::span<std::byte> frame) { return strata::snapshot(game.machine, frame) > 0; });
}

Result restore_player() {
  Rollback game;
  return game.repeat([&](const Snapshot& frame) {
    return strata::restore(game.machine, game.hero, frame) == strata::Outcome::ok;
  });
}

/// The platformer's enemies, with all their variables in the crowd.
struct Horde {
  static constexpr std::size_t size = 10'000;

  Horde() {
    for (std::size_t index = 0; index < size; ++index) {
      crowd.add(objects, index);
      if (index % 500 == 0) crowd.step(objects, 0.1);
    }
    strata::snapshot(crowd, bytes);
  }

  template <class Work>
  Result repeat(Work work) {
    Result result = time_frames(
        50, size, [] {}, work);
    result.checksum = strata::state_hash(crowd);
    result.bytes = static_cast<double>(bytes.size()) / size;
    return result;
  }

  std::vector<Hero> objects{size};
  strata::Crowd<Hero> crowd{hero_program("enemy.scxml")};
  Snapshot bytes;
};

Result copy_crowd() {
  Horde horde;
  Snapshot copy(horde.bytes.size());
  return horde.repeat([&] {
    std::memcpy(copy.data(), horde.bytes.data(), copy.size());
    escape(copy.data());
  });
}

Result snapshot_crowd() {
  Horde horde;
  return horde.repeat([&] {
    if (strata::snapshot(horde.crowd, std::span(horde.bytes)) == 0)
      throw std::runtime_error("a snapshot was refused");
  });
}

Result restore_crowd() {
  Horde horde;
  return horde.repeat([&] {
    if (strata::restore(horde.crowd, horde.objects, horde.bytes) != strata::Outcome::ok)
      throw std::runtime_error("a snapshot was refused");
  });
}

}  // namespace

void add_saving(Cases& cases) {
  cases.push_back({"snapshot-player", "strata", snapshot_player});
  cases.push_back({"restore-player", "strata", restore_player});
  cases.push_back({"snapshot-crowd", "memcpy", copy_crowd});
  cases.push_back({"snapshot-crowd", "strata", snapshot_crowd});
  cases.push_back({"restore-crowd", "memcpy", copy_crowd});
  cases.push_back({"restore-crowd", "strata", restore_crowd});
}

}  // namespace bench
