#include "compiler/input/disk.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>
#include <fstream>

#include "compiler/input/load_report.hpp"
#include "strata/paths.hpp"

namespace strata {
namespace detail::inline compiler::inline input {
namespace {

namespace fs = std::filesystem;

Asset refusal(std::string cause) { return {.error = std::move(cause)}; }

// Absolute, with every link followed. Empty when that fails, as it does for a loop of links.
fs::path real_path(const fs::path& path) {
  std::error_code error;
  return fs::weakly_canonical(fs::absolute(path.empty() ? "." : path, error), error);
}

bool lies_in(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

// A reference is a URI, though charts that were written on Windows have backslashes in it.
std::string path_in(std::string_view reference) {
  std::string path;
  for (std::size_t at = 0; at < reference.size(); ++at) {
    auto byte = static_cast<unsigned char>(reference[at]);
    if (byte == '%' && at + 2 < reference.size()) {
      const char* const digits = &reference[at + 1];
      unsigned char escaped = 0;
      if (std::from_chars(digits, digits + 2, escaped, 16).ptr == digits + 2 && escaped != 0) {
        byte = escaped;
        at += 2;
      }
    }
    path += byte == '\\' ? '/' : static_cast<char>(byte);
  }
  return path;
}

Asset read_below(const fs::path& folder, std::string_view reference, std::string_view from) {
  const std::string written = path_in(without_file_scheme(reference));
  if (written.starts_with("//") || written.find("://") != std::string::npos)
    return refusal("charts are never read from the network");
  if (to_path(written).empty() && !written.empty()) return refusal("there is no such file");

  std::error_code error;
  const fs::path root = real_path(folder);
  fs::path base = real_path(to_path(from).parent_path());
  // A chart from memory may have a name that is no path.
  if (!lies_in(base, root) && !fs::exists(to_path(from), error)) base = root;
  // ".." goes first: after a folder that does not exist, it would hide a link from `real_path`.
  const fs::path wanted = (base / to_path(written)).lexically_normal();
  const fs::path file = real_path(wanted);
  if (!lies_in(file, root)) {
    const bool by_link = lies_in(wanted, root);
    return refusal(join(by_link ? "a link leads" : "it lies", " outside ", quote(to_utf8(root)),
                        ", the folder that this chart may read"));
  }
  if (fs::is_other(file, error)) return refusal("it is not a regular file");
  Asset asset = read_file(to_utf8(file));
  asset.name = to_utf8((folder / file.lexically_relative(root)).lexically_normal());
  return asset;
}

}  // namespace

Asset read_file(std::string_view path) {
  if (path.find('\0') != std::string_view::npos) return refusal("its name holds a null character");
  std::error_code error;
  const fs::file_status status = fs::status(to_path(path), error);
  if (status.type() == fs::file_type::not_found) return refusal("there is no such file");
  if (error) return refusal(error.message());
  if (fs::is_directory(status)) return refusal("it is a folder");

  std::ifstream file(to_path(path), std::ios::binary);
  if (!file) return refusal("it cannot be opened; check its permissions");
  Asset asset{.name = std::string(path)};
  std::array<char, 16384> chunk{};
  while (file && asset.bytes.size() <= limits::source_bytes) {
    file.read(chunk.data(), chunk.size());
    asset.bytes.append(chunk.data(), static_cast<std::size_t>(file.gcount()));
  }
  return file.bad() ? refusal("reading it failed") : std::move(asset);
}

std::string folder_of(std::string_view path) { return to_utf8(to_path(path).parent_path()); }

std::string normal_path(std::string_view path) { return to_utf8(to_path(path).lexically_normal()); }

std::string_view without_file_scheme(std::string_view reference) {
  if (!reference.starts_with("file:")) return reference;
  reference.remove_prefix(5);
  for (const std::string_view here : {"///", "//localhost/"}) {
    if (!reference.starts_with(here)) continue;
    // On Windows, file:///C:/charts is C:/charts.
    const bool has_drive = to_path(reference.substr(here.size())).has_root_name();
    return reference.substr(here.size() - (has_drive ? 0 : 1));
  }
  // People also write file://C:/charts.
  if (reference.starts_with("//") && reference.substr(2).find(':') == 1) reference.remove_prefix(2);
  return reference;
}

}  // namespace detail::inline compiler::inline input

Resolver folder_resolver(std::string folder) {
  return [folder = std::move(folder)](std::string_view reference, std::string_view from) {
    return detail::read_below(to_path(folder), reference, from);
  };
}

}  // namespace strata
