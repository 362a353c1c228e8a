// Game time.
#pragma once

#include <compare>
#include <cstdint>

namespace strata {

/// A length of game time in whole nanoseconds. Converts from seconds and from std::chrono.
class Duration {
 public:
  /// About 146 years, so that the sum of two durations cannot overflow.
  static constexpr std::int64_t max_nanoseconds = (std::int64_t{1} << 62) - 1;

  constexpr Duration() = default;
  constexpr Duration(double seconds) : nanoseconds_(rounded(seconds * 1e9)) {}
  /// `0.7f` is 12 ns short of 0.7 s, so a float that stands for whole microseconds means those.
  constexpr Duration(float seconds) : Duration(static_cast<double>(seconds)) {
    const std::int64_t whole = (nanoseconds_ + 500) / 1000 * 1000;
    if (valid() && static_cast<float>(static_cast<double>(whole) * 1e-9) == seconds)
      *this = from_nanoseconds(whole);
  }
  template <class Chrono, class Period = typename Chrono::period>
  constexpr Duration(Chrono time)
      : nanoseconds_(
            rounded(static_cast<double>(time.count()) * (1e9 * Period::num / Period::den))) {}

  static constexpr Duration from_nanoseconds(std::int64_t count) {
    Duration duration;
    duration.nanoseconds_ = count <= max_nanoseconds ? count : -1;
    return duration;
  }

  /// False when made from a negative number, NaN, or more than the maximum.
  constexpr bool valid() const { return nanoseconds_ >= 0; }
  constexpr std::int64_t nanoseconds() const { return nanoseconds_; }
  constexpr double seconds() const { return static_cast<double>(nanoseconds_) / 1e9; }

  friend constexpr bool operator==(Duration, Duration) = default;
  friend constexpr std::strong_ordering operator<=>(Duration a, Duration b) {
    return a.nanoseconds_ <=> b.nanoseconds_;
  }

 private:
  static constexpr std::int64_t rounded(double count) {
    if (!(count >= 0 && count < static_cast<double>(max_nanoseconds))) return -1;
    // This is compiled with the game's flags, so it has no sum that Arm could fuse with a product.
    return (static_cast<std::int64_t>(count * 2) + 1) / 2;
  }

  std::int64_t nanoseconds_ = 0;
};

}  // namespace strata
