// Runs each example of docs/diagnostics.md, and checks that it gives the code that it stands under.
#include <functional>
#include <sstream>

#include "analysis/findings.hpp"
#include "strata/crowd.hpp"
#include "strata/recorder.hpp"
#include "strata/save.hpp"
#include "support/process.hpp"
#include "support/scripts.hpp"

namespace strata::test {
namespace {

struct Manual {
  std::string host;                                           // the chart that fragments go into
  std::vector<std::pair<std::string, std::string>> examples;  // a code and its example
};

std::string between_ticks(const std::string& line, std::size_t from) {
  const std::size_t begin = line.find('`', from) + 1;
  return line.substr(begin, line.find('`', begin) - begin);
}

Manual read_manual() {
  Manual manual;
  std::istringstream page(file_contents(STRATA_SOURCE_DIR "/docs/diagnostics.md"));
  std::string heading;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("| `"))
      manual.examples.emplace_back(between_ticks(line, 0), between_ticks(line, line.rfind(" | `")));
    if (line.starts_with("### `")) heading = between_ticks(line, 0);
    if (line != "```xml") continue;
    std::string& block =
        heading.empty() ? manual.host : manual.examples.emplace_back(heading, "").second;
    while (std::getline(page, line) && line != "```") block += line + '\n';
  }
  return manual;
}

std::string document_for(const Manual& manual, const std::string& example) {
  if (example.starts_with("<scxml") || example.starts_with("<?xml")) return example;
  const bool declares = example.starts_with("<data") || example.starts_with("<game:e") ||
                        example.starts_with("<game:function");
  std::string document = manual.host;
  return document.insert(document.find(declares ? "<!-- a decl" : "<!-- anything"), example);
}

const std::string swing = scxml(
    R"(<datamodel><data id="windup" expr="1"/><game:event name="swung"/></datamodel><state/>)");

struct Player {
  int hp = 0;
  int coins = 0;
  const int max_hp = 0;
  float speed = 0;
  enum class Mood : std::uint8_t { calm } mood{};
  std::function<void()> on_land;
};

/// Takes a chart through loading, validation, linking and starting, and notes each code on the way.
struct Game {
  Game() {
    bind.variable("coins", &Player::coins);
    bind.function("play", [](Player&, std::string_view) {});
    bind.on_enter("Jump", [](Player& self) {
      if (self.on_land) self.on_land();
    });
    options.log = [this](const LogEntry& entry) { said += to_string(entry) + '\n'; };
  }

  std::optional<Program<Player>> link(const std::string& document) {
    const Resolver itself = [document](std::string_view name, std::string_view /*from*/) {
      if (name == "swing.scxml") return Asset{"swing.scxml", swing};
      return name == "chart.scxml" ? Asset{"chart.scxml", document}
                                   : Asset{.error = "no such file"};
    };
    const Result<Chart> chart = load_text(document, "chart.scxml", {itself});
    said += chart.report();
    if (!chart) return std::nullopt;
    said += to_string(validate(*chart, {.scripts = script_engine()}));
    if (chart->variable("mood")) bind.variable("mood", &Player::mood);
    const Result<Program<Player>> linked = bind.link(*chart, options);
    said += linked.report();
    return linked ? std::optional(*linked) : std::nullopt;
  }

  Bindings<Player> bind;
  LinkOptions options;
  Player player;
  std::string said;
};

std::string without_spaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

