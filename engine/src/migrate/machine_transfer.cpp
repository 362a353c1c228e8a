#include "migrate/machine_transfer.hpp"

#include <type_traits>

#include "base/text.hpp"
#include "linker/family.hpp"
#include "machine/operations.hpp"
#include "machine/stopping.hpp"
#include "migrate/crowd_transfer.hpp"
#include "migrate/transfer.hpp"
#include "snapshot/state.hpp"
#include "strata/reload.hpp"

namespace strata::detail::inline migrate {
namespace {

// Swaps the running machine with `next`, which keeps the old program alive until the call ends.
// A callback may have moved the machine, so its MachineCore is found through the run.
void take_place(Run& run, MachineCore& next) {
  static_assert(std::is_standard_layout_v<MachineCore> && offsetof(MachineCore, instance) == 0);
  MachineCore& core = *reinterpret_cast<MachineCore*>(run.instance);
  STRATA_ASSERT(run.parent == nullptr && run.plan == nullptr && next.instance.run == nullptr);
  pass_observers(core.instance, next.instance);
  std::swap(core.instance, next.instance);
  std::swap(core.instance.run, next.instance.run);
  std::swap(core.owner, next.owner);
}

}  // namespace

Outcome load_state(MachineCore& core, void* object, const NamedState& named, Duration time,
                   TransferNotes& notes) {
  MachineCore next(core.owner);
  next.instance.now = time.nanoseconds();
  const PendingWork pending = rebuild(named, next, Purpose::save, notes);
  if (notes.failed()) return Outcome::refused;
  return perform(core.instance, object, [&](Run& run) {
    take_place(run, next);
    do_pending_work(run, pending, notes);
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

Result<AnyProgram> reload(MachineCore& core, void* object, const Result<AnyProgram>& program) {
  if (!program) return program;
  StateCapture capture(Purpose::reload);
  TransferNotes notes(program->chart().sources()[0].name);
  if (const char* why = why_unavailable(core)) notes.fail(join("reload was refused: ", why));
  if (notes.failed() || would_fail(core.instance, object, shared_data_of(*program), notes))
    return report_reload(program, capture, notes);

  MachineCore next(shared_data_of(*program));
  next.instance.now = core.instance.now;
  perform(core.instance, object, [&](Run& run) {
    NamedState named = capture.take(*run.instance, run.object);
    const bool exited = exit_removed(run, named, *next.owner);
    if (run.destroyed()) return;
    if (exited) recapture(named, capture, *run.instance, run.object);
    const PendingWork pending = rebuild(named, next, Purpose::reload, notes);
    if (notes.failed()) return exit_all(run, *run.program().cache->stopped);
    take_place(run, next);
    do_pending_work(run, pending, notes);
  });
  return report_reload(program, capture, notes);
}

}  // namespace strata::detail::inline migrate
