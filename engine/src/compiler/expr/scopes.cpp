#include "compiler/expr/scopes.hpp"

#include <algorithm>

namespace strata::detail::inline compiler::inline expr {

Index use_at(const ChartData& chart, Place place) {
  const Use& use = chart.sources->use_of(place.source);
  return use.chart == &chart ? use.state : no_index;
}

std::string id_prefix(const ChartData& chart, Place place) {
  return use_at(chart, place) == no_index ? "" : chart.sources->sources()[place.source].use + '/';
}

std::string variable_prefix(const ChartData& chart, Place place) {
  std::string prefix = id_prefix(chart, place);
  std::replace(prefix.begin(), prefix.end(), '/', '.');
  return prefix;
}

std::string full_event_name(const ChartData& chart, Word name) {
  std::string full(name.text);
  for (const std::string_view family : {"done.state.", "done.invoke."})
    if (name.text.starts_with(family)) full.insert(family.size(), id_prefix(chart, name.place));
  return full;
}

}  // namespace strata::detail::inline compiler::inline expr
