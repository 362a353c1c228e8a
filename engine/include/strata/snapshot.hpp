// Snapshots for rollback, and a hash that detects desyncs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "strata/crowd.hpp"
#include "strata/machine.hpp"

namespace strata {

namespace detail {
std::size_t snapshot_size(const Core& core);
std::size_t snapshot_size(const CrowdCore& core);
std::size_t snapshot(const Core& core, std::span<std::byte> buffer);
std::size_t snapshot(const CrowdCore& core, std::span<std::byte> buffer);
Outcome restore(Core& core, void* object, std::span<const std::byte> bytes);
Outcome restore(CrowdCore& core, Objects objects, std::span<const std::byte> bytes);
std::uint64_t state_hash(const Core& core);
std::uint64_t state_hash(const CrowdCore& core);
}  // namespace detail

/// A Machine or a Crowd. The calls below are refused inside its own callbacks. A call that is
/// refused logs the cause, changes nothing, and returns 0 or `Outcome::refused`.
template <class R>
concept MachineOrCrowd = requires(const R& runner) {
  detail::state_hash(runner.core());
};

/// The bytes that a snapshot takes now. Delayed sends, strings and invoked charts make it vary.
std::size_t snapshot_size(const MachineOrCrowd auto& runner) {
  return detail::snapshot_size(runner.core());
}

/// Copies the whole state, and returns how many bytes that took. Bound members are the game's own,
/// and are left out. Allocates only for the data of scripts.
std::size_t snapshot(const MachineOrCrowd auto& runner, std::span<std::byte> buffer) {
  return detail::snapshot(runner.core(), buffer);
}

/// The same into a vector, which is resized to fit.
std::size_t snapshot(const MachineOrCrowd auto& runner, std::vector<std::byte>& buffer) {
  const std::size_t size = snapshot_size(runner);
  if (size == 0) return 0;
  buffer.resize(size);
  return detail::snapshot(runner.core(), buffer);
}

/// Replaces the state with a snapshot from a program of the same chart and bindings; `bytes` may go
/// on past its end. Runs no entry or exit code, and leaves the object alone: the game restores
/// that, with the members that a game:modify names.
template <class T>
Outcome restore(Machine<T>& machine, T& object, std::span<const std::byte> bytes) {
  return detail::restore(machine.core(), std::addressof(object), bytes);
}

/// Members are back as they were, and so the handles that were valid then are valid again.
template <class T>
Outcome restore(Crowd<T>& crowd, std::type_identity_t<std::span<T>> objects,
                std::span<const std::byte> bytes) {
  return detail::restore(crowd.core(), {objects.data(), objects.size()}, bytes);
}

/// Depends only on what a snapshot holds: not on the cache, on addresses, or on the compiler.
/// A call that is refused returns random bits, so that it agrees with no other.
std::uint64_t state_hash(const MachineOrCrowd auto& runner) {
  return detail::state_hash(runner.core());
}

}  // namespace strata
