#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "draw/graphviz.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): only glibc declares it

namespace strata::draw {
namespace {

/// Files that have no name, unlike pipes, cannot fill up and stall either side.
struct TemporaryFile {
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{std::tmpfile(), std::fclose};

  bool write(std::string_view text) const {
    return std::fwrite(text.data(), 1, text.size(), file.get()) == text.size() &&
           std::fseek(file.get(), 0, SEEK_SET) == 0;
  }

  std::string read() const {
    std::rewind(file.get());
    std::string text;
    std::array<char, 8192> block{};
    while (const std::size_t size = std::fread(block.data(), 1, block.size(), file.get()))
      text.append(block.data(), size);
    return text;
  }
};

std::vector<Diagnostic> failure(std::string message) {
  return {{.code = "graphviz", .message = std::move(message)}};
}

}  // namespace

Result<std::string> run_dot(std::vector<std::string> arguments, std::string_view input) {
  const TemporaryFile in;
  const TemporaryFile out;
  const TemporaryFile errors;
  if (!in.file || !out.file || !errors.file || !in.write(input))
    return failure(std::string("cannot write a temporary file: ") + std::strerror(errno));

  std::string program = "dot";
  std::vector<char*> words{program.data()};
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, fileno(in.file.get()), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&streams, fileno(out.file.get()), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&streams, fileno(errors.file.get()), STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &streams, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0)
    return failure(std::string("cannot run Graphviz's 'dot': ") + std::strerror(error) +
                   "; install Graphviz, or use the dot or mermaid format");

  int status = -1;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (status == 0) return out.read();
  const std::string complaint = errors.read();
  return failure("Graphviz's 'dot' failed: " + (complaint.empty()
                                                    ? "it gave no reason"
                                                    : complaint.substr(0, complaint.find('\n'))));
}

}  // namespace strata::draw
