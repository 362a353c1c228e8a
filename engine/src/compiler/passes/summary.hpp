// Puts what states and transitions do into a few words, for drawings.
#pragma once

#include <vector>

#include "compiler/xml/document.hpp"

namespace strata::detail::inline compiler::inline passes {

/// The executable content of an element, on one line.
std::string summarise_actions(const Element& parent);
/// A line for each <onentry>, <onexit>, game:modify, game:use and <invoke>.
std::vector<std::string> summarise_state(const Element& state);

}  // namespace strata::detail::inline compiler::inline passes
