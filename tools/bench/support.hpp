// What the cases that run Strata share. They use its public API only.
#pragma once

#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>

#include "harness.hpp"
#include "strata/strata.hpp"

namespace bench {

inline constexpr float frame_seconds = 1.0F / 60;

template <class T>
T checked(strata::Result<T> result) {
  if (!result) throw std::runtime_error(result.report());
  return *std::move(result);
}

/// A file of the project.
inline std::string read_file(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(STRATA_SOURCE_DIR "/" + path).rdbuf();
  return text.str();
}

template <class T>
strata::Program<T> link_text(const strata::Bindings<T>& bind, const std::string& text,
                             const strata::LinkOptions& options = {}) {
  return checked(bind.link(checked(strata::load_text(text)), options));
}

/// The game object of the workloads whose hooks only have to prove that they ran.
struct Tally {
  void note(std::uint64_t value) { hash = hash * 33 + value; }

  std::uint64_t hash = 0;
};

}  // namespace bench
