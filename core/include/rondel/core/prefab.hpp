#pragma once

#include <memory>
#include <rondel/core/instance.hpp>
#include <rondel/core/registry.hpp>
#include <span>
#include <vector>

namespace rondel {

namespace detail {
struct PrefabData;
}

/// A kind of unit: components with their starting values, ready to spawn. Immutable, and cheap to copy.
/// Most come from `Library::prefab`.
class Prefab {
 public:
  struct Part {
    Instance value;
    std::vector<Priority> priorities{};
  };

  /// Throws `Error` if a component is not in the registry or comes twice, or if a priority names a keyword for which
  /// its component has no handler, or several.
  Prefab(Registry registry, Symbol name, std::vector<Part> parts);

  [[nodiscard]] std::string_view name() const;
  /// In the order of the components' names.
  [[nodiscard]] std::span<const Part> parts() const;
  /// Null if it has no such component.
  [[nodiscard]] const Part* findPart(Name component) const;
  template <class T>
  [[nodiscard]] const T* getComponent() const {
    const Part* part = findPart(typeOf<T>()->name);
    return part != nullptr ? static_cast<const T*>(part->value.data()) : nullptr;
  }

 private:
  friend struct detail::Access;
  friend class Registry;
  Prefab(Registry registry, std::shared_ptr<const detail::PrefabData> data)
      : registry_(std::move(registry)), data_(std::move(data)) {}

  Registry registry_;
  std::shared_ptr<const detail::PrefabData> data_;
};

}  // namespace rondel
