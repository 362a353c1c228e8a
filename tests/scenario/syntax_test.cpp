// Scenario lines, read and written.
#include <gmock/gmock.h>

#include <random>

#include "strata/scenario.hpp"
#include "support/fixture.hpp"

namespace strata::test {
namespace {

using testing::HasSubstr;

std::string tidied(std::string_view line) { return to_string(value_of(parse_command(line))); }

// "column: message"
std::string mistake_in(std::string_view line) {
  const Result<Command> command = parse_command(line);
  if (command) return "accepted";
  return std::to_string(command.diagnostics()[0].column) + ": " + command.diagnostics()[0].message;
}

TEST(Syntax, ReadsEveryCommand) {
  for (const char* line :
       {"chart player.scxml", "send jump", "send hit damage=3 from=\"left\"", "set hp = -2.5",
        "set can_stand() = true", "when Jump set on_floor = false", "when Jump set f() = 1",
        "step 16ms", "step 0s", "step 16.666667ms", "active Jump Normal", "expect hp == 3",
        "save slot.json", "load slot.json", "reload player.scxml"})
    EXPECT_EQ(tidied(line), line);
}

TEST(Syntax, SpacingIsFree) {
  EXPECT_EQ(tidied("set x=1"), "set x = 1");
  EXPECT_EQ(tidied("\tset\tf ( )=true  "), "set f() = true");
  EXPECT_EQ(tidied("step 250 ms"), "step 250ms");
  EXPECT_EQ(tidied("step .5S#half"), "step 500ms");
  EXPECT_EQ(tidied("send hit damage = 3"), "send hit damage=3");
  EXPECT_EQ(tidied("active A, B,C"), "active A B C");
  EXPECT_EQ(tidied("active\u00A0A\u00A0"), "active A");
  EXPECT_EQ(tidied("step 1s\u00A0"), "step 1s");
}

TEST(Syntax, ValuesKeepTheirTypes) {
  const Command send = value_of(parse_command(
      R"(send e a=3 b=3.5 c=1e3 d=false e=word f="1" g=[1,{"k":"]"}] h=null i=undefined j=nan)"));
  std::vector<Type> types;
  for (const Argument& field : send.arguments) types.push_back(field.value.value().type());
  EXPECT_THAT(types, testing::ElementsAre(Type::integer, Type::real, Type::integer, Type::boolean,
                                          Type::string, Type::string, Type::json, Type::json,
                                          Type::none, Type::string));
  EXPECT_EQ(send.arguments[2].value.value(), Value(1000));
  EXPECT_EQ(send.arguments[6].value.value().text(), R"([1,{"k":"]"}])");
  EXPECT_EQ(tidied("send e a=NaN b=-Infinity c=+1e-7"), "send e a=NaN b=-Infinity c=1e-7");
}

