// Sends one machine a great many events, and adds and removes a hundredth as many crowd members.
// Fails if memory grows. Usage: strata-soak [EVENTS]
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#include "engine/counting_memory.hpp"
#include "strata/crowd.hpp"
#include "strata/strata.hpp"

namespace {

constexpr int laps = 10;
constexpr std::size_t crowd_size = 100;

struct Miner {
  std::int64_t loot = 0;
  std::int64_t reminders = 0;
};

class Soak {
 public:
  explicit Soak(const strata::Program<Miner>& program) : machine_(program), crowd_(program) {
    machine_.start(miner_);
    for (std::size_t index = 0; index < crowd_size; ++index) crowd_.add(miners_, index);
  }

  /// A step of 1 ms follows every other event.
  void send_events(std::uint64_t count) {
    for (std::uint64_t sent = 0; sent < count; ++sent) {
      send_one(
          [&](const char* event, strata::Payload data) { machine_.send(miner_, event, data); });
      if (sent % 2 == 1) machine_.step(miner_, 0.001);
    }
  }

  /// Members are removed at any point in their lives, with timers and invoked charts running.
  void replace_members(std::uint64_t count) {
    for (std::uint64_t replaced = 0; replaced < count; ++replaced) {
      const std::size_t index = random_() % crowd_size;
      crowd_.remove(miners_, crowd_.member_at(index));
      crowd_.add(miners_, index);
      if (replaced % 10 != 0) continue;
      send_one(
          [&](const char* event, strata::Payload data) { crowd_.send_all(miners_, event, data); });
      crowd_.step(miners_, 0.002);
    }
  }

  bool timers_and_invokes_ran() const { return miner_.loot > 0 && miner_.reminders > 0; }

 private:
  void send_one(const auto& send) {
    constexpr std::array attackers{"a bat", "a troll whose name no short string can hold"};
    const auto roll = random_() % 8;
    if (roll < 5)
      send("hit", {{"damage", roll}, {"by", attackers[roll % 2]}});
    else
      send(roll < 7 ? "work" : "alarm", {});
  }

  std::minstd_rand random_;
  Miner miner_;
  strata::Machine<Miner> machine_;
  std::vector<Miner> miners_{crowd_size};
  strata::Crowd<Miner> crowd_;
};

long peak_resident_kib() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

}  // namespace

int main(int count, char** arguments) {
  const std::uint64_t events = count > 1 ? std::strtoull(arguments[1], nullptr, 10) : 100'000;
  strata::test::CountingMemory memory;
  std::size_t problems = 0;
  const auto log = [&problems](const strata::LogEntry& entry) {
    if (problems++ == 0) std::puts(to_string(entry).c_str());
  };
  strata::Bindings<Miner> bind;
  bind.variable("loot", &Miner::loot).variable("reminders", &Miner::reminders);
  const auto chart = strata::load_file(STRATA_SOAK_CHART);
  const auto program =
      chart ? bind.link(*chart, {.log = log, .memory = &memory}) : chart.diagnostics();
  if (!program) return std::puts(program.report().c_str()), 1;

  Soak soak(*program);
  std::vector<std::size_t> held;
  std::puts("     events   members  engine KiB  process peak KiB");
  for (std::uint64_t lap = 1; lap <= laps; ++lap) {
    soak.send_events(events / laps);
    soak.replace_members(events / laps / 100);
    held.push_back(memory.bytes_in_use);
    std::printf("%11" PRIu64 " %9" PRIu64 " %11zu %17ld\n", events / laps * lap,
                events / laps / 100 * lap, held.back() >> 10, peak_resident_kib());
  }
  // What is held at one moment varies with what the members are doing.
  const std::size_t early = *std::max_element(held.begin(), held.begin() + laps / 2);
  const bool flat = held.back() <= early + early / 4;
  if (!flat) std::puts("memory grew");
  if (!soak.timers_and_invokes_ran()) std::puts("too few events to try the chart");
  return flat && problems == 0 && soak.timers_and_invokes_ran() ? 0 : 1;
}
