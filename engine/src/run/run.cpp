#include "run/run.hpp"

#include <algorithm>
#include <string>

#include "base/text.hpp"
#include "run/logging.hpp"

namespace strata::detail::inline run {

Scratch& Run::scratch() {
  Scratch*& own = extras().scratch;
  if (own == nullptr) own = create<Scratch>(program().memory);
  return *own;
}

// Each has its own buffer, so that borrowing more does not move it.
char* Run::borrow(std::size_t bytes) {
  auto& texts = scratch().texts;
  if (texts_used == texts.size()) texts.emplace_back();
  std::pmr::vector<char>& buffer = texts[texts_used++];
  const std::size_t capacity = buffer.capacity();
  if (bytes > buffer.size()) buffer.resize(bytes);
  scratch().text_bytes += buffer.capacity() - capacity;
  return buffer.data();
}

bool Run::may_become(RunState next) const {
  switch (state_) {
    case RunState::going:
      return next != RunState::going && next != RunState::restarting;
    case RunState::stopped:
      return next != RunState::going && next != RunState::lost;
    case RunState::restarting:
      return next != RunState::lost;
    case RunState::lost:
      return next != RunState::restarting;
    default:
      return false;
  }
}

void Run::defer_delete(MachineCore& dying) {
  for_each_session(*instance, [](Instance& session) {
    if (session.run != nullptr) session.run->become(RunState::stopped);
  });
  deferred_delete_ = new (program().memory->allocate(sizeof(MachineCore), alignof(MachineCore)))
      MachineCore(std::move(dying));
  become(RunState::destroyed);
}

// An exception or a lost object may leave a microstep half done, which is no legal configuration.
void Run::clean_up() {
  instance->run = nullptr;
  if (!completed_ || state_ == RunState::lost) {
    instance->node = program().cache->stopped;
    clear_work(*instance);
  }
  if (destroyed()) destroy(program().memory, deferred_delete_);
}

void clear_work(Instance& instance) {
  const Layout& layout = instance.program->layout;
  std::fill(instance.block + layout.first_alarm, instance.block + layout.end_pause, 0);
  instance.wake = never;
  Extras* const extras = instance.extras;
  if (extras == nullptr) return;
  extras->internal.clear();
  extras->external.clear();
  extras->timers.clear();
  extras->buffered.clear();
  extras->to_invoke.clear();
  extras->children.wake_all().clear();
  extras->invocation_room = extras->children_bytes = 0;
}

void enqueue(Run& run, EventQueue& queue, const PackedEvent& message) {
  for (Run* outer = &run; outer != nullptr; outer = outer->parent) outer->to_do.any = true;
  run.budget.spend(work_of_copying(message.bytes.size()));
  if (queue.push(message)) return;
  run_away(
      run,
      join("an event queue passed its limit of ", std::to_string(limits::queued_events),
           " events or ", std::to_string(limits::queued_bytes >> 20), " MiB", flood_source(run)),
      nullptr);
}

std::string session_id(std::uint64_t serial) { return std::to_string(serial + 1); }

std::string session_id(const Run& run) {
  return session_id(run.child == nullptr ? 0 : run.child->serial);
}

const PackedEvent* current_message(const Run& run) {
  if (run.event_index != no_index) return run.message;
  const Extras* const extras = run.instance->extras;
  return run.chart().keeps_event && extras != nullptr && extras->current.event != no_index
             ? &extras->current
             : nullptr;
}

}  // namespace strata::detail::inline run
