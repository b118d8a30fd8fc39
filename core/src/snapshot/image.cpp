#include <algorithm>
#include <cmath>
#include <map>
#include <rondel/core/detail/image_parts.hpp>
#include <rondel/core/error.hpp>

#include "format.hpp"
#include "lifecycle/lifecycle.hpp"
#include "snapshot/snapshot.hpp"
#include "snapshot/walk.hpp"

namespace rondel {
namespace {

using detail::pageSize;
static_assert(WorldImage::Block::size == pageSize, "Saved blocks would have to be regrouped into pages.");

constexpr const char* noWorldEntity = "its first entity is not the world entity, 0:1";

std::string faultOfHeading(const WorldImage& image) {
  if (!(image.time >= 0) || !std::isfinite(image.time)) return formatted("its time is {}", image.time);
  for (const WorldImage::Block& block : image.blocks) {
    if (block.generations.size() != pageSize)
      return formatted("a block has {} generations, not {}", block.generations.size(), pageSize);
  }
  const bool startsRight = !image.blocks.empty() && image.blocks.front().prefab.empty();
  return startsRight ? "" : "its first block is not the world entity's, which has no prefab";
}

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

/// `last` is the entity before it.
std::string faultOfEntity(const WorldImage& image, const WorldImage::Record& entity, std::optional<Handle> last) {
  const Handle handle = entity.handle;
  const auto fault = [&](std::string_view what) {
    return formatted("the entity {}:{} {}", handle.slot, handle.generation, what);
  };
  if (!last && handle != Handle{0, 1}) return noWorldEntity;
  if (last && last->slot >= handle.slot) return fault("is out of order, or shares its slot");
  if (detail::pageOf(handle.slot) >= image.blocks.size()) return fault("lies past the last block");
  if (!handle.generation ||
      handle.generation != image.blocks[detail::pageOf(handle.slot)].generations[detail::placeOf(handle.slot)])
    return fault("has another generation than its block gives");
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
  if (entity.expiry && (!(*entity.expiry >= 0) || handle.slot == 0))
    return fault(formatted("has a lifetime that ends at {}", *entity.expiry));
  return {};
}

/// `families` has each entity that has children, and `isThere(handle)` says whether the image has that entity.
template <class IsThere>
std::string faultOfFamilies(std::span<const std::pair<Handle, std::vector<Handle>>> families, IsThere isThere) {
  std::map<Handle, Handle> parents;
  for (const auto& [parent, children] : families) {
    for (const Handle child : children) {
      if (child.slot == 0 || !isThere(child) || !parents.emplace(child, parent).second)
        return formatted("the child {}:{} is not there, is the world entity, or is listed twice", child.slot,
                         child.generation);
    }
  }
  for (const auto& [parent, children] : families) {
    std::size_t depth = 1;
    for (auto above = parents.find(parent); above != parents.end(); above = parents.find(above->second)) {
      if (++depth > detail::deepestFamily)
        return formatted("the entity {}:{} is its own ancestor, or has too many", parent.slot, parent.generation);
    }
  }
  return {};
}

void require(const std::string& fault) {
  if (!fault.empty()) throw Error(fault);
}

// The names of a component's notes.
std::array<std::string, 3> notesOf(const detail::Every& every) {
  return {every.name.str() + " since", every.name.str() + " done", every.name.str() + " length"};
}
std::string unspentNoteOf(Symbol pool) { return "$unspent " + pool.str(); }

std::optional<double> noteIn(const WorldImage::Component& component, Name note) {
  const auto found = std::ranges::find_if(component.notes, [&](const auto& one) { return Name(one.first) == note; });
  return found != component.notes.end() ? std::optional(found->second) : std::nullopt;
}

/// Makes the records of one page's entities from `walkState`.
struct Recorder {
  WorldImage::Record& at(std::uint32_t slot) { return records.at(detail::placeOf(slot)); }
  WorldImage::Component& at(std::uint32_t slot, Symbol component) {
    return *std::ranges::find(at(slot).components, component,
                              [](const WorldImage::Component& one) { return one.value.type()->name; });
  }

