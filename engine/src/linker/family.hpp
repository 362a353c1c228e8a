// Links a chart, and all the charts that it invokes, to the bindings of a game. Start reading here.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "program/program_data.hpp"

namespace strata::detail::inline linker {

/// Owns the programs of a chart and of all the charts that were loaded with it.
class Family : public std::enable_shared_from_this<Family> {
 public:
  /// `parent` is null for the chart that the game links.
  static Result<AnyProgram> link(const Chart& chart, const std::shared_ptr<const Linkage>& linkage,
                                 const ProgramData* parent = nullptr,
                                 const Invoke* invoke = nullptr);

  std::shared_ptr<const ProgramData> share(const ProgramData& member) {
    return {shared_from_this(), &member};
  }
  /// Loads and links a chart that an <invoke> names while it runs. Recent ones are remembered.
  Result<AnyProgram> load(const ProgramData& parent, const Invoke& invoke, std::string_view source);

  /// Whether its charts use each binding: the variables, then the functions, then the behaviours.
  const std::vector<bool>& used() const { return used_; }
  /// Whether an unused binding may be meant, or be for a chart that is loaded later.
  bool is_open_ended() const { return is_open_ended_; }

 private:
  std::vector<bool> used_;
  bool is_open_ended_ = false;
  std::shared_ptr<const Linkage> linkage_;
  std::map<std::pair<const ChartData*, Ancestry>, std::unique_ptr<ProgramData>> programs_;
  std::mutex mutex_;
  std::map<std::tuple<const ProgramData*, const Invoke*, std::string>, AnyProgram> loaded_;
};

}  // namespace strata::detail::inline linker
