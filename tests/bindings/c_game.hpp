#pragma once

#include <rondel/rondel.h>

#include <array>
#include <functional>

#include "support/files.hpp"
#include "support/support.hpp"

namespace test {

#define MUST(call)               \
  do {                           \
    const bool succeeded = call; \
    INFO(rondelError());         \
    REQUIRE(succeeded);          \
  } while (false)

/// The message of a call that must have failed.
inline std::string failure(bool succeeded) { return succeeded ? "(it succeeded)" : rondelError(); }

inline bool same(RondelEntity a, RondelEntity b) { return a.slot == b.slot && a.generation == b.generation; }

using Hearing = std::function<const char*(RondelEvent)>;
using Body = std::function<const char*()>;

/// Of files beside this one.
inline RondelLibrary libraryOf(const Strings& names, const RondelLoadOptions& options = {}) {
  Strings files;
  for (const std::string& name : names) files.push_back(source("tests/bindings/" + name).string());
  std::vector<const char*> paths;
  for (const std::string& file : files) paths.push_back(file.c_str());
  RondelLibrary library{};
  MUST(rondelLoadLibrary(paths.data(), paths.size(), &options, &library));
  return library;
}

/// All that a function lists, which gets these arguments first.
template <class Item, class Lister, class... Arguments>
std::vector<Item> listOf(Lister lister, Arguments... arguments) {
  std::size_t count = 0;
  MUST(lister(arguments..., nullptr, 0, &count));
  std::vector<Item> items(count);
  MUST(lister(arguments..., items.data(), items.size(), &count));
  return items;
}

/// An empty world, with a library that it frees.
struct Stage {
  explicit Stage(RondelLibrary own, const RondelWorldOptions& options = {}) : library(own) {
    MUST(rondelCreateWorld(library, &options, &world));
    damaged = find(rondelFindKeyword, "damaged");
    amount = find(rondelFindParameter, "damaged.amount");
  }
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage() {
    rondelFreeWorld(world);
    rondelFreeLibrary(library);
  }

  template <class Id>
  Id find(bool (*finder)(RondelLibrary, const char*, Id*), const char* name) const {
    Id id{};
    MUST(finder(library, name, &id));
    return id;
  }
  RondelField field(const char* name) const { return find(rondelFindField, name); }
  RondelEntity spawn(const char* prefab, const RondelSpawnOptions& options = {}) const {
    RondelEntity entity{};
    MUST(rondelSpawn(world, find(rondelFindPrefab, prefab), &options, &entity));
    return entity;
  }
  RondelValue read(RondelEntity entity, const char* name) const {
    RondelValue value{};
    MUST(rondelRead(world, entity, field(name), &value));
    return value;
  }
  [[nodiscard]] double health(RondelEntity entity) const { return read(entity, "Life.health").as.number; }
  [[nodiscard]] std::uint64_t hash() const {
    std::uint64_t digest = 0;
    MUST(rondelHash(world, &digest));
    return digest;
  }
  [[nodiscard]] bool hit(RondelEntity entity, double points) const {
    RondelArgument argument{amount, rondelNumber(points)};
    return rondelDispatch(world, entity, damaged, &argument, 1, nullptr);
  }
  RondelListener listen(RondelEntity entity, Hearing hearing, RondelListenerOptions options = {}) const {
    options.release = [](void* own) { delete static_cast<Hearing*>(own); };
    RondelListener listener{};
    MUST(rondelListen(
        world, entity, damaged, [](RondelEvent event, void* own) { return (*static_cast<Hearing*>(own))(event); },
        new Hearing(std::move(hearing)), &options, &listener));
    return listener;
  }
  [[nodiscard]] bool preview(Body body) const {
    return rondelPreview(world, [](RondelWorld, void* own) { return (*static_cast<Body*>(own))(); }, &body);
  }

  RondelLibrary library{};
  RondelWorld world{};
  RondelKeyword damaged{};
  RondelParameter amount{};
};

struct Game : Stage {
  explicit Game(const RondelWorldOptions& options = {}) : Stage(libraryOf({"units.json"}), options) {}

  RondelEntity knight = spawn("knight");
  RondelEntity orc = spawn("orc");
};

}  // namespace test
