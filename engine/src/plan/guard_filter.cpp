#include "plan/guard_filter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <span>

#include "plan/quick_test.hpp"

namespace strata::detail::inline plan {
namespace {

constexpr std::uint32_t word_bytes = sizeof(std::uint32_t);
constexpr std::uint32_t all_bits = ~std::uint32_t{0};

RangeTest inverse(RangeTest range) {
  return {range.offset, range.bytes, range.first + range.width + 1, all_bits - range.width - 1};
}

// Ranges that are not in use are read all the same.
GuardFilter aim_unused_ranges(GuardFilter guard_filter) {
  for (RangeTest& range : std::span(guard_filter.ranges).subspan(guard_filter.used()))
    range.offset = guard_filter.ranges[0].offset;
  return guard_filter;
}

float least_float_from(double bound) {
  constexpr float largest = std::numeric_limits<float>::max();
  if (std::isinf(bound)) return static_cast<float>(bound);
  const auto nearest = static_cast<float>(std::clamp<double>(bound, -largest, largest));
  return nearest >= bound ? nearest
                          : std::nextafter(nearest, std::numeric_limits<float>::infinity());
}

// A test passes exactly when one of these ranges does.
struct Ranges {
  void add(RangeTest range) { ranges[count++] = range; }
  std::span<const RangeTest> all() const { return {ranges.data(), count}; }

  std::array<RangeTest, 2> ranges;
  std::size_t count = 0;
};

// On each side of zero, floats are ordered as their bits are.
Ranges float_ranges(const Test& test) {
  Ranges made;
  const auto add_side = [&](float low, float high, std::uint32_t sign) {
    if (high < 0 || high < low) return;
    const std::uint32_t first = low > 0 ? std::bit_cast<std::uint32_t>(low) : 0;
    made.add({test.left.offset, word_bytes, sign + first,
              std::bit_cast<std::uint32_t>(std::abs(high)) - first});
  };
  const float low = least_float_from(test.low);
  const float high = -least_float_from(-test.high);
  add_side(low, high, 0);
  add_side(-high, -low, std::bit_cast<std::uint32_t>(-0.0F));
  return made;
}

std::optional<Ranges> ranges_for(const Test& test) {
  if (test.kind == DecisionKind::member_f32) return float_ranges(test);
  if (test.kind == DecisionKind::member_bool)
    return Ranges{{RangeTest{test.left.offset, 1, 1, 0}}, 1};
  if (test.kind != DecisionKind::member_i32 || test.width == all_bits) return std::nullopt;
  return Ranges{{RangeTest{test.left.offset, word_bytes, test.first, test.width}}, 1};
}

bool is_logical(const Expr& expr) {
  return expr.op >= Op::logical_not && expr.op <= Op::logical_or;
}

bool only_reads(const Expr& expr) {
  const bool reads = expr.op != Op::event_field && expr.op != Op::event_data &&
                     expr.op != Op::random && expr.op != Op::call && expr.op != Op::concat &&
                     !expr.is_script();
  return reads && std::all_of(expr.operands.begin(), expr.operands.end(), only_reads);
}

// Each member returns false if range tests cannot do what it says.
class FilterBuilder {
 public:
  FilterBuilder(const ProgramData& program, ConstConfiguration configuration)
      : program_(program), configuration_(configuration) {}

  template <class Cover>
  bool all_guards(const Cover& range) const {
    const ChartData& chart = *program_.chart;
    return std::all_of(chart.eventless_lanes.begin(), chart.eventless_lanes.end(), [&](Index lane) {
      if (configuration_[lane] == no_index) return true;
      const State& state = chart.states[configuration_[lane]];
      return std::all_of(chart.transitions.begin() + state.first_transition,
                         chart.transitions.begin() + state.end_transition,
                         [&](const Transition& transition) {
                           return !transition.events.empty() || range(transition.guard);
                         });
    });
  }

  // Adds ranges whose pattern decides `condition`.
  bool decide(const Expr& condition) {
    if (condition.op == Op::in || condition.op == Op::constant) return true;
    if (is_logical(condition))
      return std::all_of(condition.operands.begin(), condition.operands.end(),
                         [&](const Expr& operand) { return decide(operand); });
    const std::optional<Ranges> ranges = ranges_for(make_test(program_, {.condition = &condition}));
    return ranges && add_all(*ranges);
  }

