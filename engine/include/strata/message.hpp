// An event on its way from one entity to another.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "strata/value.hpp"

namespace strata {

/// What a `<send game:to>` gives the router, and `offer` takes. It owns its name and its fields and
/// belongs to no chart, so a game can queue it, and save it with <strata/save.hpp>.
class Message {
 public:
  Message() = default;
  explicit Message(std::string_view event, Payload payload = {});

  const std::string& name() const { return name_; }
  /// A field, or no value. These two give views into the message.
  Value operator[](std::string_view field) const;
  std::vector<Field> fields() const;

  friend bool operator==(const Message& a, const Message& b);

 private:
  std::string name_;
  std::vector<std::pair<std::string, Literal>> fields_;
};

}  // namespace strata
