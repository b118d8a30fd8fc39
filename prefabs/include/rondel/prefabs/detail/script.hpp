#pragma once

#include <cstdint>
#include <optional>
#include <rondel/core/world.hpp>
#include <rondel/prefabs/diagnostic.hpp>
#include <string>
#include <variant>
#include <vector>

namespace rondel::detail {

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
  /// Replaces the whole world, and binds names to real handles.
  struct Load {
    Snapshot world{};
    std::size_t entities = 0;
    std::vector<std::pair<NameIndex, Handle>> names{};
  };
  struct Set {
    struct Item {
      NameIndex entity = 0;
      Symbol component{};
      Symbol field{};
      Value value{};
    };
    std::vector<Item> items{};
  };

  struct Expectation {
    Location where{};
    /// As written: "hero.Life.health".
    std::string path{};
    /// Empty for a path that starts with `event`.
    std::optional<NameIndex> entity{};
    /// Each is empty if the path ends before it.
    Symbol component{};
    Symbol field{};
    std::vector<std::string> keys{};
    /// What is expected: `value`, unless either end of a range is given.
    Value value{};
    std::optional<double> min{};
    std::optional<double> max{};
  };
  struct Expect {
    std::vector<Expectation> expectations{};
  };

  struct Step {
    Location where{};
    std::variant<Update, Spawn, Dispatch, Attach, Remove, Destroy, Save, Restore, Load, Set, Expect> action = Update{};
  };

  /// The first is "world".
  std::vector<std::string> names{};
  /// For each name, what it stands for before any step binds it. Most are null; "orc#64:1" spells its handle out.
  std::vector<Handle> handles{};
  std::vector<Step> steps{};
};

}  // namespace rondel::detail
