#include "draw/draw.hpp"

#include "draw/diagram.hpp"
#include "draw/graphviz.hpp"
#include "draw/layout.hpp"
#include "draw/scene.hpp"

namespace strata::draw {

Result<std::string> render(const Chart& chart, Format format, const Options& options) {
  const Diagram diagram = make_diagram(chart, options);
  if (format == Format::dot) return to_dot(diagram);
  if (format == Format::mermaid) return to_mermaid(diagram);

  if (const std::size_t parts = diagram.boxes.size() + diagram.arrows.size(); parts > max_parts)
    return too_large("it has " + std::to_string(parts) + " states and arrows, and the limit is " +
                     std::to_string(max_parts));
  const Result<Layout> layout = lay_out(diagram);
  if (!layout) return layout.diagnostics();
  const Scene scene = make_scene(chart, diagram, *layout);
  if (format == Format::png) return to_png(scene);
  return to_svg(scene);
}

}  // namespace strata::draw
