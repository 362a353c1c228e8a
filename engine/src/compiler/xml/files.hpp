// The files that one load reads: each is fetched through the game's resolver once, decoded, counted
// towards the limits, and kept for diagnostics.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>

#include "compiler/input/load_report.hpp"
#include "compiler/xml/arena.hpp"
#include "compiler/xml/document.hpp"
#include "strata/load.hpp"

namespace strata::detail::inline compiler::inline xml {

/// Asks `resolver`, which may be empty, for what `reference` names.
Asset resolve(const Resolver& resolver, std::string_view reference, std::string_view from);

/// A function that returns no source has reported why.
class Files {
 public:
  Files(SourceSet& sources, const Resolver& resolver, LoadReport& report)
      : sources_(sources), resolver_(resolver), report_(report) {}

  std::optional<Index> add_root(std::string_view name, std::string_view bytes);
  /// One file is one source, however often it is fetched.
  std::optional<Index> fetch_original(Word reference, std::string_view encoding = {});
  /// The same, but what a used chart refers to is copied for that use.
  std::optional<Index> fetch(Word reference, std::string_view encoding = {});
  std::optional<Index> copy(Index source, const Use& use, std::string_view state_name);
  /// Fetches a file that holds a script or a value.
  std::optional<Text> fetch_text(Word reference, std::string_view encoding = {});
  bool can_fetch(Word reference, std::string_view encoding = {}) {
    return ask(reference, encoding).refusal.empty();
  }
  /// Counts one more use of a source towards `limits::source_bytes`.
  bool use(Index source, Place where) { return charge(used_bytes_, text(source).size(), where); }
  std::uint32_t line(Place place) const { return sources_.locate(place).line; }

  /// These dangle at the next fetch.
  std::string_view text(Index source) const { return sources_.sources()[source].text; }
  std::string_view name(Index source) const { return sources_.sources()[source].name; }

 private:
  struct Answer {
    std::optional<Index> source;
    std::string refusal;  // the resolver's
  };

  const Answer& ask(Word reference, std::string_view encoding);
  bool count_lines_of(const std::string& text, std::string_view name);
  bool charge(std::size_t& total, std::size_t bytes, Place where);
  std::optional<Index> add(std::string_view name, std::string_view bytes,
                           std::string_view encoding);

  SourceSet& sources_;
  const Resolver& resolver_;
  LoadReport& report_;
  std::map<std::string, std::optional<Index>> by_name_;
  std::map<std::pair<Index, std::string>, Answer> answers_;  // by referring source and reference
  std::map<std::tuple<Index, const ChartData*, Index>, Index> copies_;  // by source and use
  Arena fetched_texts_;
  std::size_t fetched_bytes_ = 0;
  std::size_t used_bytes_ = 0;
  std::size_t lines_ = 0;
};

}  // namespace strata::detail::inline compiler::inline xml
