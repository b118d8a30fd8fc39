#include "save/saved_components.hpp"

#include <cmath>
#include <rondel/core/detail/description.hpp>
#include <rondel/core/detail/image_parts.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/detail/stat_support.hpp>
#include <rondel/core/error.hpp>

#include "format.hpp"
#include "save/migration.hpp"
#include "values/edits.hpp"

namespace rondel::detail {
namespace {

using Kind = FieldType::Kind;

bool namesSomething(const Field& field, Json json) { return json.isText() && holdsNames(field); }

}  // namespace

Handle SavedComponents::handle(Json json) const {
  const std::optional<Handle> parsed = json.isText() ? parseHandle(json.text()) : std::nullopt;
  if (!parsed && !json.isNull()) reader_.mismatch(json, "a handle", "a slot and a generation, as in \"64:1\", or null");
  return parsed.value_or(Handle{});
}

WorldImage::Component SavedComponents::component(const TypePtr& type, Json json) {
  WorldImage::Component component{Instance(type)};
  std::vector<bool> given(type->fields.size());
  for (const Json member : json) {
    if (member.key() == "$expires") {
      component.expiry = real(member, "$expires").as<double>();
    } else if (member.key() == "$base") {
      component.bases = bases(member, *type);
    } else if (member.key() == "$priority") {
      component.priorities = priorities(member, *type);
    } else if (member.key() == "$covers") {
      if (reader_.isObject(member, "$covers")) component.covered = this->component(type, member).value;
    } else if (member.key().starts_with('$') && isNoteOf(*type, member.key())) {
      const auto number = real(member, member.key()).as<double>();
      if (!(marksUnbegunPeriods && number < 0 && isStartOfPeriod(member.key())))
        component.notes.emplace_back(member.key(), number);
    } else if (member.key().starts_with("$unspent ")) {
      continue;  // Its field has been renamed or retired, and is worked out from its base.
    } else if (member.key().starts_with("$every ")) {
      names_->drop(formatted("a timer of {}", type->name.view()), "no rule has its period now", member.keyPlace());
    } else if (const Field* field = names_->field(*type, member)) {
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

std::vector<Priority> SavedComponents::priorities(Json json, const TypeInfo& type) {
  std::vector<Priority> all;
  if (!reader_.isObject(json, "$priority")) return all;
  for (const Json member : json) {
    if (const std::string fault = priorityFault(type, member.key()); !fault.empty()) {
      names_->drop(formatted("a priority of {} for {}", type.name.view(), quote(member.key())), fault,
                   member.keyPlace());
    } else if (const std::optional<int> priority = reader_.priority(member)) {
      all.push_back({member.key(), *priority});
    }
  }
  return all;
}

SavedComponents::Bases SavedComponents::bases(Json json, const TypeInfo& type) {
  Bases all;
  if (!reader_.isObject(json, "$base")) return all;
  for (const Json member : json) {
    const auto base = member.isNull() ? std::nullopt : std::optional(real(member, member.key()).as<double>());
    if (member.key().find('.') == std::string_view::npos) {
      if (const Field* field = names_->field(type, member)) all.emplace_back(field->name, base);
    } else if (const auto entry = names_->stat(formatted("{}.{}", type.name.view(), member.key()), member.keyPlace())) {
      all.emplace_back(entry->substr(entry->find('.') + 1), base);
    }
  }
  return all;
}

void SavedComponents::write(Instance& instance, const Field& field, const Value& value, Place place) const {
  try {
    field.write(instance.data(), value);
  } catch (const Error& error) {
    reader_.report().error(place, error.what());
  }
}

Value SavedComponents::real(Json json, std::string_view what) const {
  const std::string_view word = json.isText() ? json.text() : "";
  if (word == "NaN") return std::nan("");
  if (word == "Infinity" || word == "-Infinity") return word == "Infinity" ? HUGE_VAL : -HUGE_VAL;
  return reader_.number(json, what).value_or(0);
}

Value SavedComponents::value(Json json, const Field& field, const FieldType& type) {
  const std::string_view what = field.name.view();
  if (type.kind == Kind::optional) return json.isNull() ? Value() : value(json, field, *type.item);
  if (type.kind == Kind::entity) return handle(json);
  if (type.kind == Kind::float32 || type.kind == Kind::float64) return real(json, what);
  if (type.kind == Kind::record && json.isObject()) return record(json, type.record());
  if (type.kind == Kind::map && json.isObject()) return map(json, field, *type.item);
  if (type.kind == Kind::list && json.isList()) {
    Value::List items;
    for (const Json item : json) {
      const bool isGone = !type.fixedSize && namesSomething(field, item) && !nameNow(field, item.text(), item.place());
      if (!isGone) items.push_back(value(item, field, *type.item));
    }
    return items;
  }
  if (json.isNull()) reader_.mismatch(json, what, type.str());
  return namesSomething(field, json) ? nameNow(field, json.text(), json.place()).value_or("") : json.value();
}

Value SavedComponents::record(Json json, const TypeInfo& type) {
  Value::Map entries;
  for (const Json member : json) {
    if (const Field* own = names_->field(type, member))
      entries.emplace_back(own->name.view(), value(member, *own, *own->type));
  }
  return entries;
}

Value SavedComponents::map(Json json, const Field& field, const FieldType& item) {
  Value::Map entries;
  for (const Json member : json) {
    const auto key =
        field.vocabulary == statVocabulary ? names_->stat(member.key(), member.keyPlace()) : std::string(member.key());
    if (key) entries.emplace_back(*key, value(member, field, item));
  }
  return entries;
}

std::optional<std::string> SavedComponents::nameNow(const Field& field, std::string_view name, Place place) {
  if (!field.namesPrefab) return names_->stat(name, place);
  const std::optional<Symbol> now = names_->prefab(name, place);
  return now ? std::optional(now->str()) : std::nullopt;
}

}  // namespace rondel::detail
