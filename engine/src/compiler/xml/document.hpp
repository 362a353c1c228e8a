// An XML file as the compiler's passes read it: a tree of elements, with includes in place and a
// source position for every character. Everything here is a view of memory in an Arena.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "strata/chart.hpp"

namespace strata::detail::inline compiler::inline xml {

inline constexpr std::string_view scxml_namespace = "http://www.w3.org/2005/07/scxml";
inline constexpr std::string_view game_namespace = "urn:strata:game";
inline constexpr std::string_view include_namespace = "http://www.w3.org/2001/XInclude";

constexpr bool is_xml_space(char letter) {
  return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

/// A piece of a Text, and where it stands in the source.
struct Word {
  std::string_view text;
  Place place;
};

/// Says that the characters of a Text from `offset` on stand in the source from `place` on.
struct Anchor {
  std::size_t offset;
  Place place;
};

/// An attribute's value or an element's text, with entities and line ends resolved. A view.
class Text {
 public:
  Text() = default;
  Text(std::string_view value, Place place, std::span<const Anchor> anchors = {})
      : value_(value), place_(place), anchors_(anchors) {}

  std::string_view str() const { return value_; }
  Place place_at(std::size_t offset) const;
  /// Of the first character that is not a space.
  Place place() const { return trimmed().place; }
  bool blank() const { return std::all_of(value_.begin(), value_.end(), is_xml_space); }
  Word trimmed() const;
  /// The first word that starts at or after `offset`, which is moved past it. Empty at the end.
  Word next_word(std::size_t& offset) const;

 private:
  std::string_view value_;
  Place place_;
  std::span<const Anchor> anchors_;
};

enum class Tag : std::uint8_t {
  scxml,
  state,
  parallel,
  final,
  history,
  initial,
  transition,
  onentry,
  onexit,
  datamodel,
  data,
  donedata,
  content,
  param,
  invoke,
  finalize,
  script,
  raise,
  if_,
  elseif,
  else_,
  foreach,
  log,
  assign,
  send,
  cancel,
  event,  // from here on, of the game namespace
  function,
  modify,
  invariant,
  enum_,
  use,
  unknown,  // of one of those two namespaces
  foreign,
};

/// The name of an element or an attribute.
struct Name {
  std::string_view written;
  std::string_view xml_namespace;

  std::string_view prefix() const;
  std::string_view local() const;
  bool declares_namespace() const { return written == "xmlns" || prefix() == "xmlns"; }
  std::string_view declared_prefix() const { return prefix().empty() ? "" : local(); }
};

struct Attribute {
  Name name;
  Place place;
  Text value;

  /// Whether `key` names it: "cond", or "game:after" whichever prefix the chart uses.
  bool is(std::string_view key) const {
    if (name.xml_namespace.empty()) return name.written == key;
    return key.starts_with("game:") && name.xml_namespace == game_namespace &&
           name.local() == key.substr(5);
  }
};

/// A one-bit hash of an attribute's name, whatever its prefix, to rule out absent ones quickly.
constexpr std::uint64_t bit_for(std::string_view name) {
  return name.size() < 2 ? 1 : std::uint64_t{1} << ((name.back() + 5 * name.end()[-2]) & 63);
}

struct Element {
  Name name;
  Tag tag = Tag::foreign;
  bool game_is_declared = false;  // that namespace, here or earlier in the file
  Place place;
  std::uint32_t start_tag_end = 0;
  std::uint64_t attribute_bits = 0;  // the `bit_for` of each
  std::size_t offset_in_parent = 0;  // how much of its parent's text precedes it
  std::span<const Attribute> attributes;
  std::span<const Element> children;
  Text text;

  /// Null when absent.
  const Text* find(std::string_view key) const {
    return (attribute_bits & bit_for(key)) == 0 ? nullptr : search(key);
  }
  /// Null when absent or blank: editors write the attributes that were left empty.
  const Text* filled(std::string_view key) const;
  /// The trimmed value; empty, and at the element, when absent.
  Word word(std::string_view key) const;
  const Element* child(Tag wanted) const;
  bool has_content() const { return !children.empty() || !text.blank(); }
  /// "<state>", for messages.
  std::string label() const;

 private:
  const Text* search(std::string_view key) const;
};

/// The text on one line, with single spaces between its words.
std::string one_line(std::string_view text);

}  // namespace strata::detail::inline compiler::inline xml
