#pragma once

#include <bit>
#include <cmath>
#include <cstring>
#include <rondel/core/detail/description.hpp>
#include <rondel/core/detail/pages.hpp>
#include <rondel/core/instance.hpp>

namespace rondel::detail {

/// Whether objects of one can be used as the other. One C++ type has a `TypeInfo` in each shared library that uses it.
inline bool sameType(const TypeInfo& a, const TypeInfo& b) { return a.layout == b.layout; }

template <class T>
T bitsAt(const std::byte* bytes) {
  T value;
  std::memcpy(static_cast<void*>(&value), bytes, sizeof(T));
  return value;
}

/// The value of a member that is a number.
double numberAt(const FieldType& type, const std::byte* member);
/// Changes whenever a member's value does, and is the same on every platform.
std::uint64_t digestAt(const FieldType& type, const std::byte* member);
/// Whether the members at these places of a page are sure to have equal values.
bool areAllEqual(const std::byte* members, std::size_t size, std::size_t stride, Mask places);
/// Whether such a member's digest is its whole value.
bool isWord(const FieldType& type);
/// Gives such a member the value with that digest. Returns false if it can hold none.
bool setWord(const FieldType& type, std::byte* member, std::uint64_t word);
/// Processors differ in the sign and payload of the NaN that they make, so all have one digest.
inline std::uint64_t digestOf(double number) {
  return std::isnan(number) ? 0x7ff8'0000'0000'0000 : std::bit_cast<std::uint64_t>(number);
}

/// Constructs a copy. Of a type that is not trivial, only the fields are copied: the other members may not allow it.
void copyObject(const TypeInfo& type, void* object, const void* from);

/// An object as another type of the same name, such as a component that a reload has redefined. Fields that both have,
/// and that still fit, keep their values.
Instance converted(const TypeInfo& from, const void* object, const TypePtr& to);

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
