#pragma once

#include <rondel/core/type_info.hpp>

namespace rondel {

/// The value of one component or payload struct, outside any world, whose type is known only at run time.
class Instance {
 public:
  /// With the type's defaults.
  explicit Instance(TypePtr type);
  template <Described T>
  Instance(T value) : Instance(typeOf<T>(), &value) {}
  /// Unless the type is trivially copyable, members that are not fields take their defaults.
  Instance(const Instance& other);
  Instance(Instance&& other) noexcept;
  Instance& operator=(Instance other) noexcept;
  ~Instance();

  [[nodiscard]] const TypePtr& type() const { return type_; }
  [[nodiscard]] void* data() { return data_; }
  [[nodiscard]] const void* data() const { return data_; }

  /// Both throw `Error` for an unknown field, and `set` for a value of the wrong type.
  [[nodiscard]] Value get(Name field) const { return type_->field(field).read(data_); }
  void set(Name field, const Value& value) { type_->field(field).write(data_, value); }

 private:
  friend struct detail::Access;
  Instance(TypePtr type, void* movable);

  TypePtr type_;
  void* data_ = nullptr;
};

}  // namespace rondel
