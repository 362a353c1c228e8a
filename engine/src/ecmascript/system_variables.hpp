// _event, _sessionid, _name and _ioprocessors. Each is built when a script reads it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ecmascript/sandbox.hpp"
#include "events/packed_event.hpp"

namespace strata::detail::ecmascript {

class SystemVariables {
 public:
  explicit SystemVariables(const ChartData& chart) : chart_(chart) {}
  SystemVariables(const SystemVariables&) = delete;
  SystemVariables& operator=(const SystemVariables&) = delete;

  bool define(JSContext* context);
  /// For when the machine's state is replaced, and its count of events with it.
  void forget();

 private:
  static Js read(const NativeCall& call);
  Js event(JSContext* context, const ScriptHost& host);
  Js build_event(JSContext* context, const PackedEvent& message);
  Js io_processors(JSContext* context, const ScriptHost& host);

  const ChartData& chart_;
  Js refuse_;  // the setter of everything here
  std::vector<Js> field_getters_;
  Js event_;
  std::optional<std::uint64_t> event_count_;
  Js io_processors_;
};

/// Whether this is an `_event` that a script has kept.
bool is_event(const Js& value);

}  // namespace strata::detail::ecmascript
