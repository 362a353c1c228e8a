#include "compiler/xml/grammar.hpp"

#include <algorithm>
#include <array>

#include "base/assert.hpp"

namespace strata::detail::inline compiler::inline xml {
namespace {

using enum Tag;
using Tags = std::uint64_t;
using WordList = std::vector<std::string_view>;

template <class... Members>
constexpr Tags tags(Members... members) {
  return (Tags{0} | ... | (Tags{1} << static_cast<unsigned>(members)));
}

constexpr Tags action_tags = tags(script, raise, if_, foreach, log, assign, send, cancel);
constexpr Tags in_any_state = tags(onentry, onexit, modify);
constexpr Tags in_parallel =
    in_any_state | tags(transition, state, parallel, history, datamodel, invoke);
constexpr Tags at_most_once = tags(initial, donedata, content, finalize, else_, use);
constexpr Tags holds_values = tags(data, assign, content);

/// The attributes are separated by spaces. Those joined by '|' exclude each other, and one of
/// those that follow a '!' is required.
struct Rule {
  std::string_view name;
  std::string_view attributes;
  Tags children = 0;
};

// In the order of Tag.
constexpr std::array<Rule, static_cast<std::size_t>(unknown)> rules{{
    {"scxml", "initial name version datamodel binding",
     tags(state, parallel, final, datamodel, script, invariant, initial)},
    {"state", "id initial game:behaviour", in_parallel | tags(initial, final, use)},
    {"parallel", "id game:behaviour", in_parallel},
    {"final", "id game:behaviour", in_any_state | tags(donedata)},
    {"history", "id type game:timers", tags(transition)},
    {"initial", "", tags(transition)},
    {"transition",
     "event cond target type game:after|game:afterexpr|game:every|game:everyexpr "
     "game:cooldown|game:cooldownexpr game:weight game:consume",
     action_tags},
    {"onentry", "", action_tags},
    {"onexit", "", action_tags},
    {"datamodel", "", tags(data, event, function, enum_)},
    {"data", "!id expr|src game:type game:kind"},
    {"donedata", "", tags(content, param)},
    {"content", "expr"},
    {"param", "!name !expr|location"},
    {"invoke", "type|typeexpr src|srcexpr id|idlocation namelist autoforward",
     tags(content, param, finalize)},
    {"finalize", "", action_tags},
    {"script", "src"},
    {"raise", "!event"},
    {"if", "!cond", action_tags | tags(elseif, else_)},
    {"elseif", "!cond"},
    {"else", ""},
    {"foreach", "!array !item index", action_tags},
    {"log", "label expr"},
    {"assign", "!location expr"},
    {"send",
     "event|eventexpr target|targetexpr|game:to type|typeexpr id|idlocation delay|delayexpr "
     "namelist",
     tags(content, param)},
    {"cancel", "!sendid|sendidexpr"},
    {"event", "!name params buffer game:kind"},
    {"function", "!name params returns"},
    {"modify", "!location scale add set"},
    {"invariant", "!cond"},
    {"enum", "!name !values"},
    {"use", "!src", tags(param)},
}};

// Wrong names that people guess for an attribute, and the right ones.
constexpr std::array<std::pair<std::string_view, std::string_view>, 18> synonyms{{
    {"condition", "cond"},
    {"guard", "cond"},
    {"if", "cond"},
    {"when", "cond"},
    {"expr", "cond"},
    {"to", "target"},
    {"next", "target"},
    {"on", "event"},
    {"trigger", "event"},
    {"name", "event"},
    {"value", "expr"},
    {"expression", "expr"},
    {"delay", "game:after"},
    {"timeout", "game:after"},
    {"interval", "game:every"},
    {"after", "delay"},
    {"initialstate", "initial"},
    {"return", "returns"},
}};

// The attributes that hold a name, or a list of names.
constexpr auto naming = std::to_array<std::string_view>(
    {"id", "event", "target", "initial", "name", "namelist", "location", "sendid", "values",
     "params", "behaviour", "ignore", "type", "src"});

constexpr auto odd_spaces = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"\xC2\xA0", "a no-break space (U+00A0)"},
    {"\xE2\x80\x82", "an en space (U+2002)"},
    {"\xE2\x80\x83", "an em space (U+2003)"},
    {"\xE2\x80\x89", "a thin space (U+2009)"},
    {"\xE2\x80\x8B", "a zero-width space (U+200B)"},
    {"\xE2\x80\xAF", "a narrow no-break space (U+202F)"},
    {"\xE3\x80\x80", "an ideographic space (U+3000)"},
    {"\xEF\xBB\xBF", "a zero-width no-break space (U+FEFF)"},
});

const Rule& rule_of(Tag tag) { return rules[static_cast<std::size_t>(tag)]; }
bool among(Tag tag, Tags set) { return (tags(tag) & set) != 0; }

