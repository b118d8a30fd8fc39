// Works out a `Patch`, and checks all of it.

#include <algorithm>
#include <rondel/core/error.hpp>

#include "format.hpp"
#include "online/patch.hpp"
#include "snapshot/records.hpp"

namespace rondel::detail {
namespace {

/// Calls `visit(slot, page)` for each fact of a column.
template <class Visit>
void forFacts(const WireState& state, FactKey::Kind kind, Visit visit) {
  const auto column = state.columns.find({kind});
  if (column == state.columns.end()) return;
  for (const auto& page : column->second)
    forSlots(page->page, page->present, [&](std::uint32_t slot) { visit(slot, *page); });
}

[[noreturn]] RONDEL_COLD RONDEL_NOINLINE void refuseState(std::string_view fault) { throw Error(std::string(fault)); }

RONDEL_INLINE std::uint32_t smallWord(const FactPage& page, std::uint32_t slot) {
  const std::uint64_t word = page.words[placeOf(slot)];
  if (word > 0xffff'ffff) refuseState("a slot has a number past 32 bits");
  return static_cast<std::uint32_t>(word);
}

RONDEL_INLINE void requireOfState(bool holds, std::string_view fault) {
  if (!holds) refuseState(fault);
}

void readSlots(Patch& patch, const WorldData& world) {
  using enum FactKey::Kind;
  const WireState& state = *patch.state;
  patch.kinds.resize(state.pageCount);
  patch.slots.resize(std::size_t{state.pageCount} * pageSize);
  forFacts(state, kind, [&](std::uint32_t slot, const FactPage& page) {
    const Value& name = page.values[placeOf(slot)];
    const bool isAsItWas =
        page.page < world.pageCount() && world.slots.kindOfPage(page.page) == name.as<std::string_view>();
    patch.kinds[page.page] = isAsItWas ? world.slots.kindOfPage(page.page) : name.as<Symbol>();
  });
  forFacts(state, generation,
           [&](std::uint32_t slot, const FactPage& page) { patch.slots[slot].generation = smallWord(page, slot); });
  forFacts(state, birth, [&](std::uint32_t slot, const FactPage& page) {
    Patch::Slot& own = patch.slots[slot];
    own.birth = smallWord(page, slot);
    own.isAlive = true;
    own.stays = world.alive({slot, own.generation}) && world.slots.birthOf(slot) == own.birth &&
                world.slots.kindOfPage(page.page) == patch.kinds[page.page];
    requireOfState(own.generation != 0 && own.birth != 0xffff'ffff, "an entity has no generation, or no age");
  });
  requireOfState(!patch.slots.empty() && patch.slots.front().stays, "it lacks the world entity");
  for (std::uint32_t slot = 0; slot < world.slotWords.size(); ++slot) {
    if ((world.slotWords[slot] & aliveBit) != 0 && (slot >= patch.slots.size() || !patch.slots[slot].stays))
      patch.leaving.push_back(slot);
  }
}

void checkAges(const Patch& patch) {
  std::vector<std::uint32_t> births;
  for (const Patch::Slot& slot : patch.slots) {
    if (slot.isAlive && !slot.stays) births.push_back(slot.birth);
  }
  if (births.empty()) return;
  std::ranges::sort(births);
  const auto isTaken = [&](const Patch::Slot& slot) {
    return slot.stays && slot.birth >= births.front() && std::ranges::binary_search(births, slot.birth);
  };
  requireOfState(std::ranges::adjacent_find(births) == births.end() && std::ranges::none_of(patch.slots, isTaken),
                 "two entities are of one age");
}

void readFamilies(Patch& patch) {
  constexpr std::string_view fault = "its parents and siblings do not agree";
  std::vector<Patch::Slot>& slots = patch.slots;
  const auto relativeOf = [&](std::uint32_t slot, const FactPage& page) {
    const std::uint64_t other = page.words[placeOf(slot)];
    requireOfState(slot != 0 && slots[slot].isAlive && other < slots.size() && slots[other].isAlive, fault);
    return static_cast<std::uint32_t>(other);
  };
  std::size_t children = 0;
  forFacts(*patch.state, FactKey::Kind::parent, [&](std::uint32_t slot, const FactPage& page) {
    slots[slot].parent = relativeOf(slot, page);
    ++children;
  });
  std::vector<std::uint8_t> follows(slots.size());
  forFacts(*patch.state, FactKey::Kind::nextSibling, [&](std::uint32_t slot, const FactPage& page) {
    const std::uint32_t next = slots[slot].next = relativeOf(slot, page);
    requireOfState(slots[next].parent == slots[slot].parent && std::exchange(follows[next], 1) == 0, fault);
  });
  forFacts(*patch.state, FactKey::Kind::parent, [&](std::uint32_t slot, const FactPage& /*page*/) {
    if (follows[slot] == 0)
      requireOfState(std::exchange(slots[slots[slot].parent].firstChild, slot) == Family::none, fault);
  });
  // Those in a circle cannot be reached from above.
  const auto descend = [&](const auto& again, std::uint32_t parent, std::size_t depth) -> void {
    for (std::uint32_t child = slots[parent].firstChild; child != Family::none; child = slots[child].next, --children) {
      requireOfState(depth < deepestFamily, "a family is too deep");
      if (slots[child].firstChild != Family::none) again(again, child, depth + 1);
    }
  };
  for (std::uint32_t slot = 0; slot < slots.size(); ++slot) {
    if (slots[slot].parent == Family::none && slots[slot].firstChild != Family::none) descend(descend, slot, 0);
  }
  requireOfState(children == 0, fault);
}

Mask differingPlaces(const FactPage& before, const FactPage& after) {
  Mask places = before.present ^ after.present;
  for (std::uint32_t place = 0; place < pageSize; ++place)
    places |= Mask{before.words[place] != after.words[place]} << place;
  return places;
}

/// Fills `writes`, `parting` and `parents`, and returns the entities that need a record, by page.
std::vector<Mask> sortChanges(Patch& patch, WorldData& world, const Agreement& agreement) {
  using enum FactKey::Kind;
  std::vector<Mask> alive(patch.kinds.size());
  std::vector<Mask> changed(patch.kinds.size());
  for (std::uint32_t slot = 0; slot < patch.slots.size(); ++slot) {
    const Patch::Slot& own = patch.slots[slot];
    if (!own.isAlive) continue;
    alive[pageOf(slot)] |= bitOf(slot);
    if (!own.stays) changed[pageOf(slot)] |= bitOf(slot);
    const Family::Member& old = world.families.of(slot);
    const bool keepsPlace = own.stays && old.parent == own.parent && old.next == own.next &&
                            (own.parent == Family::none || patch.slots[own.parent].stays);
    if (keepsPlace) continue;
    if (own.parent != Family::none) patch.parents.push_back(own.parent);
    if (own.stays && old.parent != Family::none && (old.parent != own.parent || !patch.slots[own.parent].stays))
      patch.parting.push_back(slot);
  }
  std::ranges::sort(patch.parents);
  patch.parents.erase(std::ranges::unique(patch.parents).begin(), patch.parents.end());

  const WireState now = captureState(*world.owner, agreement, nullptr, *patch.state);
  forUnsharedPages(now, *patch.state, [&](const FactKey& key, const FactPage& before, const FactPage& after) {
    if (key.kind <= nextSibling || after.page >= alive.size()) return;
    requireOfState((after.present & ~alive[after.page]) == 0, "it has part of an entity that is not there");
    Mask places = differingPlaces(before, after) & alive[after.page];
    if (key.kind == field && after.values.empty()) {
      Storage& storage = world.components.storage(agreement.components[key.component]->name);
      const Field& own = storage.type().fields[key.field];
      const bool isPlain = !storage.modifies() && !own.isPeriod && storage.type().onLink == nullptr;
      const Mask plain = isPlain ? places & before.present & after.present & ~storage.watched.page(after.page) : 0;
      if (plain != 0) patch.writes.push_back({&storage, &own, &after, plain});
      places &= ~plain;
    }
    changed[after.page] |= places;
  });
  for (Patch::FieldWrite& write : patch.writes) write.places &= ~changed[write.page->page];
  return changed;
}

/// The member that a column has last given a value. The next with that value copies it, so the two share a `Shared<>`,
/// as the instances of a prefab do on the server.
struct LastMember {
  const std::byte* address = nullptr;
  std::uint64_t word = 0;
};

void setField(Instance& component, const FactKey& key, const FactPage& page, std::uint32_t place, LastMember& last) {
  const Field& field = component.type()->fields[key.field];
  std::byte* member = static_cast<std::byte*>(component.data()) + field.offset;
  if (page.values.empty()) {
    setWord(*field.type, member, page.words[place]);
  } else if (last.address != nullptr && last.word == page.words[place]) {
    field.type->code.assign(member, last.address);
  } else {
    field.write(component.data(), page.values[place]);
    last = {member, page.words[place]};
  }
}

/// The kinds come in their order, so a component comes before all that is about it.
void addToComponent(WorldImage::Record& entity, const TypePtr& type, const FactKey& key, const FactPage& page,
                    LastMember& last) {
  using enum FactKey::Kind;
  if (key.kind == component) return entity.components.push_back({Instance(type)});
  const auto own = std::ranges::find(entity.components, type, [](const auto& one) { return one.value.type(); });
  if (own == entity.components.end() || (key.kind == coveredField && !own->covered))
    throw Error(faultAbout(entity.handle, formatted("has part of a {} that it lacks", type->name.view())));
  const std::uint32_t place = placeOf(entity.handle.slot);
  const std::uint64_t word = page.words[place];
  const auto real = std::bit_cast<double>(word);
  if (key.kind == field) setField(own->value, key, page, place, last);
  if (key.kind == covered) own->covered.emplace(type);
  if (key.kind == coveredField && own->covered) setField(*own->covered, key, page, place, last);
  if (key.kind == duration) own->expiry = real;
  if (key.kind == priority) own->priorities.push_back({key.name, static_cast<int>(word)});
  if (key.kind == base)
    own->bases.emplace_back(key.name, word != FieldInfo::absent ? std::optional(real) : std::nullopt);
  if (key.kind == note) own->notes.emplace_back(key.name, real);
}

void addToEntity(WorldImage::Record& entity, const FactKey& key, const FactPage& page) {
  using enum FactKey::Kind;
  const std::uint32_t place = placeOf(entity.handle.slot);
  const std::uint64_t word = page.words[place];
  if (key.kind == role) entity.role = page.values[place].as<Symbol>();
  if (key.kind == originPrefab) entity.origin.prefab = page.values[place].as<Symbol>();
  if (key.kind == originPlace) entity.origin.place = smallWord(page, entity.handle.slot);
  if (key.kind == originOwner)
    entity.origin.owner = {static_cast<std::uint32_t>(word), static_cast<std::uint32_t>(word >> 32U)};
  if (key.kind == lifetime) entity.expiry = std::bit_cast<double>(word);
}

void checkRecord(WorldImage::Record& entity) {
  if (const std::string fault = faultOfRecord(entity); !fault.empty()) throw Error(fault);
  for (WorldImage::Component& component : entity.components)
    checkPriorities(*component.value.type(), component.priorities);
}

void makeRecords(Patch& patch, const std::vector<Mask>& changed, const Agreement& agreement) {
  std::vector<std::size_t> firstOfPage;
  for (std::uint32_t page = 0; page < changed.size(); ++page) {
    firstOfPage.push_back(patch.entities.size());
    forSlots(page, changed[page],
             [&](std::uint32_t slot) { patch.entities.push_back({{slot, patch.slots[slot].generation}}); });
  }
  for (const auto& column : patch.state->columns) {
    const FactKey& key = column.first;
    if (key.kind == FactKey::Kind::note && !isNoteOf(*agreement.components[key.component], key.name.view()))
      throw Error(formatted("it has a timer that {} lacks", agreement.components[key.component]->name.view()));
    if (key.kind <= FactKey::Kind::nextSibling) continue;
    LastMember last;
    for (const auto& page : column.second) {
      const Mask wanted = changed[page->page];
      forSlots(0, page->present & wanted, [&](std::uint32_t place) {
        const auto before = static_cast<std::size_t>(std::popcount(wanted & (bitOf(place) - 1)));
        WorldImage::Record& entity = patch.entities[firstOfPage[page->page] + before];
        if (key.kind < FactKey::Kind::component) return addToEntity(entity, key, *page);
        addToComponent(entity, agreement.components[key.component], key, *page, last);
      });
    }
  }
  std::ranges::for_each(patch.entities, checkRecord);
}

}  // namespace

Patch::Patch(World& target, const WireState& wanted, const Agreement& agreement) : state(&wanted) {
  WorldData& world = dataOf(target);
  try {
    requireOfState(wanted.time >= 0 && std::isfinite(wanted.time), "its time is negative, or not finite");
    readSlots(*this, world);
    checkAges(*this);
    readFamilies(*this);
    makeRecords(*this, sortChanges(*this, world, agreement), agreement);
  } catch (const Error& error) {
    throw Error(formatted("this packet is malformed: {}", error.what()));
  }
  const auto count = std::ranges::count_if(slots, &Slot::isAlive) - 1;
  if (world.options.capacity && count > *world.options.capacity)
    throw Error(formatted("this packet is too large: it has {} entities, and the world has a capacity of {}", count,
                          *world.options.capacity));
}

}  // namespace rondel::detail
