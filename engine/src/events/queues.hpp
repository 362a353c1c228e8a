// Events that wait: for their turn, or for their time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <list>
#include <memory_resource>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "events/packed_event.hpp"

namespace strata::detail::inline events {

inline constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

class EventQueue {
 public:
  explicit EventQueue(std::pmr::memory_resource* memory) : messages_(memory) {}

  bool empty() const { return messages_.empty(); }
  const std::pmr::list<PackedEvent>& messages() const { return messages_; }

  /// False, with nothing added, when the queue is at a limit.
  [[nodiscard]] bool push(const PackedEvent& message);
  void pop(PackedEvent& into);
  void clear();

 private:
  std::pmr::list<PackedEvent> messages_;
  std::size_t bytes_ = 0;
};

/// A message with a deadline: a delayed <send>, or a buffered event.
struct Delayed {
  PackedEvent message;
  std::int64_t due = 0;
  std::int64_t total = 0;  // its whole delay
};

/// Delayed sends, by due time and then in the order they were made.
class Timers {
 public:
  explicit Timers(Recycler* memory) : heap_(memory), by_id_(memory) {}
  Timers(const Timers&) = delete;
  Timers& operator=(const Timers&) = delete;
  ~Timers() { clear(); }

  bool empty() const { return heap_.empty(); }
  std::size_t size() const { return heap_.size(); }
  std::int64_t next_due() const { return heap_.empty() ? never : heap_.front().due; }

  /// Visits the first `most` in order.
  template <class Visit>
  void for_each(const Visit& visit, std::size_t most = SIZE_MAX) const {
    if (!empty()) visit_in_order(std::cref(visit), most);
  }

  /// Visits all in no order, without allocating. Each comes with the number that settles a tie.
  template <class Visit>
  void for_each_numbered(const Visit& visit) const {
    for (const Entry& entry : heap_) visit(*entry.pending, entry.pending->number);
  }

  /// False, with nothing added, when there are too many. Without a number it goes after its ties.
  [[nodiscard]] bool add(const PackedEvent& message, std::int64_t due, std::int64_t total,
                         std::optional<std::uint64_t> number = {});
  /// Removes the soonest.
  void pop(PackedEvent& into);
  void cancel(std::string_view id);
  void clear();

 private:
  struct Pending : Delayed {
    std::uint64_t number = 0;  // counts up
    std::size_t position = 0;  // in the heap; kept up to date only if it has an id
  };

  /// It repeats the time, so that sorting seldom reads anything else.
  struct Entry {
    std::int64_t due;
    Pending* pending;
    bool has_id;

    bool operator<(const Entry& other) const {
      if (due == other.due) [[unlikely]]
        return pending->number < other.pending->number;
      return due < other.due;
    }
  };

  void visit_in_order(const std::function<void(const Delayed&)>& visit, std::size_t most) const;
  void put(std::size_t position, const Entry& entry);
  void settle(std::size_t hole, Entry entry);
  void remove(std::size_t position);

  std::pmr::vector<Entry> heap_;
  std::pmr::set<std::pair<std::string_view, Pending*>> by_id_;  // the text is that of the message
  std::uint64_t added_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace strata::detail::inline events
