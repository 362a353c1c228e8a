// <data>, <assign>, <script> and <foreach> under ECMAScript.
#include "ecmascript/script_rig.hpp"

namespace strata::test {
namespace {

TEST(ScriptData, ContentIsJsonOrXmlOrText) {
  ScriptRig rig(R"(<datamodel>
      <data id="none"/>
      <data id="object" expr="{a: [1, 2]};"/>
      <data id="json">{"b": null}</data>
      <data id="xml"><level name="one"/></data>
      <data id="text">  two
         words </data>
      <data id="file" src="file:table.json"/>
    </datamodel><state id="A"/>)",
                "", with_files({{"table.json", "\xEF\xBB\xBF[\"é\",\r\n 2]"}}));
  EXPECT_EQ(rig.start(), "+A");
  EXPECT_EQ(rig.eval("[typeof none, object, json, text, file]"),
            R"(["undefined",{"a":[1,2]},{"b":null},"two words",["é",2]])");
  EXPECT_EQ(rig.eval("xml.documentElement.getAttribute('name')"), "one");
}

TEST(ScriptData, ValuesCrossWithTheirTypes) {
  ScriptRig rig(R"(<datamodel>
      <data id="whole" expr="6 / 2"/><data id="half" expr="1 / 2"/><data id="yes" expr="true"/>
      <data id="größe" expr="'é'"/><data id="list" expr="[1]"/><data id="nothing" expr="null"/>
      <data id="page"><a xmlns="" b="c"/></data>
      <data id="sly" expr="{get x() { return ++whole }}"/>
    </datamodel><state id="A"/>)");
  rig.start();
  const auto get = [&](const char* name) { return rig.machine().get(rig.actor, name); };
  EXPECT_EQ(get("sly"), Value("[object]"));
  EXPECT_EQ(get("whole"), Value(3));
  EXPECT_EQ(get("whole").type(), Type::integer);
  EXPECT_EQ(get("half").type(), Type::real);
  EXPECT_EQ(get("yes"), Value(true));
  EXPECT_EQ(get("größe"), Value("é"));
  EXPECT_EQ(get("list"), Value(Type::json, "[1]"));
  EXPECT_EQ(get("nothing"), Value(Type::json, "null"));
  EXPECT_EQ(get("page"), Value(Type::xml, R"(<a b="c"/>)"));

  EXPECT_EQ(rig.set("list", Value(Type::json, R"({"n": 4})")), "");
  EXPECT_EQ(rig.eval("list.n + größe"), "4é");
}

TEST(ScriptData, ConditionsAreConvertedToBoolean) {
  ScriptRig rig(on_go(R"(<if cond="''"><log label="empty"/><elseif cond="NaN"/><log label="nan"/>
                         <elseif cond="[]"/><log label="array"/></if>)"));
  rig.start();
  EXPECT_EQ(rig.send("go"), "array");
}

TEST(ScriptData, LateBindingWaitsForTheFirstEntry) {
  ScriptRig rig(R"(
    <state id="A"><onentry><log expr="typeof n"/></onentry><transition event="go" target="B"/></state>
    <state id="B"><datamodel><data id="n" expr="1"/></datamodel>
      <onentry><log expr="n++"/></onentry><transition event="go" target="B"/></state>)",
                R"(binding="late")");
  EXPECT_EQ(rig.start(), "undefined +A");
  EXPECT_EQ(rig.send("go"), "-A 1 +B");
  EXPECT_EQ(rig.send("go"), "-B 2 +B");
}

TEST(ScriptData, AFailingInitialValueLeavesItUndefined) {
  ScriptRig rig(R"(<datamodel><data id="a" expr="missing.x"/><data id="b" expr="2"/></datamodel>
                   <state id="A"/>)");
  EXPECT_EQ(rig.start(), "+A !error.execution");
  EXPECT_EQ(rig.eval("typeof a + b"), "undefined2");
}

TEST(ScriptData, AssignKeepsIdentityAndNeedsADeclaredLocation) {
  ScriptRig rig(on_go(R"(<assign location="b" expr="a"/><assign location="b.list[1]" expr="7"/>
                         <assign location="typo" expr="1"/><log label="skipped"/>)",
                      R"(<datamodel><data id="a" expr="{list: [0]}"/><data id="b"/></datamodel>)"));
  rig.start();
  EXPECT_EQ(rig.send("go"), "!error.execution");
  EXPECT_THAT(rig.last_message(), HasSubstr("typo"));
  EXPECT_EQ(rig.eval("[a, typeof typo]"), R"([{"list":[0,7]},"undefined"])");
}

TEST(ScriptData, MachinesShareNoVariablesAndRestartAfresh) {
  ScriptRig rig(on_go(script("var n = (n || 0) + 1") + R"(<log expr="n"/>)"));
  const Program<Actor> program = value_of(rig.bind.link(rig.chart, rig.options));
  Machine<Actor> first(program);
  Machine<Actor> second(program);
  for (Machine<Actor>* machine : {&first, &second}) machine->start(rig.actor);
  for (Machine<Actor>* machine : {&first, &first, &second}) machine->send(rig.actor, "go");
  first.stop(rig.actor);
  first.start(rig.actor);
  first.send(rig.actor, "go");
  EXPECT_EQ(rig.actor.trace.take(), "+A +A 1 2 1 -A +A 1");
}

