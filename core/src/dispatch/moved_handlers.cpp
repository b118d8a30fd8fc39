// The guests that are a component's handlers, at a priority which one entity has given them.

#include <algorithm>

#include "dispatch/guests.hpp"

namespace rondel::detail {

void Guests::setPriorities(Storage& storage, std::uint32_t slot, SharedPriorities priorities) {
  dropPriorities(storage, slot);
  storage.setHandlerBits(world_->slotWords[slot], slot, true);
  // After a reload, a component may no longer have just one handler for the keyword.
  const auto isVoid = [&](const Priority& moved) {
    return std::ranges::count_if(storage.type().handlers, [&](const HandlerInfo& handler) {
             return !handler.pass && handler.keyword == moved.keyword;
           }) != 1;
  };
  if (priorities && std::ranges::any_of(*priorities, isVoid)) {
    std::vector<Priority> kept = *priorities;
    std::erase_if(kept, isVoid);
    priorities = std::make_shared<const std::vector<Priority>>(std::move(kept));
  }
  if (!priorities || priorities->empty()) return;
  storage.concerns |= Concern::changes;
  world_->slotWords[slot] |= Concern::lifetime;
  for (const HandlerInfo& handler : storage.type().handlers) {
    const auto moved = std::ranges::find(*priorities, handler.keyword, &Priority::keyword);
    if (handler.pass || handler.hearsOthers() || moved == priorities->end()) continue;
    Channel& channel = *channels_->find(handler.keyword);
    MovedHandler& guest = moved_[{&handler, moved->priority}];
    if (guest.run == nullptr)
      static_cast<Step&>(guest) = {handler.run, &storage, &channel, &handler, moved->priority, handler.always};
    insert(slot, guest);
    ++guest.users;
    Channels::clearBit(channel, handler, slot);
  }
  storage.priorities[slot] = std::move(priorities);
}

void Guests::dropPriorities(Storage& storage, std::uint32_t slot) {
  for (const Priority& moved : storage.prioritiesAt(slot)) {
    for (const HandlerInfo& handler : storage.type().handlers) {
      if (handler.pass || handler.hearsOthers() || handler.keyword != moved.keyword) continue;
      MovedHandler& guest = moved_.at({&handler, moved.priority});
      compact(slot, *guest.channel, listOf(slot, guest), &guest);
      --guest.users;
    }
  }
  storage.priorities.erase(slot);
}

}  // namespace rondel::detail
