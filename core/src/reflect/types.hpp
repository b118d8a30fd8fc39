#pragma once

#include <rondel/core/detail/description.hpp>
#include <rondel/core/instance.hpp>

namespace rondel::detail {

/// Whether objects of one can be used as the other. One C++ type has a `TypeInfo` in each shared library that uses it.
inline bool sameType(const TypeInfo& a, const TypeInfo& b) { return a.layout == b.layout; }

/// Assigns the described fields, and no other members.
void copyFields(const TypeInfo& type, void* object, const void* from);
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
