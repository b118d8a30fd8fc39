#pragma once

#include <rondel/core/registry.hpp>
#include <vector>

namespace rondel::detail {

/// What to do where two registries declare one thing differently.
enum class Adoption : std::uint8_t {
  /// The world keeps all of its own, as while one of its rules may be running.
  adding,
  /// It takes a later revision of a component that a file defines.
  updating,
  /// It takes the other's in any case.
  replacing,
};

/// The registry of one world, which grows as the world meets others.
class WorldRegistry {
 public:
  explicit WorldRegistry(const Registry& registry) : current_(registry), adopted_{registry} {}

  [[nodiscard]] const Registry& current() const { return current_; }
  /// Whether adopting it would certainly change nothing.
  [[nodiscard]] bool knows(const Registry& other, Adoption how) const;
  [[nodiscard]] bool isRedefinedBy(const Registry& other) const;

  /// Both together. Throws `Error` if they disagree about a name.
  [[nodiscard]] Registry merged(const Registry& other, Adoption how) const;
  /// Takes what `merged` gave for `other`.
  void take(const Registry& both, const Registry& other, Adoption how);

 private:
  Registry current_;
  /// The latest few, which need no second look.
  std::vector<Registry> adopted_;
};

}  // namespace rondel::detail
