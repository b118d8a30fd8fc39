#include "dispatch/channels.hpp"

#include <algorithm>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "registry/access.hpp"
#include "store/invariant.hpp"

namespace rondel::detail {
namespace {

/// Rules that were loaded before the struct was known would read and write extra values, and never its fields.
void requireNoClash(const EventInfo& event, const TypeInfo& payload) {
  for (const Field& extra : event.extras) {
    if (payload.findField(extra.name) == nullptr) continue;
    throw Error(
        formatted("{0} is declared as an extra value of {1}, and is also a field of its payload {2}: remove the "
                  "declaration, and call registry.addEvent with the keyword before loading files",
                  quote(extra.name.view()), quote(event.keyword.view()), payload.name.view()));
  }
}

/// Calls `visit(step, bit)` for each step of a table.
template <class Visit>
void forSteps(const HandlerTable& table, Visit visit) {
  forSlots(0, table.bits, [&](std::uint32_t bit) { visit(table.byBit[bit], bitOf(bit)); });
}

bool needsBit(const HandlerStep& step) {
  return !step.hearsOthers && !step.overflows && (step.handler->pass || wholeStorage(*step.storage).inUse);
}

/// Gives a storage one more bit to set in the entities that get one of its components, or takes that away.
void toggleBit(Storage& storage, const HandlerTable& table, Mask bit) {
  if (table.columnNumber == 0) {
    storage.slotBits ^= bit;
    return;
  }
  auto found = std::ranges::find(storage.otherBits, table.column, &ColumnBits::column);
  if (found == storage.otherBits.end()) found = storage.otherBits.insert(found, {table.column});
  found->bits ^= bit;
  if (found->bits == 0) storage.otherBits.erase(found);
}

}  // namespace

/// Only the world entity has the passes.
template <class Visit>
void Channels::forHolders(const Step& step, Visit visit) const {
  if (step.handler->pass) return visit(0);
  wholeStorage(*step.storage).forEach([&](std::uint32_t slot) {
    if (!priorities_->find(slot, step.storage->name, step.handler->keyword)) visit(slot);
  });
}

Channel& Channels::get(Name keyword, const TypePtr& payload) {
  Channel* channel = find(keyword);
  if (channel == nullptr) {
    channel = &channels_.emplace_back(*world_, tables_->named(keyword) / 'k', slab);
    channel->info.keyword = keyword;
    byName_.set(keyword.hash(), channel);
    layOut(*channel);
  }
  if (!payload) return *channel;
  checkPayload(keyword, channel->info.payload, payload);
  if (channel->info.payload) return *channel;
  requireNoClash(channel->info, *payload);
  channel->info.payload = payload;
  for (Channel::ByValue& heard : channel->byValue) heard.field = payload->findField(heard.value);
  world_->routes.clear();
  return *channel;
}

std::uint32_t Channels::valueOf(Channel& channel, Symbol value) {
  if (value.empty()) return 0;
  auto found = std::ranges::find(channel.byValue, value, &Channel::ByValue::value);
  if (found == channel.byValue.end()) {
    requireEntityValue(channel.info, value);
    const TableName name = tables_->named(channel.info.keyword) / 'v' / Name(value).hash();
    found =
        channel.byValue.insert(found, {value, channel.info.payload ? channel.info.payload->findField(value) : nullptr,
                                       std::make_unique<SubscriberLists>(name, slab)});
  }
  return static_cast<std::uint32_t>(found - channel.byValue.begin()) + 1;
}

SubscriberLists& Channels::listsOf(Channel& channel, Scope of, std::uint32_t value) {
  if (value != 0) return *channel.byValue[value - 1].lists;
  return of == Scope::any ? channel.common : channel.subscribers;
}

void Channels::learnKeywords(const Registry& registry) {
  for (const EventInfo& event : registry.events()) get(event.keyword, event.payload).info.extras = event.extras;
}

void Channels::addSteps(Storage& storage) {
  std::vector<HandlerStep>& own = byStorage_.emplace_back();
  own.reserve(storage.type().handlers.size());
  for (const HandlerInfo& handler : storage.type().handlers) {
    Channel& channel = get(handler.keyword);
    channel.isHandled = true;
    const Step step{handler.run,           &storage, &channel,  &handler, handler.priority, handler.always,
                    handler.hearsOthers(), false,    handler.of};
    own.push_back({step});
    own.back().lists = &listsOf(channel, handler.of, valueOf(channel, handler.as));
    channel.handlers.push_back(&own.back());
  }
}

void Channels::learnHandlers(const Registry& registry, bool redefines) {
  fusions_ = Access::catalog(registry).fusions;
  if (redefines) {
    for (Channel& channel : channels_) channel.handlers.clear();
    byStorage_.clear();
  }
  while (byStorage_.size() < world_->store->storages().size()) addSteps(world_->store->storages()[byStorage_.size()]);
  for (Channel& channel : channels_) {
    if (channel.handlers.empty() && channel.table->bits == 0) continue;
    std::ranges::sort(channel.handlers, [&](const Step* a, const Step* b) {
      return runsBefore(*slots_, {a, 0, a->priority}, {b, 0, b->priority});
    });
    layOut(channel);
  }
}

void Channels::use(std::span<Storage* const> storages) {
  std::vector<Channel*> changed;
  for (Storage* storage : storages) {
    if (std::exchange(storage->inUse, true)) continue;
    world_->store->noteDirectory(*storage);
    // A game that keeps bringing new types has probably done with some old ones, however little memory they take.
    if (!std::exchange(storage->wasEverInUse, true) && ++newInUse_ > keptInUse_ + 32) world_->store->askForSweep();
    for (HandlerStep& step : handlersOf(*storage)) {
      if (step.hearsOthers || step.handler->pass) continue;
      if (step.channel->table->bits == fullPage) {
        overflow(step);
      } else if (std::ranges::count(changed, step.channel) == 0) {
        changed.push_back(step.channel);
      }
    }
  }
  for (Channel* channel : changed) layOut(*channel);
}

void Channels::overflow(HandlerStep& step) {
  step.overflows = true;
  ++layout_;
  if (step.handler->pass) return;
  wholeStorage(*step.storage).subscribes = true;
  wholeStorage(*step.storage).forbidQuietChanges();
}

void Channels::dropUnused() {
  std::vector<Channel*> changed;
  newInUse_ = keptInUse_ = 0;
  for (Storage& storage : world_->store->storages()) {
    keptInUse_ += storage.pages.empty() ? 0U : 1U;
    if (!std::exchange(storage.inUse, !storage.pages.empty()) || storage.inUse) continue;
    for (HandlerStep& step : handlersOf(storage)) {
      if (step.hearsOthers || step.handler->pass) continue;
      step.overflows = false;
      if (std::ranges::count(changed, step.channel) == 0) changed.push_back(step.channel);
    }
  }
  for (Channel* channel : changed) layOut(*channel);
}

void Channels::layOut(Channel& channel) {
  if (channel.table) {
    writeBits(*channel.table, false);
    freeBits_[channel.table->columnNumber] |= channel.table->bits;
    if (world_->top != nullptr) oldTables_.push_back(std::move(channel.table));
    ++layout_;
  }
  // Those that have bits keep some, as their entities have not subscribed them.
  int count = static_cast<int>(std::ranges::count_if(
      channel.handlers, [](const HandlerStep* step) { return step->bit != 0 && needsBit(*step); }));
  for (HandlerStep* step : channel.handlers) {
    if (std::exchange(step->bit, 0) != 0 || !needsBit(*step)) continue;
    if (count == 64) overflow(*step);
    count = std::min(count + 1, 64);
  }

  HandlerTable& table = *(channel.table = std::make_unique<HandlerTable>());
  const auto roomy = std::ranges::find_if(freeBits_, [&](Mask free) { return std::popcount(free) >= count; });
  table.columnNumber = static_cast<std::size_t>(roomy - freeBits_.begin());
  if (table.columnNumber == freeBits_.size()) freeBits_.push_back(fullPage);
  table.column = &slots_->column(table.columnNumber);
  Mask& free = freeBits_[table.columnNumber];
  channel.audience.storages.clear();
  for (HandlerStep* step : channel.handlers) {
    if (!needsBit(*step)) continue;
    step->bit = lowestBit(std::exchange(free, free & (free - 1)));
    table.byBit.resize(firstPlace(step->bit) + 1);
    table.byBit.back() = *step;
    table.bits |= step->bit;
    if (step->handler->every.tick != nullptr) table.periodBits |= step->bit;
    if (step->always) table.always |= step->bit;
    if (step->handler->pass) table.passBits |= step->bit;
    if (!step->handler->pass) channel.audience.storages.push_back(step->storage);
  }
  table.steps = table.byBit.data();
  table.channel = &channel;
  chooseRunner(*world_, table, fusions_);
  writeBits(table, true);
  channel.lastBits = 0;
  ++channel.layout;
  world_->routes.clear();
}

/// Where it takes bits away, the steps' handlers may be of a definition that is gone, so it does not look at them.
void Channels::writeBits(const HandlerTable& table, bool on) {
  Column& column = *table.column;
  forSteps(table, [&](const Step& step, Mask bit) {
    Storage& storage = wholeStorage(*step.storage);
    if ((table.passBits & bit) == 0) toggleBit(storage, table, bit);
    if (on) return forHolders(step, [&](std::uint32_t slot) { column[slot] |= bit; });
    storage.forEach([&](std::uint32_t slot) { column[slot] &= ~bit; });
    column[0] &= ~bit;
  });
}

void Channels::setBits(std::uint32_t slot) {
  slots_->clearHandlerBits(slot);
  world_->store->forComponents(slot, [&](const Storage& storage) {
    world_->slotWords[slot] |= storage.entityConcerns();
    storage.setHandlerBits(world_->slotWords[slot], slot, true);
  });
  for (const auto& [component, moved] : (*priorities_)[slot]) {
    for (const HandlerStep& step : handlersOf(world_->store->storage(component))) {
      if (step.handler->keyword == moved.keyword && !step.handler->pass)
        (*step.channel->table->column)[slot] &= ~step.bit;
    }
  }
  if (const HandlerTable& updates = *find(events::update)->table; slot == 0) (*updates.column)[0] |= updates.passBits;
}

void Channels::setAllBits() {
  for (std::uint32_t slot = 0; slot < world_->slotWords.size(); ++slot) setBits(slot);
}

void Channels::validate() const {
  std::vector<Column> expected(freeBits_.size(), Column(world_->slotWords.size()));
  std::vector<Mask> given = freeBits_;
  for (const Channel& channel : channels_) {
    const HandlerTable& table = *channel.table;
    requireInvariant((given[table.columnNumber] & table.bits) == 0, "a bit stands for one handler");
    given[table.columnNumber] |= table.bits;
    Mask earlier = 0;
    for (const HandlerStep* step : channel.handlers) {
      requireInvariant(needsBit(*step) ? step->bit > earlier : step->bit == 0, "bits go by the running order");
      earlier |= step->bit;
      if (step->bit != 0)
        forHolders(*step, [&](std::uint32_t slot) { expected[table.columnNumber][slot] |= step->bit; });
    }
    requireInvariant(earlier == table.bits, "a table holds the handlers in use");
  }
  for (std::size_t number = 0; number < expected.size(); ++number) {
    const Mask bits = number == 0 ? handlerBitsOfSlot : fullPage;
    requireInvariant(given[number] == bits, "each bit is free or in a table");
    requireInvariant(
        std::ranges::equal(expected[number], slots_->column(number), {}, {}, [&](Mask word) { return word & bits; }),
        "an entity has the bits of its components' handlers");
  }
}

}  // namespace rondel::detail
