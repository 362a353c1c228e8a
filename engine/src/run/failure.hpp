// An expression or an action that failed. The failure is pending while the rest of its list of
// actions is skipped, and then becomes an error event.
#pragma once

#include <memory_resource>
#include <string>
#include <string_view>
#include <utility>

#include "base/assert.hpp"
#include "strata/chart.hpp"
#include "strata/detail/instance.hpp"

namespace strata::detail::inline run {

/// It is kept in the machine's scratch memory, so that failing does not allocate.
struct FailureDetails {
  explicit FailureDetails(std::pmr::memory_resource* memory) : cause(memory), send_id(memory) {}

  std::pmr::string cause;
  Place place;
  std::string_view event;
  std::pmr::string send_id;  // of the <send> that failed
};

/// Makes a failure pending, unless one is already or the machine has halted.
void fail(Run& run, Place place, std::string_view cause,
          std::string_view event = "error.execution");

/// Tests true while a failure is pending.
class PendingFailure {
 public:
  explicit operator bool() const { return details_ != nullptr; }
  FailureDetails* operator->() const {
    STRATA_ASSERT(details_ != nullptr);
    return details_;
  }

  /// The failure that was pending, if any. None is afterwards.
  PendingFailure take() { return std::exchange(*this, {}); }

 private:
  friend void fail(Run& run, Place place, std::string_view cause, std::string_view event);

  FailureDetails* details_ = nullptr;
};

/// Turns the pending failure, if there is one, into an error event.
void raise_failure(Run& run);

}  // namespace strata::detail::inline run
