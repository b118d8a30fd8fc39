#pragma once

#include <string>

namespace rondel::detail {

/// Shows a page in a browser, which loads it again whenever it has changed.
class PageServer {
 public:
  PageServer() = default;
  PageServer(const PageServer&) = delete;
  PageServer& operator=(const PageServer&) = delete;
  virtual ~PageServer() = default;

  [[nodiscard]] virtual std::string address() const = 0;
  /// The page asks for `version`, and compares that with its own.
  virtual void show(std::string page, int version) = 0;
};

}  // namespace rondel::detail
