// Saving and loading a Message, as text.
#include "strata/save.hpp"

#include "save/json_reader.hpp"
#include "save/json_writer.hpp"

namespace strata {

std::string save_to_text(const Message& message) {
  detail::NamedEvent event{message.name(), detail::Origin::chart};
  for (const Field& field : message.fields())
    event.parts.push_back({detail::PartKind::field, std::string(field.name), field.value});
  return detail::to_json({.message = std::move(event)}, {});
}

Result<Message> load_message(std::string_view text, std::string_view name) {
  if (text.size() > limits::save_bytes)
    return detail::save_error(name, "too-large", detail::past_the_limit());
  const Result<detail::SaveDocument> document = detail::from_json(text, name);
  if (!document) return document.diagnostics();
  if (!document->message)
    return detail::save_error(name, "foreign-save", "it is not a save of a message");
  std::vector<Field> fields;
  for (const detail::NamedPart& part : document->message->parts)
    if (part.tag == detail::PartKind::field) fields.push_back({part.name, part.value.value()});
  return Message(document->message->name, Payload(fields));
}

}  // namespace strata
