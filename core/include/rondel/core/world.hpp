#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <rondel/core/detail/dice_tree.hpp>
#include <rondel/core/detail/query.hpp>
#include <rondel/core/prefab.hpp>
#include <rondel/core/random.hpp>
#include <rondel/core/registry.hpp>
#include <rondel/core/snapshot.hpp>
#include <span>
#include <vector>

namespace rondel {

class Tracer;

/// `World`'s constructor throws `Error` for a value that makes no sense.
struct WorldOptions {
  /// The most entities alive at once; a spawn past it throws `Error`. If empty, the world grows as needed.
  std::optional<std::int64_t> capacity{};
  std::uint64_t seed = 0;
  /// Under one outermost dispatch: how deep others may nest, and how many may be nested or queued in all.
  /// Past either, `RunawayError` is thrown.
  int maxNesting = 64;
  std::int64_t maxEvents = 1'000'000;
  /// How many entities may use one slot in turn, before it is retired.
  std::uint32_t maxGeneration = 0xffff'ffff;
  /// Under one outermost dispatch: how many steps rules may take in loops, lists and functions. A step is about one
  /// operator, or one item of a list. Past it, `RunawayError` is thrown.
  std::int64_t maxWork = 100'000'000;
  /// For a shipped game. What a rule or a modifier would throw comes here: that one ends, and the chain and the queue
  /// go on. An event past `maxNesting` or `maxEvents` is reported likewise, and dropped.
  std::function<void(const Error&)> onError{};
};

/// Components that `World::each` must not find: `without<Shield, Armor>`.
template <class... T>
inline constexpr detail::Types<T...> without{};

/// Owns entities, their components, the time and the random generator. Use it from one thread at a time; separate
/// worlds share nothing. Moving it leaves its entities valid.
class World {
 public:
  /// Keeps what it needs of the registry, so a temporary is safe.
  explicit World(const Registry& registry, const WorldOptions& options = {});
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  /// Runs the detach hooks, and sends no events.
  ~World();

  /// A new entity with these components, if any. All are in place before `spawned` is dispatched.
  template <class... T>
    requires(!(std::is_same_v<T, Prefab> || ...))
  Entity spawn(T... components) {
    static_assert(!(std::is_convertible_v<T, Name> || ...), "To spawn by name, write world.spawn(world.prefab(name)).");
    return spawnWith(nullptr, std::move(components)...);
  }
  /// A new entity from a prefab. Any `components` replace the prefab's, or add to them.
  template <class... T>
  Entity spawn(const Prefab& prefab, T... components) {
    if constexpr (sizeof...(T) == 0) return entity(detail::spawn(*view_, prefab));
    return spawnWith(&prefab, std::move(components)...);
  }
  /// Spawns a prefab with components that are known only at run time.
  Entity spawn(const Prefab& prefab, std::vector<Instance> components);
  /// What `count` calls of `spawn` do, in less time. If they do not all fit the capacity, it throws `Error` before the
  /// first. If a hook or a handler throws, it destroys those that it has made.
  std::vector<Entity> spawnMany(const Prefab& prefab, std::size_t count);
  /// Makes a twin of an entity and its descendants, from this world or another: all of their state, and each timer with
  /// the time that it has left. Handles inside the tree follow it. Those that lead outside stay within one world, and
  /// become null across two. The twins are new, so their attach hooks run and they get `spawned`.
  /// It gives the zero entity if the original is gone, or a parent that is not null is. It throws as `spawn` does.
  Entity copy(Entity original, Entity parent = {});
  /// Copies several entities of one world at once, so that handles between them follow too. It gives each one's twin.
  /// Under a parent, they stand in this order.
  std::vector<Entity> copyMany(std::span<const Entity> originals, Entity parent = {});
  /// What `destroy` on each in turn does. It is quickest for entities in the order in which they were spawned.
  void destroyMany(std::span<const Entity> entities);
  void destroyMany(std::span<const Handle> entities);

  /// A prefab of its registry, for a component that names one in a field. Throws `Error` if there is none.
  [[nodiscard]] Prefab prefab(Name name) const;

  /// The zero entity if the handle is null or stale.
  [[nodiscard]] Entity entity(Handle handle) const { return {*view_, handle}; }
  /// The entity that stands for the world. Its `update` handlers are the passes. It cannot be destroyed.
  [[nodiscard]] Entity worldEntity() const { return entity({.slot = 0, .generation = 1}); }
  /// The live entities, in visiting order, and their number. Neither counts the world entity.
  [[nodiscard]] std::vector<Entity> entities() const;
  [[nodiscard]] std::size_t size() const;
  /// All its entities in the order in which they were spawned, which every release keeps.
  [[nodiscard]] std::vector<Entity> entitiesByAge() const;

