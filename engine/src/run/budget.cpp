#include "run/budget.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "run/logging.hpp"
#include "run/run.hpp"

namespace strata::detail::inline run {
namespace {

constexpr std::int64_t cycle_begins =
    work_limit - work_limit / 16;  // from here on, transitions are recorded
constexpr std::size_t cycle_shown = 8;

void note_cycle(Run& run, const Plan* plan) {
  auto& cycle = run.root().scratch().cycle;
  if (run.root().budget.note_near_limit(true)) cycle.clear();
  if (plan == nullptr) return;
  for (const Index transition : plan->route->transitions) {
    if (cycle.size() > cycle_shown) return;
    const std::pair taken(&run.chart(), transition);
    if (std::find(cycle.begin(), cycle.end(), taken) == cycle.end()) cycle.push_back(taken);
  }
}

// Names the transitions of the last microsteps, from the first in document order.
void report_cycle(Run& run) {
  auto& cycle = run.root().scratch().cycle;
  const auto earlier = [](const auto& a, const auto& b) { return a.second < b.second; };
  std::rotate(cycle.begin(), std::min_element(cycle.begin(), cycle.end(), earlier), cycle.end());

  std::string why = join("the chart did not come to rest in ", std::to_string(limits::microsteps),
                         " microsteps' worth of work");
  if (cycle.empty()) return run_away(run, why + flood_source(run), nullptr);
  why += "; it repeats ";
  for (std::size_t at = 0; at < std::min(cycle.size(), cycle_shown); ++at) {
    const ChartData& chart = *cycle[at].first;
    const Transition& transition = chart.transitions[cycle[at].second];
    why += join(at == 0 ? "" : ", ", chart.states[transition.source].name);
    for (const Index target : transition.targets) why += " -> " + chart.states[target].name;
    if (!transition.event.empty()) why += join(" on '", transition.event, "'");
  }
  if (cycle.size() > cycle_shown) why += ", ...";
  const bool own = cycle[0].first == &run.chart();
  run_away(run, why, own ? &run.chart().transitions[cycle[0].second].place : nullptr);
}

std::size_t bytes_held(const Instance& session) {
  std::size_t bytes = session.program->layout.initial.size() * sizeof *session.block;
  const Extras* const extras = session.extras;
  if (extras == nullptr) return bytes;
  if (extras->script != nullptr) bytes += extras->script->bytes();
  if (extras->scratch != nullptr) bytes += extras->scratch->text_bytes;
  return bytes + extras->memory.bytes();
}

// Only growth is added up, so that the whole family need be measured only near the limit.
void note_growth(Run& inner) {
  const std::size_t held = bytes_held(*inner.instance);
  const std::size_t before = std::exchange(inner.child->bytes, held);
  if (held <= before) return;
  Run& root = inner.root();
  std::size_t& total = root.extras().children_bytes;
  total += held - before;
  if (total <= limits::machine_bytes) return;
  total = 0;
  for_each_session(*root.instance, [&](const Instance& session) {
    if (&session != root.instance) total += bytes_held(session);
  });
  if (total <= limits::machine_bytes) return;
  const Run& outer = *inner.parent;
  run_away(inner,
           join("invoked charts hold more than the limit of ",
                std::to_string(limits::machine_bytes >> 20), " MiB, and were cancelled; one is '",
                inner.child->id, "' of state '",
                outer.chart().states[outer.chart().invokes[inner.child->invoke].state].name, "'"),
           nullptr);
}

}  // namespace

std::int64_t work_done(Run& run) {
  Run& root = run.root();
  if (&run != &root) run.budget.pass_on_to(root.budget);
  return root.budget.spent();
}

bool count_microstep(Run& run, const Plan* plan) {
  run.budget.spend(microstep_work);
  if (plan != nullptr)
    run.budget.spend(std::ssize(plan->route->exits) + std::ssize(plan->route->entries));
  const std::int64_t done = work_done(run);
  Run& root = run.root();
  if (done <= cycle_begins) {
    root.budget.note_near_limit(false);
  } else if (!run.halted() && !root.budget.ran_away()) [[unlikely]] {
    note_cycle(run, plan);
    if (done > work_limit) report_cycle(run);
  }
  return !root.budget.ran_away();
}

bool count_text(Run& run, std::string_view text, Place place) {
  run.budget.spend(work_of_copying(text.size()));
  // A loop is left to `count_microstep`, which can name it.
  if (work_done(run) <= work_limit + work_limit / 4) return true;
  fail(run, place, "the chart has copied too much text in one call");
  return false;
}

void count_child(Run& inner) {
  work_done(inner);
  if (!inner.parent->halted()) note_growth(inner);
}

}  // namespace strata::detail::inline run
