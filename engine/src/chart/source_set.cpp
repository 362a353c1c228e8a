#include "chart/source_set.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "base/text.hpp"

namespace strata::detail::inline chart {
namespace {

constexpr std::uint32_t mark_spacing =
    1024;  // so that a chart on one line is no slower to report on
constexpr std::size_t shown_either_side = 120;

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }
bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }

std::uint32_t characters(std::string_view text) {
  return static_cast<std::uint32_t>(std::count_if(text.begin(), text.end(), starts_character));
}

}  // namespace

Index SourceSet::add(Source source) {
  const std::string_view text = source.text;
  std::vector<Mark>& marks = marks_.emplace_back(1, Mark{0, {1, 1}});
  for (std::uint32_t offset = 1; offset <= text.size(); ++offset) {
    const Mark& last = marks.back();
    const char before = text[offset - 1];
    if (before == '\n' || (before == '\r' && !text.substr(offset).starts_with('\n'))) {
      marks.push_back({offset, {last.position.line + 1, 1}});
    } else if (offset - last.offset == mark_spacing) {
      const std::uint32_t passed = characters(text.substr(last.offset, mark_spacing));
      marks.push_back({offset, {last.position.line, last.position.column + passed}});
    }
  }
  origins_.push_back({static_cast<Index>(sources_.size())});
  sources_.push_back(std::move(source));
  return origins_.back().file;
}

Index SourceSet::add_copy(Index source, const Use& use, std::string state_name) {
  const Index copy = add({sources_[source].name, sources_[source].text, std::move(state_name)});
  origins_[copy] = {original(source), use};
  return copy;
}

std::string SourceSet::note_on_use(Place place) const {
  if (use_of(place.source).chart == nullptr) return {};
  const Place at = use_of(place.source).place;
  return join(" (in the use by '", sources_[place.source].use, "' at ", sources_[at.source].name,
              ':', std::to_string(locate(at).line), ')');
}

LineColumn SourceSet::locate(Place place) const {
  const std::vector<Mark>& marks = marks_[place.source];
  const Mark& mark = *--std::partition_point(
      marks.begin(), marks.end(), [&](const Mark& known) { return known.offset <= place.offset; });
  const std::string_view text = sources_[place.source].text;
  return {mark.position.line,
          mark.position.column + characters(text.substr(mark.offset, place.offset - mark.offset))};
}

Diagnostic SourceSet::diagnose(Place place, Severity severity, std::string code,
                               std::string message) const {
  const std::string_view text = sources_[place.source].text;
  const std::size_t at = std::min<std::size_t>(place.offset, text.size());
  std::size_t begin = at;
  while (begin > 0 && !is_line_end(text[begin - 1]) &&
         (at - begin < shown_either_side || !starts_character(text[begin])))
    --begin;
  std::size_t end = at;
  while (end < text.size() && !is_line_end(text[end]) &&
         (end - at < shown_either_side || !starts_character(text[end])))
    ++end;
  const LineColumn position = locate(place);
  return {.file = sources_[place.source].name,
          .line = position.line,
          .column = position.column,
          .severity = severity,
          .code = std::move(code),
          .message = std::move(message) + note_on_use(place),
          .source_line = std::string(text.substr(begin, end - begin)),
          .caret = characters(text.substr(begin, at - begin)),
          .use = sources_[place.source].use};
}

}  // namespace strata::detail::inline chart
