// The lifetime of a machine.
#include <algorithm>
#include <cstdint>
#include <utility>

#include "runtime/run.hpp"

namespace strata::detail {
namespace {

std::pmr::polymorphic_allocator<std::uint64_t> block_allocator(const ProgramData& program) {
  return program.memory;
}

}  // namespace

Core::Core(std::shared_ptr<const ProgramData> program) : owner(std::move(program)) {
  instance.program = owner.get();
  instance.node = owner->cache->unstarted;
  const std::vector<std::uint64_t>& initial = owner->layout.initial;
  instance.block = block_allocator(*owner).allocate(initial.size());
  std::copy(initial.begin(), initial.end(), instance.block);
}

Core::Core(Core&& other) noexcept { take(other); }

Core& Core::operator=(Core&& other) noexcept {
  if (this != &other) {
    release();
    take(other);
  }
  return *this;
}

Core::~Core() { release(); }

// What is left behind is a stopped machine that has no storage, and that `start` refuses.
void Core::take(Core& other) {
  owner = other.owner;
  instance = std::exchange(other.instance, {.node = owner->cache->stopped, .program = owner.get()});
  if (instance.run == nullptr) return;
  instance.run->instance = &instance;
  // Its object may have moved too, or not, and a guess could give hooks a wild reference.
  for_each_session(instance, [](Instance& session) {
    if (session.run == nullptr) return;
    session.run->object = nullptr;
    session.run->lost |= !std::exchange(session.run->halted, true);
  });
}

void follow(Instance& instance, void* object) {
  for_each_session(instance, [&](Instance& session) {
    if (session.run == nullptr) return;
    session.run->object = object;
    if (std::exchange(session.run->lost, false)) session.run->halted = false;
  });
}

void Core::release() {
  std::pmr::memory_resource* const memory = owner->memory;
  if (Run* const run = instance.run) {
    for_each_session(instance, [](Instance& session) {
      if (session.run == nullptr) return;
      session.run->halted = true;
      session.run->restart = false;
    });
    run->grave = new (memory->allocate(sizeof(Core), alignof(Core))) Core(std::move(*this));
    return;
  }
  destroy(memory, instance.extras);
  if (instance.block != nullptr)
    block_allocator(*owner).deallocate(instance.block, owner->layout.initial.size());
}

}  // namespace strata::detail
