#include <rondel/components/events.hpp>
#include <rondel/core/detail/stat_support.hpp>

namespace rondel {

void Damage::describe(Spec<Damage>& spec) {
  spec.name("Damage");
  spec.field("amount", &Damage::amount, {.min = 0, .doc = "What is left of the hit so far."});
  spec.field("source", &Damage::source, {.doc = "Who caused it."});
  spec.field("element", &Damage::element, {.vocabulary = "element", .doc = "Its kind, such as \"fire\"."});
  spec.field("piercing", &Damage::piercing, {.doc = "Passes Shield and Armor."});
  spec.field("reflected", &Damage::reflected, {.doc = "Was returned to an attacker, and is not returned again."});
  spec.field("absorbed", &Damage::absorbed, {.min = 0, .doc = "Result: taken by shields."});
  spec.field("dealt", &Damage::dealt, {.min = 0, .doc = "Result: taken off health."});
}

void Healing::describe(Spec<Healing>& spec) {
  spec.name("Healing");
  spec.field("amount", &Healing::amount, {.min = 0, .doc = "Health to add."});
  spec.field("source", &Healing::source, {.doc = "Who gave it."});
}

void Death::describe(Spec<Death>& spec) {
  spec.name("Death");
  spec.field("source", &Death::source, {.doc = "The source of the last hit."});
  detail::SpecAccess::type(spec).outlivesSubject = true;
}

void Strike::describe(Spec<Strike>& spec) {
  spec.name("Strike");
  spec.field("target", &Strike::target, {.doc = "Whom to hit."});
  spec.field("amount", &Strike::amount, {.min = 0, .doc = "Of each hit, so far."});
  spec.field("element", &Strike::element, {.vocabulary = "element", .doc = "Of each hit."});
  spec.field("dealt", &Strike::dealt, {.min = 0, .doc = "Result: taken off the target's health, by all the hits."});
}

void Aid::describe(Spec<Aid>& spec) {
  spec.name("Aid");
  spec.field("target", &Aid::target, {.doc = "Whom to heal."});
}

void Regeneration::describe(Spec<Regeneration>& spec) {
  spec.name("Regeneration");
  spec.field("amount", &Regeneration::amount, {.min = 0, .doc = "What to add in this update."});
}

void Draw::add(const Drawing& drawing) const {
  if (list != nullptr) list->push_back(drawing);
}

void Draw::describe(Spec<Draw>& spec) { spec.name("Draw"); }

}  // namespace rondel
