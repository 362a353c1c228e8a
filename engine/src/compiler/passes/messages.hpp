// Compiles what passes between charts and the game: <send>, <invoke> and their data.
#pragma once

#include "compiler/passes/unit.hpp"

namespace strata::detail::inline compiler::inline passes {

Send compile_send(Unit& unit, const Element& element, const Scope& scope);
Invoke compile_invoke(Unit& unit, const Element& element, Index state);
/// Once all the charts of a load are compiled: checks what this one passes to those that it
/// invokes, and what they share with it.
void check_invocations(const ChartData& chart, LoadReport& report);
/// The `namelist`, <param> and <content> of an element, as the payload of `event` if that is known.
Data compile_data(Unit& unit, const Element& element, const Scope& scope,
                  std::string_view event = {});
/// The attribute `key` as a constant, or else its twin `keyexpr`. Absent when there is neither.
Expr compile_text(Unit& unit, const Element& element, std::string_view key, const Scope& scope);

}  // namespace strata::detail::inline compiler::inline passes
