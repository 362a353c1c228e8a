// Guards that are tested on a member's bits mean just what the expression does.
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

template <class M>
struct Holder {
  M x{};
  M limit{};
  bool moved = false;
};

using Words = std::vector<std::string>;

bool compares(std::string_view op, double left, double right) {
  if (op == "==" || op == "!=") return (left == right) == (op == "==");
  if (op == ">" || op == ">=") return op == ">" ? left > right : left >= right;
  return op == "&lt;" ? left < right : left <= right;
}

// The values go through twice, so that the second round meets all that the first has cached.
template <class M>
void expect_agreement(const std::string& cond, const std::vector<M>& values, M limit,
                      const std::function<bool(double)>& expected) {
  const std::string type = std::is_integral_v<M> ? "int" : "float";
  Bindings<Holder<M>> bind;
  bind.variable("x", &Holder<M>::x).variable("limit", &Holder<M>::limit);
  bind.on_enter("B", [](Holder<M>& holder) { holder.moved = true; });
  const auto program = value_of(bind.link(
      chart_of("<datamodel><data id='x' game:type='" + type + "'/><data id='limit' game:type='" +
               type + "'/></datamodel>" + "<state id='A'><transition cond='" + cond +
               "' target='B'/></state><state id='B'/>")));
  const auto quiet = std::find_if(values.begin(), values.end(), [&](M x) { return !expected(x); });
  if (quiet == values.end()) return;

  std::vector<Holder<M>> members(2 * values.size(), {*quiet, limit});
  Crowd<Holder<M>> crowd(program);
  for (std::size_t at = 0; at < members.size(); ++at) {
    crowd.add(members, at);
    members[at].x = values[at % values.size()];
  }
  crowd.step(members, 0.1);
  for (const Holder<M>& member : members) {
    Holder<M> alone{*quiet, limit};
    Machine<Holder<M>> machine(program);
    machine.start(alone);
    alone.x = member.x;
    machine.step(alone, 0.1);
    EXPECT_EQ(member.moved, expected(member.x)) << cond << " in a crowd, with x = " << +member.x;
    EXPECT_EQ(alone.moved, expected(member.x)) << cond << " alone, with x = " << +member.x;
  }
}

template <class M>
void expect_all_comparisons(const std::vector<M>& values, const std::vector<double>& constants) {
  for (const std::string op : {"&lt;", "&lt;=", ">", ">=", "==", "!="}) {
    for (const double written : constants) {
      const std::string text = to_string(written);
      const double constant = std::is_same_v<M, float> ? static_cast<float>(written) : written;
      expect_agreement<M>(joined(Words{"x", op, text}), values, 0,
                          [&](double x) { return compares(op, x, constant); });
      expect_agreement<M>(joined(Words{"!(", text, op, "x)"}), values, 0,
                          [&](double x) { return !compares(op, constant, x); });
    }
    expect_agreement<M>("x " + op + " limit", values, 1,
                        [&](double x) { return compares(op, x, 1); });
  }
}

template <class M>
std::vector<M> awkward_reals() {
  using Limits = std::numeric_limits<M>;
  std::vector<M> values{
      Limits::quiet_NaN(), Limits::infinity(), Limits::max(), Limits::denorm_min(), 0, 1};
  for (const M near : {static_cast<M>(0.1), static_cast<M>(2.5)})
    values.insert(values.end(), {near, std::nextafter(near, M{0}), std::nextafter(near, M{9})});
  for (std::size_t at = 0, count = values.size(); at < count; ++at) values.push_back(-values[at]);
  return values;
}

TEST(Comparisons, OfFloatMembers) {
  expect_all_comparisons(awkward_reals<float>(), {0, 0.1, -0.1, 2.5, -2.5, 1e300, -1e300, 1e-300});
}

TEST(Comparisons, OfDoubleMembers) { expect_all_comparisons(awkward_reals<double>(), {0, -0.1}); }

TEST(Comparisons, OfIntegerMembers) {
  using Limits = std::numeric_limits<std::int32_t>;
  expect_all_comparisons<std::int32_t>({Limits::min(), -3, -2, -1, 0, 1, 2, 3, Limits::max()},
                                       {0, 2, -2.5, Limits::min(), Limits::max(), 1e12});
}

TEST(Comparisons, OfMembersOfAnObjectShorterThanAWord) {
  expect_all_comparisons<std::uint8_t>({0, 1, 2, 255}, {0, 2, 300});
}

}  // namespace
}  // namespace strata::test
