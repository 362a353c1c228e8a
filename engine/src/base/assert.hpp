// STRATA_ASSERT states what must hold whatever the chart or the game does. Bad input is never
// asserted: it gets an error. Unless the build defines STRATA_ASSERTS, the condition is compiled
// but never run.
#pragma once

#ifdef STRATA_ASSERTS

#include <cstdio>
#include <cstdlib>

#define STRATA_ASSERT(condition) \
  ((condition) ? void() : ::strata::detail::assertion_failed(#condition, __FILE__, __LINE__))

namespace strata::detail::inline base {

[[noreturn]] inline void assertion_failed(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: a fault in Strata: %s does not hold\n", file, line, condition);
  std::abort();
}

}  // namespace strata::detail::inline base

#else

#define STRATA_ASSERT(condition) static_cast<void>(false && (condition))

#endif
