#include "strata/detail/core.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "run/run.hpp"

namespace strata::detail::inline machine {
namespace {

std::pmr::polymorphic_allocator<std::uint64_t> block_allocator(const ProgramData& program) {
  return program.memory;
}

}  // namespace

MachineCore::MachineCore(std::shared_ptr<const ProgramData> program) : owner(std::move(program)) {
  instance.program = owner.get();
  instance.node = owner->cache->unstarted;
  const std::vector<std::uint64_t>& initial = owner->layout.initial;
  instance.block = block_allocator(*owner).allocate(initial.size());
  std::copy(initial.begin(), initial.end(), instance.block);
}

MachineCore::MachineCore(MachineCore&& other) noexcept { take(other); }

MachineCore& MachineCore::operator=(MachineCore&& other) noexcept {
  if (this != &other) {
    release();
    take(other);
  }
  return *this;
}

MachineCore::~MachineCore() { release(); }

// What is left behind is a stopped machine that has no storage, and that `start` refuses.
void MachineCore::take(MachineCore& other) {
  owner = other.owner;
  instance = std::exchange(other.instance, {.node = owner->cache->stopped, .program = owner.get()});
  if (instance.run == nullptr) return;
  instance.run->instance = &instance;
  // Its object may or may not have moved with it, and a wrong guess would give hooks a dangling
  // reference.
  for_each_session(instance, [](Instance& session) {
    if (session.run == nullptr) return;
    session.run->object = nullptr;
    if (!session.run->halted()) session.run->become(RunState::lost);
  });
}

void follow(Instance& instance, void* object) {
  for_each_session(instance, [&](Instance& session) {
    if (session.run == nullptr) return;
    session.run->object = object;
    if (session.run->state() == RunState::lost) session.run->become(RunState::going);
  });
}

void MachineCore::release() {
  if (instance.run != nullptr) return instance.run->defer_delete(*this);
  destroy(owner->memory, instance.extras);
  if (instance.block != nullptr)
    block_allocator(*owner).deallocate(instance.block, owner->layout.initial.size());
}

}  // namespace strata::detail::inline machine
