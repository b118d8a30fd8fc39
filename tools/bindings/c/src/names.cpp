#include "names.hpp"

#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"

namespace rondel::c {

std::size_t NameIds::enter(std::string name) {
  const auto [entry, isNew] = places_.emplace(name, names_.size());
  if (isNew) names_.push_back(std::move(name));
  return entry->second;
}

std::optional<std::uint64_t> NameIds::idIfKnown(std::string_view name) const {
  const auto found = places_.find(std::string(name));
  return found != places_.end() ? std::optional(firstId_ + found->second) : std::nullopt;
}

void NameIds::throwUnknown(std::string_view name) const {
  if (const std::optional<std::uint64_t> gone = idIfKnown(name)) throwBad(*gone);
  std::vector<std::string_view> known(names_.begin(), names_.end());
  std::ranges::sort(known);
  for (const std::string_view whole : known) {
    if (whole.ends_with(formatted(".{}", name)))
      throw Error(
          formatted("unknown {} {}; write it in full, as in {}", kind_, detail::quote(name), detail::quote(whole)));
  }
  throw Error(formatted("unknown {} {}{}", kind_, detail::quote(name), detail::spellingHint(name, known)));
}

void NameIds::throwBad(std::uint64_t id) const {
  if (owns(id)) throw Error(formatted("the {} {} is gone since a reload", kind_, detail::quote(nameOf(id))));
  throw Error(formatted("the {} {}", kind_,
                        id == 0                        ? "is null"
                        : id >> 32U == firstId_ >> 32U ? "came with a reload: refresh the world first"
                                                       : "was not found in this world's library"));
}

std::string fullNameOf(Symbol owner, const Field& field) { return formatted("{}.{}", owner.view(), field.name.view()); }

IndexedLibrary::IndexedLibrary(Library loaded, const IndexedLibrary* earlier, std::shared_ptr<SharedNames> common)
    : library(std::move(loaded)),
      shared(std::move(common)),
      prefabs("prefab", earlier != nullptr ? &earlier->prefabs : nullptr),
      components("component", earlier != nullptr ? &earlier->components : nullptr),
      fields("field", earlier != nullptr ? &earlier->fields : nullptr),
      keywords("keyword", earlier != nullptr ? &earlier->keywords : nullptr),
      parameters("parameter", earlier != nullptr ? &earlier->parameters : nullptr) {
  for (const Prefab& prefab : library.prefabs()) prefabs.add(std::string(prefab.name()), prefab);
  for (const TypePtr& type : library.registry().components()) {
    components.add(type->name.str(), type);
    for (const Field& field : type->fields) fields.add(fullNameOf(type->name, field), {type, &field});
  }
  for (const EventInfo& event : library.registry().events()) {
    keywords.add(event.keyword.str(), {event.keyword, &event});
    for (const Field& extra : event.extras) parameters.add(fullNameOf(event.keyword, extra), {&event, &extra, true});
    if (!event.payload) continue;
    for (const Field& field : event.payload->fields)
      parameters.add(fullNameOf(event.keyword, field), {&event, &field, false});
  }
}

RondelField IndexedLibrary::findField(std::string_view name) const {
  const std::size_t secondDot = name.find('.', name.find('.') + 1);
  if (secondDot == std::string_view::npos || secondDot + 1 == name.size()) return {fields.idOf(name)};
  const std::uint64_t whole = fields.idOf(name.substr(0, secondDot));
  std::vector<std::string> keys = FieldPath::keysIn(*fields[whole].field, name.substr(secondDot + 1));
  const std::scoped_lock lock(shared->mutex);
  if (const std::optional<std::uint64_t> known = shared->paths.findId(name)) return {*known};
  return {shared->paths.add(std::string(name), {whole, &shared->keys.emplace_back(std::move(keys))})};
}

FieldPath IndexedLibrary::innerPathOf(RondelField field) const {
  const std::scoped_lock lock(shared->mutex);
  const SharedNames::Path* path = shared->paths.find(field.id);
  const FieldOfComponent& whole = fields[path != nullptr ? path->field : field.id];
  return {&whole.component, whole.field, path != nullptr ? *path->keys : std::span<const std::string>()};
}

}  // namespace rondel::c
