#include "generated_charts.hpp"

#include <sstream>

namespace bench {

std::string document(const std::string& body) {
  return R"(<scxml xmlns="http://www.w3.org/2005/07/scxml" xmlns:game="urn:strata:game" version="1.0">)" +
         body + "</scxml>";
}

std::string tree_chart(std::size_t states) {
  std::ostringstream text;
  text << R"(<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="null">)"
       << '\n';
  for (std::size_t state = 0; state < states; ++state) {
    text << "<state id='s" << state << "'>\n"
         << "  <transition event='next' target='s" << (state + 1) % states << "'/>\n"
         << "  <transition event='e" << state % 50 << "' target='s" << state * 7919 % states
         << "'/>\n";
    if (state % 10 != 0) text << "</state>\n";
    if (state % 10 == 9) text << "</state>\n";
  }
  text << "</scxml>\n";
  return text.str();
}

std::string toggles_chart(std::size_t regions) {
  std::ostringstream text;
  text << "<parallel id='all'>";
  for (std::size_t at = 0; at < regions; ++at)
    text << "<state id='r" << at << "'>"
         << "<state id='off" << at << "'><transition event='t" << at << "' target='on" << at
         << "'/></state>"
         << "<state id='on" << at << "'><transition event='t" << at << "' target='off" << at
         << "'/></state></state>";
  text << "</parallel>";
  return document(text.str());
}

std::string nested_chart(std::size_t regions, std::size_t depth) {
  std::ostringstream text;
  text << "<parallel id='all'><transition event='flip' target='all'/>";
  for (std::size_t region = 0; region < regions; ++region) {
    for (std::size_t level = 1; level < depth; ++level)
      text << "<state id='n" << region << '_' << level << "'>";
    text << "<state id='leaf" << region << "'/>";
    for (std::size_t level = 1; level < depth; ++level) text << "</state>";
  }
  text << "</parallel>";
  return document(text.str());
}

}  // namespace bench
