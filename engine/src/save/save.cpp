// Saving and loading machines and crowds, as text.
#include "strata/save.hpp"

#include "base/text.hpp"
#include "migrate/crowd_transfer.hpp"
#include "migrate/machine_transfer.hpp"
#include "save/json_reader.hpp"
#include "save/json_writer.hpp"
#include "snapshot/state.hpp"

namespace strata::detail::inline save {
namespace {

std::string_view file_of(const ProgramData& program) { return program.handle.sources()[0].name; }

std::vector<Diagnostic> refusal(std::string_view file, std::string_view call, const char* why) {
  return save_error(file, "refused", join(call, " was refused: ", why));
}

Result<std::string> finish_save(SaveDocument document, const ProgramData& program,
                                const StateCapture& capture, std::string members = {}) {
  if (!capture.unsaveable.empty())
    return save_error(file_of(program), "unsaveable-data", why_unsaveable(capture.unsaveable));
  document.chart = program.chart->name;
  for (const State& state : std::span(program.chart->states).subspan(1))
    document.states.push_back(state.name);
  std::string text = to_json(std::move(document), std::move(members));
  if (text.size() <= limits::save_bytes) return text;
  return save_error(file_of(program), "too-large", "the save cannot be made: " + past_the_limit());
}

std::string why_foreign(const SaveDocument& document, const ChartData& chart, bool of_crowd) {
  if (document.crowd.has_value() != of_crowd)
    return of_crowd ? "it is not a save of a crowd" : "it is a save of a crowd, not of a machine";
  if (!document.chart.empty() && !chart.name.empty() && document.chart != chart.name)
    return join("it is a save of the chart '", document.chart, "', not of '", chart.name, "'");
  const auto is_known = [&](const std::string& name) {
    return !name.starts_with('_') && chart.state_names.find(name) != no_index;
  };
  const bool named_alike = !chart.name.empty() && document.chart == chart.name;
  const bool same_states = std::equal(
      document.states.begin(), document.states.end(), chart.states.begin() + 1, chart.states.end(),
      [](const std::string& name, const State& state) { return name == state.name; });
  if (named_alike || same_states ||
      std::any_of(document.states.begin(), document.states.end(), is_known))
    return {};
  return "it is a save of another chart: the two have no state in common";
}

// `apply(const SaveDocument&, TransferNotes&)` replaces the state.
template <class Apply>
Result<Outcome> load_with(const Result<std::string>& text, std::string_view name,
                          const ProgramData& program, bool of_crowd, const Apply& apply) {
  if (!text) return text.diagnostics();
  if (text->size() > limits::save_bytes) return save_error(name, "too-large", past_the_limit());
  const Result<SaveDocument> document = from_json(*text, name);
  if (!document) return document.diagnostics();
  if (document->message) return save_error(name, "foreign-save", "it is a save of a message");
  if (document->machine.has_value() == document->crowd.has_value())
    return save_error(name, "bad-save", "it is damaged: it must hold either /machine or /crowd");
  if (std::string why = why_foreign(*document, *program.chart, of_crowd); !why.empty())
    return save_error(name, "foreign-save", std::move(why));

  TransferNotes notes(name);
  const Outcome outcome = apply(*document, notes);
  if (notes.failed()) return notes.diagnostics("bad-save");
  return {outcome, notes.diagnostics({})};
}

}  // namespace

Result<std::string> save_text(const MachineCore& core, const void* object) {
  if (const char* why = why_unavailable(core)) return refusal(file_of(*core.owner), "saving", why);
  StateCapture capture(Purpose::save);
  return finish_save({.time = Duration::from_nanoseconds(core.instance.now),
                      .machine = capture.take(core.instance, object)},
                     *core.owner, capture);
}

Result<std::string> save_text(const CrowdCore& core, Objects objects) {
  const ProgramData& program = *core.data().program;
  if (const char* why = why_unavailable(core, objects))
    return refusal(file_of(program), "saving", why);
  StateCapture capture(Purpose::save);
  std::string members;
  capture_members(core.data(), objects, capture, [&](NamedMember member) {
    if (members.size() <= limits::save_bytes) append_json(std::move(member), members);
  });
  return finish_save({.time = core.time(), .crowd = capture_crowd(core.data())}, program, capture,
                     std::move(members));
}

Result<Outcome> load_save(MachineCore& core, void* object, const Result<std::string>& text,
                          std::string_view name) {
  if (const char* why = why_unavailable(core)) return refusal(name, "loading", why);
  return load_with(text, name, *core.owner, false,
                   [&](const SaveDocument& saved, TransferNotes& notes) {
                     return load_state(core, object, *saved.machine, saved.time, notes);
                   });
}

Result<Outcome> load_save(CrowdCore& core, Objects objects, const Result<std::string>& text,
                          std::string_view name) {
  if (const char* why = why_unavailable(core)) return refusal(name, "loading", why);
  CrowdData& crowd = core.data();
  return load_with(text, name, *crowd.program, true,
                   [&](const SaveDocument& saved, TransferNotes& notes) {
                     return load_state(crowd, objects, *saved.crowd, saved.time, notes);
                   });
}

}  // namespace strata::detail::inline save
