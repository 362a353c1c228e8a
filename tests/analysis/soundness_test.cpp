// Nothing that a run reaches may be reported as out of reach.
#include <set>

#include "analysis/findings.hpp"
#include "support/random_run.hpp"

namespace strata::test {
namespace {

constexpr std::uint64_t seeds = 20;

/// Fails on seeing anything that the findings say cannot happen.
class Contradictor final : public Observer {
 public:
  explicit Contradictor(const std::vector<Diagnostic>& findings) {
    for (const Diagnostic& found : findings) claims_.emplace(found.code, found.line, found.column);
  }

 private:
  void on_enter(const View& machine, Index state) override {
    deny("unreachable-state", machine, machine.chart().state_info(state).place);
  }

  void on_transition(const View& machine, Index transition) override {
    const TransitionInfo& info = machine.chart().transition_info(transition);
    for (const char* code : {"dead-transition", "shadowed-transition", "impossible-guard"})
      deny(code, machine, info.place);
  }

  void on_return(const View& machine) override {
    for (const Index state : active_)
      if (!machine.active_at(state))
        deny("stuck-state", machine, machine.chart().state_info(state).place);
    active_.clear();
    for (Index state = 1; state < machine.chart().state_count(); ++state)
      if (machine.status() == MachineStatus::running && machine.active_at(state))
        active_.push_back(state);
  }

  void deny(const std::string& code, const View& machine, Place place) const {
    const Diagnostic at = machine.chart().diagnose(place, Severity::warning, code, "it happened");
    EXPECT_FALSE(claims_.contains({code, at.line, at.column})) << to_string(at);
  }

  std::set<std::tuple<std::string, std::uint32_t, std::uint32_t>> claims_;
  std::vector<Index> active_;
};

/// Returns how many findings it put to the test.
std::size_t try_to_contradict(std::uint64_t seed, const Features& features, std::size_t bound) {
  const std::string xml = random_chart(seed, features).xml;
  SCOPED_TRACE("seed " + std::to_string(seed) + '\n' + xml);
  const Chart chart = value_of(load_text(xml));
  const std::vector<Diagnostic> findings = validate(chart, {.search_bound = bound});

  Contradictor contradictor(findings);
  Machine<Subject> machine(
      value_of(subject_bindings(chart).link(chart, {.log = [](const LogEntry&) {}})));
  machine.observe(contradictor);
  Subject subject;
  for (const Input& input : random_inputs(seed, 150, features))
    apply_input(input, machine, subject);
  return findings.size();
}

// `ask` changes its answer within a step, which the search takes no function to do.
TEST(Soundness, OnRandomCharts) {
  std::size_t findings = 0;
  for (std::uint64_t seed = 0; seed < seeds && !HasFailure(); ++seed)
    findings += try_to_contradict(
        seed, {.states = 8 + static_cast<std::size_t>(seed % 16), .function_guards = false}, 5'000);
  EXPECT_GT(findings, 40U);
}

// Regions that share no variable or raised event are searched apart, with stubs for the others.
TEST(Soundness, OnRandomChartsWithLooselyCoupledRegions) {
  const Features loose{.states = 30,
                       .variable_guards = false,
                       .function_guards = false,
                       .raise = false,
                       .assign = false,
                       .send = false};
  std::size_t findings = 0;
  for (std::uint64_t seed = 0; seed < seeds && !HasFailure(); ++seed)
    findings += try_to_contradict(seed, loose, 5'000);
  EXPECT_GT(findings, 40U);
}

}  // namespace
}  // namespace strata::test
