#include "chart/chart_data.hpp"
#include "chart/text.hpp"
#include "strata/analysis.hpp"

namespace strata {

std::vector<Diagnostic> validate(const Chart& chart, const ValidateOptions& /*options*/) {
  const detail::ChartData& data = chart.data();
  std::vector<bool> targeted(data.states.size());
  for (const detail::Transition& transition : data.transitions)
    for (const Index target : transition.targets) targeted[target] = true;

  std::vector<Diagnostic> found;
  for (Index index = 0; index < data.states.size(); ++index) {
    const detail::State& state = data.states[index];
    if (state.is_history() && !targeted[index] && !data.silenced(state.place, "unused-history"))
      found.push_back(chart.diagnose(state.place, Severity::warning, "unused-history",
                                     detail::join("nothing targets history '", state.name, "'")));
  }
  return found;
}

}  // namespace strata
