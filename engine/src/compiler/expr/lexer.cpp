#include "compiler/expr/lexer.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "compiler/input/load_report.hpp"

namespace strata::detail::inline compiler::inline expr {
namespace {

constexpr std::string_view no_break_space = "\xC2\xA0";
constexpr std::string_view typographic = "\xE2\x80";  // starts U+2000..U+203F: quotes and dashes
constexpr char32_t no_character = 0xFFFFFFFF;

// Each list has a space either side of every word.
constexpr std::string_view symbols =
    " === !== == != <= >= && || += -= *= ! - * / % + < > ? : ( ) , ; = ";
constexpr std::string_view javascript_symbols =
    " ++ -- /= %= ** ?? => << >> &= |= ^= & | ^ ~ [ ] { } ` . ";
constexpr std::string_view javascript_words =
    " const delete do else for function if in instanceof let new return switch this throw try"
    " typeof undefined var void while NaN Infinity ";

bool listed(std::string_view word, std::string_view list) {
  for (std::size_t at = list.find(word, 1); at != std::string_view::npos;
       at = list.find(word, at + 1))
    if (list[at - 1] == ' ' && list.substr(at + word.size()).starts_with(' ')) return true;
  return false;
}

bool starts_with_digit(std::string_view text) {
  return !text.empty() && text[0] >= '0' && text[0] <= '9';
}

bool continues_name(std::string_view text) {
  if (text.empty() || text.starts_with(no_break_space) || text.starts_with(typographic))
    return false;
  const auto byte = static_cast<unsigned char>(text[0]);
  return ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || byte == '_' || byte == '$' ||
         byte >= 0x80 || starts_with_digit(text);
}

void refuse(Token& token, std::string why) {
  token.kind = TokenKind::invalid;
  token.string = std::move(why);
}

}  // namespace

Token Lexer::next() {
  Token token;
  skip_spaces(token);
  token.offset = at_;
  const std::string_view ahead = rest();
  if (ahead.empty()) return token;
  if (ahead.starts_with("/*"))
    refuse(token, "this comment never ends");
  else if (starts_with_digit(ahead.substr(ahead[0] == '.' ? 1 : 0)))
    read_number(token);
  else if (continues_name(ahead))
    read_name(token);
  else if (ahead[0] == '\'' || ahead[0] == '"')
    read_string(token);
  else
    read_symbol(token);
  if (token.text.empty()) token.text = ahead.substr(0, at_ - token.offset);
  return token;
}

void Lexer::skip_spaces(Token& token) {
  for (;;) {
    const std::string_view ahead = rest();
    std::size_t length = 0;
    if (ahead.starts_with("//"))
      length = std::min(ahead.find_first_of("\r\n"), ahead.size());
    else if (ahead.starts_with("/*") && ahead.find("*/", 2) != std::string_view::npos)
      length = ahead.find("*/", 2) + 2;
    else if (ahead.starts_with(no_break_space))
      length = no_break_space.size();
    else
      length = std::min(ahead.find_first_not_of(" \t\r\n\f\v"), ahead.size());
    if (length == 0) return;
    token.starts_line |= ahead.substr(0, length).find_first_of("\r\n") != std::string_view::npos;
    at_ += length;
  }
}

void Lexer::read_name(Token& token) {
  while (continues_name(rest().substr(rest().starts_with('.') ? 1 : 0))) ++at_;
  const std::string_view name = text_.substr(token.offset, at_ - token.offset);
  if (name == "and" || name == "or" || name == "not") {
    token.kind = TokenKind::symbol;
    token.text = name == "and" ? "&&" : name == "or" ? "||" : "!";
  } else if (name == "true" || name == "false") {
    token.kind = TokenKind::literal;
    token.type = Type::boolean;
    token.scalar = name == "true";
  } else if (name == "null") {
    token.kind = TokenKind::null;
  } else {
    token.kind = listed(name, javascript_words) ? TokenKind::javascript : TokenKind::name;
  }
}

void Lexer::read_number(Token& token) {
  const std::string_view ahead = rest();
  const char* const end = ahead.data() + ahead.size();
  const bool hexadecimal = ahead.starts_with("0x") || ahead.starts_with("0X");
  std::uint64_t bits = 0;
  double number = 0;
  const auto [stop, error] =
      hexadecimal ? std::from_chars(ahead.data() + 2, end, bits, 16) : read_decimal(ahead, number);
  const std::string_view digits(ahead.data(), stop);
  at_ += digits.size();
  token.kind = TokenKind::literal;
  token.scalar = read_integer(digits).value_or(number);
  token.type = token.scalar.type();
  if (continues_name(rest()) || error == std::errc::invalid_argument)
    refuse(token, "a number cannot run into letters; times in expressions are plain seconds");
  else if (error != std::errc())
    refuse(token, "this number is out of the range of a float");
  else if (digits[0] == '0' && starts_with_digit(digits.substr(1)))
    refuse(token, "JavaScript reads a number with a leading 0 as octal; leave the 0 out");
}

void Lexer::read_string(Token& token) {
  const char closing = text_[at_++];
  token.kind = TokenKind::literal;
  token.type = Type::string;
  while (at_ < text_.size() && text_[at_] != '\n' && text_[at_] != '\r') {
    const char letter = text_[at_++];
    if (letter == closing) return;
    if (letter != '\\')
      token.string += letter;
    else if (!read_escape(token.string))
      return refuse(token, "this string has a malformed escape; write \\\\ for a backslash");
  }
  refuse(token, "this string has no closing quote");
}

bool Lexer::read_escape(std::string& value) {
  if (rest().empty()) return false;
  if (rest().starts_with("\r\n")) ++at_;
  const char letter = text_[at_++];
  if (letter == 'x' || letter == 'u') {
    const char32_t code = letter == 'x' ? read_hex(2) : read_unicode_escape();
    if (is_character(code)) append_utf8(value, code);
    return is_character(code);
  }
  if (letter >= '0' && letter <= '9' && (letter != '0' || starts_with_digit(rest()))) return false;
  const std::size_t known = std::string_view("ntrbfv0").find(letter);
  if (known != std::string_view::npos)
    value += "\n\t\r\b\f\v"[known];
  else if (letter != '\n' && letter != '\r')
    value += letter;
  return true;
}

char32_t Lexer::read_unicode_escape() {
  if (rest().starts_with('{')) {
    ++at_;
    const char32_t code = read_hex(rest().substr(0, 9).find('}'));
    if (code != no_character) ++at_;
    return code;
  }
  const char32_t unit = read_hex(4);
  if (is_character(unit) || !rest().starts_with("\\u")) return unit;
  at_ += 2;
  const char32_t pair = join_surrogates(unit, read_hex(4));
  return pair == 0 ? no_character : pair;
}

char32_t Lexer::read_hex(std::size_t digits) {
  if (digits == 0 || digits > rest().size()) return no_character;
  const char* const first = rest().data();
  std::uint32_t code = 0;
  if (std::from_chars(first, first + digits, code, 16).ptr != first + digits) return no_character;
  at_ += digits;
  return code;
}

void Lexer::read_symbol(Token& token) {
  for (std::size_t length = std::min<std::size_t>(3, rest().size()); length > 0; --length) {
    const std::string_view symbol = rest().substr(0, length);
    if (symbol.find(' ') != std::string_view::npos) continue;
    const bool ours = listed(symbol, symbols);
    if (!ours && !listed(symbol, javascript_symbols)) continue;
    token.kind = ours ? TokenKind::symbol : TokenKind::javascript;
    at_ += length;
    return;
  }
  if (rest().starts_with(typographic))
    refuse(token,
           join(quote(rest().substr(0, 3)), " is typographic; type a plain ' \" - or space"));
  else
    refuse(token, join("unexpected character ", quote(rest().substr(0, 1))));
}

bool is_identifier(std::string_view name) {
  const Token token = Lexer(name).next();
  return token.kind == TokenKind::name && token.text == name;
}

}  // namespace strata::detail::inline compiler::inline expr
