#include "ecmascript/saved_data.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "ecmascript/json_check.hpp"

namespace strata::detail::ecmascript {
namespace {

/// JSON writes an object once for each reference to it. This entry joins the copies again.
constexpr std::string_view shared_entry = "#shared";

/// What a script assigns to a built-in object is enumerable, and what was built in is not.
constexpr int added_keys = Js::public_keys | JS_GPN_ENUM_ONLY;

/// Bounds the recursion through functions that hold functions.
constexpr int deepest_definition = 16;

std::vector<Property> properties_of(const Js& object, int kinds) {
  return object.own_properties(kinds).value_or(std::vector<Property>());
}

/// `var escape = true` takes over a built-in, which stays hidden.
bool replaces_built_in(const Property& global, std::string_view name) {
  return global.is_writable() && !global.value.is_function() && name != "globalThis" &&
         name != "JSON" && name != "Math" && name != "Reflect" && name != "console";
}

bool is_part_of_any_function(const Property& property, std::string_view key) {
  return !property.is_writable() && (key == "name" || key == "length");
}

/// The property at a home, which may be a private field.
std::optional<Property> property_at(const VariableHome& home) {
  if (home.key.starts_with('#'))
    for (Property& field : properties_of(home.object, JS_GPN_PRIVATE_MASK))
      if (field.name() == home.key) return std::move(field);
  return home.object.own(home.key);
}

/// A `const` cannot be assigned, but its object can be given other contents.
void refill(const Js& object, const Js& contents) {
  const std::optional<std::vector<Property>> old_properties = object.own_properties();
  const std::optional<std::vector<Property>> new_properties = contents.own_properties();
  if (!old_properties || !new_properties || object.is_function() ||
      object.is_array() != contents.is_array())
    return;
  if (object.is_array()) object.set("length", Js::number(object.context(), 0));
  for (const Property& property : *old_properties) object.remove(property.key.text().value_or(""));
  for (const Property& property : *new_properties)
    if (property.is_enumerable()) object.define(property.key.text().value_or(""), property.value);
}

}  // namespace

const std::map<std::string, SavedData::LexicalAccess>& SavedData::lexicals() {
  if (lexicals_.empty())
    for (const Lexical& lexical : chart_.lexicals)
      lexicals_[lexical.name] = {instantiate(sandbox_, lexical.read),
                                 instantiate(sandbox_, lexical.write)};
  return lexicals_;
}

void SavedData::add_properties(const std::string& name, const Js& object, int kinds,
                               Variables& found) {
  for (const Property& property : properties_of(object, kinds)) {
    const std::string key = property.name();
    const bool is_private = kinds == JS_GPN_PRIVATE_MASK;
    if (is_private ? !key.starts_with('#') : is_part_of_any_function(property, key)) continue;
    const bool has_plain_key =
        is_private || (JS_IsString(property.key.raw()) && key.find('.') == std::string::npos);
    const bool constant = !property.is_writable() && !property.is_accessor();
    const bool settable = property.is_writable() || property.value.is_object();
    found[join(name, ".", key)] = {property.value, constant, !has_plain_key || !settable};
  }
}

void SavedData::add_globals(const Js& global, Variables& found) {
  for (const Property& property : properties_of(global, Js::public_keys)) {
    const std::string name = property.name();
    const Js& value = property.value;
    if (property.is_enumerable() || replaces_built_in(property, name)) {
      found[name] = {property.is_accessor() ? Js::failure(global.context()) : value, false,
                     !JS_IsString(property.key.raw())};
    } else if (value.is_object() && value.identity() != global.identity()) {
      add_properties(name, value, added_keys, found);
      if (const std::optional<Property> prototype = value.own("prototype"))
        add_properties(name + ".prototype", prototype->value, added_keys, found);
    }
  }
}

SavedData::Variables SavedData::variables() {
  Variables found;
  add_globals(Js::global(sandbox_.context()), found);
  for (const auto& [name, object] : definitions_)
    for (const int kinds : {Js::public_keys, JS_GPN_PRIVATE_MASK})
      add_properties(name, object, kinds, found);
  for (const std::string& name : chart_.data)
    if (const std::size_t dot = name.rfind('.'); dot != std::string::npos) {
      if (const VariableHome place = home(name); place.key != name)
        add_properties(name.substr(0, dot), place.object, added_keys, found);
      found[name] = {read(name)};
    }
  for (const auto& [name, access] : lexicals())
    if (const Js value = access.read.call(); !value.failed())
      found[name] = {value, access.write.call(value).failed()};
  return found;
}

/// Adds a function or its prototype, and those that it leads to.
void SavedData::add_definition(const std::string& name, const Js& object) {
  if (std::count(name.begin(), name.end(), '.') > deepest_definition ||
      !definition_identities_.insert(object.identity()).second)
    return;
  definitions_[name] = object;
  for (const Property& property : properties_of(object, Js::public_keys | JS_GPN_PRIVATE_MASK)) {
    const std::string key = property.name();
    const bool is_prototype = object.is_function() && key == "prototype";
    if (property.value.is_function() ? key != "constructor"
                                     : is_prototype && property.value.is_object())
      add_definition(join(name, ".", key), property.value);
  }
}

bool SavedData::is_definition(const Js& value) const {
  return value.is_function() || definition_identities_.contains(value.identity());
}

void SavedData::note_top_level() {
  saw_top_level_ = true;
  definitions_.clear();
  definition_identities_.clear();
  for (const auto& [name, variable] : variables())
    if (variable.value.is_function()) add_definition(name, variable.value);
  declared_ = variables();
  for (auto& [name, variable] : declared_)
    if (!variable.fixed && !is_definition(variable.value)) variable.value = {};
}

bool SavedData::is_from_top_level(const std::string& name, const Variable& variable) const {
  const Js& value = variable.value;
  const auto declared = declared_.find(name);
  if (declared == declared_.end() || is_data(name)) return false;
  const bool stays_fixed = variable.fixed && declared->second.fixed && !value.is_object();
  return (is_definition(value) || stays_fixed) && value.is_same(declared->second.value);
}

bool SavedData::is_data(const std::string& name) const {
  return std::binary_search(chart_.data.begin(), chart_.data.end(), name);
}

std::map<std::string, std::string> SavedData::describe_constants() {
  std::map<std::string, std::string> descriptions;
  for (const auto& [name, variable] : variables()) {
    if (!variable.constant) continue;
    const Js& value = variable.value;
    descriptions[name] = value.is_object() ? std::to_string(JS_GetClassID(value.raw()))
                                           : "=" + value.text().value_or("");
  }
  return descriptions;
}

void SavedData::write(std::vector<ScriptDatum>& data, std::set<std::string>& refused) {
  JSContext* const context = sandbox_.context();
  const Variables all = variables();
  JsonCheck check(context);
  for (const auto& [name, variable] : all)
    if (variable.constant && variable.value.is_object() && !is_definition(variable.value))
      check.settle(Js::string(context, name), variable.value);

  const auto first = static_cast<std::ptrdiff_t>(data.size());
  for (const auto& [name, variable] : all) {
    const Js& value = variable.value;
    if (is_from_top_level(name, variable)) continue;
    if (variable.fixed) refused.insert(name);
    if (variable.fixed || (variable.constant && !value.is_object())) continue;
    std::optional<std::string> json;
    if (value.is_undefined()) json = "";
    if (!json && check.holds(Js::string(context, name), value)) json = value.json().text();
    if (json)
      data.push_back({name, *std::move(json)});
    else
      refused.insert(name);
  }
  // A load would bring back what was deleted.
  for (const auto& [name, variable] : declared_)
    if (!all.contains(name)) refused.insert(name);

  const std::optional<std::string> shared = check.shared().json().text();
  if (!shared) refused.emplace(shared_entry);
  if (shared && *shared != "[]") data.push_back({std::string(shared_entry), *shared});
  std::sort(data.begin() + first, data.end(),
            [](const ScriptDatum& a, const ScriptDatum& b) { return a.name < b.name; });
}

bool SavedData::parse(std::span<const ScriptDatum> data, Values& values) {
  return std::all_of(data.begin(), data.end(), [&](const ScriptDatum& datum) {
    Js& value = values[datum.name];
    if (!datum.json.empty()) value = Js::parse_json(sandbox_.context(), datum.json);
    return !value.failed();
  });
}

VariableHome SavedData::home(std::string_view name) const {
  if (const std::size_t dot = name.rfind('.'); dot != std::string_view::npos)
    if (const auto owner = definitions_.find(name.substr(0, dot)); owner != definitions_.end())
      return {owner->second, name.substr(dot + 1)};
  return home_of(sandbox_.context(), name);
}

Js SavedData::read(const std::string& name) {
  if (const auto lexical = lexicals().find(name); lexical != lexicals_.end())
    return lexical->second.read.call();
  return property_at(home(name)).value_or(Property()).value;
}

void SavedData::assign(const std::string& name, const Js& value) {
  if (const auto lexical = lexicals().find(name); lexical != lexicals_.end()) {
    const Js& write = lexical->second.write;
    if (const Js old = read(name); write.call(value).failed() && old.identity() != value.identity())
      refill(old, value);
    return;
  }
  const VariableHome place = home(name);
  const std::optional<Property> old = property_at(place);
  if (!old)
    place.object.define(place.key, value);
  else if (old->is_writable())
    place.object.overwrite(*old, value);
  else if (old->is_accessor())
    place.object.set(place.key, value);
  else if (old->value.identity() != value.identity())
    refill(old->value, value);
}

/// The value that the first `steps` entries of a path lead to.
Js SavedData::follow(const Js& path, std::uint32_t steps) {
  Js value = read(path.at(0).text().value_or(""));
  for (std::uint32_t i = 1; i < steps; ++i)
    value = value.own(path.at(i).text().value_or("")).value_or(Property()).value;
  return value;
}

void SavedData::share(const Js& place, const Js& home) {
  if (place.length() == 0 || home.length() == 0) return;
  const Js object = follow(home, home.length());
  if (!object.is_object() || !follow(place, place.length()).is_object()) return;
  const std::uint32_t last = place.length() - 1;
  const std::string key = place.at(last).text().value_or("");
  if (last == 0)
    assign(key, object);
  else
    follow(place, last).define(key, object);
}

// What the chart declares and the save lacks is new to the chart, and stays as it is. Any other
// variable that the save lacks did not exist yet.
void SavedData::restore(const Values& values) {
  for (const auto& [name, variable] : variables()) {
    if (values.contains(name) || declared_.contains(name) || is_data(name)) continue;
    if (!variable.value.is_undefined()) assign(name, Js());
    const VariableHome place = home(name);
    place.object.remove(place.key);
  }
  for (const auto& [name, variable] : declared_)
    if (is_definition(variable.value) && !variable.fixed && !values.contains(name) &&
        !is_data(name))
      assign(name, variable.value);
  for (const auto& [name, value] : values)
    if (name != shared_entry) assign(name, value);
  if (const auto shared = values.find(shared_entry); shared != values.end())
    for (std::uint32_t i = 0; i < shared->second.length(); ++i)
      share(shared->second.at(i).at(0), shared->second.at(i).at(1));
}

}  // namespace strata::detail::ecmascript
