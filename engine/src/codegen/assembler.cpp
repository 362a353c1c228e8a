#include "codegen/assembler.hpp"

#include <algorithm>

#include "steps/control.hpp"

namespace strata::detail::inline codegen {
namespace {

constexpr Index most_unpaused = 32;

}  // namespace

void Assembler::add(Instruction instruction, StepChooser choose) {
  if (unpaused_ == most_unpaused) {
    code_.push_back({.step = pause_step, .target = std::exchange(unpaused_, 0), .pure = true});
    last_ = no_index;
  }
  for (Operand* operand : {&instruction.left, &instruction.right})
    if (operand->is_register())
      operand->form = operand->offset == last_ ? Form::last : Form::scratch;
  if (choose != nullptr) instruction.step = choose(instruction);
  code_.push_back(instruction);
  ++unpaused_;
  last_ = no_index;
  if (on_failure_ != nullptr && !instruction.is_branch) refer(*on_failure_, false);
}

Operand Assembler::add_number(const Instruction& instruction, StepChooser choose) {
  add(instruction, choose);
  last_ = instruction.target;
  return {.form = Form::scratch, .offset = instruction.target};
}

void Assembler::refer(Label& label, bool which) {
  label.jumps_.emplace_back(code_.size() - 1, which);
  label.unpaused_ = std::max(label.unpaused_, unpaused_);
}

void Assembler::branch_to(Label& label, bool outcome) {
  STRATA_ASSERT(code_.back().is_branch);  // so it has no jump for a failure
  code_.back().pure = false;
  code_.back().jumps = {1, 1};
  refer(label, outcome);
}

void Assembler::jump_to(Label& label) {
  add({.step = jump_step, .is_branch = true});
  branch_to(label, true);
}

void Assembler::place(Label& label) {
  for (const auto& [from, which] : label.jumps_)
    code_[from].jumps[which ? 1 : 0] = static_cast<Index>(code_.size() - from);
  unpaused_ = std::max(unpaused_, label.unpaused_);
  last_ = no_index;
}

void Assembler::finish() { code_.push_back({.step = finish_step, .target = unpaused_}); }

}  // namespace strata::detail::inline codegen
