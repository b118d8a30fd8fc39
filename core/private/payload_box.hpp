#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <rondel/core/instance.hpp>

namespace rondel::detail {

/// A payload struct of any type, or none. Plain ones of ordinary size need no allocation.
class PayloadBox {
 public:
  PayloadBox() = default;
  /// With the type's defaults.
  explicit PayloadBox(const TypePtr& type) {
    if (fitsInside(*type)) {
      type->lifetime.construct(*type, inside_.data());
    } else {
      outside_.emplace(type);
    }
  }

  [[nodiscard]] void* data() { return outside_ ? outside_->data() : inside_.data(); }

 private:
  static bool fitsInside(const TypeInfo& type) {
    return type.trivial && type.size <= sizeof(inside_) && type.alignment <= alignof(double);
  }

  alignas(double) std::array<std::byte, 64> inside_{};
  std::optional<Instance> outside_;
};

}  // namespace rondel::detail
