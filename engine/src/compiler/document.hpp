// A chart as a tree of elements, with its includes in place and a position for every character.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "strata/chart.hpp"

namespace strata::detail {

inline constexpr std::string_view scxml_namespace = "http://www.w3.org/2005/07/scxml";
inline constexpr std::string_view game_namespace = "urn:strata:game";
inline constexpr std::string_view include_namespace = "http://www.w3.org/2001/XInclude";
inline constexpr std::string_view xml_spaces = " \t\r\n";

/// A part of a Text.
struct Word {
  std::string_view text;
  Place place;
};

/// An attribute's value or an element's text, with entities and line ends resolved.
class Text {
 public:
  Text() = default;
  explicit Text(Place place) : place_(place) {}
  Text(std::string_view piece, Place place) { append(piece, place); }

  void append(std::string_view piece, Place place);

  const std::string& str() const { return value_; }
  Place place_at(std::size_t offset) const;
  /// Of the first character that is not a space.
  Place place() const { return trimmed().place; }
  bool blank() const { return value_.find_first_not_of(xml_spaces) == std::string::npos; }
  Word trimmed() const;
  /// The first word that starts at or after `offset`, which is moved past it. Empty at the end.
  Word next_word(std::size_t& offset) const;

 private:
  /// From `offset` on, the text runs alongside the source from `place` on.
  struct Anchor {
    std::size_t offset;
    Place place;
  };

  std::string value_;
  Place place_;
  std::vector<Anchor> anchors_;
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
  unknown,  // of one of those two namespaces
  foreign,
};

/// The name of an element or an attribute.
struct Name {
  std::string written;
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
  bool is(std::string_view key) const;
};

struct Element {
  Name name;
  Tag tag = Tag::foreign;
  Place place;
  std::uint32_t start_tag_end = 0;
  std::size_t offset_in_parent = 0;  // how much of its parent's text precedes it
  std::vector<Attribute> attributes;
  std::vector<Element> children;
  Text text;

  /// Null when absent.
  const Text* find(std::string_view key) const;
  /// Null when absent or blank: editors write the attributes that were left empty.
  const Text* filled(std::string_view key) const;
  /// The trimmed value; empty, and at the element, when absent.
  Word word(std::string_view key) const;
  const Element* child(Tag wanted) const;
  bool has_content() const { return !children.empty() || !text.blank(); }
  /// "<state>", for messages.
  std::string label() const;
};

/// The text on one line, with single spaces between its words.
std::string one_line(std::string_view text);
/// The element's text and children as XML, with the namespaces that they use declared.
std::string inner_xml(const Element& element);

}  // namespace strata::detail
