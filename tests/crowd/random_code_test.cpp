// Random guards and scripts over every kind of variable. Each is compiled in several ways, which
// must agree: for a machine, for one that explains itself to an observer, and for a crowd.
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <limits>

#include "support/random_run.hpp"

namespace strata::test {
namespace {

struct Things {
  bool flag = false;
  std::uint8_t small = 0;
  std::int32_t count = 0;
  std::int64_t wide = 0;
  std::uint64_t id = 0;
  float single = 0;
  double real = 0;
  Trace trace;
};

class CodeWriter {
 public:
  explicit CodeWriter(std::uint64_t seed) : dice_(seed), calls_(seed % 3 == 0) {}

  std::string truth(int depth) {
    if (depth == 0) return leaf({"flag", "own_flag", "In('Wait')", "In('Moved')", "true"}, "ask()");
    switch (dice_.below(8)) {
      case 0:
        return '!' + truth(depth - 1);
      case 1:
        return joined(&CodeWriter::truth, depth, {" and ", " or ", " == ", " != "});
      case 2:
        return choice(&CodeWriter::truth, depth);
      case 3:
      case 4:
        return joined(&CodeWriter::whole, depth, comparisons_);
      default:
        return joined(&CodeWriter::number, depth, comparisons_);
    }
  }

  std::string whole(int depth) {
    if (depth == 0 || dice_.one_in(3))
      return leaf({"small", "count", "count", "wide", "id", "own_int", "0", "2", "3000000000",
                   "9007199254740993"},
                  "bump(small)");
    switch (dice_.below(6)) {
      case 0:
        return dice_.pick<std::string>({"-(", "Math.abs("}).append(whole(depth - 1)) + ')';
      case 1:
        return dice_
                   .pick<std::string>(
                       {"Math.floor(", "Math.ceil(", "Math.round(", "Math.trunc(", "Math.sign("})
                   .append(number(depth - 1)) +
               ')';
      case 2:
        return dice_.one_in(2) ? choice(&CodeWriter::whole, depth)
                               : extreme(&CodeWriter::whole, depth);
      default:
        return joined(&CodeWriter::whole, depth, {" + ", " - ", " * ", " % "});
    }
  }

  std::string number(int depth) {
    if (dice_.one_in(4)) return whole(depth);
    if (depth == 0 || dice_.one_in(3))
      return leaf({"single", "single", "real", "own_real", "0.8", "2.0", "Elapsed('Wait')"},
                  "measure()");
    switch (dice_.below(6)) {
      case 0:
        return dice_
                   .pick<std::string>({"-(", "Math.abs(", "Math.sqrt(", "Math.hypot(single, ",
                                       "Math.clamp(count, 0.8, "})
                   .append(number(depth - 1)) +
               ')';
      case 1:
        return dice_.one_in(2) ? choice(&CodeWriter::number, depth)
                               : extreme(&CodeWriter::number, depth);
      default:
        return joined(&CodeWriter::number, depth, {" + ", " - ", " * ", " / ", " % "});
    }
  }

 private:
  using Kind = std::string (CodeWriter::*)(int);

  std::string leaf(const std::vector<std::string>& plain, const char* call) {
    return calls_ && dice_.one_in(5) ? call : dice_.pick(plain);
  }
  std::string joined(Kind kind, int depth, const std::vector<std::string>& operators) {
    std::string text = '(' + (this->*kind)(depth - 1);
    text += dice_.pick(operators);
    return text + (this->*kind)(depth - 1) + ')';
  }
  std::string extreme(Kind kind, int depth) {
    const char* const function = dice_.one_in(2) ? "Math.min" : "Math.max";
    return function + joined(kind, depth, {", "});
  }
  std::string choice(Kind kind, int depth) {
    const std::string condition = truth(depth - 1);
    return '(' + condition + " ? " + joined(kind, depth, {" : "}).substr(1);
  }

