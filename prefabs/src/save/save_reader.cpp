#include "save/save_reader.hpp"

#include <algorithm>
#include <cmath>
#include <rondel/core/detail/image_parts.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/error.hpp>
#include <rondel/prefabs/detail/numbers.hpp>

#include "format.hpp"
#include "values/edits.hpp"

namespace rondel::detail {
namespace {

using Kind = FieldType::Kind;

class SaveReader {
 public:
  SaveReader(const Registry& registry, const Reader& reader)
      : registry_(&registry), reader_(reader), components_(registry, true) {}

  ParsedSave read(Json save) {
    const auto [format, version, time, random, blocks, entities, names] =
        reader_.keys(save, "a save", "format", "version", "time", "random", "blocks", "entities", "names");
    ParsedSave parsed;
    if (!require(save, {{time, "time"}, {random, "random"}, {blocks, "blocks"}, {entities, "entities"}})) return parsed;
    WorldImage heading;
    heading.time = reader_.seconds(time, "\"time\"").value_or(0);
    const auto state = random.isText() ? parseExactly<std::uint64_t>(random.text(), 16) : std::nullopt;
    if (!state) reader_.mismatch(random, "\"random\"", "up to 16 hexadecimal digits");
    heading.randomState = state.value_or(0);

    if (reader_.isList(blocks, "\"blocks\"")) {
      for (const Json item : blocks) heading.blocks.push_back(block(item));
    }
    std::optional<SnapshotBuilder> builder;
    unlessFaulty(save, [&] { builder.emplace(*registry_, heading); });
    if (reader_.isList(entities, "\"entities\"")) {
      for (const Json item : entities) {
        const WorldImage::Record record = entity(item);
        unlessFaulty(item, [&] { builder->add(record); });
      }
      parsed.entities = entities.size();
    }
    unlessFaulty(save, [&] { parsed.world = builder->finish(); });
    if (!reader_.isObject(names, "\"names\"")) return parsed;
    for (const Json name : names) {
      if (name.key() == "world") reader_.report().error(name.keyPlace(), "the name \"world\" is taken");
      parsed.names.emplace_back(name.key(), handle(name));
    }
    return parsed;
  }

 private:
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
    const auto* missing = std::ranges::find_if(members, [](const auto& member) { return !member.first; });
    if (missing != members.end())
      reader_.report().error(object.place(), formatted("\"{}\" is missing here", missing->second));
    return missing == members.end();
  }

  Handle handle(Json json) {
    const std::optional<Handle> parsed = json.isText() ? parseHandle(json.text()) : std::nullopt;
    if (!parsed && !json.isNull())
      reader_.mismatch(json, "a handle", "a slot and a generation, as in \"64:1\", or null");
    return parsed.value_or(Handle{});
  }

