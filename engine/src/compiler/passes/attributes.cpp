#include "compiler/passes/attributes.hpp"

#include <algorithm>
#include <array>

#include "compiler/expr/lexer.hpp"

namespace strata::detail::inline compiler::inline passes {

std::vector<Word> read_words(const Element& element, std::string_view key, LoadReport& report) {
  std::vector<Word> words;
  const Text* list = element.find(key);
  for (std::size_t offset = 0; list != nullptr;) {
    const Word word = list->next_word(offset);
    if (word.text.empty() || !report.spend(word.place)) break;
    words.push_back(word);
  }
  return words;
}

std::size_t read_choice(const Element& element, std::string_view key,
                        std::initializer_list<std::string_view> choices, LoadReport& report) {
  const Word value = element.word(key);
  if (value.text.empty()) return 0;
  const auto* const found = std::find(choices.begin(), choices.end(), value.text);
  if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
  std::string listed;
  for (const std::string_view choice : choices)
    listed += join(listed.empty() ? "" : " or ", quote(choice));
  report.error(value.place, "bad-value",
               join("'", key, "' must be ", listed, ", not ", quote(value.text),
                    report.suggest(value.text, choices)));
  return 0;
}

bool read_flag(const Element& element, std::string_view key, LoadReport& report) {
  return read_choice(element, key, {"false", "true"}, report) == 1;
}

Duration read_duration(const Element& element, std::string_view key, LoadReport& report) {
  const Word value = element.word(key);
  if (value.text.empty()) return {};
  if (const std::optional<Duration> duration = parse_duration(value.text)) return *duration;
  std::string with_point(value.text);
  std::replace(with_point.begin(), with_point.end(), ',', '.');
  std::string hint = "; write a time from 0 to 146 years, such as '250ms' or '1.5s'";
  if (parse_duration(with_point))
    hint = join("; did you mean ", quote(with_point), "?");
  else if (parse_duration(with_point + "s") && value.text.back() <= '9')
    hint = join("; it needs a unit, as in ", quote(with_point + "ms"), " or ",
                quote(with_point + "s"));
  else if (is_identifier(value.text) && key != "buffer")
    hint = join("; for an expression, use '", key, "expr'");
  report.error(value.place, "bad-duration", join(quote(value.text), " is not a duration", hint));
  return {};
}

Type read_type(Word name, LoadReport& report) {
  for (const Type type : {Type::boolean, Type::integer, Type::real, Type::string})
    if (name.text == type_name(type)) return type;
  report.error(name.place, "unknown-type",
               join("no type ", quote(name.text), "; the types are bool, int, float and string"));
  return Type::any;
}

std::vector<Parameter> read_parameters(const Element& element, LoadReport& report) {
  std::vector<Parameter> parameters;
  const Text* text = element.find("params");
  if (text == nullptr) return parameters;
  NameTable names;
  Lexer lexer(text->str());
  for (Token name = lexer.next(); name.kind != TokenKind::end; name = lexer.next()) {
    if (name.is(",")) continue;
    const Place place = text->place_at(name.offset);
    const bool has_colon = lexer.next().is(":");
    const Token type = lexer.next();
    if (name.kind != TokenKind::name || !has_colon || type.text.empty()) {
      report.error(place, "bad-declaration",
                   "write each parameter as name:type, as in params=\"damage:int, source:string\"");
      break;
    }
    if (!report.spend(place) || !check_name({name.text, place}, "a parameter", report)) break;
    if (names.find(name.text) != no_index)
      report.error(place, "bad-declaration", join("two parameters are called ", quote(name.text)));
    names.add(name.text);
    parameters.push_back(
        {std::string(name.text), read_type({type.text, text->place_at(type.offset)}, report)});
  }
  return parameters;
}

bool check_name(Word name, std::string_view what, LoadReport& report) {
  if (name.text.size() > limits::name_bytes) {
    report.halt(name.place, limits::name_bytes, "bytes in a name");
    return false;
  }
  if (!name.text.empty() && std::none_of(name.text.begin(), name.text.end(), is_xml_space))
    return true;
  report.error(name.place, "bad-name",
               join("the name of ", what, " must be one word, not ", quote(name.text)));
  return false;
}

}  // namespace strata::detail::inline compiler::inline passes