  // Adds ranges that pass whenever `condition` could come out as `wanted`, fail or call the game.
  bool cover(const Expr& condition, bool wanted) {
    if (condition.op == Op::in)
      return is_active(*program_.chart, configuration_, condition.index) != wanted;
    if (!is_logical(condition))
      return cover_test(make_test(program_, {.condition = &condition}), wanted);
    const auto& operands = condition.operands;
    if (condition.op == Op::logical_not) return cover(operands[0], !wanted);
    if ((condition.op == Op::logical_or) == wanted)
      return std::all_of(operands.begin(), operands.end(),
                         [&](const Expr& operand) { return cover(operand, wanted); });
    if (cover_together(condition, wanted)) return true;
    // All operands are needed, so any one will do that is reached without side effects. An alarm
    // is reached most of the time, so it is the last resort.
    for (const Expr& operand : operands) {
      if (operand.op != Op::reached && try_cover(operand, wanted)) return true;
      if (!only_reads(operand)) break;
    }
    return operands[0].op == Op::reached && cover(operands[0], wanted);
  }

  GuardFilter guard_filter;
  std::pmr::vector<Test>* tests = nullptr;  // takes what `cover` finds no range for

 private:
  // What evaluation can come to after an operand, when it must come out as wanted.
  enum class Next : std::uint8_t { more_reading, side_effects, nothing };

  bool try_cover(const Expr& condition, bool wanted) {
    const GuardFilter before = guard_filter;
    const std::size_t test_count = tests->size();
    if (cover(condition, wanted)) return true;
    guard_filter = before;
    tests->resize(test_count);
    return false;
  }

  // One of several conditions that are all needed may hold for long, as a cooldown's range does.
  bool cover_together(const Expr& condition, bool wanted) {
    const std::size_t before = tests->size();
    const Next next = add_needed_tests(condition, wanted);
    if (next != Next::nothing && tests->size() >= before + 2) {
      tests->back().with_next = false;
      return true;
    }
    tests->resize(before);
    return next == Next::nothing;
  }

  Next add_needed_tests(const Expr& condition, bool wanted) {
    if (condition.op == Op::in)
      return cover(condition, wanted) ? Next::nothing : Next::more_reading;
    if (condition.op == Op::logical_not) return add_needed_tests(condition.operands[0], !wanted);
    if (is_logical(condition) && (condition.op == Op::logical_and) == wanted) {
      for (const Expr& operand : condition.operands)
        if (const Next next = add_needed_tests(operand, wanted); next != Next::more_reading)
          return next;
      return Next::more_reading;
    }
    Test test = make_test(program_, {.condition = &condition});
    test.negated = test.negated == wanted;
    test.with_next = true;
    if (test.kind != DecisionKind::question) tests->push_back(test);
    return only_reads(condition) ? Next::more_reading : Next::side_effects;
  }

  bool cover_test(Test test, bool wanted) {
    if (test.kind == DecisionKind::question) return false;
    test.negated = test.negated == wanted;
    if (!cover_by_ranges(test)) tests->push_back(test);
    return true;
  }

  bool cover_by_ranges(const Test& test) {
    const std::optional<Ranges> ranges = ranges_for(test);
    if (!ranges) return false;
    return test.negated ? ranges->count == 1 && add(inverse(ranges->ranges[0])) : add_all(*ranges);
  }

  bool add_all(const Ranges& ranges) {
    return std::all_of(ranges.all().begin(), ranges.all().end(),
                       [&](RangeTest range) { return add(range); });
  }

  bool add(RangeTest range) {
    if (std::find(guard_filter.ranges.begin(), guard_filter.ranges.end(), range) !=
        guard_filter.ranges.end())
      return true;
    if (guard_filter.used() == GuardFilter::capacity) return false;
    guard_filter.ranges[guard_filter.used()] = range;
    return true;
  }

  const ProgramData& program_;
  ConstConfiguration configuration_;
};

}  // namespace

GuardFilter make_guard_filter(const ProgramData& program, ConstConfiguration configuration,
                              std::pmr::vector<Test>& tests) {
  FilterBuilder builder(program, configuration);
  builder.tests = &tests;
  const auto cover = [&](const Expr& guard) {
    return guard.op == Op::reached || builder.cover(guard, true);
  };
  if (builder.all_guards(cover)) return aim_unused_ranges(builder.guard_filter);
  tests.clear();
  return GuardFilter::open();
}

std::optional<GuardFilter> make_key(const ProgramData& program, ConstConfiguration configuration) {
  FilterBuilder builder(program, configuration);
  const auto decide = [&](const Expr& guard) { return builder.decide(guard); };
  if (!builder.all_guards(decide) || builder.guard_filter.used() == 0) return std::nullopt;
  return aim_unused_ranges(builder.guard_filter);
}

}  // namespace strata::detail::inline plan
