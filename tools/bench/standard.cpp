// Strata on the two standard workloads.
#include <array>
#include <barrier>
#include <thread>

#include "support.hpp"
#ifdef STRATA_HAS_ECMASCRIPT
#include "strata/ecmascript.hpp"
#endif

namespace bench {
namespace {

namespace w = workload;

template <w::Leaf L>
struct PlayerLeaf {
  static void enter(w::Player& player) { w::enter<L>(player); }
  static void exit(w::Player& player) { w::exit<L>(player); }
};

template <w::Leaf L>
struct AgentLeaf {
  static void enter(w::Agent& agent) { w::enter<L>(agent); }
  static void step(w::Agent& agent, float /*dt*/) { w::tick<L>(agent); }
};

strata::Program<w::Player> events_program(bool scripted) {
  strata::Bindings<w::Player> bind;
  bind.variable("can_jump", &w::Player::can_jump);
  [&]<std::size_t... L>(std::index_sequence<L...>) {
    (bind.behaviour<PlayerLeaf<static_cast<w::Leaf>(L)>>(w::leaf_names[L]), ...);
  }
  (std::make_index_sequence<w::leaf_names.size()>{});
  std::string text = read_file("tools/bench/events.scxml");
  const std::string model = R"("game")";
  if (scripted) text.replace(text.find(model), model.size(), R"("ecmascript")");
  strata::LinkOptions options;
#ifdef STRATA_HAS_ECMASCRIPT
  options.scripts = strata::ecmascript();
#endif
  return link_text(bind, text, options);
}

template <w::Leaf... L>
strata::Program<w::Agent> link_crowd() {
  strata::Bindings<w::Agent> bind;
  bind.variable("input_x", &w::Agent::input_x)
      .variable("y", &w::Agent::y)
      .variable("vy", &w::Agent::vy);
  bind.variable("jump_held", &w::Agent::jump_held).variable("crouch_held", &w::Agent::crouch_held);
  (bind.behaviour<AgentLeaf<L>>(w::leaf_names[L]), ...);
  return link_text(bind, read_file("tools/bench/crowd.scxml"));
}

// Linked once, as a game would; `cold-cache` measures a program's first events.
const strata::Program<w::Agent>& crowd_program() {
  static const auto program =
      link_crowd<w::Idle, w::Run, w::CrouchIdle, w::Jump, w::Fall, w::Normal, w::CrouchMode>();
  return program;
}

enum class Sending { by_id, by_name, scripted };

template <Sending How>
class Events {
 public:
  explicit Events(w::Player& player,
                  const strata::Program<w::Player>& program = events_program(How ==
                                                                             Sending::scripted))
      : machine_(program) {
    for (std::size_t at = 0; at < ids_.size(); ++at) {
      names_[at] = w::event_names[at];
      ids_[at] = program.event(names_[at]);
    }
    machine_.start(player);
  }

  void send(w::Player& player, w::Event event) {
    if constexpr (How == Sending::by_name) {
      machine_.send(player, names_[static_cast<std::size_t>(event)]);
    } else {
      machine_.send(player, ids_[static_cast<std::size_t>(event)]);
    }
  }

 private:
  strata::Machine<w::Player> machine_;
  std::array<strata::EventId, w::event_names.size()> ids_;
  std::array<std::string_view, w::event_names.size()> names_;
};

class LoneMachine {
 public:
  explicit LoneMachine(w::Agent& agent) : machine_(crowd_program()) { machine_.start(agent); }
  void update(w::Agent& agent) { machine_.step(agent, frame_seconds); }

 private:
  strata::Machine<w::Agent> machine_;
};

class OneCrowd {
 public:
  explicit OneCrowd(std::vector<w::Agent>& agents) : crowd(crowd_program()) {
    for (std::size_t at = 0; at < agents.size(); ++at) crowd.add(agents, at);
  }
  void update(std::vector<w::Agent>& agents) { crowd.step(agents, frame_seconds); }

  strata::Crowd<w::Agent> crowd;
};

// The smallest job system: one worker that takes the second half of the parts.
class TwoThreads {
 public:
  explicit TwoThreads(std::vector<w::Agent>& agents) : one_(agents), agents_(agents) {}
  TwoThreads(const TwoThreads&) = delete;
  TwoThreads& operator=(const TwoThreads&) = delete;
  ~TwoThreads() {
    done_ = true;
    barrier_.arrive_and_wait();
    worker_.join();
  }

  void update(std::vector<w::Agent>& /*agents*/) {
    barrier_.arrive_and_wait();
    step_half(0);
  }

 private:
  void step_half(std::size_t half) {
    const std::size_t parts = one_.crowd.parts();
    for (std::size_t part = half * parts / 2; part < (half + 1) * parts / 2; ++part)
      one_.crowd.step_part(agents_, part, frame_seconds);
    barrier_.arrive_and_wait();
  }

  OneCrowd one_;
  std::vector<w::Agent>& agents_;
  std::barrier<> barrier_{2};
  bool done_ = false;
  std::thread worker_{[this] {
    for (barrier_.arrive_and_wait(); !done_; barrier_.arrive_and_wait()) step_half(1);
  }};
};

// Each event is a frame of its own, so the worst is the slowest miss.
Result run_cold_cache() {
  w::Player player;
  Events<Sending::by_id> machine(player);
  auto input = random_events().begin();
  Result result = time_frames(
      1000, 1, [&] { player.can_jump = input->can_jump; },
      [&] { machine.send(player, input++->event); });
  result.checksum = player.checksum();
  return result;
}

}  // namespace

void add_strata(Cases& cases) {
  crowd_program();
  add_events<Events<Sending::by_id>>(cases, "strata");
  add_crowds<OneCrowd>(cases, "strata");
  add_lone_machines<LoneMachine>(cases, "strata");
  cases.push_back({"events-by-name", "strata",
                   [] { return run_events<Events<Sending::by_name>>(random_events()); }});
#ifdef STRATA_HAS_ECMASCRIPT
  cases.push_back({"events-ecmascript", "strata",
                   [] { return run_events<Events<Sending::scripted>>(random_events()); }});
#endif
  cases.push_back({"threads-1000000", "strata", [] { return run_crowd<OneCrowd>(1'000'000); }});
  cases.push_back(
      {"threads-1000000", "strata-2-threads", [] { return run_crowd<TwoThreads>(1'000'000); }});
  cases.push_back({"cold-cache", "strata", run_cold_cache});
}

}  // namespace bench
