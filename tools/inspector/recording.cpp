#include "inspector/recording.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "strata/recorder.hpp"

namespace strata::inspector {
namespace {

using nlohmann::json;

struct Unreadable : std::runtime_error {
  explicit Unreadable(const std::string& message, const char* its_code = "damaged-recording")
      : std::runtime_error(message), code(its_code) {}
  const char* code;
};

Unreadable foreign() { return Unreadable("this is not a Strata recording", "not-a-recording"); }

const std::string& text_of(const json& value) { return value.get_ref<const std::string&>(); }

/// A member of this type. One that is absent reads as empty.
template <class T>
const T& member(const json& object, const char* name) {
  static const T absent;
  const auto found = object.find(name);
  return found == object.end() ? absent : found->template get_ref<const T&>();
}

template <class Enum>
Enum one_of(const json& value, std::span<const std::string_view> names) {
  const auto found = std::find(names.begin(), names.end(), text_of(value));
  if (found == names.end()) throw Unreadable("unknown word '" + text_of(value) + "'");
  return static_cast<Enum>(found - names.begin());
}

std::int64_t nanoseconds_of(const json& value) {
  if (!value.is_number_unsigned() || value.get<std::int64_t>() < 0)
    throw Unreadable("a time is not a count of nanoseconds");
  return value.get<std::int64_t>();
}

Duration time_of(const json& value) {
  const Duration time = Duration::from_nanoseconds(nanoseconds_of(value));
  if (!time.valid()) throw Unreadable("a time is too late for a machine's clock");
  return time;
}

Literal literal_of(const json& value) {
  const json* inner = &value;  // `dump` would follow any nesting until the stack ran out
  for (int depth = 0; depth < 2 && inner->is_object() && inner->size() == 1; ++depth)
    inner = &inner->front();
  std::optional<Literal> literal = recorded_value(inner->is_structured() ? "" : value.dump());
  if (!literal) throw Unreadable("a value is not valid");
  return *std::move(literal);
}

Values values_of(const json& object, const char* name) {
  Values values;
  for (const auto& [key, value] : member<json::object_t>(object, name))
    values.emplace_back(key, literal_of(value));
  return values;
}

/// Reads a record, and checks that each name in it is one of the chart's.
class RecordReader {
 public:
  explicit RecordReader(const RecordedChart& chart) : chart_(chart) {}

  Record read(Record::Kind kind, const json& line) const {
    Record record{.kind = kind, .by_game = line.value("game", false)};
    record.time = time_of(line.at("time"));
    if (kind == Record::Kind::select) {
      read_selection(line, record);
    } else if (kind == Record::Kind::log) {
      text_of(line.at("kind"));
      text_of(line.at("label"));
      literal_of(line.at("value"));
    } else {
      read_change(line, record);
    }
    return record;
  }

 private:
  Index state(const json& name) const {
    const StateId id = chart_.chart.state(text_of(name));
    if (!id) throw Unreadable("its chart has no state '" + text_of(name) + "'");
    return id.index();
  }

  std::vector<Index> states(const json::array_t& names) const {
    std::vector<Index> indices;
    for (const json& name : names) indices.push_back(state(name));
    return indices;
  }

  Index transition(const json& key) const {
    const auto found = chart_.transitions.find(text_of(key));
    if (found == chart_.transitions.end())
      throw Unreadable("its chart has no transition '" + text_of(key) + "'");
    return found->second;
  }

  void read_selection(const json& line, Record& record) const {
    if (line.contains("event")) record.event = text_of(line.at("event"));
    if (line.contains("call")) record.call = time_of(line.at("call"));
    record.values = values_of(line, "data");
    for (const json& candidate : line.at("candidates").get_ref<const json::array_t&>()) {
      const auto verdict = one_of<Verdict>(candidate.at("verdict"), recorded_verdicts);
      if (verdict == Verdict::handled)
        state(candidate.at("by"));
      else if (verdict >= Verdict::shadowed)
        transition(candidate.at("by"));
      else if (verdict >= Verdict::too_early)
        nanoseconds_of(candidate.at("due"));
      record.candidates.push_back(
          {transition(candidate.at("transition")), verdict, values_of(candidate, "readings")});
    }
  }

