
#include <algorithm>
#include <rondel/core/detail/image_parts.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/files.hpp>
#include <rondel/prefabs/save_file.hpp>

#include "format.hpp"
#include "letters.hpp"
#include "save/save_reader.hpp"

namespace rondel {
namespace {

Value handleText(Handle handle) { return handle ? Value(formatted("{}:{}", handle.slot, handle.generation)) : Value(); }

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
  if (type.kind == Kind::entity) return handleText(value.as<Handle>());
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

/// Whether the first release could neither have written it, nor read it.
bool needsVersion2(const WorldImage::Record& entity) {
  using Kind = FieldType::Kind;
  return entity.birth != 0 || !entity.children.empty() || !entity.role.empty() || entity.expiry ||
         std::ranges::any_of(entity.components, [](const WorldImage::Component& component) {
           const TypeInfo& type = *component.value.type();
           const auto isNew = [&](const Field& field) {
             const FieldType& own = *field.type;
             const bool isNewList =
                 !type.definition.isNull() && own.kind == Kind::list && own.item->kind != Kind::symbol;
             return isNewList || own.fixedSize || own.contains(Kind::record) || own.contains(Kind::optional) ||
                    field.name.view().ends_with(" length");
           };
           return type.yields || !component.bases.empty() || std::ranges::any_of(type.fields, isNew) ||
                  std::ranges::any_of(type.bookkeeping, isNew);
         });
}

Value componentValue(const WorldImage::Component& component) {
  Value::Map fields;
  forState(*component.value.type(), [&](const Field& field) {
    const Value value = field.read(component.value.data());
    requireUtf8(value, field.name.view());
    fields.emplace_back(field.name.view(), savedForm(value, *field.type));
  });
  Value::Map priorities;
  for (const Priority& moved : component.priorities) priorities.emplace_back(moved.keyword.view(), moved.priority);
  if (!priorities.empty()) fields.emplace_back("$priority", std::move(priorities));
  if (component.expiry) fields.emplace_back("$expires", *component.expiry);
  if (!component.bases.empty()) {
    Value::Map bases;
    for (const auto& [field, base] : component.bases) bases.emplace_back(field.view(), base);
    fields.emplace_back("$base", std::move(bases));
  }
  return fields;
}

Value entityValue(const WorldImage::Record& entity) {
  Value::Map components;
  for (const WorldImage::Component& component : entity.components)
    components.emplace_back(component.value.type()->name.view(), componentValue(component));
  Value::Map record{{"handle", handleText(entity.handle)}};
  if (entity.birth != 0) record.emplace_back("birth", entity.birth);
  requireUtf8(entity.role.view(), "a role");
  if (!entity.role.empty()) record.emplace_back("role", entity.role);
  if (entity.expiry) record.emplace_back("expires", *entity.expiry);
  Value::List children;
  for (const Handle child : entity.children) children.push_back(handleText(child));
  if (!children.empty()) record.emplace_back("children", std::move(children));
  record.emplace_back("components", std::move(components));
  return record;
}

Value namesValue(const NamedHandles& names) {
  Value::Map named;
  for (const auto& [name, handle] : names) {
    requireUtf8(std::string_view(name), "a name");
    if (name == "world") throw Error("cannot save the name \"world\": it always stands for the world entity");
    named.emplace_back(name, handleText(handle));
  }
  return named;
}

/// Adds an item to the list that `text` ends in, on a line of its own.
void addLine(std::string& text, const Value& item) {
  text.append(text.back() == '[' ? "\n    " : ",\n    ").append(toJson(item));
  if (text.size() > detail::largestSave)
    throw Error(formatted("cannot save: the file would be over the limit of {} MiB", detail::largestSave >> 20U));
}

NamedHandles restoreFrom(World& world, std::unique_ptr<detail::Document> document, detail::Report& report) {
  const auto parsed =
      document ? readSave(detail::Json(*document), world.registry(), detail::Reader(report)) : std::nullopt;
  report.finish();
  NamedHandles names(parsed.value().names.begin(), parsed->names.end());
  document.reset();  // Before the world grows.
  world.restore(parsed->world);
  return names;
}

}  // namespace

// The two long lists are written an item at a time: as one `Value` they would take ten times the memory of their text.
std::string formatWorld(const World& world, const NamedHandles& names) {
  const WorldImage heading = detail::imageHeading(world);
  std::string text = toJson(Value::Map{{"format", detail::saveFormat},
                                       {"version", 1},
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
  bool isVersion2 = false;
  detail::forRecords(world, [&](const WorldImage::Record& entity) {
    isVersion2 = isVersion2 || needsVersion2(entity);
    addLine(text, entityValue(entity));
  });
  if (isVersion2) text[text.find('1', text.find("\"version\""))] = '2';
  text += "\n  ]\n}\n";
  return text;
}

void saveWorld(const World& world, const std::filesystem::path& file, const NamedHandles& names) {
  writeFile(file, formatWorld(world, names));
}

NamedHandles loadWorld(World& world, const std::filesystem::path& file) {
  detail::Report report;
  return restoreFrom(world, readDocument(file, report, {}, detail::largestSave), report);
}

NamedHandles parseWorld(World& world, std::string_view text, const std::filesystem::path& file) {
  detail::Report report;
  return restoreFrom(world, parseDocument(std::string(text), file.string(), report), report);
}

}  // namespace rondel
