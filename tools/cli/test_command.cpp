// `strata test`: scenario files as tests.
#include <algorithm>
#include <chrono>
#include <map>
#include <set>

#include "commands.hpp"
#include "console.hpp"
#include "coverage.hpp"
#include "files.hpp"
#include "formats.hpp"
#include "scenario_input.hpp"

namespace strata::cli {
namespace {

constexpr std::size_t most_warnings = 20;

/// Adds to the result, and returns whether the scenario can go on.
bool note(TestResult& result, int status, std::span<const Diagnostic> diagnostics) {
  result.status = status;
  if (status != exit_fine || result.diagnostics.size() < most_warnings)
    result.diagnostics.insert(result.diagnostics.end(), diagnostics.begin(), diagnostics.end());
  return status == exit_fine;
}

bool note(TestResult& result, const Report& report) {
  return note(result, status_of(report.ending), report.diagnostics);
}

void reject(TestResult& result, const Command& command, std::string message) {
  note(result, exit_unusable,
       {{diagnose(command, result.file, 0, "scenario-chart", std::move(message))}});
}

class Tester {
 public:
  explicit Tester(const TestOptions& options) : options_(options) {}

  /// Stops at the first failure, since what follows would only echo it.
  void run(TestResult& result) {
    ScenarioInput input(result.file);
    inputs_.insert(result.file);
    const Result<Command> first = input.next().value_or(Command{});
    if (!first) {
      note(result, exit_unusable, first.diagnostics());
    } else if (first->kind != CommandKind::chart) {
      reject(result, *first, "a test must begin by naming its chart, as in `chart player.scxml`");
    } else if (const Chart* chart = load(*first, result)) {
      play(*chart, input, result);
    }
  }

  const Coverage& coverage() const { return coverage_; }
  /// Whether a scenario, a chart or a save was read from this file.
  bool has_read(const std::string& path) const {
    return std::any_of(inputs_.begin(), inputs_.end(),
                       [&](const std::string& input) { return is_same_file(input, path); });
  }

 private:
  void note_sources(const Chart& chart) {
    for (const Source& source : chart.sources()) inputs_.insert(source.name);
  }

  // Each chart is loaded once, and its warnings shown once.
  const Chart* load(const Command& command, TestResult& result) {
    const std::string path = path_from_scenario(result.file, command.subject);
    if (const auto known = charts_.find(identity_of(path)); known != charts_.end())
      return &known->second;
    const Result<Chart> chart = load_file(path, load_options(options_.loading));
    inputs_.insert(path);
    for (const Diagnostic& found : chart.diagnostics()) inputs_.insert(found.file);
    if (!note(result, status_of(chart.diagnostics()), chart.diagnostics())) return nullptr;
    note_sources(*chart);
    coverage_.track(*chart);
    return &charts_.emplace(identity_of(path), *chart).first->second;
  }

  void play(const Chart& chart, ScenarioInput& input, TestResult& result) {
    Result<Simulation> simulation =
        Simulation::create(chart, {.file = result.file,
                                   .seed = options_.seed,
                                   .scripts = script_engine(),
                                   .load = load_options(options_.loading)});
    if (!note(result, status_of(simulation.diagnostics()), simulation.diagnostics())) return;
    if (options_.coverage) simulation->observe(coverage_);
    for (bool going = input.gives_start_values() || note(result, simulation->start()); going;) {
      const std::optional<Result<Command>> command = input.next();
      if (!command) return;
      if (*command && (*command)->kind == CommandKind::chart)
        return reject(result, **command, "a test has one chart; `reload` moves it onto another");
      going = *command ? note(result, simulation->execute(**command))
                       : note(result, exit_unusable, command->diagnostics());
      if (*command &&
          ((*command)->kind == CommandKind::load || (*command)->kind == CommandKind::reload)) {
        inputs_.insert(path_from_scenario(result.file, (*command)->subject));
        note_sources(simulation->view().chart());
      }
    }
  }

  const TestOptions& options_;
  std::map<std::string, Chart> charts_;
  Coverage coverage_;
  std::set<std::string> inputs_;
};

}  // namespace

int test(const TestOptions& options) {
  const FoundFiles found = find_files(options.paths, ".scenario");
  if (found.files.empty()) return found.status;

  Tester tester(options);
  std::vector<TestResult> results;
  int status = found.status;
  std::size_t passed = 0;
  for (const std::string& file : found.files) {
    TestResult& result = results.emplace_back(TestResult{.file = file});
    const auto began = std::chrono::steady_clock::now();
    tester.run(result);
    result.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    const bool fine = result.status == exit_fine;
    print(styled(stdout, fine ? Style::green : Style::red, fine ? "PASS " : "FAIL ") +
          printable(file) + '\n' + styled(stdout, result.diagnostics));
    passed += fine ? 1 : 0;
    status = std::max(status, result.status);
  }

  if (options.coverage) print('\n' + tester.coverage().summary());
  print('\n' + std::to_string(passed) + " passed, " + std::to_string(results.size() - passed) +
        " failed\n");
  if (options.junit.empty()) return status;
  if (tester.has_read(options.junit))
    return refuse("'" + options.junit +
                  "' is an input of the tests; name another file for --junit");
  return std::max(status, write_output(options.junit, to_junit(results)));
}

}  // namespace strata::cli
