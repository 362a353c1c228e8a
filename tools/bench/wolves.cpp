// Wolves that roam and hunt, on a chart with vectors, an enum, weights and game:every.
#include <algorithm>

#include "games.hpp"

namespace bench {
namespace {

struct Point {
  float x = 0;
  float y = 0;
};

enum class Mood : std::uint8_t { calm, hungry };

struct Wolf {
  Point position;
  Point prey;
  Point goal;
  Mood mood = Mood::calm;
  bool is_frozen = false;
  int meals = 0;
  std::uint32_t seed = 0;

  void run(float pace) {
    position.x += std::clamp(goal.x - position.x, -pace, pace);
    position.y += std::clamp(goal.y - position.y, -pace, pace);
  }
  bool is_within(double radius, Point place) const {
    const double x = position.x - place.x;
    const double y = position.y - place.y;
    return x * x + y * y < radius * radius;
  }
  std::uint64_t sum() const {
    return static_cast<std::uint32_t>(static_cast<int>(position.x * 64 + position.y * 8) + meals);
  }
};

Point scent_of(int kind) {
  return {static_cast<float>(kind * 6), static_cast<float>(kind % 3 * 9)};
}

class WolfByHand {
 public:
  void start(Wolf& body) { dice_ = body.seed; }

  void order(Wolf& body, int kind) {
    body.prey = scent_of(kind);
    settle(body);
  }

  void step(Wolf& body) {
    if (body.is_frozen) return;
    settle(body);
    if (task_ != Task::rest) body.run(task_ == Task::hunt ? 0.25F : 0.125F);
    if (task_ != Task::roam && --left_ == 0) settle(body);
  }

 private:
  enum class Task : std::uint8_t { rest, roam, hunt };

  // SplitMix64, as the manual gives it for Math.random().
  double random() {
    std::uint64_t bits = dice_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return static_cast<double>((bits ^ (bits >> 31)) >> 11) * 0x1p-53;
  }

  bool go(Task next) {
    task_ = next;
    left_ = next == Task::hunt ? 25 : 50;
    return true;
  }

  bool choose(Wolf& body) {
    const double roaming = body.mood == Mood::hungry ? 3 : 1;
    if (random() * (roaming + 1) >= roaming) {
      body.mood = Mood::hungry;
      return go(Task::rest);
    }
    body.goal = {(body.position.x + body.prey.x) / 2, (body.position.y + body.prey.y) / 2};
    return go(Task::roam);
  }

  // Returns whether it took a transition.
  bool think(Wolf& body) {
    if (task_ == Task::rest) {
      if (body.mood != Mood::hungry || !body.is_within(12.1, body.prey))
        return left_ == 0 && choose(body);
    } else if (body.is_within(1.1, body.goal)) {
      if (task_ == Task::hunt) {
        body.mood = Mood::calm;
        ++body.meals;
      }
      return go(Task::rest);
    } else if (task_ == Task::roam || left_ > 0) {
      return false;
    }
    body.goal = body.prey;
    return go(Task::hunt);
  }

  void settle(Wolf& body) {
    while (think(body)) {
    }
  }

  std::uint64_t dice_ = 0;
  Task task_ = Task::rest;
  int left_ = 50;  // frames
};

struct Wolves {
  using Body = Wolf;
  using ByHand = WolfByHand;
  static std::string chart() { return read_file("tools/bench/wolves.scxml"); }
  static constexpr std::array events{"scent"};

  static Body body(std::size_t index) { return {.seed = static_cast<std::uint32_t>(index)}; }

  static void bind(strata::Bindings<Body>& bind) {
    bind.enumeration("Mood", {{"calm", Mood::calm}, {"hungry", Mood::hungry}});
    bind.variable("position", &Body::position).variable("prey", &Body::prey);
    bind.variable("goal", &Body::goal)
        .variable("mood", &Body::mood)
        .variable("meals", &Body::meals);
    bind.on_step("Roam", [](Body& body, float /*dt*/) { body.run(0.125F); });
    bind.on_step("Hunt", [](Body& body, float /*dt*/) { body.run(0.25F); });
  }

  static void order(int kind, const auto& send) { send(0, strata::Field{"at", scent_of(kind)}); }
};

/// One in 16 has a time scale of 0, so every member keeps a clock of its own.
struct SomeFrozenWolves : Wolves {
  static Body body(std::size_t index) {
    Body wolf = Wolves::body(index);
    wolf.is_frozen = index % 16 == 0;
    return wolf;
  }
};

template <class Game>
struct PlayedWithTimeScales : PlayedByCrowd<Game> {
  explicit PlayedWithTimeScales(std::vector<Wolf>& wolves) : PlayedByCrowd<Game>(wolves) {
    for (std::size_t at = 0; at < wolves.size(); ++at)
      if (wolves[at].is_frozen) this->crowd_.set_time_scale(this->crowd_.member_at(at), 0);
  }
};

}  // namespace

// Each wolf catches a scent every four seconds.
void add_wolves(Cases& cases) {
  add_game<Wolves, PlayedByCrowd>(cases, "wolves-crowd", {10'000, 500, 50});
  add_game<SomeFrozenWolves, PlayedWithTimeScales>(cases, "wolves-time-scales", {10'000, 500, 50});
  add_game<Wolves, PlayedByMachines>(cases, "wolves-machines", {2000, 1000, 10});
}

}  // namespace bench
