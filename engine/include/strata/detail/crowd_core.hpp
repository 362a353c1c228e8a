// A crowd without its game type. Not for games to use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "strata/context.hpp"
#include "strata/message.hpp"

namespace strata {

class Observer;

/// A handle to a member of a crowd. It goes stale when the member is removed, even if another
/// takes its place.
struct Member {
  std::uint32_t index = no_index;  // of its object
  std::uint32_t generation = 0;

  explicit operator bool() const { return index != no_index; }
  friend bool operator==(Member, Member) = default;
};

namespace detail::inline crowd {

struct CrowdData;

struct Objects {
  void* at(std::size_t index, std::size_t object_bytes) const {
    return find != nullptr ? find(data, index)
                           : static_cast<std::byte*>(data) + index * object_bytes;
  }

  void* data = nullptr;  // the first object, or the table of pages
  std::size_t count = 0;
  void* (*find)(const void* table, std::size_t index) = nullptr;
};

/// Crowd documents the operations.
class CrowdCore {
 public:
  explicit CrowdCore(std::shared_ptr<const ProgramData> program);
  CrowdCore(CrowdCore&& other) noexcept;
  CrowdCore& operator=(CrowdCore&& other) noexcept;
  ~CrowdCore();

  Member add(Objects objects, std::size_t index, StartValues values,
             std::optional<std::uint64_t> seed);
  Outcome restart(Objects objects, Member member, StartValues values);
  Outcome remove(Objects objects, Member member);
  Member move(Objects objects, Member member, std::size_t index);
  Outcome send(Objects objects, Member member, EventRef event, Payload payload);
  Outcome offer(Objects objects, Member member, const Message& message);
  Outcome go_to(Objects objects, Member member, StateRef state);
  Outcome set_time_scale(Member member, double scale);
  Outcome send_all(Objects objects, EventRef event, Payload payload);
  Outcome set(Objects objects, Member member, VariableRef variable, Value value);
  Outcome finish(Objects objects, Member member, Invocation invocation, Payload payload);
  void observe(Member member, Observer& observer, bool wanted);

  Outcome step(Objects objects, Duration dt);
  Outcome update(Objects objects, Duration dt);
  Outcome step_part(Objects objects, std::size_t part, Duration dt);
  Outcome update_part(Objects objects, std::size_t part, Duration dt);

  std::size_t size() const;
  std::size_t parts() const;
  std::size_t free_index() const;
  Duration time() const;
  double time_scale(Member member) const;
  bool contains(Member member) const;
  Member member_at(std::size_t index) const;
  View view(Objects objects, Member member) const;
  std::size_t count(StateRef state) const;
  std::vector<Member> members_in(StateRef state) const;

  CrowdData& data() const {
    if (data_ == nullptr) [[unlikely]]
      make_data();
    return *data_;
  }

 private:
  void make_data() const;

  // It has one of the two. A crowd that was moved from is empty, and gets new data if it is used.
  mutable CrowdData* data_ = nullptr;
  mutable std::shared_ptr<const ProgramData> program_;
};

}  // namespace detail::inline crowd
}  // namespace strata
