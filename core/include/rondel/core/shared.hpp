#pragma once

#include <initializer_list>
#include <memory>
#include <type_traits>
#include <utility>

namespace rondel {

namespace detail {
template <class M>
struct Codec;
}

/// A read-only field that is held once for all the instances of a prefab. In files it is an ordinary `T`.
/// Assigning a new value changes only that one instance.
template <class T>
class Shared {
 public:
  Shared() = default;
  Shared(T value) : value_(std::make_shared<T>(std::move(value))) {}
  template <class Container = T>
  Shared(std::initializer_list<typename Container::value_type> items) : Shared(T(items)) {}

  const T& operator*() const {
    static const T none{};
    return value_ ? *value_ : none;
  }
  const T* operator->() const { return &**this; }

 private:
  friend struct detail::Codec<Shared>;

  std::shared_ptr<T> value_;
};

}  // namespace rondel
