#include "analysis/search/bug_reports.hpp"

#include <algorithm>
#include <set>

#include "chart/walk.hpp"

namespace strata::detail::analysis::inline search {
namespace {

/// "'a', 'b' and 'c'", or the first few.
std::string listed(const std::vector<std::string_view>& names) {
  constexpr std::size_t most = 4;
  std::string text;
  for (std::size_t at = 0; at < std::min(names.size(), most); ++at)
    text += join(at == 0 ? "" : at + 1 == names.size() ? " and " : ", ", "'", names[at], "'");
  return names.size() > most ? text + " and more" : text;
}

// Whoever reads a counterexample asks first whether their game would ever do that.
std::string what_the_game_does(const SearchContext& context, const Scenario& scenario) {
  const ChartData& chart = context.chart;
  std::set<std::string_view> written;
  for_each_write(chart,
                 [&](const Variable& variable, Place /*place*/) { written.insert(variable.name); });
  std::vector<std::string_view> constants;
  std::vector<std::string_view> variables;
  std::vector<std::string_view> events;
  std::vector<std::string_view> own_events;
  for (const Command& command : scenario) {
    const std::string_view name = command.subject;
    if ((command.kind != CommandKind::set && command.kind != CommandKind::send) ||
        name.starts_with("done."))
      continue;
    auto& list = command.kind == CommandKind::set ? (written.contains(name) ? variables : constants)
                 : context.usage.is_own[chart.closest_event(name)] ? own_events
                                                                   : events;
    if (std::find(list.begin(), list.end(), name) == list.end()) list.push_back(name);
  }
  std::string text;
  const auto add = [&](std::string_view verb, const std::vector<std::string_view>& names,
                       std::string_view cure) {
    if (!names.empty())
      text += join(text.empty() ? ". This needs the game to " : ", and to ", verb, listed(names),
                   " (", cure, " rules that out)");
  };
  add("write ", variables, "game:kind=\"private\"");
  add("write ", constants, "game:kind=\"constant\"");
  add("send ", own_events.empty() ? events : own_events,
      "game:kind=\"private\" on its <game:event>");
  return text;
}

std::string describe(const ChartData& chart, const std::vector<Index>& waiting) {
  std::vector<std::string_view> names;
  names.reserve(waiting.size());
  for (const Index state : waiting) names.push_back(chart.states[state].name);
  return join(listed(names),
              " can wait for each other for ever; give one a way out that does not "
              "need the other, or keep them from being entered together");
}

}  // namespace

std::string describe(const ChartData& chart, const Loop& loop) {
  constexpr std::size_t most_names = 8;
  const auto source = [&](std::size_t position) -> const std::string& {
    return chart.states[chart.transitions[loop.transitions[position]].source].name;
  };
  std::string text = "the chart can go round ";
  for (std::size_t position = 0; position < std::min(loop.transitions.size(), most_names);
       ++position)
    text += source(position) + " -> ";
  if (loop.transitions.size() > most_names) text += "... -> ";
  const auto is_guarded = [&](Index transition) {
    return !chart.transitions[transition].cond.empty();
  };
  return join(
      text, source(0), " without ever coming to rest; ",
      loop.certain || std::none_of(loop.transitions.begin(), loop.transitions.end(), is_guarded)
          ? "make one of these transitions wait for the game, or narrow its condition"
          : "make sure that the conditions on the way cannot all hold at once");
}

void report_bug(const SearchContext& context, const Bug& bug, const Counterexample& found,
                Findings& findings) {
  const ChartData& chart = context.chart;
  Place place = chart.place;
  std::string code = "eventless-loop";
  std::string message = "the chart can run away: " + found.complaint;
  if (bug.kind == Bug::invariant) {
    place = chart.invariants[bug.index].place;
    code = "broken-invariant";
    message =
        "the chart can come to rest with this invariant false; guard against the way there, or "
        "weaken it";
  } else if (bug.kind == Bug::deadlock) {
    place = chart.states[bug.index].place;
    code = "deadlock";
    message = describe(chart, found.waiting);
  } else if (bug.index != no_index) {
    place = chart.transitions[bug.index].place;
    message = describe(chart, found.loop);
  }

  std::vector<std::string> lines;
  lines.reserve(found.scenario.size());
  for (const Command& command : found.scenario) lines.push_back(to_string(command));
  if (lines.empty()) {
    message.insert(0, "as it starts, ");
    lines.emplace_back("step 0s");
  }
  // The parent of an inline child may never send it what the scenario does.
  if (chart.is_inline) return findings.warn(place, std::move(code), std::move(message));
  findings.add(place, bug.kind == Bug::deadlock ? Severity::warning : Severity::error,
               std::move(code), message + what_the_game_does(context, found.scenario),
               std::move(lines));
}

}  // namespace strata::detail::analysis::inline search
