#pragma once

#include <cstdint>
#include <map>
#include <rondel/components.hpp>

namespace test {

enum class Mood : std::uint8_t { calm = 1, angry = 7 };

/// A user's component with a field of every kind.
struct Kit {
  bool flag = false;
  int count = 10;
  std::uint64_t mask = 0;
  float ratio = 0.5F;
  double weight = 1;
  std::string motto = "none";
  rondel::Symbol tag{};
  Mood mood = Mood::calm;
  rondel::Handle owner{};
  std::vector<std::string> items{};
  std::vector<rondel::Handle> allies{};
  std::map<std::string, int> prices{};
  rondel::Shared<std::vector<double>> curve{};

  static void describe(rondel::Spec<Kit>& spec) {
    spec.name("Kit", "Has one of everything.");
    spec.field("flag", &Kit::flag);
    spec.field("count", &Kit::count, {.min = 0, .max = 1000, .doc = "How many."});
    spec.field("mask", &Kit::mask);
    spec.field("ratio", &Kit::ratio);
    spec.field("weight", &Kit::weight);
    spec.field("motto", &Kit::motto);
    spec.field("tag", &Kit::tag);
    spec.field("mood", &Kit::mood, {.choices = {{"calm", Mood::calm}, {"angry", Mood::angry}}});
    spec.field("owner", &Kit::owner);
    spec.field("items", &Kit::items);
    spec.field("allies", &Kit::allies);
    spec.field("prices", &Kit::prices, {.min = 0});
    spec.field("curve", &Kit::curve);
  }
};

inline rondel::Registry kitRegistry() {
  rondel::Registry registry;
  rondel::addStandardComponents(registry);
  registry.add<Kit>();
  return registry;
}

}  // namespace test
