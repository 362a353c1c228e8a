// Plays a small game for some frames, by hand or on Strata, with the same orders.
//
// A game is a class with the type `Body`, the functions `bind(Bindings<Body>&)` and
// `body(index)`, `chart()`, which gives the text, its `events`, and `order(kind, send)`, which
// calls `send(event)` or `send(event, payload)`. Its class `ByHand` has `start`, `order` and
// `step`.
#pragma once

#include <chrono>
#include <vector>

#include "support.hpp"

namespace bench {

/// Timers of the charts are whole frames, so the code by hand can count those.
inline constexpr std::chrono::milliseconds game_frame{20};

inline std::uint32_t roll(std::uint32_t& dice) { return dice = dice * 1664525U + 1013904223U; }

struct Order {
  std::uint32_t who;
  int kind;  // from 0 to 7
};

struct Size {
  std::size_t bodies;
  std::size_t frames;
  std::size_t orders;  // in each frame
};

template <class Game>
class PlayedByHand {
 public:
  using Bodies = std::vector<typename Game::Body>;

  explicit PlayedByHand(Bodies& bodies) : minds_(bodies.size()) {
    for (std::size_t at = 0; at < bodies.size(); ++at) minds_[at].start(bodies[at]);
  }
  void order(Bodies& bodies, Order order) {
    minds_[order.who].order(bodies[order.who], order.kind);
  }
  void step(Bodies& bodies) {
    for (std::size_t at = 0; at < bodies.size(); ++at) minds_[at].step(bodies[at]);
  }

 private:
  std::vector<typename Game::ByHand> minds_;
};

template <class Game>
struct LinkedGame {
  static strata::Program<typename Game::Body> link() {
    strata::Bindings<typename Game::Body> bind;
    Game::bind(bind);
    const strata::LoadOptions options{strata::folder_resolver(STRATA_SOURCE_DIR "/tools/bench")};
    return checked(bind.link(checked(
        strata::load_text(Game::chart(), STRATA_SOURCE_DIR "/tools/bench/game.scxml", options))));
  }

  LinkedGame() {
    for (std::size_t at = 0; at < ids.size(); ++at) ids[at] = program.event(Game::events[at]);
  }

  strata::Program<typename Game::Body> program = link();
  std::array<strata::EventId, Game::events.size()> ids;
};

template <class Game>
class PlayedByMachines {
 public:
  using Bodies = std::vector<typename Game::Body>;

  explicit PlayedByMachines(Bodies& bodies) {
    for (std::size_t at = 0; at < bodies.size(); ++at) {
      machines_.emplace_back(game_.program).seed(at);
      machines_.back().start(bodies[at]);
    }
  }
  void order(Bodies& bodies, Order order) {
    Game::order(order.kind, [&](std::size_t event, auto... fields) {
      if constexpr (sizeof...(fields) == 0)
        machines_[order.who].send(bodies[order.who], game_.ids[event]);
      else
        machines_[order.who].send(bodies[order.who], game_.ids[event], {fields...});
    });
  }
  void step(Bodies& bodies) {
    for (std::size_t at = 0; at < bodies.size(); ++at) machines_[at].step(bodies[at], game_frame);
  }

 private:
  LinkedGame<Game> game_;
  std::vector<strata::Machine<typename Game::Body>> machines_;
};

template <class Game>
class PlayedByCrowd {
 public:
  using Bodies = std::vector<typename Game::Body>;

  explicit PlayedByCrowd(Bodies& bodies) {
    for (std::size_t at = 0; at < bodies.size(); ++at) crowd_.add(bodies, at, at);
  }
  void order(Bodies& bodies, Order order) {
    Game::order(order.kind, [&](std::size_t event, auto... fields) {
      crowd_.send(bodies, crowd_.member_at(order.who), game_.ids[event], {fields...});
    });
  }
  void step(Bodies& bodies) { crowd_.step(bodies, game_frame); }

 protected:
  LinkedGame<Game> game_;
  strata::Crowd<typename Game::Body> crowd_{game_.program};
};

/// The time is for each order, or for each body and frame, whichever there are more of.
template <class Game, template <class> class Played>
Result play(Size size) {
  std::vector<typename Game::Body> bodies;
  bodies.reserve(size.bodies);
  for (std::size_t at = 0; at < size.bodies; ++at) bodies.push_back(Game::body(at));
  std::uint32_t dice = 7;
  std::vector<Order> orders(size.frames * size.orders);
  for (Order& order : orders) {
    order.who = static_cast<std::uint32_t>((roll(dice) >> 8) % size.bodies);
    order.kind = static_cast<int>(roll(dice) >> 29);
  }

  Played<Game> played(bodies);
  const Order* next = orders.data();
  Result result = time_frames(
      static_cast<int>(size.frames), std::max(size.bodies, size.orders), [] {},
      [&] {
        for (const Order& order : std::span(next, size.orders)) played.order(bodies, order);
        next += size.orders;
        played.step(bodies);
      });
  for (const auto& body : bodies) result.checksum = result.checksum * 1099511628211U + body.sum();
  return result;
}

template <class Game, template <class> class Played>
void add_game(Cases& cases, const std::string& workload, Size size) {
  cases.push_back({workload, "switch", [size] { return play<Game, PlayedByHand>(size); }});
  cases.push_back({workload, "strata", [size] { return play<Game, Played>(size); }});
}

}  // namespace bench
