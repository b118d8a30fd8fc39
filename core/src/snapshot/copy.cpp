// Twins of an entity and its descendants.

#include <algorithm>
#include <map>
#include <rondel/core/detail/origins.hpp>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/values.hpp>

#include "format.hpp"
#include "lifecycle/spawn.hpp"
#include "snapshot/records.hpp"

namespace rondel {
namespace detail {
namespace {

using Node = EntityTree::Node;

/// The owner of a twin that came with a tree whose root was not copied. It names no entity, and is not null, which
/// would make the origin a guess.
constexpr Handle ownerLeftBehind{0, 0xffff'ffff};

std::map<Handle, std::size_t> indexesIn(const EntityTree& tree) {
  std::map<Handle, std::size_t> indexes;
  for (std::size_t index = 0; index < tree.nodes.size(); ++index)
    indexes.emplace(tree.nodes[index].record.handle, index);
  return indexes;
}

struct Branch {
  std::size_t node = 0;
  std::size_t parent = 0;
  std::size_t depth = 0;
};

/// The nodes that can be reached from the roots, each once, after its parent and its earlier siblings.
std::vector<Branch> branchesOf(const EntityTree& tree) {
  std::map<Handle, std::size_t> unreached = indexesIn(tree);
  std::vector<Branch> branches;
  for (std::size_t root = 0; root < tree.rootCount; ++root) {
    unreached.erase(tree.nodes[root].record.handle);
    branches.push_back({root});
  }
  for (std::size_t next = 0; next < branches.size(); ++next) {
    const Branch above = branches[next];
    for (const Handle child : tree.nodes[above.node].record.children) {
      if (const auto found = unreached.extract(child))
        branches.push_back({found.mapped(), above.node, above.depth + 1});
    }
  }
  return branches;
}

/// Replaces each handle in the tree's fields by `replace(handle)`.
void replaceHandles(EntityTree& tree, const std::function<Handle(Handle)>& replace) {
  const auto replaceIn = [&](Instance& component) {
    for (const Field& field : component.type()->fields) {
      if (field.type->contains(FieldType::Kind::entity))
        field.write(component.data(), withHandles(field.read(component.data()), replace));
    }
  };
  for (Node& node : tree.nodes) {
    for (WorldImage::Component& component : node.record.components) {
      replaceIn(component.value);
      if (component.covered) replaceIn(*component.covered);
    }
  }
}

void moveTimers(EntityTree& tree, double now) {
  const double then = std::exchange(tree.time, now);
  if (then == now) return;
  const auto moveEnd = [&](std::optional<double>& end) {
    if (end) end = std::max(0.0, now + (*end - then));
  };
  for (Node& node : tree.nodes) {
    moveEnd(node.record.expiry);
    for (WorldImage::Component& component : node.record.components) {
      moveEnd(component.expiry);
      for (auto& [note, number] : component.notes) {
        if (isStartOfPeriod(note.view())) number = now + (number - then);
      }
    }
  }
}

/// Does all that may fail on the tree's account, so that no twin is left half made.
void fitTo(WorldData& world, EntityTree& tree) {
  if (!hasRoomFor(world, tree.nodes.size()))
    throw CapacityError(formatted("cannot copy {} entities: the world has a capacity of {}", tree.nodes.size(),
                                  world.options.capacity.value_or(0)));
  for (Node& node : tree.nodes) {
    for (WorldImage::Component& component : node.record.components) {
      const Storage& storage = world.components.storage(*component.value.type());
      component.priorities = prioritiesThatFit(storage.type(), std::move(component.priorities));
    }
  }
  moveTimers(tree, world.clock.now());
}

/// Gives each node an entity with no components, in the order of their ages.
std::map<Handle, Handle> placeTwins(WorldData& world, const EntityTree& tree) {
  std::vector<const Node*> byAge;
  for (const Node& node : tree.nodes) byAge.push_back(&node);
  std::ranges::stable_sort(byAge, {}, [](const Node* node) { return node->record.birth; });
  std::map<Handle, Handle> twins;
  for (const Node* node : byAge) {
    const Handle twin = place(world, {.kind = world.slots.kindNamed(node->prefab)}, {});
    twins.emplace(node->record.handle, world.newborn.emplace_back(twin));
  }
  return twins;
}

/// A twin of an entity that came from older prefabs can be rebased as that could.
void giveOlderPrefabs(WorldData& world, EntityTree& tree, const std::map<Handle, Handle>& twins) {
  std::vector<std::pair<Handle, Prefab>> added;
  for (const auto& [original, twin] : twins) {
    const OlderPrefabs& theirs = *tree.olderPrefabs;
    for (auto entry = theirs.indexes.lower_bound({original, {}});
         entry != theirs.indexes.end() && entry->first.first == original; ++entry)
      added.emplace_back(twin, theirs.prefabs[entry->second]);
  }
  tree.olderPrefabs.reset();
  for (const auto& [twin, prefab] : added) addOlderPrefab(world, twin, prefab);
}

/// Notes the prefabs of the tree's own world, where this world has others of their names.
void noteOtherPrefabs(const WorldData& world, const Registry& theirs, EntityTree& tree) {
  OlderPrefabs older;
  for (const auto& [kind, record] : tree.nodes) {
    for (const Symbol name : {kind, record.origin.prefab}) {
      const std::optional<std::size_t> known =
          tree.olderPrefabs ? tree.olderPrefabs->indexFor(record.handle, name) : std::nullopt;
      const std::optional<Prefab> prefab =
          known ? tree.olderPrefabs->prefabs[*known] : replacedPrefab(world, theirs, name);
      if (!prefab) continue;
      older.indexes[{record.handle, name}] = older.prefabs.size();
      older.prefabs.push_back(*prefab);
    }
  }
  tree.olderPrefabs = std::make_shared<const OlderPrefabs>(std::move(older));
}

/// Lets a world learn another's registry, if it lacks any of the tree's types or prefabs. Its own prefabs stay.
void learnWhatItLacks(WorldData& world, const Registry& theirs, const EntityTree& tree) {
  const Registry own = world.registry.current();
  const auto isUnknown = [&](const WorldImage::Component& one) { return !own.findComponent(one.value.type()->name); };
  const auto lacksAny = [&](const Node& node) {
    return std::ranges::any_of(node.record.components, isUnknown) ||
           (!own.findPrefab(node.prefab) && theirs.findPrefab(node.prefab));
  };
  if (std::ranges::none_of(tree.nodes, lacksAny)) return;
  world.adopt(WorldRegistry(theirs).merged(own, Adoption::replacing), Adoption::adding);
}

/// Gives the twins all that their originals have. It runs none of the game's code.
void fillTwins(WorldData& world, EntityTree& tree, std::span<const Branch> branches,
               const std::map<Handle, Handle>& twins, std::uint32_t parent) {
  const auto twinOr = [&](Handle handle, Handle otherwise) {
    const auto found = twins.find(handle);
    return found != twins.end() ? found->second : otherwise;
  };
  replaceHandles(tree, [&](Handle handle) { return twinOr(handle, handle); });
  const auto slotOf = [&](std::size_t node) { return twins.at(tree.nodes[node].record.handle).slot; };
  std::vector<StatBase> bases;
  for (const Branch& branch : branches) {
    WorldImage::Record& record = tree.nodes[branch.node].record;
    const std::uint32_t slot = slotOf(branch.node);
    if (record.origin.owner) record.origin.owner = twinOr(record.origin.owner, ownerLeftBehind);
    putComponents(world, slot, record);
    linkNewborn(world, slot, branch.depth != 0 ? slotOf(branch.parent) : parent);
    putTimersAndBases(world, slot, record, bases);
    world.components.forComponents(slot, [&](Storage& storage) {
      if (storage.hasPeriods()) world.agenda.reschedule(world.handleAt(slot), storage);
    });
  }
  world.statistics.setBases(bases);
  if (tree.olderPrefabs && world.previews == 0) giveOlderPrefabs(world, tree, twins);
}

void runTwinsHooks(WorldData& world, Handle twin) {
  const Handle outer = std::exchange(world.twin, twin);
  FirstException exception;
  exception.attempt([&] { runAttachHooks(world, twin); });
  world.twin = outer;
  exception.rethrow();
}

}  // namespace

bool isNewTwin(Entity entity) { return dataOf(entity.world()).twin == entity.handle(); }

std::string EntityTree::fault() const {
  if (nodes.empty()) return "it has no entity";
  std::size_t children = 0;
  for (const Node& node : nodes) {
    if (node.record.handle.slot == 0) return faultAbout(node.record.handle, "is null, or the world entity");
    if (std::string own = faultOfRecord(node.record); !own.empty()) return own;
    children += node.record.children.size();
  }
  const std::vector<Branch> branches = branchesOf(*this);
  if (branches.size() != nodes.size() || children + 1 != nodes.size())
    return "each entity but the first must have a handle of its own, and be listed once as a child, below the first";
  return branches.back().depth > deepestFamily ? formatted("it is deeper than {} levels", deepestFamily) : "";
}

void EntityTree::cutLoose() {
  const std::map<Handle, std::size_t> indexes = indexesIn(*this);
  replaceHandles(*this, [&](Handle handle) { return indexes.contains(handle) ? handle : Handle{}; });
}

EntityTree treeOf(std::span<const Entity> entities) {
  WorldData& world = dataOf(entities.front().world());
  // Each slot with its place among them.
  std::map<std::uint32_t, std::size_t> roots;
  for (const Entity entity : entities) roots.emplace(entity.handle().slot, roots.size());
  if (roots.contains(0)) throw Error("cannot copy the world entity: save the world, or copy its children");
  std::erase_if(roots, [&](const auto& root) {
    std::uint32_t above = world.families.of(root.first).parent;
    while (above != Family::none && !roots.contains(above)) above = world.families.of(above).parent;
    return above != Family::none;
  });
  std::vector<std::uint32_t> slots;
  for (const auto& root : roots) slots.push_back(root.first);
  std::map<std::uint32_t, Mask> pages;
  for (std::size_t next = 0; next < slots.size(); ++next) {
    pages[pageOf(slots[next])] |= bitOf(slots[next]);
    world.families.forScope(slots[next], Scope::children, [&](std::uint32_t child) { slots.push_back(child); });
  }
  EntityTree tree{.time = world.clock.now(), .rootCount = roots.size(), .olderPrefabs = world.olderPrefabs};
  for (const auto& [page, places] : pages) {
    for (WorldImage::Record& record : recordsOf(world, page, places))
      tree.nodes.push_back({world.slots.kindOfPage(page), std::move(record)});
  }
  // Oldest first after the roots, and the births with no gaps.
  std::ranges::sort(tree.nodes, {}, [](const Node& node) { return node.record.birth; });
  for (std::uint32_t rank = 0; Node & node : tree.nodes) node.record.birth = rank++;
  std::ranges::stable_sort(tree.nodes, {}, [&](const Node& node) {
    const auto root = roots.find(node.record.handle.slot);
    return root != roots.end() ? root->second : entities.size();
  });
  return tree;
}

std::vector<Entity> plant(World& world, EntityTree tree, Entity parent) {
  WorldData& data = upToDate(world);
  if (Access::view(parent) != nullptr && Access::view(parent) != &data) throwOtherWorld();
  const std::uint32_t above = asParent(data, parent);
  if (data.ending || (parent.handle() && above == Family::none)) return {};
  const std::vector<Branch> branches = branchesOf(tree);
  requireRoomUnder(data, above, branches.back().depth);
  fitTo(data, tree);

  DeferScope scope(data);
  std::vector<Entity> made;
  {
    const NewEntities entities(data);
    try {
      const std::map<Handle, Handle> twins = placeTwins(data, tree);
      for (const Node& node : tree.nodes) made.push_back(data.entity(twins.at(node.record.handle)));
      fillTwins(data, tree, branches, twins, above);
      startNewborn(data, entities, Stats::Start::resumed);
      entities.forEach([&](Handle twin) { runTwinsHooks(data, twin); });
      announce(data, entities);
    } catch (...) {
      entities.abort();
      throw;
    }
  }
  scope.leave();
  return made;
}

}  // namespace detail

Entity World::copy(Entity original, Entity parent) {
  if (!original.alive()) return {};
  std::optional<detail::GameCall> call;
  if (&original.world() == this) call.emplace(*view_, original, "copy", original.handle(), parent.handle());
  const Entity twin = copyMany({&original, 1}, parent).front();
  if (call) call->finish();
  return twin;
}

std::vector<Entity> World::copyMany(std::span<const Entity> originals, Entity parent) {
  std::vector<Entity> living;
  std::ranges::copy_if(originals, std::back_inserter(living), &Entity::alive);
  std::vector<Entity> twins(originals.size());
  if (living.empty()) return twins;
  World& source = living.front().world();
  if (std::ranges::any_of(living, [&](Entity one) { return &one.world() != &source; }))
    throw Error("cannot copy entities of several worlds in one call: make a call for each world");
  detail::EntityTree tree = detail::treeOf(living);
  if (&source != this) {
    detail::learnWhatItLacks(detail::dataOf(*this), source.registry(), tree);
    detail::noteOtherPrefabs(detail::dataOf(*this), source.registry(), tree);
    tree.cutLoose();
  }
  // Found first, as the twins' handlers may destroy the originals.
  const std::map<Handle, std::size_t> indexes = detail::indexesIn(tree);
  std::vector<std::size_t> nodes;
  for (const Entity original : originals) nodes.push_back(original.alive() ? indexes.at(original) : indexes.size());
  const std::vector<Entity> all = detail::plant(*this, std::move(tree), parent);
  std::ranges::transform(nodes, twins.begin(),
                         [&](std::size_t node) { return node < all.size() ? all[node] : Entity(); });
  return twins;
}

}  // namespace rondel
