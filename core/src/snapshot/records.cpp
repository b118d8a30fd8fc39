#include "snapshot/records.hpp"

#include <algorithm>
#include <cmath>

#include "format.hpp"
#include "handle_text.hpp"
#include "lifecycle/lifecycle.hpp"
#include "snapshot/walk.hpp"

namespace rondel::detail {
namespace {

std::string faultOfBases(const WorldImage::Component& component) {
  const TypeInfo& type = *component.value.type();
  for (const auto& [stat, base] : component.bases) {
    const std::string_view own = stat.view().substr(0, stat.view().find('.'));
    const Field* field = type.findField(own);
    const bool isEntry = field != nullptr && own != stat.view() && field->type->kind == FieldType::Kind::map;
    if (field == nullptr ||
        !(isEntry ? field->type->item->isNumber() : field->type->isNumber() && base && own == stat.view()))
      return formatted("has a base for {}.{}, which is no number field", type.name.view(), stat.view());
    if (base && !std::isfinite(*base) && field->type->leaf().kind == FieldType::Kind::integer)
      return formatted("has a base of {} for {}.{}, which is a whole number", *base, type.name.view(), stat.view());
  }
  return {};
}

std::optional<double> noteIn(const WorldImage::Component& component, Name note) {
  const auto found = std::ranges::find_if(component.notes, [&](const auto& one) { return Name(one.first) == note; });
  return found != component.notes.end() ? std::optional(found->second) : std::nullopt;
}

/// Makes the records of one page's entities from `walkState`.
struct Recorder {
  WorldImage::Record& at(std::uint32_t slot) { return records.at(placeOf(slot)); }
  WorldImage::Component& at(std::uint32_t slot, Symbol component) {
    return *std::ranges::find(at(slot).components, component,
                              [](const WorldImage::Component& one) { return one.value.type()->name; });
  }

  void components(const Storage& storage, std::uint32_t page, Mask present) {
    forSlots(page, present, [&](std::uint32_t slot) {
      Instance fields(storage.typePtr());
      copyFields(storage.type(), fields.data(), storage.address(slot));
      if (storage.isCover()) return static_cast<void>(at(slot, storage.name).covered = std::move(fields));
      at(slot).components.push_back({std::move(fields)});
    });
  }
  void duration(std::uint32_t slot, const Storage& storage, double time) { at(slot, storage.name).expiry = time; }
  void period(std::uint32_t slot, const Storage& storage, const Every& every, const Period& period) {
    const auto [since, done, length] = notesOf(every);
    auto& notes = at(slot, storage.name).notes;
    notes.insert(notes.end(), {{since, period.since}, {done, period.done}});
    if (!every.field.empty()) notes.emplace_back(length, period.length);
  }
  void priority(std::uint32_t slot, Symbol component, const Priority& moved) {
    at(slot, component).priorities.push_back(moved);
  }
  void base(const StatBase& stat) {
    WorldImage::Component& component = at(stat.slot, stat.component);
    const auto addInOrder = [](auto& list, Symbol name, auto number) {
      list.emplace(std::ranges::find_if(list, [&](const auto& other) { return name < other.first; }), name, number);
    };
    addInOrder(component.bases, stat.field, stat.base);
    if (stat.unspent) addInOrder(component.notes, unspentNoteOf(stat.field), *stat.unspent);
  }
  void family(std::uint32_t slot, const Family::Member& /*member*/) {
    world.families.forScope(slot, Scope::children,
                            [&](std::uint32_t child) { at(slot).children.push_back(world.handleAt(child)); });
  }
  void role(std::uint32_t slot, Symbol role) { at(slot).role = role; }
  void origin(std::uint32_t slot, const WorldImage::Origin& origin) { at(slot).origin = origin; }
  void lifetime(std::uint32_t slot, double time) { at(slot).expiry = time; }

