#include "events/queues.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "strata/limits.hpp"

namespace strata::detail::inline events {

bool EventQueue::push(const PackedEvent& message) {
  if (messages_.size() >= limits::queued_events ||
      bytes_ + message.bytes.size() > limits::queued_bytes)
    return false;
  messages_.push_back(message);
  bytes_ += message.bytes.size();
  return true;
}

void EventQueue::pop(PackedEvent& into) {
  STRATA_ASSERT(!messages_.empty());
  STRATA_ASSERT(messages_.front().bytes.size() <= bytes_);
  bytes_ -= messages_.front().bytes.size();
  into = messages_.front();
  messages_.pop_front();
}

void EventQueue::clear() {
  messages_.clear();
  bytes_ = 0;
}

// Each entry of the heap has this many below it, which lie side by side in memory.
constexpr std::size_t heap_branches = 4;

void Timers::put(std::size_t position, const Entry& entry) {
  heap_[position] = entry;
  if (entry.has_id) entry.pending->position = position;
}

// Moves a hole up or down to where `entry` belongs, and fills it with that.
void Timers::settle(std::size_t hole, Entry entry) {
  while (hole > 0 && entry < heap_[(hole - 1) / heap_branches]) {
    const std::size_t above = (hole - 1) / heap_branches;
    put(std::exchange(hole, above), heap_[above]);
  }
  for (std::size_t first = 0; (first = hole * heap_branches + 1) < heap_.size();) {
    std::size_t soonest = first;
    for (std::size_t at = first + 1; at < std::min(first + heap_branches, heap_.size()); ++at)
      soonest = heap_[at] < heap_[soonest] ? at : soonest;
    if (entry < heap_[soonest]) break;
    put(std::exchange(hole, soonest), heap_[soonest]);
  }
  put(hole, entry);
}

void Timers::remove(std::size_t position) {
  STRATA_ASSERT(position < heap_.size());
  Pending* const pending = heap_[position].pending;
  const Entry last = heap_.back();
  heap_.pop_back();
  if (position < heap_.size()) settle(position, last);
  bytes_ -= pending->message.bytes.size();
  destroy(heap_.get_allocator().resource(), pending);
}

bool Timers::add(const PackedEvent& message, std::int64_t due, std::int64_t total,
                 std::optional<std::uint64_t> number) {
  if (size() >= limits::timers || bytes_ + message.bytes.size() > limits::queued_bytes)
    return false;
  std::pmr::polymorphic_allocator<> allocator = heap_.get_allocator();
  auto* const pending = new (allocator.allocate_object<Pending>())
      Pending{{PackedEvent(message, allocator), due, total}, number.value_or(added_)};
  added_ = std::max(added_, pending->number + 1);
  bytes_ += message.bytes.size();
  const Value id = pending->message.find(PartKind::send_id);
  heap_.push_back({due, pending, id.is_text()});
  settle(heap_.size() - 1, heap_.back());
  if (id.is_text()) by_id_.emplace(id.text(), pending);
  return true;
}

void Timers::pop(PackedEvent& into) {
  STRATA_ASSERT(!empty());
  const Entry soonest = heap_.front();
  into = soonest.pending->message;
  if (soonest.has_id) by_id_.erase({into.find(PartKind::send_id).text(), soonest.pending});
  remove(0);
}

void Timers::cancel(std::string_view id) {
  for (auto at = by_id_.lower_bound({id, nullptr}); at != by_id_.end() && at->first == id;) {
    const std::size_t position = at->second->position;
    at = by_id_.erase(at);
    remove(position);
  }
}

void Timers::clear() {
  by_id_.clear();
  for (const Entry& entry : heap_) destroy(heap_.get_allocator().resource(), entry.pending);
  heap_.clear();
  bytes_ = 0;
}

// The next in order is always just below one that has been visited.
void Timers::visit_in_order(const std::function<void(const Delayed&)>& visit,
                            std::size_t most) const {
  const auto is_later = [&](Index a, Index b) { return heap_[b] < heap_[a]; };
  StackArena arena(static_cast<Recycler*>(heap_.get_allocator().resource())->upstream());
  std::pmr::vector<Index> candidates(1, 0, arena.get());
  for (; most > 0 && !candidates.empty(); --most) {
    std::pop_heap(candidates.begin(), candidates.end(), is_later);
    const std::size_t next = candidates.back();
    candidates.pop_back();
    visit(*heap_[next].pending);
    for (std::size_t at = next * heap_branches + 1; at <= (next + 1) * heap_branches && at < size();
         ++at) {
      candidates.push_back(static_cast<Index>(at));
      std::push_heap(candidates.begin(), candidates.end(), is_later);
    }
  }
}

}  // namespace strata::detail::inline events
