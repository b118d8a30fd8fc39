#pragma once

#include <rondel/core/type_info.hpp>

namespace rondel::detail {

/// Whether objects of one can be used as the other. One C++ type has a `TypeInfo` in each shared library that uses it.
bool sameType(const TypeInfo& a, const TypeInfo& b);

/// Memory for `count` objects of a type, which it neither constructs nor destroys.
class Memory {
 public:
  Memory() = default;
  Memory(const TypeInfo& type, std::size_t count);

  [[nodiscard]] std::byte* data() const { return bytes_.get(); }

 private:
  struct Free {
    std::size_t alignment;
    void operator()(std::byte* bytes) const;
  };

  std::unique_ptr<std::byte, Free> bytes_{nullptr, Free{1}};
};

}  // namespace rondel::detail
