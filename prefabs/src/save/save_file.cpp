
#include <algorithm>
#include <rondel/core/detail/image_parts.hpp>
#include <rondel/core/detail/origins.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/text.hpp>
#include <rondel/prefabs/files.hpp>
#include <rondel/prefabs/save_file.hpp>
#include <set>

#include "format.hpp"
#include "handle_text.hpp"
#include "letters.hpp"
#include "save/save_reader.hpp"
#include "text/folders.hpp"

namespace rondel {
namespace {

Value handleOrNull(Handle handle) { return handle ? Value(detail::handleText(handle)) : Value(); }

void requireUtf8(std::string_view text, std::string_view what) {
  if (!detail::isUtf8(text))
    throw Error(formatted("cannot save {}: it holds text that is not UTF-8, {}", what, detail::quote(text)));
}

void requireUtf8(const Value& value, std::string_view what) {
  if (value.kind() == Value::Kind::text) requireUtf8(value.as<std::string_view>(), what);
  for (const Value& item : value.kind() == Value::Kind::list ? value.items() : Value().items()) requireUtf8(item, what);
  for (const auto& [key, item] : value.kind() == Value::Kind::map ? value.entries() : Value().entries()) {
    requireUtf8(std::string_view(key), what);
    requireUtf8(item, what);
  }
}

/// The value, with its handles as text.
Value savedForm(const Value& value, const FieldType& type) {
  using Kind = FieldType::Kind;
  if (value.isNull() || !type.contains(Kind::entity)) return value;
  if (type.kind == Kind::entity) return handleOrNull(value.as<Handle>());
  // Null would say that the optional is empty.
  if (type.kind == Kind::optional) return value == Handle{} ? "0:0" : savedForm(value, *type.item);
  if (type.kind == Kind::list) {
    Value::List items = value.items();
    for (Value& item : items) item = savedForm(item, *type.item);
    return items;
  }
  Value::Map entries = value.entries();
  for (auto& [key, item] : entries)
    item = savedForm(item, type.item != nullptr ? *type.item : *type.record().field(key).type);
  return entries;
}

Value componentValue(const WorldImage::Component& component) {
  Value::Map fields;
  for (const Field& field : component.value.type()->fields) {
    const Value value = field.read(component.value.data());
    requireUtf8(value, field.name.view());
    fields.emplace_back(field.name.view(), savedForm(value, *field.type));
  }
  for (const auto& [note, number] : component.notes) fields.emplace_back(note.view(), number);
  Value::Map priorities;
  for (const Priority& moved : component.priorities) priorities.emplace_back(moved.keyword.view(), moved.priority);
  if (!priorities.empty()) fields.emplace_back("$priority", std::move(priorities));
  if (component.expiry) fields.emplace_back("$expires", *component.expiry);
  if (!component.bases.empty()) {
    Value::Map bases;
    for (const auto& [field, base] : component.bases) bases.emplace_back(field.view(), base ? Value(*base) : Value());
    fields.emplace_back("$base", std::move(bases));
  }
  if (component.covered) fields.emplace_back("$covers", componentValue({*component.covered}));
  return fields;
}

/// A save has no `prefab` here, as its blocks say that.
Value entityValue(const WorldImage::Record& entity, Symbol prefab, Value::List otherVersions) {
  Value::Map components;
  for (const WorldImage::Component& component : entity.components)
    components.emplace_back(component.value.type()->name.view(), componentValue(component));
  Value::Map record{{"handle", handleOrNull(entity.handle)}};
  requireUtf8(prefab.view(), "a prefab's name");
  if (!prefab.empty()) record.emplace_back("prefab", prefab);
  if (entity.birth != 0) record.emplace_back("birth", entity.birth);
  requireUtf8(entity.role.view(), "a role");
  if (!entity.role.empty()) record.emplace_back("role", entity.role);
  if (entity.expiry) record.emplace_back("expires", *entity.expiry);
  Value::List children;
  for (const Handle child : entity.children) children.push_back(handleOrNull(child));
  if (!children.empty()) record.emplace_back("children", std::move(children));
  if (const auto& [root, place, owner] = entity.origin; !root.empty())
    record.emplace_back("origin", Value::Map{{"prefab", root}, {"place", place}, {"owner", handleOrNull(owner)}});
  if (!otherVersions.empty()) record.emplace_back("prefabs", std::move(otherVersions));
  record.emplace_back("components", std::move(components));
  return record;
}

Value namesValue(const NamedHandles& names) {
  Value::Map named;
  for (const auto& [name, handle] : names) {
    requireUtf8(std::string_view(name), "a name");
    if (name == "world") throw Error("cannot save the name \"world\": it always stands for the world entity");
    named.emplace_back(name, handleOrNull(handle));
  }
  return named;
}

/// Adds an item to the list that `text` ends in, on a line of its own.
void addLine(std::string& text, const Value& item) {
  text.append(text.back() == '[' ? "\n    " : ",\n    ").append(toJson(item));
  if (text.size() > detail::largestSave)
    throw Error(formatted("cannot save: the file would be over the limit of {} MiB", detail::largestSave >> 20U));
}

/// A prefab, for a later rebase.
Value::Map prefabValue(const Prefab& prefab) {
  Value::Map components;
  for (const auto& [value, priorities] : prefab.parts()) {
    if (!value.type()->isLocal) components.emplace_back(value.type()->name.view(), componentValue({value, priorities}));
  }
  Value::Map record{{"prefab", prefab.name()}, {"components", std::move(components)}};
  Value::List children;
  for (const Prefab::Child& child : prefab.children()) {
    Value::Map entry = prefabValue(child.prefab);
    entry.insert(entry.end(), {{"role", child.role}, {"count", child.count}});
    children.emplace_back(std::move(entry));
  }
  if (!children.empty()) record.emplace_back("children", std::move(children));
  return record;
}

/// The prefabs that a world's entities came from, in the order in which they are asked for.
class PrefabVersions {
 public:
  PrefabVersions(const Registry& registry, const detail::OlderPrefabs* older) : registry_(&registry), older_(older) {}