  Dice dice_;
  bool calls_;
  std::vector<std::string> comparisons_{" &lt; ", " &lt;= ", " > ", " >= ", " == ", " != "};
};

std::string random_code_chart(std::uint64_t seed) {
  CodeWriter code(seed);
  const int depth = 1 + static_cast<int>(seed % 4);
  const std::string guard = code.truth(depth);
  const std::string condition = code.truth(depth);
  const std::string whole = code.whole(depth);
  const std::string number = code.number(depth);
  return R"(<datamodel>
      <data id="flag" game:type="bool"/><data id="small" game:type="int"/>
      <data id="count" game:type="int"/><data id="wide" game:type="int"/><data id="id" game:type="int"/>
      <data id="single" game:type="float"/><data id="real" game:type="float"/>
      <data id="own_flag" expr="false"/><data id="own_int" expr="1"/><data id="own_real" expr="0.8"/>
      <game:function name="ask" returns="bool"/><game:function name="measure" returns="float"/>
      <game:function name="bump" params="by:int" returns="int"/></datamodel>
    <state id="Wait"><transition target="Moved" cond=")" +
         guard + R"("/></state>
    <state id="Moved">
      <onentry><if cond=")" +
         condition + R"("><script>own_flag = !own_flag</script></if></onentry>
      <onentry><script>own_int = )" +
         whole + R"(</script></onentry>
      <onentry><script>own_real = )" +
         number + R"(</script></onentry>
      <onentry><script>count = own_int; single = own_real</script></onentry>
      <transition game:after="10ms" target="Flush"/>
    </state>
    <state id="Flush"><transition event="again" target="Wait"/></state>)";
}

Program<Things> link_things(const std::string& body) {
  Bindings<Things> bind;
  bind.variable("flag", &Things::flag).variable("small", &Things::small);
  bind.variable("count", &Things::count)
      .variable("wide", &Things::wide)
      .variable("id", &Things::id);
  bind.variable("single", &Things::single).variable("real", &Things::real);
  bind.function("ask", [](Things& things) { return things.flag = !things.flag; });
  bind.function("measure", [](Things& things) { return things.single += 0.1F; });
  bind.function("bump", [](Things& things, int by) { return things.count ^= by + 1; });
  bind.on_enter("Moved", [](Things& things, Context& context) {
    for (const char* name : {"own_flag", "own_int", "own_real", "count", "single", "flag"})
      things.trace.add(to_string(context.get(name)));
  });
  return value_of(bind.link(chart_of(body), {.log = [](const LogEntry& /*entry*/) {}}));
}

void shake(Things& things, Dice& dice) {
  constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
  things.flag = dice.one_in(2);
  things.small = dice.pick<std::uint8_t>({0, 2, 255});
  things.count = dice.pick<std::int32_t>({0, 1, 2, -3, INT32_MAX, INT32_MIN});
  things.wide = dice.pick<std::int64_t>({0, 2, -7, 9007199254740992, 9007199254740993, INT64_MIN});
  things.id = dice.pick<std::uint64_t>({0, 2, 9007199254740993, UINT64_MAX});
  things.single = dice.pick<float>({0, 0.8F, 2, -1.5F, 1e30F});
  things.real = dice.pick<double>({0, -0.0, 0.8, 2, -1.5, 1e18, not_a_number});
}

enum class Way : std::uint8_t { plain, observed, crowd };

std::string transcript(const Program<Things>& program, std::uint64_t seed, Way way) {
  std::vector<Things> things(12);
  std::vector<Machine<Things>> machines;
  Crowd<Things> crowd(program);
  Observer observer;
  for (std::size_t at = 0; at < things.size(); ++at) {
    if (way == Way::crowd) {
      crowd.add(things, at);
      continue;
    }
    machines.emplace_back(program);
    if (way == Way::observed) machines[at].observe(observer);
    machines[at].start(things[at]);
  }
  Dice dice(seed);
  std::string text;
  for (int frame = 0; frame < 8; ++frame) {
    for (Things& one : things) shake(one, dice);
    crowd.step(things, 0.4);
    crowd.send_all(things, "again");
    for (std::size_t at = 0; at < machines.size(); ++at) {
      machines[at].step(things[at], 0.4);
      machines[at].send(things[at], "again");
    }
    for (Things& one : things) text += one.trace.take() + ' ' + std::to_string(one.count) + '\n';
  }
  return text;
}

TEST(RandomCode, GivesTheSameAloneObservedAndInACrowd) {
  std::size_t moved = 0;
  for (std::uint64_t seed = 0; seed < seed_count(600); ++seed) {
    const std::string body = random_code_chart(seed);
    const Program<Things> program = link_things(body);
    const std::string plain = transcript(program, seed, Way::plain);
    ASSERT_EQ(transcript(program, seed, Way::observed), plain) << "seed " << seed << '\n' << body;
    ASSERT_EQ(transcript(program, seed, Way::crowd), plain) << "seed " << seed << '\n' << body;
    moved += plain.find("false") != std::string::npos ? 1U : 0U;
  }
  EXPECT_GT(moved, 300U);
}

}  // namespace
}  // namespace strata::test