  void read_change(const json& line, Record& record) const {
    if (line.contains("status"))
      record.status = one_of<MachineStatus>(line.at("status"), recorded_statuses);
    if (line.contains("goto")) record.goal = state(line.at("goto"));
    record.exited = states(member<json::array_t>(line, "exited"));
    for (const char* list : {"active", "entered"})
      for (const json& name : member<json::array_t>(line, list))
        record.entered.push_back(state(name));
    record.values = values_of(line, "values");
    for (const auto& [name, remembered] : member<json::object_t>(line, "history"))
      states(remembered.get_ref<const json::array_t&>());
    for (const json& timer : member<json::array_t>(line, "timers")) {
      text_of(timer.at("kind"));
      member<std::string>(timer, "event");
      if (timer.contains("transition")) transition(timer.at("transition"));
      nanoseconds_of(timer.at("due"));
      nanoseconds_of(timer.at("total"));
    }
  }

  const RecordedChart& chart_;
};

void check_header(const json& header) {
  if (!header.contains("format") || header.at("format") != "strata-recording") throw foreign();
  const json& version = header.at("version");
  if (!version.is_number_unsigned() || version == 0) throw Unreadable("its version is not valid");
  if (version > recording_version)
    throw Unreadable("this is a version " + version.dump() + " recording, and this release reads " +
                         "up to version " + std::to_string(recording_version),
                     "newer-recording");
}

RecordedChart chart_of(const json& line) {
  std::vector<Source> sources;
  for (const json& source : member<json::array_t>(line, "sources"))
    sources.push_back({text_of(source.at("name")), text_of(source.at("text"))});
  if (sources.empty()) throw Unreadable("its chart has no source");
  Result<RecordedChart> chart =
      load_recorded_chart(sources, line.contains("datamodel") ? text_of(line.at("datamodel")) : "");
  if (!chart) throw Unreadable("its chart does not load:\n" + chart.report());
  return *std::move(chart);
}

/// The parser would take a zero byte for the end, and pass over what follows it.
bool is_text(std::string_view line) { return line.find('\0') == std::string_view::npos; }

bool could_become_header(std::string_view start) {
  return recording_signature.starts_with(start.substr(0, recording_signature.size())) &&
         start.find('}') == std::string_view::npos;
}

}  // namespace

void Recording::append(std::string_view bytes) {
  if (problem_ || bytes.empty()) return;
  const std::size_t room = max_recording_bytes - bytes_.size();
  bytes_ += bytes.substr(0, room);
  while (!problem_ && read_ < bytes_.size()) {
    const std::string_view rest = this->bytes().substr(read_);
    const std::size_t newline = rest.find('\n');
    const bool ended = newline != std::string_view::npos;
    // An editor may drop the last newline. An object that is closed is whole all the same.
    const bool whole = ended || (is_text(rest) && json::accept(rest));
    if (!whole && (has_header_ || could_become_header(rest))) break;
    read_line(rest.substr(0, newline));
    if (problem_) return;
    read_ += ended ? newline + 1 : rest.size();
    line_ += ended ? 1 : 0;
  }
  if (bytes.size() > room)
    fail("too-large", "only the first " + std::to_string(max_recording_bytes >> 20) +
                          " MiB of a recording are read");
}

void Recording::read_line(std::string_view line) try {
  constexpr std::array<std::string_view, 4> types = {"state", "select", "change", "log"};
  if (line.find_first_not_of(" \t\r") == std::string_view::npos) return;
  const json object = is_text(line) ? json::parse(line, nullptr, false) : json();
  if (!has_header_) {
    check_header(object);
    has_header_ = true;
    return;
  }
  if (!object.is_object()) throw Unreadable("this line is not a JSON object");
  const std::string& type = text_of(object.at("type"));
  if (type == "chart") {
    charts_.push_back(chart_of(object));
  } else if (std::find(types.begin(), types.end(), type) != types.end()) {
    if (charts_.empty()) throw Unreadable("no chart comes before this line");
    const auto kind = one_of<Record::Kind>(object.at("type"), types);
    records_.push_back(RecordReader(charts_.back()).read(kind, object));
    records_.back().chart = charts_.size() - 1;
  }
} catch (const Unreadable& error) {
  fail(error.code, error.what());
} catch (const json::exception& error) {
  const std::string_view message = error.what();  // after a code in brackets
  fail("damaged-recording",
       "a field is wrong:" + std::string(message.substr(message.find(']') + 1)));
}

void Recording::fail(std::string code, std::string message) {
  problem_ = {.file = name_, .line = line_, .code = std::move(code), .message = std::move(message)};
}

Result<Recording> read_recording(std::string_view bytes, std::string name) {
  Recording recording(std::move(name));
  recording.append(bytes);
  if (!recording.problem()) return {std::move(recording)};
  std::vector<Diagnostic> problems{*recording.problem()};
  if (recording.records().empty()) return problems;
  problems[0].severity = Severity::warning;
  return {std::move(recording), std::move(problems)};
}

}  // namespace strata::inspector