  void components(const detail::Storage& storage, std::uint32_t page) {
    detail::forSlots(page, storage.present(page), [&](std::uint32_t slot) {
      Instance fields(storage.typePtr());
      copyFields(storage.type(), fields.data(), storage.address(slot));
      if (storage.isCover()) return static_cast<void>(at(slot, storage.name).covered = std::move(fields));
      at(slot).components.push_back({std::move(fields)});
    });
  }
  void duration(std::uint32_t slot, const detail::Storage& storage, double time) {
    at(slot, storage.name).expiry = time;
  }
  void period(std::uint32_t slot, const detail::Storage& storage, const detail::Every& every,
              const detail::Period& period) {
    const auto [since, done, length] = notesOf(every);
    auto& notes = at(slot, storage.name).notes;
    notes.insert(notes.end(), {{since, period.since}, {done, period.done}});
    if (!every.field.empty()) notes.emplace_back(length, period.length);
  }
  void priority(std::uint32_t slot, Symbol component, const Priority& moved) {
    at(slot, component).priorities.push_back(moved);
  }
  void base(const detail::StatBase& stat) {
    WorldImage::Component& component = at(stat.slot, stat.component);
    const auto addInOrder = [](auto& list, Symbol name, auto number) {
      list.emplace(std::ranges::find_if(list, [&](const auto& other) { return name < other.first; }), name, number);
    };
    addInOrder(component.bases, stat.field, stat.base);
    if (stat.unspent) addInOrder(component.notes, unspentNoteOf(stat.field), *stat.unspent);
  }
  void family(std::uint32_t slot, const detail::Family::Member& /*member*/) {
    world.families.forScope(slot, detail::Scope::children,
                            [&](std::uint32_t child) { at(slot).children.push_back(world.handleAt(child)); });
  }
  void role(std::uint32_t slot, Symbol role) { at(slot).role = role; }
  void origin(std::uint32_t slot, const WorldImage::Origin& origin) { at(slot).origin = origin; }
  void lifetime(std::uint32_t slot, double time) { at(slot).expiry = time; }

