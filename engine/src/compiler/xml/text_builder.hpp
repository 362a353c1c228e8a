// Builds the text of an attribute or an element, resolving entities and line ends. pugixml can do
// that, but then it cannot say where in the file a character stood.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/input/load_report.hpp"
#include "compiler/xml/arena.hpp"
#include "compiler/xml/document.hpp"

namespace strata::detail::inline compiler::inline xml {

enum class TextKind : std::uint8_t { attribute, characters, cdata };

/// Collects the pieces of one Text at a time.
class TextBuilder {
 public:
  void append(std::string_view piece, Place place);
  /// Appends what `raw`, which stands at `place`, means.
  void append_xml(std::string_view raw, Place place, TextKind kind, LoadReport& report);
  std::size_t size() const { return value_.size(); }

  /// Moves the text into `arena`, and starts another.
  Text finish(Arena& arena);

 private:
  std::string value_;
  Place place_;
  std::vector<Anchor> anchors_;
};

}  // namespace strata::detail::inline compiler::inline xml
