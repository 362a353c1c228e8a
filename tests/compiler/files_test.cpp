// Encodings, includes, invoked charts, and what may be read.
#include <filesystem>

#include "base/recode.hpp"
#include "compiler/loading.hpp"
#include "support/files.hpp"

namespace strata::test {
namespace {

template <class Unit>
std::string bytes_of(std::basic_string_view<Unit> text, bool big_endian) {
  std::string bytes;
  for (const char32_t unit : text)
    for (std::size_t at = 0; at < sizeof(Unit); ++at)
      bytes += static_cast<char>(unit >> 8 * (big_endian ? sizeof(Unit) - 1 - at : at));
  return bytes;
}

std::string fragment(const std::string& id, const std::string& body = "") {
  return "<state xmlns='http://www.w3.org/2005/07/scxml' "
         "xmlns:xi='http://www.w3.org/2001/XInclude' id='" +
         id + "'>\n" + body + "</state>";
}

TEST(Encodings, GiveTheSameTextAndPositions) {
  const std::u16string_view utf16 = u"\uFEFF<scxml>\r\n<state id='é😀' colour=''/></scxml>";
  const std::u32string_view utf32 = U"\uFEFF<scxml>\r\n<state id='é😀' colour=''/></scxml>";
  const std::string utf8 = "<scxml>\r\n<state id='é😀' colour=''/></scxml>";
  std::vector<std::string> files{utf8, "\xEF\xBB\xBF" + utf8};
  for (const bool big_endian : {false, true})
    for (const std::size_t mark : {0U, 1U}) {
      files.push_back(bytes_of(utf16.substr(mark), big_endian));
      files.push_back(bytes_of(utf32.substr(mark), big_endian));
    }
  for (const std::string& bytes : files) {
    const Result<Chart> chart = load_text(bytes);
    ASSERT_TRUE(chart) << chart.report();
    EXPECT_EQ(chart->sources()[0].text, utf8);
    EXPECT_THAT(chart.report(), HasSubstr("chart.scxml:2:16: warning: <state> has no attribute"));
  }
}

TEST(Encodings, FollowTheDeclaration) {
  const auto declared = [](const std::string& encoding, const std::string& id) {
    return "<?xml version='1.0' encoding='" + encoding + "'?>" +
           document("<state id='" + id + "'/>");
  };
  EXPECT_TRUE(clean(declared("utf-16", "café")).state("café"));
  EXPECT_TRUE(clean(declared("windows-1251", "plain")).state("plain"));
  EXPECT_THAT(load_text(declared("klingon", "\xC6")).report(), HasSubstr("'klingon'"));
  for (const std::string bad : {"\xE9", "\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\x80"})
    expect_only(Severity::error, declared("UTF-8", "é@" + bad), "bad-encoding", "not valid UTF-8");
  expect_only(Severity::error, declared("UTF-8", std::string("@\0", 2)), "bad-encoding", "control");
  EXPECT_THAT(load_text(std::string("\xFF\xFE<\0\0\xD8<\0", 8)).report(),
              HasSubstr("not valid UTF-16"));
  EXPECT_THAT(load_text(std::string("\xFF\xFE<\0a", 5)).report(), HasSubstr("not valid UTF-16"));
  // The C library of a cross compiler comes without them.
  if (!detail::recode("a", "cp1252")) GTEST_SKIP() << "this system has no code pages";
  EXPECT_TRUE(clean(declared("ISO-8859-1", "caf\xE9")).state("café"));
  EXPECT_TRUE(clean(declared("windows-1251", "\xC6")).state("Ж"));
  EXPECT_TRUE(clean(declared("ISO-8859-1", "\x8Cuf")).state("Œuf"));
  EXPECT_TRUE(clean(declared("GBK", "\xD3\xC2")).state("勇"));
  EXPECT_TRUE(clean(declared("Shift_JIS", "\x95\x5C")).state("表"));
  EXPECT_THAT(load_text(declared("GBK", "\x81")).report(), HasSubstr("[bad-encoding]"));
}

TEST(Includes, BringInXmlAndText) {
  const Chart chart = clean(document(R"(
      <datamodel><data id='n' src='file:n.txt'/></datamodel>
      <script>n = 1; <xi:include href='more.js' parse='text'/></script>
      <xi:include href='a.xml'/>
      <xi:include href='mod.xml'><xi:fallback><state id='Plain'/></xi:fallback></xi:include>)"),
                            with_files({{"n.txt",
                                         "\xEF\xBB\xBF"
                                         "7\r\n"},
                                        {"more.js", "n = n < 2 ? 3 : 4"},
                                        {"a.xml", fragment("A", "<xi:include href='b.xml'/>")},
                                        {"b.xml", fragment("B")}}));
  EXPECT_EQ(show(detail::data_of(chart).variables[0].initial_value, chart), "7");
  EXPECT_EQ(show(detail::data_of(chart).setup.back(), chart), "n = 1; n = (choose (lt n 2) 3 4)");
  EXPECT_EQ(state_of(chart, "B").parent, chart.state("A").index());
  EXPECT_TRUE(chart.state("Plain"));
}

TEST(Includes, ReportInsideTheIncludedFileOnce) {
  const LoadOptions files =
      with_files({{"a.xml", fragment("", "<transition target='Z'/>")}, {"s.js", "\n go()"}});
  const auto twice =
      load_text(document(repeat("<xi:include href='a.xml'/>", 2)), "chart.scxml", files);
  EXPECT_THAT(codes(twice), ElementsAre("unknown-target"));
  EXPECT_THAT(twice.report(), HasSubstr("a.xml:2:21: error"));
  EXPECT_THAT(load_text(document("<script src='s.js'/><state/>"), "chart.scxml", files).report(),
              HasSubstr("s.js:2:2: error"));
}

TEST(Includes, Mistakes) {
  expect_each(document("<state/>%"),
              {
                  {"<xi:include href='@a.xml'/>", "unreadable-reference", "LoadOptions::resolver"},
                  {"@<xi:include/>", "bad-include", "'href'"},
                  {"<xi:include href='a' parse='@json'/>", "bad-include"},
                  {"<xi:include href='a' xpointer='@x'/>", "bad-include", "xpointer"},
                  {"@<xi:fallback/>", "bad-include"},
              });
  const auto cycle = load_text(document("<xi:include href='a'/>"), "chart.scxml",
                               with_files({{"a", fragment("A", "<xi:include href='b'/>")},
                                           {"b", fragment("B", "<xi:include href='a'/>")}}));
  EXPECT_THAT(cycle.report(),
              HasSubstr("b:2:19: error: a file includes itself: a -> b -> a [include-cycle]"));
}

TEST(Invokes, CompileEachChartOnce) {
  const Chart chart = clean(
      document(
          "<state><invoke src='kid'/><invoke src='file:kid'/><invoke type='animation' src='walk'/>"
          "<invoke typeexpr='\"animation\"' src='run'/>"
          "<invoke><content>" +
          document("<final id='Inline'/>") + "</content></invoke></state>"),
      with_files({{"kid", document("<state id='Kid'><invoke src='kid'/></state>")}}));
  const std::vector<Chart> children = chart.children();
  ASSERT_EQ(children.size(), 2U);
  EXPECT_EQ(children[0].children().at(0), children[0]);
  EXPECT_TRUE(children[1].state("Inline"));
  EXPECT_FALSE(chart.state("Inline"));
}

TEST(Invokes, LoadLaterWithoutKeepingTheParentAlive) {
  detail::ChildLoader load_child;
  std::weak_ptr<const detail::ChartData> parent;
  {
    const Chart chart =
        clean(document("<state/>"), with_files({{"kid", document("<state id='Kid'/>")}}));
    load_child = detail::data_of(chart).load_child;
    parent = detail::shared_data_of(chart);
  }
  EXPECT_TRUE(parent.expired());
  EXPECT_TRUE(load_child("file:kid", "")->state("Kid"));
  EXPECT_TRUE(
      load_child("", "<?xml version='1.0' encoding='latin1'?>" + document("<state id='é'/>"))
          ->state("é"));
  EXPECT_THAT(load_child("other", "").report(), HasSubstr("not packed"));
}

TEST(Folders, ReferencesAreRelativeToTheirFile) {
  const TempFolder folder;
  folder.write("größe/my parts/a.xml", fragment("A", "<xi:include href='..\\b.xml'/>"));
  folder.write("größe/b.xml", fragment("B", "<invoke src='./root.scxml'/>"));
  const std::string root = document("<xi:include href='file:my%20parts/a.xml'/>");
  folder.write("größe/root.scxml", root);
  const Result<Chart> chart = load_file(folder.path("größe/./root.scxml"));
  ASSERT_TRUE(chart) << chart.report();
  EXPECT_EQ(chart->children().at(0), *chart);
  EXPECT_EQ(chart->sources()[2].name, folder.path("größe/b.xml"));
  EXPECT_TRUE(clean(root, {folder_resolver(folder.path("größe"))}).state("B"));
}

TEST(Folders, NothingOutsideIsRead) {
  const TempFolder folder;
  const std::string outside = folder.write("charts-private/notes.txt", "1");
  const std::string root = folder.write("charts/root.scxml", "");
  const Resolver resolver = folder_resolver(folder.path("charts"));
  const std::vector<std::pair<std::string, std::string>> refusals{
      {"../charts-private/notes.txt", "lies outside"},
      {"%2e%2e/charts-private/notes.txt", "lies outside"},
      {"../missing.txt", "lies outside"},
      {outside, "lies outside"},
      {"file://" + outside, "lies outside"},
      {"https://charts.invalid/a.scxml", "network"},
      {"file://charts.invalid/a.scxml", "network"},
      {"missing.txt", "no such file"},
      {".", "folder"}};
  for (const auto& [reference, cause] : refusals) {
    const Asset asset = resolver(reference, root);
    EXPECT_THAT(asset.error, HasSubstr(cause)) << reference;
    EXPECT_EQ(asset.bytes, "");
  }
  EXPECT_EQ(folder_resolver(folder.path())("../charts-private/notes.txt", root).bytes, "1");
}

TEST(Folders, NoLinkLeadsOutside) {
  const TempFolder folder;
  const std::string outside = folder.write("charts-private/notes.txt", "1");
  const std::string root = folder.write("charts/root.scxml", "");
  std::error_code error;
  std::filesystem::create_symlink(outside, folder.path("charts/out"), error);
  if (error) GTEST_SKIP() << "this system makes no links: " << error.message();
  std::filesystem::create_symlink(folder.path("charts-private"), folder.path("charts/door"));
  std::filesystem::create_symlink(root, folder.path("charts/alias"));
  const Resolver resolver = folder_resolver(folder.path("charts"));
  for (const char* reference : {"out", "door/notes.txt", "missing/../out"}) {
    const Asset asset = resolver(reference, root);
    EXPECT_THAT(asset.error, HasSubstr("a link leads outside")) << reference;
    EXPECT_EQ(asset.bytes, "");
  }
  EXPECT_EQ(resolver("alias", root).name, root);
}

TEST(Folders, AnUnreadableChartIsOneDiagnostic) {
  const TempFolder folder;
  EXPECT_THAT(codes(load_file(folder.path())), ElementsAre("unreadable-file"));
  EXPECT_EQ(load_file(folder.path("none")).report(),
            folder.path("none") +
                ": error: cannot read the file: there is no such file [unreadable-file]\n");
}

TEST(OthersCharts, LoadUnlessTheyHaveAMistake) {
  const std::filesystem::path shared = STRATA_SHARED_DIR;
  if (!exists(shared / "w3c") || !exists(shared / "real-charts")) GTEST_SKIP() << "no " << shared;
  std::map<std::string, std::string> refused;
  std::size_t loaded = 0;
  for (const char* name : {"w3c", "real-charts"})
    for (const auto& file : std::filesystem::recursive_directory_iterator(shared / name)) {
      if (file.path().extension() != ".scxml") continue;
      const Result<Chart> chart = load_file(file.path().string());
      if (chart)
        ++loaded;
      else
        refused[file.path().filename().string()] = chart.report();
    }
  using testing::Pair;
  EXPECT_GT(loaded, 190U);
  EXPECT_THAT(refused,
              ElementsAre(Pair("example.scxml", HasSubstr("[missing-datamodel]")),
                          Pair("robot.scxml", HasSubstr("no variable 'aprilTagsDetected'")),
                          Pair("test301.scxml", HasSubstr("unreadable-reference"))));
}

TEST(TheReferenceChart, HasNothingToReport) {
  const Result<Chart> chart = load_file(STRATA_SOURCE_DIR "/tests/compiler/reference.scxml");
  EXPECT_TRUE(chart);
  EXPECT_EQ(chart.report(), "");
}

TEST(Includes, FollowXmlBase) {
  const Chart chart =
      clean(document("<state id='S' xml:base='parts/'><xi:include href='a.xml'/></state>"),
            with_files({{"a.xml", fragment("Near")}, {"parts/a.xml", fragment("Far")}}));
  EXPECT_TRUE(chart.state("Far"));
  EXPECT_FALSE(chart.state("Near"));
}

TEST(Includes, AFallbackIsKnownByItsNamespaceAndKeepsItsPrefixes) {
  const Chart chart = clean(document(R"(<xi:include href='mod.xml'>
    <x:fallback xmlns:x='http://www.w3.org/2001/XInclude' xmlns:g='urn:strata:game'>
      <state id='Plain' g:behaviour='Walk'/></x:fallback></xi:include>)"),
                            with_files({}));
  EXPECT_EQ(state_of(chart, "Plain").behaviour, "Walk");
}

TEST(Slips, AreWarnings) {
  const auto warns = [](const char* body, const char* code, const char* words) {
    expect_only(Severity::warning, document(body), code, words);
  };
  warns("<parallel @initial='B'><state id='B'/></parallel>", "ignored-attribute", "'initial'");
  warns("<datamodel><data id='n' @type='int' expr='1'/></datamodel><state/>", "ignored-attribute",
        "'type'");
  warns("<state>@<transition/></state>", "nonstandard", "always enabled");
  warns("@<initial><transition target='B'/></initial><state id='A'/><state id='B'/>", "nonstandard",
        "<initial>");
  warns("<state><transition event='hit@\u00A0land'/></state>", "odd-space", "no-break space");
  warns("<state id='A@\u3000'/>", "odd-space", "ideographic space");
  EXPECT_TRUE(
      clean(document("<state id='A' xmlns:cc='http://www.w3.org/2002/09/ccxml'/>")).state("A"));
}

TEST(Slips, ThatWouldLoseActionsAreErrors) {
  EXPECT_THAT(codes(load_text(document("<initial><transition target='A'><raise "
                                       "event='e'/></transition></initial><state id='A'/>"))),
              testing::Contains("bad-initial"));
}

TEST(DataModels, AChartOfJavaScriptThatNamesNoneGetsOneErrorWithBothCures) {
  const std::string text = R"(<scxml xmlns='http://www.w3.org/2005/07/scxml' version='1.0'>
    <datamodel><data id='bag' expr='[]'/></datamodel>
    <state><onentry><script>bag.push({}); greet()</script></onentry></state></scxml>)";
  const Result<Chart> plain = load_text(text);
  EXPECT_THAT(codes(plain), ElementsAre("missing-datamodel"));
  EXPECT_THAT(plain.report(), HasSubstr("datamodel=\"ecmascript\""));
  EXPECT_THAT(plain.report(), HasSubstr("--datamodel"));
  EXPECT_EQ(clean(text, {.datamodel = "ecmascript"}).data_model(), DataModel::ecmascript);
  EXPECT_EQ(
      clean(document("<state/>", "datamodel='null'"), {.datamodel = "ecmascript"}).data_model(),
      DataModel::null);
}

}  // namespace
}  // namespace strata::test
