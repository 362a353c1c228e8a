#include "compiler/input/load_report.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

namespace strata::detail::inline compiler::inline input {

LoadReport LoadReport::muted() {
  LoadReport report;
  report.candidates_left_ = 0;
  return report;
}

void LoadReport::error(Place place, std::string_view code, std::string message) {
  if (halted_) return;
  if (++errors_ > limits::diagnostics) return halt(place, limits::diagnostics, "errors");
  problems_.push_back({place, Severity::error, code, std::move(message)});
}

void LoadReport::warning(Place place, std::string_view code, std::string message) {
  if (halted_) return;
  if (++warnings_ <= limits::diagnostics)
    problems_.push_back({place, Severity::warning, code, std::move(message)});
  if (warnings_ == limits::diagnostics + 1)
    problems_.push_back({place, Severity::warning, "limit-exceeded",
                         join("more than ", std::to_string(limits::diagnostics),
                              " warnings; the rest are left out")});
}

void LoadReport::exceeded(Place place, std::size_t limit, std::string_view what) {
  if (halted_) return;
  halted_ = ++errors_ > limits::diagnostics;
  problems_.push_back(
      {place, Severity::error, "limit-exceeded",
       join("more than ", std::to_string(limit), " ", what, ", which is the limit")});
}

void LoadReport::halt(Place place, std::size_t limit, std::string_view what) {
  exceeded(place, limit, what);
  halted_ = true;
}

bool LoadReport::spend(Place place, std::size_t parts) {
  if (parts > parts_left_)
    halt(place, limits::chart_parts, "elements, attributes, words and symbols in a chart");
  else
    parts_left_ -= parts;
  return !halted_;
}

bool LoadReport::spend_nodes(Place place, std::size_t nodes) {
  nodes_ += nodes;
  if (nodes_ > limits::xml_nodes) halt(place, limits::xml_nodes, "tags and attributes in a chart");
  return !halted_;
}

bool LoadReport::has_broken_structure() const {
  constexpr auto harmless = std::to_array<std::string_view>(
      {"unknown-attribute", "unknown-element", "missing-attribute", "conflicting-attributes",
       "bad-value", "bad-duration", "bad-declaration", "unknown-type", "type-error"});
  return std::any_of(problems_.begin(), problems_.end(), [&](const Problem& problem) {
    return problem.severity == Severity::error &&
           std::find(harmless.begin(), harmless.end(), problem.code) == harmless.end();
  });
}

void LoadReport::sum_up(std::size_t first, bool (*is_symptom)(std::string_view, std::string_view),
                        std::string_view code, std::string_view cause) {
  const auto begin = problems_.begin() + static_cast<std::ptrdiff_t>(first);
  const auto symptom = std::find_if(begin, problems_.end(), [&](const Problem& problem) {
    return is_symptom(problem.code, problem.message);
  });
  if (symptom == problems_.end()) return;
  Problem sum{symptom->place, Severity::error, code, join(cause, symptom->message)};
  constexpr auto of_expressions = std::to_array<std::string_view>(
      {"needs-ecmascript", "untyped-variable", "unknown-variable", "unknown-function",
       "syntax-error", "type-error", "wrong-argument-count", "used-before-declaration",
       "bad-name"});
  const auto is_explained = [&](const Problem& problem) {
    return std::find(of_expressions.begin(), of_expressions.end(), problem.code) !=
           of_expressions.end();
  };
  problems_.erase(std::remove_if(begin, problems_.end(), is_explained), problems_.end());
  problems_.push_back(std::move(sum));
}

bool LoadReport::may_search(std::size_t candidates) {
  if (candidates > candidates_left_) return false;
  candidates_left_ -= candidates;
  return true;
}

std::string LoadReport::suggest(std::string_view name, const NameTable& names,
                                std::string_view prefix) {
  return may_search(names.keys().size()) ? names.suggest(name, prefix) : std::string();
}

std::string LoadReport::suggest(std::string_view name, std::span<const std::string_view> names) {
  return may_search(names.size()) ? did_you_mean(name, names) : std::string();
}

std::vector<Diagnostic> LoadReport::diagnostics(const SourceSet& sources,
                                                std::span<const Silence> silences) {
  // Keyed by where each start tag ends, and holding where it begins.
  std::map<std::tuple<Index, std::string_view, std::uint32_t>, std::uint32_t> tags;
  for (const Silence& silence : silences)
    tags[{silence.begin.source, silence.code, silence.end}] = silence.begin.offset;
  std::erase_if(problems_, [&](const Problem& problem) {
    const auto tag = tags.upper_bound({problem.place.source, problem.code, problem.place.offset});
    return problem.severity == Severity::warning && tag != tags.end() &&
           std::get<0>(tag->first) == problem.place.source &&
           std::get<1>(tag->first) == problem.code && tag->second <= problem.place.offset;
  });

  const auto key = [&](const Problem& problem) {
    return std::tuple(sources.original(problem.place.source), problem.place.offset,
                      std::string_view(problem.message));
  };
  std::stable_sort(problems_.begin(), problems_.end(),
                   [&](const Problem& a, const Problem& b) { return key(a) < key(b); });
  std::vector<Diagnostic> found;
  for (std::size_t index = 0; index < problems_.size(); ++index) {
    const Problem& problem = problems_[index];
    if (index > 0 && key(problem) == key(problems_[index - 1])) continue;  // included or used twice
    found.push_back(sources.diagnose(problem.place, problem.severity, std::string(problem.code),
                                     problem.message));
  }
  return found;
}

std::string shorten(std::string_view text, std::size_t most) {
  if (text.size() <= most) return std::string(text);
  while (most > 0 && (static_cast<unsigned char>(text[most]) & 0xC0U) == 0x80U) --most;
  return join(text.substr(0, most), "...");
}

std::string quote(std::string_view text) { return join("'", shorten(text, 100), "'"); }

}  // namespace strata::detail::inline compiler::inline input
