#pragma once

#include <rondel/core/symbol.hpp>
#include <string_view>

namespace rondel {

/// How a dispatch ended. Its other results are in the payload.
class Outcome {
 public:
  Outcome() = default;
  explicit Outcome(Symbol stoppedBy) : stoppedBy_(stoppedBy) {}

  [[nodiscard]] bool stopped() const { return !stoppedBy_.empty(); }
  /// The component that stopped it first, "listener" for a listener, or empty. The text lasts for good.
  [[nodiscard]] std::string_view stoppedBy() const { return stoppedBy_.view(); }

 private:
  Symbol stoppedBy_;
};

}  // namespace rondel
