#include "draw/graphviz.hpp"
#include "process/process.hpp"

namespace strata::draw {

Result<std::string> run_dot(std::vector<std::string> arguments, std::string_view input) {
  arguments.insert(arguments.begin(), "dot");
  process::Finished dot = process::run_program(std::move(arguments), input);
  if (dot.status == 0) return std::move(dot.out);
  const std::string reason =
      dot.err.empty() ? "it gave no reason" : dot.err.substr(0, dot.err.find_first_of("\r\n"));
  return std::vector<Diagnostic>{
      {.code = "graphviz",
       .message = dot.started() ? "Graphviz's 'dot' failed: " + reason
                                : "cannot run Graphviz's 'dot': " + reason +
                                      "; install Graphviz, or use the dot or mermaid format"}};
}

}  // namespace strata::draw