  /// Calls `body(T&...)` or `body(Entity, T&...)` for each entity that has all of `T`, and none of those excluded.
  /// A body that takes a `T` by value changes only a copy.
  /// The body may change anything: each turn counts as a dispatch, and entities spawned meanwhile are not visited.
  template <class... T, class... Excluded, class Body>
  void each(detail::Types<Excluded...> excluded, Body body) {
    static_assert(sizeof...(T) > 0, "Name the components to loop over: each<Life>(...).");
    detail::each(*view_, body, detail::Types<T...>{}, excluded);
  }
  template <class... T, class Body>
  void each(Body body) {
    each<T...>(without<>, std::move(body));
  }

  /// Dispatches on every entity that listens to the keyword, with a fresh copy of the payload for each. Here and for a
  /// list of targets, an exception ends one chain, and the first is thrown after the last.
  template <Described P>
  void broadcast(const Keyword<P>& keyword, const std::type_identity_t<P>& payload) {
    detail::forAudience(*view_, keyword, [&](Handle target) { entity(target).dispatchEvent(keyword, payload); });
  }
  template <Described P>
  void broadcast(std::string_view keyword, const P& payload) {
    broadcast(Keyword<P>(keyword), payload);
  }
  void broadcast(Name keyword, const Payload& data = {});

  /// Dispatches on each target in turn, with a fresh copy of the payload, and calls `after(Entity, const P&, Outcome)`
  /// with the results. `targets` is a vector, an array or a span of handles or entities. In a large world this is
  /// faster than a loop, as it fetches the next targets' data early.
  template <class Targets, Described P, class After = detail::IgnoreResults>
  void dispatchEvent(const Targets& targets, const Keyword<P>& keyword, const std::type_identity_t<P>& payload,
                     After after = {}) {
    requireOwn(targets);
    detail::ChainErrors errors(*view_);
    for (std::size_t index = 0; index < std::size(targets); ++index) {
      constexpr std::size_t lead = detail::prefetchLead;
      if (index + 2 * lead < std::size(targets))
        detail::prefetchAhead(*view_, targets[index + lead], targets[index + 2 * lead], keyword.hash());
      P results = payload;
      const Entity target = entity(targets[index]);
      errors.run([&] { after(target, results, target.dispatchEvent(keyword, results)); });
    }
    errors.rethrow();
  }
  template <class Targets, Described P, class... After>
  void dispatchEvent(const Targets& targets, std::string_view keyword, const P& payload, After... after) {
    dispatchEvent(targets, Keyword<P>(keyword), payload, after...);
  }
  template <class Targets>
  void dispatchEvent(const Targets& targets, Name keyword, const Payload& data = {}) {
    requireOwn(targets);
    detail::ChainErrors errors(*view_);
    for (const Handle target : targets) errors.run([&] { entity(target).dispatchEvent(keyword, data); });
    errors.rethrow();
  }

  /// Advances the time, dispatches `update` on each entity that listens, runs the passes, and ends the components and
  /// entities whose time is up. Periods and expiries come in the order of their times, and each sees its own as
  /// `time()`. An exception ends one chain, and the first is thrown when the update is complete. Throws `Error`, and
  /// changes nothing, inside a dispatch or if `dt` is negative or not finite.
  void update(double dt);
  /// A run of updates, each ending just when the next period, duration or lifetime is due. In each the passes come
  /// before what is due, so the result does not depend on how the time is cut. Throws as `update` does, and
  /// `RunawayError` after 10,000,000 updates.
  void advance(double seconds);
  /// The sum of all `dt` so far.
  [[nodiscard]] double time() const;
  [[nodiscard]] Random& random();
  /// Runs `body()` through the real rules, returns what it returns, and undoes all that it did, also if it throws.
  /// It has dice of its own, and no listener, observer or tracer from outside hears of it. It may be nested, and
  /// called in a handler: each dispatch in it still counts as outermost. It costs by the entities that it touches.
  /// A write through a raw pointer that was kept from outside is undone only after `Entity::touch`.
  template <class Body>
  auto preview(Body body) {
    if constexpr (std::is_void_v<std::invoke_result_t<Body&>>) {
      runPreview([](void* own) { (*static_cast<Body*>(own))(); }, &body);
    } else {
      std::optional<std::decay_t<std::invoke_result_t<Body&>>> result;
      preview([&] { result.emplace(body()); });
      return *std::move(result);  // NOLINT(bugprone-unchecked-optional-access): the body has returned.
    }
  }
  /// Whether a preview is running. A hook or a handler that reaches outside the world should then leave that out.
  [[nodiscard]] bool previewing() const { return view_->previews != 0; }

