// What compiled code works with while it runs, and the pieces that its steps are made of.
#pragma once

#include <array>
#include <cmath>

#include "base/integers.hpp"
#include "program/instruction.hpp"
#include "program/storage.hpp"
#include "run/run.hpp"

namespace strata::detail::inline code {

/// The code knows which of the two it holds. The `bits` of a number count only if it is wide.
union Register {
  Register() {}  // NOLINT(modernize-use-equals-default): it is left without a value

  PackedNumber number;
  Value value;
};
static_assert(sizeof(Register) == sizeof(Value), "a call's arguments are a run of registers");

/// Lives on the stack for one expression, one list of actions, or the guards of one microstep.
struct Frame {
  static constexpr Index own_registers = 32;

  explicit Frame(Run& of) : run(of), texts_used(of.texts_used) { registers = own.data(); }
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;

  /// Lets go of the text and the extra registers that the code has asked for.
  void release() {
    run.texts_used = texts_used;
    registers = own.data();
  }

  Run& run;
  Register* registers;
  const Instruction* stopped_at = nullptr;  // set if the code returned before its end
  const Fork* fork = nullptr;               // the last whose question was asked
  Answer answer;                            // to that, set if the cache knows no more
  std::uint32_t texts_used;
  void (*perform)(Run& run, const Action& action);  // what the code leaves to the machine
  std::array<Register, own_registers> own;
};

[[gnu::always_inline]] inline const Decision* start(const Instruction* at, Frame& frame) {
  return at->step(at, frame, 0, frame.run.object, frame.run.instance->block);
}

inline const Decision* stop_at(const Instruction* at, Frame& frame) {
  frame.stopped_at = at;
  return nullptr;
}

/// Goes on after work that may have failed, or called the game, which may have moved the object.
[[gnu::always_inline]] inline const Decision* go_on(const Instruction* at, Frame& frame,
                                                    double last) {
  const Run& run = frame.run;
  if (run.aborted()) [[unlikely]]
    return stop_at(at, frame);
  return at[1].step(at + 1, frame, last, run.object, run.instance->block);
}

/// Answers the question of the present fork, and goes straight on to that of the next.
[[gnu::always_inline]] inline const Decision* give_answer(Answer answer, Frame& frame, void* object,
                                                          std::uint64_t* block) {
  const Decision* const next = frame.fork->after(answer);
  if (next == nullptr) [[unlikely]] {
    frame.answer = answer;
    return nullptr;
  }
  if (next->kind != DecisionKind::fork) return next;
  frame.fork = static_cast<const Fork*>(next);
  const Instruction* const at = frame.fork->question;
  return at->step(at, frame, 0, object, block);
}

template <bool Holds>
[[gnu::always_inline]] inline const Decision* go_by(const Instruction* at, Frame& frame,
                                                    void* object, std::uint64_t* block) {
  const Index jump = at->jumps[Holds];
  if (jump != 0) [[unlikely]]
    return at[jump].step(at + jump, frame, 0, object, block);
  return give_answer(static_cast<Answer>(Holds), frame, object, block);
}

/// The ending of every branch. Each way has code of its own, so a processor can guess and go on.
[[gnu::always_inline]] inline const Decision* take_branch(bool holds, const Instruction* at,
                                                          Frame& frame, void* object,
                                                          std::uint64_t* block) {
  return holds ? go_by<true>(at, frame, object, block) : go_by<false>(at, frame, object, block);
}

/// The operands of an instruction.
struct Operands {
  /// Reads one of a known form. `Form::other` reads one of any form.
  template <Form Known = Form::other>
  [[gnu::always_inline]] double read(const Operand& operand) const {
    switch (Known == Form::other ? operand.form : Known) {
      case Form::last:
        return last;
      case Form::scratch:
        return frame.registers[operand.offset].number.nearest;
      case Form::constant:
        return at->constant;
      case Form::block:
        return load_as<double>(block, operand.offset);
      case Form::f32:
        return load_as<float>(object, operand.offset);
      case Form::i32:
        return load_as<std::int32_t>(object, operand.offset);
      case Form::boolean:
        return load_as<bool>(object, operand.offset) ? 1 : 0;
      default:
        return with_type(operand.storage, [&]<class M>(M /*zero*/) {
          return static_cast<double>(load_as<M>(object, operand.offset));
        });
    }
  }

  /// The same as a value, with all the bits of an int.
  Value read_value(const Operand& operand, Type type) const;

  const Instruction* at;
  Frame& frame;
  double last;
  void* object;
  std::uint64_t* block;
};

}  // namespace strata::detail::inline code
