// Writes down the state of a machine by names. It is the first half of saving and of a hot reload.
#pragma once

#include <string>
#include <vector>

#include "migrate/named_state.hpp"

namespace strata::detail::inline migrate {

/// Writes down the state of machines that are at rest.
class StateCapture {
 public:
  explicit StateCapture(Purpose purpose) : purpose_(purpose) {}

  NamedState take(const Instance& instance, const void* object);

  std::vector<std::string> unsaveable;  // variables of scripts that JSON cannot hold

 private:
  void capture_variables(const Instance& instance, const void* object, NamedState& named) const;
  void capture_script(const Instance& instance, NamedState& named);
  void capture_invokes(const Instance& instance, const void* object, NamedState& named);

  Purpose purpose_;
};

NamedEvent capture_event(const ChartData& chart, const PackedEvent& message);

}  // namespace strata::detail::inline migrate
