#include "inspector/server.hpp"

#include <httplib.h>

#include <charconv>
#include <mutex>
#include <stdexcept>

#include "draw/draw.hpp"
#include "inspector/describe.hpp"
#include "inspector/export.hpp"
#include "inspector/page_files.hpp"
#include "strata/analysis.hpp"

namespace strata::inspector {
namespace {

using HttpRequest = httplib::Request;
using HttpResponse = httplib::Response;

constexpr const char* loopback = "127.0.0.1";
constexpr std::size_t chunk_bytes = std::size_t{1} << 20;
constexpr std::size_t longest_command = std::size_t{64} << 10;

// httplib would spend seconds compressing a large answer whose type it knows. The page reads each
// answer as what it asked for, and a browser that is led to one runs nothing in it.
constexpr const char* answer_type = "application/octet-stream";

struct Refusal : std::runtime_error {
  Refusal(int its_status, const std::string& reason)
      : std::runtime_error(reason), status(its_status) {}
  int status;
};

void refuse(HttpResponse& response, const Refusal& refusal) {
  response.status = refusal.status;
  response.set_content(refusal.what(), "text/plain; charset=utf-8");
}

/// Keeps out other sites' pages, and names that were pointed at 127.0.0.1. Any port will do, as a
/// tunnel may have changed it.
bool is_own_page(const HttpRequest& request) {
  const std::string host = request.get_header_value("Host");
  const std::string name = host.substr(0, host.rfind(':'));
  const std::string site = request.get_header_value("Sec-Fetch-Site");
  return (name == loopback || name == "localhost") &&
         (!request.has_header("Origin") ||
          request.get_header_value("Origin") == "http://" + host) &&
         (request.path == "/" || site.empty() || site == "same-origin" || site == "none");
}

const char* media_type(std::string_view name) {
  if (name.ends_with(".html")) return "text/html; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  return name.ends_with(".svg") ? "image/svg+xml" : "application/javascript; charset=utf-8";
}

std::uint64_t number_in(const HttpRequest& request, const char* name) {
  const std::string text = request.get_param_value(name);
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size())
    throw Refusal(400, std::string("'") + name + "' must be a whole number");
  return number;
}

std::string text_or_refusal(Result<std::string> result) {
  if (!result) throw Refusal(422, result.diagnostics()[0].message);
  return *std::move(result);
}

std::string done_or_refusal(const std::string& problem) {
  if (!problem.empty()) throw Refusal(422, problem);
  return {};
}

/// The answers to the page's requests, which come on several threads.
class Api {
 public:
  Api(Session& session, std::shared_ptr<const ScriptEngine> scripts)
      : session_(session), scripts_(std::move(scripts)) {}

  std::string status(const HttpRequest& /*request*/) {
    const std::lock_guard lock(mutex_);
    session_.refresh();
    return status_json(session_);
  }

  /// Whole lines, from a byte offset on.
  std::string records(const HttpRequest& request) {
    const std::lock_guard lock(mutex_);
    const std::string_view lines = recording_for(request).whole_lines();
    const std::string_view rest =
        lines.substr(std::min<std::uint64_t>(number_in(request, "from"), lines.size()));
    return std::string(rest.substr(0, rest.find('\n', chunk_bytes)));
  }

  std::string chart(const HttpRequest& request) { return chart_json(chart_for(request).chart); }

  std::string listeners(const HttpRequest& request) {
    const std::lock_guard lock(mutex_);
    return listeners_json(recording_for(request), number_in(request, "chart"),
                          number_in(request, "from"));
  }

  std::string diagram(const HttpRequest& request) {
    return text_or_refusal(draw::render(chart_for(request).chart, draw::Format::svg));
  }

  std::string findings(const HttpRequest& request) {
    const RecordedChart recorded = chart_for(request);
    std::vector<Diagnostic> found = validate(recorded.chart, {.scripts = scripts_});
    found.insert(found.begin(), recorded.warnings.begin(), recorded.warnings.end());
    return findings_json(recorded.chart, found);
  }

