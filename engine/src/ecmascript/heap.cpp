#include "ecmascript/heap.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

namespace strata::detail::ecmascript {
namespace {

/// More than ordinary code allocates between two checks of its instructions.
constexpr std::size_t slack = std::size_t{4} << 20;
constexpr std::size_t grace = std::size_t{256} << 10;
constexpr std::size_t small = 1024;

/// Precedes each block, and holds its size.
using SizeHeader = std::uint64_t;

std::size_t size_of(const void* block) {
  return block ? static_cast<std::size_t>(static_cast<const SizeHeader*>(block)[-1]) : 0;
}

}  // namespace

Heap::Heap(std::pmr::memory_resource* memory, std::size_t limit)
    : memory_(memory),
      limit_(std::min(limit, std::numeric_limits<std::size_t>::max() / 4)),
      allowed_(limit_) {}

// Large requests fail first. Small ones have more room, and more again to report a refusal.
std::size_t Heap::ceiling_for(std::size_t size) const {
  const std::size_t ceiling = allowed_ + slack + (loans_ > 0 ? allowed_ : 0);
  return size > small ? ceiling : ceiling + (refused_ ? 2 * grace : grace);
}

void* Heap::allocate(std::size_t size) {
#ifdef __cpp_exceptions
  try {
    return memory_->allocate(size, alignof(SizeHeader));
  } catch (...) {
    return nullptr;
  }
#else
  return memory_->allocate(size, alignof(SizeHeader));
#endif
}

void* Heap::reallocate(void* block, std::size_t size) {
  const std::size_t old_size = size_of(block);
  SizeHeader* moved = nullptr;
  if (size > 0) {
    const std::size_t ceiling = ceiling_for(size);
    if (size <= old_size || (size <= ceiling && used_ - old_size <= ceiling - size))
      moved = static_cast<SizeHeader*>(allocate(sizeof(SizeHeader) + size));
    if (!moved) {
      refused_ = true;
      return nullptr;
    }
    *moved++ = size;
    used_ += sizeof(SizeHeader) + size;
  }
  if (block) {
    if (moved) std::memcpy(moved, block, std::min(size, old_size));
    memory_->deallocate(static_cast<SizeHeader*>(block) - 1, sizeof(SizeHeader) + old_size,
                        alignof(SizeHeader));
    used_ -= sizeof(SizeHeader) + old_size;
  }
  return moved;
}

// The one place where the two differ: quickjs-ng passes our pointer, and QuickJS a record around
// it, whose count tells it when to collect garbage.
template <class State>
void* Heap::reallocate(State* state, void* block, std::size_t size) {
  if constexpr (std::is_void_v<State>) {
    return static_cast<Heap*>(state)->reallocate(block, size);
  } else {
    Heap& heap = *static_cast<Heap*>(state->opaque);
    void* const moved = heap.reallocate(block, size);
    state->malloc_size = heap.used_;
    return moved;
  }
}

template <class Functions>
Functions Heap::allocator() {
  Functions functions{};
  functions.js_malloc = [](auto* state, std::size_t size) {
    return reallocate(state, nullptr, std::max<std::size_t>(size, 1));
  };
  functions.js_realloc = [](auto* state, void* block, std::size_t size) {
    return reallocate(state, block, size);
  };
  functions.js_free = [](auto* state, void* block) { reallocate(state, block, 0); };
  functions.js_malloc_usable_size = size_of;
  if constexpr (requires { functions.js_calloc; })
    functions.js_calloc = [](auto* state, std::size_t count, std::size_t size) {
      void* const block = reallocate(state, nullptr, count * size);
      return block ? std::memset(block, 0, count * size) : nullptr;
    };
  return functions;
}

JSRuntime* Heap::new_runtime() {
  const auto functions = allocator<JSMallocFunctions>();
  return JS_NewRuntime2(&functions, this);
}

bool Heap::passed(JSRuntime* runtime) const {
  const auto over = [&] { return refused_ || (used_ > allowed_ && loans_ == 0); };
  if (over()) JS_RunGC(runtime);
  return over();
}

bool Heap::review(JSRuntime* runtime) {
  if (exhausted()) return false;
  const bool within = !passed(runtime);
  refused_ = false;
  if (loans_ > 0) return within;
  exhausted_ = used_ > allowed_ && allowed_ > limit_;
  if (used_ <= limit_)
    allowed_ = limit_;
  else if (allowed_ == limit_)
    allowed_ = used_ + grace;
  return within;
}

}  // namespace strata::detail::ecmascript
