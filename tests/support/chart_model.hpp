// A small tree model of a `game` chart, which a test can interpret for itself, and its XML.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "support/fixture.hpp"

namespace strata::test::model {

struct Guard {
  enum Kind {
    always,
    flag,
    not_flag,
    count_below,
    spare_is,
    in,
    ask,
    damage_above,
    fast,
    chance,
    loud,
    same_id,
    lasted,
    typed,  // one of `typed_guards`
  };
  Kind kind = always;
  std::size_t number = 0;  // the operand; a state for `in`
};

/// `raise` and `send` burn a unit of `fuel` and are skipped without it, so every macrostep ends.
struct Action {
  enum Kind {
    mark,
    toggle,
    add_count,
    add_spare,
    take_damage,
    roll,
    set_volume,
    set_id,
    raise,
    send,
    cancel,
    typed,  // one of `typed_actions`
  };
  Kind kind = mark;
  Guard only_if;
  std::size_t number = 0;  // the operand; the id of a `send` or a `cancel`
  std::string event;       // a sent "hit" carries `count` as its damage
  int delay_ms = 0;
};
using Actions = std::vector<Action>;

struct Transition {
  std::vector<std::string> events;
  std::vector<std::size_t> targets;
  Guard guard;
  Actions actions;
  bool burns_fuel = false;  // tested before `guard`, and burnt before `actions`
  bool internal = false;
  bool consume = false;
  int after_ms = 0;
  bool repeats = false;  // `after_ms` is a game:every
  int cooldown_ms = 0;
  std::string weight;
};

/// States are numbered in document order, as in a Chart; state 0 is <scxml>.
struct State {
  StateKind kind = StateKind::atomic;
  std::size_t parent = 0;
  std::size_t end = 0;                // one past the last descendant
  std::vector<std::size_t> children;  // history states too
  Transition initial;                 // of a compound or history state
  std::vector<Transition> transitions;
  Actions on_entry;
  Actions on_exit;
  std::string invoked;   // a whole chart
  std::string modifier;  // the attributes of a game:modify on `speed`
  bool resumes = false;  // of a history

  bool is_history() const { return kind >= StateKind::shallow_history; }
};

struct Tree {
  std::vector<State> states;
  std::string declarations;  // its game:event elements, and any further <data>

  bool contains(std::size_t ancestor, std::size_t state) const {
    return ancestor < state && state < states[ancestor].end;
  }
};

inline constexpr int full_tank = 6;

/// Variables whose values a float or a double would round.
inline const std::string exact_data = R"(<data id="volume" expr="0.1"/><data id="id" expr="0"/>)";
inline std::string id_text(std::size_t number) {
  return "0xC000010000000" + std::to_string(100 + number % 3);
}
inline std::string volume_text(std::size_t number) { return "0." + std::to_string(1 + number % 3); }

/// An enum, a vector and a handle, and what guards and actions do with them.
inline const std::string typed_data = R"x(<game:enum name="Mood" values="wary calm angry"/>
<data id="mood" game:type="Mood" game:kind="private"/><data id="at" expr="vec2(1, 0.5)"/>
<data id="door" game:type="handle"/><data id="reach" expr="1.5" game:kind="constant"/>
<game:function name="find" params="n:int" returns="handle"/>
<game:event name="note" params="mood:Mood, at:vec2, who:handle"/>)x";
inline const std::vector<std::string> typed_guards{"mood == Mood.angry", "mood != Mood.calm",
                                                   "length(at) > reach", "at == vec2(1, 0.5)",
                                                   "door != null",       "door == find(count)"};
inline const std::vector<std::string> typed_actions{
    "<script>mood = mood == Mood.calm ? Mood.angry : Mood.calm</script>",
    "<script>at = vec2(at.y, 1 - at.x)</script>",
    "<script>at = vec2(count, 1) * (flag ? 0.5 : 0.25)</script>",
    "<script>door = flag ? null : find(count)</script>",
    R"(<if cond="door != null"><send event="note" game:to="door" delay="30ms" namelist="mood at"><param name="who" expr="door"/></send></if>)"};

inline std::string name_of(std::size_t state) { return 's' + std::to_string(state); }

inline std::string attribute(const std::string& name, const std::string& value) {
  return value.empty() ? value : ' ' + name + "=\"" + value + '"';
}

inline std::string element(const std::string& name, const std::string& attributes,
                           const std::string& content = {}) {
  if (content.empty()) return '<' + name + attributes + "/>\n";
  return '<' + name + attributes + ">\n" + content + "</" + name + ">\n";
}

inline std::string script(const std::string& code) { return "<script>" + code + "</script>\n"; }
inline std::string ms_text(int ms) { return ms == 0 ? "" : std::to_string(ms) + "ms"; }

inline std::string names_of(const std::vector<std::size_t>& states) {
  Trace names;
  for (const std::size_t state : states) names.add(name_of(state));
  return names.take();
}

inline std::string to_xml(Guard guard) {
  const std::string number = std::to_string(guard.number);
  switch (guard.kind) {
    case Guard::always:
      return "";
    case Guard::flag:
      return "flag";
    case Guard::not_flag:
      return "!flag";
    case Guard::count_below:
      return "count &lt; " + number;
    case Guard::spare_is:
      return "spare == " + number;
    case Guard::in:
      return "In('" + name_of(guard.number) + "')";
    case Guard::ask:
      return "ask(" + number + ')';
    case Guard::damage_above:
      return "_event.data.damage > " + number;
    case Guard::fast:
      return "speed > " + number;
    case Guard::chance:
      return "Math.random() > 0.5";
    case Guard::loud:
      return "volume > " + volume_text(guard.number);
    case Guard::same_id:
      return "id == " + id_text(guard.number);
    case Guard::lasted:
      return "Elapsed('" + name_of(guard.number) + "') > 0.025";
    case Guard::typed:
      return typed_guards[guard.number % typed_guards.size()];
  }
  return "";
}

