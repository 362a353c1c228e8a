// One call of the game into a machine, from when it begins until it returns. Every part of the
// engine that works on a running machine is handed its Run.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "run/budget.hpp"
#include "run/extras.hpp"
#include "run/lottery.hpp"

// g++ cannot see that ~Run clears `Instance::run`, since a callback may have moved the Instance.
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 12
#pragma GCC diagnostic ignored "-Wdangling-pointer"
#endif

namespace strata::detail::inline run {

/// What callbacks have done to the machine during a call. Only a run that is `going` may call the
/// game or touch its object.
enum class RunState : std::uint8_t {
  going,
  stopped,     // its states have been exited
  restarting,  // it was stopped and then started, which takes effect once the call has unwound
  lost,        // it was moved, and `follow` has not yet said where its object is
  destroyed,   // its memory is freed once the call has unwound
};

/// What a run must still do before the machine is at rest.
struct ToDo {
  bool any = false;             // one of those below, an event in a queue, or an <invoke> to start
  bool offer_buffered = false;  // buffered events wait, and something has changed
  bool finish = false;          // a top-level final state was entered
  /// Only in the root: the other charts must poll their guards. This is the block of the
  /// chart that took a transition, or the root's run if several did.
  const void* changed_chart = nullptr;
};

/// Lives on the stack. User code may stop, move or destroy the machine, so after calling any, check
/// `halted()` before touching the object or anything that was fetched from `instance`.
class Run : public Context {
 public:
  Run(Instance& running, void* game_object) : instance(&running), object(game_object) {
    STRATA_ASSERT(running.run == nullptr);
    running.run = this;
  }
  /// The run of an invoked chart, within that of its parent.
  Run(Run& outer, Child& as) : Run(as.session->instance, outer.object) {
    STRATA_ASSERT(instance != outer.instance);
    parent = &outer;
    child = &as;
    instance->now = outer.instance->now;
  }
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run() {
    STRATA_ASSERT(instance->run == this);
    if (halted() || !completed_) [[unlikely]]
      clean_up();
    else
      instance->run = nullptr;
  }

  const ProgramData& program() const { return *instance->program; }
  const ChartData& chart() const { return *program().chart; }
  Extras& extras() const { return extras_of(*instance); }
  Scratch& scratch();
  Lottery& lottery() { return lottery_; }
  /// Memory that lasts as long as text which is kept now.
  char* borrow(std::size_t bytes);
  Run& root() { return parent == nullptr ? *this : parent->root(); }

  RunState state() const { return state_; }
  bool halted() const { return state_ != RunState::going; }
  bool destroyed() const { return state_ == RunState::destroyed; }
  /// Whether the present action is to go no further.
  bool aborted() const { return failure || halted(); }
  bool ran_away() { return root().budget.ran_away(); }

  void set_event(Index index, const PackedEvent* of = nullptr) {
    event_index = index;
    message = of;
    fields = nullptr;
  }

  /// Makes it as good as new for another call. False, with nothing done, if it did not end well.
  bool renew() {
    if (halted() || budget.ran_away()) return false;
    STRATA_ASSERT(plan == nullptr && !failure && !to_do.any);
    set_event(no_index);
    texts_used = 0;
    budget = {};
    return true;
  }

  void become(RunState next) {
    STRATA_ASSERT(may_become(next));
    state_ = next;
  }
  /// Takes over a machine that a callback is destroying, and frees it when the call has unwound.
  void defer_delete(MachineCore& dying);
  /// Says that the call has reached its end. A run that an exception unwinds stops its machine.
  void complete() {
    STRATA_ASSERT(plan == nullptr);
    completed_ = true;
  }

  Instance* instance;
  void* object;
  const Plan* plan = nullptr;  // the microstep in progress
  const Call* call;            // its call in progress; set only while `plan` is
  const PackedEvent* message = nullptr;
  const NumberField* fields = nullptr;  // of a plain event
  Index event_index = no_index;         // the event in progress; `message` is null for a plain one
  std::uint32_t texts_used = 0;         // of `Scratch::texts`

  ToDo to_do;
  Budget budget;
  PendingFailure failure;
  Run* parent = nullptr;
  Child* child = nullptr;  // what this machine is to `parent`

 private:
  bool may_become(RunState next) const;
  void clean_up();

  RunState state_ = RunState::going;
  bool completed_ = false;
  MachineCore* deferred_delete_;  // set only when destroyed
  Lottery lottery_;               // last, as it is large
};

inline Run& run_of(Context& context) { return static_cast<Run&>(context); }
inline const Run& run_of(const Context& context) { return static_cast<const Run&>(context); }

/// Text that is kept during its life is released at its end.
class TextScope {
 public:
  explicit TextScope(Run& run) : run_(run), used_(run.texts_used) {}
  TextScope(const TextScope&) = delete;
  TextScope& operator=(const TextScope&) = delete;
  ~TextScope() { run_.texts_used = used_; }

 private:
  Run& run_;
  std::uint32_t used_;
};

/// Calls a member of each observer.
template <class... Parameters, class... Arguments>
void notify(const Run& run, void (Observer::*callback)(const View&, Parameters...),
            const Arguments&... arguments) {
  if (!is_observed(*run.instance)) return;
  for (Observer* observer : run.instance->extras->observers)
    (observer->*callback)(View(*run.instance, run.object), arguments...);
}

/// `_sessionid` of the chart that was invoked with this serial, or of the root for 0.
std::string session_id(std::uint64_t serial);
std::string session_id(const Run& run);

/// Queues an event, or ends in a runaway if the queue is full.
void enqueue(Run& run, EventQueue& queue, const PackedEvent& message);
/// The message that `_event` refers to; null for a plain event or none.
const PackedEvent* current_message(const Run& run);
/// Frees all that a machine holds only while it runs. Calls no user code.
void clear_work(Instance& instance);

}  // namespace strata::detail::inline run
