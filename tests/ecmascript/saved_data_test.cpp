// The variables of scripts, as snapshots and save files take and return them.
#include "ecmascript/script_rig.hpp"
#include "run/extras.hpp"

namespace strata::test {
namespace {

using Data = std::vector<detail::ScriptDatum>;

/// A started machine, with a way to its script session.
struct Saver : ScriptRig {
  explicit Saver(const std::string& body) : ScriptRig(body) {
    bind.variable("count", &Actor::count);
    bind.function("note", [](Actor& noted) { noted.trace.add("noted"); });
    start();
  }

  std::unique_ptr<detail::ScriptSession>& session() {
    return detail::core_of(machine()).instance.extras->script;
  }
  /// As when a save is loaded into a machine that never ran.
  void forget() { session() = detail::core_of(machine()).instance.program->script->open(); }

  Data save() {
    Data data;
    EXPECT_EQ(joined(session()->export_data(data)), "");
    return data;
  }
  std::string saved() {
    Trace text;
    for (const auto& [name, json] : save()) text.add(std::string(name).append("=").append(json));
    return text.take();
  }
  std::string refused() {
    Data data;
    return joined(session()->export_data(data));
  }
  bool load(const Data& data) { return session()->import_data(data); }
};

TEST(ScriptSave, HoldsEveryGlobalThatIsDataInOrderOfName) {
  Saver rig(on_go(script("implicit = 'é'; var escape = true"),
                  R"(<datamodel><data id="none"/><data id="at.x" expr="1.5"/></datamodel>)" +
                      script("var v = [null]; let l = {a: 1}; const c = [2], LIMIT = 3;"
                             "function f() {} const g = () => {}; class C {}")));
  rig.send("go");
  EXPECT_EQ(rig.saved(), R"(at.x=1.5 c=[2] escape=true implicit="é" l={"a":1} none= v=[null])");
}

TEST(ScriptSave, NamesWhatJsonWouldChange) {
  for (const std::string value : {"() => {}",
                                  "NaN",
                                  "[1 / 0]",
                                  "new Date()",
                                  "new Map()",
                                  "new (class {})",
                                  "/x/",
                                  "1n",
                                  "Symbol()",
                                  "[1, , 2]",
                                  "[undefined]",
                                  "{a: undefined}",
                                  "{get a() { return ++count }}",
                                  "{toJSON() { return ++count }}",
                                  "{[Symbol()]: 1}",
                                  "Object.create(null)",
                                  "Object.assign([], {extra: 1})",
                                  "Object.assign([1, , 2], {extra: 1})",
                                  "(a => (a.a = a))({})",
                                  "Array(200).fill().reduce(inner => [inner], 0)"}) {
    Saver rig(on_go("", R"(<datamodel><data id="good" expr="1"/><data id="bad"/></datamodel>)"));
    rig.eval("void (bad = " + value + ")");
    EXPECT_EQ(rig.refused(), "bad") << value;
  }
}

TEST(ScriptSave, NamesFunctionsThatTheTopLevelWouldNotBringBack) {
  Saver rig(on_go(script("function late() {} replaced = () => 2"),
                  R"(<datamodel><data id="held" expr="() => 1"/></datamodel>)" +
                      script("function kept() {} function replaced() {}")));
  rig.send("go");
  EXPECT_EQ(rig.refused(), "held late replaced");
}

TEST(ScriptSave, NamesConstantsThatTheTopLevelWouldNotBringBack) {
  Saver rig(on_go("", R"(<datamodel><data id="n" expr="4"/></datamodel>)" +
                          script("const HALF = n / 2, DIE = Math.random(), FIRST = count")));
  rig.eval("n = 100");
  EXPECT_EQ(rig.refused(), "DIE FIRST");
}

TEST(ScriptSave, LoadsIntoAMachineThatNeverRanWithoutCallingTheGame) {
  Saver rig(on_go(script("n++; total += STEP; seen.push(twice(n)); last = _event"),
                  R"(<datamodel><data id="n" expr="1"/></datamodel>)" +
                      script("note(); count++; const STEP = n * 10, seen = [0]; let total = 0;"
                             "function twice(x) { return 2 * x }")));
  rig.send("go", {{"n", 1}});
  const Data data = rig.save();
  rig.forget();
  ASSERT_TRUE(rig.load(data));
  EXPECT_EQ(rig.eval("last.data.n"), "1");
  EXPECT_EQ(rig.send("go"), "");
  EXPECT_EQ(rig.eval("[n, total, seen, count]"), "[3,20,[0,4,6],1]");
}

TEST(ScriptSave, RollsBackEverythingThatCameLater) {
  Saver rig(on_go(script("later = 1; var declared = 2; table.b = 2; delete table.a; f = 3"),
                  script("const table = {a: 1}; function f() { return 'f' }")));
  const Data data = rig.save();
  rig.send("go");
  ASSERT_TRUE(rig.load(data));
  EXPECT_EQ(rig.eval("[typeof later, typeof declared, table, f()]"),
            R"(["undefined","undefined",{"a":1},"f"])");
}

TEST(ScriptSave, SharedObjectsAreSharedAgain) {
  Saver rig(on_go("", script("var party = [{hp: 1}, {hp: 2}], leader = party[1], all = {party};"
                             "const healer = party[0]")));
  const Data data = rig.save();
  for (const bool fresh : {false, true}) {
    if (fresh) rig.forget();
    ASSERT_TRUE(rig.load(data));
    EXPECT_EQ(rig.eval("[leader === party[1], healer === party[0], all.party === party, party]"),
              R"([true,true,true,[{"hp":1},{"hp":2}]])");
    rig.eval("healer.hp = leader = 9");
  }
}

TEST(ScriptSave, KeepsThePropertiesOfFunctionsAndClasses) {
  Saver rig(on_go(script("A.n++; A.next(); A.prototype.hp++; A.next.calls = 1; B.list.push(1);"
                         "f.count = 3; f.list = B.list; Math.best = 7; at.y = 2"),
                  R"(<datamodel><data id="at.x" expr="1"/></datamodel>)" +
                      script("class A { static n = 0; static #id = 0; get x() { return 1 }"
                             "  static next() { return ++A.#id } static #hidden() {}"
                             "  *[Symbol.iterator]() {} }"
                             "A.prototype.hp = 5; function f() {}"
                             "class B extends A { static list = [] } Object.freeze(B)")));
  const std::string state =
      "[A.n, A.next(), new A().hp, A.next.calls, B.list, f.count, f.list === B.list, Math.best, "
      "at.y]";
  const Data before = rig.save();
  rig.send("go");
  EXPECT_EQ(rig.saved(), R"(#shared=[[["f.list"],["B.list"]]] A.#id=1 A.n=1 A.next.calls=1 )"
                         "A.prototype.hp=6 B.list=[1] Math.best=7 at.x=1 at.y=2 f.count=3 "
                         "f.list=[1]");
  const Data after = rig.save();
  for (const bool fresh : {false, true}) {
    if (fresh) rig.forget();
    ASSERT_TRUE(rig.load(after));
    EXPECT_EQ(rig.eval(state), "[1,2,6,1,[1],3,true,7,2]");
    ASSERT_TRUE(rig.load(before));
    EXPECT_EQ(rig.eval(state), "[0,1,5,null,[],null,false,null,null]");
    EXPECT_EQ(rig.refused(), "");
  }
}

TEST(ScriptSave, KeepsAnObjectThatTakesTheNameOfABuiltIn) {
  Saver rig(on_go(script("var escape = {route: 1}")));
  rig.send("go");
  EXPECT_EQ(rig.saved(), R"(escape={"route":1})");
}

TEST(ScriptSave, NamesPropertiesThatALoadWouldNotBringBack) {
  for (const auto& [change, name] : std::map<std::string, std::string>{
           {"A.n = new Map()", "A.n"},
           {"A.prototype.act = () => 2", "A.prototype.act"},
           {"Object.defineProperty(A, 'n', {get() { return 1 }})", "A.n"},
           {"delete A.n", "A.n"},
           {"delete implicit", "implicit"},
           {"f['a.b'] = 1", "f.a.b"},
           {"f[Symbol('key')] = 1", "f.key"},
           {"globalThis[Symbol('key')] = 1", "key"},
           {"Object.defineProperty(f, 'x', {value: 1})", "f.x"},
           {"Object.defineProperty(f, 'x', {get() { return ++count }})", "f.x"},
           {"Array.prototype.late = () => 1", "Array.prototype.late"}}) {
    Saver rig(on_go(script(change), script("class A { static n = 0; act() {} } function f() {}"
                                           "implicit = 1; Array.prototype.early = () => 1")));
    EXPECT_EQ(rig.refused(), "");
    rig.send("go");
    EXPECT_EQ(rig.refused(), name) << change;
  }
}

TEST(ScriptSave, APropertyThatASaveLacksIsAsTheTopLevelLeftIt) {
  Saver rig(on_go("", script("class A { static n = 4 } var v = 1")));
  rig.forget();
  ASSERT_TRUE(rig.load({{"v", "2"}}));
  EXPECT_EQ(rig.saved(), "A.n=4 v=2");
}

TEST(ScriptSave, AValueWhoseJsonWouldBeHugeIsNamed) {
  ScriptRig rig(
      on_go("", script("var tree = 0; for (let i = 0; i < 60; ++i) tree = [tree, tree]")));
  rig.options.scripts = ecmascript({.memory_bytes = 1 << 18});
  rig.start();
  Data data;
  EXPECT_EQ(joined(detail::core_of(rig.machine()).instance.extras->script->export_data(data)),
            "tree");
}

TEST(ScriptSave, DamagedDataChangesNothing) {
  Saver rig(on_go("", script("var a = {}, b = 2")));
  EXPECT_FALSE(rig.load({{"a", "5"}, {"b", "{"}}));
  EXPECT_EQ(rig.saved(), "a={} b=2");
  EXPECT_TRUE(rig.load({{"#shared", R"([1, [], [["a"], ["no", 3]], [["a", "x", "y"], ["a"]]])"},
                        {"count", "7"},
                        {"_name", "1"}}));
  EXPECT_EQ(rig.saved(), "a={} b=2");
  EXPECT_EQ(rig.actor.count, 0);
}

}  // namespace
}  // namespace strata::test
