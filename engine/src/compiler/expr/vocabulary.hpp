// Looks up the variables, functions, events and payload fields that a chart declares, to check
// their uses.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "chart/chart_data.hpp"
#include "compiler/input/load_report.hpp"
#include "compiler/xml/document.hpp"

namespace strata::detail::inline compiler::inline expr {

/// What an expression may refer to, given where in the chart it stands.
struct Scope {
  std::span<const Index> events;  // the descriptors of its transition
  bool is_initial_value = false;
  bool in_finalize = false;
};

/// Whether the name is "done" or "error", or one below those.
bool is_platform_event(std::string_view name);

class Vocabulary {
 public:
  /// The chart has its states, functions, declared events and descriptors by now.
  explicit Vocabulary(const ChartData& chart);

  const ChartData& chart() const { return chart_; }
  const NameTable& functions() const { return functions_; }

  /// The variable that a name means where it stands; no_index if there is none so far.
  Index variable(Word name) const;
  /// The parts of the vector that it means: float variables that end in .x, .y and perhaps .z.
  std::vector<Index> vector(Word name) const;

  /// Reports an event that should be declared and is not. A descriptor may be a prefix of one.
  void check_event(Word name, bool is_descriptor, LoadReport& report) const;
  void report_undeclared(Word name, LoadReport& report) const;
  /// The type of `_event.data.field`: `any` when nothing declares it.
  Type field_type(Word field, const Scope& scope, LoadReport& report);
  /// The same for a field that is sent with this event.
  Type field_type(Word field, std::string_view event, LoadReport& report) const;

  /// The full id of every <data>, even of those that have no variable yet.
  NameTable data_ids;
  /// The variables of outer charts that those of uses stand for, by the full names of the latter.
  std::map<std::string, Index, std::less<>> shared;

 private:
  using TypeByEvent = std::map<std::string, Type, std::less<>>;

  void add_field(const std::string& event, const Parameter& field);
  std::optional<Type> type_below(Index descriptor, std::string_view field);
  void report_field(Word field, std::string_view lacking, LoadReport& report) const;

  const ChartData& chart_;
  NameTable functions_;
  NameTable event_names_;  // the declared ones, as are the next
  std::set<std::string, std::less<>> events_;
  NameTable field_names_;
  std::vector<TypeByEvent> fields_;                               // in the order of `field_names_`
  std::map<std::pair<Index, Index>, std::optional<Type>> known_;  // by descriptor and field
  bool handles_platform_events_ = false;
};

/// The state of this name; or else no_index, with an error of `code`.
Index find_state(const ChartData& chart, Word name, std::string_view code, LoadReport& report);

}  // namespace strata::detail::inline compiler::inline expr
