// Both workloads as hand-written nested switches: the speed to aim for, and the reference
// checksums.
#include "harness.hpp"

namespace {

using namespace workload;

class Events {
 public:
  explicit Events(Player& p) { enter<Idle>(p), enter<Normal>(p); }

  void send(Player& p, Event e) {
    action(p, e);
    ability(p, e);
  }

 private:
  template <Leaf From, Leaf To>
  void go(Player& p) {
    workload::exit<From>(p);
    if constexpr (From <= CrouchIdle && To > CrouchIdle) resume_ = From;
    (To < Normal ? action_ : ability_) = To;
    enter<To>(p);
  }

  // The transitions that a leaf inherits from Ground and Action.
  template <Leaf From>
  void ground(Player& p, Event e) {
    switch (e) {
      case Event::jump:
        return p.can_jump ? go<From, Jump>(p) : void();
      case Event::ledge:
        return go<From, Fall>(p);
      case Event::dash:
        return go<From, Dash>(p);
      case Event::hit:
        return go<From, Hurt>(p);
      default:
        return;
    }
  }

  // The transitions that a leaf inherits from Air and Action.
  template <Leaf From>
  void air(Player& p, Event e) {
    switch (e) {
      case Event::land:
        if (resume_ == Idle) return go<From, Idle>(p);
        if (resume_ == Run) return go<From, Run>(p);
        return go<From, CrouchIdle>(p);
      case Event::dash:
        return go<From, Dash>(p);
      case Event::hit:
        return go<From, Hurt>(p);
      default:
        return;
    }
  }

  void action(Player& p, Event e) {
    switch (action_) {
      case Idle:
        if (e == Event::move) return go<Idle, Run>(p);
        if (e == Event::crouch) return go<Idle, CrouchIdle>(p);
        return ground<Idle>(p, e);
      case Run:
        if (e == Event::stop) return go<Run, Idle>(p);
        if (e == Event::crouch) return go<Run, CrouchIdle>(p);
        return ground<Run>(p, e);
      case CrouchIdle:
        if (e == Event::stand) return go<CrouchIdle, Idle>(p);
        return ground<CrouchIdle>(p, e);
      case Jump:
        if (e == Event::done) return go<Jump, Fall>(p);
        return air<Jump>(p, e);
      case Fall:
        if (e == Event::wall) return go<Fall, WallSlide>(p);
        return air<Fall>(p, e);
      case WallSlide:
        if (e == Event::jump) return go<WallSlide, Jump>(p);
        if (e == Event::ledge) return go<WallSlide, Fall>(p);
        return air<WallSlide>(p, e);
      case Dash:
        if (e == Event::done) return go<Dash, Fall>(p);
        if (e == Event::hit) return go<Dash, Hurt>(p);
        return;
      case Hurt:
        if (e == Event::done || e == Event::land) return go<Hurt, Idle>(p);
        return;
      default:
        return;
    }
  }

  void ability(Player& p, Event e) {
    switch (ability_) {
      case Normal:
        if (e == Event::crouch) return go<Normal, CrouchMode>(p);
        if (e == Event::pickup) return go<Normal, PowerUp>(p);
        return;
      case CrouchMode:
        if (e == Event::stand) return go<CrouchMode, Normal>(p);
        return;
      case PowerUp:
        if (e == Event::hit) return go<PowerUp, Normal>(p);
        return;
      default:
        return;
    }
  }

  Leaf action_ = Idle, ability_ = Normal, resume_ = Idle;
};

class Crowd {
 public:
  explicit Crowd(Agent& a) { enter<Idle>(a), enter<Normal>(a); }

  void update(Agent& a) {
    // Action goes first, so it sees Ability as it was when the microstep began.
    for (bool moved = true; moved;) {
      moved = step_action(a);
      moved |= step_ability(a);
    }
    switch (action_) {
      case Idle:
        tick<Idle>(a);
        break;
      case Run:
        tick<Run>(a);
        break;
      case CrouchIdle:
        tick<CrouchIdle>(a);
        break;
      case Jump:
        tick<Jump>(a);
        break;
      default:
        tick<Fall>(a);
        break;
    }
    ability_ == Normal ? tick<Normal>(a) : tick<CrouchMode>(a);
  }

 private:
  template <Leaf To>
  bool go(Agent& a) {
    (To < Normal ? action_ : ability_) = To;
    enter<To>(a);
    return true;
  }

  bool step_action(Agent& a) {
    switch (action_) {
      case Idle:
        if (ability_ == CrouchMode) return go<CrouchIdle>(a);
        if (a.input_x != 0) return go<Run>(a);
        break;
      case Run:
        if (ability_ == CrouchMode) return go<CrouchIdle>(a);
        if (a.input_x == 0) return go<Idle>(a);
        break;
      case CrouchIdle:
        if (ability_ != CrouchMode) return go<Idle>(a);
        break;
      case Jump:
        return a.vy >= 0 && go<Fall>(a);
      default:
        return a.y >= 0 && go<Idle>(a);
    }
    return a.jump_held && go<Jump>(a);  // Ground
  }

  bool step_ability(Agent& a) {
    if (ability_ == Normal) return a.crouch_held && go<CrouchMode>(a);
    return !a.crouch_held && go<Normal>(a);
  }

  Leaf action_ = Idle, ability_ = Normal;
};

}  // namespace

void bench::add_switch(Cases& cases) {
  add_events<Events>(cases, "switch");
  add_crowds<EachAlone<Crowd>>(cases, "switch");
  add_lone_machines<Crowd>(cases, "switch");
  for (const char* workload : {"events-by-name", "events-ecmascript"})
    cases.push_back({workload, "switch", [] { return run_events<Events>(random_events()); }});
}
