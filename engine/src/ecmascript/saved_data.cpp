#include "ecmascript/saved_data.hpp"

#include <algorithm>

#include "ecmascript/globals.hpp"
#include "ecmascript/json_check.hpp"

namespace strata::detail::js {
namespace {

/// JSON writes an object once for each reference to it. This entry joins the copies again.
constexpr std::string_view shared_entry = "#shared";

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

std::map<std::string, SavedData::Variable> SavedData::variables() {
  JSContext* const context = sandbox_.context();
  std::map<std::string, Variable> found;
  for (const Property& property :
       Js::global(context).own_properties().value_or(std::vector<Property>())) {
    // `var escape = true` takes over a built-in, which stays hidden.
    const bool replaces_built_in = property.is_writable() && !property.value.is_object();
    if ((property.is_enumerable() || replaces_built_in) && JS_IsString(property.key.raw()))
      found[property.key.text().value_or("")] = {property.is_accessor() ? Js::failure(context)
                                                                        : property.value};
  }
  for (const std::string& name : chart_.data)
    if (name.find('.') != std::string::npos) found[name] = {read(name)};
  for (const auto& [name, access] : lexicals())
    if (const Js value = access.read.call(); !value.failed())
      found[name] = {value, access.write.call(value).failed()};
  return found;
}

void SavedData::note_top_level() {
  saw_top_level_ = true;
  for (const auto& [name, variable] : variables())
    declared_[name] = variable.value.is_function() ? variable.value : Js();
}

bool SavedData::is_from_top_level(const std::string& name, const Js& value) const {
  const auto declared = declared_.find(name);
  return value.is_function() && declared != declared_.end() &&
         declared->second.identity() == value.identity() &&
         !std::binary_search(chart_.data.begin(), chart_.data.end(), name);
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
  const std::map<std::string, Variable> all = variables();
  JsonCheck check(context);
  for (const auto& [name, variable] : all)
    if (variable.constant && variable.value.is_object())
      check.settle(Js::string(context, name), variable.value);

  const auto first = static_cast<std::ptrdiff_t>(data.size());
  for (const auto& [name, variable] : all) {
    const Js& value = variable.value;
    if (is_from_top_level(name, value) || (variable.constant && !value.is_object())) continue;
    std::optional<std::string> json;
    if (value.is_undefined()) json = "";
    if (!json && check.holds(Js::string(context, name), value)) json = value.json().text();
    if (json)
      data.push_back({name, *std::move(json)});
    else
      refused.insert(name);
  }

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

Js SavedData::read(const std::string& name) {
  if (const auto lexical = lexicals().find(name); lexical != lexicals_.end())
    return lexical->second.read.call();
  const Home home = home_of(sandbox_.context(), name);
  return home.object.own(home.key).value_or(Property()).value;
}

void SavedData::assign(const std::string& name, const Js& value) {
  if (const auto lexical = lexicals().find(name); lexical != lexicals_.end()) {
    const Js& write = lexical->second.write;
    if (const Js old = read(name); write.call(value).failed() && old.identity() != value.identity())
      refill(old, value);
    return;
  }
  const Home home = home_of(sandbox_.context(), name);
  if (home.object.own(home.key))
    home.object.set(home.key, value);
  else
    home.object.define(home.key, value);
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
    if (values.contains(name) || std::binary_search(chart_.data.begin(), chart_.data.end(), name))
      continue;
    if (const auto declared = declared_.find(name); declared == declared_.end()) {
      if (!variable.value.is_undefined()) assign(name, Js());
      Js::global(sandbox_.context()).remove(name);
    } else if (declared->second.is_function()) {
      assign(name, declared->second);
    }
  }
  for (const auto& [name, value] : values)
    if (name != shared_entry) assign(name, value);
  if (const auto shared = values.find(shared_entry); shared != values.end())
    for (std::uint32_t i = 0; i < shared->second.length(); ++i)
      share(shared->second.at(i).at(0), shared->second.at(i).at(1));
}

}  // namespace strata::detail::js
