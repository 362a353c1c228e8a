// The locale of a game whose players write 1.234,5.
#pragma once

#include <clocale>
#include <locale>
#include <string>

namespace strata::test {

inline constexpr const char* german = "de_DE.UTF-8";

/// Always for C++ streams, and for C's functions too where the system has a German locale.
class DecimalComma {
 public:
  DecimalComma() {
    std::locale::global(std::locale(std::locale::classic(), new Punctuation));
    std::setlocale(LC_ALL, german);
  }
  DecimalComma(const DecimalComma&) = delete;
  DecimalComma& operator=(const DecimalComma&) = delete;
  ~DecimalComma() { std::locale::global(std::locale::classic()); }

 private:
  struct Punctuation : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
};

}  // namespace strata::test
