#pragma once

#include <filesystem>
#include <iostream>
#include <rondel/prefabs.hpp>

#include "components.hpp"

namespace arena {

/// The fight, with no window and no keyboard.
class Game {
 public:
  static constexpr double frameSeconds = 1.0 / 60;

  explicit Game(const std::filesystem::path& data)
      : units_(data / "units.json"),
        level_(readJson(data / "level.json")),
        library_(loadUnits()),
        world_(library_.registry()) {
    if (level_.find("rows") == nullptr || level_.find("legend") == nullptr || rows().empty())
      throw Error("level.json needs a legend, and rows");
  }

  [[nodiscard]] World& world() { return world_; }
  [[nodiscard]] const Value::List& rows() const { return level_.find("rows")->items(); }

  /// Clears the arena, and spawns the level. The players stand in a column.
  void start(int players = 1) {
    for (const Entity entity : world_.entities()) entity.destroy();
    heroes_.clear();
    double y = 0.5;
    for (const Value& row : rows()) {
      double x = 0.5;
      for (const char letter : row.as<std::string_view>()) {
        if (const Value* name = level_.find("legend")->find({&letter, 1})) {
          const Prefab prefab = library_.prefab(name->as<std::string_view>());
          const auto* own = prefab.getComponent<Transform>();
          const bool isHero = prefab.getComponent<Player>() != nullptr;
          for (int place = 0; place < (isHero ? players : 1); ++place) {
            const Entity entity = world_.spawn(prefab, Transform{x, y + place, 0, own != nullptr ? own->size : 1});
            if (isHero) heroes_.push_back(entity);
          }
        }
        ++x;
      }
      ++y;
    }
  }

  /// With each player's orders. It keeps nothing outside the world, so it can be rolled back.
  void step(std::span<const Orders> orders) {
    for (std::size_t hero = 0; hero < heroes_.size(); ++hero)
      heroes_[hero].dispatchEvent(ordered, Orders(orders[hero % orders.size()]));
    world_.update(frameSeconds);
  }

  /// If a file of units was saved, the units in the arena follow it. A broken file changes nothing.
  void reloadIfSaved() {
    if (!watch_.changed()) return;
    try {
      const Library next = loadUnits();
      std::vector<Diagnostic> notes;
      std::cerr << "Reloaded: " << refreshEntities(world_, library_, next, notes) << " units changed.\n";
      for (const Diagnostic& note : notes) std::cerr << note.str();
      library_ = next;
    } catch (const LoadError& error) {
      std::cerr << error.what() << '\n';
    }
  }

 private:
  Library loadUnits() {
    watch_.clear();
    Registry registry = makeRegistry();
    return loadLibrary(registry, {units_}, {.watch = &watch_});
  }

  std::filesystem::path units_;
  Value level_;
  FileWatch watch_;
  Library library_;
  World world_;
  std::vector<Entity> heroes_;
};

}  // namespace arena