WordList split(std::string_view text, std::string_view separators) {
  WordList parts;
  while (!text.empty()) {
    const std::string_view part = text.substr(0, text.find_first_of(separators));
    if (!part.empty()) parts.push_back(part);
    text.remove_prefix(std::min(part.size() + 1, text.size()));
  }
  return parts;
}

std::string usual_name(Tag tag) { return join(tag >= event ? "game:" : "", rule_of(tag).name); }

/// A Rule's attributes, taken apart.
struct AttributeRules {
  struct Choice {
    WordList keys;
    bool required = false;
  };
  WordList keys;
  std::vector<Choice> choices;

  explicit AttributeRules(const Rule& rule) : keys(split(rule.attributes, " |!")) {
    keys.emplace_back("game:ignore");
    for (const std::string_view group : split(rule.attributes, " "))
      if (group.find_first_of("|!") != std::string_view::npos)
        choices.push_back({split(group, "|!"), group.starts_with('!')});
  }
  bool has(std::string_view key) const {
    return std::find(keys.begin(), keys.end(), key) != keys.end();
  }
};

class GrammarChecker {
 public:
  GrammarChecker(LoadReport& report, std::vector<Silence>& silences)
      : report_(report), silences_(silences), attributes_(rules.begin(), rules.end()) {}

  void check(const Element& element) {
    STRATA_ASSERT(element.tag < unknown);
    const AttributeRules& known = attributes_[static_cast<std::size_t>(element.tag)];
    for (const Attribute& attribute : element.attributes)
      check_attribute(element, attribute, known);
    for (const AttributeRules::Choice& choice : known.choices) check_choice(element, choice);
    if (among(element.tag, holds_values | tags(script))) check_one_value(element);
    if (among(element.tag, holds_values)) return;
    if (element.tag != script && !element.text.blank())
      report_.warning(
          element.text.place(), "stray-text",
          join("text in ", element.label(), " is ignored",
               among(script, rule_of(element.tag).children) ? "; put statements in a <script>"
                                                            : ""));
    Tags seen = 0;
    for (const Element& child : element.children) {
      check_child(element, child, seen);
      seen |= tags(child.tag);
    }
  }

  void note_silences(const Element& element) {
    const Text* codes = element.find("game:ignore");
    if (codes == nullptr) return;
    for (const std::string_view code : split(codes->str(), " ,"))
      if (report_.spend(element.place))
        silences_.push_back({element.place, element.start_tag_end, std::string(code)});
  }

  void warn_of_no_namespace(const Element& element) {
    report_.warning(element.place, "missing-xmlns",
                    join(element.label(), " has no namespace, so other tools will not know it; ",
                         "add xmlns=\"", scxml_namespace, "\""));
  }

 private:
  void check_child(const Element& parent, const Element& child, Tags seen) {
    note_silences(child);
    if (child.tag == foreign) return;
    if (child.tag == unknown) return report_unknown(child);
    if (child.name.xml_namespace.empty() && !parent.name.xml_namespace.empty())
      warn_of_no_namespace(child);
    if (child.tag == initial && parent.tag == scxml)
      report_.warning(child.place, "nonstandard",
                      "SCXML 1.0 allows <initial> only in a <state>, so other tools may refuse it "
                      "here; use the attribute 'initial'");
    if (!among(child.tag, rule_of(parent.tag).children))
      report_.error(
          child.place, "illegal-nesting",
          join(child.label(), " cannot stand in ", parent.label(), "; ", home_of(child.tag)));
    else if (among(child.tag, seen & at_most_once))
      report_.error(child.place, "illegal-nesting",
                    join(parent.label(), " can have only one ", child.label()));
    else if (child.tag == elseif && among(else_, seen))
      report_.error(child.place, "illegal-nesting", "<elseif> cannot follow <else>");
    check(child);
  }

  static std::string home_of(Tag tag) {
    if (tag == scxml) return "a chart within a chart belongs in the <content> of an <invoke>";
    std::vector<std::string> homes;
    for (const Rule& rule : rules)
      if (among(tag, rule.children) && (tag != initial || rule.name != "scxml"))
        homes.push_back(join("<", rule.name, ">"));
    std::string text = "it belongs in " + homes.front();
    for (std::size_t index = 1; index < homes.size(); ++index)
      text += join(index + 1 == homes.size() ? " or " : ", ", homes[index]);
    return text;
  }

  void report_unknown(const Element& element) {
    const std::string_view local = element.name.local();
    std::vector<std::string> names;
    std::string hint;
    for (std::size_t index = 0; index < rules.size(); ++index) {
      names.push_back(usual_name(static_cast<Tag>(index)));
      if (rules[index].name == local) hint = join("; did you mean '", names.back(), "'?");
    }
    const bool of_game = element.name.xml_namespace == game_namespace;
    if (hint.empty())
      hint = report_.suggest(join(of_game ? "game:" : "", local),
                             WordList(names.begin(), names.end()));
    report_.error(element.place, "unknown-element",
                  join("unknown element ", element.label(), hint));
  }

