// Resolves the names in a `game` expression to variables, functions and parts of the event.
#pragma once

#include <string_view>
#include <vector>

#include "compiler/expr/vectors.hpp"
#include "compiler/expr/vocabulary.hpp"

namespace strata::detail::inline compiler::inline expr {

/// After reporting an error, a method returns the placeholder that `mistake` makes.
class Names {
 public:
  Names(Vocabulary& vocabulary, const Scope& scope, LoadReport& report)
      : vocabulary_(vocabulary),
        chart_(vocabulary.chart()),
        scope_(scope),
        report_(report),
        vectors_(scope, report) {}

  Expr read(Word name);
  /// Where an assignment to the name goes: for a variable that states modify, its base.
  Expr location(Word name);
  Expr call(Word name, std::vector<Expr> arguments);

  const ChartData& chart() const { return chart_; }
  Vectors& vectors() { return vectors_; }

 private:
  Expr variable(Word name);
  std::optional<Expr> enumerator(Word name);
  void make_writable(Expr& location, Word name);
  Expr call_built_in(Op op, Word name, std::vector<Expr> arguments);
  Expr unknown(Word name, bool is_call);
  Expr call_declared(Index function, Word name, std::vector<Expr> arguments);
  Expr call_on_state(Op op, Word name, const Expr& argument);
  bool check_count(Word name, std::size_t given, std::size_t wanted);

  Vocabulary& vocabulary_;
  const ChartData& chart_;
  const Scope& scope_;
  LoadReport& report_;
  Vectors vectors_;
};

/// Whether expressions give the name a meaning of their own, so that a chart cannot declare it.
bool is_built_in(std::string_view name);
/// Reports that `what` is beyond the `game` data model.
void report_needs_ecmascript(Place place, std::string_view what, LoadReport& report);

}  // namespace strata::detail::inline compiler::inline expr
