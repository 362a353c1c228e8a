// Graphs to DOT, and their positions back from Graphviz's "plain" format.
#include <algorithm>
#include <set>
#include <sstream>
#include <utility>

#include "draw/graphviz.hpp"
#include "draw/text.hpp"

namespace strata::draw {
namespace {

constexpr double inch = 72;
constexpr std::size_t max_rows_crossed = 60'000;

/// Only the cells of a table can be ports at exact places. Each is two points wide.
void write_table(std::ostream& out, Point size, const std::set<int>& ports) {
  const auto cell = [&](int width, int port) {
    out << "<td fixedsize='true' width='" << width << "' height='" << static_cast<int>(size.y)
        << "' port='p" << port << "'></td>";
  };
  out << "shape=none,margin=0,fixedsize=false,width=0,height=0,"
      << "label=<<table border='0' cellspacing='0' cellpadding='0'><tr>";
  int x = 0;
  for (const int port : ports) {
    if (port - 1 > x) cell(port - 1 - x, 0);
    cell(2, port);
    x = port + 1;
  }
  cell(static_cast<int>(size.x) - x, 0);
  out << "</tr></table>>";
}

/// An edge meets a border at a right angle, so that it joins its continuation smoothly.
void write_end(std::ostream& out, const Graph& graph, Graph::End end, std::string_view side) {
  out << end.node;
  if (end.port != 0) out << ":p" << end.port;
  if (end.port != 0 || graph.nodes[end.node].rank != Graph::Rank::any) out << ':' << side;
}

/// In inches. Edges that fan out from one node, above all from its ports, need height to turn in.
double rank_gap(const Graph& graph) {
  std::vector<double> fan(graph.nodes.size());
  for (const Graph::Edge& edge : graph.edges)
    for (const Graph::End end : {edge.upper, edge.lower})
      fan[end.node] += end.port != 0 ? 0.05 : 0.015;
  return std::min(0.26 + *std::max_element(fan.begin(), fan.end()), 0.8);
}

/// About how many rows the edges cross in all. Graphviz's time grows with the square of this.
std::size_t count_rows_crossed(const Graph& graph) {
  std::vector<std::size_t> row(graph.nodes.size());
  for (bool moved = true; std::exchange(moved, false);) {
    for (const Graph::Edge& edge : graph.edges) {
      const std::size_t least = row[edge.upper.node] + static_cast<std::size_t>(edge.ranks);
      if (row[edge.lower.node] >= least) continue;
      row[edge.lower.node] = least;
      moved = true;
    }
  }
  const std::size_t last = *std::max_element(row.begin(), row.end());
  std::size_t count = 0;
  for (const Graph::Edge& edge : graph.edges) {
    const bool to_bottom = graph.nodes[edge.lower.node].rank == Graph::Rank::bottom;
    count += (to_bottom ? last : row[edge.lower.node]) - row[edge.upper.node];
  }
  return count;
}

/// Polishing a large graph takes minutes and gains little. Without it the arrows must be straight,
/// since Graphviz crashes when it bends them round a rough layout.
std::string_view effort_for(std::size_t rows_crossed) {
  if (rows_crossed < 1500) return "mclimit=4;";
  return rows_crossed < 3000 ? "nslimit=2;mclimit=0.2;" : "nslimit=0.01;mclimit=0.05;splines=line;";
}

void write_graph(std::ostream& out, const Graph& graph, std::size_t rows_crossed) {
  std::vector<std::set<int>> ports(graph.nodes.size());
  for (const Graph::Edge& edge : graph.edges)
    for (const Graph::End end : {edge.upper, edge.lower})
      if (end.port != 0) ports[end.node].insert(end.port);

  out << "digraph{nodesep=0.22;ranksep=" << rank_gap(graph) << ';';
  out << effort_for(rows_crossed);
  out << "node[shape=box,fixedsize=true,label=\"\"];edge[dir=none];\n";
  for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
    const Graph::Node& node = graph.nodes[index];
    out << index << '[' << (node.round ? "shape=circle," : "");
    if (ports[index].empty())
      out << "width=" << node.rect.size.x / inch << ",height=" << node.rect.size.y / inch;
    else
      write_table(out, node.rect.size, ports[index]);
    out << "];\n";
  }
  for (const Graph::Rank rank : {Graph::Rank::top, Graph::Rank::bottom}) {
    out << "{rank=" << (rank == Graph::Rank::top ? "source" : "sink");
    for (std::size_t index = 0; index < graph.nodes.size(); ++index)
      if (graph.nodes[index].rank == rank) out << ';' << index;
    out << "}\n";
  }
  for (std::size_t index = 0; index < graph.edges.size(); ++index) {
    const Graph::Edge& edge = graph.edges[index];
    write_end(out, graph, edge.upper, "s");
    write_end(out << "->", graph, edge.lower, "n");
    // The plain format names no edge, but it repeats each one's colour: here a hue, its index.
    out << "[minlen=" << edge.ranks << ",color=\"" << index << ",0,0\"];\n";
  }
  out << "}\n";
}

/// Reads statements up to the next "stop". False if one is missing or malformed.
bool read_graph(std::istream& in, Graph& graph) {
  for (std::string line; std::getline(in, line) && line != "stop";) {
    std::istringstream words(line);
    words.imbue(std::locale::classic());
    const auto point = [&] {
      Point read;
      words >> read.x >> read.y;
      return Point{read.x * inch, graph.size.y - read.y * inch};
    };
    std::string word;
    std::size_t index = 0;
    words >> word >> index;
    if (word == "graph") {
      words >> graph.size.x >> graph.size.y;
      graph.size = graph.size * inch;
    } else if (word == "node" && index < graph.nodes.size()) {
      graph.nodes[index].rect = Rect::around(point(), graph.nodes[index].rect.size);
    } else if (word == "edge") {
      std::size_t count = 0;
      words >> index >> count;
      Curve curve;
      while (words && curve.size() < count) curve.push_back(point());
      words >> word >> std::ws;
      if (words.peek() == '"') words.ignore();
      if (!(words >> index) || index >= graph.edges.size()) return false;
      graph.edges[index].curve = std::move(curve);
    }
    if (!words) return false;
  }
  return !in.fail();
}

}  // namespace

Result<std::vector<Graph>> arrange(std::vector<Graph> graphs) {
  if (graphs.empty()) return graphs;
  std::ostringstream input = number_writer();
  for (const Graph& graph : graphs) {
    const std::size_t rows_crossed = count_rows_crossed(graph);
    if (rows_crossed > max_rows_crossed)
      return too_large("its arrows are too many and too long to lay out");
    write_graph(input, graph, rows_crossed);
  }
  const Result<std::string> output = run_dot({"-Tplain"}, input.str());
  if (!output) return output.diagnostics();

  std::istringstream plain(*output);
  for (Graph& graph : graphs) {
    if (!read_graph(plain, graph))
      return std::vector<Diagnostic>{{.code = "graphviz", .message = "Graphviz gave no layout"}};
    // Graphviz leaves out an edge for which it finds no way.
    for (Graph::Edge& edge : graph.edges) {
      if (!edge.curve.empty()) continue;
      const Rect& upper = graph.nodes[edge.upper.node].rect;
      const Rect& lower = graph.nodes[edge.lower.node].rect;
      line_to(edge.curve, {upper.centre().x, upper.bottom()});
      line_to(edge.curve, {lower.centre().x, lower.corner.y});
    }
  }
  return graphs;
}

}  // namespace strata::draw
