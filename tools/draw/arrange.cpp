// Graphs to DOT, and their positions back from Graphviz's "plain" format.
#include <set>
#include <sstream>

#include "draw/graphviz.hpp"

namespace strata::draw {
namespace {

constexpr double inch = 72;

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

void write_end(std::ostream& out, Graph::End end, std::string_view side) {
  out << end.node;
  if (end.port != 0) out << ":p" << end.port << ':' << side;
}

void write_graph(std::ostream& out, const Graph& graph) {
  std::vector<std::set<int>> ports(graph.nodes.size());
  for (const Graph::Edge& edge : graph.edges)
    for (const Graph::End end : {edge.upper, edge.lower})
      if (end.port != 0) ports[end.node].insert(end.port);

  out << "digraph{nodesep=0.22;ranksep=0.3;";
  // Polishing a large graph takes minutes and gains little.
  out << (graph.edges.size() > 300 ? "nslimit=1;mclimit=0.2;" : "mclimit=4;");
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
    write_end(out, edge.upper, "s");
    write_end(out << "->", edge.lower, "n");
    // The plain format names no edge, but it repeats each one's colour: here a hue, its index.
    out << "[minlen=" << edge.ranks << ",color=\"" << index << ",0,0\"];\n";
  }
  out << "}\n";
}

/// Reads statements up to the next "stop". False if one is missing or malformed.
bool read_graph(std::istream& in, Graph& graph) {
  for (std::string line; std::getline(in, line) && line != "stop";) {
    std::istringstream words(line);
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
  std::ostringstream input;
  for (const Graph& graph : graphs) write_graph(input, graph);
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
