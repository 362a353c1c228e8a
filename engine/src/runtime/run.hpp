// One call into a machine, and the parts of the runtime that serve it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/extras.hpp"
#include "strata/limits.hpp"

// g++ cannot see that ~Run clears `Instance::run`, since a callback may have moved the Instance.
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 12
#pragma GCC diagnostic ignored "-Wdangling-pointer"
#endif

namespace strata::detail {

/// Work is counted in about what it takes to enter a state, run an action or apply an operator.
inline constexpr std::int64_t microstep_work = 128;
inline constexpr std::int64_t work_limit = limits::microsteps * microstep_work;
/// Regions or invocations that are looked over, or bytes that are copied.
inline constexpr std::int64_t items_per_work = 16;

constexpr std::int64_t work_of_copying(std::size_t bytes) {
  return static_cast<std::int64_t>(bytes) / items_per_work;
}

/// Lives on the stack. User code may stop, move or destroy the machine, so after calling any, check
/// `halted` before touching the object or anything that was fetched from `instance`.
class Run : public Context {
 public:
  Run(Instance& running, void* game_object) : instance(&running), object(game_object) {
    running.run = this;
  }
  /// The run of an invoked chart, within that of its parent.
  Run(Run& outer, Child& as);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run() {
    if (unusual()) [[unlikely]]
      wind_up();
    else
      instance->run = nullptr;
  }

  const ProgramData& program() const { return *instance->program; }
  const ChartData& chart() const { return *program().chart; }
  Extras& extras() const { return extras_of(*instance); }
  Scratch& scratch();
  Run& root() { return parent == nullptr ? *this : parent->root(); }
  bool aborted() const { return failed || halted; }
  bool unusual() const { return halted || !completed; }

  Instance* instance;
  void* object;
  const Plan* plan = nullptr;  // the microstep in progress
  const Call* call;            // its call in progress; set only while `plan` is
  const Message* message = nullptr;
  Index event_index = no_index;  // the event in progress; `message` is null for a plain one
  std::uint32_t texts_used = 0;

  bool pending = false;    // something was queued, or is due when the machine comes to rest
  bool halted = false;     // stopped or destroyed: no more user code may run
  bool failed = false;     // an expression or an action failed, and the error is not yet raised
  bool moved = false;      // buffered events wait, and are to be offered again
  bool finishing = false;  // a top-level final state was entered
  bool restart = false;    // `start` followed `stop` in a callback
  bool lost = false;  // halted because the machine moved, until `follow` says where its object is
  bool runaway = false;     // of the root: a limit was passed, so all must unwind
  bool circling = false;    // of the root: so near the limit that its transitions are noted
  bool explaining = false;  // note what guards read
  bool completed = false;   // unset if an exception unwinds the call

  std::int64_t spent = 0;  // work, less the allowance for earlier events; see `work_done`
  /// Of the root: the block of the chart that has taken a transition since the others last looked
  /// at their guards, or this run if several have.
  const void* changed = nullptr;
  Run* parent = nullptr;
  Child* child = nullptr;  // what this machine is to `parent`
  Core* grave = nullptr;   // keeps a destroyed machine's memory until the call has unwound

