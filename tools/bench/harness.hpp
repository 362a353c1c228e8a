// Times an engine on the two standard workloads. This header stays C++17 for Boost.MSM's sake.
// An engine is two classes: Events(Player&) with send(Player&, Event), and Crowd(Agent&) with
// update(Agent&).
#pragma once

#include <malloc.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "workloads.hpp"

namespace bench {

struct Result {
  double ns = 0;  // per event, per agent and frame, or per state
  std::uint64_t checksum = 0;
  double worst_ns = 0;  // the slowest whole frame, where there are frames
  double mean_ns = 0;   // the mean one
  double bytes = 0;     // per machine: its size and its heap, without the game's data
};

struct Case {
  std::string workload;
  std::string engine;
  std::function<Result()> run;
};
using Cases = std::vector<Case>;

void add_switch(Cases& cases);
void add_strata(Cases& cases);
void add_watchman(Cases& cases);
void add_fighter(Cases& cases);
void add_workers(Cases& cases);
void add_wolves(Cases& cases);
void add_features(Cases& cases);
void add_scale(Cases& cases);
void add_saving(Cases& cases);
void add_boost_msm(Cases& cases);
void add_boost_statechart(Cases& cases);
void add_qt_scxml(Cases& cases);

// Makes the compiler keep `object` in memory, as the rest of a game would.
inline void escape(const void* object) { asm volatile("" : : "r"(object) : "memory"); }

// For engines whose events are types: calls f with `event` as a compile-time constant.
template <workload::Event E>
using Constant = std::integral_constant<workload::Event, E>;
template <class F>
void with_constant(workload::Event event, F f) {
  using workload::Event;
  switch (event) {
    case Event::move:
      return f(Constant<Event::move>{});
    case Event::stop:
      return f(Constant<Event::stop>{});
    case Event::crouch:
      return f(Constant<Event::crouch>{});
    case Event::stand:
      return f(Constant<Event::stand>{});
    case Event::jump:
      return f(Constant<Event::jump>{});
    case Event::ledge:
      return f(Constant<Event::ledge>{});
    case Event::dash:
      return f(Constant<Event::dash>{});
    case Event::land:
      return f(Constant<Event::land>{});
    case Event::done:
      return f(Constant<Event::done>{});
    case Event::wall:
      return f(Constant<Event::wall>{});
    case Event::hit:
      return f(Constant<Event::hit>{});
    case Event::pickup:
      return f(Constant<Event::pickup>{});
  }
}

template <class F>
double time_ns(F&& f) {
  const auto start = std::chrono::steady_clock::now();
  f();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

inline double heap_in_use() {
  const auto info = mallinfo2();
  return static_cast<double>(info.uordblks + info.hblkhd);
}

// What reading the clock adds to a time, which shows in a small frame.
inline double clock_ns() {
  std::array<double, 101> samples;
  for (double& ns : samples) ns = time_ns([] {});
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2];
}

// Times `frame` after an untimed `prepare`, this many times. Each frame does `units` of work.
template <class Prepare, class Frame>
Result time_frames(int frames, std::size_t units, Prepare prepare, Frame frame) {
  Result result;
  for (int at = 0; at < frames; ++at) {
    prepare();
    const double ns = time_ns(frame);
    result.worst_ns = std::max(result.worst_ns, ns);
    result.mean_ns += ns / frames;
  }
  result.mean_ns -= clock_ns();
  result.ns = result.mean_ns / static_cast<double>(units);
  return result;
}

// Makes one machine per agent, side by side, and updates each in turn. They need not be movable.
template <class Machine>
class EachAlone {
 public:
  explicit EachAlone(std::vector<workload::Agent>& agents)
      : count_(agents.size()), machines_(std::allocator<Machine>().allocate(count_)) {
    for (std::size_t at = 0; at < count_; ++at) new (machines_ + at) Machine(agents[at]);
  }
  EachAlone(const EachAlone&) = delete;
  EachAlone& operator=(const EachAlone&) = delete;
  ~EachAlone() {
    std::destroy_n(machines_, count_);
    std::allocator<Machine>().deallocate(machines_, count_);
  }

  void update(std::vector<workload::Agent>& agents) {
    Machine* machine = machines_;
    for (workload::Agent& agent : agents) machine++->update(agent);
  }

 private:
  std::size_t count_;
  Machine* machines_;
};

inline constexpr std::size_t event_count = 1 << 20;

inline const std::vector<workload::Input>& random_events() {
  static const auto inputs = workload::event_stream(event_count, event_count, 1);
  return inputs;
}

// Seed 10 makes the short period visit every leaf.
inline const std::vector<workload::Input>& periodic_events() {
  static const auto inputs = workload::event_stream(event_count, 64, 10);
  return inputs;
}

template <class Machine>
Result run_events(const std::vector<workload::Input>& inputs) {
  Result result;
  workload::Player player;
  Machine machine(player);
  escape(&player);
  result.ns = time_ns([&] {
                for (const workload::Input input : inputs) {
                  player.can_jump = input.can_jump;
                  machine.send(player, input.event);
                  escape(&machine);
                }
              }) /
              static_cast<double>(inputs.size());
  result.checksum = player.checksum();
  return result;
}

template <class Machines>
Result run_crowd(std::size_t count) {
  std::vector<workload::Agent> agents(count);
  const double heap = heap_in_use();
  Machines machines(agents);
  std::mt19937 random(1);
  const auto read_inputs = [&] {
    for (workload::Agent& agent : agents) workload::read_input(agent, random);
  };
  Result result = time_frames(count < 1'000'000 ? 200 : 50, count, read_inputs, [&] {
    machines.update(agents);
    escape(agents.data());
  });
  result.bytes = (heap_in_use() - heap) / static_cast<double>(count);
  result.checksum = workload::checksum(agents);
  return result;
}

template <class Machine>
void add_events(Cases& cases, const std::string& engine) {
  cases.push_back({"events-random", engine, [] { return run_events<Machine>(random_events()); }});
  cases.push_back(
      {"events-periodic", engine, [] { return run_events<Machine>(periodic_events()); }});
}

template <class Machines>
void add_crowds(Cases& cases, const std::string& engine, std::size_t largest = 1'000'000) {
  for (std::size_t count = 100; count <= largest; count *= 100)
    cases.push_back(
        {"crowd-" + std::to_string(count), engine, [count] { return run_crowd<Machines>(count); }});
}

template <class Machine>
void add_lone_machines(Cases& cases, const std::string& engine) {
  cases.push_back({"machines-10000", engine, [] { return run_crowd<EachAlone<Machine>>(10'000); }});
}

}  // namespace bench
