// The diagram as a DOT file that stands on its own: a cluster for each state that holds others.
#include <sstream>

#include "draw/diagram.hpp"
#include "draw/text.hpp"

namespace strata::draw {
namespace {

std::string label(const std::vector<Line>& centred, const std::vector<Line>& flush_left = {}) {
  std::string text = "label=\"";
  for (const Line& line : centred) text += dot_escaped(line.text) + "\\n";
  for (const Line& line : flush_left) text += dot_escaped(line.text) + "\\l";
  return text + '"';
}

std::string_view attributes_of(Shape shape) {
  switch (shape) {
    case Shape::final:
      return ", peripheries=2";
    case Shape::history:
      return ", shape=circle, width=0.35, fixedsize=true";
    case Shape::initial:
      return ", shape=point, width=0.14";
    case Shape::fork:
      return ", style=filled, fillcolor=black, width=0.6, height=0.06, fixedsize=true";
    default:
      return "";
  }
}

void write_box(std::ostream& out, const Diagram& diagram, const std::vector<bool>& stand_ins,
               BoxId id) {
  const Box& box = diagram.boxes[id];
  const std::string indent(2 * box.depth, ' ');
  const bool dashed = diagram.is_region(id) || box.outside;
  const std::string style = dashed ? "style=\"rounded,dashed\"" : "style=rounded";
  if (box.children.empty()) {
    out << indent << 'n' << id << " [" << label(box.title, box.details) << ", " << style
        << attributes_of(box.shape) << "];\n";
    return;
  }
  out << indent << "subgraph cluster_" << id << " {\n"
      << indent << "  " << label(box.title, box.details) << "; " << style << ";\n";
  // Graphviz joins only nodes, so a cluster's arrows go to a node inside it.
  out << indent << "  n" << id << " ["
      << (stand_ins[id] ? label(box.title) + ", style=\"rounded,dotted\""
                        : "shape=point, style=invis")
      << "];\n";
  for (const BoxId child : box.children) write_box(out, diagram, stand_ins, child);
  out << indent << "}\n";
}

void write_arrow(std::ostream& out, const Diagram& diagram, const Arrow& arrow) {
  const auto clipped = [&](BoxId end) {
    return !diagram.boxes[end].children.empty() && end != diagram.enclosing_end(arrow);
  };
  out << "  n" << arrow.from << " -> n" << arrow.to << " [" << label(arrow.label);
  if (clipped(arrow.from)) out << ", ltail=cluster_" << arrow.from;
  if (clipped(arrow.to)) out << ", lhead=cluster_" << arrow.to;
  out << "];\n";
}

}  // namespace

std::string to_dot(const Diagram& diagram) {
  const Box& page = diagram.boxes[0];
  std::ostringstream out = number_writer();
  out << "digraph {\n"
      << "  graph [compound=true, newrank=true, fontname=Helvetica, fontsize=12, labelloc=t, "
      << label(page.title, page.details) << "];\n"
      << "  node [shape=box, fontname=Helvetica, fontsize=12];\n"
      << "  edge [fontname=Helvetica, fontsize=10, arrowhead=vee, arrowsize=0.7];\n";
  const std::vector<bool> stand_ins = diagram.find_stand_ins();
  for (const BoxId child : page.children) write_box(out, diagram, stand_ins, child);
  for (const Arrow& arrow : diagram.arrows) write_arrow(out, diagram, arrow);
  out << "}\n";
  return out.str();
}

}  // namespace strata::draw
