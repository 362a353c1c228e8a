// The pass that declares each game:enum, game:event and game:function, and the checks on declared
// names.
#pragma once

#include "compiler/passes/unit.hpp"

namespace strata::detail::inline compiler::inline passes {

void declare_names(const ChartElements& elements, ChartData& chart, LoadReport& report);

/// The event of this name, which is added if it is new.
Index intern_event(Word name, ChartData& chart, LoadReport& report);
/// Whether this can be the name of an event that is declared, raised or sent.
bool check_event_name(Word name, LoadReport& report);
/// Whether this can be the name of `what`, which expressions refer to.
bool check_identifier(Word name, std::string_view what, LoadReport& report);
/// The name in an event descriptor; empty for one that matches every event.
Word descriptor_name(Word descriptor);
/// Reports that `what`, which stands at `first`, has this name already.
void report_duplicate(Word name, std::string_view what, Place first, const ChartData& chart,
                      LoadReport& report);

}  // namespace strata::detail::inline compiler::inline passes
