#include <filesystem>
#include <set>
#include <sstream>

#include "chart_output.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "files.hpp"
#include "identifiers.hpp"
#include "strata/paths.hpp"

namespace strata::cli {
namespace {

/// The ids of one kind.
struct Section {
  std::string_view kind;
  std::string_view type;
  std::vector<Index> indices;
  std::vector<std::string_view> names;
  std::set<std::string_view> known;

  /// An id serves every chart that has its name.
  void add(Index index, std::string_view name) {
    if (!known.insert(name).second) return;
    indices.push_back(index);
    names.push_back(name);
  }
};

/// The name of a state without an id, such as "_state3", passes to another when the chart changes.
bool is_made_up(std::string_view name) {
  name.remove_prefix(name.rfind('/') + 1);  // that of its game:use
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  return stem != name &&
         (stem == "_state" || stem == "_parallel" || stem == "_final" || stem == "_history");
}

std::vector<Section> sections_of(const Chart& root) {
  Section states{"state", "StateId"};
  Section events{"event", "EventId"};
  Section variables{"variable", "VariableId"};
  for (const Chart& chart : root.family()) {
    for (Index index = 1; index < chart.state_count(); ++index)
      if (const std::string& name = chart.state_info(index).name; !is_made_up(name))
        states.add(index, name);
    for (Index index = 1; index < chart.event_count(); ++index)
      events.add(index, chart.event_info(index).name);
    for (Index index = 0; index < chart.variable_count(); ++index)
      variables.add(index, chart.variable_info(index).name);
  }
  return {states, events, variables};
}

/// Enums of one name, in charts that invoke each other, become one with all their values.
std::vector<EnumInfo> enums_of(const Chart& root) {
  std::vector<EnumInfo> all;
  for (const Chart& chart : root.family())
    for (const EnumInfo& info : chart.enums()) {
      auto known = std::find_if(all.begin(), all.end(),
                                [&](const EnumInfo& one) { return one.name == info.name; });
      if (known == all.end()) known = all.insert(known, {info.name});
      for (const std::string& value : info.values)
        if (std::find(known->values.begin(), known->values.end(), value) == known->values.end())
          known->values.push_back(value);
    }
  return all;
}

/// In ASCII, so that it means the same bytes whatever encoding the compiler assumes.
std::string literal(std::string_view text) {
  std::string result = "\"";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\' || byte == '?') {
      result += '\\';
      for (const int shift : {6, 3, 0}) result += static_cast<char>('0' + (byte >> shift & 7));
    } else {
      result += letter;
    }
  }
  return result + '"';
}

/// Each is numbered from 0, as the manifest tells the engine.
void write_enums(const std::vector<EnumInfo>& enums, std::ostream& out) {
  std::vector<std::string_view> names;
  names.reserve(enums.size());
  for (const EnumInfo& info : enums) names.push_back(info.name);
  const std::vector<std::string> identifiers = identifiers_for(names);
  out << "\ninline namespace enums {\n";
  for (std::size_t at = 0; at < names.size(); ++at) {
    const std::vector<std::string>& values = enums[at].values;
    out << "enum class " << identifiers[at] << " {\n";
    for (const std::string& value :
         identifiers_for(std::vector<std::string_view>(values.begin(), values.end())))
      out << "  " << value << ",\n";
    out << "};\n";
  }
  out << "}  // namespace enums\n\nnamespace value_names {\n";
  for (std::size_t at = 0; at < names.size(); ++at) {
    out << "inline constexpr ::std::string_view " << identifiers[at] << "[]{\n";
    for (const std::string& value : enums[at].values) out << "    " << literal(value) << ",\n";
    out << "};\n";
  }
  out << "}  // namespace value_names\n\ninline constexpr ::strata::ManifestEnum enum_names[]{\n";
  for (std::size_t at = 0; at < names.size(); ++at)
    out << "    {" << literal(names[at]) << ", value_names::" << identifiers[at] << "},\n";
  out << "};\n";
}

std::string header_text(const Chart& chart, std::string_view file, std::string_view name_space) {
  const std::vector<Section> sections = sections_of(chart);
  std::ostringstream out;
  out << "// Written by `strata header` from " << literal(file) << ". Do not edit.\n"
      << "#pragma once\n\n#include <array>\n#include <string_view>\n\n"
      << "#include <strata/id.hpp>\n#include <strata/program.hpp>\n\n"
      << "namespace " << name_space << " {\n";
  for (const Section& section : sections) {
    const std::vector<std::string> identifiers = identifiers_for(section.names);
    out << "\nnamespace " << section.kind << " {\n";
    for (std::size_t row = 0; row < identifiers.size(); ++row)
      out << "inline constexpr ::strata::" << section.type << ' ' << identifiers[row] << '{'
          << section.indices[row] << ", " << literal(section.names[row]) << "};\n";
    out << "}  // namespace " << section.kind << '\n';
  }
  for (const Section& section : sections) {
    out << "\ninline constexpr ::std::array<::std::string_view, " << section.names.size() << "> "
        << section.kind << "_names{\n";
    for (const std::string_view name : section.names) out << "    " << literal(name) << ",\n";
    out << "};\n";
  }
  const std::vector<EnumInfo> enums = enums_of(chart);
  if (!enums.empty()) write_enums(enums, out);
  out << "\n/// Pass it as LinkOptions::manifest, and link reports each name that the chart has "
         "lost.\n"
      << "inline constexpr ::strata::Manifest manifest{state_names, event_names, variable_names, "
      << (enums.empty() ? "{}" : "enum_names") << "};\n"
      << "\n}  // namespace " << name_space << '\n';
  return out.str();
}

std::string make_escaped(const std::string& path) {
  std::string result;
  for (const char letter : to_utf8(std::filesystem::absolute(to_path(path)))) {
    if (letter == ' ' || letter == '#') result += '\\';
    if (letter == '$') result += '$';
    result += letter;
  }
  return result;
}

std::string depfile_text(const Chart& chart, const std::string& header) {
  std::string rule = make_escaped(header) + ':';
  for (const Source& source : chart.sources())
    if (source.use.empty()) rule += ' ' + make_escaped(source.name);
  return rule + '\n';
}

}  // namespace

int header(const HeaderOptions& options) {
  const std::filesystem::path file = to_path(options.chart);
  const std::string name_space = options.name_space.empty()
                                     ? identifier_for(to_utf8(file.stem()) + "_chart")
                                     : options.name_space;
  if (!is_namespace_name(name_space))
    return refuse("'" + name_space + "' cannot name a C++ namespace");
  if (!options.depfile.empty() && options.output.empty()) return refuse("--depfile needs -o FILE");

  const auto [chart, status] = open_chart(options.chart, load_options(options.loading));
  if (!chart) return status;
  if (!options.depfile.empty()) {
    const int written =
        write_made_from(*chart, options.depfile, depfile_text(*chart, options.output));
    if (written != exit_fine) return written;
  }
  const std::string text = header_text(*chart, file.filename().string(), name_space);
  // An untouched header makes nothing recompile.
  if (file_holds(options.output, text)) return exit_fine;
  return write_made_from(*chart, options.output, text);
}

}  // namespace strata::cli
