#include "ecmascript/system_variables.hpp"

#include <array>
#include <string>

#include "base/text.hpp"
#include "code/script_host.hpp"
#include "ecmascript/values.hpp"

namespace strata::detail::ecmascript {
namespace {

constexpr std::string_view scxml_processor = "http://www.w3.org/TR/scxml/#SCXMLEventProcessor";

enum SystemVariable : Index { event_variable, session_variable, name_variable };
constexpr std::array variable_names = {"_event", "_sessionid", "_name", "_ioprocessors"};

// Outside strict code, only a setter can make an assignment fail. So the fields of an event are
// accessors, which read an array that it holds under `fields_key`.
constexpr std::array field_names = {"name",       "type",     "sendid", "origin",
                                    "origintype", "invokeid", "data",   "raw"};
constexpr const char* fields_key = "#fields";

Js read_field(const NativeCall& call) {
  return Js::borrow(call.context, call.self).get(fields_key).at(call.index());
}

Js read_constant(const NativeCall& call) { return Js::borrow(call.context, call.datum); }

Js refuse_assignment(const NativeCall& call) {
  return Js::error(call.context, "system variables are read-only");
}

/// `object`, closed to new properties, if it was `built`.
Js sealed(const Js& object, bool built) {
  if (!built) return Js::failure(object.context());
  JS_PreventExtensions(object.context(), object.raw());
  return object;
}

std::string_view type_of(Origin origin) {
  return origin == Origin::platform   ? "platform"
         : origin == Origin::internal ? "internal"
                                      : "external";
}

/// An object of the fields, else the content, else the cause of an error. Of fields that share a
/// name the first counts, as in a Payload.
Js data_of(JSContext* context, const PackedEvent& message) {
  Js data;
  Part part;
  for (std::size_t position = 0; message.next(position, part);) {
    if (part.tag != PartKind::field) continue;
    if (data.is_undefined()) data = Js::object(context);
    if (!data.own(part.name) && !data.define(part.name, to_js(context, part.value)))
      return Js::failure(context);
  }
  if (!data.is_undefined()) return data;
  const Value content = message.find(PartKind::content);
  return to_js(context, content.type() != Type::none ? content : message.find(PartKind::error));
}

/// The name, then the content or every field, as in "hit damage=3 damage=4".
std::string raw_text(std::string_view name, const PackedEvent& message) {
  std::string text(name);
  NumberBuffer buffer;
  Part part;
  for (std::size_t position = 0; message.next(position, part);) {
    if (part.tag == PartKind::field) text += join(" ", part.name, "=", text_of(part.value, buffer));
    if (part.tag == PartKind::content) text += join(" ", text_of(part.value, buffer));
  }
  return text;
}

}  // namespace

bool SystemVariables::define(JSContext* context) {
  JS_SetContextOpaque(context, this);
  refuse_ = native<refuse_assignment>(context);
  const Js global = Js::global(context);
  for (Index i = 0; i < variable_names.size(); ++i)
    if (!global.define(variable_names[i], native<read>(context, i), refuse_)) return false;
  return true;
}

void SystemVariables::forget() {
  event_count_.reset();
  io_processors_ = {};
}

Js SystemVariables::read(const NativeCall& call) {
  auto& self = *static_cast<SystemVariables*>(JS_GetContextOpaque(call.context));
  if (call.index() == name_variable) return Js::string(call.context, self.chart_.name);
  const ScriptHost* const host = call.host();
  if (!host) return {};
  if (call.index() == event_variable) return self.event(call.context, *host);
  if (call.index() == session_variable) return Js::string(call.context, host->session_id());
  return self.io_processors(call.context, *host);
}

Js SystemVariables::event(JSContext* context, const ScriptHost& host) {
  if (event_count_ != host.event_count() || event_.failed()) {
    const PackedEvent* const message = host.event();
    event_ = message ? build_event(context, *message) : Js();
    event_count_ = host.event_count();
  }
  return event_;
}

Js SystemVariables::build_event(JSContext* context, const PackedEvent& message) {
  while (field_getters_.size() < field_names.size()) {
    Js getter = native<read_field>(context, static_cast<Index>(field_getters_.size()));
    if (getter.failed()) return getter;
    field_getters_.push_back(std::move(getter));
  }
  const std::string_view name = message.name(chart_);
  const Value origin = message.find(PartKind::origin);
  const std::array<Js, field_names.size()> values = {
      Js::string(context, name),
      Js::string(context, type_of(message.origin)),
      to_js(context, message.find(PartKind::send_id)),
      to_js(context, origin),
      origin.is_text() ? Js::string(context, scxml_processor) : Js(),
      to_js(context, message.find(PartKind::invoke_id)),
      data_of(context, message),
      Js::string(context, raw_text(name, message))};

  const Js fields = Js::array(context);
  const Js event = Js::object(context);
  bool built = event.define(fields_key, fields, 0);
  for (std::size_t i = 0; built && i < values.size(); ++i)
    built = fields.push(values[i]) &&
            event.define(field_names[i], field_getters_[i], refuse_, JS_PROP_ENUMERABLE);
  return sealed(event, built);
}

Js SystemVariables::io_processors(JSContext* context, const ScriptHost& host) {
  if (io_processors_.is_object()) return io_processors_;
  const auto add = [&](const Js& object, std::string_view key, const Js& value) {
    return object.define(key, native<read_constant>(context, value), refuse_, JS_PROP_ENUMERABLE);
  };
  const Js entry = Js::object(context);
  const Js location = Js::string(context, "#_scxml_" + host.session_id());
  const Js processor = sealed(entry, add(entry, "location", location));
  const Js all = Js::object(context);
  io_processors_ =
      sealed(all, add(all, scxml_processor, processor) && add(all, "scxml", processor));
  return io_processors_;
}

bool is_event(const Js& value) { return value.own(fields_key).has_value(); }

}  // namespace strata::detail::ecmascript
