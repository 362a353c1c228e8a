// A traced machine whose chart has datamodel="ecmascript".
#pragma once

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <string_view>

#include "strata/ecmascript.hpp"
#include "support/fixture.hpp"

namespace strata::test {

using testing::HasSubstr;

/// A document with the ECMAScript data model.
inline std::string scripted(std::string_view body, std::string_view attributes = {}) {
  return scxml(body, R"(datamodel="ecmascript" )" + std::string(attributes));
}

/// Options for load_text that serve these files from memory.
inline LoadOptions with_files(std::map<std::string, std::string> files) {
  return {[files = std::move(files)](std::string_view reference, std::string_view /*from*/) {
    const auto file = files.find(std::string(reference));
    return file == files.end() ? Asset{.error = "no such asset"} : Asset{file->first, file->second};
  }};
}

class ScriptRig : public Rig {
 public:
  explicit ScriptRig(std::string_view body = R"(<state id="A"/>)", std::string_view attributes = {},
                     const LoadOptions& load = {})
      : Rig(value_of(load_text(scripted(body, attributes), "chart.scxml", load))) {
    options.scripts = ecmascript();
  }

  /// The value of an expression as text, or else the message of its error.
  std::string eval(std::string_view expression) {
    const std::optional<Value> value =
        machine().evaluate(actor, value_of(compile_expression(chart, expression)));
    actor.trace.take();
    return value ? to_string(*value) : last_message();
  }

  std::string last_message() const { return log.entries.empty() ? "" : log.entries.back().text; }
};

/// A chart that runs `actions` on the event "go".
inline std::string on_go(std::string_view actions, std::string_view preamble = {}) {
  return std::string(preamble) + R"(<state id="A"><transition event="go">)" + std::string(actions) +
         "</transition></state>";
}

inline std::string script(std::string_view code) {
  return "<script><![CDATA[" + std::string(code) + "]]></script>";
}

}  // namespace strata::test
