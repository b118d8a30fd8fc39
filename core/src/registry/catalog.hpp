#pragma once

#include <map>
#include <rondel/core/prefab.hpp>
#include <rondel/core/registry.hpp>
#include <set>
#include <vector>

namespace rondel::detail {

struct PrefabEntry {
  std::shared_ptr<const PrefabData> data;
  /// From `nextRevision`, so that an old library does not undo a reload.
  std::uint32_t revision = 0;
};

struct PrefabTable {
  std::vector<PrefabEntry> entries;
  /// One more than the index, by name.
  KeyTable<std::size_t> numbers;

  /// Adds an empty one if there is none.
  PrefabEntry& operator[](Name name);
};

struct StandardComponent {
  TypePtr type;
  /// The other standard components that it reads, beyond its handlers' siblings.
  std::vector<TypeGetter> needs;
};

/// What a `Registry` holds. Copies of a registry share one until either changes.
struct Catalog {
  std::vector<TypePtr> components;
  std::vector<EventInfo> events;
  std::vector<Fusion> fusions;
  std::shared_ptr<const PrefabTable> prefabs = std::make_shared<const PrefabTable>();
  std::shared_ptr<const std::vector<RuleWord>> words = std::make_shared<const std::vector<RuleWord>>();
  /// All that Rondel has offered, by name, whether or not the game's own has taken its place.
  std::map<Symbol, StandardComponent> standardComponents;
  std::set<Symbol> standardFunctions;
  std::set<Symbol> retired;
  /// In a world's registry, the components and prefabs that a reload has retired or renamed.
  std::set<Symbol> leftOver;
  /// By the name that each had.
  std::map<Symbol, Symbol> renamedPrefabs;

  /// Which of two definitions of one name it keeps.
  enum class Keep : bool { later, other };
  void mergePrefabs(const std::shared_ptr<const PrefabTable>& other, Keep keep);
  void mergeWords(std::span<const RuleWord> others, Keep keep);
};

/// How many ancestors an entity may have.
inline constexpr std::size_t deepestFamily = 256;

struct PrefabData {
  /// It has no registry, or each reload's prefabs would keep all earlier ones.
  struct Child {
    std::shared_ptr<const PrefabData> prefab;
    Symbol role;
    std::uint32_t count = 0;
  };

  Symbol name;
  std::vector<Prefab::Part> parts;
  std::vector<Child> children{};
  /// How many entities its tree has, and how many levels below its root.
  std::uint64_t size = 1;
  std::size_t height = 0;
};

/// Throws `Error` unless a keyword whose payload is `known` may be used with `given`. Either may be null.
void checkPayload(Name keyword, const TypePtr& known, const TypePtr& given);

/// Sorts them by keyword, keeps the first for each, and throws `Error` if one cannot apply.
void checkPriorities(const TypeInfo& component, std::vector<Priority>& priorities);
/// Leaves out those that a component no longer takes, as after a reload it may not have just one handler for a keyword.
std::vector<Priority> prioritiesThatFit(const TypeInfo& component, std::vector<Priority> priorities);

[[noreturn]] void throwUnknownComponent(const Registry& registry, Name component);

}  // namespace rondel::detail
