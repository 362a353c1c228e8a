// Works out the tables that follow from a chart's states, transitions and actions: lanes, history
// records, which lanes each event concerns, and which features the chart uses.
#pragma once

#include "chart/chart_data.hpp"

namespace strata::detail::inline chart {

/// The compiler's last step, for a chart without errors.
void derive_tables(ChartData& chart);

}  // namespace strata::detail::inline chart
