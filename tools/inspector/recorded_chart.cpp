#include "inspector/recorded_chart.hpp"

#include <algorithm>
#include <memory>

#include "inspector/paths.hpp"
#include "strata/load.hpp"
#include "strata/paths.hpp"
#include "strata/recorder.hpp"

namespace strata::inspector {
namespace {

/// Sources are UTF-8 whatever their XML declarations say, and a byte order mark overrules those.
std::string bytes_of(const Source& source) { return "\xEF\xBB\xBF" + source.text; }

/// Stands in for the game's resolver, whose names for files may be anything. Sources are in the
/// order in which they were first asked for, so a new reference means the next source, unless its
/// name shows that it is another way to an earlier one.
class Archive {
 public:
  explicit Archive(std::span<const Source> sources) : sources_(sources.begin(), sources.end()) {}

  Asset resolve(std::string_view reference, std::string_view from) {
    const auto [answer, is_new] = answers_.try_emplace({std::string(from), std::string(reference)});
    if (is_new) answer->second = choose(reference, from);
    if (answer->second == sources_.size()) return {.error = "the recording does not hold it"};
    return {sources_[answer->second].name, bytes_of(sources_[answer->second])};
  }

 private:
  std::size_t choose(std::string_view reference, std::string_view from) {
    const auto beside = (to_path(from).parent_path() / to_path(reference)).lexically_normal();
    for (std::size_t i = 0; i < sources_.size(); ++i)
      if (to_path(sources_[i].name).lexically_normal() == beside) return take(i);
    if (next_ < sources_.size() && file_name(sources_[next_].name) == file_name(reference))
      return take(next_);
    for (std::size_t i = 0; i < next_; ++i)
      if (file_name(sources_[i].name) == file_name(reference)) return i;
    return next_ < sources_.size() ? take(next_) : next_;
  }

  std::size_t take(std::size_t source) {
    next_ = std::max(next_, source + 1);
    return source;
  }

  std::vector<Source> sources_;
  std::size_t next_ = 1;
  std::map<std::pair<std::string, std::string>, std::size_t> answers_;
};

}  // namespace

Result<RecordedChart> load_recorded_chart(std::span<const Source> sources, std::string datamodel) {
  const Resolver resolver = [archive = std::make_shared<Archive>(sources)](auto reference,
                                                                           auto from) {
    return archive->resolve(reference, from);
  };
  const Result<Chart> chart =
      load_text(bytes_of(sources[0]), sources[0].name, {resolver, std::move(datamodel)});
  if (!chart) return chart.diagnostics();
  RecordedChart recorded{*chart, chart.diagnostics()};
  for (Index transition = 0; transition < chart->transition_count(); ++transition)
    if (!chart->transition_info(transition).is_default)
      recorded.transitions.emplace(transition_key(*chart, transition), transition);
  return recorded;
}

}  // namespace strata::inspector
