// Which elements there are, what they may hold, and which attributes they take.
#pragma once

#include <vector>

#include "compiler/document.hpp"
#include "compiler/report.hpp"

namespace strata::detail {

/// An element without a namespace counts as SCXML's.
Tag tag_of(const Name& name);

/// Checks an <scxml> and all in it but the content of <data>, <assign> and <content>, and collects
/// each game:ignore. Later passes need not report what is misplaced or missing, only survive it.
void check_grammar(const Element& root, Report& report, std::vector<Silence>& silences);

}  // namespace strata::detail
