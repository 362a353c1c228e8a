// A strategy game's workers: each job is a chart of its own, and orders are rare.
#include <cmath>

#include "games.hpp"

namespace bench {
namespace {

struct Peasant {
  float x = 0;
  float goal = 0;
  int load = 0;
  std::uint32_t delivered = 0;

  void walk_to(float where) { x += where > x ? 0.25F : -0.25F; }
  void flee() { x -= 0.5F; }
  void deliver(int amount) { delivered = delivered * 31 + static_cast<std::uint32_t>(amount); }

  std::uint64_t sum() const {
    return std::uint64_t{delivered} + static_cast<std::uint32_t>(static_cast<int>(x * 32) + load);
  }
};

constexpr int attack = 7;  // a kind of order
bool is_building(int kind) { return kind >= 5; }
float site_of(int kind) { return static_cast<float>(6 + 3 * kind); }

class PeasantByHand {
 public:
  void start(Peasant& /*body*/) {}

  void order(Peasant& body, int kind) {
    if (kind == attack) {
      go(Task::flee, 30);
      return;
    }
    body.goal = site_of(kind);
    task_ = is_building(kind) ? Task::to_building : Task::to_tree;
    progress_ = 0;
    settle(body);
  }

  void step(Peasant& body) {
    settle(body);
    switch (task_) {
      case Task::to_tree:
      case Task::to_building:
        return body.walk_to(body.goal);
      case Task::to_depot:
        return body.walk_to(0);
      case Task::idle:
        return;
      case Task::flee:
        body.flee();
        [[fallthrough]];
      default:
        if (--left_ == 0) settle(body);
    }
  }

 private:
  enum class Task : std::uint8_t { idle, to_tree, chop, to_depot, to_building, hammer, flee };

  bool go(Task next, int frames = 0) {
    task_ = next;
    left_ = frames;
    return true;
  }

  // Returns whether it took a transition.
  bool work(Peasant& body) {
    switch (task_) {
      case Task::to_tree:
        return std::abs(body.goal - body.x) < 1 && go(Task::chop, 20);
      case Task::chop:
        if (body.load >= 5) return go(Task::to_depot);
        if (left_ > 0) return false;
        body.load += 1;
        return go(Task::chop, 20);
      case Task::to_depot:
        if (std::abs(body.x) >= 1) return false;
        body.deliver(std::exchange(body.load, 0));
        return go(Task::to_tree);
      case Task::to_building:
        return std::abs(body.goal - body.x) < 1 && go(Task::hammer, 30);
      case Task::hammer:
        if (progress_ >= 100) {
          body.deliver(progress_);
          return go(Task::idle);
        }
        if (left_ > 0) return false;
        progress_ += 20;
        return go(Task::hammer, 30);
      case Task::flee:
        return left_ == 0 && go(Task::idle);
      default:
        return false;
    }
  }

  void settle(Peasant& body) {
    while (work(body)) {
    }
  }

  Task task_ = Task::idle;
  int left_ = 0;  // frames
  int progress_ = 0;
};

struct Workers {
  using Body = Peasant;
  using ByHand = PeasantByHand;
  static std::string chart() { return read_file("tools/bench/workers.scxml"); }
  static constexpr std::array events{"gather", "build", "attacked"};

  static Body body(std::size_t index) { return {.x = static_cast<float>(index % 23)}; }

  static void bind(strata::Bindings<Body>& bind) {
    bind.variable("x", &Body::x).variable("goal", &Body::goal).variable("load", &Body::load);
    bind.function("deliver", &Body::deliver);
    bind.on_step("ToSite", [](Body& body, float /*dt*/) { body.walk_to(body.goal); });
    bind.on_step("ToDepot", [](Body& body, float /*dt*/) { body.walk_to(0); });
    bind.on_step("Flee", [](Body& body, float /*dt*/) { body.flee(); });
  }

  static void order(int kind, const auto& send) {
    if (kind == attack)
      send(2);
    else
      send(is_building(kind) ? 1 : 0, strata::Field{"where", site_of(kind)});
  }
};

struct InvokingWorkers : Workers {
  static std::string chart() {
    constexpr std::string_view use = "game:use";
    std::string text = Workers::chart();
    for (auto at = text.find(use); at != std::string::npos; at = text.find(use))
      text.replace(at, use.size(), "invoke");
    return text;
  }
};

}  // namespace

// Each worker gets an order every four seconds.
void add_workers(Cases& cases) {
  add_game<Workers, PlayedByCrowd>(cases, "workers-crowd", {2000, 1000, 10});
  add_game<Workers, PlayedByMachines>(cases, "workers-machines", {2000, 1000, 10});
  add_game<InvokingWorkers, PlayedByCrowd>(cases, "invoked-crowd", {2000, 1000, 10});
  add_game<InvokingWorkers, PlayedByMachines>(cases, "invoked-machines", {2000, 1000, 10});
}

}  // namespace bench
