#include "strata/message.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace strata {

Message::Message(std::string_view event, Payload payload) : name_(event) {
  fields_.reserve(payload.size());
  for (const Field& field : payload)
    detail::for_each_part(field.name, field.value, [&](std::string_view name, Value part) {
      fields_.emplace_back(name, part);
    });
}

Value Message::operator[](std::string_view field) const {
  for (const auto& [name, held] : fields_)
    if (name == field) return held.value();
  return {};
}

std::vector<Field> Message::fields() const {
  std::vector<Field> all;
  all.reserve(fields_.size());
  for (const auto& [name, held] : fields_) all.push_back({name, held.value()});
  return all;
}

bool operator==(const Message& a, const Message& b) {
  const auto is_same = [](const auto& one, const auto& other) {
    return one.first == other.first && one.second.value() == other.second.value();
  };
  return a.name_ == b.name_ && std::equal(a.fields_.begin(), a.fields_.end(), b.fields_.begin(),
                                          b.fields_.end(), is_same);
}

}  // namespace strata
