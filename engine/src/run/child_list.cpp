#include "run/child_list.hpp"

namespace strata::detail::inline run {

void Children::add(List& made) {
  STRATA_ASSERT(made.size() == 1);
  Child& child = made.front();
  list_.splice(list_.end(), made);
  if (roster_ == nullptr) return;
  roster_->all.emplace(child.serial, &child);
  roster_->awake.emplace(child.serial, &child);
}

Children::List::iterator Children::erase(List::iterator child) {
  if (roster_ != nullptr) {
    wake(*child);
    roster_->all.erase(child->serial);
    roster_->awake.erase(child->serial);
  }
  return list_.erase(child);
}

Children::List& Children::wake_all() {
  if (roster_ == nullptr) return list_;
  destroy(list_.get_allocator().resource(), std::exchange(roster_, nullptr));
  for (Child& child : list_) child.asleep_until.reset();
  return list_;
}

bool Children::make_roster() {
  roster_ = create<Roster>(list_.get_allocator().resource());
  for (Child& child : list_) roster_->all.emplace(child.serial, &child);
  roster_->awake = roster_->all;
  return true;
}

void Children::put_to_sleep(Child& child, std::int64_t until, bool has_hooks) {
  STRATA_ASSERT(roster_ != nullptr && !child.asleep_until);
  child.asleep_until = until;
  roster_->awake.erase(child.serial);
  roster_->asleep.emplace(std::pair(until, child.serial), &child);
  roster_->has_hooks |= has_hooks;
}

Child* Children::next_awake(std::uint64_t after) const {
  const auto next = roster_->awake.upper_bound(after);
  return next == roster_->awake.end() ? nullptr : next->second;
}

void Children::wake(Child& child) {
  if (!child.asleep_until) return;
  roster_->asleep.erase({*std::exchange(child.asleep_until, std::nullopt), child.serial});
  roster_->awake.emplace(child.serial, &child);
}

void Children::wake(std::uint64_t serial) {
  if (roster_ == nullptr) return;
  if (const auto found = roster_->all.find(serial); found != roster_->all.end())
    wake(*found->second);
}

void Children::wake_first_due(std::int64_t now) {
  if (first_alarm_asleep() <= now) wake(*roster_->asleep.begin()->second);
}

}  // namespace strata::detail::inline run
