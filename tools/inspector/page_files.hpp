// The files of page/, which the build puts into the program.
#pragma once

#include <string_view>
#include <vector>

namespace strata::inspector {

struct PageFile {
  std::string_view name;
  std::string_view text;
};

std::vector<PageFile> page_files();

}  // namespace strata::inspector
