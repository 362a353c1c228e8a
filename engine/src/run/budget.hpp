// Bounds the work that one call may do, and the memory that invoked charts may hold, so that a
// chart which never comes to rest gives control back to the game.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "plan/plan.hpp"
#include "strata/limits.hpp"

namespace strata::detail::inline run {

/// Work is counted in about what it takes to enter a state, run an action or apply an operator.
inline constexpr std::int64_t microstep_work = 128;
inline constexpr std::int64_t work_limit = limits::microsteps * microstep_work;
/// Regions or invocations that are looked over, or bytes that are copied.
inline constexpr std::int64_t items_per_work = 16;

constexpr std::int64_t work_of_copying(std::size_t bytes) {
  return static_cast<std::int64_t>(bytes) / items_per_work;
}

/// The account of one run. That of the root stands for the whole call.
class Budget {
 public:
  std::int64_t spent() const { return spent_; }
  void spend(std::int64_t work) { spent_ += work; }
  /// Allows for work that the chart did not ask for, such as events that were waiting.
  void allow(std::int64_t work) { spent_ -= work; }
  /// Forgives work that has been done, as time passes. Nothing is saved up for later.
  void forgive(std::int64_t work) { spent_ -= std::min(work, std::max<std::int64_t>(spent_, 0)); }
  void pass_on_to(Budget& root) { root.spent_ += std::exchange(spent_, 0); }

  /// Whether a limit was passed, so that every run must unwind.
  bool ran_away() const { return ran_away_; }
  /// These two return whether that is news.
  bool note_runaway() { return !std::exchange(ran_away_, true); }
  bool note_near_limit(bool is_near) { return std::exchange(is_near_limit_, is_near) != is_near; }

 private:
  std::int64_t spent_ = 0;
  bool ran_away_ = false;
  bool is_near_limit_ = false;
};

/// The work of the whole call. An invoked chart's run hands what it has spent to the root's.
std::int64_t work_done(Run& run);
/// Counts a microstep against the limit. False once the run must unwind.
bool count_microstep(Run& run, const Plan* plan);
/// Counts a copy. Fails far past the limit, which a single microstep can reach only in this way.
bool count_text(Run& run, std::string_view text, Place place);
/// Counts the work and the memory of an invoked chart whose run is ending.
void count_child(Run& inner);

}  // namespace strata::detail::inline run
