// Running Graphviz.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "draw/geometry.hpp"
#include "strata/diagnostic.hpp"

namespace strata::draw {

/// Nodes of fixed size, with edges that all lead downward. `arrange` fills in where they go.
struct Graph {
  enum class Rank { any, top, bottom };

  struct Node {
    Rect rect;
    bool round = false;
    Rank rank = Rank::any;
  };

  struct End {
    std::size_t node = 0;
    int port = 0;  // where it meets the node, from the node's left; 0 leaves that to Graphviz
  };

  struct Edge {
    End upper;
    End lower;
    int ranks = 1;  // the fewest that it spans
    Curve curve;
  };

  Point size;
  std::vector<Node> nodes;
  std::vector<Edge> edges;
};

inline std::vector<Diagnostic> too_large(const std::string& reason) {
  return {{.code = "too-large",
           .message = "the chart is too large for one picture: " + reason +
                      "; draw one state, or limit the depth"}};
}

/// Lays all the graphs out in one run.
Result<std::vector<Graph>> arrange(std::vector<Graph> graphs);

/// What `dot` prints for `input`.
Result<std::string> run_dot(std::vector<std::string> arguments, std::string_view input);

}  // namespace strata::draw
