// The `game` data model: what its expressions compile to, and what is wrong with them.
#include "compiler/loading.hpp"

namespace strata::test {
namespace {

constexpr std::string_view declarations = R"(<datamodel>
  <data id='hp' expr='3'/><data id='v.y' expr='0.0'/><data id='on' expr='true'/>
  <data id='größe' game:type='string'/>
  <game:function name='play' params='clip:string, speed:float'/>
  <game:function name='ready' returns='bool'/>
  <game:event name='hit.head' params='damage:int'/><game:event name='hit.leg' params='damage:float'/>
  <game:event name='jump'/>
</datamodel>)";

std::string in_state(std::string_view body) {
  return document(std::string(declarations) + "<state id='Idle'>" + std::string(body) + "</state>");
}

// The expression's tree and type.
std::string compiled(std::string_view text) {
  static const Chart chart = clean(in_state(""));
  const Result<Expression> expression = compile_expression(chart, text);
  if (!expression) return expression.report();
  return show(detail::data_of(*expression), chart) + ' ' +
         std::string(type_name(detail::data_of(*expression).type));
}

TEST(Expressions, HaveJavaScriptsPrecedence) {
  EXPECT_EQ(compiled("1 + 2 * hp - 4 - 5"), "(sub (sub (add 1 (mul 2 hp)) 4) 5) int");
  EXPECT_EQ(compiled("on || !on && hp < 2 == on"), "(or on (and (not on) (eq (lt hp 2) on))) bool");
  EXPECT_EQ(compiled("not on and on or hp !== 2"), "(or (and (not on) on) (ne hp 2)) bool");
  EXPECT_EQ(compiled("on ? 1 : hp > 1 ? 2.5 : 3"), "(choose on 1 (gt hp 1) 2.5 3) float");
  EXPECT_EQ(compiled("1 + 2 + 'a' + 3 + on"), "(concat (add 1 2) 'a' 3 on) string");
  EXPECT_EQ(compiled("v.y + (1 + 2) + 3"), "(add v.y (add 1 2) 3) float");
  EXPECT_EQ(compiled("-hp % -5"), "(rem (neg hp) -5) int");
}

TEST(Expressions, HaveTypes) {
  EXPECT_EQ(compiled("1 / 2"), "(div 1 2) float");
  EXPECT_EQ(compiled("Math.floor(v.y) * Math.sign(.5)"), "(mul (floor v.y) (sign 0.5)) int");
  EXPECT_EQ(compiled("Math.max(hp, 1, Math.abs(hp))"), "(max hp 1 (abs hp)) int");
  EXPECT_EQ(compiled("Math.min(hp, Math.sqrt(4))"), "(min hp (sqrt 4)) float");
  EXPECT_EQ(compiled("Math.random()"), "(random) float");
  EXPECT_EQ(compiled("In('Idle') && Elapsed(\"Idle\") >= 1"),
            "(and (in Idle) (ge (elapsed Idle) 1)) bool");
  EXPECT_EQ(compiled("größe < _event.name && ready()"),
            "(and (lt größe (name)) (call ready)) bool");
}

TEST(Expressions, ReadLiteralsAndComments) {
  EXPECT_EQ(compiled("1e3"), "1000 float");
  EXPECT_EQ(compiled("2."), "2 float");
  EXPECT_EQ(compiled("/* mask */ 0xFf // all"), "255 int");
  EXPECT_EQ(compiled("18446744073709551615"), "18446744073709551615 int");
  EXPECT_EQ(compiled("18446744073709551616"), "18446744073709551616 float");
  EXPECT_EQ(compiled(R"('\'\n\x41\u00e9\u{1F600}\uD83D\uDE00\\')"), "''\nAé😀😀\\' string");
}

TEST(Expressions, Mistakes) {
  expect_each(in_state("<transition cond=\"%\"/>"),
              {
                  {"hp > @", "syntax-error", "found the end"},
                  {"hp @= 3", "syntax-error", "'=='"},
                  {"(on@", "syntax-error", "')'"},
                  {"v.y > 1@,5", "syntax-error", "point"},
                  {"größe == @'open", "syntax-error", "closing quote"},
                  {"größe == @'\\u12'", "syntax-error", "escape"},
                  {"In(@‘Idle’)", "syntax-error", "typographic"},
                  {"Elapsed('Idle') > @200ms", "syntax-error", "seconds"},
                  {"hp > @010", "syntax-error", "octal"},
                  {"v.y > @1e999", "syntax-error", "range"},
                  {"@hp", "type-error", "must be a bool, not an int"},
                  {"on and @hp", "type-error", "x != 0"},
                  {"hp @== 'a'", "type-error", "cannot compare an int with a string"},
                  {"@on * 2 > 1", "type-error", "must be a number"},
                  {"on ? on : @1", "type-error"},
                  {"@play('a', 1)", "type-error", "'returns'"},
                  {"In(@größe)", "type-error", "in quotes"},
                  {"@ready(1)", "wrong-argument-count", "takes 0 arguments, not 1"},
                  {"@Math.min() > 0", "wrong-argument-count"},
                  {"@HP > 0", "unknown-variable", "did you mean 'hp'?"},
                  {"@True", "unknown-variable", "did you mean 'true'?"},
                  {"@ready", "unknown-variable", "ready()"},
                  {"@raedy()", "unknown-function", "did you mean 'ready'?"},
                  {"In('@idle')", "unknown-state", "did you mean 'Idle'?"},
                  {"@typeof hp", "needs-ecmascript", "datamodel=\"ecmascript\""},
                  {"list@[0]", "needs-ecmascript"},
                  {"hp @| 1", "needs-ecmascript"},
                  {"@Math.pow(2, 2) > 1", "needs-ecmascript"},
                  {"@größe.length > 1", "needs-ecmascript"},
                  {"@_event.origin == ''", "needs-ecmascript"},
              });
}

TEST(Expressions, CaretsSurviveEntitiesAndLineEnds) {
  expect_each(in_state("%"),
              {
                  {"<transition cond='hp &lt; 1 &amp;&amp; größe == &#34;é&#x22; &amp;&amp; @of'/>",
                   "unknown-variable"},
                  {"<transition cond='on\r\n\tand on\r\n\tand @nope'/>", "unknown-variable"},
                  {"<transition cond='on &amp;&amp;@'/>", "syntax-error"},
                  {"<onexit><script>hp = 1\r\n<!-- c -->on = <![CDATA[hp < 1 &&\r\n "
                   "@nope]]></script></onexit>",
                   "unknown-variable"},
              });
}

TEST(Expressions, Scripts) {
  const Chart chart =
      clean(in_state("<onentry><script>play('a', 1);; hp -= 1 + 1 // ouch\n v.y *=\n 2\n größe += "
                     "hp;</script></onentry>"));
  EXPECT_THAT(show(state_of(chart, "Idle").on_entry, chart),
              ElementsAre("(call play 'a' 1); hp = (sub hp (add 1 1)); v.y = (mul v.y 2); "
                          "größe = (concat größe hp)"));
  expect_each(in_state("<onentry>%</onentry>"),
              {
                  {"<script>hp = 1 @hp = 2</script>", "syntax-error", "';'"},
                  {"<script>hp @== 1</script>", "syntax-error"},
                  {"<script>hp = @hp / 2</script>", "type-error", "Math.floor()"},
                  {"<script>play(@1, 1)</script>", "type-error", "argument 'clip'"},
                  {"<script>@_event.name = 'a'</script>", "type-error"},
                  {"<script>hp@++</script>", "needs-ecmascript"},
                  {"<script>@if (on) hp = 1</script>", "needs-ecmascript"},
                  {"<assign location='on' expr='@1'/>", "type-error"},
                  {"<assign location='@pH' expr='1'/>", "unknown-variable"},
                  {"@<assign location='on'/>", "missing-attribute"},
                  {"<send eventexpr='@1'/>", "type-error"},
                  {"<send event='jump' idlocation='@hp'/>", "type-error"},
                  {"<send event='jump' delayexpr='@on'/>", "type-error"},
                  {"@<foreach array='a' item='b'/>", "needs-ecmascript"},
              });
}

TEST(Expressions, DeclaredEvents) {
  const Chart chart = clean(in_state(R"(
    <transition event='hit.head' cond='_event.data.damage > 1'/>
    <transition event='hit.* jump' cond='_event.data.damage > 1'/>
    <transition event='done.state error' cond='_event.data.fine'/>
    <onexit><send event='anything' target='#_parent' namelist='hp'/></onexit>)"));
  EXPECT_EQ(show(detail::data_of(chart).transitions[0].guard, chart), "(gt damage:int 1)");
  EXPECT_EQ(show(detail::data_of(chart).transitions[1].guard, chart), "(gt damage:float 1)");
  EXPECT_EQ(show(detail::data_of(chart).transitions[2].guard, chart), "fine:bool");
  expect_each(
      in_state("%"),
      {
          {"<transition event='hit @jmup'/>", "undeclared-event", "did you mean 'jump'?"},
          {"<transition event='@jump.high'/>", "undeclared-event"},
          {"<onexit><raise event='@hit'/></onexit>", "undeclared-event"},
          {"<onexit><send event='@land'/></onexit>", "undeclared-event"},
          {"<transition event='hit' cond='_event.data.@damge > 1'/>", "unknown-field", "'damage'?"},
          {"<transition event='jump' cond='_event.data.@damage > 1'/>", "unknown-field", "'jump'"},
          {"<onentry><log expr='_event.data.@power'/></onentry>", "unknown-field"},
          {"<onexit><send event='jump' namelist='@hp'/></onexit>", "unknown-field"},
          {"<onexit><send event='hit.head'><param name='damage' expr='@0.5'/></send></onexit>",
           "type-error"},
      });
}

TEST(Expressions, UndeclaredFieldsTakeTheTypeThatIsNeeded) {
  const auto script = [](std::string_view text) {
    const Chart chart = clean(document(
        "<datamodel><data id='i' expr='0'/><data id='f' expr='0.0'/><data id='b' expr='true'/>"
        "<data id='s' expr='\"\"'/></datamodel><state id='A'><onentry><script>" +
        std::string(text) + "</script></onentry></state>"));
    return show(state_of(chart, "A").on_entry[0], chart);
  };
  EXPECT_EQ(script("i -= _event.data.x * 2"), "i = (sub i (mul x:int 2))");
  EXPECT_EQ(script("f = b ? _event.data.x : 0"), "f = (choose b x:float 0)");
  EXPECT_EQ(script("b = _event.data.x == 1"), "b = (eq x:value 1)");
  EXPECT_EQ(script("b = _event.data.x + 1 == 2"), "b = (eq (add x:float 1) 2)");
  EXPECT_EQ(script("b = _event.data.x > 'a' or _event.data.y"),
            "b = (or (gt x:string 'a') y:bool)");
  EXPECT_EQ(script("s = _event.data.x + _event.data.y"), "s = (concat x:string y:string)");
  EXPECT_THROW(script("s = _event.data.x * 2"), std::runtime_error);
}

TEST(Expressions, Declarations) {
  expect_each(
      document("<datamodel><data id='n' expr='1'/>%</datamodel><state/>"),
      {
          {"@<data id='x'/>", "untyped-variable"},
          {"<data id='x' expr='@_event.data'/>", "untyped-variable"},
          {"<data id='x' game:type='@double'/>", "unknown-type"},
          {"<data id='x' game:type='int' expr='@1.5'/>", "type-error"},
          {"<data id='x' expr='n + @y'/><data id='y' expr='1'/>", "used-before-declaration"},
          {"<data id='x' expr='@1'>2</data>", "conflicting-attributes"},
          {"<data id='x'>@<list/></data>", "needs-ecmascript"},
          {"<data id='@max-speed' expr='1'/>", "bad-name"},
          {"<data id='@n' expr='1'/>", "duplicate-id"},
          {"<game:function name='f'/><data id='@f' expr='1'/>", "duplicate-id"},
          {"<game:function name='f'/><game:function name='@f'/>", "duplicate-id"},
          {"<game:event name='e'/><game:event name='@e'/>", "duplicate-id"},
          {"<game:function name='@In'/>", "bad-name"},
          {"<game:function name='f' params='a:int @b'/>", "bad-declaration", "name:type"},
          {"<game:function name='f' params='a:int, @a:int'/>", "bad-declaration"},
          {"<game:function name='f' returns='@boolean'/>", "unknown-type"},
          {"<game:event name='e' buffer='@soon'/>", "bad-duration"},
      });
}

TEST(Expressions, NullDataModel) {
  const Chart chart = clean(document(R"x(<state id='A'><transition cond='In(A)'/>
      <transition cond=" In( 'A' ) "><log expr="'hi'"/></transition></state>)x",
                                     "datamodel='null'"));
  EXPECT_EQ(show(detail::data_of(chart).transitions[0].guard, chart), "(in A)");
  EXPECT_EQ(show(detail::data_of(chart).transitions[1].guard, chart), "(in A)");
  expect_each(document("<state id='A'>%</state>", "datamodel='null'"),
              {
                  {"<transition cond='@1 > 0'/>", "needs-datamodel"},
                  {"<transition cond='In(\"@B\")'/>", "unknown-state"},
                  {"<datamodel>@<data id='x' expr='1'/></datamodel>", "needs-datamodel"},
                  {"<onexit><log expr='@1 + 1'/></onexit>", "needs-datamodel"},
                  {"<onexit><script>@go()</script></onexit>", "needs-datamodel"},
              });
}

TEST(Expressions, OnTheirOwn) {
  EXPECT_THAT(compiled("hp + nope"), testing::StartsWith("1:6: error: no variable 'nope'"));
  const Result<Expression> script =
      compile_expression(clean(document("<state/>", "datamodel='ecmascript'")), "a[0]");
  ASSERT_TRUE(script);
  EXPECT_EQ(detail::data_of(*script).op, detail::Op::script_value);
  EXPECT_EQ(detail::data_of(*script).type, Type::any);
  EXPECT_EQ(detail::data_of(*script).index, no_index);
}

}  // namespace
}  // namespace strata::test
