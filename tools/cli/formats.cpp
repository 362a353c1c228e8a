#include "formats.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "console.hpp"
#include "strata/paths.hpp"

namespace strata::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string valid_utf8(const std::string& text) {
  return Json::parse(dump(text)).get<std::string>();
}

std::string to_uri(const std::filesystem::path& path) {
  constexpr std::string_view hex = "0123456789ABCDEF";
  const std::string drive = to_utf8(path.root_name());  // "C:", or "//server"
  std::string uri = !path.is_absolute()    ? ""
                    : drive.ends_with(':') ? "file:///" + drive
                    : drive.empty()        ? "file://"
                                           : "file:" + drive;
  for (const char letter : to_utf8(path).substr(path.is_absolute() ? drive.size() : 0)) {
    const auto byte = static_cast<unsigned char>(letter);
    if (std::isalnum(byte) != 0 || std::string_view("/-._~").find(letter) != std::string_view::npos)
      uri += letter;
    else
      uri += {'%', hex[byte >> 4U], hex[byte & 15U]};
  }
  return uri;
}

Json sarif_result(const Diagnostic& found) {
  Json place{{"artifactLocation", {{"uri", to_uri(to_path(found.file))}}}};
  if (found.line != 0) place["region"]["startLine"] = found.line;
  if (found.line != 0 && found.column != 0) place["region"]["startColumn"] = found.column;
  Json result{{"ruleId", found.code},
              {"level", severity_name(found.severity)},
              {"message", {{"text", found.message}}},
              {"locations", Json::array({{{"physicalLocation", place}}})}};
  if (!found.scenario.empty()) result["properties"]["scenario"] = found.scenario;
  return result;
}

void add_test_case(pugi::xml_node suite, const TestResult& result) {
  pugi::xml_node test = suite.append_child("testcase");
  const std::string name = valid_utf8(printable(result.file));
  test.append_attribute("name") = name.c_str();
  test.append_attribute("classname") = "scenarios";
  test.append_attribute("file") = name.c_str();
  test.append_attribute("time") = std::to_string(result.seconds).c_str();
  if (result.diagnostics.empty()) return;

  const auto error =
      std::find_if(result.diagnostics.begin(), result.diagnostics.end(),
                   [](const Diagnostic& one) { return one.severity == Severity::error; });
  const bool passed = error == result.diagnostics.end();
  pugi::xml_node details = test.append_child(passed ? "system-err" : "failure");
  details.text() = valid_utf8(to_string(result.diagnostics)).c_str();
  if (passed) return;
  details.append_attribute("message") = valid_utf8(printable(error->message)).c_str();
  details.append_attribute("type") = error->code.c_str();
}

}  // namespace

std::string to_json_lines(std::span<const Diagnostic> diagnostics) {
  std::string lines;
  for (const Diagnostic& found : diagnostics) {
    Json object{{"file", found.file},     {"line", found.line},
                {"column", found.column}, {"severity", severity_name(found.severity)},
                {"code", found.code},     {"message", found.message}};
    if (!found.scenario.empty()) object["scenario"] = found.scenario;
    lines += dump(object);
  }
  return lines;
}

std::string to_sarif(std::span<const Diagnostic> diagnostics) {
  Json rules = Json::array();
  Json results = Json::array();
  std::set<std::string_view> codes;
  for (const Diagnostic& found : diagnostics) {
    if (codes.insert(found.code).second) rules.push_back({{"id", found.code}});
    results.push_back(sarif_result(found));
  }
  const Json run{
      {"tool", {{"driver", {{"name", "strata"}, {"version", STRATA_VERSION}, {"rules", rules}}}}},
      {"columnKind", "unicodeCodePoints"},
      {"results", results}};
  return dump({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
               {"version", "2.1.0"},
               {"runs", Json::array({run})}},
              2);
}

std::string to_junit(std::span<const TestResult> results) {
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  pugi::xml_node suite = suites.append_child("testsuite");
  std::size_t failures = 0;
  double seconds = 0;
  for (const TestResult& result : results) {
    add_test_case(suite, result);
    failures += result.status == exit_fine ? 0 : 1;
    seconds += result.seconds;
  }
  for (pugi::xml_node totals : {suites, suite}) {
    totals.append_attribute("name") = "strata";
    totals.append_attribute("tests") = results.size();
    totals.append_attribute("failures") = failures;
    totals.append_attribute("errors") = 0;
    totals.append_attribute("time") = std::to_string(seconds).c_str();
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace strata::cli