  std::string scenario(const HttpRequest& request) {
    const std::lock_guard lock(mutex_);
    return text_or_refusal(
        export_scenario(recording_for(request), number_in(request, "records"), scripts_));
  }

  std::string command(const HttpRequest& request) {
    const std::lock_guard lock(mutex_);
    return done_or_refusal(session_.command(request.body));
  }

  std::string restart(const HttpRequest& /*request*/) {
    const std::lock_guard lock(mutex_);
    return done_or_refusal(session_.restart());
  }

 private:
  const Recording& recording_for(const HttpRequest& request) const {
    if (number_in(request, "generation") != session_.generation())
      throw Refusal(409, "the recording has started afresh");
    return session_.recording();
  }

  /// A copy, so that slow work on it holds up no other request.
  RecordedChart chart_for(const HttpRequest& request) {
    const std::lock_guard lock(mutex_);
    const std::vector<RecordedChart>& charts = recording_for(request).charts();
    const std::uint64_t index = number_in(request, "chart");
    if (index >= charts.size()) throw Refusal(404, "the recording has no such chart");
    return charts[index];
  }

  std::mutex mutex_;
  Session& session_;
  std::shared_ptr<const ScriptEngine> scripts_;
};

void add_routes(httplib::Server& server, Api& api) {
  const auto answer = [&api](std::string (Api::*method)(const HttpRequest&)) {
    return [&api, method](const HttpRequest& request, HttpResponse& response) {
      try {
        response.set_content((api.*method)(request), answer_type);
      } catch (const Refusal& refusal) {
        refuse(response, refusal);
      }
    };
  };
  server.Get("/api/status", answer(&Api::status));
  server.Get("/api/records", answer(&Api::records));
  server.Get("/api/chart", answer(&Api::chart));
  server.Get("/api/listeners", answer(&Api::listeners));
  server.Get("/api/diagram", answer(&Api::diagram));
  server.Get("/api/findings", answer(&Api::findings));
  server.Get("/api/scenario", answer(&Api::scenario));
  server.Post("/api/command", answer(&Api::command));
  server.Post("/api/restart", answer(&Api::restart));

  for (const PageFile& file : page_files()) {
    const std::string path = file.name == "index.html" ? "/" : '/' + std::string(file.name);
    server.Get(path, [file](const HttpRequest&, HttpResponse& response) {
      response.set_content(file.text.data(), file.text.size(), media_type(file.name));
    });
  }
}

void add_guards(httplib::Server& server) {
  server.set_pre_routing_handler([](const HttpRequest& request, HttpResponse& response) {
    if (is_own_page(request)) return httplib::Server::HandlerResponse::Unhandled;
    refuse(response, {403, "the inspector answers only its own page, on 127.0.0.1 or localhost"});
    return httplib::Server::HandlerResponse::Handled;
  });
  // The body of a refused request is not read, and must not be taken for another request.
  server.set_keep_alive_max_count(1);
  server.set_payload_max_length(longest_command);
  server.set_default_headers(
      {{"Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
       {"X-Content-Type-Options", "nosniff"},
       {"Cache-Control", "no-store"}});
  // Under httplib's own options, two inspectors would share a port unawares.
  server.set_socket_options([](socket_t socket) {
#ifdef _WIN32
    constexpr int option = SO_EXCLUSIVEADDRUSE;
#else
    constexpr int option = SO_REUSEADDR;
#endif
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, option, reinterpret_cast<const char*>(&yes), sizeof yes);
  });
}

}  // namespace

void serve(Session& session, std::shared_ptr<const ScriptEngine> scripts, int port,
           const std::function<void(int port)>& listening) {
  Api api(session, std::move(scripts));
  httplib::Server server;
  server.set_tcp_nodelay(true);
  add_guards(server);
  add_routes(server, api);
  if (port == 0)
    port = server.bind_to_any_port(loopback);
  else if (!server.bind_to_port(loopback, port))
    return;
  if (port < 0) return;
  listening(port);
  server.listen_after_bind();
}

}  // namespace strata::inspector