 private:
  void wind_up();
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

// budget.cpp
/// The work of the whole call. An invoked chart's run hands what it has spent to the root's.
std::int64_t work_done(Run& run);
/// Counts a microstep against the limit. False once the run must unwind.
bool spend(Run& run, const Plan* plan);
/// Counts a copy. Fails far past the limit, which a single microstep can reach only in this way.
bool spend_on_text(Run& run, std::string_view text, Place place);
/// Counts the work and the memory of an invoked chart whose run is ending.
void close_account(Run& inner);

/// Runs `work` on an invoked chart. False if the parent was halted meanwhile.
template <class Work>
bool within_child(Run& run, Child& child, const Work& work) {
  Run inner(run, child);
  work(inner);
  close_account(inner);
  inner.completed = true;
  return !run.halted;
}

/// The same for each invoked chart that is running.
template <class Work>
void within_children(Run& run, const Work& work) {
  if (run.halted || run.instance->extras == nullptr) return;
  for (Child& child : run.instance->extras->children)
    if (child.session && child.session->instance.node->status == MachineStatus::running &&
        !within_child(run, child, work))
      return;
}

// macrostep.cpp
/// Starts the machine; `arguments` override the initial values of its data.
void begin(Run& run, const Message* arguments = nullptr);
/// Takes `Extras::current` as an external event, up to the end of its microstep.
void take_external(Run& run);
/// Runs to completion; with `poll`, beginning with the eventless transitions.
void settle(Run& run, bool poll);
/// Takes eventless transitions and offers buffered events: in one chart, and in those below it too.
void look(Run& run);
void look_around(Run& run);
/// After a microstep, which may have changed what buffered events and other charts wait for.
void note_change(Run& run);

// stopping.cpp
/// Exits what is still active, even in the middle of a microstep, and halts the run.
/// `final_state` is the top-level one that a chart has finished in.
void exit_all(Run& run, const Node& end, Index final_state = no_index);
/// After a runaway: empties the queues of this machine and its children, and cancels the
/// children if they hold too much.
void discard_work(Run& run);

/// Frees all that a machine holds only while it runs. Calls no user code.
void clear_work(Instance& instance);

// clock.cpp
/// When the next timer of this machine or its children is due; `never` if none is.
std::int64_t next_due(const Instance& instance);
/// A cheap time before which none is due.
std::int64_t earliest_due(const Instance& instance);
/// Moves the clock to `end`, with the `step` hooks and the timers on the way.
void pass_time(Run& run, std::int64_t end);
/// `never` for an alarm that is not to come due.
std::int64_t deadline_of(const Instance& instance, Index alarm);
void arm(Run& run, Index alarm, Duration duration);

// evaluator.cpp
/// After a failure these return a meaningless value and set `run.failed`.
double evaluate_number(Run& run, const Expr& expr);
Value evaluate(Run& run, const Expr& expr);
/// Raises the error itself if there is one.
Answer evaluate_condition(Run& run, const Expr& condition);
Value call_function(Run& run, Index function, std::span<const Value> arguments, Place place);
double next_random(Instance& instance);
/// The message that `_event` refers to; null for a plain event or none.
const Message* current_message(const Run& run);

// variables.cpp
Value load(const Instance& instance, const void* object, Index variable);
/// Assigns to a variable, or to its base if states modify it.
void store(Run& run, Index variable, Value value, Place place);
void assign(Run& run, const Expr& location, Value value);
/// The value without its modifiers. A direct write counts, even before it is adopted.
Value load_base(const Instance& instance, const void* object, Index variable);
/// Writes a fitting value to the machine's own memory, and does nothing else.
void put(Instance& instance, const Slot& slot, Value value);
/// Whether the game has written a member that states modify, and making that the member's base.
bool has_direct_writes(const Instance& instance, const void* object);
void adopt_direct_writes(Run& run);
/// While a chart starts, `Run::message` holds its start values.
void initialize(Run& run, Index index);

// actions.cpp
void run_block(Run& run, const Block& block);
/// Adds `namelist`, <param> and <content> to a message.
void add_data(Run& run, const Data& data, Message& message);
/// The same for <donedata>, where a failure is raised and the event is sent all the same.
void add_done_data(Run& run, const Data& data, Message& message);
/// Hands a message's payload to a handler of the game.
void call_handler(Run& run, const Handler& handler, Request request, const Message& message);

// sending.cpp
void enqueue(Run& run, MessageQueue& queue, const Message& message);
void run_send(Run& run, const Send& send, Place place);
/// Sends a message on to its `Tag::target` or its `Tag::send_type`, or else fails.
void deliver(Run& run, const Message& message, Place place);
/// Queues a message of `run`'s chart for an invocation, or for the parent.
void send_to_child(Run& run, Child& child, const Message& message);
void send_to_parent(Run& run, const Message& message);
std::string session_id(std::uint64_t serial);
std::string session_id(const Run& run);

// invoking.cpp
/// The program of an <invoke> of a chart, given its `Child::source`.
Result<AnyProgram> invoked_program(const ProgramData& parent, const Invoke& invoke,
                                   std::string_view source);
void start_invocation(Run& run, Index index);
/// Leaves the child in its list.
void cancel_invocation(Run& run, Child& child);
void start_invocations(Run& run);

void cancel_invocations(Run& run, Index state);
/// Applies <finalize> and autoforward to an external event.
void preview_event(Run& run, const Message& message);
/// Tells the parent that this chart has reached a top-level final state.
void report_done(Run& run, const State& final_state);
void call_service(Run& run, HandlerKind kind, const Child& child, const Message& message);
Outcome finish_service(Run& root, Invocation invocation, Payload payload);

// reporting.cpp
/// Records a failure, unless there is one already.
void fail(Run& run, Place place, std::string_view cause,
          std::string_view event = "error.execution");
/// Turns the recorded failure, if there is one, into an error event.
void raise_failure(Run& run);
void write_log(Run& run, LogKind kind, std::string_view label, Value value, const Place* place);
/// Writes to spdlog's default logger; default_log.cpp keeps its heavy header to itself.
void log_to_default(const LogEntry& entry);
/// Logs an event that nothing took, if it is an error.
void log_unhandled(Run& run, const Message& error);
/// Logs a call that was wrong.
Outcome refuse(const Instance& instance, std::string_view code, std::string_view why);
void log_unknown_name(const ProgramData& program, const NameTable& names, std::string_view kind,
                      std::string_view name);
/// For the message of a limit: "; it is in ..." with the transitions or states that are running.
std::string flood_source(const Run& run);
/// Logs the limit that was passed, and makes every run unwind.
void run_away(Run& run, std::string_view why, const Place* place);

/// The index of a name that the game gave, or no_index with the mistake logged.
template <class IdType>
Index find_name(const ProgramData& program, const NameTable& names, std::string_view kind,
                const Ref<IdType>& ref) {
  const Index index = names.find(ref);
  if (index == no_index) [[unlikely]]
    log_unknown_name(program, names, kind, ref.name);
  return index;
}

// view.cpp
/// Exact in the middle of a microstep too.
bool is_active(const Instance& instance, Index state);
/// Fills `states` in document order, leaving out the root.
void find_active_states(const Instance& instance, std::pmr::vector<Index>& states);
std::int64_t time_in(const Instance& instance, Index state);

/// Calls a member of each observer.
template <class... Parameters, class... Arguments>
void notify(const Run& run, void (Observer::*callback)(const View&, Parameters...),
            const Arguments&... arguments) {
  if (!is_observed(*run.instance)) return;
  for (Observer* observer : run.instance->extras->observers)
    (observer->*callback)(View(*run.instance, run.object), arguments...);
}

}  // namespace strata::detail
