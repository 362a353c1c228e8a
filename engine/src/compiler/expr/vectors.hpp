// Takes vectors apart: each operation on them becomes one on floats for each part, so that nothing
// after the compiler knows of them.
#pragma once

#include <vector>

#include "chart/action.hpp"
#include "compiler/expr/vocabulary.hpp"

namespace strata::detail::inline compiler::inline expr {

inline bool is_vector(const Expr& expr) { return expr.op == Op::vector; }

/// Serves one expression or statement. Each operation takes any operands: those without a vector
/// go on to its namesake in typing.hpp.
class Vectors {
 public:
  Vectors(const Scope& scope, LoadReport& report) : scope_(scope), report_(report) {}

  Expr unary(Op op, Word symbol, Expr operand);
  Expr binary(Op op, Word symbol, Expr left, Expr right);
  Expr choose(std::vector<Expr> operands);

  Expr make(Word name, std::vector<Expr> parts);
  Expr length(Word name, Expr vector);
  Expr distance(Word name, Expr from, Expr to);
  Expr dot(Word name, Expr left, Expr right);

  void begin_statement() { kept_ = 0; }

 private:
  std::vector<Expr> for_each_axis(Expr number, std::size_t count);
  bool require_vectors(Word name, Expr& first, Expr& second);
  std::vector<Expr> by_parts(Op op, Word symbol, std::vector<Expr> left, std::vector<Expr> right);
  Expr scale(Op op, Word symbol, Expr vector, Expr factor);

  const Scope& scope_;
  LoadReport& report_;
  Index kept_ = 0;
};

/// The root of the sum of their squares. Libraries' hypot differs in its last bit between
/// platforms.
Expr hypotenuse(Word name, std::vector<Expr> sides, LoadReport& report);

/// Appends `location = value`. All the parts of a vector are worked out from its old value.
void append_assignment(const ChartData& chart, Expr location, Expr value, Place place,
                       ActionList& actions);

}  // namespace strata::detail::inline compiler::inline expr
