// The grammar of a chart: which elements there are, what they may hold, and their attributes.
#pragma once

#include <vector>

#include "compiler/input/load_report.hpp"
#include "compiler/xml/document.hpp"

namespace strata::detail::inline compiler::inline xml {

/// An element without a namespace counts as SCXML's.
Tag tag_of(const Name& name);

/// Checks an <scxml> and all in it but the content of <data>, <assign> and <content>, and collects
/// each game:ignore. Later passes need not report what is misplaced or missing, only survive it.
void check_grammar(const Element& root, LoadReport& report, std::vector<Silence>& silences);

}  // namespace strata::detail::inline compiler::inline xml
