#include "ecmascript/json_check.hpp"

#include <cmath>

#include "ecmascript/system_variables.hpp"

namespace strata::detail::ecmascript {
namespace {

constexpr int deepest = 100;

bool holds_primitive(const Js& value) {
  const JSValue raw = value.raw();
  if (!JS_IsNumber(raw)) return JS_IsString(raw) || JS_IsBool(raw) || JS_IsNull(raw);
  double number = 0;
  JS_ToFloat64(value.context(), &number, raw);
  return std::isfinite(number);
}

}  // namespace

JsonCheck::JsonCheck(JSContext* context)
    : context_(context),
      object_prototype_(context, JS_GetClassProto(context, Js::object_class)),
      array_prototype_(context, JS_GetClassProto(context, Js::array_class)) {}

void JsonCheck::settle(const Js& name, const Js& value) { find_or_add({variables, name}, value); }

std::size_t JsonCheck::find_or_add(const Slot& slot, const Js& object) {
  const auto [entry, added] = indices_.try_emplace(object.identity(), objects_.size());
  if (added) objects_.push_back({slot});
  return entry->second;
}

bool JsonCheck::holds(const Slot& slot, const Js& value, int depth) {
  if (!value.is_object()) return holds_primitive(value);
  const std::size_t index = find_or_add(slot, value);
  const Slot& home = objects_[index].home;
  if (home.owner != slot.owner || home.key.text() != slot.key.text())
    references_.push_back({slot, index});
  if (objects_[index].verdict == Verdict::unknown) {
    objects_[index].verdict = Verdict::open;  // meeting it again now is a cycle
    const bool good = depth < deepest && holds_members(index, value, depth + 1);
    objects_[index].verdict = good ? Verdict::holds : Verdict::fails;
  }
  return objects_[index].verdict == Verdict::holds;
}

bool JsonCheck::is_plain(const Js& object) const {
  const Js prototype(context_, JS_GetPrototype(context_, object.raw()));
  if (object.is_array()) return prototype.identity() == array_prototype_.identity();
  return JS_GetClassID(object.raw()) == Js::object_class &&
         prototype.identity() == object_prototype_.identity();
}

bool JsonCheck::holds_members(std::size_t index, const Js& object, int depth) {
  if (!is_plain(object)) return false;
  if (is_event(object)) {
    const Js data = object.get("data");
    return data.is_undefined() || holds({index, Js::string(context_, "data")}, data, depth);
  }
  std::optional<std::vector<Property>> properties = object.own_properties();
  if (!properties) return false;
  if (object.is_array()) {
    // Its elements come first, then `length`, which is not enumerable. Holes and extras are lost.
    if (properties->size() - 1 != object.length()) return false;
    properties->pop_back();
  }
  for (const Property& property : *properties)
    if (!property.is_enumerable() || !JS_IsString(property.key.raw()) ||
        !holds({index, property.key}, property.value, depth))
      return false;
  return true;
}

Js JsonCheck::path_to(const Slot& slot) const {
  const Js path =
      slot.owner == variables ? Js::array(context_) : path_to(objects_[slot.owner].home);
  return path.push(slot.key) ? path : Js::failure(context_);
}

Js JsonCheck::shared() const {
  Js pairs = Js::array(context_);
  for (const auto& [place, object] : references_) {
    if (objects_[object].verdict != Verdict::holds) continue;
    const Js pair = Js::array(context_);
    if (!pair.push(path_to(place)) || !pair.push(path_to(objects_[object].home)) ||
        !pairs.push(pair))
      return Js::failure(context_);
  }
  return pairs;
}

}  // namespace strata::detail::ecmascript
