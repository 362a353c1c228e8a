// What must hold of saving and reloading, tried on seeded random charts, for machines and crowds.
#include <functional>
#include <map>
#include <sstream>

#include "saving/ranger.hpp"
#include "strata/save.hpp"
#include "support/random_run.hpp"

namespace strata::test {
namespace {

/// Traces any state that a random chart or an edit of one may have.
Program<Subject> subject_program(const Chart& chart, std::size_t cache_bytes) {
  std::string states;
  for (std::size_t state = 1; state < 64; ++state)
    states += "<state id='" + model::name_of(state) + "'/>";
  static const Bindings<Subject> bind = subject_bindings(
      chart_of(states + "<datamodel>" + model::exact_data + model::typed_data + "</datamodel>"));
  return value_of(
      bind.link(chart, {.log = [](const LogEntry& entry) { ADD_FAILURE() << to_string(entry); },
                        .allow_unused_bindings = true,
                        .cache_bytes = cache_bytes}));
}

struct Loner {
  explicit Loner(const Program<Subject>& program) : runner(program) {}

  Subject& objects() { return subjects[0]; }
  View view(std::size_t /*index*/) { return runner.view(objects()); }
  void apply(const Input& input) { apply_input(input, runner, objects()); }
  void stop() { runner.stop(objects()); }

  std::vector<Subject> subjects{1};
  Machine<Subject> runner;
};

/// Its members take turns at events, and so drift apart.
struct Gang {
  explicit Gang(const Program<Subject>& program) : runner(program) {}

  std::span<Subject> objects() { return subjects; }
  View view(std::size_t index) { return runner.view(subjects, runner.member_at(index)); }
  void apply(const Input& input) {
    const std::size_t index = static_cast<std::size_t>(input.number) % subjects.size();
    const Member member = runner.member_at(index);
    if (input.kind == Input::step) {
      runner.step(subjects, input.dt());
    } else if (!member) {
      runner.add(subjects, index);
    } else if (view(index).status() != MachineStatus::running) {
      runner.remove(subjects, member);
    } else if (input.kind == Input::set) {
      runner.set(subjects, member, input.name, input.value());
    } else if (input.kind == Input::go_to) {
      runner.go_to(subjects, member, input.name);
      runner.set_time_scale(member, input.number * 0.5);
    } else if (input.name == "hit") {
      runner.send(subjects, member, "hit", {{"damage", input.number}});
    } else {
      runner.send(subjects, member, input.name);
    }
  }
  void stop() {
    for (std::size_t index = 0; index < subjects.size(); ++index)
      if (const Member member = runner.member_at(index)) runner.remove(subjects, member);
  }

  std::vector<Subject> subjects{3};
  Crowd<Subject> runner;
};

template <class World>
class SavingProperties : public testing::Test {
 protected:
  static std::string outcome(World& world) {
    std::string all;
    for (std::size_t index = 0; index < world.subjects.size(); ++index)
      all += take_outcome(world.view(index), world.subjects[index]) + '\n';
    return all + std::to_string(state_hash(world.runner));
  }

