// The functions that libFuzzer calls. The program fuzz_NAME runs the target NAME.
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>

#include "fuzz/targets/targets.hpp"

namespace {
const strata::fuzz::Target& target = strata::fuzz::STRATA_FUZZ_TARGET;
}

/// Writes the seeds into the folder fuzz_NAME.corpus beside the program.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** arguments) {
  const std::filesystem::path folder = std::string((*arguments)[0]) + ".corpus";
  std::filesystem::create_directories(folder);
  std::size_t number = 0;
  for (const auto& inputs : {target.seeds(), target.findings()})
    for (const std::string& input : inputs)
      std::ofstream(folder / ("seed-" + std::to_string(++number)), std::ios::binary) << input;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  target.feed({reinterpret_cast<const char*>(bytes), size});
  return 0;
}

// Weak, since the tests are linked without libFuzzer.
extern "C" [[gnu::weak]] std::size_t LLVMFuzzerMutate(char* bytes, std::size_t size,
                                                      std::size_t most);

extern "C" std::size_t LLVMFuzzerCustomMutator(char* bytes, std::size_t size, std::size_t most,
                                               unsigned seed) {
  const std::string input(bytes, size);
  const std::string changed = seed % 2 == 0 ? strata::fuzz::shuffled(input, seed / 2) : input;
  return changed == input ? LLVMFuzzerMutate(bytes, size, most) : changed.copy(bytes, most);
}
