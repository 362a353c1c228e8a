// Compiles expressions. The code of each may use its `target` register and those above it.
#pragma once

#include "codegen/assembler.hpp"
#include "program/program_data.hpp"

namespace strata::detail::inline codegen {

/// Where a number will be. A variable or a constant needs no instruction of its own.
struct Number {
  Operand operand;
  double constant = 0;

  bool is_constant() const { return operand.form == Form::constant; }
};

class ExpressionWriter {
 public:
  /// Code that `explains` tells observers each value that it reads.
  ExpressionWriter(const ProgramData& program, Assembler& out, bool explains = false)
      : program_(program), out_(out), explains_(explains) {}

  /// Comes before the code of a whole expression. Returns whether `release` must follow that.
  bool prepare(const Expr& expr);
  Number release(Number kept = {});

  Number number(const Expr& expr, Index target);
  /// Leaves a Value in the target register.
  void value(const Expr& expr, Index target);
  /// Goes to `label` if a condition comes out as `outcome`, and otherwise straight on.
  void jump_if(const Expr& condition, bool outcome, Label& label, Index target);
  /// A whole routine, which answers the fork that asks it.
  void question(const Expr& condition);

 private:
  struct Operation {
    Op op = Op::copy;
    Number left;
    Number right = left;
    bool exact = false;
  };

  Number calculate(Operation operation, Index target);
  Instruction with_operands(Operation operation, Index target);
  void branch(Operation operation, Index target);
  Number to_register(Number number, const Expr& expr, Index target);

  bool is_fetched(const Expr& expr) const;
  Instruction fetch(const Expr& expr, Index target);
  Number fold(const Expr& expr, Index target);
  Number unary(const Expr& expr, Index target);
  void branch_on(const Expr& condition, Index target);
  Operation comparison(const Expr& expr, Index target);
  Number beside(Number source, const Expr& source_expr, Number other, const Expr& other_expr,
                Index target);
  Number select(const Expr& choice, Index target);
  Number short_circuit(const Expr& condition, Index target);
  Number weight_of(const Expr& expr);
  void choose(const Expr& choice, bool as_value, Index target);

  const ProgramData& program_;
  Assembler& out_;
  bool explains_;
};

}  // namespace strata::detail::inline codegen
