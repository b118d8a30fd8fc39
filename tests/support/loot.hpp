#pragma once

#include <array>
#include <list>
#include <optional>
#include <unordered_map>

#include "support/kit.hpp"

namespace test {

/// Stands for a type from another library.
struct Vec2 {
  float x = 0;
  float y = 0;
};

}  // namespace test

template <>
struct rondel::Describe<test::Vec2> {
  static void describe(Spec<test::Vec2>& spec) {
    spec.name("Vec2");
    spec.field("x", &test::Vec2::x);
    spec.field("y", &test::Vec2::y, {.max = 50});
  }
};

namespace test {

struct Drop {
  rondel::Symbol item{};
  double most = 4;
  double left = most;
  rondel::Handle finder{};
  Mood mood = Mood::calm;

  static void describe(rondel::Spec<Drop>& spec) {
    spec.name("Drop");
    spec.field("item", &Drop::item, {.namesPrefab = true});
    spec.field("most", &Drop::most, {.min = 0});
    spec.field("left", &Drop::left, {.min = 0, .atMost = "most", .follows = "most"});
    spec.field("finder", &Drop::finder);
    spec.field("mood", &Drop::mood, {.choices = {{"calm", Mood::calm}, {"angry", Mood::angry}}});
  }
};

/// A user's component with fields that hold others.
struct Loot {
  Vec2 offset{1, 2};
  Drop best{};
  std::vector<Drop> drops{};
  std::array<int, 2> coins{1, 6};
  std::optional<double> luck{};
  std::optional<Vec2> target{};
  std::optional<rondel::Handle> thief{};
  std::unordered_map<std::string, std::vector<std::int16_t>> rolls{};
  std::vector<bool> opened{};
  std::list<std::string> notes{};
  rondel::Shared<Vec2> home{};

  static void describe(rondel::Spec<Loot>& spec) {
    spec.name("Loot");
    spec.field("offset", &Loot::offset);
    spec.field("best", &Loot::best);
    spec.field("drops", &Loot::drops);
    spec.field("coins", &Loot::coins, {.min = 0});
    spec.field("luck", &Loot::luck, {.max = 9});
    spec.field("target", &Loot::target);
    spec.field("thief", &Loot::thief);
    spec.field("rolls", &Loot::rolls);
    spec.field("opened", &Loot::opened);
    spec.field("notes", &Loot::notes);
    spec.field("home", &Loot::home);
  }
};

inline rondel::Registry lootRegistry() {
  rondel::Registry registry = kitRegistry();
  registry.add<Loot>();
  return registry;
}

}  // namespace test
