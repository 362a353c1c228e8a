// The running <invoke>s of one chart. Most of them only wait for an event or a timer. When there
// are many, those are put to sleep, so that a step need not look at them again and again. That
// changes no result.
#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <memory_resource>
#include <optional>
#include <string>
#include <utility>

#include "events/queues.hpp"
#include "plan/plan.hpp"
#include "run/fields.hpp"
#include "strata/detail/core.hpp"

namespace strata::detail::inline run {

/// What each step reads of a child, which is kept together.
struct ChildSession {
  bool is_running_chart() const {
    return session && session->instance.node->status == MachineStatus::running;
  }

  std::size_t bytes = 0;  // what its session held when it last ran
  std::optional<MachineCore> session;
};

/// Another chart, or a service of the game. It stays until its state is left.
struct Child : ChildSession, InvocationFields<std::pmr::string> {
  Child(Index of, std::uint64_t number, std::pmr::memory_resource* memory)
      : InvocationFields{.serial = number,
                         .id = std::pmr::string(memory),
                         .type = std::pmr::string(memory),
                         .source = std::pmr::string(memory)},
        invoke(of) {}

  Index invoke;
  std::optional<std::int64_t> asleep_until;
};

/// In the order they started, which is that of their serials.
class Children {
 public:
  using List = std::pmr::list<Child>;

  explicit Children(std::pmr::memory_resource* memory) : list_(memory) {}
  Children(const Children&) = delete;
  Children& operator=(const Children&) = delete;
  ~Children() { wake_all(); }

  List::iterator begin() const { return list_.begin(); }
  List::iterator end() const { return list_.end(); }
  bool empty() const { return list_.empty(); }
  std::size_t size() const { return list_.size(); }

  /// Takes over a list of one.
  void add(List& made);
  List::iterator erase(List::iterator child);
  /// For changing the list in any other way.
  List& wake_all();

  /// Whether there are enough for sleeping to pay. Otherwise all are awake.
  bool allow_sleep() { return roster_ != nullptr || (list_.size() > few && make_roster()); }
  bool has_roster() const { return roster_ != nullptr; }
  /// Whether a sleeper may have `step` or `update` hooks.
  bool has_hooks_asleep() const { return roster_ != nullptr && roster_->has_hooks; }
  std::int64_t first_alarm_asleep() const {
    return roster_ == nullptr || roster_->asleep.empty() ? never
                                                         : roster_->asleep.begin()->first.first;
  }

  // These need a roster.
  void put_to_sleep(Child& child, std::int64_t until, bool has_hooks);
  /// The first that is awake and started after the one with this serial; null if none did.
  Child* next_awake(std::uint64_t after) const;

  // These do nothing to a child that is awake.
  void wake(Child& child);
  void wake(std::uint64_t serial);
  void wake_first_due(std::int64_t now);

 private:
  static constexpr std::size_t few = 8;

  struct Roster {
    explicit Roster(std::pmr::memory_resource* memory)
        : all(memory), awake(memory), asleep(memory) {}

    std::pmr::map<std::uint64_t, Child*> all;  // by serial, as is the next
    std::pmr::map<std::uint64_t, Child*> awake;
    std::pmr::map<std::pair<std::int64_t, std::uint64_t>, Child*> asleep;  // by time, then serial
    bool has_hooks = false;
  };

  bool make_roster();

  mutable List list_;  // like a pointer, it is const without making the children so
  Roster* roster_ = nullptr;
};

}  // namespace strata::detail::inline run
