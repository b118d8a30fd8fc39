#include "rules/vm/members.hpp"

#include <algorithm>
#include <cmath>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "rules/vm/convert.hpp"
#include "rules/vm/explain.hpp"
#include "rules/vm/lists.hpp"

namespace rondel::detail::lang {

namespace {

using Of = Member::Of;
using FieldKind = FieldType::Kind;

/// Null if the entity is gone, or lacks the component.
std::byte* objectOf(const Member& member, const Call& call) {
  if (member.of != Of::entity) return call[0].as<std::byte*>();
  const StorageView& storage = storageFor(call, member.component, member.layout);
  if (call.view().tracksReads && call.site.number != readBase)
    readsField(call.view(), call[0].entity(), storage, member.offset);
  const Handle entity = call[0].entity();
  if (call.scratch.evidence != nullptr) noteRead(call.view(), entity, member.component, member.offset);
  return call.view().alive(entity) && storage.has(entity.slot) ? storage.address(entity.slot) : nullptr;
}

Handle ownerOf(const Member& member, const Call& call) {
  return member.of == Of::entity ? call[0].entity() : call.frame.holder;
}

/// Null unless `object` is a component that its entity still has.
const StorageView* storageOf(const Member& member, Handle owner, const std::byte* object, const WorldView& world) {
  const StorageView* storage =
      member.of == Of::own || member.of == Of::entity ? world.storages.find(member.layout) : nullptr;
  return storage != nullptr && world.alive(owner) && storage->has(owner.slot) && storage->address(owner.slot) == object
             ? storage
             : nullptr;
}

[[noreturn]] void failMissing(const FieldType& type, void* container, Cell argument) {
  if (type.kind == FieldKind::list) failIndex(argument.number(), container != nullptr ? type.code.count(container) : 0);
  std::vector<std::string_view> keys;
  const auto addKey = [](void* all, Name key, const void* /*item*/) {
    static_cast<decltype(keys)*>(all)->push_back(key.view());
  };
  if (container != nullptr) type.code.visit(container, addKey, &keys);
  std::ranges::sort(keys);
  failKey(argument.text(), keys);
}

/// What to do where the last hop finds nothing.
enum class AtEnd : std::uint8_t { fail, giveNull, tryOut, add };

/// The item of a list or a map, or null if there is none.
void* itemAt(const FieldType& type, void* container, Cell argument, bool adds, const Call& call) {
  const std::size_t count = container != nullptr ? type.code.count(container) : 0;
  if (type.kind == FieldKind::list) {
    const std::optional<std::size_t> index = indexWithin(argument.number(), count);
    return index ? type.code.item(container, *index, "", false) : nullptr;
  }
  call.spend(count);
  return container != nullptr ? type.code.item(container, 0, argument.text(), adds) : nullptr;
}

/// Null if the way leads through something that is absent.
std::byte* follow(const Member& member, std::byte* object, const Call& call, AtEnd atEnd) {
  const bool edits = atEnd == AtEnd::add;
  std::byte* at = object != nullptr ? object + member.offset : nullptr;
  std::size_t next = 1;
  for (const Member::Hop& hop : member.hops) {
    const FieldType* type = hop.through;
    void* container = at != nullptr ? opened(type, at, edits) : nullptr;
    void* item = type->kind == FieldKind::record ? container : nullptr;
    if (type->kind == FieldKind::optional && container != nullptr) item = type->code.item(container, 0, "", edits);
    if (type->kind == FieldKind::list || type->kind == FieldKind::map) {
      const Cell argument = call[next++];
      const bool isLast = &hop == &member.hops.back();
      item = itemAt(*type, container, argument, edits && isLast, call);
      const bool mayLack =
          isLast && (atEnd == AtEnd::giveNull || (atEnd == AtEnd::tryOut && type->kind == FieldKind::map));
      if (item == nullptr && !mayLack) failMissing(*type, container, argument);
    }
    at = item != nullptr ? static_cast<std::byte*>(item) + hop.offset : nullptr;
  }
  return at;
}

void explainClamp(const Member& member, double wanted, double kept, WorldView& world) {
  if (world.explainers != 0 && std::abs(wanted - kept) > 1e-9)
    say(world, {formatted("{} cannot be ", member.field.name.view()), wanted,
                kept < wanted ? ": its most is " : ": its least is ", kept});
}

double fitNumber(const Member& member, double wanted, std::optional<double> limit, WorldView& world) {
  const double kept =
      fitted(member.field, *member.type, limit && std::isfinite(wanted) ? std::min(wanted, *limit) : wanted);
  explainClamp(member, wanted, kept, world);
  return kept;
}

/// `at` is the member's address, or null if it is yet to be added.
RONDEL_INLINE std::optional<double> limitAt(const Member& member, const std::byte* at) {
  if (!member.limit) return std::nullopt;
  return (at != nullptr ? member.limit->read(at - member.field.offset) : member.limit->initial).as<double>();
}

/// Clamps an assigned number to its field's range and limit, outside the machine's loop.
double fitNumber(const Site& assignment, const std::byte* at, double wanted, WorldView& world) {
  try {
    return fitNumber(assignment.get<Member>(), wanted, limitAt(assignment.get<Member>(), at), world);
  } catch (const Fault& fault) {
    fail(assignment, fault.what());
  }
}

RONDEL_INLINE Cell fit(const Member& member, Cell value, std::optional<double> limit, const Call& call) {
  if (member.type->isNumber()) return Cell::of(fitNumber(member, value.number(), limit, call.view()));
  if (member.type->kind == FieldKind::boolean || member.type->kind == FieldKind::entity) return value;
  const Cell kept = fitted(member.field, *member.type, value, call.arena());
  const bool isNumbers = member.type->kind == FieldKind::list && member.type->item->isNumber();
  for (std::size_t index = 0; isNumbers && call.view().explainers != 0 && index < kept.items().size(); ++index)
    explainClamp(member, value.items()[index].number(), kept.items()[index].number(), call.view());
  return kept;
}

Cell readExtra(const Member& member, const Call& call) {
  const Field& extra = member.field;
  const Value* given = call.frame.extras != nullptr ? call.frame.extras->find(extra.name) : nullptr;
  if (given == nullptr && !extra.follows.empty())
    return Cell::of(Event<>(call.frame, call.frame.holder).get<double>(extra.follows));
  return fromExtra(extra, given != nullptr ? *given : extra.initial, known(call.site.type), call.arena());
}

void writeExtra(const Member& member, const Call& call) {
  const Event<> event(call.frame, call.frame.holder);
  try {
    const Symbol limit = member.field.atMost;
    event.set(member.field.name,
              extraFor(member, call.arguments.back(),
                       limit.empty() ? std::nullopt : std::optional(event.get<double>(limit)), call));
  } catch (const Error& error) {
    throw Fault(error.what());
  }
}

}  // namespace

void failRedefined(const Site& site, Symbol component) {
  fail(site, formatted("{} has been defined anew since this rule was loaded: load the two together", component.view()));
}

const StorageView& storageFor(const Call& call, Symbol component, std::uint64_t layout) {
  const StorageView* found = call.view().storages.find(layout);
  if (found == nullptr) failRedefined(call.site, component);
  return *found;
}

Cell fromExtra(const Field& extra, const Value& value, const Type& type, Arena& arena) {
  try {
    return fromValue(value, type, arena);
  } catch (const Error& error) {
    throw Fault(formatted("event.{} {}", extra.name.view(), error.what()));
  }
}

Value extraFor(const Member& member, Cell value, std::optional<double> limit, const Call& call) {
  const Cell kept = fit(member, value, limit, call);
  if (member.type->isNumber()) return kept.number();
  if (member.type->kind == FieldKind::boolean) return kept.flag();
  return toValue(kept, *typeOfField(member.field), call.arena());
}

Cell readMember(const Call& call) {
  const auto& member = call.site.get<Member>();
  if (member.of == Of::extra) return readExtra(member, call);
  const std::size_t reading = call.site.number;
  std::byte* object = objectOf(member, call);
  if ((reading == readToAssign || reading == readBase) && member.mayBeStat() && !member.movesValue &&
      call.view().watches) {
    const Symbol key = member.hops.empty() ? Symbol() : Symbol(call[1].text().view());
    const StorageView& storage = storageFor(call, member.component, member.layout);
    if (const auto base = baseAt(call.view(), ownerOf(member, call), storage, member.offset, key))
      return Cell::of(*base);
  }
  if (object == nullptr && reading == readToAssign) return {};
  std::byte* at =
      follow(member, object, call, reading >= readPresence || reading == readBase ? AtEnd::giveNull : AtEnd::fail);
  if (reading == readPresence) return Cell::of(at != nullptr);
  if (at == nullptr && object != nullptr && reading == readBase) return Cell::of(member.field.missing);
  if (at == nullptr) return reading == readOrElse ? call.arguments.back() : Cell{};
  if (reading != readCount) return load(member.field, *member.type, at, call.arena());
  const FieldType* type = member.type;
  const void* container = opened(type, at, false);
  return Cell::of(static_cast<double>(type->code.count(container)));
}

namespace {

/// `put` is `store` or `append`.
Cell writeWith(const Call& call, decltype(&store) put) {
  const auto& member = call.site.get<Member>();
  std::byte* object = member.of != Of::extra ? objectOf(member, call) : nullptr;
  if (member.of == Of::extra) writeExtra(member, call);
  if (object == nullptr && member.of == Of::entity && call.view().explainers != 0)
    say(call.view(), {formatted("that writes nothing: there is no {} there", member.component.view())});
  if (object == nullptr) return {};

  if (member.of == Of::entity) willWrite(call.view(), call[0].entity().slot);
  // All that can fail comes before the first change.
  const Cell value =
      fit(member, call.arguments.back(), limitAt(member, follow(member, object, call, AtEnd::tryOut)), call);
  const Handle owner = ownerOf(member, call);
  const StorageView* storage = storageOf(member, owner, object, call.view());
  if (storage != nullptr && member.hops.empty() && member.type->isNumber() && (member.limited || call.view().watches) &&
      !member.movesValue && assignToBase(call.view(), owner, *storage, member.offset, value.number()))
    return {};
  const auto write = [&] {
    std::byte* at = follow(member, object, call, AtEnd::add);
    const bool waits = member.limited && member.hops.empty();
    if (waits) call.scratch.limits.push_back({&call.site, owner, object, member.type->code.read(at).as<double>()});
    put(member.field, *member.type, at, value, call.arena());
    // An item may have moved by the rule's end.
    if (member.limited && !waits) keepWithinLimits(*member.limited, at - member.field.offset, member.field.name);
  };
  if (storage != nullptr) {
    writeField(call.view(), owner, *storage, member.offset, std::cref(write));
  } else {
    write();
  }
  return {};
}

}  // namespace

Cell writeMember(const Call& call) { return writeWith(call, store); }

Cell appendToMember(const Call& call) { return writeWith(call, append); }

void assignNumber(const Site& assignment, std::byte* object, double number, WorldView& world) {
  std::byte* at = object + assignment.get<Member>().offset;
  assignment.get<Member>().type->code.write(at, fitNumber(assignment, at, number, world));
}

const StorageView* watchedStorage(const Member& member, Handle owner, const std::byte* object, const WorldView& world) {
  const StorageView* storage = storageOf(member, owner, object, world);
  return storage != nullptr && isWatched(world, owner.slot, *storage, member.offset) ? storage : nullptr;
}

void assignWatched(const Site& assignment, Handle owner, const StorageView& storage, double number, WorldView& world) {
  const auto& member = assignment.get<Member>();
  std::byte* at = storage.address(owner.slot) + member.offset;
  number = fitNumber(assignment, at, number, world);
  const auto write = [&] { member.type->code.write(at, number); };
  if (member.movesValue || !assignToBase(world, owner, storage, member.offset, number))
    writeField(world, owner, storage, member.offset, std::cref(write));
}

void assignFresh(const Member& member, void* object, Cell value, const Call& call) {
  std::byte* at = static_cast<std::byte*>(object) + member.offset;
  store(member.field, *member.type, at, fit(member, value, limitAt(member, at), call), call.arena());
}

void followLimit(const Scratch::WrittenLimit& written, WorldView& world) {
  const auto& member = written.assignment->get<Member>();
  auto* object = static_cast<std::byte*>(written.object);
  const StorageView* storage = storageOf(member, written.entity, object, world);
  if (member.of == Of::entity && storage == nullptr) return;
  std::byte* holder = object + member.offset - member.field.offset;
  const Value limit = member.field.read(holder);
  if (!(limit.as<double>() < written.before)) return;

  const std::vector<Field>& fields = member.limited->fields;
  const bool tells = storage != nullptr;
  Cell* before = tells ? threadScratch().arena.take(fields.size()) : nullptr;
  for (std::size_t index = 0; tells && index < fields.size(); ++index)
    before[index] = Cell::of(fields[index].atMost.empty() ? 0 : fields[index].read(holder).as<double>());
  if (!keepWithinLimits(*member.limited, holder, member.field.name)) return;
  if (world.explainers != 0) say(world, {formatted("what {} limits comes down to ", member.field.name.view()), limit});
  if (!tells) return;
  if (member.limited->layout != member.layout) return touch(world, written.entity.slot);  // It is a struct within.
  for (std::size_t index = 0; index < fields.size() && storageOf(member, written.entity, object, world) != nullptr;
       ++index) {
    if (!fields[index].atMost.empty() && fields[index].read(holder).as<double>() < before[index].number())
      reportLimited(world, written.entity, *storage, fields[index], before[index].number());
  }
}

}  // namespace rondel::detail::lang
