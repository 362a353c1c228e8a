// Graphviz paints the scene: figures as the xdot operations of a background, and each line of text
// as a pinned node.
#include <algorithm>
#include <cmath>
#include <sstream>

#include "draw/graphviz.hpp"
#include "draw/scene.hpp"
#include "draw/text.hpp"

namespace strata::draw {
namespace {

/// Twice the SVG's size, or less if that would make an image too large to open.
double pixels_per_point(Point size) {
  constexpr double max_pixels = 40e6;
  constexpr double max_side = 30000;
  return std::min(
      {2.0, std::sqrt(max_pixels / (size.x * size.y)), max_side / std::max(size.x, size.y)});
}

void write_operation(std::ostream& out, char code, std::string_view argument) {
  out << code << ' ' << argument.size() << " -" << argument << ' ';
}

void write_figure(std::ostream& out, const Figure& figure, double height) {
  out << "+\"";
  write_operation(out, 'S', figure.dashed ? "dashed" : "solid");
  write_operation(out, 'c', figure.stroke.empty() ? "#ffffff00" : figure.stroke);
  if (!figure.fill.empty()) write_operation(out, 'C', figure.fill);
  out << (figure.fill.empty() ? "B " : "b ") << figure.curve.size();
  // Graphviz limits the length of a quoted string, but not of a sum of them.
  for (const Point point : figure.curve) out << "\"+\" " << point.x << ' ' << height - point.y;
  out << " \"\n";
}

}  // namespace

Result<std::string> to_png(const Scene& scene) {
  std::ostringstream out = number_writer();
  out << "graph{pad=0;notranslate=true;dpi=" << 72 * pixels_per_point(scene.size)
      << ";_background=\"\"";
  for (const Group& group : scene.groups)
    for (const Figure& figure : group.figures) write_figure(out, figure, scene.size.y);
  out << ";node[shape=none,margin=0,fixedsize=true,width=0.01,height=0.01,label=\"\"];\n"
      << "first_corner[pos=\"0,0\"];last_corner[pos=\"" << scene.size.x << ',' << scene.size.y
      << "\"];\n";

  std::size_t nodes = 0;
  for (const Group& group : scene.groups) {
    for (const Text& text : group.texts) {
      const Font& font = font_of(text.line.role);
      const double width = width_of(text.line);
      out << nodes++ << "[pos=\"" << text.anchor.x + (text.centred ? 0 : width / 2) << ','
          << scene.size.y - text.anchor.y << "\",width=" << width / 72 << ",fontsize=" << font.size
          << ",fontname=\"Helvetica" << (font.bold ? "-Bold" : "") << "\",fontcolor=\""
          << font.colour << "\",label=\"" << dot_escaped(text.line.text)
          << (text.centred ? "" : "\\l") << "\"];\n";
    }
  }
  out << "}\n";
  return run_dot({"-Kneato", "-n2", "-Tpng"}, out.str());
}

}  // namespace strata::draw
