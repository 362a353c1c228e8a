// No script can take a game's time, memory or stack, or reach outside.
#include <thread>

#include "ecmascript/script_rig.hpp"

namespace strata::test {
namespace {

constexpr ScriptLimits tight{.memory_bytes = 1 << 20, .instructions = 50'000};

/// Runs `actions` under tight limits, and expects one error and a machine that still works.
void expect_limit(const std::string& actions, const std::string& limit,
                  ScriptLimits limits = tight) {
  SCOPED_TRACE(actions);
  ScriptRig rig(on_go(actions + "<log label='skipped'/>"));
  rig.options.scripts = ecmascript(limits);
  rig.start();
  EXPECT_EQ(rig.send("go"), "!error.execution");
  EXPECT_THAT(rig.last_message(), HasSubstr(limit));
  EXPECT_EQ(rig.eval("[1, 2].map(n => n * 2)"), "[2,4]");
}

TEST(ScriptLimit, EndlessScriptsAreStoppedWhateverTheyCatch) {
  for (const char* code : {
           "for (;;);",
           "for (;;) try { for (;;); } catch {}",
           "for (;;) try { for (;;); } finally { continue }",
           "function f() { try { f() } catch { f() } } f()",
           "for (;;) try { /(a+)+b/.test('a'.repeat(60)) } catch {}",
           "for (;;) new Promise(() => { for (;;); })",
           "async function f() { for (;;); } for (;;) try { f(); if (f) continue } catch {}",
           "function f() { Promise.resolve().then(f, f) } f()",
           "(async () => { for (;;) try { await 0 } catch {} })()",
           "for (const x of { [Symbol.iterator]: () => ({ next: () => ({}) }) });",
           "try { Array(4e9).indexOf(1) } catch {}",
           "[].concat(Array(4e9))",
           "Array(4e9) + ''",
           "[].includes.call({ length: Infinity }, 1)",
           "throw { toString() { for (;;); } }",
       })
    expect_limit(script(code), "limit of 50000 instructions");
}

// Each loop is too short to pass the limit with its own jumps and calls.
TEST(ScriptLimit, BuiltInsPayForWhatTheyWorkOn) {
  const std::string data = script(R"(
    var text = 'a'.repeat(1e5), spaces = ' '.repeat(1e5), digits = '1'.repeat(1e5);
    var json = JSON.stringify(text), list = Array(2000).fill(1), table = {};
    for (let i = 0; i < 1000; ++i) table['k' + i] = {value: i};
    var pairs = Object.entries(table))");
  for (const std::string call : {"text.indexOf('b')",
                                 "text.lastIndexOf('b')",
                                 "text.includes('b')",
                                 "text.startsWith(text)",
                                 "text.slice(1)",
                                 "text.concat(text)",
                                 "text.toUpperCase()",
                                 "text.replace(/b/g, '')",
                                 "text.split('b')",
                                 "text.replaceAll('b', '')",
                                 "spaces.trim()",
                                 "'a'.repeat(1e5)",
                                 "''.padEnd(1e5)",
                                 "/b/.test('a'.repeat(900))",
                                 "'a'.repeat(900).search(/b/)",
                                 "encodeURIComponent(text)",
                                 "decodeURIComponent(text)",
                                 "parseFloat(digits)",
                                 "JSON.parse(json)",
                                 "JSON.stringify(list)",
                                 "[text, text].join()",
                                 "[list].flat()",
                                 "list.slice(0, 200).sort()",
                                 "list.toReversed()",
                                 "Array.from(list)",
                                 "Math.max.apply(null, list)",
                                 "Object.keys(table)",
                                 "Object.assign({}, table)",
                                 "Object.freeze(table)",
                                 "Object.fromEntries(pairs)",
                                 "Reflect.ownKeys(table)"}) {
    ScriptRig rig(on_go(script("for (let i = 0; i < 1000; ++i) " + call), data));
    rig.options.scripts = ecmascript({.instructions = 100'000});
    EXPECT_EQ(rig.start(), "+A");
    EXPECT_EQ(rig.send("go"), "!error.execution") << call;
    EXPECT_THAT(rig.last_message(), HasSubstr("limit of 100000 instructions")) << call;
  }
}

TEST(ScriptLimit, XmlAndTheGamesFunctionsPayToo) {
  std::string items;
  for (int i = 0; i < 200; ++i) items += "<item/>";
  for (const std::string call :
       {"doc.getElementById('none')", "doc.firstChild.children", "doc.textContent", "take(text)"}) {
    ScriptRig rig(on_go(script("for (let i = 0; i < 1000; ++i) " + call),
                        R"(<datamodel><data id="doc"><all>)" + items + "</all></data></datamodel>" +
                            script("var text = 'a'.repeat(1000)")));
    rig.bind.function("take", [](Actor& /*actor*/, std::string_view /*text*/) {});
    rig.options.scripts = ecmascript(tight);
    rig.start();
    rig.send("go");
    EXPECT_THAT(rig.last_message(), HasSubstr("instructions")) << call;
  }
}

TEST(ScriptLimit, OneSearchThatWouldTakeMinutesDoesNotStart) {
  for (const std::string method : {"indexOf", "lastIndexOf", "includes", "split", "replace"}) {
    ScriptRig rig;
    rig.start();
    EXPECT_THAT(rig.eval("'a'.repeat(2e6)." + method + "('a'.repeat(1e6) + 'b')"),
                HasSubstr("instructions"));
  }
}

TEST(ScriptLimit, WalkingThroughALongTextIsWithinTheDefaultLimit) {
  ScriptRig rig(on_go("", script("var text = 'word '.repeat(20000)")));
  rig.start();
  for (const std::string walk : {
           "for (let at = 0; (at = text.indexOf(' ', at) + 1); ) ++n",
           "for (let at = text.length; (at = text.lastIndexOf('w', at - 1)) >= 0 && ++n && at; );",
           "for (let at = 0; text.startsWith('word', at); at += 5) ++n",
           "for (let rest = text; rest; rest = rest.slice(5)) ++n",
           "for (const word = /\\w+/g; word.exec(text); ) ++n",
           "n = text.length - text.replace(/ /g, '').length",
           "n = text.split(/ /).length - 1",
           "n = JSON.parse(JSON.stringify(text.trim().split(' ').sort())).length",
       })
    EXPECT_EQ(rig.eval("(n => { " + walk + "; return n })(0)"), "20000") << walk;
}

TEST(ScriptLimit, MatchesStillPayAfterAReplacement) {
  expect_limit(script("try { 'a'.replace(/a/g, 'b'); /a/g[Symbol.replace](Symbol(), '') } catch {}"
                      "for (let i = 0; i < 1000; ++i) /b/.exec('a'.repeat(300))"),
               "instructions");
}

TEST(ScriptLimit, ABuiltInAlwaysCostsTheSame) {
  ScriptRig rig(on_go(script("for (var n = 0; ; ++n) text.indexOf('b')"),
                      script("var text = 'a'.repeat(90000)")));
  rig.options.scripts = ecmascript(tight);
  rig.start();
  rig.send("go");
  EXPECT_EQ(rig.eval("n"), "9");  // at 6,328 each, of 50,000 and the 10,000 of the first check
}

TEST(ScriptLimit, NestedLoopsShareOneBudget) {
  expect_limit(script("var list = Array(1000).fill(0)") +
                   R"(<foreach array="list" item="a"><foreach array="list" item="b">
                      <foreach array="list" item="c"/></foreach></foreach>)",
               "instructions");
}

TEST(ScriptLimit, TheBudgetIsForEachScriptAndAlwaysTheSame) {
  const auto reached = [] {
    ScriptRig rig(on_go(script("var n = 0; for (;;) ++n")));
    rig.options.scripts = ecmascript(tight);
    rig.start();
    for (int i = 0; i < 20; ++i)
      EXPECT_EQ(rig.eval("(() => { let i = 0; while (i < 20000) ++i; return i })()"), "20000");
    rig.send("go");
    return rig.eval("n");
  };
  EXPECT_EQ(reached(), reached());
}

TEST(ScriptLimit, AnEndlessConditionOfAnEventlessTransitionIsARunaway) {
  ScriptRig rig(R"x(<state id="A"><transition cond="(() => { for (;;); })()" target="A"/>
                    <transition event="error"><log/></transition></state>)x");
  rig.options.scripts = ecmascript(tight);
  EXPECT_THAT(rig.start(), testing::EndsWith("(runaway)"));
  EXPECT_LT(rig.log.entries.size(), 100U);
}

TEST(ScriptLimit, MemoryIsLimited) {
  for (const std::string& actions :
       {script("try { 'x'.repeat(1e7) } catch {}"), script("'xy'.repeat(1e6).split('')"),
        script("(s => { for (;;) s = [s, s].join() })('x')"),
        script("(list => { for (;;) list = { list } })()"),
        script("(a => { for (a.a = a;;) a = a.next = { a } })({})"),
        std::string(R"x(<foreach array="Array(4e9)" item="x"/>)x")})
    expect_limit(actions, "limit of 1048576 bytes of memory", {.memory_bytes = 1 << 20});
}

TEST(ScriptLimit, AChartCanFreeTheMemoryThatItFilled) {
  ScriptRig rig(R"(<datamodel><data id="list"/></datamodel><state id="A">
    <transition event="go"><script>for (;;) list = { list }</script></transition>
    <transition event="error" cond="_event.name == 'error.execution'">
      <assign location="list" expr="null"/><log expr="[list]"/></transition></state>)");
  rig.options.scripts = ecmascript(tight);
  rig.start();
  EXPECT_EQ(rig.send("go"), "[null]");
}

TEST(ScriptLimit, AChartThatNeverFreesMemoryLosesItsScriptsUntilItRestarts) {
  ScriptRig rig(on_go(script("list.push('x'.repeat(50000))"), script("var list = []")));
  rig.options.scripts = ecmascript(tight);
  rig.start();
  std::string outcomes;
  for (int i = 0; i < 40; ++i) outcomes += rig.send("go").empty() ? '.' : 'E';
  EXPECT_THAT(outcomes, testing::MatchesRegex("\\.+E\\.+EEEEEEEEEE+"));
  EXPECT_THAT(outcomes.find('E'), testing::AllOf(testing::Ge(15U), testing::Le(20U)));
  EXPECT_THAT(rig.eval("1"), HasSubstr("bytes of memory"));
  rig.stop();
  rig.start();
  EXPECT_EQ(rig.send("go"), "");
}

// At some of these sizes the last allocation leaves too little for QuickJS to report the next.
TEST(ScriptLimit, MemoryMayRunOutAtAnyAllocation) {
  for (int size = 1500; size < 3600; size += 21) {
    ScriptRig rig(on_go(
        script("for (const list = [];;) list.push('x'.repeat(" + std::to_string(size) + "))")));
    rig.options.scripts = ecmascript({.memory_bytes = 1 << 18});
    rig.start();
    ASSERT_EQ(rig.send("go"), "!error.execution");
  }
}

TEST(ScriptLimit, GarbageDoesNotCount) {
  ScriptRig rig(on_go(script("for (let i = 0; i < 2000; ++i) { const a = {}; a.a = a }"),
                      script("var kept = 'x'.repeat(800000)")));
  rig.options.scripts = ecmascript(tight);
  rig.start();
  for (int i = 0; i < 20; ++i) ASSERT_EQ(rig.send("go"), "");
}

TEST(ScriptLimit, RunningOutOfMemoryAnywhereIsHarmless) {
  const std::string body = R"x(<datamodel><data id="doc"><a b="c"><d/></a></data></datamodel>
    <script>const table = { list: [1, 'é'] }; function f(x) { return [x, new Date()] }</script>
    <state id="A"><transition event="go"><foreach array="f(_event).concat(table)" item="x">
      <send event="e"><content expr="[x, _ioprocessors, doc.firstChild.attributes]"/></send>
      <script>(table.kept = table.kept || []).push('x'.repeat(500) + x)</script>
    </foreach></transition></state>)x";
  int failures = 0;
  int successes = 0;
  for (std::size_t bytes = 0; bytes < 250'000; bytes += 2503) {
    ScriptRig rig(body);
    rig.options.scripts = ecmascript({.memory_bytes = bytes});
    rig.start();
    rig.send("go", {{"n", 1}});
    ++(rig.log.entries.empty() ? successes : failures);
  }
  EXPECT_GT(failures, 0);
  EXPECT_GT(successes, 0);
}

TEST(ScriptLimit, StackIsLimited) {
  expect_limit(script("(function f() { f() })()"), "bytes of stack");
  expect_limit(script("JSON.parse('['.repeat(1e5))"), "bytes of stack");
}

// An unoptimised QuickJS takes several times the stack for each call.
TEST(ScriptLimit, CallsNestAsDeeplyInADebugBuild) {
  ScriptRig rig(on_go("", script("function depth(n) { return n && depth(n - 1) + 1 }")));
  rig.start();
  EXPECT_EQ(rig.eval("depth(150)"), "150");
}

TEST(ScriptLimit, StackIsMeasuredOnTheThreadThatRuns) {
  ScriptRig rig(on_go("", script("function depth(n) { return n && depth(n - 1) + 1 }")));
  rig.start();
  const auto check = [&] {
    EXPECT_EQ(rig.eval("depth(100)"), "100");
    EXPECT_THAT(rig.eval("depth(1e6)"), HasSubstr("bytes of stack"));
  };
  std::thread(check).join();
  check();
}

TEST(ScriptLimit, ThreadsShareAProgram) {
  ScriptRig rig(on_go(script("count = sum([count, _event.data.n])"),
                      script("const sum = list => list.reduce((a, b) => a + b)")));
  rig.bind.variable("count", &Actor::count);
  const Program<Actor> program = value_of(rig.bind.link(rig.chart, rig.options));
  const auto play = [&] {
    Actor actor;
    Machine<Actor> machine(program);
    machine.start(actor);
    for (int n = 1; n <= 100; ++n) machine.send(actor, "go", {{"n", n}});
    EXPECT_EQ(actor.count, 5050);
  };
  std::thread other(play);
  play();
  other.join();
}

TEST(ScriptLimit, NothingReachesOutside) {
  ScriptRig rig;
  rig.start();
  EXPECT_EQ(rig.eval("['std', 'os', 'require', 'fetch', 'print', 'performance', 'setTimeout']"
                     ".filter(name => name in globalThis)"),
            "[]");
  EXPECT_THAT(rig.eval("import('os')"), HasSubstr("could not load module"));
}

}  // namespace
}  // namespace strata::test
