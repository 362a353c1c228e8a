#include "run/logging.hpp"

#include "base/text.hpp"
#include "run/default_log.hpp"
#include "run/run.hpp"

namespace strata::detail::inline run {
namespace {

void emit(const ProgramData& program, LogEntry& entry, const Place* place) {
  const SourceSet& sources = *program.chart->sources;
  entry.file = sources.sources()[(place == nullptr ? program.chart->place : *place).source].name;
  if (place != nullptr) {
    const LineColumn position = sources.locate(*place);
    entry.line = position.line;
    entry.column = position.column;
  }
  std::string noted;
  if (place != nullptr && entry.is_problem() && sources.use_of(place->source).chart != nullptr)
    entry.value = noted = join(entry.value.text(), sources.note_on_use(*place));
  const LogSink& sink = program.options().log;
  sink ? sink(entry) : log_to_default(entry);
}

}  // namespace

void write_log(Run& run, LogKind kind, std::string_view label, Value value, const Place* place) {
  LogEntry entry{.kind = kind,
                 .label = label,
                 .value = value,
                 .time = Duration::from_nanoseconds(run.instance->now)};
  emit(run.program(), entry, place);
  if (!run.halted()) notify(run.root(), &Observer::on_log, entry);
}

void log_unhandled(Run& run, const PackedEvent& error) {
  const Value cause = error.find(PartKind::error);
  if (!cause.is_text()) return;
  const Place place = place_of(error);
  write_log(run, LogKind::error, error.name(run.chart()), cause, &place);
}

Outcome refuse(const Instance& instance, std::string_view code, std::string_view why) {
  LogEntry entry{.kind = LogKind::misuse,
                 .label = code,
                 .value = why,
                 .time = Duration::from_nanoseconds(instance.now)};
  emit(*instance.program, entry, nullptr);
  return Outcome::refused;
}

void log_unknown_name(const ProgramData& program, const NameTable& names, std::string_view kind,
                      std::string_view name) {
  refuse({.program = &program}, join("unknown-", kind),
         name.empty() ? join("the chart has no ", kind, " of the id that was given")
                      : join("the chart has no ", kind, " '", name, "'", names.suggest(name)));
}

std::string flood_source(const Run& run) {
  std::string text;
  if (run.event()) text = join("; it repeats '", run.event().name(), "'");
  if (run.plan == nullptr) return text;
  const ChartData& chart = run.chart();
  const bool of_transition =
      run.call->stage == Stage::transition && !run.plan->route->transitions.empty();
  const Index state =
      of_transition ? chart.transitions[run.plan->route->transitions[0]].source : run.call->state;
  return join(text, " in state '", chart.states[state].name, "'");
}

void run_away(Run& run, std::string_view why, const Place* place) {
  if (run.root().budget.note_runaway()) write_log(run, LogKind::runaway, "runaway", why, place);
}

}  // namespace strata::detail::inline run
