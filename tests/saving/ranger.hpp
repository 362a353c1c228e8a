// The game that ranger.scxml belongs to, and edits of charts.
#pragma once

#include <gmock/gmock.h>

#include <cstddef>
#include <string>
#include <vector>

#include "support/dice.hpp"
#include "support/files.hpp"
#include "support/fixture.hpp"

namespace strata::test {

using Bytes = std::vector<std::byte>;
using testing::HasSubstr;

inline std::string edited(std::string text, const std::string& from, const std::string& to) {
  if (text.find(from) == std::string::npos) throw std::runtime_error("there is no " + from);
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

inline std::string ranger_text() {
  return file_contents(STRATA_SOURCE_DIR "/tests/saving/ranger.scxml");
}

/// Keeps per-machine data, and shows it in the object.
struct Pedometer {
  void step(Actor& actor, float /*dt*/) { actor.count = ++steps; }
  int steps = 0;
};

inline void bind_ranger(Bindings<Actor>& bind) {
  bind.variable("speed", &Actor::speed).behaviour<Pedometer>("Body");
  bind.invoke_type(
      "jukebox", [](Actor& actor, const Request&) { actor.trace.add("play"); },
      [](Actor& actor, const Request&) { actor.trace.add("hush"); });
}

struct Ranger : Rig {
  explicit Ranger(const std::string& text = ranger_text()) : Rig(value_of(load_text(text))) {
    bind_ranger(bind);
  }

  /// To the moment of version1.json: hurt in mid-run, with a jump waiting.
  void get_bitten() {
    machine().seed(7);
    start();
    send("run");
    step(0.1);
    send("hit", {{"damage", 3}});
    step(0.1);
    send("jump");
  }

  /// What the next two seconds bring.
  std::string play_on() {
    std::string story;
    for (int frame = 0; frame < 20; ++frame) {
      story += step(0.1);
      story += send("hit", {{"damage", 1}});
      for (const char* name : {"speed", "hp", "luck", "title"}) story += ' ' + get(name);
      story += ' ' + std::to_string(actor.count) + '\n';
    }
    return story;
  }

  Bytes snapshot() {
    Bytes bytes;
    EXPECT_GT(strata::snapshot(machine(), bytes), 0U) << log.text();
    return bytes;
  }
  std::uint64_t hash() { return state_hash(machine()); }
};

/// Rangers in more than one part, in many states, with vacant seats between them.
struct Troop {
  explicit Troop(const std::string& text = ranger_text(), LinkOptions options = {})
      : crowd(link(text, std::move(options))) {}

  Program<Actor> link(const std::string& text, LinkOptions options) {
    const Chart chart = value_of(load_text(text));
    Bindings<Actor> bind;
    trace_states(bind, chart);
    bind_ranger(bind);
    options.log = log.sink();
    return value_of(bind.link(chart, options));
  }

  void play(std::uint64_t seed, int frames) {
    Dice dice(seed);
    for (int frame = 0; frame < frames; ++frame) {
      for (const std::size_t index : {0U, 1U, 2U, 5U, 1030U}) {
        const Member member = crowd.member_at(index);
        const std::size_t roll = dice.below(12);
        if (!member && roll < 6) crowd.add(actors, index);
        if (member && roll == 0) crowd.remove(actors, member);
        if (member && roll == 1) crowd.send(actors, member, "hit", {{"damage", 1}});
        if (member && roll > 8) crowd.send(actors, member, roll == 9 ? "jump" : "run");
      }
      crowd.step(actors, 0.07);
    }
  }

  std::string take_story() {
    std::string story;
    for (Actor& actor : actors) story += actor.trace.take();
    return story;
  }

  CapturedLog log;
  std::vector<Actor> actors{1040};
  Crowd<Actor> crowd;
};

}  // namespace strata::test
