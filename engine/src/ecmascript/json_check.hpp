// Finds which JavaScript values survive being saved as JSON, and which objects they share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "ecmascript/js.hpp"

namespace strata::detail::ecmascript {

/// Runs no script, and visits each object once. The values must outlive it.
class JsonCheck {
 public:
  explicit JsonCheck(JSContext* context);

  /// Makes this variable the home of its object, wherever else that is met first.
  void settle(const Js& name, const Js& value);
  /// Whether JSON holds the value of this variable.
  bool holds(const Js& name, const Js& value) { return holds({variables, name}, value, 0); }

  /// An array of [place, home] for each place that refers to an object whose home is elsewhere.
  /// Both are arrays of a variable's name and then keys.
  Js shared() const;

 private:
  static constexpr std::size_t variables = ~std::size_t{0};

  struct Slot {
    std::size_t owner = variables;  // in `objects_`
    Js key;
  };
  enum class Verdict : std::uint8_t { unknown, open, holds, fails };
  struct Object {
    Slot home;
    Verdict verdict = Verdict::unknown;
  };
  struct Reference {
    Slot place;
    std::size_t object = 0;
  };

  std::size_t find_or_add(const Slot& slot, const Js& object);
  bool holds(const Slot& slot, const Js& value, int depth);
  bool holds_members(std::size_t index, const Js& object, int depth);
  bool is_plain(const Js& object) const;
  Js path_to(const Slot& slot) const;

  JSContext* context_;
  Js object_prototype_;
  Js array_prototype_;
  std::vector<Object> objects_;
  std::unordered_map<const void*, std::size_t> indices_;
  std::vector<Reference> references_;
};

}  // namespace strata::detail::ecmascript
