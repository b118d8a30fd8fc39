#pragma once

#include <deque>
#include <map>
#include <memory>
#include <rondel/core/prefab.hpp>
#include <vector>

#include "store/vocabulary.hpp"

namespace rondel::detail {

struct Member {
  Storage* storage = nullptr;
  std::vector<Priority> priorities{};
};

/// What all entities with the same components and priorities have in common.
struct Shape {
  /// In the order of their names.
  std::vector<Member> members;
  /// The world entity's shapes also hold the passes.
  bool ofWorld = false;
  /// Whether no member has a hook, a destructor, or a handler for spawning, destroying, attaching or removing.
  bool quiet = true;
  /// The shape with one component more or less, by that component's storage.
  KeyTable<std::uint32_t> neighbours;
};

/// Numbers the shapes, and builds each one's chains once. Neither is ever freed, so a running dispatch can finish on
/// the chain that it began with, whatever happens to its entity.
class Shapes {
 public:
  explicit Shapes(Vocabulary& vocabulary);

  /// Takes a slot's `shape` as it is, with or without the `listened` bit.
  const Shape& operator[](std::uint32_t shape) const { return *shapes_[shape & ~Slot::listened]; }

  /// Those of a quiet shape, and otherwise none. A destroy waits for each load on the way to them, and this is one
  /// less.
  [[nodiscard]] std::span<const Member> quietMembers(std::uint32_t shape) const { return quietMembers_[shape]; }

  [[nodiscard]] std::size_t count() const { return shapes_.size(); }

  std::uint32_t find(std::vector<Member> members, bool ofWorld);
  /// The shape with this component added, or removed if it is there. The `listened` bit carries over.
  std::uint32_t toggle(std::uint32_t shape, Storage& storage) {
    const std::uint32_t known = (*this)[shape].neighbours.find(keyOf(&storage));
    return (known != 0 ? known : findNeighbour(shape & ~Slot::listened, storage)) | (shape & Slot::listened);
  }

  /// For when the world has learnt of new passes, fusions or revisions.
  void rebuildChains();

 private:
  std::uint32_t findNeighbour(std::uint32_t shape, Storage& storage);
  void buildChains(std::uint32_t number);

  Vocabulary* vocabulary_;
  std::vector<std::unique_ptr<Shape>> shapes_;
  std::vector<std::span<const Member>> quietMembers_;
  std::deque<std::vector<Step>> steps_;
  std::map<std::vector<std::uint64_t>, std::uint32_t> numbers_;
};

}  // namespace rondel::detail
