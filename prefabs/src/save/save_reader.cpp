#include "save/save_reader.hpp"

#include <algorithm>
#include <rondel/core/detail/image_parts.hpp>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/error.hpp>
#include <rondel/prefabs/detail/numbers.hpp>

#include "format.hpp"
#include "save/former_names.hpp"
#include "save/migration.hpp"
#include "save/saved_components.hpp"
#include "values/edits.hpp"

namespace rondel::detail {
namespace {

void addPools(const WorldImage::Record& entity, std::vector<Script::SavedPool>& pools) {
  for (const WorldImage::Component& component : entity.components) {
    const Instance& value = component.value;
    for (const Field& field : value.type()->fields) {
      if (field.atMost.empty()) continue;
      pools.push_back({entity.handle, value.type()->name, field.name, value.get(field.name).as<double>(),
                       value.get(field.atMost).as<double>()});
    }
  }
}

class SaveReader {
 public:
  SaveReader(const Registry& registry, Migration& migration, const Reader& reader)
      : registry_(&registry), reader_(reader), names_(registry, reader), migration_(&migration) {}

  ParsedSave read(Json save, const World* target, bool rebases) {
    const auto [format, version, time, random, blocks, entities, names, prefabs] =
        reader_.keys(save, "a save", "format", "version", "time", "random", "blocks", "entities", "names", "prefabs");
    ParsedSave parsed;
    if (!require(save, {{time, "time"}, {random, "random"}, {blocks, "blocks"}, {entities, "entities"}})) return parsed;
    WorldImage heading;
    heading.time = reader_.seconds(time, "\"time\"").value_or(0);
    const auto state = random.isText() ? parseExactly<std::uint64_t>(random.text(), 16) : std::nullopt;
    if (!state) reader_.mismatch(random, "\"random\"", "up to 16 hexadecimal digits");
    heading.randomState = state.value_or(0);

    if (reader_.isList(blocks, "\"blocks\"")) {
      for (const Json item : blocks) heading.blocks.push_back(block(item, heading.blocks.size()));
    }
    components_.marksUnbegunPeriods = version.value().as<double>() < 3;
    dropEntities(entities, heading);
    std::optional<SnapshotBuilder> builder;
    unlessFaulty(save, [&] { builder.emplace(*registry_, target, heading); });
    if (reader_.isList(entities, "\"entities\"")) {
      for (const Json item : entities) {
        if (!migration_->dropped.empty() && migration_->dropped.contains(handleIn(memberLike(item, "handle"))))
          continue;
        const WorldImage::Record record = entity(item);
        unlessFaulty(item, [&] { builder->add(record); });
        if (rebases) addPools(record, parsed.load.pools);
      }
      parsed.load.entities = entities.size();
    }
    unlessFaulty(save, [&] { parsed.load.world = builder->finish(); });
    if (rebases) noteIfPrefabsAreUnknown(prefabs, save, heading);
    readPrefabs(prefabs, rebases, parsed.load);
    parsed.load.hasOrigins = version.value().as<double>() >= 3;
    if (!reader_.isObject(names, "\"names\"")) return parsed;
    for (const Json name : names) {
      if (name.key() == "world") reader_.report().error(name.keyPlace(), "the name \"world\" is taken");
      parsed.names.emplace_back(name.key(), components_.handle(name));
    }
    return parsed;
  }