  WorldImage::Block block(Json json) {
    const auto [prefab, generations] = reader_.keys(json, "a block", "prefab", "generations");
    WorldImage::Block block{reader_.text(prefab, "\"prefab\"").value_or("")};
    if (!require(json, {{generations, "generations"}}) || !reader_.isList(generations, "\"generations\"")) return block;
    for (const Json item : generations)
      block.generations.push_back(reader_.whole(item, "a generation", 0, 0xffff'ffff).value_or(0).as<std::uint32_t>());
    return block;
  }

  WorldImage::Record entity(Json json) {
    const auto [id, components, birth, role, expires, children] =
        reader_.keys(json, "an entity", "handle", "components", "birth", "role", "expires", "children");
    WorldImage::Record entity;
    if (!require(json, {{id, "handle"}, {components, "components"}}) || !reader_.isObject(components, "\"components\""))
      return entity;
    entity.handle = handle(id);
    entity.birth = reader_.whole(birth, "\"birth\"", 0, 0xffff'ffff).value_or(0).as<std::uint32_t>();
    entity.role = reader_.text(role, "\"role\"").value_or("");
    entity.expiry = reader_.seconds(expires, "\"expires\"");
    if (reader_.isList(children, "\"children\"")) {
      for (const Json child : children) entity.children.push_back(handle(child));
    }
    for (const Json member : components) {
      const TypePtr type = components_.component(reader_, member.key(), member.keyPlace());
      if (type && reader_.isObject(member, type->name.view())) entity.components.push_back(component(type, member));
    }
    return entity;
  }

  WorldImage::Component component(const TypePtr& type, Json json) {
    WorldImage::Component component{Instance(type)};
    std::vector<bool> given(type->fields.size());
    for (const Json member : json) {
      if (member.key() == "$expires") {
        component.expiry = real(member, "$expires").as<double>();
      } else if (member.key() == "$base") {
        component.bases = bases(member, *type);
      } else if (member.key() == "$priority") {
        ComponentEdit edit{type};
        readPriorities(member, edit, reader_);
        for (const auto& change : edit.priorities) component.priorities.push_back(change.moved);
      } else if (const Field* kept = member.key().starts_with('$') ? findState(*type, member.key()) : nullptr) {
        write(component.value, *kept, real(member, member.key()), member.place());
      } else if (const Field* field = matchField(reader_, *type, member.key(), member.keyPlace())) {
        given[static_cast<std::size_t>(field - type->fields.data())] = true;
        write(component.value, *field, value(member, *field, *field->type), member.place());
      }
    }
    for (std::size_t index = 0; index < given.size(); ++index) {
      const Field& field = type->fields[index];
      if (!given[index] && !field.follows.empty())
        write(component.value, field, component.value.get(field.follows), json.place());
    }
    return component;
  }

  std::vector<std::pair<Symbol, double>> bases(Json json, const TypeInfo& type) {
    std::vector<std::pair<Symbol, double>> all;
    if (!reader_.isObject(json, "$base")) return all;
    for (const Json member : json) {
      if (const Field* field = matchField(reader_, type, member.key(), member.keyPlace()))
        all.emplace_back(field->name, real(member, member.key()).as<double>());
    }
    return all;
  }

  /// Ranges are not checked: C++ code may have put any value there, and it must come back.
  void write(Instance& instance, const Field& field, const Value& value, Place place) {
    try {
      field.write(instance.data(), value);
    } catch (const Error& error) {
      reader_.report().error(place, error.what());
    }
  }

  Value real(Json json, std::string_view what) {
    const std::string_view word = json.isText() ? json.text() : "";
    if (word == "NaN") return std::nan("");
    if (word == "Infinity" || word == "-Infinity") return word == "Infinity" ? HUGE_VAL : -HUGE_VAL;
    return reader_.number(json, what).value_or(0);
  }

  Value value(Json json, const Field& field, const FieldType& type) {
    const std::string_view what = field.name.view();
    if (type.kind == Kind::optional) return json.isNull() ? Value() : value(json, field, *type.item);
    if (type.kind == Kind::record && json.isObject()) {
      Value::Map entries;
      for (const Json member : json) {
        if (const Field* own = matchField(reader_, type.record(), member.key(), member.keyPlace()))
          entries.emplace_back(own->name.view(), value(member, *own, *own->type));
      }
      return entries;
    }
    if (type.kind == Kind::entity) return handle(json);
    if (type.kind == Kind::float32 || type.kind == Kind::float64) return real(json, what);
    if (type.kind == Kind::list && json.isList()) {
      Value::List items;
      for (const Json item : json) items.push_back(value(item, field, *type.item));
      return items;
    }
    if (type.kind == Kind::map && json.isObject()) {
      Value::Map entries;
      for (const Json member : json) entries.emplace_back(member.key(), value(member, field, *type.item));
      return entries;
    }
    if (json.isNull()) reader_.mismatch(json, what, type.str());
    return json.value();
  }

  const Registry* registry_;
  Reader reader_;
  std::size_t errorsBefore_ = reader_.report().errors();
  ComponentNames components_;
};

/// Checked before all else, as the rest of another kind of file would only give puzzling errors.
bool isReadable(Json save, const Reader& reader) {
  Json format;
  Json version;
  for (const Json member : save) {
    if (member.key() == "format") format = member;
    if (member.key() == "version") version = member;
  }
  if (!format || !format.isText() || format.text() != saveFormat || !version) {
    reader.report().error(save.place(),
                          formatted(R"(this is not a save: one has "format": "{}" and a "version")", saveFormat));
    return false;
  }
  return reader.isKnownVersion(version, saveVersion);
}

}  // namespace

std::optional<ParsedSave> readSave(Json save, const Registry& registry, const Reader& reader) {
  const std::size_t errors = reader.report().errors();
  if (!isReadable(save, reader)) return std::nullopt;
  ParsedSave parsed = SaveReader(registry, reader).read(save);
  return reader.report().errors() == errors ? std::optional(std::move(parsed)) : std::nullopt;
}

}  // namespace rondel::detail