  /// Lists the prefabs that an entity of that kind goes by. Returns the indexes of those that are not the first of
  /// their names.
  Value::List add(const WorldImage::Record& entity, Symbol kind) {
    Value::List otherVersions;
    for (const Symbol name : {kind, entity.origin.prefab}) {
      if (const std::optional<std::size_t> index = add(entity.handle, name)) otherVersions.emplace_back(*index);
    }
    return otherVersions;
  }
  /// Ends a text that has come to the last of its entities.
  void finish(std::string& text) const {
    text += "\n  ],\n  \"prefabs\": [";
    for (const Prefab& prefab : all_) addLine(text, prefabValue(prefab));
    text += "\n  ]\n}\n";
  }

 private:
  /// Lists the entity's prefab of that name. Returns its index, unless it is the first of its name.
  std::optional<std::size_t> add(Handle entity, Symbol name) {
    const std::optional<std::size_t> older = older_ != nullptr ? older_->indexFor(entity, name) : std::nullopt;
    const auto [entry, isNew] = indexes_.try_emplace({name, older});
    if (!isNew) return entry->second;
    std::optional<Prefab> prefab = older ? older_->prefabs[*older] : registry_->findPrefab(name);
    if (!prefab) return std::nullopt;
    if (!names_.insert(name).second) entry->second = all_.size();
    all_.push_back(*std::move(prefab));
    return entry->second;
  }

