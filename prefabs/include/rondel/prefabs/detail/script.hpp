#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <rondel/core/world.hpp>
#include <rondel/prefabs/detail/evidence.hpp>
#include <rondel/prefabs/diagnostic.hpp>
#include <set>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

namespace rondel::detail {

namespace lang {
struct Function;
}

/// A scenario's steps.
///
/// Its entities do not exist yet, so steps know them by their place in `names`. A handle in any value here stands for
/// the name at its `slot`.
struct Script {
  using NameIndex = std::uint32_t;

  struct Spawn {
    Prefab prefab;
    std::optional<NameIndex> as{};
    std::int64_t count = 1;
    std::optional<NameIndex> parent{};
  };
  struct Dispatch {
    Symbol keyword{};
    NameIndex to = 0;
    Payload data{};
    std::int64_t times = 1;
  };
  struct Update {
    double dt = 0;
    std::int64_t times = 1;
    /// Whether it is an `advance`.
    bool isExact = false;
  };
  struct Attach {
    Instance component;
    NameIndex to = 0;
    std::optional<double> seconds{};
    std::vector<Priority> priorities{};
  };
  struct Remove {
    Symbol component{};
    NameIndex from = 0;
  };
  struct Destroy {
    NameIndex entity = 0;
  };

  struct Save {
    std::string label{};
  };
  struct Restore {
    std::string label{};
  };
  /// A field that has a limit, as health has, and that limit with the modifiers of the time.
  struct SavedPool {
    Handle entity{};
    Symbol component{};
    Symbol field{};
    double value = 0;
    double limit = 0;
  };
  /// Replaces the whole world, and binds names to real handles.
  struct Load {
    Snapshot world{};
    std::size_t entities = 0;
    std::vector<std::pair<NameIndex, Handle>> names{};
    /// The prefabs as they were when it was saved. An entity's is the first of that name, unless it is listed here with
    /// the index of another.
    std::vector<Prefab> savedPrefabs{};
    std::vector<std::pair<Handle, std::size_t>> otherVersions{};
    /// For a rebase, as a patch may have changed a modifier of their limits.
    std::vector<SavedPool> pools{};
    /// False for a save from before version 3.
    bool hasOrigins = true;
    bool rebases = false;

    /// Adds the notes of a rebase. Changes nothing if it throws.
    void restoreInto(World& target, std::vector<Diagnostic>& notes) const;
  };
  /// A field of a component, or a value of the event, and then the items and the fields of structs inside it.
  struct Hop {
    /// Each is empty if the path ends before it. So is the component for a value of the event.
    Symbol component{};
    Symbol field{};
    std::vector<std::string> keys{};
  };
  struct Path : Hop {
    /// As written: "hero.Life.health".
    std::string path{};
    /// Empty if it starts with `event`.
    std::optional<NameIndex> entity{};
    /// The hops before its own, each of which ends at an entity.
    std::vector<Hop> through{};
  };

  struct Set {
    struct Item : Path {
      Value value{};
    };
    std::vector<Item> items{};
  };

  struct Expectation : Path {
    Location where{};
    /// Whether a number that it meets is stored as a float.
    bool isFloat = false;
    /// Whether it stands for a `check` step.
    bool isCondition = false;
    /// What is expected: `value`, unless either end of a range is given.
    Value value{};
    std::optional<double> min{};
    std::optional<double> max{};
  };
  struct Expect {
    std::vector<Expectation> expectations{};
  };

  /// Statements or a condition, compiled.
  struct Code {
    std::shared_ptr<const lang::Function> function{};
    /// For each of its parameters: a name, or else the result of the last dispatch step, if that had this keyword.
    std::vector<std::optional<NameIndex>> inputs{};
    Symbol keyword{};

    /// Throws what rules throw.
    Value run(World& world, std::span<const Value> arguments, Evidence* evidence = nullptr) const;
  };
  struct Do {
    Code code{};
  };
  /// The expectation has only its place, and the condition as its path.
  struct Check {
    Code code{};
    Expectation expectation{};
  };
  /// The steps of a `repeat` lie between these two, each of which has the other's index.
  struct Repeat {
    std::int64_t times = 1;
    std::optional<Code> until{};
    std::size_t end = 0;
  };
  struct RepeatEnd {
    std::size_t begin = 0;
  };

  struct Step {
    Location where{};
    std::variant<Update, Spawn, Dispatch, Attach, Remove, Destroy, Save, Restore, Load, Set, Expect, Do, Check, Repeat,
                 RepeatEnd>
        action = Update{};
  };

  /// A number or a flag that is worked out after the last step.
  struct Measure {
    std::string name{};
    std::string expression{};
    Location where{};
    Code code{};
    bool isFlag = false;
    /// The range that a study expects of its mean.
    std::optional<double> min{};
    std::optional<double> max{};
  };

  /// The first is "world".
  std::vector<std::string> names{};
  /// For each name, what it stands for before any step binds it. Most are null; "orc#64:1" spells its handle out.
  std::vector<Handle> handles{};
  /// For each name such as "hydra/left": that of its parent, and its role.
  std::map<NameIndex, std::pair<NameIndex, Symbol>> children{};
  std::vector<Step> steps{};
  std::vector<Measure> measures{};
  /// The number fields that paths and code spell out in full: a name, a component and a field.
  std::set<std::tuple<NameIndex, Symbol, Symbol>> namedFields{};
  /// A hash of the file's text, and of the save files that it loads.
  std::uint64_t digest = 0;
};

}  // namespace rondel::detail
