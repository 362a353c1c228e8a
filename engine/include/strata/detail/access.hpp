// How the engine reaches inside its own public types. Not for games to use.
#pragma once

namespace strata::detail {

struct Access {
  static auto& core(auto& machine_or_crowd) { return machine_or_crowd.core_; }
  static const auto& data(const auto& handle) { return handle.data_; }
  static auto& set(auto& bindings) { return bindings.set_; }
  static const auto& chart(const auto& expression) { return expression.chart_; }
};

/// The part of a Machine or a Crowd that does not depend on the game's type.
auto& core_of(auto& machine_or_crowd) { return Access::core(machine_or_crowd); }

/// What an ObjectSpan stands for.
auto erased(const auto& objects) { return Access::data(objects); }

/// What a Chart, an Expression or a Program is a handle to, and the pointer that keeps it alive.
const auto& data_of(const auto& handle) { return *Access::data(handle); }
const auto& shared_data_of(const auto& handle) { return Access::data(handle); }

}  // namespace strata::detail
