#include "base/recode.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <utility>

#include "base/utf8.hpp"

#ifdef _WIN32
#include <charconv>

// <windows.h> would bring its macros into every source of a unity build.
extern "C" __declspec(dllimport) int __stdcall MultiByteToWideChar(unsigned, unsigned long,
                                                                   const char*, int, wchar_t*, int);
#else
#include <iconv.h>
#endif

namespace strata::detail::inline base {
namespace {

// Windows has no code page for UTF-16 or UTF-32, nor has a glibc without its gconv modules.
Recoded from_units(std::string_view bytes, std::size_t width, bool big_endian) {
  const auto take = [&] {
    char32_t unit = bytes.size() < width ? 0xFFFFFFFF : 0;
    for (std::size_t at = 0; at < width && bytes.size() >= width; ++at)
      unit = unit << 8 | static_cast<unsigned char>(bytes[big_endian ? at : width - 1 - at]);
    bytes.remove_prefix(std::min(width, bytes.size()));
    return unit;
  };
  Recoded result;
  while (!bytes.empty() && result.is_whole) {
    const char32_t unit = take();
    const char32_t code = width == 2 && !is_character(unit) ? join_surrogates(unit, take()) : unit;
    result.is_whole = is_character(code) && (code != 0 || unit == 0);
    if (result.is_whole) append_utf8(result.text, code);
  }
  return result;
}

#ifdef _WIN32

unsigned code_page(std::string_view name) {
  constexpr auto named = std::to_array<std::pair<std::string_view, unsigned>>({
      {"gbk", 936},
      {"gb18030", 54936},
      {"big5", 950},
      {"euc-jp", 20932},
      {"koi8-r", 20866},
      {"koi8-u", 21866},
      {"macintosh", 10000},
  });
  for (const auto& [known, page] : named)
    if (name == known) return page;
  for (const auto& [family, first] :
       {std::pair<std::string_view, unsigned>{"cp", 0}, {"windows-", 0}, {"iso-8859-", 28590}}) {
    unsigned number = 0;
    if (name.starts_with(family))
      std::from_chars(name.data() + family.size(), name.data() + name.size(), number);
    if (number != 0) return first + number;
  }
  return 0;
}

std::optional<Recoded> from_code_page(std::string_view bytes, const std::string& encoding) {
  const unsigned page = code_page(encoding);
  if (page == 0 || MultiByteToWideChar(page, 0, "a", 1, nullptr, 0) == 0) return std::nullopt;
  // It does not tell where a fault is, so it gets a line at a time.
  constexpr unsigned long refuse_faults = 8;
  Recoded result;
  for (std::wstring units; !bytes.empty() && result.is_whole;) {
    const std::size_t size = std::min(bytes.find('\n'), bytes.size() - 1) + 1;
    units.resize(size);
    const int count = MultiByteToWideChar(page, refuse_faults, bytes.data(), static_cast<int>(size),
                                          units.data(), static_cast<int>(size));
    result.text += from_units({reinterpret_cast<const char*>(units.data()),
                               2 * static_cast<std::size_t>(count)},
                              2, false)
                       .text;
    result.is_whole = count > 0;
    bytes.remove_prefix(size);
  }
  return result;
}

#else

std::optional<Recoded> from_code_page(std::string_view bytes, const std::string& encoding) {
  auto* const converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  Recoded result;
  char* in = const_cast<char*>(bytes.data());
  std::array<char, 4096> piece{};
  for (std::size_t unread = bytes.size(), before = 1; before > 0 && result.is_whole;) {
    char* out = piece.data();
    std::size_t room = piece.size();
    // A last call without input brings out a letter that was waiting for an accent.
    before = unread;
    const std::size_t status = iconv(converter, unread > 0 ? &in : nullptr, &unread, &out, &room);
    result.is_whole = status != static_cast<std::size_t>(-1) || errno == E2BIG;
    result.text.append(piece.data(), out);
  }
  iconv_close(converter);
  return result;
}

#endif

}  // namespace

std::optional<Recoded> recode(std::string_view bytes, const std::string& encoding) {
  for (const std::string_view wide : {"utf-16le", "utf-16be", "utf-32le", "utf-32be"})
    if (encoding == wide) return from_units(bytes, wide[4] == '1' ? 2 : 4, wide.ends_with("be"));
  return from_code_page(bytes, encoding);
}

}  // namespace strata::detail::inline base
