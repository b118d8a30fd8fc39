#include "report/page_server.hpp"

#include <mutex>
#include <rondel/inspector.hpp>

#include "local_server.hpp"

namespace rondel {
namespace {

class LatestPage final : public detail::PageServer {
 public:
  [[nodiscard]] std::string address() const override { return server_.address(); }
  void show(std::string page, int version) override {
    const std::scoped_lock lock(mutex_);
    page_ = std::move(page);
    version_ = version;
  }

 private:
  detail::HttpReply answer(const detail::HttpRequest& request) {
    const std::scoped_lock lock(mutex_);
    if (request.route == "GET ") return {page_, detail::htmlType};
    if (request.route == "GET version") return {std::to_string(version_), detail::jsonType};
    return {.body = "There is no such page.", .status = 404};
  }

  std::mutex mutex_;
  std::string page_;
  int version_ = 0;
  detail::LocalServer server_{0, [this](const detail::HttpRequest& request) { return answer(request); }};
};

}  // namespace

std::unique_ptr<detail::PageServer> pageServer() { return std::make_unique<LatestPage>(); }

}  // namespace rondel
