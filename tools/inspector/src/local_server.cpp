// The one file that includes cpp-httplib.

#include "local_server.hpp"

#include <httplib.h>

#include <random>
#include <rondel/core/error.hpp>

#include "format.hpp"

namespace rondel::detail {
namespace {

constexpr const char* loopback = "127.0.0.1";

std::string newToken() {
  std::random_device entropy;
  return formatted("{:08x}{:08x}{:08x}{:08x}", entropy(), entropy(), entropy(), entropy());
}

/// It takes as long wherever the first difference is.
bool startsWithSecret(std::string_view text, std::string_view secret) {
  if (text.size() < secret.size()) return false;
  unsigned differences = 0;
  for (std::size_t index = 0; index < secret.size(); ++index) differences |= text[index] != secret[index] ? 1U : 0U;
  return differences == 0;
}

}  // namespace

class LocalServer::Listening {
 public:
  Listening(int wantedPort, std::function<HttpReply(const HttpRequest&)> answer) : answer_(std::move(answer)) {
    // The library's own choice would let another program listen on the same port.
    server_.set_socket_options([](socket_t socket) {
      const int yes = 1;
#ifdef _WIN32
      constexpr int option = SO_EXCLUSIVEADDRUSE;
#else
      constexpr int option = SO_REUSEADDR;
#endif
      setsockopt(socket, SOL_SOCKET, option, reinterpret_cast<const char*>(&yes), sizeof yes);
    });
    // So a body that is refused unread cannot pass for a further request.
    server_.set_keep_alive_max_count(1);
    server_.set_keep_alive_timeout(1);
    server_.set_read_timeout(1);
    server_.new_task_queue = [] { return std::make_unique<httplib::ThreadPool>(4).release(); };
    server_.set_default_headers({{"Cache-Control", "no-store"},
                                 {"Referrer-Policy", "no-referrer"},
                                 {"X-Content-Type-Options", "nosniff"},
                                 {"X-Frame-Options", "DENY"}});
    server_.set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
      const HttpReply reply = replyTo(request);
      response.status = reply.status;
      // With a length of its own, the library does not spend seconds on compressing it.
      response.set_content_provider(
          reply.body.size(), reply.type,
          [body = reply.body](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
            return sink.write(body.data() + offset, length);
          });
      return httplib::Server::HandlerResponse::Handled;
    });
    const bool isPort = wantedPort > 0 && wantedPort <= 65'535;
    port = wantedPort == 0                                        ? server_.bind_to_any_port(loopback)
           : isPort && server_.bind_to_port(loopback, wantedPort) ? wantedPort
                                                                  : -1;
    if (port < 0)
      throw Error(formatted("cannot listen on port {}: choose another, or 0 for any that is free", wantedPort));
    thread_ = std::thread([this] {
      server_.listen_after_bind();
      hasEnded_ = true;
    });
    // Until then, it would not hear `stop`.
    while (!server_.is_running() && !hasEnded_) std::this_thread::yield();
  }
  Listening(const Listening&) = delete;
  Listening& operator=(const Listening&) = delete;
  ~Listening() {
    server_.stop();
    thread_.join();
  }

  const std::string root = '/' + newToken() + '/';
  int port = 0;

 private:
  [[nodiscard]] HttpReply replyTo(const httplib::Request& request) const {
    const auto refusal = [](int status, const char* why) { return HttpReply{.body = why, .status = status}; };
    const std::string host = request.get_header_value("Host");
    if (host != formatted("{}:{}", loopback, port) && host != formatted("localhost:{}", port))
      return refusal(403, "This server answers only to its own address.");
    if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host)
      return refusal(403, "This server answers only its own page.");
    if (!startsWithSecret(request.path, root))
      return refusal(403, "Open the whole address that the program has printed.");
    if (request.has_header("Transfer-Encoding") ||
        (request.has_header("Content-Length") && request.get_header_value("Content-Length") != "0"))
      return refusal(413, "A request may have no body.");
    return answer_(
        {request.method + ' ' + request.path.substr(root.size()), {request.params.begin(), request.params.end()}});
  }

  std::function<HttpReply(const HttpRequest&)> answer_;
  httplib::Server server_;
  std::atomic<bool> hasEnded_ = false;
  std::thread thread_;
};

LocalServer::LocalServer(int port, std::function<HttpReply(const HttpRequest&)> answer)
    : listening_(std::make_unique<Listening>(port, std::move(answer))) {}

LocalServer::~LocalServer() = default;

std::string LocalServer::address() const {
  return formatted("http://{}:{}{}", loopback, listening_->port, listening_->root);
}

}  // namespace rondel::detail
