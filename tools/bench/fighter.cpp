// A fighting game's move list: nearly all of its work is events, short timers and scripts.
#include "games.hpp"

namespace bench {
namespace {

struct Boxer {
  int hp = 1'000'000;
  int meter = 0;
  int x = 0;
  bool holds_back = false;
  std::uint32_t dice = 0;
  std::uint32_t shown = 0;

  void play(std::string_view animation) { note(static_cast<int>(animation.size())); }
  void note(int value) { shown = shown * 31 + static_cast<std::uint32_t>(value); }
  void charge(int amount) { meter = std::min(meter + amount, 100); }
  void walk() {
    holds_back = roll(dice) >> 31 != 0;
    x += holds_back ? -1 : 2;
  }
  void slide() { x -= 3; }

  std::uint64_t sum() const {
    return std::uint64_t{shown} + static_cast<std::uint32_t>(hp * 128 + meter + x);
  }
};

enum class Input : std::uint8_t { down, forward, punch, kick, struck };

Input input_of(int kind) {
  constexpr std::array inputs{Input::down,  Input::down,  Input::forward, Input::forward,
                              Input::punch, Input::punch, Input::kick,    Input::struck};
  return inputs[static_cast<std::size_t>(kind)];
}

constexpr int blow_damage = 4;
constexpr int blow_frames = 12;

class BoxerByHand {
 public:
  void start(Boxer& /*body*/) {}

  void order(Boxer& body, int kind) {
    switch (input_of(kind)) {
      case Input::down:
        roll_stick(Motion::down);
        break;
      case Input::forward:
        if (motion_ == Motion::down) roll_stick(Motion::quarter);
        break;
      case Input::punch:
        punch_left_ = 5;
        break;
      case Input::kick:
        if (move_ == Move::neutral || move_ == Move::jab_recovery)
          begin(body, Move::sweep, "sweep", 15);
        break;
      case Input::struck:
        take_blow(body);
        break;
    }
    offer_punch(body);
  }

  void step(Boxer& body) {
    if (move_ == Move::neutral) body.walk();
    if (move_ == Move::stun) body.slide();
    if (motion_ != Motion::centre && --motion_left_ == 0) motion_ = Motion::centre;
    if (move_ != Move::neutral && --move_left_ == 0) finish_move(body);
    if (punch_left_ > 0 && --punch_left_ > 0) offer_punch(body);
  }

 private:
  enum class Motion : std::uint8_t { centre, down, quarter };
  enum class Move : std::uint8_t { neutral, jab, jab_recovery, sweep, fireball, super, stun };

  void roll_stick(Motion next) {
    motion_ = next;
    motion_left_ = 12;
  }

  void begin(Boxer& body, Move next, std::string_view animation, int frames) {
    body.play(animation);
    move_ = next;
    move_left_ = frames;
  }

  void take_blow(Boxer& body) {
    if (move_ == Move::neutral && body.holds_back) return body.charge(5);
    body.hp -= blow_damage * (10 - std::min(combo_++, 5));
    move_ = Move::stun;
    move_left_ = blow_frames;
  }

  void offer_punch(Boxer& body) {
    const bool special = motion_ == Motion::quarter;
    if (punch_left_ == 0 || (move_ != Move::neutral && !(move_ == Move::jab_recovery && special)))
      return;
    punch_left_ = 0;
    if (!special) return begin(body, Move::jab, "jab", 3);
    if (move_ != Move::neutral || body.meter < 50)
      return begin(body, Move::fireball, "fireball", 20);
    begin(body, Move::super, "super.art", 30);
    body.meter -= 50;
  }

  void finish_move(Boxer& body) {
    if (move_ == Move::jab) {
      body.note(3);
      body.charge(10);
      move_ = Move::jab_recovery;
      move_left_ = 8;
      return;
    }
    if (move_ == Move::sweep) body.note(7);
    if (move_ == Move::fireball) body.note(12);
    if (move_ == Move::super) body.note(20 + body.meter);
    move_ = Move::neutral;
    combo_ = 0;
  }

  Motion motion_ = Motion::centre;
  Move move_ = Move::neutral;
  int motion_left_ = 0;  // frames, as are the next two
  int move_left_ = 0;
  int punch_left_ = 0;
  int combo_ = 0;
};

struct Fighter {
  using Body = Boxer;
  using ByHand = BoxerByHand;
  static std::string chart() { return read_file("tools/bench/fighter.scxml"); }
  static constexpr std::array events{"down", "forward", "punch", "kick", "struck"};

  static Body body(std::size_t index) {
    return {.dice = static_cast<std::uint32_t>(index * 2654435761U + 1)};
  }

  static void bind(strata::Bindings<Body>& bind) {
    bind.variable("hp", &Body::hp).variable("meter", &Body::meter);
    bind.variable("holds_back", &Body::holds_back);
    bind.function("play", &Body::play).function("hitbox", &Body::note);
    bind.on_step("Neutral", [](Body& body, float /*dt*/) { body.walk(); });
    bind.on_step("Stun", [](Body& body, float /*dt*/) { body.slide(); });
  }

  static void order(int kind, const auto& send) {
    const auto event = static_cast<std::size_t>(input_of(kind));
    if (input_of(kind) == Input::struck)
      send(event, strata::Field{"damage", blow_damage}, strata::Field{"frames", blow_frames});
    else
      send(event);
  }
};

}  // namespace

// Each fighter gets an input every five frames.
void add_fighter(Cases& cases) {
  add_game<Fighter, PlayedByMachines>(cases, "fighter-machines", {200, 5000, 40});
}

}  // namespace bench