  void check_attribute(const Element& element, const Attribute& attribute,
                       const AttributeRules& known) {
    const Name& name = attribute.name;
    const bool plain = name.xml_namespace.empty();
    if (plain || name.xml_namespace == game_namespace) check_spaces(attribute);
    if (name.declares_namespace() ||
        (!plain && name.xml_namespace != game_namespace && name.xml_namespace != scxml_namespace) ||
        std::any_of(known.keys.begin(), known.keys.end(),
                    [&](std::string_view key) { return attribute.is(key); }))
      return;
    const std::string hint = attribute_hint(name.local(), known);
    const std::string message = join(element.label(), " has no attribute ", quote(name.written));
    // Ignoring one of these would make the chart do something else than it says.
    const bool matters = attribute.is("cond") || attribute.is("event") || attribute.is("target") ||
                         attribute.is("initial") || attribute.is("delay") || attribute.is("src");
    // Other tools write these, and the chart means the same without them.
    const bool is_harmless = (element.tag == data && attribute.is("type")) ||
                             (element.tag == parallel && attribute.is("initial"));
    if (is_harmless || (plain && hint.empty() && (!matters || attribute.value.blank())))
      report_.warning(attribute.place, "ignored-attribute",
                      join(message, ", so it is ignored", hint));
    else
      report_.error(attribute.place, "unknown-attribute", message + hint);
  }

  // These look like a space or like nothing, and yet are part of a name.
  void check_spaces(const Attribute& attribute) {
    const std::string_view text = attribute.value.str();
    if (std::none_of(text.begin(), text.end(), [](unsigned char byte) { return byte >= 0x80; }) ||
        std::find(naming.begin(), naming.end(), attribute.name.local()) == naming.end())
      return;
    for (const auto& [bytes, what] : odd_spaces)
      if (const std::size_t at = text.find(bytes); at != std::string_view::npos)
        report_.warning(attribute.value.place_at(at), "odd-space",
                        join(what,
                             " stands here, and counts as part of a name; type a plain space, "
                             "or delete it"));
  }

  std::string attribute_hint(std::string_view local, const AttributeRules& known) {
    const auto propose = [](std::string_view key) { return join("; did you mean '", key, "'?"); };
    const std::string prefixed = join("game:", local);
    if (known.has(local)) return propose(local);
    if (known.has(prefixed)) return propose(prefixed);
    for (const auto& [written, meant] : synonyms)
      if (written == local && known.has(meant)) return propose(meant);
    for (const std::string_view key : known.keys) {
      const std::array bare{key.substr(key.find(':') + 1)};
      if (!report_.suggest(local, bare).empty()) return propose(key);
    }
    return {};
  }

  void check_choice(const Element& element, const AttributeRules::Choice& choice) {
    const std::string_view first = choice.keys.front();
    const std::string_view last = choice.keys.back();
    std::string_view chosen;
    for (const std::string_view key : choice.keys) {
      if (element.filled(key) == nullptr) continue;
      if (!chosen.empty())
        report_.error(element.word(key).place, "conflicting-attributes",
                      join(element.label(), " takes '", chosen, "' or '", key, "', not both"));
      chosen = key;
    }
    if (choice.required && element.find(first) == nullptr && element.find(last) == nullptr)
      report_.error(
          element.place, "missing-attribute",
          join(element.label(), " needs '", first, first == last ? "" : join("' or '", last), "'"));
  }

  void check_one_value(const Element& element) {
    for (const std::string_view key : {"expr", "src"})
      if (element.filled(key) != nullptr && element.has_content())
        report_.error(element.word(key).place, "conflicting-attributes",
                      join(element.label(), " takes '", key, "' or content, not both"));
  }

  LoadReport& report_;
  std::vector<Silence>& silences_;
  std::vector<AttributeRules> attributes_;  // in the order of Tag
};

}  // namespace

Tag tag_of(const Name& name) {
  const bool of_game = name.xml_namespace == game_namespace;
  if (!of_game && !name.xml_namespace.empty() && name.xml_namespace != scxml_namespace)
    return foreign;
  const std::string_view local = name.local();
  for (std::size_t index = 0; index < rules.size(); ++index) {
    const auto tag = static_cast<Tag>(index);
    if (rules[index].name == local && of_game == (tag >= event)) return tag;
  }
  return unknown;
}

void check_grammar(const Element& root, LoadReport& report, std::vector<Silence>& silences) {
  GrammarChecker checker(report, silences);
  checker.note_silences(root);
  if (root.name.xml_namespace.empty()) checker.warn_of_no_namespace(root);
  checker.check(root);
}

}  // namespace strata::detail::inline compiler::inline xml
