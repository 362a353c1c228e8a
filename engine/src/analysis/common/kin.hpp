// What the charts that invoke one another mean for the analysis of each.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "chart/chart_data.hpp"

namespace strata::detail::analysis::inline common {

/// What is known of the other charts of a load.
struct Kin {
  std::set<const ChartData*> endless;  // which never reach a top-level final state
  std::set<std::string_view> passed;   // the variables of this chart that an <invoke> gives values
  bool is_invoked = false;
  bool has_looping_child = false;
};

/// What an invoked chart may tell its parent.
struct Replies {
  std::set<std::string_view> events;
  bool has_computed_name = false;
  bool finishes = false;
};

/// At any time; `finishes` is left false.
Replies all_replies(const ChartData& child);
/// Before any time has passed: in answer to an event, or else as it starts. It may list too much.
Replies prompt_replies(const ChartData& child, std::optional<std::string_view> event);

inline constexpr std::string_view invoke_done_prefix = "done.invoke.";

/// Whether a descriptor may match the event that tells of an invocation's end.
bool may_tell_end_of(const ChartData& chart, const Invoke& invoke, std::string_view descriptor);
/// The invocations that a <send> may go to, if its target is written out.
std::vector<Index> receivers_of(const ChartData& chart, const Send& send);
/// Whether a chart below this one may write its variable, by sharing it or a binding of its name.
bool may_child_write(const ChartData& chart, std::string_view variable);

}  // namespace strata::detail::analysis::inline common
