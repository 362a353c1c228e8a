// Snapshots for rollback, and a hash that detects desyncs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "strata/crowd.hpp"
#include "strata/machine.hpp"

namespace strata {

namespace detail::inline snapshot {
std::size_t snapshot_size(const MachineCore& core);
std::size_t snapshot_size(const CrowdCore& core);
std::size_t write_snapshot(const MachineCore& core, std::span<std::byte> buffer);
std::size_t write_snapshot(const CrowdCore& core, std::span<std::byte> buffer);
Outcome restore(MachineCore& core, void* object, std::span<const std::byte> bytes);
Outcome restore(CrowdCore& core, Objects objects, std::span<const std::byte> bytes);
std::uint64_t state_hash(const MachineCore& core);
std::uint64_t state_hash(const CrowdCore& core);

template <class R>
inline constexpr bool is_machine_or_crowd = false;
template <class T>
inline constexpr bool is_machine_or_crowd<Machine<T>> = true;
template <class T>
inline constexpr bool is_machine_or_crowd<Crowd<T>> = true;
}  // namespace detail::inline snapshot

/// A Machine or a Crowd. The calls below are refused inside its own callbacks. A call that is
/// refused logs the cause, changes nothing, and returns 0 or `Outcome::refused`.
template <class R>
concept MachineOrCrowd = detail::is_machine_or_crowd<R>;

/// The bytes that a snapshot takes now. It varies with delayed sends, strings and invoked charts,
/// and with how much the members of a crowd differ.
std::size_t snapshot_size(const MachineOrCrowd auto& runner) {
  return detail::snapshot_size(detail::core_of(runner));
}

/// Copies the whole state, and returns how many bytes that took. Bound members are the game's own,
/// and are left out. Allocates only for the data of scripts.
std::size_t snapshot(const MachineOrCrowd auto& runner, std::span<std::byte> buffer) {
  return detail::write_snapshot(detail::core_of(runner), buffer);
}

/// The same into a vector, which is resized to fit.
std::size_t snapshot(const MachineOrCrowd auto& runner, std::vector<std::byte>& buffer) {
  const std::size_t size = snapshot_size(runner);
  if (size == 0) return 0;
  buffer.resize(size);
  return detail::write_snapshot(detail::core_of(runner), buffer);
}

/// Replaces the state with a snapshot from a program of the same chart and bindings; `bytes` may go
/// on past its end. Runs no entry or exit code, and leaves the object alone: the game restores
/// that, with the members that a game:modify names.
template <class T>
Outcome restore(Machine<T>& machine, T& object, std::span<const std::byte> bytes) {
  return detail::restore(detail::core_of(machine), std::addressof(object), bytes);
}

/// Members are back as they were, and so the handles that were valid then are valid again.
template <class T>
Outcome restore(Crowd<T>& crowd, std::type_identity_t<ObjectSpan<T>> objects,
                std::span<const std::byte> bytes) {
  return detail::restore(detail::core_of(crowd), detail::erased(objects), bytes);
}

/// Depends only on what a snapshot holds: not on the cache, on addresses, or on the compiler.
/// A call that is refused returns random bits, so that it agrees with no other.
std::uint64_t state_hash(const MachineOrCrowd auto& runner) {
  return detail::state_hash(detail::core_of(runner));
}

}  // namespace strata
