// A chart as games write them: distance guards, a C++ guard, payloads, scripts, timers, a cooldown
// and two regions.
#include "games.hpp"

namespace bench {
namespace {

struct Sentry {
  float dx = 0;
  float dy = 0;
  float stamina = 3;
  int hp = 20;
  int ammo = 5;
  std::uint32_t dice = 0;
  std::uint32_t dealt = 0;

  float distance_squared() const { return dx * dx + dy * dy; }
  bool visible() const { return (dice >> 20 & 3) != 0; }
  void strike(int damage) { dealt = dealt * 31 + static_cast<std::uint32_t>(damage); }

  void wander() {
    const std::uint32_t bits = roll(dice);
    dx += static_cast<float>(static_cast<int>(bits >> 28) - 8) * 0.25F - (dx > 0 ? 0.125F : -0.25F);
    dy += static_cast<float>(static_cast<int>(bits >> 24 & 15) - 8) * 0.25F -
          (dy > 0 ? 0.125F : -0.25F);
  }
  void rest() {
    roll(dice);
    stamina = std::min(3.0F, stamina + 0.125F);
  }
  void chase() {
    roll(dice);
    dx -= dx > 0 ? 0.25F : -0.25F;
    dy -= dy > 0 ? 0.25F : -0.25F;
    stamina = std::min(3.0F, stamina + 0.03125F);
  }
  void flee() {
    roll(dice);
    dx += 0.75F;
  }

  std::uint64_t sum() const {
    return std::uint64_t{dealt} + dice + static_cast<std::uint64_t>(hp * 64 + ammo);
  }
};

int damage_of(int kind) { return std::max(0, kind - 2); }  // none means an order to fire

class SentryByHand {
 public:
  void start(Sentry& body) { settle(body); }

  void order(Sentry& body, int kind) {
    if (const int damage = damage_of(kind); damage >= body.hp) {
      body.hp = 20;
      go(Mind::flee, 50);
    } else if (damage > 0) {
      body.hp -= damage;
    } else if (!reloading_ && cooldown_ == 0) {
      cooldown_ = 10;
      body.ammo -= 1;
      body.strike(1);
    }
    settle(body);
  }

  void step(Sentry& body) {
    settle(body);
    switch (mind_) {
      case Mind::patrol:
        body.wander();
        break;
      case Mind::rest:
        body.rest();
        break;
      case Mind::chase:
        body.chase();
        break;
      case Mind::flee:
        body.flee();
        break;
      case Mind::strike:
        break;
    }
    cooldown_ = static_cast<std::int16_t>(cooldown_ - static_cast<int>(cooldown_ > 0));
    const bool mind_due = mind_ != Mind::chase && --mind_left_ == 0;
    const bool reload_due = reloading_ && --reload_left_ == 0;
    if (mind_due || reload_due) settle(body);
  }

 private:
  enum class Mind : std::uint8_t { patrol, rest, chase, strike, flee };

  bool go(Mind next, std::int16_t frames) {
    mind_ = next;
    mind_left_ = frames;
    return true;
  }

  // Returns whether it took a transition.
  bool think(Sentry& body) {
    switch (mind_) {
      case Mind::patrol:
      case Mind::rest:
        if (mind_left_ <= 0)
          return mind_ == Mind::patrol ? go(Mind::rest, 25) : go(Mind::patrol, 100);
        return 144 > body.distance_squared() && body.visible() && go(Mind::chase, 0);
      case Mind::chase:
        if (4 > body.distance_squared() && body.stamina >= 1) {
          body.stamina -= 1;
          body.strike(body.hp + 3);
          return go(Mind::strike, 15);
        }
        return body.distance_squared() > 576 && go(Mind::patrol, 100);
      case Mind::strike:
        return mind_left_ <= 0 && go(Mind::chase, 0);
      default:
        return mind_left_ <= 0 && go(Mind::rest, 25);
    }
  }

  void settle(Sentry& body) {
    while (think(body)) {
    }
    if (reloading_ ? reload_left_ > 0 : body.ammo != 0) return;
    if (reloading_) body.ammo = 5;
    reloading_ = !reloading_;
    reload_left_ = 50;
  }

  Mind mind_ = Mind::patrol;
  bool reloading_ = false;
  std::int16_t mind_left_ = 100;  // frames, as are the next two
  std::int16_t reload_left_ = 0;
  std::int16_t cooldown_ = 0;
};

struct Watchman {
  using Body = Sentry;
  using ByHand = SentryByHand;
  static std::string chart() { return read_file("tools/bench/watchman.scxml"); }
  static constexpr std::array events{"hit", "fire"};

  static Body body(std::size_t index) {
    return {.dx = static_cast<float>(index % 61) - 30,
            .dy = static_cast<float>(index % 37) - 18,
            .dice = static_cast<std::uint32_t>(index * 2654435761U + 1)};
  }

  static void bind(strata::Bindings<Body>& bind) {
    bind.variable("dx", &Body::dx).variable("dy", &Body::dy).variable("stamina", &Body::stamina);
    bind.variable("hp", &Body::hp).variable("ammo", &Body::ammo);
    bind.function("visible", &Body::visible).function("strike", &Body::strike);
    bind.on_step("Patrol", [](Body& body, float /*dt*/) { body.wander(); });
    bind.on_step("Rest", [](Body& body, float /*dt*/) { body.rest(); });
    bind.on_step("Chase", [](Body& body, float /*dt*/) { body.chase(); });
    bind.on_step("Flee", [](Body& body, float /*dt*/) { body.flee(); });
  }

  static void order(int kind, const auto& send) {
    if (const int damage = damage_of(kind); damage > 0)
      send(0, strata::Field{"damage", damage});
    else
      send(1);
  }
};

/// The same, with hooks that take a Context or keep data of their own.
struct WatchmanWithContext : Watchman {
  struct Chase {
    void step(Body& body, float dt) {
      seconds += dt;
      body.chase();
    }
    float seconds = 0;
  };

  static void bind(strata::Bindings<Body>& bind) {
    using strata::Context;
    bind.variable("dx", &Body::dx).variable("dy", &Body::dy).variable("stamina", &Body::stamina);
    bind.variable("hp", &Body::hp).variable("ammo", &Body::ammo);
    bind.function("visible", &Body::visible).function("strike", &Body::strike);
    bind.on_step("Patrol", [](Body& body, float /*dt*/, Context& /*context*/) { body.wander(); });
    bind.on_step("Rest", [](Body& body, float /*dt*/, Context& /*context*/) { body.rest(); });
    bind.behaviour<Chase>("Chase");
    bind.on_step("Flee", [](Body& body, float /*dt*/, Context& /*context*/) { body.flee(); });
  }
};

}  // namespace

void add_watchman(Cases& cases) {
  add_game<Watchman, PlayedByCrowd>(cases, "watchman-crowd", {10'000, 300, 200});
  add_game<WatchmanWithContext, PlayedByCrowd>(cases, "watchman-context", {10'000, 300, 200});
  add_game<Watchman, PlayedByMachines>(cases, "watchman-machines", {2000, 500, 40});
  add_game<Watchman, PlayedByMachines>(cases, "watchman-events", {50, 2000, 500});
}

}  // namespace bench