  template <class T>
  struct Chance {
    T value;
    double probability = 0;
  };
  /// Previews `body()` for every way in which `chance`, `below` and `roll` can fall, and gives each distinct result
  /// with its probability, in ascending order. A roll branches on its sum. Throws `Error` for any other draw, for more
  /// than `mostWays` ways, and for more than 1,000 draws on one way or dice in one roll.
  template <class Body>
  auto odds(Body body, std::uint64_t mostWays = detail::usualMostWays) {
    using Result = Chance<std::decay_t<std::invoke_result_t<Body&>>>;
    std::vector<Result> ways;
    detail::DiceTree tree(mostWays);
    do {
      tree.follow(random());
      ways.push_back({preview([&] { return body(); }), tree.finishWay()});
    } while (tree.nextWay());
    return joinEquals(std::move(ways));
  }

  /// A digest of all that is state: entities, their ages and families, described fields and their bases, priorities,
  /// durations, the time and the generator. Equal states give equal hashes on every platform, within one release.
  [[nodiscard]] std::uint64_t hash() const;

  /// Saving, restoring and going on equals never having stopped. Both throw `Error` inside a dispatch, and a restore
  /// does in a preview. The second form reuses the snapshot's memory.
  [[nodiscard]] Snapshot save() const;
  void save(Snapshot& into) const;
  /// Sends no events, and runs only link hooks. A listener stays where its handle names an entity of the same prefab
  /// both before and after. So does a pointer to a component that is there both times. Handles and `Ref`s survive it,
  /// but those issued after the save are issued again.
  void restore(const Snapshot& snapshot);
  /// The whole state by name, and back. A restore that throws `Error` changes nothing.
  [[nodiscard]] WorldImage image() const;
  void restore(const WorldImage& image);

  /// What it was made with, and what later prefabs have brought along.
  [[nodiscard]] const Registry& registry() const;
  /// Learns the components, keywords and prefabs of a registry, in place of any of the same names. Live components that
  /// a file has defined anew take the new rules, and keep the fields that remain. Throws `Error` inside a dispatch, or
  /// if the two mean different things by one name.
  void adopt(const Registry& registry);

  /// Reports all that happens to the tracer, until it is removed. It must live that long, or as long as the world.
  void addTracer(Tracer& tracer);
  void removeTracer(Tracer& tracer);
  [[nodiscard]] bool tracing() const { return view_->tracing; }
  /// Adds a note to the trace, if there is one.
  void note(std::string_view text);

 private:
  friend struct detail::Access;

  World(const Registry& registry, const WorldOptions& options, std::span<const TypePtr> order);
  void runPreview(void (*call)(void* body), void* body);

  template <class Targets>
  void requireOwn(const Targets& targets) const {
    if constexpr (std::is_same_v<std::remove_cvref_t<decltype(*std::begin(targets))>, Entity>) {
      for (const Entity target : targets) target.requireIn(view_);
    }
  }

  template <class T>
  static std::vector<Chance<T>> joinEquals(std::vector<Chance<T>> ways) {
    const auto isBefore = [](const Chance<T>& a, const Chance<T>& b) {
      if constexpr (std::is_floating_point_v<T>) {
        if (b.value != b.value) return a.value == a.value;  // NOLINT(misc-redundant-expression): NaN comes last.
      }
      return a.value < b.value;
    };
    std::stable_sort(ways.begin(), ways.end(), isBefore);
    std::vector<Chance<T>> distinct;
    for (Chance<T>& way : ways) {
      if (distinct.empty() || isBefore(distinct.back(), way)) {
        distinct.push_back(std::move(way));
      } else {
        distinct.back().probability += way.probability;
      }
    }
    return distinct;
  }

  template <class... T>
  Entity spawnWith(const Prefab* prefab, T&&... components) {
    static_assert((detail::requireDescribed<T>() && ...));
    if constexpr (sizeof...(T) == 0) {
      return entity(detail::spawn(*view_, prefab, {}));
    } else {
      if (prefab != nullptr) detail::introduce(*view_, *prefab);
      const std::initializer_list<detail::Movable> given{
          {&detail::requireStorage(*view_, detail::typeTag<T>), &components}...};
      return entity(detail::spawn(*view_, prefab, given));
    }
  }

  detail::WorldView* view_;
};

}  // namespace rondel
