// The tables of a correct chart.
#include "compiler/loading.hpp"

namespace strata::test {
namespace {

std::string default_of(const Chart& chart, std::string_view state) {
  std::string names;
  for (const Index target : chart.transition_info(state_of(chart, state).initial).targets)
    names += chart.state_info(target).name + ' ';
  return names;
}

TEST(Lowering, ImpliesDefaults) {
  const Result<Chart> chart = load_text(document(R"(
    <state id='A' initial='A2'><history id='HA'/><state id='A1'/><state id='A2'/></state>
    <state id='B' initial='HB'><history id='HB'/><state id='B1'/></state>
    <parallel id='P'><history id='HP'/><state id='L'/><parallel id='R'/></parallel>
    <final/><final id='_final1'/>)"));
  ASSERT_TRUE(chart) << chart.report();
  EXPECT_EQ(default_of(*chart, ""), "A ");
  EXPECT_EQ(default_of(*chart, "HA"), "A2 ");
  EXPECT_EQ(default_of(*chart, "HB"), "B1 ");
  EXPECT_EQ(default_of(*chart, "HP"), "L R ");
  EXPECT_EQ(state_of(*chart, "R").kind, StateKind::atomic);
  EXPECT_EQ(chart->state_info(chart->state_count() - 2).name, "_final2");
}

TEST(Lowering, InternsDescriptorsWithoutTheirWildcards) {
  const Chart chart = clean(document("<state><transition event='a.* b. a * .*'/></state>"));
  EXPECT_THAT(detail::data_of(chart).transitions[0].events, ElementsAre(1, 2, 1, 0, 0));
  EXPECT_EQ(chart.event_info(2).name, "b");
}

TEST(Lowering, TimersBecomeAlarms) {
  const Chart chart = clean(document(R"(<state id='A'>
    <onentry><raise event='in'/></onentry><onexit><raise event='out'/></onexit>
    <transition game:after=' 250 ms' game:cooldown='1.5S' cond='true'><raise event='go'/></transition>
    <transition game:afterexpr='1 + 1'/></state>)"));
  const detail::State& state = state_of(chart, "A");
  EXPECT_THAT(show(state.on_entry, chart),
              ElementsAre("arm 0 0.25", "arm 2 (add 1 1)", "raise in"));
  EXPECT_THAT(show(state.on_exit, chart), ElementsAre("raise out", "disarm 0", "disarm 2"));
  EXPECT_THAT(state.alarms, ElementsAre(0, 1, 2));
  EXPECT_EQ(show(detail::data_of(chart).transitions[0].guard, chart),
            "(and (reached 0) (reached 1) true)");
  EXPECT_EQ(show(detail::data_of(chart).transitions[0].actions, chart), "arm 1 1.5; raise go");
  EXPECT_EQ(show(detail::data_of(chart).transitions[1].guard, chart), "(reached 2)");
}

TEST(Lowering, ModifiersBecomeAFormula) {
  const Chart chart = clean(document(R"(
    <datamodel><data id='v' expr='200'/><data id='w' expr='v'/></datamodel>
    <state id='A'><state id='B'><game:modify location='v' set='1'/></state>
      <game:modify location='v' scale='2.5' add='1'/><game:modify location='v' set='2'/>
      <transition event='e'><script>v += v</script></transition></state>)"));
  const detail::Variable& v = detail::data_of(chart).variables[0];
  EXPECT_EQ(
      show(v.formula, chart),
      "(choose v#A#1#on v#A#1#set v#B#0#on v#B#0#set (mul (add v#base v#A#0#add) v#A#0#scale))");
  EXPECT_EQ(detail::data_of(chart).variables[v.base].part_of, 0U);
  EXPECT_EQ(v.type, Type::real);
  EXPECT_EQ(chart.variable_info(1).type, Type::real);
  EXPECT_EQ(chart.variable_count(), 2U);
  EXPECT_EQ(show(detail::data_of(chart).transitions[0].actions, chart), "v#base = (add v#base v)");
  const detail::State& state = state_of(chart, "A");
  EXPECT_EQ(show(state.on_entry.at(state.modifier_list), chart),
            "v#A#0#add = 1; v#A#0#scale = 2.5; v#A#1#set = 2; v#A#1#on = true");
  EXPECT_THAT(show(state.on_exit, chart),
              ElementsAre("v#A#0#add = 0; v#A#0#scale = 1; v#A#1#on = false; v#A#1#set = 0"));
}

TEST(Lowering, RefusesBadModifiers) {
  expect_each(document("<datamodel><data id='n' game:type='int'/><data id='b' "
                       "expr='true'/></datamodel><state>%</state>"),
              {
                  {"<game:modify location='n' scale='@0.5'/>", "type-error"},
                  {"<game:modify location='@b' add='1'/>", "type-error", "'set'"},
                  {"<game:modify location='@m' add='1'/>", "unknown-variable"},
                  {"@<game:modify location='n'/>", "missing-attribute"},
                  {"@<game:modify location='n' add='1' set='1'/>", "conflicting-attributes"},
              });
  expect_only(
      Severity::error,
      document("<state>@<game:modify location='n' add='1'/></state>", "datamodel='ecmascript'"),
      "needs-game-datamodel", "game:modify");
}

TEST(Lowering, BindsEarlyOrLate) {
  const std::string body =
      "<state id='A'><datamodel><data id='a' expr='1'/></datamodel></state>"
      "<script>b = 3</script><datamodel><data id='b'>2</data></datamodel>";
  const Chart early = clean(document(body));
  EXPECT_THAT(show(detail::data_of(early).setup, early), ElementsAre("init a", "init b", "b = 3"));
  const Chart late = clean(document(body, "binding='late'"));
  EXPECT_THAT(show(detail::data_of(late).setup, late), ElementsAre("init b", "b = 3"));
  EXPECT_THAT(show(state_of(late, "A").on_entry, late),
              ElementsAre("if (not A#bound) {init a}", "A#bound = true"));
}

TEST(Lowering, KeepsContent) {
  const auto content = [](const std::string& inside, std::string_view attributes = "") {
    const Chart chart = clean(document(
        "<final xmlns:b='urn:b'><donedata><content>" + inside + "</content></donedata></final>",
        attributes));
    return show(detail::data_of(chart).states[1].done_data->content, chart);
  };
  EXPECT_EQ(content(" -2.5 "), "-2.5");
  EXPECT_EQ(content("true"), "true");
  EXPECT_EQ(content("3 gold\n  coins"), "'3 gold coins'");
  EXPECT_EQ(content("[1, 2]", "datamodel='ecmascript'"), "(content [1, 2])");
  EXPECT_EQ(content("<a b:x='&lt;'>1<c/>&amp;</a>", "datamodel='ecmascript'"),
            "(content <a xmlns=\"http://www.w3.org/2005/07/scxml\" xmlns:b=\"urn:b\" "
            "b:x=\"&lt;\">1<c/>&amp;</a>)");
}

TEST(Lowering, LeavesScriptsToTheirEngine) {
  const Chart chart = clean(document(R"(<datamodel><data id='my-list' expr='[1'/></datamodel>
    <state><transition cond='return'><send event='e' target='!' type='27'/></transition></state>)",
                                     "datamodel='ecmascript'"));
  EXPECT_EQ(chart.variable_info(0).type, Type::any);
  EXPECT_EQ(show(detail::data_of(chart).transitions[0].guard, chart), "(value return)");
  EXPECT_EQ(detail::data_of(chart).transitions[0].guard.type, Type::boolean);
  EXPECT_EQ(detail::data_of(chart).script_count, 2U);
}

TEST(Lowering, Summarises) {
  const Chart chart =
      clean(document(R"(<datamodel><data id='hp' expr=' 3 '/></datamodel><state id='A'>
    <onentry><script>hp = 1
      hp *= 2;</script></onentry><game:modify location='hp' scale='2'/>
    <transition event='a   b' cond='hp >
       1'><if cond='true'><raise event='x'/><else/><send event='y' delay='1s'/></if></transition></state>)"));
  EXPECT_THAT(state_of(chart, "A").summaries,
              ElementsAre("entry / hp = 1; hp *= 2", "modify / hp × 2"));
  const TransitionInfo& transition = chart.transition_info(0);
  EXPECT_EQ(transition.event + '|' + transition.cond, "a b|hp > 1");
  EXPECT_EQ(transition.summary, "if (true) { raise x } else { send y after 1s }");
  EXPECT_EQ(chart.variable_info(0).initial, "3");
}

}  // namespace
}  // namespace strata::test
