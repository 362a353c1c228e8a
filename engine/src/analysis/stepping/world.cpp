#include "analysis/stepping/world.hpp"

#include <algorithm>

#include "base/assert.hpp"

namespace strata::detail::analysis::inline stepping {
namespace {

Hash mix_list(Hash sum, const std::vector<Index>& list) {
  for (std::size_t at = 0; at < list.size(); at += 2)
    sum = mix(sum, pack(list[at], at + 1 < list.size() ? list[at + 1] : no_index));
  return mix(sum, list.size());
}

template <class Values>
auto position_of(Values& values, Index variable) {
  return std::lower_bound(values.begin(), values.end(), std::pair(variable, Term{0}));
}

}  // namespace

Hash World::hash() const {
  const Index flags = (starting ? 1U : 0U) | (flooded ? 2U : 0U) | (moved ? 4U : 0U);
  Hash sum = mix(mix(zone.hash(), pack(facts, flags)), pack(arriving, current));
  sum = mix_list(mix_list(mix_list(sum, configuration), internal_queue), external_queue);
  for (const auto& [variable, term] : values) sum = mix(sum, pack(variable, term));
  for (const Clock& clock : clocks) {
    sum = mix(mix(sum, static_cast<std::uint64_t>(clock.kind)), pack(clock.index, clock.id));
    sum = mix(sum, static_cast<std::uint64_t>(clock.time));
  }
  return sum;
}

Term World::value(Index variable) const {
  const auto found = position_of(values, variable);
  return found != values.end() && found->first == variable ? found->second : no_index;
}

void World::set_value(Index variable, Term term) {
  auto found = position_of(values, variable);
  if (found != values.end() && found->first == variable) found = values.erase(found);
  if (term != no_index) values.emplace(found, variable, term);
}

const Clock* World::clock(Clock::Kind kind, Index index) const {
  const auto found = std::lower_bound(clocks.begin(), clocks.end(), Clock{kind, index, 0, 0});
  return found != clocks.end() && found->kind == kind && found->index == index ? &*found : nullptr;
}

void World::start(const Clock& clock) {
  if (clock.kind != Clock::Kind::send) stop(clock.kind, clock.index);
  const auto place = std::lower_bound(clocks.begin(), clocks.end(), clock);
  if (place == clocks.end() || clock < *place) clocks.insert(place, clock);
}

void World::stop(Clock::Kind kind, Index index) {
  if (const Clock* found = clock(kind, index))
    clocks.erase(clocks.begin() + (found - clocks.data()));
}

std::size_t Choices::pick(std::size_t count) {
  STRATA_ASSERT(count > 0 && next_ <= made_.size());
  if (next_ == made_.size()) made_.push_back({0, count});
  return made_[next_++].picked;
}

bool Choices::advance() {
  next_ = 0;
  while (!made_.empty() && ++made_.back().picked == made_.back().count) made_.pop_back();
  return !made_.empty();
}

}  // namespace strata::detail::analysis::inline stepping