inline std::string unguarded_xml(const Action& action) {
  const std::string number = std::to_string(action.number);
  const auto assign = [](const std::string& location, const std::string& value) {
    return element("assign", attribute("location", location) + attribute("expr", value));
  };
  const auto fuelled = [](const std::string& content) {
    return element("if", attribute("cond", "fuel > 0"), script("fuel -= 1") + content);
  };
  const std::string event = attribute("event", action.event);
  switch (action.kind) {
    case Action::mark:
      return script("mark(" + number + ')');
    case Action::toggle:
      return assign("flag", "!flag");
    case Action::add_count:
      return assign("count", "(count + " + number + ") % 5");
    case Action::add_spare:
      return script("spare = (spare + " + number + ") % 3");
    case Action::take_damage:
      return assign("count", "_event.data.damage");
    case Action::roll:
      return assign("count", "Math.floor(Math.random() * 5)");
    case Action::set_volume:
      return assign("volume", volume_text(action.number));
    case Action::set_id:
      return assign("id", id_text(action.number));
    case Action::typed:
      return typed_actions[action.number % typed_actions.size()];
    case Action::raise:
      return fuelled(element("raise", event));
    case Action::cancel:
      return element("cancel", attribute("sendid", 't' + number));
    case Action::send:
      break;
  }
  return fuelled(element(
      "send", event + attribute("id", 't' + number) + attribute("delay", ms_text(action.delay_ms)),
      action.event == "hit" ? element("param", R"( name="damage" expr="count")") : ""));
}

inline std::string to_xml(const Actions& actions) {
  std::string xml;
  for (const Action& action : actions) {
    const std::string cond = attribute("cond", to_xml(action.only_if));
    xml += cond.empty() ? unguarded_xml(action) : element("if", cond, unguarded_xml(action));
  }
  return xml;
}

/// A transition without a target computes it, so that both ways are tried.
inline std::string cooldown_attribute(const Transition& transition) {
  if (transition.cooldown_ms == 0 || !transition.targets.empty())
    return attribute("game:cooldown", ms_text(transition.cooldown_ms));
  return attribute("game:cooldownexpr", std::to_string(transition.cooldown_ms) + " / 1000");
}

inline std::string to_xml(const Transition& transition) {
  std::string cond = to_xml(transition.guard);
  if (transition.burns_fuel) cond = cond.empty() ? "fuel > 0" : "fuel > 0 and " + cond;
  return element("transition",
                 attribute("event", joined(transition.events)) + attribute("cond", cond) +
                     attribute("target", names_of(transition.targets)) +
                     attribute("type", transition.internal ? "internal" : "") +
                     attribute("game:consume", transition.consume ? "true" : "") +
                     attribute(transition.repeats ? "game:every" : "game:after",
                               ms_text(transition.after_ms)) +
                     attribute("game:weight", transition.weight) + cooldown_attribute(transition),
                 (transition.burns_fuel ? script("fuel -= 1") : "") + to_xml(transition.actions));
}

inline std::string to_xml(const Tree& tree, std::size_t index) {
  const State& state = tree.states[index];
  std::string attributes = attribute("id", name_of(index));
  if (state.is_history()) {
    attributes += attribute("type", state.kind == StateKind::deep_history ? "deep" : "shallow");
    attributes += attribute("game:timers", state.resumes ? "resume" : "");
    return element("history", attributes, to_xml(state.initial));
  }
  std::string content;
  if (state.initial.actions.empty()) {
    attributes += attribute("initial", names_of(state.initial.targets));
  } else {
    content += element("initial", "", to_xml(state.initial));
  }
  if (!state.modifier.empty())
    content += element("game:modify", attribute("location", "speed") + state.modifier);
  if (!state.invoked.empty())
    content += element("invoke", R"( autoforward="true")",
                       element("param", R"( name="speed" expr="speed * 2")") +
                           element("content", "", state.invoked));
  if (!state.on_entry.empty()) content += element("onentry", "", to_xml(state.on_entry));
  if (!state.on_exit.empty()) content += element("onexit", "", to_xml(state.on_exit));
  for (const Transition& transition : state.transitions) content += to_xml(transition);
  for (const std::size_t child : state.children) content += to_xml(tree, child);
  if (state.kind == StateKind::final) return element("final", attributes, content);
  return element(state.kind == StateKind::parallel ? "parallel" : "state", attributes, content);
}

inline std::string to_xml(const Tree& tree) {
  const std::string data = R"(<data id="flag" expr="false"/>
<data id="count" expr="0"/>
<data id="spare" expr="0"/>
<data id="speed" expr="1.0"/>
<game:function name="mark" params="n:int"/>
<game:function name="ask" params="n:int" returns="bool"/>
)" + element("data", R"( id="fuel")" + attribute("expr", std::to_string(full_tank)));
  std::string body = '\n' + element("datamodel", "", data + tree.declarations);
  for (const std::size_t child : tree.states[0].children) body += to_xml(tree, child);
  return scxml(body, attribute("initial", names_of(tree.states[0].initial.targets)));
}

}  // namespace strata::test::model