  std::vector<Prefab> all_;
  const Registry* registry_;
  const detail::OlderPrefabs* older_;
  std::set<Symbol> names_;
  std::map<std::pair<Symbol, std::optional<std::size_t>>, std::optional<std::size_t>> indexes_;
};

/// Restores the text, or else the file, and adds the warnings and notes.
NamedHandles restoreFrom(World& world, std::optional<std::string_view> text, const std::filesystem::path& file,
                         const LoadOptions& options, std::vector<Diagnostic>& warnings) {
  detail::Report report(options.strict);
  auto document = text ? parseDocument(std::string(*text), detail::pathText(file), report)
                       : detail::Folders(options, report).readDocument(file, {}, detail::largestSave);
  const auto parsed = document
                          ? readSave(detail::Json(*document), world.registry(), &world, options, detail::Reader(report))
                          : std::nullopt;
  std::ranges::move(report.finish(), std::back_inserter(warnings));
  NamedHandles names(parsed.value().names.begin(), parsed->names.end());
  document.reset();  // Before the world grows.
  parsed->load.restoreInto(world, warnings);
  return names;
}

/// Plants the text, or else the file, and adds the warnings and notes.
Entity plantFrom(World& world, std::optional<std::string_view> text, const std::filesystem::path& file,
                 const LoadOptions& options, std::vector<Diagnostic>& warnings) {
  detail::Report report(options.strict);
  if (text && text->size() > detail::largestFile) {
    throw LoadError({{.message = formatted("{} is over the limit of {} MiB for a stored entity",
                                           detail::quote(detail::pathText(file)), detail::largestFile >> 20U)}});
  }
  const auto document = text ? parseDocument(std::string(*text), detail::pathText(file), report)
                             : detail::Folders(options, report).readDocument(file);
  auto parsed =
      document ? readEntity(detail::Json(*document), world.registry(), options, detail::Reader(report)) : std::nullopt;
  std::ranges::move(report.finish(), std::back_inserter(warnings));
  return std::move(parsed).value().plantIn(world, warnings);
}

}  // namespace

// The two long lists are written an item at a time: as one `Value` they would take ten times the memory of their text.
std::string formatWorld(const World& world, const NamedHandles& names) {
  const WorldImage heading = detail::imageHeading(world);
  std::string text = toJson(Value::Map{{"format", detail::saveFormat},
                                       {"version", detail::saveVersion},
                                       {"time", heading.time},
                                       {"random", formatted("{:016x}", heading.randomState)},
                                       {"names", namesValue(names)}},
                            2);
  text.replace(text.rfind('\n'), std::string::npos, ",\n  \"blocks\": [");
  for (const WorldImage::Block& block : heading.blocks) {
    requireUtf8(block.prefab.view(), "a prefab's name");
    addLine(text, Value::Map{{"prefab", block.prefab},
                             {"generations", Value::List(block.generations.begin(), block.generations.end())}});
  }
  text += "\n  ],\n  \"entities\": [";
  PrefabVersions versions(world.registry(), heading.olderPrefabs.get());
  detail::forRecords(world, [&](const WorldImage::Record& entity) {
    const std::uint32_t slot = entity.handle.slot;
    const Symbol kind = slot == 0 ? Symbol(detail::worldPrefab) : heading.blocks[slot / WorldImage::Block::size].prefab;
    addLine(text, entityValue(entity, {}, versions.add(entity, kind)));
  });
  versions.finish(text);
  return text;
}

std::string formatEntity(Entity entity) {
  if (!entity.alive()) throw Error("cannot format an entity that is gone");
  detail::EntityTree tree = detail::treeOf({&entity, 1});
  tree.cutLoose();
  std::string text =
      toJson(Value::Map{{"format", detail::entityFormat}, {"version", detail::entityVersion}, {"time", tree.time}}, 2);
  text.replace(text.rfind('\n'), std::string::npos, ",\n  \"entities\": [");
  PrefabVersions versions(entity.world().registry(), tree.olderPrefabs.get());
  for (const auto& [prefab, record] : tree.nodes)
    addLine(text, entityValue(record, prefab, versions.add(record, prefab)));
  versions.finish(text);
  if (text.size() > detail::largestFile)
    throw Error(
        formatted("cannot format this entity: its text would be over the limit of {} MiB", detail::largestFile >> 20U));
  return text;
}

Entity parseEntity(World& world, std::string_view text, const std::filesystem::path& file, const LoadOptions& options) {
  std::vector<Diagnostic> unheard;
  return plantFrom(world, text, file, options, unheard);
}

void saveEntity(Entity entity, const std::filesystem::path& file) { writeFile(file, formatEntity(entity)); }

Entity loadEntity(World& world, const std::filesystem::path& file, const LoadOptions& options) {
  std::vector<Diagnostic> unheard;
  return plantFrom(world, std::nullopt, file, options, unheard);
}

std::optional<Entity> tryParseEntity(World& world, std::string_view text, const std::filesystem::path& file,
                                     std::vector<Diagnostic>& diagnostics, const LoadOptions& options) {
  std::optional<Entity> entity;
  detail::catchInto(diagnostics, [&] { entity = plantFrom(world, text, file, options, diagnostics); });
  return entity;
}

void saveWorld(const World& world, const std::filesystem::path& file, const NamedHandles& names) {
  writeFile(file, formatWorld(world, names));
}

NamedHandles loadWorld(World& world, const std::filesystem::path& file, const LoadOptions& options) {
  std::vector<Diagnostic> unheard;
  return restoreFrom(world, std::nullopt, file, options, unheard);
}

NamedHandles parseWorld(World& world, std::string_view text, const std::filesystem::path& file,
                        const LoadOptions& options) {
  std::vector<Diagnostic> unheard;
  return restoreFrom(world, text, file, options, unheard);
}

bool trySaveWorld(const World& world, const std::filesystem::path& file, std::vector<Diagnostic>& diagnostics,
                  const NamedHandles& names) {
  return detail::catchInto(diagnostics, [&] { saveWorld(world, file, names); });
}

std::optional<NamedHandles> tryLoadWorld(World& world, const std::filesystem::path& file,
                                         std::vector<Diagnostic>& diagnostics, const LoadOptions& options) {
  std::optional<NamedHandles> names;
  detail::catchInto(diagnostics, [&] { names = restoreFrom(world, std::nullopt, file, options, diagnostics); });
  return names;
}

std::optional<NamedHandles> tryParseWorld(World& world, std::string_view text, const std::filesystem::path& file,
                                          std::vector<Diagnostic>& diagnostics, const LoadOptions& options) {
  std::optional<NamedHandles> names;
  detail::catchInto(diagnostics, [&] { names = restoreFrom(world, text, file, options, diagnostics); });
  return names;
}

}  // namespace rondel
