// A machine without its game type. Not for games to use.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "strata/context.hpp"
#include "strata/detail/instance.hpp"
#include "strata/message.hpp"

namespace strata {
class Observer;
}

namespace strata::detail::inline machine {

// The operations of machines and crowd members; Machine documents them.
Outcome start(Instance& instance, void* object, StartValues values);
Outcome restart(Instance& instance, void* object, StartValues values);
void follow(Instance& instance, void* object);
Outcome send(Instance& instance, void* object, EventId event);
Outcome send(Instance& instance, void* object, const EventRef& event, Payload payload);
Outcome offer(Instance& instance, void* object, const Message& message);
Outcome go_to(Instance& instance, void* object, StateRef state);
Outcome step(Instance& instance, void* object, Duration dt);
Outcome update(Instance& instance, void* object, Duration dt);
Outcome set(Instance& instance, void* object, VariableRef variable, Value value);
Outcome finish(Instance& instance, void* object, Invocation invocation, Payload payload);
void stop(Instance& instance, void* object);
std::optional<Value> evaluate(Instance& instance, void* object, const Expression& expression);
void seed(Instance& instance, std::uint64_t seed);
void observe(Instance& instance, Observer* observer);
void unobserve(Instance& instance, Observer* observer);

/// Takes an event that need not be kept, on a running machine that is at rest.
Outcome send_plain(Instance& instance, void* object, Index event);
Outcome send_plain(Instance& instance, void* object, Index event, Payload payload);

inline const EventFilter& filter_of(const Instance& instance) {
  return *reinterpret_cast<const EventFilter*>(instance.node);
}

inline bool takes_plainly(const Instance& instance, EventId event) {
  const EventFilter& filter = filter_of(instance);
  return event.index() < filter.count && filter.ids[event.index()] == event.bits() &&
         instance.run == nullptr;
}

inline Outcome send_filtered(Instance& instance, void* object, EventId event) {
  if (!takes_plainly(instance, event)) [[unlikely]]
    return send(instance, object, event);
  return filter_of(instance).ignores(event.bits()) ? Outcome::ok
                                                   : send_plain(instance, object, event.index());
}

inline Outcome send_filtered(Instance& instance, void* object, EventId event, Payload payload) {
  return takes_plainly(instance, event) ? send_plain(instance, object, event.index(), payload)
                                        : send(instance, object, event, payload);
}

/// Owns an Instance, and may be moved or destroyed while that runs.
class MachineCore {
 public:
  explicit MachineCore(std::shared_ptr<const ProgramData> program);
  MachineCore(MachineCore&& other) noexcept;
  MachineCore& operator=(MachineCore&& other) noexcept;
  ~MachineCore();

  Instance instance;
  std::shared_ptr<const ProgramData> owner;  // keeps `instance.program` alive

 private:
  void take(MachineCore& other);
  void release();
};

}  // namespace strata::detail::inline machine
