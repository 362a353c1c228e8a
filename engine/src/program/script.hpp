// What the engine needs of a script engine, for charts with datamodel="ecmascript".
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "chart/chart_data.hpp"

namespace strata::detail::inline code {
class ScriptHost;
}

namespace strata::detail::inline program {

struct ScriptName {
  std::string name;
  Index index = 0;
};

/// What C++ provides to the scripts of one chart.
struct ScriptNames {
  std::vector<ScriptName> variables;
  std::vector<ScriptName> functions;
  std::pmr::memory_resource* memory =
      std::pmr::get_default_resource();  // for each machine's scripts
};

/// A variable of a script, as JSON text; empty for `undefined`.
struct ScriptDatum {
  std::string name;
  std::string json;
};

/// One machine's variables. Every <data> that is not bound exists, undefined, from the start.
/// A failure is reported through `ScriptHost::fail`. A callback that stops the machine runs exit
/// actions at once, so calls may nest.
class ScriptSession {
 public:
  virtual ~ScriptSession() = default;

  /// Runs a `script_value`, `script_program` or `script_content`. Text is kept by the host.
  virtual Value evaluate(ScriptHost host, const Expr& code) = 0;
  /// Assigns the result of a script, which keeps its identity, to a `script_location`.
  virtual void assign(ScriptHost host, const Expr& location, const Expr& code) = 0;
  virtual void assign(ScriptHost host, const Expr& location, Value value) = 0;
  /// The same two for the <data> of this name.
  virtual void set(ScriptHost host, std::string_view name, const Expr& code) = 0;
  virtual void set(ScriptHost host, std::string_view name, Value value) = 0;
  /// Runs no script. Text is valid until the next call of `get` for the same name.
  virtual Value get(std::string_view name) = 0;
  /// Calls `body` for each item of a copy of the array, until it returns false.
  virtual void for_each(ScriptHost host, const ForEach& loop,
                        const std::function<bool()>& body) = 0;

  /// The memory that it holds.
  virtual std::size_t bytes() const = 0;

  /// Appends every global variable that holds data, in order of name. Returns the names of those
  /// that JSON cannot hold; functions that the chart's top-level scripts define do not count.
  virtual std::vector<std::string> export_data(std::vector<ScriptDatum>& data) = 0;
  /// Replaces the data with what `export_data` gave. False, with nothing changed, for bad JSON.
  virtual bool import_data(std::span<const ScriptDatum> data) = 0;
};

/// The compiled scripts of one chart. Threads may share it.
class ScriptProgram {
 public:
  virtual ~ScriptProgram() = default;
  /// Null when there is not enough memory.
  virtual std::unique_ptr<ScriptSession> open() const = 0;
};

}  // namespace strata::detail::inline program

namespace strata {

class ScriptEngine {
 public:
  virtual ~ScriptEngine() = default;

  /// A script that does not compile is a warning here, and error.execution when it is run.
  virtual std::unique_ptr<detail::ScriptProgram> compile(
      const detail::ChartData& chart, const detail::ScriptNames& names,
      std::vector<Diagnostic>& warnings) const = 0;
};

}  // namespace strata
