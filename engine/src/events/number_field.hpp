// Most events of a game carry a few numbers and are over when the call returns. Such an event gets
// no PackedEvent: its fields are checked once, and lie on the stack in the form that code reads.
#pragma once

#include <string_view>

#include "base/integers.hpp"
#include "chart/types.hpp"

namespace strata::detail::inline events {

/// A field that an event may have. A program keeps one copy of each name, so that addresses tell
/// the names apart.
struct KnownField {
  std::string_view name;
  Conversion conversion;
};

/// A list of these ends with one that has no `known`.
struct NumberField {
  Value value() const { return known->conversion.outward(number.value(type)); }

  const KnownField* known;
  const char* name;  // that of `known`
  PackedNumber number;
  Type type;
};

/// `fields` may be null. No value if none has that name.
inline Value find_field(const NumberField* fields, std::string_view name) {
  for (; fields != nullptr && fields->known != nullptr; ++fields)
    if (fields->known->name == name) return fields->value();
  return {};
}

}  // namespace strata::detail::inline events