TEST(ScriptData, LetIsGlobalOnlyAtTheTopLevel) {
  ScriptRig rig(
      on_go(script("const step = STEP; total += step; function half() { return step / 2 }"),
            script("const STEP = 4; let total = 0")));
  rig.start();
  EXPECT_EQ(rig.send("go"), "");
  EXPECT_EQ(rig.send("go"), "");
  EXPECT_EQ(rig.eval("[total, half(), typeof step]"), R"([8,2,"undefined"])");
}

TEST(ScriptData, ASyntaxErrorIsAWarningUntilItIsRun) {
  ScriptRig rig(on_go("\n<log expr='1 +'/>"));
  const Result<Program<Actor>> program = rig.bind.link(rig.chart, rig.options);
  ASSERT_TRUE(program);
  EXPECT_THAT(program.report(),
              testing::ContainsRegex("chart.scxml:2:12: warning: SyntaxError.*script-syntax"));
  EXPECT_EQ(rig.start(), "+A");
  EXPECT_EQ(rig.send("go"), "!error.execution");
  EXPECT_THAT(rig.last_message(), HasSubstr("SyntaxError"));
}

TEST(ScriptData, AnErrorNamesItsLineInAnotherFile) {
  ScriptRig rig(on_go(script("broken()"), R"(<script src="library.js"/>)"), "",
                with_files({{"library.js", "\n\nfunction broken() {\n  nobody.x = 1\n}"}}));
  rig.start();
  rig.send("go");
  EXPECT_THAT(rig.last_message(), testing::ContainsRegex("nobody.* \\(at library.js:4\\)"));
}

TEST(ScriptData, PromisesSettleWhenTheirScriptEnds) {
  ScriptRig rig(on_go(script("var n = 0; (async () => { await 0; n = 1 })()") + "<log expr='n'/>" +
                      script("(async () => { throw 'lost' })()")));
  rig.start();
  EXPECT_EQ(rig.send("go"), "1 !error.execution");
  EXPECT_THAT(rig.last_message(), HasSubstr("rejected promise: lost"));
}

TEST(ScriptForEach, DeclaresItsVariablesAndWalksACopy) {
  ScriptRig rig(on_go(R"(<foreach array="list" item="item" index="i">
                           <script>list.push(0)</script><log expr="i + item"/></foreach>)",
                      R"(<datamodel><data id="list">["a", "b"]</data></datamodel>)"));
  rig.start();
  EXPECT_EQ(rig.send("go"), "0a 1b");
  EXPECT_EQ(rig.eval("list.length"), "4");
}

TEST(ScriptForEach, StopsAtTheFirstError) {
  const auto run = [](const std::string& attributes) {
    ScriptRig rig(
        on_go("<foreach " + attributes + "><log expr='x.length'/></foreach><log expr='9'/>"));
    rig.start();
    return rig.send("go");
  };
  EXPECT_EQ(run(R"(array="['a', null, 'b']" item="x")"), "1 !error.execution");
  EXPECT_EQ(run(R"(array="'text'" item="x")"), "!error.execution");
  EXPECT_EQ(run(R"(array="[]" item="'x'")"), "!error.execution");
  EXPECT_EQ(run(R"(array="[1]" item="_name")"), "!error.execution");
  EXPECT_EQ(run(R"(array="[]" item="x")"), "9");
}

TEST(ScriptXml, IsAReadOnlyDom) {
  ScriptRig rig(R"(<datamodel><data id="doc"><shop><item id="x" cost="3">a &amp; b</item><item
                   cost="4"><tag>c</tag></item></shop></data></datamodel><state id="A"/>)");
  rig.start();
  EXPECT_EQ(rig.eval("doc.getElementsByTagName('item').map(i => i.getAttribute('cost'))"),
            R"(["3","4"])");
  EXPECT_EQ(rig.eval("doc.getElementsByTagName('*').map(e => e.tagName)"),
            R"(["shop","item","item","tag"])");
  rig.eval("x = doc.getElementById('x')");
  EXPECT_EQ(rig.eval("[doc.nodeType, x.nodeType, x.firstChild.nodeName, x.firstChild.nodeValue]"),
            R"([9,1,"#text","a & b"])");
  EXPECT_EQ(rig.eval("[x.getAttribute('no'), x.hasAttribute('id'), x.attributes[1]]"),
            R"([null,true,{"name":"cost","value":"3"}])");
  EXPECT_EQ(rig.eval("[x.children.length, x.childNodes.length, x.parentNode.textContent]"),
            R"([0,1,"a & bc"])");
  EXPECT_EQ(rig.eval("x.nextSibling.previousSibling === x && x.parentNode === doc.lastChild"),
            "true");
  EXPECT_EQ(rig.eval("x.nextSibling.firstChild"), "<tag>c</tag>");
  EXPECT_THAT(rig.eval("x.textContent = ''"), HasSubstr("read-only"));
  EXPECT_THAT(rig.eval("x.getAttribute.call({}, 'id')"), HasSubstr("not an XML node"));
}

}  // namespace
}  // namespace strata::test
