// A chart linked to C++.
#pragma once

#include <cstddef>
#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>
#include <utility>

#include "strata/chart.hpp"
#include "strata/detail/access.hpp"
#include "strata/log.hpp"

namespace strata {

namespace detail::inline program {
struct ProgramData;
}

/// Runs the scripts of `datamodel="ecmascript"`; <strata/ecmascript.hpp> makes one.
class ScriptEngine;

/// A game:enum whose C++ twin numbers these values from 0.
struct ManifestEnum {
  std::string_view name;
  std::span<const std::string_view> values;
};

/// The names that a game was compiled against. `strata header` writes one.
struct Manifest {
  std::span<const std::string_view> states;
  std::span<const std::string_view> events;
  std::span<const std::string_view> variables;
  std::span<const ManifestEnum> enums;
};

struct LinkOptions {
  /// Receives `<log>` and errors. By default they go to spdlog's default logger.
  LogSink log;
  /// Logs every exit, transition and entry.
  bool trace = false;
  /// Tests each game:invariant whenever a machine comes to rest.
  bool check_invariants = false;
  /// Makes a binding that the chart has no use for a warning instead of an error.
  bool allow_unused_bindings = false;
  /// The most memory that remembered plans may take. Past it, machines plan each step afresh.
  std::size_t cache_bytes = std::size_t{8} << 20;
  /// The source of the memory of machines, crowds and the plan cache. It must outlive them.
  std::pmr::memory_resource* memory = std::pmr::get_default_resource();
  /// Needed for `datamodel="ecmascript"`.
  std::shared_ptr<const ScriptEngine> scripts;
  /// Linking fails if the chart lacks one of these names, so a stale header cannot go unnoticed.
  Manifest manifest;
};

/// What is common to every `Program<T>`.
class AnyProgram {
 public:
  explicit AnyProgram(std::shared_ptr<const detail::ProgramData> data) : data_(std::move(data)) {}

  const Chart& chart() const;

  /// The id of a name. A name that the chart lacks is logged, and its id tests false.
  StateId state(std::string_view name) const;
  EventId event(std::string_view name) const;
  VariableId variable(std::string_view name) const;

  /// The memory that remembered plans take now.
  std::size_t cache_bytes() const;

 private:
  friend struct detail::Access;

  std::shared_ptr<const detail::ProgramData> data_;
};

/// Made by `Bindings<T>::link`. Cheap to copy, kept alive by its machines, and safe to share
/// between threads.
template <class T>
class Program : public AnyProgram {
 public:
  using AnyProgram::AnyProgram;
};

}  // namespace strata
