// Splits a `game` expression or script into tokens, as JavaScript does.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "strata/value.hpp"

namespace strata::detail::inline compiler::inline expr {

enum class TokenKind : std::uint8_t {
  end,
  name,  // with its dots
  literal,
  null,
  symbol,
  javascript,  // a word or symbol of JavaScript that the subset lacks
  invalid,
};

struct Token {
  TokenKind kind = TokenKind::end;
  std::string_view text;  // as written, but that `and`, `or` and `not` become && || !
  std::size_t offset = 0;
  bool starts_line = false;
  Type type = Type::none;  // of a literal
  Value scalar;
  std::string string;  // a string's value, or what makes the token invalid

  bool is(std::string_view symbol) const { return kind == TokenKind::symbol && text == symbol; }
};

class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}
  Token next();

 private:
  std::string_view rest() const { return text_.substr(at_); }
  void skip_spaces(Token& token);
  void read_name(Token& token);
  void read_number(Token& token);
  void read_string(Token& token);
  bool read_escape(std::string& value);
  char32_t read_unicode_escape();
  char32_t read_hex(std::size_t digits);
  void read_symbol(Token& token);

  std::string_view text_;
  std::size_t at_ = 0;
};

/// Whether an expression could refer to something of this name.
bool is_identifier(std::string_view name);

}  // namespace strata::detail::inline compiler::inline expr
