#include "compiler/xml/document.hpp"

#include <algorithm>

#include "compiler/input/load_report.hpp"

namespace strata::detail::inline compiler::inline xml {

Place Text::place_at(std::size_t offset) const {
  const auto after = std::partition_point(anchors_.begin(), anchors_.end(),
                                          [&](const Anchor& at) { return at.offset <= offset; });
  const Anchor anchor = after == anchors_.begin() ? Anchor{0, place_} : after[-1];
  return {anchor.place.source,
          anchor.place.offset + static_cast<std::uint32_t>(offset - anchor.offset)};
}

Word Text::trimmed() const {
  const auto begin = std::find_if_not(value_.begin(), value_.end(), is_xml_space);
  if (begin == value_.end()) return {{}, place_};
  const auto end = std::find_if_not(value_.rbegin(), value_.rend(), is_xml_space).base();
  return {{begin, end}, place_at(static_cast<std::size_t>(begin - value_.begin()))};
}

Word Text::next_word(std::size_t& offset) const {
  while (offset < value_.size() && is_xml_space(value_[offset])) ++offset;
  const std::size_t begin = offset;
  while (offset < value_.size() && !is_xml_space(value_[offset])) ++offset;
  return {value_.substr(begin, offset - begin), place_at(begin)};
}

std::string_view Name::prefix() const {
  const std::size_t colon = written.find(':');
  return written.substr(0, colon == std::string_view::npos ? 0 : colon);
}

std::string_view Name::local() const { return written.substr(written.find(':') + 1); }

const Text* Element::search(std::string_view key) const {
  for (const Attribute& attribute : attributes)
    if (attribute.is(key)) return &attribute.value;
  return nullptr;
}

const Text* Element::filled(std::string_view key) const {
  const Text* value = find(key);
  return value == nullptr || value->blank() ? nullptr : value;
}

Word Element::word(std::string_view key) const {
  const Text* value = find(key);
  return value == nullptr ? Word{{}, place} : value->trimmed();
}

const Element* Element::child(Tag wanted) const {
  for (const Element& element : children)
    if (element.tag == wanted) return &element;
  return nullptr;
}

std::string Element::label() const { return join("<", shorten(name.written, 100), ">"); }

std::string one_line(std::string_view text) {
  std::string line;
  for (const char letter : text) {
    if (!is_xml_space(letter))
      line += letter;
    else if (!line.empty() && line.back() != ' ')
      line += ' ';
  }
  if (line.ends_with(' ')) line.pop_back();
  return line;
}

}  // namespace strata::detail::inline compiler::inline xml
