#include "compiler/xml/files.hpp"

#include <algorithm>

#include "compiler/input/disk.hpp"
#include "compiler/input/encoding.hpp"

namespace strata::detail::inline compiler::inline xml {
namespace {

// So that tiny files which include each other many times over reach the limit soon.
constexpr std::size_t least_charge = 1024;
constexpr std::string_view all_bytes = "bytes in a chart and the files that it refers to";

std::size_t count_lines(const std::string& text) {
  std::size_t lines = 0;
  for (const char* at = text.c_str(); *at != '\0'; ++at)
    if (*at == '\n' || (*at == '\r' && at[1] != '\n')) ++lines;
  return lines;
}

}  // namespace

Asset resolve(const Resolver& resolver, std::string_view reference, std::string_view from) {
  if (!resolver)
    return {.error = "a chart loaded from memory needs LoadOptions::resolver for that"};
  Asset asset = resolver(without_file_scheme(reference), from);
  if (asset.name.empty()) asset.name = reference;
  return asset;
}

std::optional<Index> Files::add_root(std::string_view name, std::string_view bytes) {
  if (bytes.size() > limits::source_bytes) {
    report_.halt({sources_.add({std::string(name), ""}), 0}, limits::source_bytes, all_bytes);
    return std::nullopt;
  }
  return by_name_[normal_path(name)] = add(name, bytes, {});
}

std::optional<Index> Files::fetch_original(Word reference, std::string_view encoding) {
  const Answer& answer = ask(reference, encoding);
  if (!answer.refusal.empty())
    report_.error(reference.place, "unreadable-reference",
                  join("cannot read ", quote(reference.text), ": ", answer.refusal));
  return answer.source;
}

std::optional<Index> Files::fetch(Word reference, std::string_view encoding) {
  const std::optional<Index> source = fetch_original(reference, encoding);
  const Use use = sources_.use_of(reference.place.source);
  if (!source || use.chart == nullptr) return source;
  return copy(*source, use, sources_.sources()[reference.place.source].use);
}

std::optional<Index> Files::copy(Index source, const Use& use, std::string_view state_name) {
  const std::tuple key(source, use.chart, use.state);
  if (const auto known = copies_.find(key); known != copies_.end()) return known->second;
  if (!count_lines_of(sources_.sources()[source].text, name(source))) return std::nullopt;
  return copies_[key] = sources_.add_copy(source, use, std::string(state_name));
}

std::optional<Text> Files::fetch_text(Word reference, std::string_view encoding) {
  const std::optional<Index> source = fetch(reference, encoding);
  if (!source || !use(*source, reference.place)) return std::nullopt;
  return Text(fetched_texts_.keep(text(*source)), {*source, 0});
}

const Files::Answer& Files::ask(Word reference, std::string_view encoding) {
  const auto [entry, is_new] = answers_.try_emplace(
      {sources_.original(reference.place.source), std::string(reference.text)});
  Answer& answer = entry->second;
  if (!is_new || report_.halted()) return answer;
  Asset asset = resolve(resolver_, reference.text, name(reference.place.source));
  if (!charge(fetched_bytes_, asset.bytes.size(), reference.place)) return answer;
  answer.refusal = std::move(asset.error);
  if (!answer.refusal.empty()) return answer;
  const auto known = by_name_.find(asset.name);
  answer.source = known != by_name_.end() ? known->second : add(asset.name, asset.bytes, encoding);
  return answer;
}

bool Files::count_lines_of(const std::string& text, std::string_view name) {
  lines_ += count_lines(text);
  if (lines_ > limits::source_lines)
    report_.halt({sources_.add({std::string(name), ""}), 0}, limits::source_lines,
                 "lines in a chart and the files that it refers to");
  return lines_ <= limits::source_lines;
}

bool Files::charge(std::size_t& total, std::size_t bytes, Place where) {
  total += std::max(bytes, least_charge);
  if (total > limits::source_bytes) report_.halt(where, limits::source_bytes, all_bytes);
  return !report_.halted();
}

std::optional<Index> Files::add(std::string_view name, std::string_view bytes,
                                std::string_view encoding) {
  Decoded decoded = decode(bytes, encoding);
  if (!count_lines_of(decoded.text, name)) return std::nullopt;
  const auto end = static_cast<std::uint32_t>(decoded.text.size());
  std::optional<Index> source = sources_.add({std::string(name), std::move(decoded.text)});
  if (!decoded.fault.empty()) {
    report_.error({*source, end}, "bad-encoding", std::move(decoded.fault));
    source.reset();
  }
  return by_name_[std::string(name)] = source;
}

}  // namespace strata::detail::inline compiler::inline xml