/// Each C++ example is compiled here, and is run when the page has the same text.
std::string run_cpp(const Manual& manual, const std::string& example) {
  Game game;
  Bindings<Player>& bind = game.bind;
  LinkOptions& options = game.options;
  Player& player = game.player;
  const std::vector<std::string_view> states_of_an_older_chart{"Crawl"};
#define EXAMPLE(...)                                             \
  if (without_spaces(example) == without_spaces(#__VA_ARGS__)) { \
    __VA_ARGS__;                                                 \
  }
  EXAMPLE(bind.variable("health", &Player::hp))
  EXAMPLE(bind.variable("hp", &Player::speed))
  EXAMPLE(bind.variable("hp", &Player::hp).variable("hp", &Player::hp))
  EXAMPLE(bind.variable("hp", &Player::max_hp))
  EXAMPLE(options.manifest.states = states_of_an_older_chart)
  const std::optional<Program<Player>> linked =
      game.link(document_for(manual, "<onexit><script>hp = 3</script></onexit>"));
  if (!linked) return game.said;

  const Program<Player>& program = *linked;
  const Chart other_chart = value_of(load_text(manual.host));
  Crowd<Player> crowd(program);
  std::vector<Player> players(1);
  Machine<Player> machine(program);
  machine.start(player);
  EXAMPLE(Machine<Player>(program).step(player, 0.1))
  EXAMPLE(machine.start(player))
  EXAMPLE(player.on_land =
              [&] {
                machine.stop(player);
                machine.set(player, "hp", 1);
              };
          machine.send(player, "land"))
  EXAMPLE(player.on_land = [&] { machine.step(player, 0.1); }; machine.send(player, "land"))
  EXAMPLE(machine.step(player, -1.0))
  EXAMPLE(machine.send(player, "hit", {{"damage", "much"}}))
  EXAMPLE(program.event("hti"))
  EXAMPLE(machine.set(player, "hp", 0.5))
  EXAMPLE(machine.set(player, "lives", 9))
  EXAMPLE(Machine<Player> idle(program); while (idle.send(player, "land") != Outcome::refused){})
  EXAMPLE(player.on_land = [&] { machine = Machine<Player>(std::move(machine)); };
          machine.send(player, "land"))
  const Chart hp_without_expr = chart_of(R"(<datamodel><data id="hp" game:type="int"/></datamodel>
      <state id="A"><game:modify location="hp" add="1"/></state>)");
  EXAMPLE(Machine<Player>(
              *Bindings<Player>().variable("hp", &Player::hp).link(hp_without_expr, options))
              .start(player))
  EXAMPLE(crowd.send(players, Member(), "land"))
  EXAMPLE(crowd.add(players, players.size()))
  EXAMPLE(crowd.set_time_scale(crowd.add(players, 0), -1))
  EXAMPLE(crowd.step_part(players, crowd.parts(), 0.1))
  EXAMPLE(Recorder recorder([](std::string_view) { return "disk full"; }, options.log);
          machine.observe(recorder); machine.send(player, "land"); machine.unobserve(recorder))
  EXAMPLE(machine.evaluate(player, *compile_expression(other_chart, "hp")))
  EXAMPLE(auto other = std::move(machine);
          machine.start(player))  // NOLINT(bugprone-use-after-move)
  const auto show = [&](const std::string& report) { game.said += report; };
  const std::string save_of_version_99 = R"({"format": "strata-save", "version": 99})";
  EXAMPLE(std::array<std::byte, 8> few{}; snapshot(machine, few))
  EXAMPLE(restore(machine, player, std::vector<std::byte>(64)))
  EXAMPLE(show(load_from_text(machine, player, "{").report()))
  EXAMPLE(show(load_from_text(machine, player, "{}").report()))
  EXAMPLE(show(load_from_text(machine, player, save_of_version_99).report()))
  EXAMPLE(show(save_to_file(machine, player, ".").report()))
  EXAMPLE(show(reload(machine, player, chart_of("<state id='New'/>")).report()))
#undef EXAMPLE
  return game.said;
}

std::string run_shell(const Manual& manual, const std::string& example) {
  const TempFolder folder;
  folder.write("chart.scxml", manual.host);
  const std::string tools = std::filesystem::path(STRATA_CLI).parent_path();
  const Finished finished =
      run_program({"sh", "-c", "PATH=\"$0:$PATH\"; " + example, tools}, "", folder.path());
  return finished.out + finished.err;
}

std::string run_example(const Manual& manual, const std::string& example) {
  if (example.starts_with('<')) {
    Game game;
    if (const auto program = game.link(document_for(manual, example)))
      Machine<Player>(*program).start(game.player);
    return game.said;
  }
  if (example.find("strata ") != std::string::npos) return run_shell(manual, example);
  if (example.find('.') != std::string::npos || example.find("(machine") != std::string::npos)
    return run_cpp(manual, example);
  Simulation simulation = value_of(Simulation::create(value_of(load_text(manual.host))));
  simulation.start();
  return to_string(simulation.execute(example).diagnostics);
}

TEST(Manual, TheHostChartIsClean) {
  const Manual manual = read_manual();
  EXPECT_EQ(run_example(manual, manual.host), "");
}

TEST(Manual, EachExampleGivesItsCode) {
  const Manual manual = read_manual();
  EXPECT_GT(manual.examples.size(), 80U);
  for (const auto& [code, example] : manual.examples) {
    if (code == "script-syntax" && !script_engine()) continue;
    EXPECT_THAT(run_example(manual, example), HasSubstr('[' + code + "]\n")) << example;
  }
}

}  // namespace
}  // namespace strata::test
