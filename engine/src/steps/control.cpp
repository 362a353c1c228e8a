#include "steps/control.hpp"

#include <algorithm>
#include <memory>

#include "base/text.hpp"
#include "code/evaluator.hpp"
#include "code/frame.hpp"
#include "code/variables.hpp"
#include "run/activity.hpp"

namespace strata::detail::inline steps {
namespace {

// Makes a step of work that cannot fail, and calls no user code.
template <void (*Work)(const Instruction&, Frame&)>
const Decision* plain(const Instruction* at, Frame& frame, double /*last*/, void* object,
                      std::uint64_t* block) {
  Work(*at, frame);
  return at[1].step(at + 1, frame, 0, object, block);
}

template <void (*Work)(const Instruction&, Frame&)>
const Decision* fallible(const Instruction* at, Frame& frame, double /*last*/, void* /*object*/,
                         std::uint64_t* /*block*/) {
  Work(*at, frame);
  return go_on(at, frame, 0);
}

template <bool Pauses>
const Decision* leave(const Instruction* at, Frame& frame, double /*last*/, void* /*object*/,
                      std::uint64_t* /*block*/) {
  frame.run.budget.spend(at->target);
  return Pauses ? stop_at(at, frame) : nullptr;
}

const Decision* jump(const Instruction* at, Frame& frame, double /*last*/, void* object,
                     std::uint64_t* block) {
  return take_branch(true, at, frame, object, block);
}

void grow(const Instruction& at, Frame& frame) {
  std::size_t bytes = (at.target + std::size_t{1}) * sizeof(Register);
  void* room = frame.run.borrow(bytes);
  room = std::align(alignof(Register), bytes - sizeof(Register), room, bytes);
  frame.registers = static_cast<Register*>(room);
  std::uninitialized_default_construct_n(frame.registers, at.target);
}

const Decision* release(const Instruction* at, Frame& frame, double last, void* object,
                        std::uint64_t* block) {
  const double kept = Operands{at, frame, last, object, block}.read(at->left);
  frame.release();
  frame.registers[0].number.nearest = kept;
  return at[1].step(at + 1, frame, kept, object, block);
}

const Decision* reached(const Instruction* at, Frame& frame, double /*last*/, void* object,
                        std::uint64_t* block) {
  return take_branch(load_as<std::int64_t>(block, at->left.offset) <= frame.run.instance->now, at,
                     frame, object, block);
}

// The next period begins whatever the rest of the guard says, so that each end has one try.
const Decision* tick(const Instruction* at, Frame& frame, double /*last*/, void* object,
                     std::uint64_t* block) {
  const std::int64_t now = frame.run.instance->now;
  const bool is_due = load_as<std::int64_t>(block, at->left.offset) <= now;
  std::uint64_t* const words = block + at->left.offset / sizeof *block;
  if (is_due) words[0] = static_cast<std::uint64_t>(now) + words[1];
  return take_branch(is_due, at, frame, object, block);
}

const Decision* weigh(const Instruction* at, Frame& frame, double last, void* object,
                      std::uint64_t* block) {
  const double weight = Operands{at, frame, last, object, block}.read(at->left);
  if (weight > 0) frame.run.lottery().enter(weight);
  return take_branch(weight > 0, at, frame, object, block);
}

void check_weight(const Instruction& at, Frame& frame) {
  if (const Value weight = frame.registers[at.target].value; !weight.is_number())
    fail(frame.run, at.expr->place,
         join("game:weight gave ", a_type(weight.type()), ", not a number"));
}

const Decision* draw(const Instruction* /*at*/, Frame& frame, double /*last*/, void* object,
                     std::uint64_t* block) {
  Lottery& lottery = frame.run.lottery();
  if (lottery.awaits_roll()) lottery.draw(roll_for_chart(frame.run));
  return give_answer(lottery.next_wins() ? Answer::yes : Answer::no, frame, object, block);
}

const Decision* handle(const Instruction* at, Frame& frame, double /*last*/, void* /*object*/,
                       std::uint64_t* /*block*/) {
  Run& run = frame.run;
  for (const Hook& hook :
       static_cast<const LinkedState*>(at->subject)->hooks_of(HookKind::handle)) {
    const Response response = hook.call.function(hook.call.closure, run.object, run, 0);
    if (run.halted()) return stop_at(at, frame);
    if (response == Response::handled)
      return give_answer(Answer::yes, frame, run.object, run.instance->block);
  }
  return give_answer(Answer::no, frame, run.object, run.instance->block);
}

void assign_value(const Instruction& at, Frame& frame) {
  assign(frame.run, *at.expr, frame.registers[at.target].value);
}

const Action& action_of(const Instruction& at) { return *static_cast<const Action*>(at.subject); }

void leave_to_machine(const Instruction& at, Frame& frame) {
  const TextScope texts(frame.run);
  frame.perform(frame.run, action_of(at));
}

const Arm& arm_of(const Instruction& at) { return *std::get_if<Arm>(&action_of(at).what); }

const Alarm& alarm_of(const Instruction& at, const Frame& frame) {
  return frame.run.chart().alarms[arm_of(at).alarm];
}

std::uint64_t* alarm_words(const Instruction& at, const Instance& instance) {
  return instance.block + at.left.offset / sizeof *instance.block;
}

template <bool StopsClock>
void set_alarm(const Instruction& at, Instance& instance, Duration duration) {
  const std::int64_t deadline = instance.now + duration.nanoseconds();
  std::uint64_t* const words = alarm_words(at, instance);
  words[0] = static_cast<std::uint64_t>(deadline);
  words[1] = static_cast<std::uint64_t>(duration.nanoseconds());
  if constexpr (StopsClock) instance.wake = std::min(instance.wake, deadline);
}

template <bool StopsClock>
void arm(const Instruction& at, Frame& frame) {
  set_alarm<StopsClock>(at, *frame.run.instance, arm_of(at).duration);
}

// Another region's transition may have left the state in this same microstep.
void await(const Instruction& at, Frame& frame) {
  const Transition& transition = frame.run.chart().transitions[alarm_of(at, frame).transition];
  if (is_active(*frame.run.instance, transition.source))
    set_alarm<false>(at, *frame.run.instance, Arm::endless);
}

template <bool StopsClock>
void arm_for(const Instruction& at, Frame& frame) {
  const Value seconds = frame.registers[at.target].value;
  const Duration duration(seconds.number());
  const bool repeats = frame.run.chart().repeats(arm_of(at).alarm);
  if (seconds.is_number() && duration.valid() && (!repeats || duration > Duration()))
    return set_alarm<StopsClock>(at, *frame.run.instance, duration);
  const char* const kind = alarm_of(at, frame).is_cooldown ? "cooldown"
                           : repeats                       ? "every"
                                                           : "after";
  fail(frame.run, action_of(at).place,
       join("game:", kind, "expr gave ", to_string(seconds), ", which is not a ",
            repeats ? "positive " : "", "number of seconds"));
}

void disarm(const Instruction& at, Frame& frame) {
  std::fill_n(alarm_words(at, *frame.run.instance), 2, 0);
}

}  // namespace

const Step jump_step = jump;
const Step pause_step = leave<true>;
const Step finish_step = leave<false>;
const Step grow_step = plain<grow>;
const Step release_step = release;
const Step reached_step = reached;
const Step tick_step = tick;
const Step weigh_step = weigh;
const Step check_weight_step = fallible<check_weight>;
const Step draw_step = draw;
const Step handle_step = handle;
const Step assign_step = fallible<assign_value>;
const Step perform_step = fallible<leave_to_machine>;
const Step await_step = plain<await>;
const Step disarm_step = plain<disarm>;

Step arm_step(bool stops_clock) { return stops_clock ? plain<arm<true>> : plain<arm<false>>; }
Step arm_for_step(bool stops_clock) {
  return stops_clock ? fallible<arm_for<true>> : fallible<arm_for<false>>;
}

}  // namespace strata::detail::inline steps
