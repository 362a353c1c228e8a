#include "strata/event.hpp"

#include "events/number_field.hpp"
#include "events/packed_event.hpp"
#include "strata/detail/adapters.hpp"

namespace strata {

EventId Event::id() const { return chart_ == nullptr ? EventId() : EventId(index_, name()); }

std::string_view Event::name() const {
  if (chart_ == nullptr) return {};
  return message_ == nullptr ? chart_->events[index_].name : message_->name(*chart_);
}

bool Event::from_game() const {
  return chart_ != nullptr && (message_ == nullptr || message_->origin == detail::Origin::game);
}

Value Event::operator[](std::string_view field) const {
  return message_ == nullptr
             ? find_field(fields_, field)
             : message_->find(field.empty() ? detail::PartKind::content : detail::PartKind::field,
                              field);
}

std::vector<Field> Event::fields() const {
  std::vector<Field> all;
  for (const auto* field = fields_; field != nullptr && field->known != nullptr; ++field)
    all.push_back({field->known->name, field->value()});
  if (message_ != nullptr) message_->append_fields(all);
  return all;
}

}  // namespace strata
