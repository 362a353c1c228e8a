// The memory resources of the runtime. All draw on the one that the game supplies.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <memory_resource>
#include <utility>

namespace strata::detail::inline base {

/// Keeps the blocks that are given back, so that a queue which has once been as long does not
/// allocate again. Unlike std::pmr's pools it takes no memory in advance, since crowds have many.
class Recycler final : public std::pmr::memory_resource {
 public:
  explicit Recycler(std::pmr::memory_resource* upstream) : upstream_(upstream) {}
  Recycler(const Recycler&) = delete;
  Recycler& operator=(const Recycler&) = delete;
  ~Recycler() override;

  std::pmr::memory_resource* upstream() const { return upstream_; }
  /// What has been allocated and not given back.
  std::size_t bytes() const { return bytes_; }

 private:
  struct Spare {
    Spare* next;
  };

  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::pmr::memory_resource* upstream_;
  std::size_t bytes_ = 0;
  std::array<Spare*, 8> spares_{};  // by size, doubling
};

/// Stack space for the temporaries of one call; it allocates only when they outgrow it.
class StackArena {
 public:
  explicit StackArena(std::pmr::memory_resource* upstream)
      : resource_(buffer_.data(), buffer_.size(), upstream) {}

  std::pmr::memory_resource* get() { return &resource_; }

 private:
  std::array<std::byte, 1024> buffer_;
  std::pmr::monotonic_buffer_resource resource_;
};

/// `T` is constructed from the resource that it lives in.
template <class T>
T* create(std::pmr::memory_resource* memory) {
  return new (memory->allocate(sizeof(T), alignof(T))) T(memory);
}

/// `object` may be null, and may own the program that `memory` was read from.
template <class T>
void destroy(std::pmr::memory_resource* memory, T* object) {
  if (object == nullptr) return;
  std::destroy_at(object);
  memory->deallocate(object, sizeof(T), alignof(T));
}

}  // namespace strata::detail::inline base
