#include "compiler/passes/summary.hpp"

#include "compiler/input/load_report.hpp"

namespace strata::detail::inline compiler::inline passes {
namespace {

constexpr std::size_t longest_summary = 200;

// An attribute, or else its `expr` twin.
std::string_view either(const Element& element, std::string_view key) {
  const std::string_view value = element.word(key).text;
  return value.empty() ? element.word(join(key, "expr")).text : value;
}

std::string unless_empty(std::string_view before, std::string_view text) {
  return text.empty() ? std::string() : join(before, text);
}

// Whether the line ends with the head of a statement, whose body is on the next.
bool awaits_body(std::string_view line) {
  const auto ends_with_word = [](std::string_view text, std::string_view word) {
    if (text.ends_with(' ')) text.remove_suffix(1);
    return text == word || text.ends_with(join(' ', word)) || text.ends_with(join('}', word));
  };
  if (!line.ends_with(')')) return ends_with_word(line, "else") || ends_with_word(line, "do");
  std::size_t open = line.size();
  for (int depth = 0; open > 0;) {
    const char letter = line[--open];
    depth += letter == ')' ? 1 : letter == '(' ? -1 : 0;
    if (depth == 0) break;
  }
  const std::string_view before = line.substr(0, open);
  return ends_with_word(before, "if") || ends_with_word(before, "for") ||
         (ends_with_word(before, "while") && !ends_with_word(before, "} while"));
}

// Statements that a line break separates get a semicolon.
std::string summarise_script(std::string_view script) {
  std::string text;
  while (!script.empty() && text.size() <= longest_summary) {
    const std::string_view raw = script.substr(0, script.find_first_of("\r\n"));
    script.remove_prefix(std::min(raw.size() + 1, script.size()));
    const std::string line = one_line(raw);
    if (line.empty() || line.starts_with("//")) continue;
    if (!text.empty()) {
      const bool goes_on =
          std::string_view(";,{([=+-*/&|?:").find(text.back()) != std::string::npos ||
          std::string_view("{})].+-*&|?:").find(line.front()) != std::string::npos ||
          awaits_body(text) || (text.back() == '}' && line.starts_with("else"));
      text += goes_on ? " " : "; ";
    }
    text += line;
  }
  if (text.ends_with(';')) text.pop_back();
  return text;
}

std::string summarise_action(const Element& element) {
  const auto word = [&](std::string_view key) { return element.word(key).text; };
  switch (element.tag) {
    case Tag::script:
      return word("src").empty() ? summarise_script(element.text.str()) : join("run ", word("src"));
    case Tag::raise:
      return join("raise ", word("event"));
    case Tag::assign:
      return join(word("location"), " = ", word("expr").empty() ? "..." : word("expr"));
    case Tag::if_:
      return join("if (", word("cond"), ") { ", summarise_actions(element), " }");
    case Tag::elseif:
      return join("} else if (", word("cond"), ") {");
    case Tag::else_:
      return "} else {";
    case Tag::foreach:
      return join("for (", word("item"), " of ", word("array"), ") { ", summarise_actions(element),
                  " }");
    case Tag::log:
      return join("log", unless_empty(" ", word("label")), unless_empty(" ", word("expr")));
    case Tag::send:
      return join(
          "send ", either(element, "event"), unless_empty(" to ", either(element, "target")),
          unless_empty(" to ", word("game:to")), unless_empty(" after ", either(element, "delay")));
    case Tag::cancel:
      return join("cancel ", either(element, "sendid"));
    default:
      return std::string(element.name.local());
  }
}

std::string summarise_child(const Element& element) {
  const auto word = [&](std::string_view key) { return element.word(key).text; };
  switch (element.tag) {
    case Tag::onentry:
      return unless_empty("entry / ", summarise_actions(element));
    case Tag::onexit:
      return unless_empty("exit / ", summarise_actions(element));
    case Tag::modify:
      return join("modify / ", word("location"), unless_empty(" + ", word("add")),
                  unless_empty(" \xC3\x97 ", word("scale")), unless_empty(" = ", word("set")));
    case Tag::use: {
      std::string line = join("use / ", word("src"));
      for (const Element& param : element.children)
        line += join(", ", param.word("name").text, " = ", param.word("expr").text,
                     param.word("location").text);
      return shorten(line, longest_summary);
    }
    case Tag::invoke:
      for (const std::string_view key : {"src", "id", "type"})
        if (!either(element, key).empty()) return join("invoke / ", either(element, key));
      return "invoke / an inline chart";
    default:
      return {};
  }
}

}  // namespace

std::string summarise_actions(const Element& parent) {
  std::string text;
  for (const Element& child : parent.children) {
    if (text.size() > longest_summary) break;
    const std::string part = summarise_action(child);
    if (part.empty()) continue;
    if (!text.empty()) text += text.ends_with('{') || part.starts_with('}') ? " " : "; ";
    text += part;
  }
  return shorten(one_line(text), longest_summary);
}

std::vector<std::string> summarise_state(const Element& state) {
  std::vector<std::string> lines;
  for (const Element& child : state.children)
    if (const std::string line = summarise_child(child); !line.empty())
      lines.push_back(one_line(line));
  return lines;
}

}  // namespace strata::detail::inline compiler::inline passes
