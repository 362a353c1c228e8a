// What the steps of linking share: the problems found so far, and the bindings by name.
#pragma once

#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "program/program_data.hpp"

namespace strata::detail::inline linker {

/// What linking the charts of one family shares.
struct LinkReport {
  std::vector<Diagnostic> diagnostics;
  std::unordered_set<const void*> used;  // bindings

  /// The first chart that changes each bound variable, and whether it does with game:modify.
  std::unordered_map<const VariableBinding*, std::pair<const ChartData*, bool>> writers;

  void error(const ProgramData& program, Place place, std::string code, std::string message) {
    diagnostics.push_back(
        program.handle.diagnose(place, Severity::error, std::move(code), std::move(message)));
  }
};

/// Bindings of one kind by name, in the order they were made.
template <class Binding>
class BindingIndex {
 public:
  explicit BindingIndex(const std::vector<Binding>& bindings) {
    for (const Binding& binding : bindings) {
      by_name_[binding.name].push_back(&binding);
      names_.push_back(binding.name);
    }
  }

  std::span<const Binding* const> all(std::string_view name) const {
    const auto found = by_name_.find(name);
    if (found == by_name_.end()) return {};
    return found->second;
  }
  const Binding* last(std::string_view name) const {
    return all(name).empty() ? nullptr : all(name).back();
  }
  std::string suggest(std::string_view name) const { return did_you_mean(name, names_); }

 private:
  std::unordered_map<std::string_view, std::vector<const Binding*>> by_name_;
  std::vector<std::string_view> names_;
};

}  // namespace strata::detail::inline linker
