#include <rondel/components.hpp>
#include <rondel/core/detail/extras.hpp>
#include <rondel/targets.hpp>

namespace rondel {

void Attack::deliver(Event<Strike>& strike) const {
  const Entity self = strike.self();
  // One that was dead already, as when two strike at the same instant, still lands all its hits.
  const bool canDie = hits > 1 && !dead(self);
  for (int left = hits; left > 0; --left) {
    Damage hit{.amount = countedAmount(strike->amount), .source = self, .element = strike->element};
    detail::dispatchCarrying(strike, strike->target, events::damaged, detail::refTo(hit));
    strike->dealt += hit.dealt;
    if (left == 1 || dead(strike.entity(strike->target)) || (canDie && dead(self))) return;
  }
}

void Heal::onHeal(Event<Aid>& aid) const {
  Healing healing{.amount = amount, .source = aid.self()};
  detail::dispatchCarrying(aid, aid->target, events::healed, detail::refTo(healing));
}

}  // namespace rondel
