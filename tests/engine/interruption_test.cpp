// Random charts, stopped, restarted, moved and destroyed from callbacks chosen at random.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "engine/counting_memory.hpp"
#include "support/random_run.hpp"

namespace strata::test {
namespace {

/// Checks that entries and exits pair up and nest, whatever the callbacks do.
class Saboteur {
 public:
  Saboteur(std::uint64_t seed, const model::Tree& tree) : dice_(seed), tree_(tree) {}

  void run(const Chart& chart, LinkOptions options, const std::vector<Input>& inputs) {
    options.memory = &memory_;
    const Program<Subject> program = value_of(bindings().link(chart, options));
    for (const Input& input : inputs) {
      if (machine_ == nullptr) machine_ = std::make_unique<Machine<Subject>>(program);
      EXPECT_EQ(apply_input(input, *machine_, subject_), Outcome::ok);
      if (machine_ != nullptr) expect_entered_states_active();
    }
    machine_.reset();
  }

  std::size_t bytes_in_use() const { return memory_.bytes_in_use; }

 private:
  Bindings<Subject> bindings() {
    Bindings<Subject> bind;
    bind.variable("flag", &Subject::flag).variable("count", &Subject::count);
    bind.function("mark", [this](Subject&, int) { interfere(); });
    bind.function("ask", [this](Subject&, int) {
      interfere();
      return dice_.one_in(2);
    });
    for (std::size_t state = 1; state < tree_.states.size(); ++state) {
      if (tree_.states[state].is_history()) continue;
      bind.on_enter(model::name_of(state), [this, state](Subject&) { enter(state); });
      bind.on_exit(model::name_of(state), [this, state](Subject&) { exit(state); });
      bind.on_step(model::name_of(state), [this, state](Subject&, float) {
        EXPECT_TRUE(entered_.contains(state)) << state;
        interfere();
      });
    }
    return bind;
  }

  void enter(std::size_t state) {
    const std::size_t parent = tree_.states[state].parent;
    EXPECT_TRUE(parent == 0 || entered_.contains(parent)) << state;
    EXPECT_TRUE(entered_.insert(state).second) << state;
    interfere();
  }

  void exit(std::size_t state) {
    EXPECT_EQ(entered_.erase(state), 1U) << state;
    for (const std::size_t other : entered_) EXPECT_FALSE(tree_.contains(state, other)) << state;
    interfere();
  }

  void expect_entered_states_active() const {
    const bool running = machine_->status() == MachineStatus::running;
    for (std::size_t state = 1; state < tree_.states.size(); ++state)
      EXPECT_EQ(entered_.contains(state), running && machine_->active(model::name_of(state)))
          << state;
  }

  void interfere() {
    ASSERT_NE(machine_, nullptr) << "a callback ran after the destruction";
    const std::size_t deed = dice_.below(stopping_ > 0 ? 15 : 80);
    if (deed == 0) {
      machine_.reset();
      entered_.clear();
    } else if (deed == 1) {
      machine_ = std::make_unique<Machine<Subject>>(std::move(*machine_));
      machine_->follow(subject_);
    } else if (deed < 5) {
      ++stopping_;
      machine_->stop(subject_);
      --stopping_;
      EXPECT_TRUE(entered_.empty());
      if (deed == 2 && machine_ != nullptr) machine_->start(subject_);
    }
  }

  Dice dice_;
  const model::Tree& tree_;
  CountingMemory memory_;
  Subject subject_;
  std::unique_ptr<Machine<Subject>> machine_;
  std::set<std::size_t> entered_;
  int stopping_ = 0;
};

TEST(Interruption, EntriesAndExitsStillPairUpAndNothingLeaks) {
  for (std::uint64_t seed = 0; seed < 30 && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const RandomChart chart = random_chart(seed);
    Saboteur saboteur(seed, chart.tree);
    saboteur.run(
        value_of(load_text(chart.xml)),
        {.log = [](const LogEntry& entry) { EXPECT_FALSE(entry.is_problem()) << to_string(entry); },
         .trace = seed % 5 == 0,
         .cache_bytes = seed % 2 == 0 ? 0 : LinkOptions().cache_bytes},
        random_inputs(seed, 120));
    EXPECT_EQ(saboteur.bytes_in_use(), 0U);
  }
}

}  // namespace
}  // namespace strata::test
