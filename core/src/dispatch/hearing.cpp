#include "dispatch/hearing.hpp"

#include <rondel/core/detail/priorities.hpp>

#include "store/invariant.hpp"

namespace rondel::detail {
namespace {

Hearer hearerFor(Step step, Reach of, Channel& home) {
  Hearer hearer;
  static_cast<Step&>(hearer) = step;
  hearer.kind = Step::Kind::hearer;
  hearer.home = &home;
  hearer.isCommon = of == Reach::any;
  return hearer;
}

}  // namespace

template <class Visit>
void Hearing::forEars(std::uint32_t holder, Visit visit) const {
  for (const Storage* storage : world_->store->onPage(pageOf(holder))) {
    for (const Ear& ear : handlers_[storage->number()]) {
      if (storage->has(holder)) visit(holder, ear);
    }
  }
  for (const Guest* listener : guests_->farListeners().guestsOf(holder)) {
    if (!listener->gone) visit(holder, listeners_.at(listener));
  }
}

template <class Visit>
void Hearing::forAllEars(Visit visit) const {
  for (const std::vector<Ear>& ears : handlers_) {
    for (const Ear& ear : ears)
      wholeStorage(*ear.hearer.storage).forEach([&](std::uint32_t slot) { visit(slot, ear); });
  }
  guests_->farListeners().guests.forEach([&](std::uint32_t slot, const GuestList& list) {
    for (const Guest* listener : list.all()) {
      if (!listener->gone) visit(slot, listeners_.at(listener));
    }
  });
}

void Hearing::learn(Store& store, Channels& channels) {
  handlers_.clear();
  waiting_.clear();
  for (Storage& storage : store.storages()) {
    std::vector<Ear>& ears = handlers_.emplace_back();
    for (const HandlerInfo& handler : storage.type().handlers) {
      if (!handler.hearsOthers()) continue;
      Channel& channel = channels.get(handler.keyword);
      Channel& home = handler.as.empty() ? channel : channels.byValue(channel, handler.as);
      const Step step{handler.run, &storage, &channel, &handler, handler.priority, handler.always};
      // Whether spawns and changes are dispatched at all depends on their hearers.
      channel.hasStarted = channel.hasStarted || concernOf(handler.keyword) != 0;
      (channel.hasStarted ? ears : waiting_[&channel]).push_back({hearerFor(step, handler.of, home), handler.of});
      parentsHear_ = parentsHear_ || handler.of == Reach::children;
    }
  }
}

void Hearing::startNow(Channel& channel) {
  channel.hasStarted = true;
  const auto waiting = waiting_.extract(&channel);
  if (waiting.empty()) return;
  HeldEars held;
  for (const Ear& ear : waiting.mapped()) {
    const Storage& storage = wholeStorage(*ear.hearer.storage);
    handlers_[storage.number()].push_back(ear);
    storage.forEach([&](std::uint32_t holder) { held.emplace_back(holder, &ear); });
  }
  if (!isCleared_) addAll(std::move(held));
}

void Hearing::addAll(HeldEars ears) {
  // Oldest first, so that each goes to the end of its list.
  std::ranges::sort(ears, {}, [&](const auto& held) {
    return std::pair(~held.second->hearer.priority, slots_->birthOf(held.first));
  });
  for (const auto& [holder, ear] : ears) change(holder, *ear, true);
}

Hearer Hearing::hearerOf(std::uint32_t holder, const Ear& ear) const {
  Hearer hearer = ear.hearer;
  hearer.holder = world_->handleAt(holder);
  hearer.birth = slots_->birthOf(holder);
  if (hearer.handler != nullptr) {
    hearer.object = hearer.storage->address(holder);
    hearer.priority = priorityOf(*hearer.handler, wholeStorage(*hearer.storage).prioritiesAt(holder));
  }
  return hearer;
}

void Hearing::change(std::uint32_t holder, const Ear& ear, std::uint32_t subject, bool adds) {
  if (std::exchange(renumberings_, slots_->renumberings()) != slots_->renumberings()) {
    guests_->filterHearers([&](Hearer& hearer) {
      hearer.birth = slots_->birthOf(hearer.holder.slot);
      return true;
    });
  }
  const Hearer hearer = hearerOf(holder, ear);
  if (adds) return guests_->addHearer(subject, hearer);
  if (Hearer* found = guests_->findHearer(subject, hearer)) guests_->removeHearer(subject, *found);
}

void Hearing::change(std::uint32_t holder, const Ear& ear, bool adds) {
  if (ear.of == Reach::any) return change(holder, ear, 0, adds);
  family_->forReach(holder, ear.of, [&](std::uint32_t subject) { change(holder, ear, subject, adds); });
}

void Hearing::change(std::uint32_t holder, const Storage& storage, bool adds) {
  for (const Ear& ear : handlers_[storage.number()]) change(holder, ear, adds);
}

void Hearing::add(std::uint32_t holder, ListenerStep& listener, Reach of, Channel& home) {
  Ear& ear = listeners_[&listener] = {hearerFor(listener, of, home), of};
  ear.hearer.object = static_cast<Step*>(&listener);
  ear.hearer.listenerId = listener.id;
  parentsHear_ = parentsHear_ || of == Reach::children;
  change(holder, ear, true);
}

void Hearing::remove(std::uint32_t holder, ListenerStep& listener) {
  change(holder, listeners_.at(&listener), false);
  listeners_.erase(&listener);
}

void Hearing::join(std::uint32_t child, std::uint32_t parent, bool joins) {
  forEars(child, [&](std::uint32_t holder, const Ear& ear) {
    if (ear.of == Reach::parent) change(holder, ear, parent, joins);
  });
  if (!parentsHear_) return;
  forEars(parent, [&](std::uint32_t holder, const Ear& ear) {
    if (ear.of == Reach::children) change(holder, ear, child, joins);
  });
}

void Hearing::clear() {
  isCleared_ = true;
  guests_->filterHearers([](Hearer& /*hearer*/) { return false; });
}

void Hearing::rebuild() {
  isCleared_ = false;
  HeldEars all;
  forAllEars([&](std::uint32_t holder, const Ear& ear) { all.emplace_back(holder, &ear); });
  addAll(std::move(all));
}

void Hearing::validate() const {
  std::size_t count = 0;
  forAllEars([&](std::uint32_t holder, const Ear& ear) {
    const Hearer wanted = hearerOf(holder, ear);
    family_->forReach(holder, ear.of == Reach::any ? Reach::self : ear.of, [&](std::uint32_t subject) {
      ++count;
      // A listener from outside a preview stays as it was, though its entity may end in there.
      if (renumberings_ != slots_->renumberings() || guests_->isFromOutside(wanted)) return;
      const Hearer* found = guests_->findHearer(subject, wanted);
      requireInvariant(found != nullptr && found->holder == wanted.holder && found->object == wanted.object,
                       "whoever hears an entity is in its chain");
    });
  });
  requireInvariant(count == guests_->hearerCount(), "nobody else is");
}

}  // namespace rondel::detail
