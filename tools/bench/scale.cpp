// Large charts, many timers and long scenarios.
#include <cstdlib>
#include <filesystem>
#include <random>

#include "generated_charts.hpp"
#include "support.hpp"

namespace bench {
namespace {

constexpr std::size_t timer_count = 100'000;

strata::Bindings<Tally> noting_entries(const std::string& prefix, std::size_t count) {
  strata::Bindings<Tally> bind;
  for (std::size_t at = 0; at < count; ++at)
    bind.on_enter(prefix + std::to_string(at), [at](Tally& tally) { tally.note(at); });
  return bind;
}

// Members that each wait from one to ten seconds, again and again.
Result run_waiting_crowd() {
  strata::Crowd<Tally> crowd(link_text(noting_entries("wait", 1),
                                       document("<state id='wait0'><transition game:afterexpr='1 + "
                                                "9 * Math.random()' target='wait0'/></state>")));
  std::vector<Tally> members(timer_count, Tally{1});
  for (std::size_t at = 0; at < members.size(); ++at) crowd.add(members, at);
  Result result = time_frames(
      600, members.size(), [] {}, [&] { crowd.step(members, frame_seconds); });
  for (const Tally& member : members) result.checksum += member.hash;
  return result;
}

// One machine with that many delayed sends, each of which sends another when it arrives.
Result run_delayed_sends() {
  strata::Bindings<Tally> bind;
  bind.function("count", [](Tally& tally) { ++tally.hash; });
  strata::Machine<Tally> machine(
      link_text(bind, document("<datamodel><game:function name='count'/></datamodel><state "
                               "id='s'><transition event='ring'>"
                               "<script>count()</script><send event='ring' delayexpr='1 + 9 * "
                               "Math.random()'/></transition></state>")));
  Tally tally;
  machine.start(tally);
  for (std::size_t at = 0; at < timer_count; ++at) machine.send(tally, "ring");
  constexpr int frames = 600;
  Result result = time_frames(
      frames, 1, [] {}, [&] { machine.step(tally, frame_seconds); });
  result.ns = result.mean_ns * frames / static_cast<double>(tally.hash - timer_count);
  result.checksum = tally.hash;
  return result;
}

// One machine whose invoked charts each ring their parent every 50 to 150 ms. The time is for
// each invocation and frame.
Result run_invocations(std::size_t count) {
  std::string invokes;
  for (std::size_t at = 0; at < count; ++at)
    invokes +=
        "<invoke><content><scxml version='1.0' datamodel='game'><state id='wait'><transition "
        "game:afterexpr='0.05 + Math.random() / 10' target='wait'><send event='ring' "
        "target='#_parent'/></transition></state></scxml></content></invoke>";
  strata::Bindings<Tally> bind;
  bind.function("count", [](Tally& tally) { ++tally.hash; });
  strata::Machine<Tally> machine(link_text(
      bind,
      document("<datamodel><game:function name='count'/></datamodel><state id='s'>" + invokes +
               "<transition event='ring'><script>count()</script></transition></state>")));
  Tally tally;
  machine.start(tally);
  Result result = time_frames(
      60, count, [] {}, [&] { machine.step(tally, frame_seconds); });
  result.checksum = tally.hash;
  return result;
}

// Far more configurations than the cache holds. A frame is 100 events.
Result run_toggles(std::size_t regions) {
  const auto program = link_text(noting_entries("on", regions), toggles_chart(regions));
  strata::Machine<Tally> machine(program);
  Tally tally;
  machine.start(tally);
  std::mt19937 random(5);
  std::vector<strata::EventId> events(100);
  const auto choose = [&] {
    for (strata::EventId& event : events)
      event = program.event('t' + std::to_string(random() % regions));
  };
  Result result = time_frames(10'000, events.size(), choose, [&] {
    for (const strata::EventId event : events) machine.send(tally, event);
  });
  result.checksum = tally.hash;
  return result;
}

Result run_nested() {
  const auto program = link_text(noting_entries("leaf", 64), nested_chart(64, 64));
  strata::Machine<Tally> machine(program);
  Tally tally;
  machine.start(tally);
  const strata::EventId flip = program.event("flip");
  Result result = time_frames(
      2000, 1, [] {}, [&] { machine.send(tally, flip); });
  result.checksum = tally.hash;
  return result;
}

Result run_load(std::size_t states) {
  const std::string text = tree_chart(states);
  std::optional<strata::Program<Tally>> program;
  const double ns = time_ns([&] { program = link_text(strata::Bindings<Tally>(), text); });
  return {ns / static_cast<double>(states), program->chart().state_count() - 1};
}

// The whole command, from its start to its exit.
Result run_scenario() {
  constexpr std::size_t lines = 1'000'000;
  const std::filesystem::path folder = std::filesystem::path(STRATA_TOOL).parent_path();
  const std::filesystem::path scenario = folder / "bench.scenario";
  const std::filesystem::path output = folder / "bench.out";
  {
    std::ofstream file(scenario);
    for (std::size_t at = 0; at < lines; ++at)
      file << (at % 8 == 7
                   ? "step 16ms"
                   : std::string("send ") +
                         workload::event_names[static_cast<std::size_t>(random_events()[at].event)])
           << '\n';
  }
  std::ostringstream command;
  command << std::filesystem::path(STRATA_TOOL) << " run "
          << std::filesystem::path(STRATA_SOURCE_DIR "/tools/bench/events.scxml")
          << " --format json --scenario " << scenario << " > " << output;
  int status = 0;
  const double ns = time_ns([&] { status = std::system(command.str().c_str()); });
  const std::uint64_t bytes = std::filesystem::file_size(output);
  std::filesystem::remove(scenario);
  std::filesystem::remove(output);
  if (status != 0) throw std::runtime_error("strata run failed");
  return {ns / lines, bytes};
}

}  // namespace

void add_scale(Cases& cases) {
  cases.push_back({"timers-crowd-100000", "strata", run_waiting_crowd});
  cases.push_back({"timers-sends-100000", "strata", run_delayed_sends});
  for (const std::size_t count : {100U, 3000U})
    cases.push_back({"invocations-" + std::to_string(count), "strata",
                     [count] { return run_invocations(count); }});
  for (const std::size_t regions : {30U, 200U, 2000U})
    cases.push_back({"regions-" + std::to_string(regions), "strata",
                     [regions] { return run_toggles(regions); }});
  cases.push_back({"nested-64x64", "strata", run_nested});
  for (const std::size_t states : load_sizes)
    cases.push_back(
        {"load-" + std::to_string(states), "strata", [states] { return run_load(states); }});
  cases.push_back({"scenario-1000000", "strata", run_scenario});
}

}  // namespace bench
