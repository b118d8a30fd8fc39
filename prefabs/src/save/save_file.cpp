
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/detail/values.hpp>
#include <rondel/prefabs/detail/text.hpp>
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

Value componentValue(const WorldImage::Component& component) {
  Value::Map fields;
  forState(*component.value.type(), [&](const Field& field) {
    const Value value = field.read(component.value.data());
    requireUtf8(value, field.name.view());
    fields.emplace_back(field.name.view(), detail::mapItems(value, [](const Value& item) {
                          return item.kind() == Value::Kind::entity ? handleText(item.as<Handle>()) : item;
                        }));
  });
  Value::Map priorities;
  for (const Priority& moved : component.priorities) priorities.emplace_back(moved.keyword.view(), moved.priority);
  if (!priorities.empty()) fields.emplace_back("$priority", std::move(priorities));
  if (component.expiry) fields.emplace_back("$expires", *component.expiry);
  return fields;
}

NamedHandles restoreFrom(World& world, const std::unique_ptr<detail::Document>& document, detail::Report& report) {
  const auto parsed =
      document ? readSave(detail::Json(*document), world.registry(), detail::Reader(report)) : std::nullopt;
  report.finish();
  world.restore(parsed.value().image);
  return {parsed->names.begin(), parsed->names.end()};
}

}  // namespace

Value detail::saveAsValue(const World& world, const NamedHandles& names) {
  const WorldImage image = world.image();
  Value::List blocks;
  for (const WorldImage::Block& block : image.blocks) {
    requireUtf8(block.prefab.view(), "a prefab's name");
    blocks.emplace_back(Value::Map{{"prefab", block.prefab},
                                   {"generations", Value::List(block.generations.begin(), block.generations.end())}});
  }
  Value::List entities;
  for (const WorldImage::Record& entity : image.entities) {
    Value::Map components;
    for (const WorldImage::Component& component : entity.components)
      components.emplace_back(component.value.type()->name.view(), componentValue(component));
    entities.emplace_back(Value::Map{{"handle", handleText(entity.handle)}, {"components", std::move(components)}});
  }
  Value::Map named;
  for (const auto& [name, handle] : names) {
    requireUtf8(std::string_view(name), "a name");
    if (name == "world") throw Error("cannot save the name \"world\": it always stands for the world entity");
    named.emplace_back(name, handleText(handle));
  }
  return Value::Map{
      {"format", detail::saveFormat},
      {"version", detail::saveVersion},
      {"time", image.time},
      {"random", formatted("{:016x}", image.randomState)},
      {"names", std::move(named)},
      {"blocks", std::move(blocks)},
      {"entities", std::move(entities)},
  };
}

std::string formatWorld(const World& world, const NamedHandles& names) {
  std::string text = toJson(detail::saveAsValue(world, names), 2) + '\n';
  if (text.size() > detail::largestSave)
    throw Error(formatted("cannot save: the file would be over the limit of {} MiB", detail::largestSave >> 20U));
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
