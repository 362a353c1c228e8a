// Collects the errors and warnings of one load, and ends the load when a chart passes a size limit.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "chart/chart_data.hpp"
#include "strata/limits.hpp"

namespace strata::detail::inline compiler::inline input {

/// What an action and a chart count towards `limits::chart_parts`, in proportion to their memory.
inline constexpr std::size_t parts_of_an_action = 4;
inline constexpr std::size_t parts_of_a_chart = 64;

class LoadReport {
 public:
  /// For a trial compilation whose messages are thrown away. It makes no suggestions.
  static LoadReport muted();

  void error(Place place, std::string_view code, std::string message);
  void warning(Place place, std::string_view code, std::string message);
  /// Reports "more than `limit` `what`".
  void exceeded(Place place, std::size_t limit, std::string_view what);
  /// The same, for a limit that ends the load: whatever is reported afterwards is dropped.
  void halt(Place place, std::size_t limit, std::string_view what);
  /// Counts towards `limits::chart_parts`. False once the load has ended.
  bool spend(Place place, std::size_t parts = 1);
  /// The same for `limits::xml_nodes`.
  bool spend_nodes(Place place, std::size_t nodes);

  /// Sets the chart whose enums `a_type` names, and returns the one before.
  const ChartData* describe(const ChartData* chart) { return std::exchange(chart_, chart); }
  std::string a_type(Type type) const {
    return chart_ != nullptr ? chart_->a_type(type) : detail::a_type(type);
  }

  bool failed() const { return errors_ > 0; }
  bool halted() const { return halted_; }
  /// Whether an error so far leaves doubt about the tree of states, or about a target.
  bool has_broken_structure() const;
  std::size_t count() const { return problems_.size(); }

  /// If one of the errors from number `first` on `is_symptom(code, message)`, replaces those about
  /// expressions by one, whose message is `cause` and then that of the first symptom.
  void sum_up(std::size_t first, bool (*is_symptom)(std::string_view, std::string_view),
              std::string_view code, std::string_view cause);

  /// As `did_you_mean`, but empty once this load has compared a million names.
  std::string suggest(std::string_view name, const NameTable& names, std::string_view prefix = {});
  std::string suggest(std::string_view name, std::span<const std::string_view> names);

  /// Everything that was reported and not silenced, once each, in order of position.
  std::vector<Diagnostic> diagnostics(const SourceSet& sources, std::span<const Silence> silences);

 private:
  struct Problem {
    Place place;
    Severity severity;
    std::string_view code;
    std::string message;
  };

  bool may_search(std::size_t candidates);

  const ChartData* chart_ = nullptr;
  std::vector<Problem> problems_;
  std::size_t errors_ = 0;
  std::size_t warnings_ = 0;
  std::size_t nodes_ = 0;
  std::size_t parts_left_ = limits::chart_parts;
  std::size_t candidates_left_ = 1'000'000;
  bool halted_ = false;
};

/// At most `most` bytes of the text, then "..." if there was more.
std::string shorten(std::string_view text, std::size_t most);
/// Text from a chart, shortened and in quotes, for a message.
std::string quote(std::string_view text);

}  // namespace strata::detail::inline compiler::inline input
