// The compiled form of guards and scripts. Linking knows where each variable lives and what type it
// has, so an instruction reads its operands straight from the game's object or from the block.
// `codegen` writes instructions, `code` runs them for one machine, and a crowd runs the pure ones
// for many members at once.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "base/assert.hpp"
#include "chart/expr.hpp"
#include "strata/detail/binding.hpp"

namespace strata::detail::inline plan {
struct Decision;
}
namespace strata::detail::inline code {
struct Frame;
}

namespace strata::detail::inline program {

/// Where a number is. Steps are specialised for the forms before `boolean`.
enum class Form : std::uint8_t {
  last,      // in a register, and the instruction before has just handed it on
  scratch,   // in a register
  constant,  // `Instruction::constant`, which is no wide int
  block,     // a double, or for an int a PackedNumber
  f32,       // this and the rest are members of the game's object
  i32,
  boolean,
  other,
};

struct Operand {
  Form form = Form::constant;
  Storage storage = Storage::f64;
  std::uint32_t offset = 0;  // in bytes; or the number of a register; or a constant as an int32

  bool is_register() const { return form <= Form::scratch; }
  friend bool operator==(const Operand&, const Operand&) = default;
};

struct Instruction;

/// Carries out an instruction, and ends by calling the step of the next. Optimisers turn that call
/// into a jump, so all five arguments stay in the processor's registers. A guard's code returns the
/// decision that it led to, and any other null.
using Step = const Decision* (*)(const Instruction* at, Frame& frame, double last, void* object,
                                 std::uint64_t* block);

struct Instruction {
  Step step = nullptr;
  Operand left;
  Operand right;  // the same as `left` for an operator that takes one
  double constant = 0;
  Index target = 0;  // the register for its result
  /// Of a branch: how far on to go if false and if true, or 0 to answer the guard. Of any other:
  /// the first is how far on to go after a failure, or 0 to give up.
  std::array<Index, 2> jumps{};
  Op op = Op::constant;
  Type type = Type::none;
  bool exact : 1 = false;  // it works on ints, which may be too wide for doubles
  bool pure : 1 = false;   // it only reads and computes, and neither jumps nor fails
  bool is_branch : 1 = false;
  const Expr* expr = nullptr;     // what it was compiled from
  const void* subject = nullptr;  // whatever else its step needs
};

/// The code of a chart, by the address of what it was compiled from.
struct CodeBook {
  using Starts = std::unordered_map<const void*, std::size_t>;

  const Instruction* find(const void* source) const { return find(starts, source); }
  /// The form of a guard's question that notes what it reads, for observers.
  const Instruction* find_explained(const Expr& question) const {
    return find(explained_starts, &question);
  }

  std::vector<Instruction> instructions;
  Starts starts;
  Starts explained_starts;

 private:
  const Instruction* find(const Starts& among, const void* source) const {
    STRATA_ASSERT(among.contains(source));
    return &instructions[among.find(source)->second];
  }
};

}  // namespace strata::detail::inline program
