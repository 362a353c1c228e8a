// Loading and reloading one machine.
#include <type_traits>

#include "chart/text.hpp"
#include "runtime/operations.hpp"
#include "snapshot/draft.hpp"
#include "strata/reload.hpp"

namespace strata::detail {
namespace {

// Swaps the running machine with `next`, which keeps the old program alive until the call ends.
// A callback may have moved the machine, so its Core is found through the run.
void take_place(Run& run, Core& next) {
  static_assert(std::is_standard_layout_v<Core> && offsetof(Core, instance) == 0);
  Core& core = *reinterpret_cast<Core*>(run.instance);
  pass_observers(core.instance, next.instance);
  std::swap(core.instance, next.instance);
  std::swap(core.instance.run, next.instance.run);
  std::swap(core.owner, next.owner);
}

}  // namespace

Outcome load_image(Core& core, void* object, const Image& image, Duration time, Notes& notes) {
  Core next(core.owner);
  next.instance.now = time.nanoseconds();
  const Arrival arrival = draft(image, next, Purpose::save, notes);
  if (notes.failed()) return Outcome::refused;
  return perform(core.instance, object, [&](Run& run) {
    take_place(run, next);
    arrive(run, arrival, notes);
  });
}

Result<AnyProgram> relink(const ProgramData& program, const Result<Chart>& chart) {
  if (!chart) return chart.diagnostics();
  const auto linkage = std::make_shared<Linkage>(*program.linkage);
  linkage->root = *chart;
  linkage->options.allow_unused_bindings = true;
  linkage->options.manifest = {};  // it lists every name, so it would forbid any renaming
  const Result<AnyProgram> linked = Family::link(*chart, linkage);
  std::vector<Diagnostic> all = chart.diagnostics();
  all.insert(all.end(), linked.diagnostics().begin(), linked.diagnostics().end());
  if (!linked) return all;
  return {*linked, std::move(all)};
}

Result<AnyProgram> reload(Core& core, void* object, const Result<AnyProgram>& program) {
  if (!program) return program;
  Camera camera(Purpose::reload);
  Notes notes(program->chart().sources()[0].name);
  if (const char* why = obstacle(core)) notes.fail(join("reload was refused: ", why));
  if (notes.failed() || would_fail(core.instance, object, program->shared_data(), notes))
    return report_reload(program, camera, notes);

  Core next(program->shared_data());
  next.instance.now = core.instance.now;
  perform(core.instance, object, [&](Run& run) {
    Image image = camera.capture(*run.instance, run.object);
    const bool departed = depart(run, image, *next.owner);
    if (run.grave != nullptr) return;
    if (departed) recapture(image, camera, *run.instance, run.object);
    const Arrival arrival = draft(image, next, Purpose::reload, notes);
    if (notes.failed()) return exit_all(run, *run.program().cache->stopped);
    take_place(run, next);
    arrive(run, arrival, notes);
  });
  return report_reload(program, camera, notes);
}

}  // namespace strata::detail
