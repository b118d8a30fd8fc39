// Finds the pool of a C++ type where the cache does not have it.

#include <new>

#include "lifecycle/state.hpp"

namespace rondel::detail {

const Pool& requirePool(const Runtime& world, const TypeTag& tag) {
  const Pool* known = world.pools.find(keyOf(&tag));
  return known != nullptr ? *known : stateOf(world).vocabulary.storage(*tag.type());
}

const Pool* findPool(const Runtime& world, const TypeTag& tag) noexcept {
  static constexpr Pool unregistered;
  if (const Pool* known = world.pools.find(keyOf(&tag))) return known;
  try {
    return world.pools.find(Name(tag.type()->name).hash()) != nullptr ? &requirePool(world, tag) : &unregistered;
  } catch (...) {
    return nullptr;
  }
}

void throwNoPool(const Runtime& world, const TypeTag& tag) {
  requirePool(world, tag);
  throw std::bad_alloc();  // Nothing else fails once and then works.
}

}  // namespace rondel::detail
