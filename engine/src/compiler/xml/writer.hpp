// Writes the XML inside a <data>, an <assign> or a <content> back out as text.
#pragma once

#include "compiler/xml/document.hpp"

namespace strata::detail::inline compiler::inline xml {

/// The element's text and children as XML, with the namespaces that they use declared.
std::string inner_xml(const Element& element);

}  // namespace strata::detail::inline compiler::inline xml
