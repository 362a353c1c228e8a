// Lines of text: how they look, how much room they take, and how each format quotes them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "strata/id.hpp"

namespace strata::draw {

enum class Role : std::uint8_t { name, detail, event, guard, action };

struct Font {
  std::string_view css_class;
  int size = 0;
  bool bold = false;
  std::string_view colour;
};

struct Line {
  Role role = Role::detail;
  std::string text;
  Index transition = no_index;  // the targetless transition that it describes, if any
  double indent = 0;            // when it continues the line above
};

const Font& font_of(Role role);
/// In points. An estimate that errs on the wide side, since the viewer chooses the font.
double width_of(const Line& line);
double height_of(const Line& line);

/// Breaks `text` into a few lines of about `columns` characters, with an ellipsis if more is
/// left.
std::vector<std::string> wrap(std::string_view text, std::size_t columns);
/// The texts of `lines`, with `separator` between them.
std::string joined(const std::vector<Line>& lines, std::string_view separator);

/// A stream that writes numbers as files need them, whatever the global locale.
std::ostringstream number_writer();

std::string xml_escaped(std::string_view text);
/// For the inside of a quoted Graphviz label.
std::string dot_escaped(std::string_view text);

}  // namespace strata::draw
