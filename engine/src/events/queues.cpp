#include "events/queues.hpp"

#include "base/assert.hpp"
#include "strata/limits.hpp"

namespace strata::detail::inline events {

bool MessageQueue::push(const Message& message) {
  if (messages_.size() >= limits::queued_events ||
      bytes_ + message.bytes.size() > limits::queued_bytes)
    return false;
  messages_.push_back(message);
  bytes_ += message.bytes.size();
  return true;
}

void MessageQueue::pop(Message& into) {
  STRATA_ASSERT(!messages_.empty());
  STRATA_ASSERT(messages_.front().bytes.size() <= bytes_);
  bytes_ -= messages_.front().bytes.size();
  into = messages_.front();
  messages_.pop_front();
}

void MessageQueue::clear() {
  messages_.clear();
  bytes_ = 0;
}

bool Timers::add(const Message& message, std::int64_t due, std::int64_t total) {
  if (pending_.size() >= limits::timers || bytes_ + message.bytes.size() > limits::queued_bytes)
    return false;
  const auto at =
      pending_.emplace_hint(pending_.end(), Key(due, added_++),
                            Delayed{Message(message, pending_.get_allocator()), due, total});
  bytes_ += message.bytes.size();
  const Value id = at->second.message.find(PartKind::send_id);
  if (id.is_text()) by_id_.emplace(id.text(), at->first);
  return true;
}

void Timers::pop(Message& into) {
  STRATA_ASSERT(!pending_.empty());
  const auto soonest = pending_.begin();
  into = soonest->second.message;
  bytes_ -= into.bytes.size();
  by_id_.erase({into.find(PartKind::send_id).text(), soonest->first});
  pending_.erase(soonest);
}

void Timers::cancel(std::string_view id) {
  for (auto at = by_id_.lower_bound({id, Key(0, 0)}); at != by_id_.end() && at->first == id;) {
    const auto timer = pending_.find(at->second);
    STRATA_ASSERT(timer != pending_.end());
    at = by_id_.erase(at);
    bytes_ -= timer->second.message.bytes.size();
    pending_.erase(timer);
  }
}

void Timers::clear() {
  by_id_.clear();
  pending_.clear();
  bytes_ = 0;
}

}  // namespace strata::detail::inline events
