// Reads the kinds of value that attributes have, and reports those that are malformed.
#pragma once

#include <initializer_list>
#include <vector>

#include "compiler/input/load_report.hpp"
#include "compiler/xml/document.hpp"

namespace strata::detail::inline compiler::inline passes {

/// The words of a list such as `target`; none when it is absent.
std::vector<Word> read_words(const Element& element, std::string_view key, LoadReport& report);
/// The position of the value among `choices`; 0 when it is absent.
std::size_t read_choice(const Element& element, std::string_view key,
                        std::initializer_list<std::string_view> choices, LoadReport& report);
bool read_flag(const Element& element, std::string_view key, LoadReport& report);
/// Zero when absent.
Duration read_duration(const Element& element, std::string_view key, LoadReport& report);
/// `any` after a mistake. The chart has its enums by now.
Type read_type(Word name, const ChartData& chart, LoadReport& report);
/// A list such as "damage:int, at:vec2".
std::vector<Parameter> read_parameters(const Element& element, const ChartData& chart,
                                       LoadReport& report);
/// The game:kind of a <data>, or of a <game:event>.
Ownership read_kind(const Element& element, LoadReport& report);

/// Whether this can be the name of `what`: one word, and not too long.
bool check_name(Word name, std::string_view what, LoadReport& report);

}  // namespace strata::detail::inline compiler::inline passes
