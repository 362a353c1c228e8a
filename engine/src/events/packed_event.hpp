// An event with all that it carries, in one buffer that queues reuse.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <string>
#include <string_view>
#include <utility>

#include "base/memory.hpp"
#include "chart/chart_data.hpp"

namespace strata::detail::inline events {

/// Who made an event. SCXML's `_event.type` calls the last two "external".
enum class Origin : std::uint8_t { platform, internal, chart, game };

enum class PartKind : std::uint8_t {
  field,    // the only one that is named and repeats
  content,  // the whole of `_event.data`
  name,     // when the chart does not have the event's exact name
  send_id,
  origin,  // the sender's address; its presence implies the SCXML `origintype`
  invoke_id,
  invocation,  // the serial of the invocation that sent it
  target,      // of a delayed send
  send_type,   // of a delayed send
  error,       // the cause of an `error.*` event
  source,      // with `offset`, the Place of that cause
  offset,
  recipient,  // of a send with game:to
};

struct Part {
  PartKind tag = PartKind::field;
  std::string_view name;
  Value value;
};

class PackedEvent {
 public:
  using allocator_type = std::pmr::polymorphic_allocator<>;

  explicit PackedEvent(const allocator_type& allocator) : bytes(allocator) {}
  PackedEvent(const PackedEvent& other, const allocator_type& allocator)
      : event(other.event), origin(other.origin), bytes(other.bytes, allocator) {}
  PackedEvent(PackedEvent&& other, const allocator_type& allocator)
      : event(other.event), origin(other.origin), bytes(std::move(other.bytes), allocator) {}

  /// Makes it a new event with no parts.
  void reset(Index new_event, Origin new_origin) {
    event = new_event;
    origin = new_origin;
    bytes.clear();
  }
  void reset(const ChartData& chart, std::string_view event_name, Origin new_origin);
  /// Makes it a copy of an event of another chart.
  void translate(const ChartData& chart, const ChartData& from, const PackedEvent& other);

  /// Text must not point into this message.
  void add(PartKind tag, Value value, std::string_view field_name = {});
  void add(Payload payload);

  /// No value when there is no such part.
  Value find(PartKind tag, std::string_view field_name = {}) const;
  std::string_view name(const ChartData& chart) const;

  /// Reads the part at `position` and moves past it. False at the end, or if `bytes` is damaged.
  bool next(std::size_t& position, Part& part) const;

  /// Its content is a field without a name.
  template <class Fields>
  void append_fields(Fields& fields) const {
    Part part;
    for (std::size_t position = 0; next(position, part);)
      if (part.tag == PartKind::field || part.tag == PartKind::content)
        fields.push_back({part.name, part.value});
  }

  Index event = no_index;  // `ChartData::closest_event` of its name; no_index for no event
  Origin origin = Origin::game;
  std::pmr::string bytes;  // its parts; free of addresses and padding

 private:
  void add_converted(PartKind tag, Value value, std::string_view field_name);
  void append(PartKind tag, Type type, std::string_view field_name, std::string_view number,
              std::string_view rest);
};

/// Records where an error or a delayed send came from, and reads it back.
void add_place(PackedEvent& message, Place place);
Place place_of(const PackedEvent& message);

}  // namespace strata::detail::inline events
