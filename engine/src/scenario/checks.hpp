// The scenario commands that test a machine: `active`, `expect`, `called` and `sent`.
#pragma once

#include <unordered_map>

#include "scenario/reporter.hpp"

namespace strata::detail::inline scenario {

/// Each check carries out the reporter's present command, and reports a failure to it.
class Checks {
 public:
  Checks(Machine<StandIn>& machine, StandIn& object, Reporter& reporter)
      : machine_(machine), object_(object), reporter_(reporter) {}

  void check_active();
  void check_expression();
  void check_sent(std::span<const Message> sent);
  void check_called(std::span<const Message> calls);
  bool has_state(const Argument& state);
  /// For when the machine gets another chart.
  void forget_expressions() { expressions_.clear(); }

 private:
  const Expression* compile();
  bool answer_for_invoked_charts(std::string& text);
  std::string readings() const;
  const Command& command() const { return reporter_.command(); }
  View view() const { return machine_.view(object_); }
  const Chart& chart() const { return view().chart(); }

  Machine<StandIn>& machine_;
  StandIn& object_;
  Reporter& reporter_;
  std::unordered_map<std::string, Expression> expressions_;
};

/// "; did you mean ...?" among the names of one of a chart's tables.
template <class Info>
std::string guess_name(std::string_view name, const Chart& chart, Index count,
                       const Info& (Chart::*info)(Index) const) {
  std::vector<std::string_view> names(count);
  for (Index i = 0; i < count; ++i) names[i] = (chart.*info)(i).name;
  return did_you_mean(name, names);
}

}  // namespace strata::detail::inline scenario
