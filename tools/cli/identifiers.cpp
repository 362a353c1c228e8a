#include "identifiers.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include "strata/id.hpp"

namespace strata::cli {
namespace {

/// Keywords, then the macros of compilers and system headers that are not all capitals.
constexpr std::string_view reserved_words =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr"
    " constinit continue contract_assert decltype default delete do double dynamic_cast else enum"
    " explicit export extern false float for friend goto if inline int long mutable namespace new"
    " noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires return short signed sizeof static static_assert static_cast struct"
    " switch template this thread_local throw true try typedef typeid typename typeof union"
    " unsigned using virtual void volatile wchar_t while xor xor_eq"
    " errno far i386 interface linux math_errhandling near sched_priority small stderr stdin stdout"
    " unix L_ctermid L_cuserid L_tmpnam P_tmpdir ";

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_lower(char letter) { return letter >= 'a' && letter <= 'z'; }
bool is_alphanumeric(char letter) {
  return is_digit(letter) || is_upper(letter) || is_lower(letter);
}

bool is_reserved(std::string_view word) {
  return reserved_words.find(' ' + std::string(word) + ' ') != std::string_view::npos;
}

bool looks_like_macro(std::string_view word) {
  return std::none_of(word.begin(), word.end(), is_lower) &&
         std::count_if(word.begin(), word.end(), is_upper) > 1;
}

std::string hex(std::uint64_t number) {
  std::array<char, 16> digits{};
  return {digits.data(),
          std::to_chars(digits.data(), digits.data() + digits.size(), number, 16).ptr};
}

void end_word(std::string& text) {
  if (!text.empty() && text.back() != '_') text += '_';
}

// Games have these in their code, so this hash, FNV-1a, must never change.
std::uint64_t suffix_for(std::string_view name) {
  std::uint64_t sum = 0xcbf29ce484222325;
  for (const char letter : name) sum = (sum ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  return (sum ^ (sum >> 40)) & 0xffffff;
}

}  // namespace

std::string identifier_for(std::string_view name) {
  std::string text;
  for (const char letter : name) {
    if (is_alphanumeric(letter))
      text += letter;
    else if (const auto byte = static_cast<unsigned char>(letter); byte >= 0x80)
      text += 'x' + hex(byte);
    else
      end_word(text);
  }
  if (text.empty() || is_digit(text.front())) return 'n' + text;
  if (is_reserved(text) || looks_like_macro(text)) end_word(text);
  return text;
}

std::vector<std::string> identifiers_for(std::span<const std::string_view> names) {
  std::vector<std::string> identifiers;
  std::map<std::string, int> uses;
  for (const std::string_view name : names) ++uses[identifiers.emplace_back(identifier_for(name))];
  for (std::size_t index = 0; index < names.size(); ++index) {
    std::string& identifier = identifiers[index];
    if (uses[identifier] == 1 || identifier == names[index]) continue;
    do {
      end_word(identifier);
      identifier += hex(suffix_for(names[index]));
    } while (++uses[identifier] > 1);
  }
  return identifiers;
}

bool is_namespace_name(std::string_view text) {
  const std::size_t end = text.find("::");
  const std::string_view word = text.substr(0, end);
  const auto allowed = [](char letter) { return is_alphanumeric(letter) || letter == '_'; };
  return !word.empty() && !is_digit(word.front()) && !is_reserved(word) &&
         std::all_of(word.begin(), word.end(), allowed) &&
         (end == std::string_view::npos || is_namespace_name(text.substr(end + 2)));
}

}  // namespace strata::cli
