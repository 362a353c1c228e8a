// The event that a machine is processing.
#pragma once

#include <string_view>
#include <vector>

#include "strata/id.hpp"
#include "strata/value.hpp"

namespace strata::detail::inline chart {
struct ChartData;
}
namespace strata::detail::inline events {
class PackedEvent;
struct NumberField;
}  // namespace strata::detail::inline events

namespace strata {

/// A view, valid during the callback that receives it.
class Event {
 public:
  Event() = default;
  Event(const detail::ChartData& chart, Index index, const detail::PackedEvent* message,
        const detail::NumberField* fields = nullptr)
      : chart_(&chart), message_(message), fields_(fields), index_(index) {}

  /// False when no event is being processed, as in a `step` hook.
  explicit operator bool() const { return chart_ != nullptr; }
  EventId id() const;
  std::string_view name() const;
  /// Whether the game sent it, rather than a chart.
  bool from_game() const;

  /// A field of the payload, or no value.
  Value operator[](std::string_view field) const;
  std::vector<Field> fields() const;

  friend bool operator==(const Event& event, EventId id) { return event && event.id() == id; }

 private:
  const detail::ChartData* chart_ = nullptr;
  const detail::PackedEvent* message_ = nullptr;
  const detail::NumberField* fields_ = nullptr;  // of one that has no message
  Index index_ = no_index;
};

}  // namespace strata