  /// A run that `interrupt(world, chart, a new world)` breaks into goes as one that nothing does.
  static void goes_on_unchanged(std::uint64_t first_seed,
                                const std::function<void(World&, const Chart&, World)>& interrupt) {
    for (std::uint64_t seed = first_seed; seed < first_seed + seed_count(12) && !HasFailure();
         ++seed) {
      const std::string xml = random_chart(seed, every_feature).xml;
      SCOPED_TRACE("seed " + std::to_string(seed) + '\n' + xml);
      const Chart chart = value_of(load_text(xml));
      const std::vector programs{subject_program(chart, 1 << 20), subject_program(chart, 0),
                                 subject_program(chart, 4096)};
      World steady(subject_program(chart, 1 << 20));  // so that both have seed 0
      World broken(programs[0]);
      Dice dice(seed);
      for (const Input& input : random_inputs(seed, 70, every_feature)) {
        if (dice.one_in(7)) interrupt(broken, chart, World(dice.pick(programs)));
        steady.apply(input);
        broken.apply(input);
        ASSERT_EQ(outcome(broken), outcome(steady)) << input.text();
      }
    }
  }
};

using Worlds = testing::Types<Loner, Gang>;
TYPED_TEST_SUITE(SavingProperties, Worlds, );

TYPED_TEST(SavingProperties, ResumingFromASnapshotGivesTheSameTrace) {
  this->goes_on_unchanged(0, [](TypeParam& world, const Chart&, TypeParam other) {
    Bytes bytes;
    snapshot(world.runner, bytes);
    for (const Input& input : random_inputs(bytes.size(), 12)) other.apply(input);
    other.subjects = world.subjects;
    ASSERT_EQ(restore(other.runner, other.objects(), bytes), Outcome::ok);
    world = std::move(other);
  });
}

TYPED_TEST(SavingProperties, ResumingFromASaveGivesTheSameTrace) {
  this->goes_on_unchanged(100, [](TypeParam& world, const Chart&, TypeParam other) {
    const std::string text = value_of(save_to_text(world.runner, world.objects()));
    for (std::size_t index = 0; index < world.subjects.size(); ++index) {
      other.subjects[index].questions = world.subjects[index].questions;
      if (world.view(index).status() == MachineStatus::stopped)
        other.subjects[index] = world.subjects[index];
    }
    ASSERT_EQ(load_from_text(other.runner, other.objects(), text).report(), "") << text;
    world = std::move(other);
  });
}

TYPED_TEST(SavingProperties, ReloadingAnUnchangedChartChangesNothing) {
  this->goes_on_unchanged(200, [](TypeParam& world, const Chart& chart, TypeParam) {
    const auto result = reload(world.runner, world.objects(), chart);
    ASSERT_TRUE(result);
    ASSERT_THAT(result.report(), testing::Not(HasSubstr("not-kept")));
  });
}

/// Swaps the names of two states, renames one, or changes a kind; or else takes another chart,
/// which moves nearly every state.
std::string randomly_edited(const std::string& xml, Dice& dice) {
  const auto rename = [](std::string text, const std::string& from, const std::string& to) {
    for (const char* end : {"\"", "'", " "})
      if (const std::string word = from + end; text.find(word) != std::string::npos)
        text = edited(text, word, std::string(to).append(end));
    return text;
  };
  const std::string one = model::name_of(1 + dice.below(8));
  const std::string other = model::name_of(1 + dice.below(12));
  switch (dice.below(4)) {
    case 0:
      return rename(rename(rename(xml, one, "swapped"), other, one), "swapped", other);
    case 1:
      return rename(xml, one, model::name_of(50 + dice.below(10)));
    case 2:
      return rename(rename(rename(xml, "<parallel", "<state"), "\"deep", "\"shallow"), "10ms",
                    "40ms");
    default:
      return random_chart(dice.below(1000)).xml;
  }
}

void expect_legal(const View& view) {
  const Chart& chart = view.chart();
  std::vector<Index> regions(chart.state_count());
  std::vector<Index> active(chart.state_count());
  for (Index state = 1; state < chart.state_count(); ++state) {
    regions[chart.state_info(state).parent] += chart.state_info(state).is_history() ? 0U : 1U;
    active[chart.state_info(state).parent] += view.active_at(state) ? 1U : 0U;
  }
  for (Index state = 0; state < chart.state_count(); ++state) {
    const Index wanted = chart.state_info(state).kind == StateKind::compound ? 1 : regions[state];
    EXPECT_EQ(active[state], view.active_at(state) ? wanted : 0) << chart.state_info(state).name;
  }
}

void expect_balanced(const std::string& trace) {
  std::map<std::string, bool> entered;
  std::istringstream words(trace);
  for (std::string word; words >> word;)
    if (word[0] == '+' || word[0] == '-') {
      ASSERT_NE(std::exchange(entered[word.substr(1)], word[0] == '+'), word[0] == '+') << word;
    }
  EXPECT_THAT(entered, testing::Each(testing::Pair(testing::_, false)));
}

TYPED_TEST(SavingProperties, ReloadingAnEditedChartLeavesItLegalAndBalanced) {
  int reloads = 0;
  for (std::uint64_t seed = 300; seed < 312 && !this->HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::string xml = random_chart(seed).xml;
    TypeParam world(subject_program(value_of(load_text(xml)), seed % 2 == 0 ? 0 : 1U << 20));
    Dice dice(seed);
    for (const Input& input : random_inputs(seed, 60)) {
      world.apply(input);
      if (!dice.one_in(8)) continue;
      std::string next = randomly_edited(xml, dice);
      if (next.find("<parallel") == std::string::npos &&
          next.find("</parallel") != std::string::npos)
        next = edited(next, "</parallel", "</state");
      if (!reload(world.runner, world.objects(), load_text(next))) continue;
      ++reloads;
      xml = next;
      for (std::size_t index = 0; index < world.subjects.size(); ++index)
        expect_legal(world.view(index));
      Bytes bytes;  // restoring checks the history too
      snapshot(world.runner, bytes);
      const Program<Subject> uncached = subject_program(world.view(0).chart(), 0);
      TypeParam copy(uncached);
      EXPECT_EQ(restore(copy.runner, copy.objects(), bytes), Outcome::ok);
    }
    world.stop();
    for (Subject& subject : world.subjects) expect_balanced(subject.trace.take());
  }
  EXPECT_GT(reloads, 50);
}

}  // namespace
}  // namespace strata::test
