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

Type read_type(Word name, const ChartData& chart, LoadReport& report) {
  for (const Type type : {Type::boolean, Type::integer, Type::real, Type::string, Type::handle})
    if (name.text == type_name(type)) return type;
  for (const Type type : {Type::vec2, Type::vec3}) {
    if (name.text != type_name(type)) continue;
    if (chart.model < DataModel::ecmascript) return type;
    report.error(name.place, "needs-game-datamodel",
                 "vectors need datamodel=\"game\"; declare a float for each part instead");
    return Type::any;
  }
  std::vector<std::string_view> enums;
  for (const EnumInfo& info : chart.enums) {
    if (name.text == info.name) return enum_type(enums.size());
    enums.push_back(info.name);
  }
  const std::string hint = report.suggest(name.text, enums);
  report.error(
      name.place, "unknown-type",
      join("no type ", quote(name.text),
           hint.empty()
               ? "; the types are bool, int, float, string, handle, vec2, vec3 and each game:enum"
               : hint));
  return Type::any;
}

Ownership read_kind(const Element& element, LoadReport& report) {
  if (element.filled("game:kind") == nullptr) return Ownership::open;
  if (element.tag != Tag::data)
    return read_choice(element, "game:kind", {"private"}, report), Ownership::private_;
  return static_cast<Ownership>(
      1 + read_choice(element, "game:kind", {"constant", "private", "shared"}, report));
}

std::vector<Parameter> read_parameters(const Element& element, const ChartData& chart,
                                       LoadReport& report) {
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
    const auto add = [&](std::string full, Type its_type) {
      if (names.find(full) != no_index)
        report.error(place, "bad-declaration", join("two parameters are called ", quote(full)));
      names.add(full);
      if (dimensions(its_type) == 0) parameters.push_back({std::move(full), its_type});
    };
    const Type whole = read_type({type.text, text->place_at(type.offset)}, chart, report);
    add(std::string(name.text), whole);
    for (std::size_t axis = 0; axis < dimensions(whole); ++axis)
      add(part_name(name.text, axis), Type::real);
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
