// A member of a crowd cannot tell that it is not a lone machine.
#include <gtest/gtest.h>

#include <sstream>
#include <thread>

#include "support/random_run.hpp"

namespace strata::test {
namespace {

// Every third chart has hooks that need a Context, which a crowd calls member by member.
Program<Subject> stepping_program(const Chart& chart, std::uint64_t seed, std::size_t cache_bytes) {
  Bindings<Subject> bind = subject_bindings(chart);
  for (Index state = 1; state < chart.state_count(); state += 2) {
    const std::string& name = chart.state_info(state).name;
    if (chart.state_info(state).is_history()) continue;
    bind.on_step(name, [name](Subject& subject, float dt) {
      subject.trace.add('~' + name + ':' + std::to_string(dt));
      subject.flag = Dice(++subject.questions).one_in(2);
      if (subject.questions % 7 == 0) subject.speed = static_cast<double>(subject.questions % 3);
    });
    bind.on_update(name, [name](Subject& subject, float /*dt*/) { subject.trace.add('^' + name); });
    if (seed % 3 == 0 && state % 3 == 0)
      bind.on_step(name, [](Subject& subject, float /*dt*/, Context& context) {
        subject.trace.add(std::to_string(context.view().time().nanoseconds()));
        if (subject.questions % 3 == 0) context.send("b");
      });
  }
  return value_of(
      bind.link(chart, {.log = [](const LogEntry& /*entry*/) {}, .cache_bytes = cache_bytes}));
}

Payload payload_of(const Input& input, const Field& damage) {
  return {&damage, input.name == "hit" ? 1U : 0U};
}

class Twins {
 public:
  Twins(const Program<Subject>& program, std::size_t count)
      : crowd_(program), members_(count), loners_(count), scales_(count, 1) {
    for (std::size_t at = 0; at < count; ++at) {
      crowd_.add(members_, at, at);
      machines_.emplace_back(program).seed(at);
      machines_[at].start(loners_[at]);
    }
  }

  // Steps go to all; other inputs to some, so that the members drift apart.
  void apply(const Input& input, Dice& dice) {
    const Field damage{"damage", input.number};
    const bool to_all = input.kind == Input::step || (input.kind == Input::send && dice.one_in(4));
    if (input.kind == Input::step) {
      crowd_.step(members_, input.dt());
      crowd_.update(members_, input.dt());
    } else if (to_all) {
      crowd_.send_all(members_, input.name, payload_of(input, damage));
    }
    for (std::size_t at = 0; at < machines_.size(); ++at) {
      if (!to_all && dice.one_in(2)) continue;
      if (input.kind == Input::step) {
        const Duration dt = input.number * scales_[at] / 1000;
        if (scales_[at] > 0) machines_[at].step(loners_[at], dt);
        machines_[at].update(loners_[at], dt);
      } else if (input.kind == Input::go_to) {
        machines_[at].go_to(loners_[at], input.name);
        crowd_.go_to(members_, crowd_.member_at(at), input.name);
        scales_[at] = dice.pick<double>({0, 0.25, 1, 1, 3});
        crowd_.set_time_scale(crowd_.member_at(at), scales_[at]);
      } else if (input.kind == Input::set) {
        machines_[at].set(loners_[at], input.name, input.value());
        crowd_.set(members_, crowd_.member_at(at), input.name, input.value());
      } else {
        machines_[at].send(loners_[at], input.name, payload_of(input, damage));
        if (!to_all)
          crowd_.send(members_, crowd_.member_at(at), input.name, payload_of(input, damage));
      }
    }
  }

  /// Has two members change places, by way of an index in another part.
  void swap(std::size_t a, std::size_t b) {
    constexpr std::size_t aside = 1030;
    members_.resize(aside + 1);
    const auto move = [&](std::size_t from, std::size_t to) {
      const Member old = crowd_.member_at(from);
      EXPECT_EQ(crowd_.move(members_, old, to).index, to);
      EXPECT_FALSE(crowd_.contains(old));
    };
    move(a, aside);
    move(b, a);
    move(aside, b);
    std::swap(members_[a], members_[b]);
    std::swap(loners_[a], loners_[b]);
    std::swap(machines_[a], machines_[b]);
    std::swap(scales_[a], scales_[b]);
  }

