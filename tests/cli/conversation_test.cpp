// `strata` with someone at the other end: on a terminal, and through a pipe that stays open.
#include <poll.h>
#include <pty.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "workspace.hpp"

namespace strata::test {
namespace {

/// A shell command that is running, with all three of its streams connected to this object.
class Peer {
 public:
  enum class Line : std::uint8_t { terminal, pipe };

  Peer(Line line, const std::string& folder, const std::string& command) {
    std::array<int, 2> ends{};
    const int failed = line == Line::terminal
                           ? openpty(&ends[0], &ends[1], nullptr, nullptr, nullptr)
                           : socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data());
    if (failed != 0 || (process_ = fork()) < 0) throw std::runtime_error("cannot start " + command);
    if (process_ == 0) {
      for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(ends[1], stream);
      close(ends[0]);
      const std::string script = "cd \"$1\" && export TERM=xterm NO_COLOR= && " + command;
      execl("/bin/sh", "sh", "-c", script.c_str(), STRATA_CLI, folder.c_str(), nullptr);
      _exit(127);
    }
    close(ends[1]);
    end_ = ends[0];
  }
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;
  ~Peer() { close(end_); }

  /// Types `keys`, then returns what arrives up to `until`, or up to the end when that is empty.
  std::string ask(std::string_view keys, std::string_view until) const {
    constexpr int patience_ms = 60'000;
    if (!keys.empty() && write(end_, keys.data(), keys.size()) < 0) return "cannot type";
    std::string heard;
    pollfd waiting{.fd = end_, .events = POLLIN};
    for (char letter = 0; (until.empty() || !heard.ends_with(until)) &&
                          poll(&waiting, 1, patience_ms) == 1 && read(end_, &letter, 1) == 1;)
      if (letter != '\r') heard += letter;
    return heard;
  }

  int exit_status() const {
    int status = 0;
    waitpid(process_, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

 private:
  int end_ = -1;
  pid_t process_ = -1;
};

using Conversation = Workspace;

TEST_F(Conversation, ThePromptAnswersAndForgivesMistakes) {
  const Peer peer(Peer::Line::terminal, folder.path(), R"(NO_COLOR=1 "$0" run door.scxml)");
  const auto type = [&peer](std::string_view keys) { return peer.ask(keys, "strata> "); };
  EXPECT_THAT(type(""), HasSubstr("active at 0s: Closed\nstrata> "));
  EXPECT_THAT(type("sned push\n"), HasSubstr("did you mean 'send'?"));
  EXPECT_THAT(type("active Open\n"), HasSubstr("error: expected Open"));
  EXPECT_EQ(type("set has_key() = true\n"), "set has_key() = true\n  ok\nstrata> ");
  EXPECT_EQ(type("send push\n"), "send push\n  -Closed +Open\n  active at 0s: Open\nstrata> ");
  EXPECT_THAT(type("vars\n"), HasSubstr("strength = 10"));
  EXPECT_THAT(type("help\n"), HasSubstr("The chart's events: "));
  peer.ask("quit\n", "");
  EXPECT_EQ(peer.exit_status(), 0);
}

TEST_F(Conversation, ControlDLeavesThePrompt) {
  const Peer peer(Peer::Line::terminal, folder.path(), R"("$0" run door.scxml)");
  peer.ask("", "strata> ");
  peer.ask("\4", "");
  EXPECT_EQ(peer.exit_status(), 0);
}

TEST_F(Conversation, APipeGetsEachAnswerBeforeItsNextCommand) {
  const Peer peer(Peer::Line::pipe, folder.path(),
                  R"("$0" run door.scxml --scenario - --format json)");
  EXPECT_EQ(Json::parse(peer.ask("", "\n"))["time"], 0);
  EXPECT_EQ(Json::parse(peer.ask("step 1s\n", "\n"))["time"], 1);
  EXPECT_EQ(Json::parse(peer.ask("step 2s\r\n", "\n"))["time"], 3);
  peer.ask("nonsense\n", "");
  EXPECT_EQ(peer.exit_status(), 2);
}

TEST_F(Conversation, ColourAndProgressAreForTerminals) {
  folder.write("bad.scxml", scxml(R"(<state id="A"><transition target="B"/></state>)"));
  const auto output = [&](Peer::Line line, const std::string& environment) {
    const Peer peer(line, folder.path(), environment + R"( "$0" validate bad.scxml)");
    std::string text = peer.ask("", "");
    EXPECT_EQ(peer.exit_status(), 1);
    return text;
  };
  EXPECT_THAT(output(Peer::Line::terminal, ""),
              testing::AllOf(HasSubstr("\x1b[1;31merror:\x1b[0m"), HasSubstr("Chart 1 of 1")));
  EXPECT_THAT(output(Peer::Line::terminal, "NO_COLOR=1"), Not(HasSubstr("\x1b[1;")));
  EXPECT_THAT(output(Peer::Line::pipe, ""), Not(HasSubstr("\x1b")));
}

}  // namespace
}  // namespace strata::test