  const detail::WorldData& world;
  std::array<WorldImage::Record, pageSize> records{};
};

}  // namespace

bool detail::isNoteOf(const TypeInfo& type, std::string_view note) {
  const auto isCount = [&](const HandlerInfo& handler) {
    return handler.every.tick != nullptr && std::ranges::count(notesOf(handler.every), note) != 0;
  };
  return std::ranges::any_of(type.handlers, isCount) ||
         std::ranges::any_of(type.fields, [&](const Field& field) { return unspentNoteOf(field.name) == note; });
}

std::string WorldImage::fault() const {
  std::string fault = faultOfHeading(*this);
  std::optional<Handle> last;
  for (auto entity = entities.begin(); entity != entities.end() && fault.empty(); last = entity++->handle)
    fault = faultOfEntity(*this, *entity, last);
  if (!fault.empty() || !last) return fault.empty() ? noWorldEntity : fault;
  std::vector<std::pair<Handle, std::vector<Handle>>> families;
  for (const Record& entity : entities) {
    if (!entity.children.empty()) families.emplace_back(entity.handle, entity.children);
  }
  return faultOfFamilies(
      families, [&](Handle child) { return std::ranges::binary_search(entities, child, {}, &Record::handle); });
}

WorldImage detail::imageHeading(const World& world) {
  WorldData& data = upToDate(world);
  if (!data.dispatch.tracers.gameIsCalling()) data.requireIdle("save");
  // An image cannot say that a write is yet to be seen, and a death would be lost. But a tracer must set nothing off.
  if (!data.dispatch.tracers.isTelling() && idle(data)) {
    data.statistics.pollAll();
    data.statistics.settle();
  }
  WorldImage image{.time = data.clock.now(), .randomState = data.random.state(), .olderPrefabs = data.olderPrefabs};
  for (std::uint32_t slot = 0; slot < data.slotWords.size(); ++slot) {
    if (placeOf(slot) == 0) image.blocks.push_back({data.slots.kindOfPage(pageOf(slot))});
    image.blocks.back().generations.push_back(generationOf(data.slotWords[slot]));
  }
  return image;
}

void detail::forRecords(const World& world, const std::function<void(WorldImage::Record)>& visit) {
  WorldData& data = dataOf(world);
  // Equal states must give equal images, so the births have no gaps, and are all 0 if slot order says as much.
  const std::vector<std::uint32_t> byAge = data.slots.byAge();
  std::vector<std::uint32_t> births(data.slotWords.size());
  if (!std::ranges::is_sorted(byAge)) {
    for (std::uint32_t rank = 0; rank < byAge.size(); ++rank) births[byAge[rank]] = rank;
  }
  for (std::uint32_t page = 0; page < data.pageCount(); ++page) {
    Recorder recorder{data};
    walkState(data, page, recorder);
    forSlots(page, fullPage, [&](std::uint32_t slot) {
      if ((data.slotWords[slot] & aliveBit) == 0) return;
      recorder.at(slot).handle = data.handleAt(slot);
      recorder.at(slot).birth = births[slot];
      visit(std::move(recorder.at(slot)));
    });
  }
}

WorldImage World::image() const {
  WorldImage image = detail::imageHeading(*this);
  detail::forRecords(*this, [&](WorldImage::Record entity) { image.entities.push_back(std::move(entity)); });
  return image;
}

detail::SnapshotBuilder::SnapshotBuilder(const Registry& registry, const World* target, const WorldImage& heading)
    : heading_(&heading),
      staged_(Access::worldLike(registry,
                                target != nullptr ? *dataOf(*target).components.types() : std::vector<TypePtr>())) {
  require(faultOfHeading(heading));
  // Until `finish`, no slot counts as free.
  Slots::Copy slots;
  for (const WorldImage::Block& block : heading.blocks) {
    slots.words.insert(slots.words.end(), block.generations.begin(), block.generations.end());
    slots.pages.push_back({.kind = static_cast<std::uint32_t>(slots.kinds.size()), .free = 0});
    slots.kinds.push_back(block.prefab);
  }
  WorldData& world = dataOf(staged_);
  world.slots.copyFrom(slots);
  world.clock.reset(heading.time, heading.time);
  world.random = Random::fromState(heading.randomState);
  world.olderPrefabs = heading.olderPrefabs;
}

void detail::SnapshotBuilder::add(const WorldImage::Record& entity) {
  require(faultOfEntity(*heading_, entity, std::exchange(last_, entity.handle)));
  WorldData& world = dataOf(staged_);
  const std::uint32_t slot = entity.handle.slot;
  world.slotWords[slot] |= aliveBit;
  births_.emplace_back(slot != 0 ? entity.birth : 0, slot);
  for (const WorldImage::Component& component : entity.components) {
    Storage& storage = world.components.storage(*component.value.type());
    std::vector<Priority> moved = component.priorities;
    checkPriorities(storage.type(), moved);
    world.use(storage);
    storage.moveIn(slot, storage.fitted(component.value).data());
    noteAttached(world, slot, storage, moved);
    world.families.noteScopes(slot, storage.modifiedScopes());
    if (component.expiry) world.clock.setExpiry(storage, slot, *component.expiry);
    if (component.covered) setCovered(world, slot, storage, storage.fitted(*component.covered));
    Clock::forCounters(storage, slot, [&](const Clock::Counter& counter) {
      const auto [since, done, length] = notesOf(counter.every());
      // A period that is new, or had not begun, begins now.
      const double start = noteIn(component, since).value_or(-1);
      world.clock.setPeriod(counter, {start < 0 ? world.clock.now() : start, noteIn(component, done).value_or(0),
                                      noteIn(component, length).value_or(0)});
    });
    for (const auto& [field, base] : component.bases)
      bases_.push_back({slot, storage.name, field, base,
                        component.notes.empty() ? std::nullopt : noteIn(component, unspentNoteOf(field))});
  }
  if (!entity.role.empty()) world.families.setRole(slot, entity.role);
  if (!entity.origin.prefab.empty()) world.families.setOrigin(slot, entity.origin);
  if (!entity.children.empty()) families_.emplace_back(entity.handle, entity.children);
  if (!entity.expiry) return;
  world.slotWords[slot] |= Concern::lifetime;
  world.clock.setLifetime(slot, *entity.expiry);
}

Snapshot detail::SnapshotBuilder::finish() {
  if (!last_) throw Error(noWorldEntity);
  WorldData& world = dataOf(staged_);
  require(faultOfFamilies(families_, [&](Handle child) { return world.alive(child); }));
  for (const auto& [parent, children] : families_) {
    for (const Handle child : children) world.families.insert(child.slot, parent.slot, Family::none);
  }
  Slots::Copy slots;
  world.slots.copyTo(slots);
  for (std::uint32_t slot = 0; slot < slots.words.size(); ++slot) {
    Slots::PageState& page = slots.pages[pageOf(slot)];
    if ((slots.words[slot] & aliveBit) != 0) {
      ++slots.live;
    } else if (generationOf(slots.words[slot]) != 0) {
      page.free |= bitOf(slot);
    } else {
      page.usable &= ~bitOf(slot);
    }
  }
  std::ranges::sort(births_);
  for (const auto& [birth, slot] : births_) slots.births[slot] = slots.nextBirth++;
  world.slots.copyFrom(slots);
  Snapshot snapshot = staged_.save();
  Access::data(snapshot).bases = std::move(bases_);
  return snapshot;
}

void World::restore(const WorldImage& image) {
  detail::dataOf(*this).requireNoPreview("restore");
  if (const std::string fault = image.fault(); !fault.empty()) throw Error("cannot restore this state: " + fault);
  // Built aside, so that whatever is wrong with it shows before this world is touched.
  detail::SnapshotBuilder builder(registry(), this, image);
  for (const WorldImage::Record& entity : image.entities) builder.add(entity);
  restore(builder.finish());
}

}  // namespace rondel
