// Wrong bindings. Each is to give one error, with the words of the comment above it.
#include <strata/strata.hpp>
#include <string_view>
#include <vector>

namespace {

using strata::Context;
using strata::Event;
using strata::Request;
using strata::Response;

struct Player {
  int lives() const { return 3; }

  std::vector<int> items;
  std::string_view title;
};

struct Enemy {
  bool is_near() const { return health > 0; }

  int health = 0;
};

struct WithoutDt {
  void step(Player& /*player*/) {}
};

struct ForEnemies {
  void enter(Enemy& /*enemy*/) {}
};

}  // namespace

void bind_wrongly(strata::Bindings<Player>& bind) {
  // error: a step or update hook takes the T& of Bindings<T> and a float dt
  bind.on_step("A", [](Player&) {});
  // error: a step or update hook takes
  bind.on_update("A", [](Player&, Context&) {});
  // error: a step or update hook takes
  bind.on_step("A", [](auto&) {});
  // error: a step or update hook takes
  bind.behaviour<WithoutDt>("A");
  // error: an enter or exit hook takes the T& of Bindings<T>
  bind.on_exit("A", [](Enemy&) {});
  // error: an enter or exit hook takes
  bind.behaviour<ForEnemies>("A");
  // error: a handle hook takes the T& of Bindings<T> and a const Event&
  bind.on_handle("A", [](Player&) { return Response::pass; });
  // error: and returns a Response
  bind.on_handle("A", [](Player&, const Event&) { return true; });

  // error: it cannot be overloaded or use auto
  bind.function("f", [](auto& player) { return player.lives(); });
  // error: and names the type of each parameter
  bind.function("f", [] { return 1; });
  // error: a function takes the T& of Bindings<T> first, then
  bind.function("f", &Enemy::is_near);
  // error: a function's parameters are bool, integers
  bind.function("f", [](Player&, const Enemy&) {});
  // error: a function returns void, bool
  bind.function("f", [](Player& player) { return player.items; });

  // error: a handler takes the T& of Bindings<T> and a const Request&
  bind.send_type("t", [](Enemy&, const Request&) {});

  // error: a variable is a member of the T of Bindings<T>
  bind.variable("v", &Enemy::health);
  // error: a variable is a bool, an integer
  bind.variable("v", &Player::items);
  // error: a Handle or a struct with x and y
  bind.variable("v", &Player::title);
  // error: and returns a reference
  bind.variable("v", [](const Player& player) { return player.items; });
  // error: a variable's setter takes the T& of Bindings<T> and what its getter returns
  bind.variable("v", &Player::lives, [](Enemy&, int) {});
}