  ParsedEntity readTree(Json text, bool rebases) {
    const auto [format, version, time, entities, prefabs] =
        reader_.keys(text, "a stored entity", "format", "version", "time", "entities", "prefabs");
    ParsedEntity parsed;
    if (!require(text, {{time, "time"}, {entities, "entities"}}) || !reader_.isList(entities, "\"entities\""))
      return parsed;
    parsed.tree.time = reader_.seconds(time, "\"time\"").value_or(0);
    std::vector<Symbol> kinds;
    for (const Json item : entities) {
      const std::string_view name = reader_.text(memberLike(item, "prefab"), "\"prefab\"").value_or("");
      const std::optional<Symbol> now = names_.prefab(name, item.place());
      if (!now) retiredEntities_.insert(handleIn(memberLike(item, "handle")));
      kinds.push_back(now.value_or(name));
    }
    WorldImage noBlocks;
    dropEntities(entities, noBlocks);
    for (auto kind = kinds.begin(); const Json item : entities) {
      const bool isDropped = migration_->dropped.contains(handleIn(memberLike(item, "handle")));
      if (isDropped && kind == kinds.begin()) return parsed;
      if (!isDropped) parsed.tree.nodes.push_back({*kind, entity(item)});
      if (!isDropped && rebases) addPools(parsed.tree.nodes.back().record, parsed.load.pools);
      ++kind;
    }
    unlessFaulty(entities, [&] {
      if (const std::string fault = parsed.tree.fault(); !fault.empty()) throw Error(fault);
      parsed.tree.cutLoose();
    });
    readPrefabs(prefabs, rebases, parsed.load);
    return parsed;
  }