TEST(Syntax, AHashInsideQuotesStartsNoComment) {
  EXPECT_EQ(tidied("set name = 'a # b' # comment"), R"(set name = "a # b")");
  EXPECT_EQ(tidied(R"(expect name == 'it\'s #1' # isn't)"), R"(expect name == 'it\'s #1')");
  EXPECT_EQ(value_of(parse_command("  # nothing")).kind, CommandKind::none);
}

TEST(Syntax, StringsTakeEscapes) {
  const Command set = value_of(parse_command(R"(set s = 'say "\u00e9"\n\'\\')"));
  EXPECT_EQ(set.value.value().text(), "say \"é\"\n'\\");
}

TEST(Syntax, APathRunsToTheEndOfTheLine) {
  EXPECT_EQ(value_of(parse_command("chart Bob's charts/é.scxml  # it")).subject,
            "Bob's charts/é.scxml");
  EXPECT_EQ(value_of(parse_command("save 'slot #1'")).subject, "slot #1");
}

TEST(Syntax, AMistakeGetsItsColumnAndASuggestion) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"  sned jump", "3: no command 'sned'; did you mean 'send'?"},
      {"Send jump", "1: no command 'Send'; did you mean 'send'?"},
      {"<scxml>", "1: no command '<scxml>'; this looks like a chart"},
      {"send", "5: expected more after 'send', as in `send hit damage=3`"},
      {"send é 3", "9: expected '=' and a value after '3'"},
      {"send hit a=1 =3", "14: expected the name of a field"},
      {"send hit a=1, b=2", "13: unexpected ','"},
      {"send hit a=1 a=2", "14: field 'a' is given twice"},
      {"set x = 1,5", "9: '1,5' is not a number; did you mean '1.5'?"},
      {"set x = a+b", "9: 'a+b' is not a value; write a number"},
      {"set x = “a”", "9: this is a typographic quote"},
      {"set x = 1 2", "11: expected the end of the line"},
      {"set x =", "8: expected a value"},
      {"set x = 'a", "9: the string has no closing '"},
      {R"(set x = "\q")", "9: the string has a wrong escape"},
      {"set x = {a: 1}", "9: this is not JSON"},
      {R"(set x = ["a)", "9: this is not JSON"},
      {"set f(1) = 2", "7: expected ')'"},
      {"when Jump send x", "11: expected a state and 'set'"},
      {"when", "5: expected a state and 'set'"},
      {"step 16", "6: '16' is not a duration; did you mean '16s'?"},
      {"step 0,5s", "6: '0,5s' is not a duration; did you mean '0.5s'?"},
      {"step -1s", "6: '-1s' is not a duration; time cannot go back"},
      {"send caf\xE9", "1: this line is not UTF-8"}};
  for (const auto& [line, mistake] : cases)
    EXPECT_THAT(mistake_in(line), testing::StartsWith(mistake)) << line;
  EXPECT_THAT(mistake_in("set x = " + std::string(100'000, '[')), HasSubstr("nested deeper"));
  EXPECT_EQ(mistake_in("send go # caf\xE9"), "accepted");
}

TEST(Syntax, AnyNameStringOrDurationSurvivesFormatting) {
  const std::vector<std::string> pieces{"a", "7", " ", "#",  "\"", "'", "\\", "=",      "(",
                                        ",", "é", "[", "\n", "\t", "à", "\1", "\u00A0", "true"};
  std::mt19937_64 random(1);
  const auto text = [&] {
    std::string made;
    do made += pieces[random() % pieces.size()];
    while (random() % 3 != 0);
    return made;
  };
  for (int round = 0; round < 500; ++round) {
    const Command send{
        .kind = CommandKind::send, .subject = text(), .arguments = {{text(), Value(text())}}};
    const Command read = value_of(parse_command(to_string(send)));
    EXPECT_EQ(read.subject, send.subject);
    EXPECT_EQ(read.arguments.at(0).name, send.arguments[0].name);
    EXPECT_EQ(read.arguments.at(0).value.value(), send.arguments[0].value.value());

    const auto nanoseconds = static_cast<std::int64_t>(random() >> (16 + random() % 48));
    const Command step{.kind = CommandKind::step,
                       .duration = Duration::from_nanoseconds(nanoseconds)};
    EXPECT_EQ(value_of(parse_command(to_string(step))).duration.nanoseconds(), nanoseconds);
  }
}

TEST(Syntax, JsonIsAlwaysValid) {
  EXPECT_EQ(to_json(Value()), "null");
  EXPECT_EQ(to_json(std::numeric_limits<double>::infinity()), "null");
  EXPECT_EQ(to_json("a\xFF\n"), "\"a\uFFFD\\n\"");
  EXPECT_EQ(to_json(Value(Type::json, "[1,\n2]")), "[1,2]");
  EXPECT_EQ(to_json(Value(Type::json, "[1,")), R"("[1,")");
}

// "line:command" for each command, read `chunk` bytes at a time.
std::string read_in_chunks(std::string_view text, std::size_t chunk) {
  ScenarioReader reader("a.scenario", [&] {
    const std::string_view part = text.substr(0, chunk);
    text.remove_prefix(part.size());
    return part;
  });
  std::string lines;
  while (const auto command = reader.next())
    lines += *command ? std::to_string((*command)->line) + ':' + to_string(**command) + ' '
                      : command->report();
  return lines;
}

TEST(Reader, TakesAnyLineEndAndAByteOrderMark) {
  for (const std::size_t chunk : {1U, 2U, 5U, 100U})
    EXPECT_EQ(read_in_chunks("\uFEFFsend a\r\n\r\n# note\rsend b\n\nsend c", chunk),
              "1:send a 4:send b 6:send c ");
}

TEST(Reader, ReadsUtf16ByItsByteOrderMark) {
  using namespace std::string_view_literals;
  for (const std::string_view text :
       {"\xFF\xFE\r\0\n\0s\0e\0n\0d\0 \0\xE9\0"sv, "\xFE\xFF\0\r\0\n\0s\0e\0n\0d\0 \0\xE9"sv})
    for (const std::size_t chunk : {1U, 3U, 100U})
      EXPECT_EQ(read_in_chunks(text, chunk), "2:send é ");
  EXPECT_EQ(read_in_chunks("s\0\n\0e\0\n\0"sv, 100),
            "a.scenario:1:1: error: the scenario is not text, or is UTF-16 without a byte order "
            "mark; save it as UTF-8 [scenario-encoding]\n");
}

TEST(Reader, RefusesAnEndlessLine) {
  const std::string part(std::size_t{1} << 16, 'x');
  ScenarioReader reader("a.scenario", [&] { return std::string_view(part); });
  EXPECT_THAT(reader.next().value().report(), HasSubstr("longer than the limit of 4 MiB"));
  EXPECT_FALSE(reader.next());
}

TEST(Reader, ParsingAWholeScenarioFindsEveryMistake) {
  EXPECT_EQ(value_of(parse_scenario("send a\n\n# note\nstep 1s\n")).size(), 2U);
  const auto broken = parse_scenario("sned a\nsend b\nstep\n", "a.scenario");
  ASSERT_EQ(broken.diagnostics().size(), 2U);
  EXPECT_EQ(broken.diagnostics()[1].line, 3U);
}

}  // namespace
}  // namespace strata::test
