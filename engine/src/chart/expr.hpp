// An expression of a chart, as a typed tree whose names have become indices.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "strata/chart.hpp"

namespace strata::detail::inline chart {

enum class Op : std::uint8_t {
  constant,    // `scalar`, or `text` for a string; `none` has no value
  enumerator,  // the value at position `index` of the enum `declared`; linking gives it a number
  variable,    // `index`
  event_name,
  event_field,  // the field called `text`; fails if it is absent or does not fit `type`
  event_data,   // the <content> of the event; fails likewise
  in,           // state `index`
  elapsed,      // state `index`
  random,
  call,  // function `index`
  keep,  // its operand, which the next `kept` of this `index` gives again without working it out
  kept,
  present,  // its operand as the game and logs see it: a handle, or the name of an enum's value
  reached,  // whether alarm `index` is not counting down
  weigh,    // whether a game:weight is above 0; if so, its transition enters the draw
  logical_not,
  logical_and,  // two or more operands, as have logical_or, add, multiply, concat, min and max
  logical_or,
  choose,  // condition, value, condition, value, ..., otherwise
  less,    // two numbers or two strings, as the next three
  less_equal,
  greater,
  greater_equal,
  equal,  // any two values, as JavaScript's ===
  not_equal,
  negate,
  add,
  subtract,
  multiply,
  divide,
  remainder,
  concat,  // operands of any type, written as JavaScript writes them
  abs,
  min,
  max,
  floor,
  ceil,
  round,
  trunc,
  square,  // for Math.hypot
  sqrt,
  sign,
  vector,  // its parts; the compiler takes every one apart
  // Only compiled code has the next four. `apply` says what they give.
  copy,
  only_if,
  beside_f32,
  beside_payload,
  // The rest hold `text` for another data model. `index` numbers them within the chart, and is
  // no_index for one that compile_expression made.
  script_value,     // an expression; a condition when `type` is boolean
  script_program,   // statements
  script_location,  // the left side of an assignment
  script_content,   // inline or fetched content: JSON, or XML, or else a string
};

constexpr bool is_comparison(Op op) { return op >= Op::less && op <= Op::not_equal; }
constexpr bool is_rounding(Op op) { return op >= Op::floor && op <= Op::trunc; }
constexpr bool is_logical(Op op) { return op >= Op::logical_not && op <= Op::logical_or; }

struct Expr {
  Op op = Op::constant;
  Type type = Type::none;      // `any` only for scripts and for payloads that nothing gives a type
  Type declared = Type::none;  // the handle or the enum that an int stands for
  Index index = no_index;
  Value scalar;
  std::vector<Expr> operands;
  std::string text;
  Place place;

  /// An optional expression that the chart does not give.
  bool absent() const { return op == Op::constant && type == Type::none; }
  bool is_script() const { return op >= Op::script_value; }
};

}  // namespace strata::detail::inline chart
