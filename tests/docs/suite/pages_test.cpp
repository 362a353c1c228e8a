// Keeps the manual true to the files that it quotes and links to.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/files.hpp"

namespace strata::test {
namespace {

namespace fs = std::filesystem;

/// The lines of a text, without their indentation.
std::vector<std::string> trimmed_lines(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    lines.push_back(line.erase(0, line.find_first_not_of(" \t")));
  }
  return lines;
}

/// The anchor that a Markdown heading gets.
std::string anchor_of(const std::string& heading) {
  std::string anchor;
  for (const char letter : heading.substr(heading.find(' ') + 1)) {
    const auto byte = static_cast<unsigned char>(letter);
    if (std::isalnum(byte) != 0 || letter == '-' || letter == '_')
      anchor += static_cast<char>(std::tolower(byte));
    if (letter == ' ') anchor += '-';
  }
  return anchor;
}

class PageCheck {
 public:
  PageCheck(fs::path root, fs::path page) : root_(std::move(root)), page_(std::move(page)) {}

  /// A line for each mistake.
  std::string mistakes() {
    lines_ = trimmed_lines(file_contents(page_.string()));
    for (at_ = 0; at_ < lines_.size(); ++at_) {
      const bool fence_follows = at_ + 1 < lines_.size() && is_fence(lines_[at_ + 1]);
      if (is_marker(lines_[at_]) && !fence_follows) report("no block follows the marker");
      is_fence(lines_[at_]) ? check_block() : check_links(lines_[at_]);
    }
    return mistakes_;
  }

 private:
  static constexpr std::string_view marker = "<!-- from: ";
  static bool is_marker(const std::string& line) { return line.starts_with(marker); }
  static bool is_fence(const std::string& line) { return line.starts_with("```"); }

  void report(const std::string& mistake) {
    mistakes_ += page_.filename().string() + ':' + std::to_string(at_ + 1) + ": " + mistake + '\n';
  }

  void check_block() {
    std::string source;
    if (at_ > 0 && is_marker(lines_[at_ - 1]))
      std::istringstream(lines_[at_ - 1].substr(marker.size())) >> source;
    if (source.empty() && (lines_[at_] == "```cpp" || lines_[at_] == "```c++"))
      report("C++ without a marker");
    const std::vector<std::string> original =
        source.empty() ? std::vector<std::string>()
                       : trimmed_lines(file_contents((root_ / source).string()));
    auto rest = original.begin();
    while (++at_ < lines_.size() && !is_fence(lines_[at_])) {
      if (source.empty() || lines_[at_].empty()) continue;
      const auto found = std::find(rest, original.end(), lines_[at_]);
      if (found == original.end()) {
        report("not next in " + source);
      } else {
        rest = found + 1;
      }
    }
  }

  void check_links(const std::string& line) {
    bool in_code = false;
    for (std::size_t i = 0; i < line.size(); ++i) {
      if (line[i] == '`') in_code = !in_code;
      if (!in_code && line.compare(i, 2, "](") == 0)
        check_link(line.substr(i + 2, line.find_first_of(") ", i) - i - 2));
    }
  }

  void check_link(const std::string& link) {
    if (link.find(':') != std::string::npos) return;
    const std::size_t hash = link.find('#');
    const fs::path file = hash == 0 ? page_ : page_.parent_path() / link.substr(0, hash);
    if (!fs::exists(file)) return report("no file for " + link);
    if (hash == std::string::npos) return;
    for (const std::string& line : trimmed_lines(file_contents(file.string())))
      if (line.starts_with('#') && anchor_of(line) == link.substr(hash + 1)) return;
    report("no heading for " + link);
  }

  fs::path root_;
  fs::path page_;
  std::vector<std::string> lines_;
  std::size_t at_ = 0;
  std::string mistakes_;
};

TEST(Pages, QuoteTheirSourcesAndLinkToWhatExists) {
  const fs::path root = STRATA_SOURCE_DIR;
  for (const fs::path& folder : {root, root / "docs"})
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      if (entry.path().extension() != ".md") continue;
      EXPECT_EQ(PageCheck(root, entry.path()).mistakes(), "");
    }
}

TEST(Pages, CheckFindsEachKindOfMistake) {
  const TempFolder folder;
  folder.write("code.cpp", "one();\n  two();\nthree();\n");
  const std::string page = folder.write("page.md", R"(# A `title`
<!-- from: code.cpp -->
```cpp
two();
three();
one();
```
```cpp
[](int) {};
```
<!-- from: code.cpp -->
[good](code.cpp) [good](#a-title) `[](int)` [bad](gone.md) [bad](page.md#gone)
)");
  EXPECT_EQ(PageCheck(folder.path(), page).mistakes(),
            "page.md:6: not next in code.cpp\n"
            "page.md:8: C++ without a marker\n"
            "page.md:11: no block follows the marker\n"
            "page.md:12: no file for gone.md\n"
            "page.md:12: no heading for page.md#gone\n");
}

}  // namespace
}  // namespace strata::test
