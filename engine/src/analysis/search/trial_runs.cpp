#include "analysis/search/trial_runs.hpp"

#include <array>
#include <cmath>

#include "base/random.hpp"

namespace strata::detail::analysis::inline search {
namespace {

constexpr std::size_t lines_of_a_run = 300;
constexpr std::size_t most_runs_without_choice = 2;

/// Stands for a game. Each has its own habits.
class Player {
 public:
  Player(const SearchContext& context, const Replayer& replayer, std::uint64_t seed)
      : context_(context),
        chart_(context.chart),
        replayer_(replayer),
        dice_(scramble(seed)),
        repeats_(std::array{0.0, 0.97, 0.5}[seed % 3]),
        writes_(seed >= 6 && seed % 2 == 0) {}

  std::optional<Command> next(const View& machine) {
    if (++lines_ > lines_of_a_run || machine.status() != MachineStatus::running ||
        context_.budget.exhausted())
      return std::nullopt;
    if (lines_ == 1 || roll(dice_) >= repeats_) last_ = choose(machine);
    return last_;
  }

 private:
  std::size_t below(std::size_t count) {
    return static_cast<std::size_t>(roll(dice_) * static_cast<double>(count));
  }

  double number(Type type) {
    const std::vector<double>& known = context_.owned.numbers();
    if (type == Type::boolean || type == Type::string || known.empty())
      return static_cast<double>(below(2));
    const double near = known[below(known.size())] + static_cast<double>(below(3)) - 1;
    return type == Type::real ? near : std::floor(near);
  }

  // What the chart gives itself is left to it, since a bug that needs the game to is less likely.
  std::vector<Index> events_for(const View& machine) {
    std::vector<Index> events;
    for (Index state = 1; state < chart_.states.size();
         state = machine.active_at(state) ? state + 1 : chart_.states[state].end)
      for (Index at = chart_.states[state].first_transition;
           machine.active_at(state) && at < chart_.states[state].end_transition; ++at)
        for (const Index event : chart_.transitions[at].events)
          if (const std::string& name = chart_.events[event].name;
              chart_.is_sendable(event) && !context_.usage.is_own[event] &&
              !name.starts_with("done") && !name.starts_with("error"))
            events.push_back(event);
    return events;
  }

  // Mostly all of it. To stop short of a timer is the way into a window that it closes.
  Duration part_of(Duration wait) {
    const auto quarters = static_cast<std::int64_t>(below(8));
    return quarters >= 4 ? wait : Duration::from_nanoseconds(wait.nanoseconds() / 4 * quarters);
  }

  std::optional<Command> write() {
    const std::size_t pick = below(chart_.declared_variables + chart_.functions.size());
    const bool is_call = pick >= chart_.declared_variables;
    const auto index = static_cast<Index>(is_call ? pick - chart_.declared_variables : pick);
    if (is_call && index >= chart_.functions.size()) return std::nullopt;
    const Type type = is_call ? chart_.functions[index].result : chart_.variables[index].type;
    if (type == Type::none || type == Type::any) return std::nullopt;
    return replayer_.set_command({.op = is_call ? Op::call : Op::variable, .index = index},
                                 number(type));
  }

  Command choose(const View& machine) {
    if (writes_ && below(3) == 0)
      if (std::optional<Command> command = write()) return *std::move(command);
    for (const Invoked& running : machine.invocations())
      if (!running.chart && below(4) == 0)
        return {.kind = CommandKind::finish, .subject = std::string(running.id)};
    const std::vector<Index> events = events_for(machine);
    const Duration wait = machine.next_timer();
    if (events.empty() || below(wait.valid() ? 2 : 12) == 0)
      return {.kind = CommandKind::step, .duration = wait.valid() ? part_of(wait) : Duration()};
    const Index event = events[below(events.size())];
    Command command = replayer_.send_command(event, {});
    for (Argument& field : command.arguments)
      if (const Type type = field.value.value().type(); type < Type::string)
        field.value = Value(type, number(type));
    return command;
  }

  const SearchContext& context_;
  const ChartData& chart_;
  const Replayer& replayer_;
  std::uint64_t dice_;
  double repeats_;  // the chance of doing the same again
  bool writes_;
  std::size_t lines_ = 0;
  Command last_;
};

}  // namespace

void make_trial_runs(SearchContext& context, Replayer& replayer, Counterexamples& counterexamples) {
  std::size_t empty_runs = 0;
  for (std::uint64_t seed = 0; !context.budget.exhausted() && empty_runs < most_runs_without_choice;
       ++seed) {
    Player player(context, replayer, seed);
    Scenario scenario;
    const std::optional<Bug> bug =
        replayer.wander([&](const View& machine) { return player.next(machine); }, scenario);
    empty_runs += scenario.empty() ? 1U : 0U;
    if (!bug) continue;
    if (bug->kind == Bug::invariant) {
      counterexamples.try_emplace(*bug, Counterexample{std::move(scenario)});
      continue;
    }
    const Loop loop{replayer.cycle()};
    if (loop.transitions.empty() || !has_loop(counterexamples, loop))
      counterexamples.try_emplace(*bug,
                                  Counterexample{std::move(scenario), loop, replayer.complaint()});
    return;
  }
}

}  // namespace strata::detail::analysis::inline search
