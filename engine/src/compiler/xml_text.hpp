// Resolves entities and line ends. pugixml can, but then it cannot say where a character stood.
#pragma once

#include <string_view>

#include "compiler/document.hpp"
#include "compiler/report.hpp"

namespace strata::detail {

enum class TextKind : std::uint8_t { attribute, characters, cdata };

/// Appends what `raw`, which stands at `place`, means.
void append_xml_text(Text& text, std::string_view raw, Place place, TextKind kind, Report& report);

}  // namespace strata::detail
