#include "compiler/document.hpp"

#include <algorithm>

#include "compiler/report.hpp"

namespace strata::detail {

void Text::append(std::string_view piece, Place place) {
  if (value_.empty()) {
    place_ = place;
  } else {
    const Place next = place_at(value_.size());
    if (next.source != place.source || next.offset != place.offset)
      anchors_.push_back({value_.size(), place});
  }
  value_ += piece;
}

Place Text::place_at(std::size_t offset) const {
  const auto after = std::partition_point(anchors_.begin(), anchors_.end(),
                                          [&](const Anchor& at) { return at.offset <= offset; });
  const Anchor anchor = after == anchors_.begin() ? Anchor{0, place_} : after[-1];
  return {anchor.place.source,
          anchor.place.offset + static_cast<std::uint32_t>(offset - anchor.offset)};
}

Word Text::trimmed() const {
  const std::size_t begin = value_.find_first_not_of(xml_spaces);
  if (begin == std::string::npos) return {{}, place_};
  const std::size_t end = value_.find_last_not_of(xml_spaces) + 1;
  return {std::string_view(value_).substr(begin, end - begin), place_at(begin)};
}

Word Text::next_word(std::size_t& offset) const {
  const std::size_t begin = std::min(value_.find_first_not_of(xml_spaces, offset), value_.size());
  offset = std::min(value_.find_first_of(xml_spaces, begin), value_.size());
  return {std::string_view(value_).substr(begin, offset - begin), place_at(begin)};
}

std::string_view Name::prefix() const {
  const std::size_t colon = written.find(':');
  return std::string_view(written).substr(0, colon == std::string::npos ? 0 : colon);
}

std::string_view Name::local() const {
  return std::string_view(written).substr(written.find(':') + 1);
}

bool Attribute::is(std::string_view key) const {
  if (name.xml_namespace.empty()) return name.written == key;
  return key.starts_with("game:") && name.xml_namespace == game_namespace &&
         name.local() == key.substr(5);
}

const Text* Element::find(std::string_view key) const {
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
    if (xml_spaces.find(letter) == std::string_view::npos)
      line += letter;
    else if (!line.empty() && line.back() != ' ')
      line += ' ';
  }
  if (line.ends_with(' ')) line.pop_back();
  return line;
}

}  // namespace strata::detail
