// Reads the kinds of value that attributes have, and reports those that are malformed.
#pragma once

#include <initializer_list>
#include <vector>

#include "compiler/document.hpp"
#include "compiler/report.hpp"

namespace strata::detail {

/// The words of a list such as `target`; none when it is absent.
std::vector<Word> read_words(const Element& element, std::string_view key, Report& report);
/// The position of the value among `choices`; 0 when it is absent.
std::size_t read_choice(const Element& element, std::string_view key,
                        std::initializer_list<std::string_view> choices, Report& report);
bool read_flag(const Element& element, std::string_view key, Report& report);
/// Zero when absent.
Duration read_duration(const Element& element, std::string_view key, Report& report);
/// bool, int, float or string; `any` after a mistake.
Type read_type(Word name, Report& report);
/// A list such as "damage:int, source:string".
std::vector<Parameter> read_parameters(const Element& element, Report& report);

/// Whether this can be the name of `what`: one word, and not too long.
bool check_name(Word name, std::string_view what, Report& report);

}  // namespace strata::detail
