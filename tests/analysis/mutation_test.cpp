// Makes one small mistake after another in our own charts, and compares the validator's verdicts
// with what long random runs see. docs/diagnostics.md quotes the totals that it prints.
#include <algorithm>
#include <filesystem>
#include <iostream>
#include <set>

#include "analysis/findings.hpp"
#include "support/files.hpp"
#include "support/random_run.hpp"

namespace strata::test {
namespace {

/// Every text that one mistake makes of a chart.
std::vector<std::string> mutants_of(const std::string& text, const Chart& chart, Dice& dice) {
  std::vector<std::string> mutants;
  const auto each = [&](std::string_view mark, const auto& change) {
    for (auto at = text.find(mark); at != std::string::npos; at = text.find(mark, at + 1))
      change(at + mark.size(), mutants.emplace_back(text));
  };
  each("<transition ", [](std::size_t at, std::string& mutant) {
    std::size_t end = mutant.find_first_of("\"/>", at);
    while (mutant[end] == '"') end = mutant.find_first_of("\"/>", mutant.find('"', end + 1) + 1);
    end = mutant.find('>', mutant[end] == '/' ? end : mutant.find("</transition", end));
    const std::size_t start = mutant.rfind('<', at);
    mutant.erase(start, end + 1 - start);
  });
  each(" target=\"", [&](std::size_t at, std::string& mutant) {
    const auto state = static_cast<Index>(1 + dice.below(chart.state_count() - 1));
    mutant.replace(at, mutant.find('"', at) - at, chart.state_info(state).name);
  });
  each(" event=\"", [](std::size_t at, std::string& mutant) { mutant.insert(at, 1, mutant[at]); });
  for (const auto& flip : {std::pair<std::string_view, std::string_view>{" > ", " &lt;= "},
                           {" >= ", " &lt; "},
                           {" &lt; ", " >= "},
                           {" &lt;= ", " > "},
                           {" == ", " != "}})
    each(flip.first, [&](std::size_t at, std::string& mutant) {
      mutant.replace(at - flip.first.size(), flip.first.size(), flip.second);
    });
  std::erase(mutants, text);
  return mutants;
}

/// Plays a chart as a game might, and notes what happens. It shares no code with the search.
class Player final : public Observer {
 public:
  Player(const Chart& chart, std::uint64_t runs) : chart_(chart) {
    for (std::uint64_t run = 0; run < runs && !broke; ++run) {
      Simulation game = value_of(Simulation::create(chart, {.seed = run}));
      game.observe(*this);
      note(game.start());
      for (int move = 0; move < 200 && !broke; ++move) note(game.execute(next_command()));
    }
  }

  bool contradicts(const Diagnostic& found) const {
    return disproved_.contains({found.code, found.file, found.line, found.column});
  }

  bool broke = false;  // it ran away, or broke an invariant
  std::set<std::string> entered;

 private:
  void note(const Report& report) {
    broke |= report.ending == Ending::runaway || report.ending == Ending::invariant;
  }

  std::string any_value(Type type) {
    if (const EnumInfo* const named = chart_.enum_of(type))
      return "'" + dice_.pick(named->values) + "'";
    if (type == Type::boolean) return dice_.one_in(2) ? "true" : "false";
    if (type == Type::string) return "'text'";
    return std::to_string(dice_.pick<int>({-500, -1, 0, 1, 1, 2, 3, 5, 10, 50, 500}));
  }

  // The simulation refuses what the game may not do, such as to write what is private.
  std::string next_command() {
    const auto any = [&](Index count) { return static_cast<Index>(dice_.below(count)); };
    const std::size_t roll = dice_.below(8);
    if (roll < 3) {
      const EventInfo& event = chart_.event_info(any(chart_.event_count()));
      if (event.name.empty() || event.name.starts_with("done.")) return "step 0s";
      std::string line = "send " + event.name;
      for (const Parameter& field : event.parameters)
        line.append(" ").append(field.name).append("=").append(any_value(field.type));
      return line;
    }
    if (roll < 5 && chart_.variable_count() > 0) {
      const VariableInfo& variable = chart_.variable_info(any(chart_.variable_count()));
      return "set " + variable.name + " = " + any_value(variable.type);
    }
    if (roll == 5 && chart_.function_count() > 0) {
      const FunctionInfo& function = chart_.function_info(any(chart_.function_count()));
      return "set " + function.name + "() = " + any_value(function.result);
    }
    return dice_.pick<std::string>({"step 16ms", "step 100ms", "step 500ms", "step 3s"});
  }

