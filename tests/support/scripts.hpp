// The script engine, which a build without QuickJS lacks.
#pragma once

#include <gtest/gtest.h>

#include <memory>

#include "strata/ecmascript.hpp"

namespace strata::test {

/// Null in a build without QuickJS.
inline std::shared_ptr<const ScriptEngine> script_engine() {
#ifdef STRATA_HAS_ECMASCRIPT
  return ecmascript();
#else
  return nullptr;
#endif
}

}  // namespace strata::test

#define SKIP_WITHOUT_ECMASCRIPT() \
  if (!::strata::test::script_engine()) GTEST_SKIP() << "this build has no QuickJS"
