#include "ecmascript/memory_limit.hpp"

#include <algorithm>
#include <limits>

namespace strata::detail::js {
namespace {

/// More than ordinary code allocates between two checks of its instructions.
constexpr std::size_t slack = std::size_t{4} << 20;
constexpr std::size_t grace = std::size_t{256} << 10;

}  // namespace

// To QuickJS a limit of 0 is no limit.
MemoryLimit::MemoryLimit(JSRuntime* runtime, std::size_t bytes)
    : runtime_(runtime),
      limit_(std::clamp<std::size_t>(bytes, 1, std::numeric_limits<std::size_t>::max() / 4)),
      allowed_(limit_) {}

// Trying an allocation is the only quick way to learn how much is in use.
bool MemoryLimit::holds_more_than(std::size_t bytes) const {
  JS_SetMemoryLimit(runtime_, bytes);
  void* const probe = js_malloc_rt(runtime_, 1);
  js_free_rt(runtime_, probe);
  JS_SetMemoryLimit(runtime_, ceiling_);
  return probe == nullptr;
}

bool MemoryLimit::passed() const {
  if (!holds_more_than(allowed_)) return false;
  JS_RunGC(runtime_);
  return holds_more_than(allowed_);
}

bool MemoryLimit::review() {
  if (exhausted()) return false;
  const bool within = !passed();
  if (within) {
    if (!holds_more_than(limit_)) allowed_ = limit_;
  } else if (in_grace()) {
    exhausted_ = true;
  } else {
    JSMemoryUsage usage;
    JS_ComputeMemoryUsage(runtime_, &usage);
    allowed_ = static_cast<std::size_t>(usage.malloc_size) + grace;
  }
  update_ceiling();
  return within;
}

void MemoryLimit::open_reserve(bool open) {
  reserve_open_ = open;
  update_ceiling();
}

void MemoryLimit::lend(int change) {
  loans_ += change;
  update_ceiling();
}

void MemoryLimit::update_ceiling() {
  ceiling_ = allowed_ + slack + (loans_ > 0 ? allowed_ : 0) + (reserve_open_ ? grace : 0);
  JS_SetMemoryLimit(runtime_, ceiling_);
}

}  // namespace strata::detail::js