  testing::AssertionResult agree() {
    for (std::size_t at = 0; at < machines_.size(); ++at) {
      const std::string member =
          take_outcome(crowd_.view(members_, crowd_.member_at(at)), members_[at]);
      const std::string loner = take_outcome(machines_[at].view(loners_[at]), loners_[at]);
      if (member != loner)
        return testing::AssertionFailure()
               << "member " << at << ": " << member << "\nlone: " << loner;
    }
    return testing::AssertionSuccess();
  }

 private:
  Crowd<Subject> crowd_;
  std::vector<Subject> members_;
  std::vector<Subject> loners_;
  std::vector<double> scales_;
  std::vector<Machine<Subject>> machines_;
};

TEST(CrowdProperty, EachMemberHasTheTraceOfALoneMachine) {
  for (std::uint64_t seed = 0; seed < seed_count(60); ++seed) {
    const Features features{.function_guards = seed % 2 == 0,
                            .invoke = seed % 4 == 1,
                            .exact = true,
                            .elapsed = seed % 5 < 2,
                            .typed = seed % 7 < 3,
                            .resume = seed % 7 > 1};
    const RandomChart random = random_chart(seed, features);
    const std::size_t cache_bytes = seed % 10 == 9 ? 4096 : LinkOptions().cache_bytes;
    Twins twins(stepping_program(value_of(load_text(random.xml)), seed, cache_bytes), 8);
    Dice dice(seed);
    for (const Input& input : random_inputs(seed, 60, features)) {
      twins.apply(input, dice);
      if (seed % 3 == 1 && dice.one_in(5)) twins.swap(0, 1 + dice.below(7));
      ASSERT_TRUE(twins.agree()) << "seed " << seed << ", after " << input.text() << '\n'
                                 << random.xml;
    }
  }
}

TEST(CrowdProperty, MoreConfigurationsThanAPartHasMembers) {
  std::string regions;
  std::vector<std::string> events;
  for (int at = 0; at < 13; ++at) {
    events.push_back('t' + std::to_string(at));
    const auto state = [&](const char* name, const char* target) {
      std::ostringstream text;
      text << "<state id='" << name << at << "'><transition event='t" << at << "' target='"
           << target << at << "'/></state>";
      return text.str();
    };
    regions += "<state>" + state("off", "on") + state("on", "off") + "</state>";
  }
  Bindings<Actor> bind;
  bind.on_step("on0", [](Actor& actor, float /*dt*/) { ++actor.count; });
  Crowd<Actor> crowd(value_of(bind.link(chart_of("<parallel>" + regions + "</parallel>"))));
  std::vector<Actor> actors(50);
  for (std::size_t at = 0; at < actors.size(); ++at) crowd.add(actors, at);

  Dice dice(1);
  for (int round = 0; round < 2; ++round) {
    for (int sent = 0; sent < 5000; ++sent) {
      const std::size_t at = dice.below(actors.size());
      const std::size_t region = dice.below(events.size());
      crowd.send(actors, crowd.member_at(at), events[region]);
      if (region == 0) actors[at].flag = !actors[at].flag;
    }
    crowd.step(actors, 0.1);
    for (Actor& actor : actors) EXPECT_EQ(std::exchange(actor.count, 0), actor.flag ? 1 : 0);
  }
}

std::vector<std::string> traces_with_threads(std::uint64_t seed, std::size_t thread_count) {
  Crowd<Subject> crowd(
      stepping_program(value_of(load_text(random_chart(seed, {}).xml)), seed, 1 << 16));
  std::vector<Subject> subjects(2100);
  for (std::size_t at = 0; at < subjects.size(); ++at) {
    subjects[at].questions = at;
    crowd.add(subjects, at);
  }
  for (int frame = 0; frame < 6; ++frame) {
    if (thread_count == 0) crowd.step(subjects, 0.02);
    std::vector<std::thread> threads;
    for (std::size_t first = 0; first < thread_count; ++first)
      threads.emplace_back([&, first] {
        for (std::size_t part = first; part < crowd.parts(); part += thread_count)
          crowd.step_part(subjects, part, 0.02);
      });
    for (std::thread& thread : threads) thread.join();
  }
  std::vector<std::string> traces;
  for (std::size_t at = 0; at < subjects.size(); ++at)
    traces.push_back(take_outcome(crowd.view(subjects, crowd.member_at(at)), subjects[at]));
  return traces;
}

TEST(CrowdThreads, PartsOnTwoThreadsGiveTheResultsOfOne) {
  for (std::uint64_t seed = 0; seed < 4; ++seed)
    EXPECT_EQ(traces_with_threads(seed, 2), traces_with_threads(seed, 0)) << "seed " << seed;
}

}  // namespace
}  // namespace strata::test
