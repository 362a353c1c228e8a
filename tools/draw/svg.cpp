#include <cmath>
#include <sstream>

#include "draw/scene.hpp"
#include "draw/text.hpp"

namespace strata::draw {
namespace {

double tidy(double value) { return std::round(value * 10) / 10; }

std::string_view paint(std::string_view colour) { return colour.empty() ? "none" : colour; }

void write_figure(std::ostream& out, const Figure& figure) {
  out << "<path class=\"" << figure.css_class << "\" fill=\"" << paint(figure.fill)
      << "\" stroke=\"" << paint(figure.stroke) << '"'
      << (figure.dashed ? " stroke-dasharray=\"6 4\"" : "") << " d=\"";
  for (std::size_t index = 0; index < figure.curve.size(); ++index) {
    const Point point = figure.curve[index];
    out << (index == 0 ? 'M' : index == 1 ? 'C' : ' ') << tidy(point.x) << ',' << tidy(point.y);
  }
  out << "\"/>\n";
}

void write_text(std::ostream& out, const Text& text) {
  const Font& font = font_of(text.line.role);
  const double baseline = text.anchor.y + 0.35 * font.size;
  out << "<text class=\"" << font.css_class << "\" x=\"" << tidy(text.anchor.x) << "\" y=\""
      << tidy(baseline) << "\" fill=\"" << font.colour << "\" font-size=\"" << font.size << '"'
      << (font.bold ? " font-weight=\"bold\"" : "")
      << (text.centred ? " text-anchor=\"middle\">" : ">") << xml_escaped(text.line.text)
      << "</text>\n";
}

}  // namespace

std::string to_svg(const Scene& scene) {
  std::ostringstream out = number_writer();
  out << R"(<svg xmlns="http://www.w3.org/2000/svg" width=")" << scene.size.x << "\" height=\""
      << scene.size.y << "\" viewBox=\"0 0 " << scene.size.x << ' ' << scene.size.y
      << R"(" font-family="Helvetica, Arial, sans-serif" stroke-linejoin="round" stroke-width=")"
      << pen_width << "\">\n"
      << R"(<rect class="paper" width="100%" height="100%" fill=")" << paper_colour << "\"/>\n";
  for (const Group& group : scene.groups) {
    out << "<g id=\"" << group.id << "\" class=\"" << group.css_classes << "\">\n";
    if (!group.tooltip.empty()) out << "<title>" << xml_escaped(group.tooltip) << "</title>\n";
    for (const Figure& figure : group.figures) write_figure(out, figure);
    for (const Text& text : group.texts) write_text(out, text);
    out << "</g>\n";
  }
  out << "</svg>\n";
  return out.str();
}

}  // namespace strata::draw
