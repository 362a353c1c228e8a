// The diagram as a Mermaid state diagram.
#include <sstream>

#include "draw/diagram.hpp"
#include "draw/text.hpp"

namespace strata::draw {
namespace {

/// Mermaid reads keywords, Markdown and HTML in labels, so punctuation is written as entity codes.
std::string escaped(std::string_view text) {
  constexpr std::string_view special = "\"#$%&*:;<>[\\]_`{}~";
  std::string result;
  for (const char byte : text) {
    const bool keyword = byte == ' ' && result.ends_with("direction");
    if (keyword || special.find(byte) != special.npos)
      result += '#' + std::to_string(byte) + ';';
    else
      result += byte;
  }
  return result;
}

class Writer {
 public:
  explicit Writer(const Diagram& diagram)
      : diagram_(diagram), stand_ins_(diagram.find_stand_ins()), arrows_in_(diagram.boxes.size()) {
    // Mermaid moves a state into any inner block that mentions it, so arrows stand in the
    // outermost. Only `[*]` takes its meaning from its block.
    for (const Arrow& arrow : diagram.arrows) {
      const Box& from = diagram.boxes[arrow.from];
      arrows_in_[from.shape == Shape::initial ? from.parent : 0].push_back(&arrow);
    }
  }

  std::string write() {
    out_ << "stateDiagram-v2\n";
    write_contents(0);
    return out_.str();
  }

 private:
  std::ostream& line(std::size_t depth) { return out_ << std::string(2 * depth, ' '); }

  void write_contents(BoxId id) {
    const Box& box = diagram_.boxes[id];
    for (const Arrow* arrow : arrows_in_[id])
      if (id != 0) write_arrow(*arrow, box.depth + 1);
    if (stand_ins_[id])
      line(box.depth + 1) << "state \"(" << escaped(joined(box.title, "")) << ")\" as n" << id
                          << "_self\n";
    bool after_region = false;
    for (const BoxId child : box.children) {
      if (after_region && diagram_.is_region(child)) line(box.depth + 1) << "--\n";
      after_region = after_region || diagram_.is_region(child);
      write_box(child);
    }
    for (const Arrow* arrow : arrows_in_[id])
      if (id == 0) write_arrow(*arrow, 1);
  }

  void write_box(BoxId id) {
    const Box& box = diagram_.boxes[id];
    if (box.shape == Shape::initial) return;
    if (box.shape == Shape::fork) {
      line(box.depth) << "state n" << id << " <<fork>>\n";
      return;
    }
    line(box.depth) << "state \"" << (box.shape == Shape::final ? "◉ " : "")
                    << escaped(joined(box.title, "")) << "\" as n" << id;
    if (box.children.empty()) {
      out_ << '\n';
      for (const Line& detail : box.details)
        line(box.depth) << 'n' << id << " : " << escaped(detail.text) << '\n';
      return;
    }
    out_ << " {\n";
    write_contents(id);
    line(box.depth) << "}\n";
  }

  void write_arrow(const Arrow& arrow, std::size_t depth) {
    const auto name = [&](BoxId end) -> std::string {
      if (diagram_.boxes[end].shape == Shape::initial) return "[*]";
      return 'n' + std::to_string(end) + (end == diagram_.enclosing_end(arrow) ? "_self" : "");
    };
    line(depth) << name(arrow.from) << " --> " << name(arrow.to);
    if (!arrow.label.empty()) out_ << " : " << escaped(joined(arrow.label, " "));
    out_ << '\n';
  }

  const Diagram& diagram_;
  std::vector<bool> stand_ins_;
  std::vector<std::vector<const Arrow*>> arrows_in_;  // by the box whose block mentions them
  std::ostringstream out_ = number_writer();
};

}  // namespace

std::string to_mermaid(const Diagram& diagram) { return Writer(diagram).write(); }

}  // namespace strata::draw
