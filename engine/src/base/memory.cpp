#include "base/memory.hpp"

#include <algorithm>
#include <bit>

namespace strata::detail::inline base {
namespace {

constexpr std::size_t smallest = 32;

std::size_t size_class(std::size_t bytes) {
  return static_cast<std::size_t>(std::bit_width((std::max(bytes, smallest) - 1) / smallest));
}

}  // namespace

Recycler::~Recycler() {
  for (std::size_t size = 0; size < spares_.size(); ++size)
    for (Spare* spare = spares_[size]; spare != nullptr;)
      upstream_->deallocate(std::exchange(spare, spare->next), smallest << size);
}

void* Recycler::do_allocate(std::size_t bytes, std::size_t alignment) {
  bytes_ += bytes;
  const std::size_t size = size_class(bytes);
  if (size >= spares_.size()) return upstream_->allocate(bytes, alignment);
  Spare*& spare = spares_[size];
  return spare == nullptr ? upstream_->allocate(smallest << size)
                          : std::exchange(spare, spare->next);
}

void Recycler::do_deallocate(void* block, std::size_t bytes, std::size_t alignment) {
  bytes_ -= bytes;
  const std::size_t size = size_class(bytes);
  if (size >= spares_.size()) return upstream_->deallocate(block, bytes, alignment);
  spares_[size] = new (block) Spare{spares_[size]};
}

}  // namespace strata::detail::inline base
