#include <rondel/components/amount.hpp>
#include <rondel/components/resistance.hpp>

namespace rondel {

void Resistance::onDamaged(Damage& hit) const {
  const auto factor = factors->find(hit.element);
  if (factor != factors->end()) hit.amount = withoutDust(countedAmount(hit.amount) * factor->second);
}

void Resistance::describe(Spec<Resistance>& spec) {
  spec.name("Resistance", "Multiplies a hit by its element's factor, if that is listed.");
  spec.field("factors", &Resistance::factors,
             {.min = 0, .vocabulary = "element", .doc = "By element: 0.5 halves, 0 is immune.", .missing = 1});
  spec.on<&Resistance::onDamaged>(events::damaged, {.priority = 300});
  spec.effects({.writes = {"event.amount"}, .reads = {"event.element", "self.Resistance.factors"}});
}

}  // namespace rondel
