// Stands in for Graphviz's dot.exe under Wine, by running the `dot` of the system around it.
#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cstdio>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

int main(int count, char** arguments) {
  // Wine's pipes mean nothing outside it, so the streams go through files.
  const std::string stem = "/tmp/strata-dot-" + std::to_string(GetCurrentProcessId());
  const std::string wine_stem = "Z:" + stem;
  for (const int stream : {0, 1, 2}) _setmode(stream, _O_BINARY);
  std::ofstream(wine_stem + ".in", std::ios::binary) << std::cin.rdbuf();

  std::vector<const char*> words{"/bin/sh", "-c", R"(dot "$@" <$0.in >$0.out 2>$0.err)",
                                 stem.c_str()};
  words.insert(words.end(), arguments + 1, arguments + count + 1);
  using Spawn = int(WINAPI*)(const char* const* words, int wait);
  const auto spawn =
      reinterpret_cast<Spawn>(GetProcAddress(GetModuleHandleA("ntdll.dll"), "__wine_unix_spawnvp"));
  const int status = spawn(words.data(), TRUE);

  std::cout << std::ifstream(wine_stem + ".out", std::ios::binary).rdbuf();
  std::cerr << std::ifstream(wine_stem + ".err", std::ios::binary).rdbuf();
  for (const char* ending : {".in", ".out", ".err"}) std::remove((wine_stem + ending).c_str());
  return status;
}
