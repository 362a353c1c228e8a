#include "process/process.hpp"

#include <uv.h>

#include <array>
#include <csignal>
#include <cstdint>

namespace strata::process {
namespace {

template <class Handle>
void close_handle(Handle* handle) {
  uv_close(reinterpret_cast<uv_handle_t*>(handle), nullptr);
}

/// Our end of one of the program's standard streams.
struct Pipe {
  uv_pipe_t handle{};
  uv_write_t request{};
  std::string received;
  std::array<char, 16384> block{};

  uv_stream_t* stream() { return reinterpret_cast<uv_stream_t*>(&handle); }

  uv_stdio_container_t open(uv_loop_t& loop, uv_stdio_flags direction) {
    uv_pipe_init(&loop, &handle, 0);
    handle.data = this;
    return {static_cast<uv_stdio_flags>(UV_CREATE_PIPE | direction), {stream()}};
  }

  void write_then_close(std::string_view text) {
    const uv_buf_t bytes =
        uv_buf_init(const_cast<char*>(text.data()), static_cast<unsigned>(text.size()));
    const auto written = [](uv_write_t* done, int /*error*/) { close_handle(done->handle); };
    if (text.empty() || uv_write(&request, stream(), &bytes, 1, written) != 0)
      close_handle(&handle);
  }

  void read_to_end() {
    const auto lend_block = [](uv_handle_t* own, std::size_t /*wanted*/, uv_buf_t* buffer) {
      auto& room = static_cast<Pipe*>(own->data)->block;
      *buffer = uv_buf_init(room.data(), static_cast<unsigned>(room.size()));
    };
    const auto keep = [](uv_stream_t* own, ssize_t count, const uv_buf_t* buffer) {
      if (count < 0) return close_handle(own);
      static_cast<Pipe*>(own->data)->received.append(buffer->base, static_cast<std::size_t>(count));
    };
    if (uv_read_start(stream(), lend_block, keep) != 0) close_handle(&handle);
  }
};

void note_exit(uv_process_t* child, std::int64_t status, int signal) {
  *static_cast<int*>(child->data) = signal != 0 ? 128 + signal : static_cast<int>(status);
  close_handle(child);
}

}  // namespace

Finished run_program(std::vector<std::string> words, std::string_view input,
                     const std::string& folder) {
#ifdef SIGPIPE
  std::signal(SIGPIPE, SIG_IGN);  // or a program that leaves its input unread would end ours
#endif
  uv_loop_t loop;
  if (const int error = uv_loop_init(&loop)) return {.status = -1, .err = uv_strerror(error)};
  Pipe in;
  Pipe out;
  Pipe err;
  std::array streams{in.open(loop, UV_READABLE_PIPE), out.open(loop, UV_WRITABLE_PIPE),
                     err.open(loop, UV_WRITABLE_PIPE)};
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  const uv_process_options_t options{.exit_cb = note_exit,
                                     .file = arguments[0],
                                     .args = arguments.data(),
                                     .cwd = folder.empty() ? nullptr : folder.c_str(),
                                     .stdio_count = static_cast<int>(streams.size()),
                                     .stdio = streams.data()};
  int status = -1;
  uv_process_t child{.data = &status};
  if (const int error = uv_spawn(&loop, &child, &options)) {
    err.received = uv_strerror(error);
    close_handle(&child);
    for (Pipe* pipe : {&in, &out, &err}) close_handle(&pipe->handle);
  } else {
    in.write_then_close(input);
    out.read_to_end();
    err.read_to_end();
  }
  uv_run(&loop, UV_RUN_DEFAULT);
  uv_loop_close(&loop);
  return {status, std::move(out.received), std::move(err.received)};
}

}  // namespace strata::process
