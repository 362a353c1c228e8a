// What the compiler's tests share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <map>
#include <stdexcept>
#include <string>

#include "chart/chart_data.hpp"
#include "strata/limits.hpp"
#include "strata/load.hpp"

namespace strata::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

inline std::string document(std::string_view body, std::string_view attributes = "") {
  return "<scxml xmlns='http://www.w3.org/2005/07/scxml' xmlns:game='urn:strata:game' "
         "xmlns:xi='http://www.w3.org/2001/XInclude' version='1.0' " +
         std::string(attributes) + ">\n" + std::string(body) + "</scxml>";
}

inline std::string repeat(std::string_view text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

/// A resolver that serves these files by their exact names.
inline LoadOptions with_files(std::map<std::string, std::string> files) {
  return {[files = std::move(files)](std::string_view reference, std::string_view /*from*/) {
    const auto file = files.find(std::string(reference));
    return file == files.end() ? Asset{.error = "not packed"} : Asset{file->first, file->second};
  }};
}

/// Loads a chart that has nothing to report.
inline Chart clean(const std::string& text, const LoadOptions& options = {}) {
  Result<Chart> chart = load_text(text, "chart.scxml", options);
  if (!chart || !chart.diagnostics().empty()) throw std::runtime_error(chart.report());
  return *chart;
}

template <class T>
std::vector<std::string> codes(const Result<T>& result) {
  std::vector<std::string> found;
  for (const Diagnostic& diagnostic : result.diagnostics()) found.push_back(diagnostic.code);
  return found;
}

/// Expects exactly one diagnostic, with its caret where the text has an '@'.
inline void expect_only(Severity severity, std::string text, std::string_view code,
                        std::string_view words, const LoadOptions& options = {}) {
  SCOPED_TRACE(text);
  std::uint32_t line = 1;
  std::uint32_t column = 1;
  for (const char byte : text.substr(0, text.find('@'))) {
    line += byte == '\n' ? 1 : 0;
    column = byte == '\n' ? 1 : column + ((byte & 0xC0) == 0x80 ? 0 : 1);
  }
  const Result<Chart> chart = load_text(text.erase(text.find('@'), 1), "chart.scxml", options);
  ASSERT_THAT(codes(chart), ElementsAre(code)) << chart.report();
  const Diagnostic& found = chart.diagnostics().front();
  EXPECT_EQ(found.severity, severity);
  EXPECT_EQ(static_cast<bool>(chart), severity != Severity::error);
  EXPECT_EQ(std::pair(found.line, found.column), std::pair(line, column)) << chart.report();
  EXPECT_THAT(found.message, HasSubstr(std::string(words)));
}

struct Case {
  std::string_view text;
  std::string_view code;
  std::string_view words = {};
};

/// Each case's text stands in for the '%' of `frame`.
inline void expect_each(const std::string& frame, std::initializer_list<Case> cases,
                        Severity severity = Severity::error) {
  for (const auto& [text, code, words] : cases)
    expect_only(severity, std::string(frame).replace(frame.find('%'), 1, text), code, words);
}

/// "(add hp 1)". A payload field shows its type, as in "damage:int".
inline std::string show(const detail::Expr& expr, const Chart& chart) {
  using detail::Op;
  constexpr std::array names{"constant",
                             "enumerator",
                             "variable",
                             "name",
                             "field",
                             "data",
                             "in",
                             "elapsed",
                             "random",
                             "call",
                             "keep",
                             "kept",
                             "present",
                             "reached",
                             "weigh",
                             "not",
                             "and",
                             "or",
                             "choose",
                             "lt",
                             "le",
                             "gt",
                             "ge",
                             "eq",
                             "ne",
                             "neg",
                             "add",
                             "sub",
                             "mul",
                             "div",
                             "rem",
                             "concat",
                             "abs",
                             "min",
                             "max",
                             "floor",
                             "ceil",
                             "round",
                             "trunc",
                             "square",
                             "sqrt",
                             "sign",
                             "vector",
                             "copy",
                             "only_if",
                             "beside_f32",
                             "beside_payload",
                             "value",
                             "program",
                             "location",
                             "content"};
  if (expr.op == Op::constant)
    return expr.type == Type::string ? "'" + expr.text + "'" : to_string(expr.scalar);
  if (expr.op == Op::variable) return detail::data_of(chart).variables[expr.index].name;
  if (expr.op == Op::event_field) return expr.text + ':' + std::string(type_name(expr.type));
  std::string text = std::string("(") + names.at(static_cast<std::size_t>(expr.op));
  if (expr.op == Op::in || expr.op == Op::elapsed) text += ' ' + chart.state_info(expr.index).name;
  if (expr.op == Op::call) text += ' ' + chart.function_info(expr.index).name;
  if (expr.op == Op::reached) text += ' ' + std::to_string(expr.index);
  if (expr.is_script()) text += ' ' + expr.text;
  for (const detail::Expr& operand : expr.operands) text += ' ' + show(operand, chart);
  return text + ')';
}

/// The actions of a block, separated by "; ".
inline std::string show(const detail::ActionList& block, const Chart& chart) {
  std::string text;
  for (const detail::Action& action : block) {
    if (!text.empty()) text += "; ";
    if (const auto* assign = std::get_if<detail::Assign>(&action.what))
      text += show(assign->location, chart) + " = " + show(assign->value, chart);
    if (const auto* evaluate = std::get_if<detail::Evaluate>(&action.what))
      text += show(evaluate->code, chart);
    if (const auto* raise = std::get_if<detail::Raise>(&action.what))
      text += "raise " + chart.event_info(raise->event).name;
    if (const auto* first = std::get_if<detail::Initialize>(&action.what))
      text += "init " + chart.variable_info(first->variable).name;
    if (const auto* arm = std::get_if<detail::Arm>(&action.what))
      text +=
          "arm " + std::to_string(arm->alarm) + ' ' +
          (arm->seconds.absent() ? to_string(arm->duration.seconds()) : show(arm->seconds, chart));
    if (const auto* disarm = std::get_if<detail::Disarm>(&action.what))
      text += "disarm " + std::to_string(disarm->alarm);
    if (const auto* choice = std::get_if<detail::If>(&action.what))
      for (const detail::Branch& branch : choice->branches)
        text += "if " + show(branch.cond, chart) + " {" + show(branch.body, chart) + '}';
  }
  return text;
}

inline std::vector<std::string> show(const std::vector<detail::ActionList>& blocks,
                                     const Chart& chart) {
  std::vector<std::string> lines;
  lines.reserve(blocks.size());
  for (const detail::ActionList& block : blocks) lines.push_back(show(block, chart));
  return lines;
}

inline const detail::State& state_of(const Chart& chart, std::string_view name) {
  return detail::data_of(chart).states.at(detail::data_of(chart).state_names.find(name));
}

}  // namespace strata::test
