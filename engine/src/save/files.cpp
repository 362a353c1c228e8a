// Save files on disk.
#include "strata/save.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "base/text.hpp"
#include "crowd/chunk.hpp"
#include "save/document.hpp"
#include "save/durable.hpp"
#include "strata/paths.hpp"

namespace strata::detail::inline save {
namespace {

namespace fs = std::filesystem;

constexpr int most_drafts = 1000;

std::error_code last_error() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

// Making a folder is the standard's one way to claim a name that nobody else has.
fs::path claim_folder_beside(const fs::path& target, std::error_code& error) {
  for (int number = 0; number < most_drafts; ++number) {
    fs::path folder = target.parent_path() / (".strata-saving-" + std::to_string(number));
    if (fs::create_directory(folder, error) || (error && error != std::errc::file_exists))
      return folder;
  }
  error = std::make_error_code(std::errc::file_exists);
  return {};
}

std::error_code write_then_rename(const fs::path& draft, const fs::path& target,
                                  const std::string& text) {
  errno = 0;
  std::ofstream file(draft, std::ios::binary);
  file.write(text.data(), static_cast<std::streamsize>(text.size()));
  file.close();
  if (!file) return last_error();
  // Otherwise the new name could reach the disk before the bytes, and a crash leave an empty save.
  std::error_code error = flush_to_disk(draft);
  if (error) return error;
  if (const fs::file_status old = fs::status(target, error); fs::exists(old))
    fs::permissions(draft, old.permissions(), error);
  fs::rename(draft, target, error);
  // Not every system can flush a folder. Either save is whole, whichever survives.
  if (!error) flush_to_disk(target.parent_path());
  return error;
}

}  // namespace

Result<std::size_t> write_save(std::string_view path, const Result<std::string>& text) {
  if (!text) return text.diagnostics();
  const auto refuse = [&](std::string_view why) {
    return save_error(path, "unwritable-file", join("cannot write the file: ", why));
  };
  std::error_code error;
  const fs::path target = fs::weakly_canonical(to_path(path), error);  // through any link
  if (error) return refuse(error.message());
  if (const fs::file_status old = fs::status(target, error);
      !target.has_filename() || (fs::exists(old) && !fs::is_regular_file(old)))
    return refuse("it is not a regular file");

  const fs::path folder = claim_folder_beside(target, error);
  if (error) return refuse(error.message());
  const std::error_code failure = write_then_rename(folder / "save", target, *text);
  fs::remove_all(folder, error);
  if (failure) return refuse(failure.message());
  return text->size();
}

Result<std::string> read_save(std::string_view path) {
  const auto refuse = [&](std::error_code why) {
    return save_error(path, "unreadable-file", "cannot read the file: " + why.message());
  };
  std::error_code error;
  const std::uintmax_t size = fs::file_size(to_path(path), error);
  if (error) return refuse(error);
  if (size > limits::save_bytes) return save_error(path, "too-large", past_the_limit());
  errno = 0;
  std::string text(static_cast<std::size_t>(size), '\0');
  std::ifstream file(to_path(path), std::ios::binary);
  if (!file.read(text.data(), static_cast<std::streamsize>(size))) return refuse(last_error());
  return text;
}

}  // namespace strata::detail::inline save
