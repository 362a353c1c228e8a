// XML as scripts see it: the read-only core of the DOM.
#pragma once

#include <string>
#include <string_view>

#include "ecmascript/js.hpp"

namespace strata::detail::ecmascript {

bool is_well_formed(std::string_view xml);

/// A document node.
Js parse_xml(JSContext* context, std::string_view xml);

bool is_node(const Js& value);
std::string xml_text(const Js& node);

}  // namespace strata::detail::ecmascript
