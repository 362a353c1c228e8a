// JavaScript for charts with datamodel="ecmascript". Link strata::ecmascript.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "strata/program.hpp"

namespace strata {

/// A script that passes a limit fails with error.execution, and its machine goes on.
struct ScriptLimits {
  /// What the scripts of one machine may keep; each invoked chart has as much again. A script may
  /// take up to 4 MiB more before it is stopped.
  std::size_t memory_bytes = std::size_t{16} << 20;
  /// How much of the calling thread's stack a script may use.
#ifdef __EMSCRIPTEN__  // calls also fill a stack of the host's, which cannot be measured
  std::size_t stack_bytes = std::size_t{128} << 10;
#else
  std::size_t stack_bytes = std::size_t{256} << 10;
#endif
  /// The jumps and calls of one expression, <script> or <foreach>, counted in steps of 10,000.
  /// A built-in function also counts for the length of what it works on.
  std::uint64_t instructions = 10'000'000;
};

/// An engine for `LinkOptions::scripts`. Any number of programs and threads may share it.
std::shared_ptr<const ScriptEngine> ecmascript(ScriptLimits limits = {});

}  // namespace strata
