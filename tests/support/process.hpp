// Running a built program as its user would. A suite that wants `strata` calls
// strata_test_with_cli(NAME) after strata_add_tests(NAME).
#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace strata::test {

/// Empty when there is no such file.
inline std::string file_contents(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

/// A new folder, removed with all that it holds.
class TempFolder {
 public:
  TempFolder() : path_((std::filesystem::temp_directory_path() / "strata-XXXXXX").string()) {
    if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot create " + path_);
  }
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }
  std::string path(std::string_view name) const { return path_ + '/' + std::string(name); }
  std::string read(std::string_view name) const { return file_contents(path(name)); }

  /// Makes any folders on the way, and returns the file's path.
  std::string write(std::string_view name, std::string_view bytes) const {
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    std::ofstream(path(name), std::ios::binary) << bytes;
    return path(name);
  }

 private:
  std::string path_;
};

struct Finished {
  int status = 0;  // above 128 when a signal ended it
  std::string out;
  std::string err;
};

/// Runs the program `words[0]` in `folder`, with `input` as its standard input, and waits for it.
inline Finished run_program(const std::vector<std::string>& words, std::string_view input = {},
                            const std::string& folder = ".") {
  const auto quoted = [](const std::string& word) {
    std::string text = " '";
    for (const char letter : word) text += letter == '\'' ? "'\\''" : std::string(1, letter);
    return text + "' ";
  };
  const TempFolder streams;
  std::string line = "cd" + quoted(folder) + "&& exec";
  for (const std::string& word : words) line += quoted(word);
  line += '<' + quoted(streams.write("in", input)) + '>' + quoted(streams.path("out")) + "2>" +
          quoted(streams.path("err"));
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), streams.read("out"),
          streams.read("err")};
}

#ifdef STRATA_CLI
inline Finished run_strata(std::vector<std::string> arguments, std::string_view input = {},
                           const std::string& folder = ".") {
  arguments.insert(arguments.begin(), STRATA_CLI);
  return run_program(arguments, input, folder);
}
#endif

}  // namespace strata::test
