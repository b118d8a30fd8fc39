// Hands the page's requests over from the server's threads to the game's.

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "live_view.hpp"
#include "report/page.hpp"

namespace rondel {

class Inspector::Server {
 public:
  Server(World& world, const InspectorOptions& options)
      : page_(detail::reportPage(
            Value::Map{{"passOver", Value::List(options.passOver.begin(), options.passOver.end())}})),
        view_(world, options),
        http(options.port, [this](const detail::HttpRequest& request) { return answer(request); }) {}
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() {
    const std::scoped_lock lock(mutex_);
    isClosing_ = true;
    answered_.notify_all();
  }

  bool poll() {
    if (hasWaiting_.load(std::memory_order_relaxed)) answerWaiting();
    if (view_.isWatched() && Clock::now() - lastRequest_ > longestSilence) view_.leave();
    return view_.takeFrame();
  }

 private:
  using Clock = std::chrono::steady_clock;
  /// After this, the page counts as closed.
  static constexpr std::chrono::seconds longestSilence{10};
  static constexpr std::chrono::seconds longestWait{3};

  struct Waiting {
    const detail::HttpRequest* request = nullptr;
    std::optional<detail::HttpReply> reply{};
  };

  detail::HttpReply answer(const detail::HttpRequest& request) {
    if (request.route == "GET ") return {page_, detail::htmlType};
    Waiting own{&request};
    std::unique_lock lock(mutex_);
    waiting_.push_back(&own);
    hasWaiting_ = true;
    answered_.wait_for(lock, longestWait, [&] { return own.reply || isClosing_; });
    // An edit that was not made by now never is.
    std::erase(waiting_, &own);
    return own.reply.value_or(
        detail::HttpReply{.body = "The game does not answer: it has stopped, or does not call poll.", .status = 503});
  }

  void answerWaiting() {
    const std::scoped_lock lock(mutex_);
    hasWaiting_ = false;
    for (; !waiting_.empty(); waiting_.pop_front()) waiting_.front()->reply = view_.answer(*waiting_.front()->request);
    lastRequest_ = Clock::now();
    answered_.notify_all();
  }

  const std::string page_;
  detail::LiveView view_;
  Clock::time_point lastRequest_;
  std::mutex mutex_;
  std::condition_variable answered_;
  std::deque<Waiting*> waiting_;
  std::atomic<bool> hasWaiting_ = false;
  bool isClosing_ = false;

 public:
  /// Last, so that its threads end before what they use does.
  const detail::LocalServer http;
};

Inspector::Inspector(World& world, const InspectorOptions& options)
    : server_(std::make_unique<Server>(world, options)) {}
Inspector::~Inspector() = default;

std::string Inspector::address() const { return server_->http.address(); }
bool Inspector::poll() { return server_->poll(); }

}  // namespace rondel
