// Events that wait: for their turn, or for their time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <list>
#include <map>
#include <memory_resource>
#include <set>
#include <string_view>
#include <utility>

#include "events/message.hpp"

namespace strata::detail::inline events {

inline constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

class MessageQueue {
 public:
  explicit MessageQueue(std::pmr::memory_resource* memory) : messages_(memory) {}

  bool empty() const { return messages_.empty(); }
  const std::pmr::list<Message>& messages() const { return messages_; }

  /// False, with nothing added, when the queue is at a limit.
  [[nodiscard]] bool push(const Message& message);
  void pop(Message& into);
  void clear();

 private:
  std::pmr::list<Message> messages_;
  std::size_t bytes_ = 0;
};

/// A message with a deadline: a delayed <send>, or a buffered event.
struct Delayed {
  Message message;
  std::int64_t due = 0;
  std::int64_t total = 0;  // its whole delay
};

/// Delayed sends, by due time and then in the order they were made.
class Timers {
 public:
  using Key = std::pair<std::int64_t, std::uint64_t>;

  explicit Timers(std::pmr::memory_resource* memory) : pending_(memory), by_id_(memory) {}

  std::int64_t next_due() const { return pending_.empty() ? never : pending_.begin()->first.first; }
  const std::pmr::map<Key, Delayed>& pending() const { return pending_; }

  /// False, with nothing added, when there are too many.
  [[nodiscard]] bool add(const Message& message, std::int64_t due, std::int64_t total);
  /// Removes the soonest.
  void pop(Message& into);
  void cancel(std::string_view id);
  void clear();

 private:
  std::pmr::map<Key, Delayed> pending_;
  std::pmr::set<std::pair<std::string_view, Key>> by_id_;  // the text is that of the message
  std::uint64_t added_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace strata::detail::inline events
