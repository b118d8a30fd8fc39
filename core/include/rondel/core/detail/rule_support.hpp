#pragma once

// What the rule language and its functions need of core, beyond the public API.

#include <array>
#include <functional>
#include <rondel/core/trace.hpp>
#include <rondel/core/world.hpp>

namespace rondel::detail {

/// In the order of their kinds, and then of their names.
std::span<const RuleWord> ruleWords(const Registry& registry);
const RuleWord* findRuleWord(const Registry& registry, RuleWord::Kind kind, Name name);
/// Each takes the place of any other of its kind and name.
void addRuleWords(Registry& registry, std::vector<RuleWord> words);
/// For a new definition. It counts over all registries, so that a world can tell the later of any two.
std::uint32_t nextRevision();
/// Whether a world knows a component or a prefab only from before a reload, so that the name is free for `was`.
bool isLeftOver(const Registry& registry, Name name);
/// Whether a rule could write it as a name: letters of any script, digits and _, with no digit first.
bool isName(std::string_view text);
/// How many bytes at the start of `text` could be part of a name.
std::size_t nameSize(std::string_view text);

/// Adds a standard component, unless the game has its own of that name. It `needs` those others to work.
void addStandard(Registry& registry, const TypePtr& component, std::vector<TypeGetter> needs = {});
bool isStandard(const Registry& registry, const TypeInfo& component);
/// Whether it is a standard component whose place the game's own has taken.
bool isReplaced(const Registry& registry, const TypeInfo& component);
/// The names of all such components, and of such functions.
std::vector<Symbol> replacedComponents(const Registry& registry);
std::vector<Symbol> replacedFunctions(const Registry& registry);
/// Why a component, or a function that `needs` these, cannot be used beside the game's own components. Empty if it can.
std::string replacedNeed(const Registry& registry, const TypeInfo& component);
std::string replacedNeed(const Registry& registry, std::string_view user, std::span<const TypeGetter> needs);

/// Where a handler stands, given its component's moved priorities.
inline int priorityOf(const HandlerInfo& handler, std::span<const Priority> moved) {
  for (const Priority& one : moved) {
    if (one.keyword == handler.keyword) return one.priority;
  }
  return handler.priority;
}

/// Throws `Error` unless the keyword has an entity value of that name.
void requireEntityValue(const EventInfo& event, Name value);

/// What `Registry::retire` and `Registry::renamePrefab` were told. A prefab that was not renamed gives its own name.
bool isRetired(const Registry& registry, Name name);
Symbol renamedPrefab(const Registry& registry, Symbol was);
/// The component or the field that has this name, or else the one that `was` so named. Null if there is neither.
TypePtr componentOnceNamed(const Registry& registry, Name name);
const Field* fieldOnceNamed(const TypeInfo& type, Name name);
/// The present name of "factors.ice" in a component, or of "Resistance.factors.ice". An unknown one stays as it is.
std::string renamedPath(const TypeInfo& type, std::string_view path);
std::string renamedStat(const Registry& registry, std::string_view stat);

WorldView& viewOf(const World& world);
void tellTracers(WorldView& world, const TraceEntry& entry);

/// `value`, or what the entity has in the field's `atMost` if that is less.
Value withinLimit(Entity entity, Symbol component, const Field& field, const Value& value);

/// Puts live entities in the order in which they were spawned.
void sortByAge(const WorldView& world, std::span<Handle> entities);

/// Replaces `found` with those that have all these components, oldest first, without the world entity. A modifier that
/// asks depends on who has them.
void findHolders(WorldView& world, std::span<const Symbol> components, std::vector<Handle>& found);

/// An entity's first child, or the sibling after a child. Null at the end.
Handle parentHandle(const WorldView& world, Handle child);
Handle firstChild(const WorldView& world, Handle parent);
Handle nextSibling(const WorldView& world, Handle child);
std::size_t childCount(WorldView& world, Handle parent);
/// A live child's index among its parent's children. Adding a last child does not make a modifier read this again.
std::size_t placeAmongSiblings(WorldView& world, Handle child);
/// Starts to fetch what giving it a child will need.
void prefetchFamily(const WorldView& world, Handle entity);
/// False for one that is gone, or whose children are being destroyed.
bool takesChildren(WorldView& world, Handle entity);
/// For an attach hook: whether the entity is a copy that is being made, and so has its timers already.
bool isNewTwin(Entity entity);
/// Whether its destruction has begun.
bool isDying(WorldView& world, Handle entity);
/// Destroys one that lives and is not dying, and then calls `replace`. Stats see the two as one change. It must be
/// called within a `GameCall`.
void destroyAndReplace(WorldView& world, Handle entity, const std::function<void()>& replace);
/// `Prefab::name`, which needs no interning.
Symbol kindOf(const Prefab& prefab);
/// Introduces the prefab, and makes the components fit the world for a spawn from it.
std::vector<Movable> movablesOf(WorldView& world, const Prefab& prefab, std::span<Instance> components);
/// Dispatches `expiring`, and destroys the entity unless that is stopped.
void expire(Entity entity);
/// Lets a live entity last.
void clearLifetime(Entity entity);

/// Makes all that is done while it lives one call of the game's: for the queue, and for a recorder.
class GameCall {
 public:
  /// `function` and `arguments` are what a rule would call for the same.
  template <class... Arguments>
  GameCall(WorldView& world, Handle about, std::string_view function, const Arguments&... arguments)
      : scope_(world, world.tracing ? announce(world, about, function, {Value(arguments)...}) : about) {}

  void finish() { scope_.leave(); }

 private:
  static Handle announce(WorldView& world, Handle about, std::string_view function,
                         std::initializer_list<Value> arguments);

  DeferScope scope_;
};

/// Whether the running update is one of an `advance`.
bool isAdvancing(const WorldView& world);

/// Counts work against `WorldOptions::maxWork`. Returns whether the outermost call is still within that.
inline bool spendWork(WorldView& world, std::size_t steps) {
  world.disturb();
  world.work += static_cast<std::int64_t>(steps);
  return world.work <= world.maxWork;
}

/// The fields of one component that say where an entity is.
struct Axes {
  struct Axis {
    std::size_t offset = 0;
    /// Null for the third of two.
    const FieldType* type = nullptr;

    friend bool operator==(const Axis&, const Axis&) = default;
  };

  const StorageView* storage = nullptr;
  std::array<Axis, 3> each{};

  friend bool operator==(const Axes&, const Axes&) = default;
};
using Point = std::array<double, 3>;

/// What `Registry::setPosition` was told, or null; and those fields in a world, with no storage if it was not.
const RuleWord* findPosition(const Registry& registry);
const Axes& ownAxes(const WorldView& world);
/// Empty if it lacks the component. A modifier that asks depends on the answer.
std::optional<Point> pointOf(WorldView& world, const Axes& axes, Handle entity);
/// Replaces `slots` with those of the entities within `radius` of a point. A modifier that asks depends on whoever
/// comes near, moves there or leaves. It returns how many it has looked at.
std::size_t findNear(WorldView& world, const Axes& axes, const Point& centre, double radius,
                     std::vector<std::uint32_t>& slots);
double distanceBetween(const Point& a, const Point& b);

/// A place in the world for an index that its user can make anew. It is emptied by a restore, by a preview that has
/// changed any table, and by a rebase that moves an entity.
std::shared_ptr<void>& childIndexOf(WorldView& world);

}  // namespace rondel::detail
