#include "ecmascript/code.hpp"

#include <algorithm>
#include <limits>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "chart/walk.hpp"
#include "ecmascript/dom.hpp"

namespace strata::detail::ecmascript {
namespace {

/// The runs of characters in `text` that pass a test.
template <class Test>
std::vector<std::string_view> runs_of(std::string_view text, Test test) {
  std::vector<std::string_view> runs;
  for (auto end = text.begin();;) {
    const auto start = std::find_if(end, text.end(), test);
    if (start == text.end()) return runs;
    end = std::find_if_not(start, text.end(), test);
    runs.emplace_back(start, end);
  }
}

/// Every name in a script, along with its keywords, numbers and the words of strings and comments.
std::set<std::string_view> words_of(std::string_view script) {
  const std::vector<std::string_view> words = runs_of(script, [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '$' || (c & 0x80) != 0;
  });
  return {words.begin(), words.end()};
}

bool may_declare_lexicals(const std::set<std::string_view>& words) {
  return words.contains("let") || words.contains("const") || words.contains("class");
}

std::string normalize_space(std::string_view text) {
  std::string normal;
  for (const std::string_view word :
       runs_of(text, [](char c) { return c != ' ' && c != '\t' && c != '\r' && c != '\n'; }))
    normal.append(normal.empty() ? "" : " ").append(word);
  return normal;
}

Code classify_content(Sandbox& sandbox, const std::string& text) {
  if (sandbox.run(nullptr, [&] { return !Js::parse_json(sandbox.context(), text).failed(); }))
    return {Code::Form::json, text};
  std::string normal = normalize_space(text);
  if (normal.starts_with('<') && is_well_formed(text)) return {Code::Form::xml, text};
  return {Code::Form::text, std::move(normal)};
}

/// What is added before the text stays on its first line, so that line numbers hold.
std::string source_of(Op op, std::string_view text, Role role) {
  if (op == Op::script_program) {
    // In a block, so that running it twice does not declare a `let` twice.
    const bool scoped = role != Role::top_level && may_declare_lexicals(words_of(text));
    return scoped ? join("{", text, "\n}") : std::string(text);
  }
  text = text.substr(0, text.find_last_not_of("; \t\r\n") + 1);
  if (op == Op::script_value)
    return join("(function () { return (", text.empty() ? "undefined" : text, "\n) })");
  // Strict code refuses to assign to a name that was never declared.
  return join("(function (__value__) { ", role == Role::loop_variable ? "" : "'use strict'; ", "(",
              text, "\n) = __value__ })");
}

Js eval(Sandbox& sandbox, const std::string& source, const char* label, int flags) {
  return {sandbox.context(),
          JS_Eval(sandbox.context(), source.c_str(), source.size(), label, flags)};
}

/// Declares the names of the top-level scripts without running them. A lexical one is then the only
/// kind of name that `var` cannot declare again.
std::vector<Lexical> find_lexicals(Sandbox& sandbox, const std::vector<std::string_view>& scripts) {
  const auto passes = [&](const std::string& source, int flags) {
    return sandbox.run(nullptr, [&] { return !eval(sandbox, source, "probe", flags).failed(); });
  };
  std::set<std::string_view> candidates;
  for (const std::string_view script : scripts) {
    std::set<std::string_view> words = words_of(script);
    if (!may_declare_lexicals(words)) continue;
    passes(join("throw 0;", script), 0);
    candidates.merge(words);
  }
  std::vector<Lexical> lexicals;
  for (const std::string_view word : candidates)
    if (const std::string probe = join("var ", word);
        !passes(probe, 0) && passes(probe, JS_EVAL_FLAG_COMPILE_ONLY))
      lexicals.push_back({std::string(word), compile(sandbox, Op::script_value, word),
                          compile(sandbox, Op::script_location, word)});
  return lexicals;
}

void assign_roles(const ChartData& chart, CompiledChart& compiled) {
  compiled.roles.resize(chart.script_count);
  for (const ActionList& block : chart.setup)
    for (const Action& action : block)
      if (const auto* script = std::get_if<Evaluate>(&action.what);
          script && script->code.is_script()) {
        compiled.roles[script->code.index] = Role::top_level;
        compiled.has_top_level = true;
      }
  for_each_action(chart, [&](const Action& action) {
    if (const auto* loop = std::get_if<ForEach>(&action.what))
      for (const Expr* variable : {&loop->item, &loop->index})
        if (variable->is_script()) compiled.roles[variable->index] = Role::loop_variable;
  });
}

std::vector<std::string> unbound_data(const ChartData& chart, const ScriptNames& names) {
  std::set<std::string> data;
  for (Index i = 0; i < chart.declared_variables; ++i) data.insert(chart.variables[i].name);
  for (const ScriptName& variable : names.variables) data.erase(variable.name);
  return {data.begin(), data.end()};
}

}  // namespace

Code compile(Sandbox& sandbox, Op op, std::string_view text, Role role, const std::string& label) {
  if (!sandbox.context()) return {Code::Form::broken, "there is no memory for a script engine"};
  if (op == Op::script_content) return classify_content(sandbox, std::string(text));
  Code code{op == Op::script_program ? Code::Form::program : Code::Form::function};
  const bool compiled = sandbox.run(nullptr, [&] {
    const Js bytecode =
        eval(sandbox, source_of(op, text, role), label.c_str(), JS_EVAL_FLAG_COMPILE_ONLY);
    if (bytecode.failed()) return false;
    std::size_t size = 0;
    std::uint8_t* bytes =
        JS_WriteObject(sandbox.context(), &size, bytecode.raw(), JS_WRITE_OBJ_BYTECODE);
    if (!bytes) return false;
    code.bytes.assign(reinterpret_cast<const char*>(bytes), size);
    js_free(sandbox.context(), bytes);
    return true;
  });
  return compiled ? code : Code{Code::Form::broken, sandbox.failure()};
}

CompiledChart compile_chart(const ChartData& chart, const ScriptNames& names,
                            const ScriptLimits& limits, std::vector<Diagnostic>& warnings) {
  CompiledChart compiled{&chart, limits, names, unbound_data(chart, names)};
  compiled.scripts.resize(chart.script_count);
  assign_roles(chart, compiled);

  // No script runs here, and the size of a chart is limited already.
  Sandbox sandbox({std::numeric_limits<std::size_t>::max(), limits.stack_bytes},
                  std::pmr::get_default_resource());
  std::vector<std::string_view> top_level;
  for_each_expr(chart, [&](const Expr& expr) {
    if (!expr.is_script() || !compiled.scripts[expr.index].bytes.empty()) return;
    const Role role = compiled.roles[expr.index];
    Code& code = compiled.scripts[expr.index];
    code = compile(sandbox, expr.op, expr.text, role, script_label(*chart.sources, expr.place));
    if (code.form != Code::Form::broken) {
      if (role == Role::top_level) top_level.push_back(expr.text);
    } else if (!chart.silenced(expr.place, "script-syntax")) {
      warnings.push_back(
          chart.sources->diagnose(expr.place, Severity::warning, "script-syntax", code.bytes));
    }
  });
  compiled.lexicals = find_lexicals(sandbox, top_level);
  return compiled;
}

Js instantiate(Sandbox& sandbox, const Code& code) {
  JSContext* const context = sandbox.context();
  if (code.form == Code::Form::broken)
    return {context, JS_Throw(context, Js::string(context, code.bytes).release())};
  Js program(context,
             JS_ReadObject(context, reinterpret_cast<const std::uint8_t*>(code.bytes.data()),
                           code.bytes.size(), JS_READ_OBJ_BYTECODE));
  if (program.failed() || code.form == Code::Form::program) return program;
  return {context, JS_EvalFunction(context, program.release())};
}

}  // namespace strata::detail::ecmascript
