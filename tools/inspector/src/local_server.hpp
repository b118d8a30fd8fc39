#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

namespace rondel::detail {

struct HttpRequest {
  /// "GET state": the method, and what follows the token in the path.
  std::string route{};
  std::map<std::string, std::string> query{};

  /// Empty if there is none.
  [[nodiscard]] std::string operator[](const std::string& key) const {
    return query.contains(key) ? query.at(key) : "";
  }
};

struct HttpReply {
  std::string body{};
  const char* type = "text/plain; charset=utf-8";
  int status = 200;
};

inline constexpr const char* htmlType = "text/html; charset=utf-8";
inline constexpr const char* jsonType = "application/json";

/// Serves HTTP on loopback, on threads of its own. Any program on this machine can reach that, and so can any site that
/// is open in a browser. So a request must have the token in its path, this server as its Host and as any Origin, and
/// no body.
class LocalServer {
 public:
  LocalServer(int port, std::function<HttpReply(const HttpRequest&)> answer);
  LocalServer(const LocalServer&) = delete;
  LocalServer& operator=(const LocalServer&) = delete;
  /// Waits for the requests that are being answered.
  ~LocalServer();

  [[nodiscard]] std::string address() const;

 private:
  class Listening;
  std::unique_ptr<Listening> listening_;
};

}  // namespace rondel::detail
