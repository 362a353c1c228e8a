#include "analysis/symbolic/zone.hpp"

#include <algorithm>
#include <functional>

#include "base/assert.hpp"

namespace strata::detail::analysis::inline symbolic {

bool Zone::is_running(Index alarm) const {
  return std::binary_search(alarms_.begin(), alarms_.end(), alarm);
}

std::size_t Zone::row_of(Index alarm) const {
  return 1 + static_cast<std::size_t>(std::lower_bound(alarms_.begin(), alarms_.end(), alarm) -
                                      alarms_.begin());
}

void Zone::start(Index alarm, std::int64_t time) {
  STRATA_ASSERT(time > 0 && time <= longest);
  stop(alarm);
  const std::size_t added = row_of(alarm);
  // The new row is row 0, moved by `time`.
  const auto old = [&](std::size_t row) { return row == added ? 0 : row - (row > added ? 1 : 0); };
  std::vector<std::int64_t> bounds;
  bounds.reserve((size() + 1) * (size() + 1));
  for (std::size_t one = 0; one <= size(); ++one)
    for (std::size_t other = 0; other <= size(); ++other)
      bounds.push_back(bound(old(one), old(other)) + (one == added ? time : 0) -
                       (other == added ? time : 0));
  bounds_ = std::move(bounds);
  alarms_.insert(alarms_.begin() + static_cast<std::ptrdiff_t>(added - 1), alarm);
}

void Zone::stop(Index alarm) {
  if (!is_running(alarm)) return;
  const std::size_t removed = row_of(alarm);
  std::size_t kept = 0;
  for (std::size_t at = 0; at < bounds_.size() && alarms_.size() > 1; ++at)
    if (at / size() != removed && at % size() != removed) bounds_[kept++] = bounds_[at];
  bounds_.resize(kept);
  std::erase(alarms_, alarm);
}

void Zone::pass_time() {
  for (std::size_t row = 1; row < size(); ++row) {
    bounds_[row] = 0;
    for (std::size_t other = 1; other < size(); ++other)
      bounds_[row] = std::min(bounds_[row], bound(other, row));
  }
}

void Zone::make_due(Index alarm) {
  STRATA_ASSERT(is_running(alarm) && can_be_due(alarm));
  const std::size_t due = row_of(alarm);
  for (std::size_t one = 0; one < size(); ++one)
    for (std::size_t other = 0; other < size(); ++other)
      bounds_[one * size() + other] =
          std::min(bound(one, other), bound(one, due) + bound(0, other));
  stop(alarm);
}

bool Zone::includes(const Zone& other) const {
  return alarms_ == other.alarms_ &&
         std::equal(bounds_.begin(), bounds_.end(), other.bounds_.begin(), std::greater_equal());
}

Hash Zone::hash() const {
  Hash sum = 0;
  for (const Index alarm : alarms_) sum = mix(sum, alarm);
  for (const std::int64_t limit : bounds_) sum = mix(sum, static_cast<std::uint64_t>(limit));
  return sum;
}

}  // namespace strata::detail::analysis::inline symbolic
