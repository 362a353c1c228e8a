// The names of a used chart. Inside it they are short; in the whole chart they begin with the state
// that has the game:use. Each use reads its own copy of the file, so a name's place tells its use.
#pragma once

#include <string>

#include "chart/chart_data.hpp"
#include "compiler/xml/document.hpp"

namespace strata::detail::inline compiler::inline expr {

/// The state whose game:use brought in what stands at `place`; no_index for the chart's own parts.
Index use_at(const ChartData& chart, Place place);

/// What goes before the id of a state, an <invoke> or a <send>: "Slam/", or else nothing.
std::string id_prefix(const ChartData& chart, Place place);
/// What goes before the id of a variable: "Slam.", or else nothing.
std::string variable_prefix(const ChartData& chart, Place place);
/// Events are common to all uses, but for those that hold an id, such as "done.state.Windup".
std::string full_event_name(const ChartData& chart, Word name);

}  // namespace strata::detail::inline compiler::inline expr
