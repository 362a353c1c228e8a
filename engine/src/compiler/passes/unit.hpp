// What the compiler's passes share while they turn one <scxml> element into a chart's tables.
#pragma once

#include <map>
#include <vector>

#include "compiler/expr/expr_compiler.hpp"
#include "compiler/xml/files.hpp"

namespace strata::detail::inline compiler::inline passes {

/// An element and the state that holds it.
struct OwnedElement {
  const Element* element = nullptr;
  Index state = 0;
};

/// A game:use, and the <scxml> of its file.
struct UsedChart {
  const Element* use = nullptr;
  const Element* root = nullptr;
};

/// The elements that the passes work through, each kind in document order.
struct ChartElements {
  std::vector<const Element*> states;       // as `ChartData::states`
  std::vector<const Element*> transitions;  // as `ChartData::transitions`; null for an implied one
  std::vector<OwnedElement> declarations;   // whatever stands in a <datamodel>
  std::vector<OwnedElement> modifiers;
  std::map<Index, UsedChart> uses;   // by state
  std::size_t transition_count = 0;  // with the implied ones, so that their table never moves

  /// Null unless the state has a game:use.
  const Element* used_by(Index state) const {
    const auto found = uses.find(state);
    return found == uses.end() ? nullptr : found->second.root;
  }
};

/// Compiles the charts that an <invoke> names.
class InvokedCharts {
 public:
  /// The tables of a chart in another file, which are filled in later. Null if it cannot be read.
  virtual const ChartData* chart_in_file(Word reference) = 0;
  virtual const ChartData* inline_chart(const Element& root) = 0;

 protected:
  ~InvokedCharts() = default;
};

/// A chart whose structure is laid out, for the passes that compile its expressions and actions.
struct Unit {
  InvokedCharts& invoked;
  Files& files;
  LoadReport& report;
  ChartData& chart;
  const ChartElements& elements;
  Vocabulary& vocabulary;
  ExprCompiler code;
};

}  // namespace strata::detail::inline compiler::inline passes
