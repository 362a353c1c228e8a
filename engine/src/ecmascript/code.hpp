// A chart's scripts, compiled once for all of its machines.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ecmascript/sandbox.hpp"

namespace strata::detail::ecmascript {

/// Plain bytes, which belong to no runtime.
struct Code {
  enum class Form : std::uint8_t {
    function,  // bytecode of one that returns an expression, or assigns its argument to a location
    program,   // bytecode of statements
    json,
    xml,
    text,
    broken,  // the syntax error
  };

  Form form = Form::broken;
  std::string bytes;
};

/// Where a script stands in its chart.
enum class Role : std::uint8_t {
  ordinary,
  top_level,      // a <script> under <scxml>, whose `let`, `const` and `class` are global
  loop_variable,  // a location that <foreach> declares if need be
};

/// A global `let`, `const` or `class`. Only code can reach one.
struct Lexical {
  std::string name;
  Code read;
  Code write;
};

struct CompiledChart {
  const ChartData* chart = nullptr;
  ScriptLimits limits;
  ScriptNames bound;
  std::vector<std::string> data;  // the <data> that are not bound, in order of name
  std::vector<Code> scripts;      // by `Expr::index`, as is `roles`
  std::vector<Role> roles;
  bool has_top_level = false;
  std::vector<Lexical> lexicals;
};

CompiledChart compile_chart(const ChartData& chart, const ScriptNames& names,
                            const ScriptLimits& limits, std::vector<Diagnostic>& warnings);

Code compile(Sandbox& sandbox, Op op, std::string_view text, Role role = Role::ordinary,
             const std::string& label = "expression");

/// Brings code into a runtime: the function, or else the program for JS_EvalFunction.
Js instantiate(Sandbox& sandbox, const Code& code);

}  // namespace strata::detail::ecmascript