  void disprove(const char* code, Place place) {
    const Diagnostic at = chart_.diagnose(place, Severity::warning, code, "");
    disproved_.emplace(code, at.file, at.line, at.column);
  }

  void on_enter(const View& /*machine*/, Index state) override {
    if (entered.insert(chart_.state_info(state).name).second)
      disprove("unreachable-state", chart_.state_info(state).place);
  }

  void on_transition(const View& /*machine*/, Index transition) override {
    if (!taken_.insert(transition).second) return;
    for (const char* code : {"dead-transition", "shadowed-transition", "impossible-guard"})
      disprove(code, chart_.transition_info(transition).place);
  }

  Chart chart_;
  Dice dice_{1};
  std::set<Index> taken_;
  std::set<std::tuple<std::string, std::string, std::uint32_t, std::uint32_t>> disproved_;
};

struct Tally {
  std::size_t mutants = 0;
  std::size_t refused = 0;  // by the loader
  std::size_t buggy = 0;    // by the runs
  std::size_t missed = 0;
  std::size_t reported = 0;
  std::size_t false_alarms = 0;
};

void judge(const Chart& mutant, const Player& original, Tally& tally) {
  std::vector<Diagnostic> findings = validate(mutant);
  std::erase_if(findings, [](const Diagnostic& found) { return found.severity == Severity::note; });
  const auto is_buggy = [&](const Player& player) {
    return player.broke || !std::includes(player.entered.begin(), player.entered.end(),
                                          original.entered.begin(), original.entered.end());
  };
  // A state that is merely hard to reach gets more runs.
  const Player player(mutant, 50);
  const bool buggy = is_buggy(player) && (!findings.empty() || is_buggy(Player(mutant, 2'000)));
  const bool is_false = std::any_of(findings.begin(), findings.end(), [&](const Diagnostic& found) {
    if (found.severity != Severity::error || found.file != mutant.sources()[0].name)
      return player.contradicts(found);
    return replay(mutant, found.scenario) == Ending::ok;
  });
  EXPECT_FALSE(is_false) << to_string(findings);
  if (buggy && findings.empty()) std::cout << "missed:\n" << mutant.sources()[0].text;
  tally.buggy += buggy ? 1U : 0U;
  tally.missed += buggy && findings.empty() ? 1U : 0U;
  tally.reported += findings.empty() ? 0U : 1U;
  tally.false_alarms += is_false ? 1U : 0U;
}

// One mutant in forty is tried, and all of them under STRATA_EFFORT=40.
TEST(Mutants, GetTheVerdictsOfRandomRuns) {
  std::set<std::filesystem::path> files;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(STRATA_SOURCE_DIR "/charts"))
    if (entry.path().extension() == ".scxml") files.insert(entry.path());
  Tally tally;
  Dice dice(1);
  for (const std::filesystem::path& file : files) {
    const std::string path = file.generic_string();
    const Chart chart = value_of(load_file(path));
    if (chart.data_model() != DataModel::game) continue;
    const Player original(chart, 50);
    EXPECT_FALSE(original.broke) << path;
    for (const std::string& text : mutants_of(file_contents(path), chart, dice)) {
      if (dice.below(40) >= seed_count(1)) continue;
      SCOPED_TRACE(text);
      const Result<Chart> mutant =
          load_text(text, path, {.resolver = folder_resolver(file.parent_path().generic_string())});
      ++tally.mutants;
      if (mutant)
        judge(*mutant, original, tally);
      else
        ++tally.refused;
    }
  }
  std::cout << tally.mutants << " mutants, " << tally.refused << " refused by the loader, "
            << tally.buggy << " buggy in runs, of which " << tally.missed << " missed; "
            << tally.reported << " reported, of which " << tally.false_alarms << " falsely\n";
  EXPECT_GT(tally.buggy, 0U);
  EXPECT_LE(tally.missed * 10, tally.buggy);
}

}  // namespace
}  // namespace strata::test
