// Questions about a crowd.
#include "strata/detail/crowd_core.hpp"

#include "crowd/crowd_data.hpp"
#include "run/activity.hpp"
#include "run/logging.hpp"

namespace strata::detail::inline crowd {
namespace {

// A member that is running is ahead of what its chunk has recorded.
Instance instance_of(const Chunk& chunk, MemberSlot slot) {
  const MemberScope* const running = chunk.scope_of(slot);
  return running != nullptr ? running->instance : chunk.peek(slot);
}

// Whether a chunk's groups alone tell which members are in a state.
bool groups_suffice(const Chunk& chunk) {
  return chunk.scopes == nullptr &&
         std::all_of(chunk.groups.begin() + 1, chunk.groups.end(),
                     [](const Group& group) { return group.count == 0 || group.node->interned(); });
}

std::size_t count_by_groups(const Chunk& chunk, Index state) {
  std::size_t count = 0;
  for (const Group& group : std::span(chunk.groups).subspan(1))
    if (group.count > 0 && is_active(*chunk.program.chart, group.node->configuration, state))
      count += group.count;
  return count;
}

template <class Found>
void find_members(const Chunk& chunk, Index state, const Found& found) {
  for (MemberSlot slot = 0; slot < chunk.extent; ++slot)
    if (chunk.occupied(slot) && is_active(instance_of(chunk, slot), state))
      found(chunk.member_at(slot));
}

Index find_state(const CrowdData& crowd, StateRef state) {
  return find_name(*crowd.program, crowd.program->chart->state_names, "state", state);
}

}  // namespace

std::size_t CrowdCore::size() const {
  std::size_t size = 0;
  for (const Chunk* chunk : data().chunks) size += chunk->size();
  return size;
}

std::size_t CrowdCore::parts() const { return data().chunks.size(); }
Duration CrowdCore::time() const { return Duration::from_nanoseconds(data().chunks[0]->now); }

double CrowdCore::time_scale(Member member) const {
  return contains(member)
             ? data().chunk_of(member.index).clock_of(CrowdData::slot_of(member.index)).scale
             : 0;
}

std::size_t CrowdCore::free_index() const {
  std::size_t at = data().first_with_room;
  while (at < parts() && data().chunks[at]->size() == chunk_size) ++at;
  data().first_with_room = at;
  if (at == parts()) return at * chunk_size;
  const auto& groups = data().chunks[at]->group_of;
  return at * chunk_size +
         static_cast<std::size_t>(std::find(groups.begin(), groups.end(), Chunk::vacant) -
                                  groups.begin());
}

Member CrowdCore::member_at(std::size_t index) const {
  if (index / chunk_size >= parts() || !data().chunk_of(index).occupied(CrowdData::slot_of(index)))
    return {};
  return data().chunk_of(index).member_at(CrowdData::slot_of(index));
}

bool CrowdCore::contains(Member member) const {
  return member && member_at(member.index) == member;
}

View CrowdCore::view(Objects objects, Member member) const {
  if (!contains(member))
    return {{.node = data().program->cache->stopped, .program = data().program.get()}, nullptr};
  const Chunk& chunk = data().chunk_of(member.index);
  return {instance_of(chunk, CrowdData::slot_of(member.index)),
          member.index < objects.count ? objects.at(member.index, chunk.object_bytes) : nullptr};
}

std::size_t CrowdCore::count(StateRef state) const {
  const Index index = find_state(data(), state);
  std::size_t count = 0;
  if (index == no_index) return count;
  for (const Chunk* chunk : data().chunks) {
    if (groups_suffice(*chunk)) {
      count += count_by_groups(*chunk, index);
    } else {
      find_members(*chunk, index, [&](Member /*member*/) { ++count; });
    }
  }
  return count;
}

std::vector<Member> CrowdCore::members_in(StateRef state) const {
  const Index index = find_state(data(), state);
  std::vector<Member> members;
  if (index == no_index) return members;
  for (const Chunk* chunk : data().chunks)
    if (!groups_suffice(*chunk) || count_by_groups(*chunk, index) > 0)
      find_members(*chunk, index, [&](Member member) { members.push_back(member); });
  return members;
}

}  // namespace strata::detail::inline crowd
