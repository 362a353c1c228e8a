// Charts that are made of several files, and what loading and linking say about them.
#pragma once

#include <gmock/gmock.h>

#include <map>
#include <string>

#include "strata/save.hpp"
#include "support/fixture.hpp"

namespace strata::test {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// The bodies of charts, by the names of their files.
using Bodies = std::map<std::string, std::string>;

inline Result<Chart> load_with(std::string_view body, Bodies others = {},
                               std::string_view attributes = {}) {
  const auto resolver = [others = std::move(others)](std::string_view name,
                                                     std::string_view /*from*/) {
    const auto file = others.find(std::string(name));
    if (file == others.end()) return Asset{.error = "no such file"};
    const bool is_whole = file->second.starts_with("<scxml") || !name.ends_with(".scxml");
    return Asset{file->first, is_whole ? file->second : scxml(file->second)};
  };
  return load_text(scxml(body, attributes), "main.scxml", {resolver});
}

inline std::string datamodel(std::string_view declarations) {
  return "<datamodel>" + std::string(declarations) + "</datamodel>";
}

/// A state that runs a script on the event "go".
inline std::string on_go(std::string_view script) {
  return "<state id='A'><transition event='go'><script>" + std::string(script) +
         "</script></transition></state>";
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

/// The value of an expression, as a log would show it.
inline std::string eval(Rig& rig, std::string_view expression) {
  const Expression compiled = value_of(compile_expression(rig.view().chart(), expression));
  return to_string(rig.machine().evaluate(rig.actor, compiled).value_or("(failed)"));
}

}  // namespace strata::test