 private:
  /// It must come after the entities.
  void readPrefabs(Json prefabs, bool rebases, Script::Load& load) {
    load.rebases = rebases;
    load.savedPrefabs = savedPrefabs(prefabs, rebases);
    for (const auto& [owner, index] : otherVersions_) {
      const auto number = reader_.whole(index, "a prefab's number", 0, 0xffff'ffff).value_or(0).as<std::size_t>();
      if (number < load.savedPrefabs.size()) {
        load.otherVersions.emplace_back(owner, number);
      } else if (rebases) {
        reader_.report().error(index.place(), "this save is inconsistent: it has no prefab of this number");
      }
    }
  }

  /// Builds only while nothing has been wrong, and reports what does not fit together.
  template <class Build>
  void unlessFaulty(Json about, Build build) {
    if (reader_.report().errors() != errorsBefore_) return;
    try {
      build();
    } catch (const Error& error) {
      reader_.report().error(about.place(), formatted("this save is inconsistent: {}", error.what()));
    }
  }

  bool require(Json object, std::initializer_list<std::pair<Json, const char*>> members) {
    const auto missing = std::ranges::find_if(members, [](const auto& member) { return !member.first; });
    if (missing != members.end())
      reader_.report().error(object.place(), formatted("\"{}\" is missing here", missing->second));
    return missing == members.end();
  }

  WorldImage::Block block(Json json, std::size_t number) {
    const auto [prefab, generations] = reader_.keys(json, "a block", "prefab", "generations");
    const std::string_view name = reader_.text(prefab, "\"prefab\"").value_or("");
    const std::optional<Symbol> now = names_.prefab(name, json.place());
    if (!now) retiredBlocks_.insert(number);
    WorldImage::Block block{now.value_or(name)};
    if (!require(json, {{generations, "generations"}}) || !reader_.isList(generations, "\"generations\"")) return block;
    for (const Json item : generations)
      block.generations.push_back(reader_.whole(item, "a generation", 0, 0xffff'ffff).value_or(0).as<std::uint32_t>());
    return block;
  }

  /// Adds those of retired prefabs to the dropped ones, and then their descendants. Their handles become stale. A
  /// retired child takes along only what came with it, and leaves the rest to its parent.
  void dropEntities(Json entities, WorldImage& heading) {
    if (retiredBlocks_.empty() && retiredEntities_.empty() && migration_->dropped.empty()) return;
    std::map<Handle, Json> all;
    std::set<Handle> haveParents;
    for (const Json entity : itemsOf(entities)) {
      all.emplace(handleIn(memberLike(entity, "handle")), entity);
      for (const Json child : itemsOf(memberLike(entity, "children"))) haveParents.insert(handleIn(child));
    }
    for (const Handle entity : std::exchange(migration_->dropped, {})) dropTree(entity, false, all, heading);
    for (const bool areChildren : {false, true}) {
      for (const auto& [entity, json] : all) {
        const bool isRetired =
            retiredBlocks_.contains(entity.slot / WorldImage::Block::size) || retiredEntities_.contains(entity);
        if (isRetired && haveParents.contains(entity) == areChildren) dropTree(entity, areChildren, all, heading);
      }
    }
  }

  void dropTree(Handle root, bool leavesLoot, const std::map<Handle, Json>& all, WorldImage& heading) {
    constexpr std::size_t size = WorldImage::Block::size;
    const auto keyOf = [&](Handle entity, std::string_view key) {
      const auto found = all.find(entity);
      return found != all.end() ? memberLike(found->second, key) : Json();
    };
    for (std::vector<Handle> waiting{root}; !waiting.empty();) {
      const Handle gone = waiting.back();
      waiting.pop_back();
      if (gone.slot == 0 || !migration_->dropped.insert(gone).second) continue;
      if (gone.slot / size < heading.blocks.size() && heading.blocks[gone.slot / size].generations.size() == size)
        ++heading.blocks[gone.slot / size].generations[gone.slot % size];
      for (const Json item : itemsOf(keyOf(gone, "children"))) {
        const Handle child = handleIn(item);
        if (leavesLoot) childrenOfRetired_[gone].push_back(child);
        if (!leavesLoot || handleIn(memberLike(keyOf(child, "origin"), "owner")) == gone) waiting.push_back(child);
      }
    }
  }

  /// Adds a child, or in place of a retired one what play had put in that.
  void addChild(Handle first, std::vector<Handle>& children) {
    for (std::vector<Handle> waiting{first}; !waiting.empty();) {
      const Handle child = waiting.back();
      waiting.pop_back();
      if (!migration_->dropped.contains(child)) children.push_back(child);
      if (const auto left = childrenOfRetired_.extract(child))
        waiting.insert(waiting.end(), left.mapped().rbegin(), left.mapped().rend());
    }
  }

  void noteIfPrefabsAreUnknown(Json list, Json save, const WorldImage& heading) {
    const auto isKnown = [&](const WorldImage::Block& block) {
      return registry_->findPrefab(block.prefab).has_value();
    };
    if (!list && std::ranges::any_of(heading.blocks, isKnown))
      reader_.report().note(save.place(),
                            "this save does not say what its prefabs were, so its values are not rebased");
  }

  /// Only a rebase needs them, so any other load goes on without them if they no longer fit the components.
  std::vector<Prefab> savedPrefabs(Json list, bool areNeeded) {
    Report unheard;
    SaveReader own(*registry_, *migration_, areNeeded ? reader_ : Reader(unheard));
    // What no entity has any longer must not stop the load.
    own.names_.isLenient = true;
    std::vector<Prefab> all;
    try {
      for (Prefab::Child& prefab : own.prefabsIn(list)) all.push_back(std::move(prefab.prefab));
    } catch (const LoadError&) {
      if (areNeeded) throw;
    }
    return unheard.errors() == 0 ? all : std::vector<Prefab>();
  }

  std::vector<Prefab::Child> prefabsIn(Json list) {
    std::vector<Prefab::Child> all;
    if (!reader_.isList(list, "\"prefabs\"")) return all;
    for (const Json json : list) {
      const auto [name, components, children, role, count] =
          reader_.keys(json, "a prefab", "prefab", "components", "children", "role", "count");
      // One that is retired stays, so that the others keep their numbers and their places.
      const Symbol kind = renamedPrefab(*registry_, reader_.text(name, "\"prefab\"").value_or(""));
      if (!require(json, {{components, "components"}}) || !reader_.isObject(components, "\"components\"")) continue;
      std::vector<Prefab::Part> parts;
      for (WorldImage::Component& one : componentsIn(components))
        parts.push_back({std::move(one.value), one.priorities});
      const std::vector<Prefab::Child> inner = prefabsIn(children);
      const Symbol as = reader_.text(role, "\"role\"").value_or("");
      const auto number = reader_.whole(count, "\"count\"", 0, 1'000'000).value_or(1).as<std::uint32_t>();
      unlessFaulty(json, [&] { all.push_back({Prefab(*registry_, kind, parts, inner), as, number}); });
    }
    return all;
  }

  std::vector<WorldImage::Component> componentsIn(Json components) {
    std::vector<WorldImage::Component> all;
    for (const Json member : migration_->of(components)) {
      const TypePtr type = names_.component(member);
      if (type && reader_.isObject(member, type->name.view())) all.push_back(components_.component(type, member));
    }
    return all;
  }

  WorldImage::Record entity(Json json) {
    const auto [id, components, birth, role, expires, children, origin, prefabs, prefab] =
        reader_.keys(json, "an entity", "handle", "components", "birth", "role", "expires", "children", "origin",
                     "prefabs", "prefab");
    WorldImage::Record entity;
    if (!require(json, {{id, "handle"}, {components, "components"}}) || !reader_.isObject(components, "\"components\""))
      return entity;
    entity.handle = components_.handle(id);
    entity.birth = reader_.whole(birth, "\"birth\"", 0, 0xffff'ffff).value_or(0).as<std::uint32_t>();
    entity.role = reader_.text(role, "\"role\"").value_or("");
    entity.expiry = reader_.seconds(expires, "\"expires\"");
    if (reader_.isList(children, "\"children\"")) {
      for (const Json child : children) addChild(components_.handle(child), entity.children);
    }
    if (reader_.isObject(origin, "\"origin\"")) entity.origin = originIn(origin);
    if (reader_.isList(prefabs, "\"prefabs\"")) {
      for (const Json index : prefabs) otherVersions_.emplace_back(entity.handle, index);
    }
    entity.components = componentsIn(components);
    return entity;
  }

  WorldImage::Origin originIn(Json json) {
    const auto [prefab, place, owner] = reader_.keys(json, "an origin", "prefab", "place", "owner");
    if (!require(json, {{prefab, "prefab"}, {place, "place"}, {owner, "owner"}})) return {};
    return {renamedPrefab(*registry_, reader_.text(prefab, "\"prefab\"").value_or("")),
            reader_.whole(place, "\"place\"", 1, 1'000'000).value_or(1).as<std::uint32_t>(), components_.handle(owner)};
  }

  const Registry* registry_;
  Reader reader_;
  std::size_t errorsBefore_ = reader_.report().errors();
  FormerNames names_;
  SavedComponents components_{names_, reader_};
  Migration* migration_;
  std::vector<std::pair<Handle, Json>> otherVersions_;
  std::set<std::size_t> retiredBlocks_;
  std::set<Handle> retiredEntities_;
  std::map<Handle, std::vector<Handle>> childrenOfRetired_;
};

/// Checked before all else, as the rest of another kind of file would only give puzzling errors.
bool isReadable(Json save, std::string_view what, std::string_view wanted, int newest, const Reader& reader) {
  Json format;
  Json version;
  for (const Json member : save) {
    if (member.key() == "format") format = member;
    if (member.key() == "version") version = member;
  }
  if (format && format.isText() && format.text() != wanted &&
      (format.text() == entityFormat || format.text() == saveFormat)) {
    reader.report().error(format.place(), formatted("this is not {}: open it with {}", what,
                                                    wanted == saveFormat ? "loadEntity" : "loadWorld"));
    return false;
  }
  if (!format || !format.isText() || format.text() != wanted || !version) {
    reader.report().error(save.place(),
                          formatted(R"(this is not {}: one has "format": "{}" and a "version")", what, wanted));
    return false;
  }
  return reader.isKnownVersion(version, newest);
}

}  // namespace

std::optional<ParsedSave> readSave(Json save, const Registry& registry, const World* target, const LoadOptions& options,
                                   const Reader& reader) {
  const std::size_t errors = reader.report().errors();
  if (!isReadable(save, "a save", saveFormat, saveVersion, reader)) return std::nullopt;
  Migration migration(save, options);
  ParsedSave parsed = SaveReader(registry, migration, reader).read(save, target, options.rebase);
  return reader.report().errors() == errors ? std::optional(std::move(parsed)) : std::nullopt;
}

std::optional<ParsedEntity> readEntity(Json text, const Registry& registry, const LoadOptions& options,
                                       const Reader& reader) {
  const std::size_t errors = reader.report().errors();
  if (!isReadable(text, "a stored entity", entityFormat, entityVersion, reader)) return std::nullopt;
  Migration migration(text, options);
  ParsedEntity parsed = SaveReader(registry, migration, reader).readTree(text, options.rebase);
  return reader.report().errors() == errors ? std::optional(std::move(parsed)) : std::nullopt;
}

}  // namespace rondel::detail
