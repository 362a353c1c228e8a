// Appends the instructions of one routine to a list. It fills in jumps, notes which operands the
// instruction before hands on, and adds pauses.
#pragma once

#include <utility>
#include <vector>

#include "program/instruction.hpp"

namespace strata::detail::inline codegen {

/// A place further on, that instructions jump to.
class Label {
 private:
  friend class Assembler;

  std::vector<std::pair<std::size_t, bool>> jumps_;  // an instruction, and which of its jumps
  Index unpaused_ = 0;                               // the most on any way to it
};

class Assembler {
 public:
  using StepChooser = Step (*)(const Instruction&);

  explicit Assembler(std::vector<Instruction>& code) : code_(code) {}

  /// `choose`, if given, picks its step once the forms of its operands are settled.
  void add(Instruction instruction, StepChooser choose = nullptr);
  /// The same for one that leaves a number in its target register, and hands it on.
  Operand add_number(const Instruction& instruction, StepChooser choose = nullptr);

  /// Has the branch that was just added go to `label` on `outcome`, and otherwise straight on.
  void branch_to(Label& label, bool outcome);
  void jump_to(Label& label);
  void place(Label& label);
  /// Until this is called again, an instruction that fails goes to `label`, or gives up if null.
  void on_failure(Label* label) { on_failure_ = label; }
  void finish();

 private:
  void refer(Label& label, bool which);

  std::vector<Instruction>& code_;
  Label* on_failure_ = nullptr;
  Index last_ = no_index;  // the register that the last instruction hands on
  Index unpaused_ = 0;     // the most instructions that may have run since a pause
};

}  // namespace strata::detail::inline codegen
