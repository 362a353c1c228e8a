#include "events/packed_event.hpp"

#include <cstring>

#include "base/integers.hpp"
#include "base/text.hpp"

namespace strata::detail::inline events {
namespace {

// Each part is this header, then its name, then its text or the bytes of its number.
struct Header {
  std::uint32_t value_bytes;
  std::uint16_t name_bytes;
  PartKind tag;
  Type type;
};
static_assert(sizeof(Header) == 8);

}  // namespace

void PackedEvent::reset(const ChartData& chart, std::string_view event_name, Origin new_origin) {
  reset(chart.closest_event(event_name), new_origin);
  if (chart.events[event].name.size() != event_name.size()) add(PartKind::name, event_name);
}

void PackedEvent::translate(const ChartData& chart, const ChartData& from,
                            const PackedEvent& other) {
  reset(chart, other.name(from), other.origin);
  Part part;
  for (std::size_t position = 0; other.next(position, part);)
    if (part.tag != PartKind::name) add(part.tag, part.value, part.name);
}

void PackedEvent::add(PartKind tag, Value value, std::string_view field_name) {
  if (value.type() > Type::any) [[unlikely]]
    return add_converted(tag, value, field_name);
  const PackedNumber number(value);
  const std::string_view contents =
      value.is_text() ? value.text()
                      : std::string_view(reinterpret_cast<const char*>(&number),
                                         number.bits == 0 ? sizeof number.nearest : sizeof number);
  append(tag, value.type(), field_name, {}, contents);
}

// A handle is its 64 bits. A value of an enum is its number in 64 bits, and then its name.
void PackedEvent::add_converted(PartKind tag, Value value, std::string_view field_name) {
  if (dimensions(value.type()) != 0)
    return for_each_part(field_name, value,
                         [&](std::string_view name, Value part) { add(tag, part, name); });
  const std::int64_t number = value.integer();
  append(tag, value.type(), field_name, {reinterpret_cast<const char*>(&number), sizeof number},
         value.name());
}

void PackedEvent::append(PartKind tag, Type type, std::string_view field_name,
                         std::string_view number, std::string_view rest) {
  const Header header{static_cast<std::uint32_t>(number.size() + rest.size()),
                      static_cast<std::uint16_t>(field_name.size()), tag, type};
  const std::size_t at = bytes.size();
  bytes.resize(at + sizeof header + header.name_bytes + header.value_bytes);
  char* out = bytes.data() + at;
  std::memcpy(out, &header, sizeof header);
  field_name.copy(out + sizeof header, header.name_bytes);
  number.copy(out + sizeof header + header.name_bytes, number.size());
  rest.copy(out + sizeof header + header.name_bytes + number.size(), rest.size());
}

void PackedEvent::add(Payload payload) {
  for (const Field& field : payload)
    add(field.name.empty() ? PartKind::content : PartKind::field, field.value, field.name);
}

bool PackedEvent::next(std::size_t& position, Part& part) const {
  Header header;
  if (bytes.size() - position < sizeof header) return false;
  std::memcpy(&header, bytes.data() + position, sizeof header);
  const std::size_t size = sizeof header + header.name_bytes + std::size_t{header.value_bytes};
  if (bytes.size() - position < size) return false;

  const char* name_text = bytes.data() + position + sizeof header;
  const char* contents = name_text + header.name_bytes;
  part.tag = header.tag;
  part.name = {name_text, header.name_bytes};
  if (header.type >= Type::any) [[unlikely]] {
    std::int64_t number = 0;
    if (header.value_bytes < sizeof number ||
        (header.type != Type::handle && header.type != Type::enumeration))
      return false;
    std::memcpy(&number, contents, sizeof number);
    part.value = header.type == Type::handle
                     ? Value(Handle(number))
                     : Value::named({contents + sizeof number, header.value_bytes - sizeof number},
                                    static_cast<std::int32_t>(number));
  } else if (header.type >= Type::string) {
    part.value = Value(header.type, std::string_view(contents, header.value_bytes));
  } else {
    PackedNumber number{};
    if (header.value_bytes != sizeof number.nearest && header.value_bytes != sizeof number)
      return false;
    std::memcpy(&number.nearest, contents, sizeof number.nearest);
    if (header.value_bytes == sizeof number)
      std::memcpy(&number.bits, contents + sizeof number.nearest, sizeof number.bits);
    part.value = number.value(header.type);
  }
  position += size;
  return true;
}

Value PackedEvent::find(PartKind tag, std::string_view field_name) const {
  Part part;
  for (std::size_t position = 0; next(position, part);)
    if (part.tag == tag && part.name == field_name) return part.value;
  return {};
}

std::string_view PackedEvent::name(const ChartData& chart) const {
  const Value own = find(PartKind::name);
  return own.is_text() ? own.text() : chart.events[event].name;
}

void add_place(PackedEvent& message, Place place) {
  message.add(PartKind::source, place.source);
  message.add(PartKind::offset, place.offset);
}

Place place_of(const PackedEvent& message) {
  return {static_cast<Index>(message.find(PartKind::source).number()),
          static_cast<std::uint32_t>(message.find(PartKind::offset).number())};
}

}  // namespace strata::detail::inline events