  const WorldData& world;
  std::array<WorldImage::Record, pageSize> records{};
};

}  // namespace

std::array<std::string, 3> notesOf(const Every& every) {
  return {every.name.str() + " since", every.name.str() + " done", every.name.str() + " length"};
}

std::string unspentNoteOf(Symbol pool) { return "$unspent " + pool.str(); }

bool isNoteOf(const TypeInfo& type, std::string_view note) {
  const auto isCount = [&](const HandlerInfo& handler) {
    return handler.every.tick != nullptr && std::ranges::count(notesOf(handler.every), note) != 0;
  };
  return std::ranges::any_of(type.handlers, isCount) ||
         std::ranges::any_of(type.fields, [&](const Field& field) { return unspentNoteOf(field.name) == note; });
}

bool isStartOfPeriod(std::string_view note) { return note.starts_with("$every ") && note.ends_with(" since"); }

std::vector<WorldImage::Record> recordsOf(WorldData& world, std::uint32_t page, Mask places) {
  Recorder recorder{world};
  walkState(world, page, places, recorder);
  std::vector<WorldImage::Record> records;
  forSlots(page, places, [&](std::uint32_t slot) {
    if ((world.slotWords[slot] & aliveBit) == 0) return;
    WorldImage::Record& entity = records.emplace_back(std::move(recorder.at(slot)));
    entity.handle = world.handleAt(slot);
    entity.birth = world.slots.birthOf(slot);
  });
  return records;
}

std::string faultAbout(Handle entity, std::string_view what) {
  return formatted("the entity {} {}", handleText(entity), what);
}

std::string faultOfRecord(const WorldImage::Record& entity) {
  const auto fault = [&](std::string_view what) { return faultAbout(entity.handle, what); };
  for (const WorldImage::Component& component : entity.components) {
    const Symbol name = component.value.type()->name;
    const auto same = [&](const WorldImage::Component& other) { return other.value.type()->name == name; };
    if (std::ranges::count_if(entity.components, same) > 1) return fault(formatted("has {} twice", name.view()));
    if (component.expiry && !(*component.expiry >= 0))
      return fault(formatted("has a {} that expires at {}", name.view(), *component.expiry));
    if (component.covered && (!component.expiry || component.covered->type()->name != name))
      return fault(formatted("has a {} that covers another, and is lasting or of another type", name.view()));
    if (const std::string own = faultOfBases(component); !own.empty()) return fault(own);
  }
  if (entity.expiry && (!(*entity.expiry >= 0) || entity.handle.slot == 0))
    return fault(formatted("has a lifetime that ends at {}", *entity.expiry));
  return {};
}

void putComponents(WorldData& world, std::uint32_t slot, const WorldImage::Record& entity) {
  for (const WorldImage::Component& component : entity.components) {
    Storage& storage = world.components.storage(*component.value.type());
    if (storage.type().isLocal) continue;  // It was not when this was saved.
    std::vector<Priority> moved = component.priorities;
    checkPriorities(storage.type(), moved);
    world.use(storage);
    storage.moveIn(slot, storage.fitted(component.value).data());
    noteAttached(world, slot, storage, moved);
    if (component.covered) setCovered(world, slot, storage, storage.fitted(*component.covered));
  }
  world.families.setRole(slot, entity.role);
  world.families.setOrigin(slot, entity.origin);
}

void putTimersAndBases(WorldData& world, std::uint32_t slot, const WorldImage::Record& entity,
                       std::vector<StatBase>& bases) {
  for (const WorldImage::Component& component : entity.components) {
    Storage& storage = world.components.storage(*component.value.type());
    if (storage.type().isLocal) continue;
    if (component.expiry) world.clock.setExpiry(storage, slot, *component.expiry);
    Clock::forCounters(storage, slot, [&](const Clock::Counter& counter) {
      const auto [since, done, length] = notesOf(counter.every());
      // A period that is new begins now.
      world.clock.setPeriod(counter, {noteIn(component, since).value_or(world.clock.now()),
                                      noteIn(component, done).value_or(0), noteIn(component, length).value_or(0)});
    });
    for (const auto& [field, base] : component.bases)
      bases.push_back({slot, storage.name, field, base,
                       component.notes.empty() ? std::nullopt : noteIn(component, unspentNoteOf(field))});
  }
  if (!entity.expiry) return;
  world.slotWords[slot] |= Concern::lifetime;
  world.clock.setLifetime(slot, *entity.expiry);
}

}  // namespace rondel::detail
