#include <algorithm>
#include <optional>
#include <rondel/components/amount.hpp>
#include <rondel/components/contact_damage.hpp>
#include <rondel/components/faction.hpp>
#include <rondel/components/hitbox.hpp>

#include "box_index.hpp"

namespace rondel {
namespace {

struct Scratch {
  detail::BoxIndex index;
  std::vector<double> sizes;
  std::vector<Handle> nearby;
};

std::optional<Box> boxOf(Entity entity) {
  const auto* hitbox = entity.getComponent<Hitbox>();
  const auto* transform = entity.getComponent<Transform>();
  if (hitbox == nullptr || transform == nullptr) return std::nullopt;
  return hitbox->at(*transform);
}

/// Returns false, and indexes nothing, if no attacker is ready.
bool indexBoxes(World& world, Scratch& scratch) {
  std::vector<double>& sizes = scratch.sizes;
  sizes.clear();
  world.each<ContactDamage, Hitbox, Transform>(
      [&](const ContactDamage& contact, const Hitbox& hitbox, const Transform& transform) {
        if (contact.wait == 0) sizes.push_back(countedAmount(lesser(hitbox.width, hitbox.height) * transform.size));
      });
  if (sizes.empty()) return false;

  scratch.index.clear();
  world.each<Hitbox, Transform>([&](Entity entity, const Hitbox& hitbox, const Transform& transform) {
    scratch.index.add(entity, hitbox.at(transform));
  });
  const auto median = sizes.begin() + std::ssize(sizes) / 2;
  std::nth_element(sizes.begin(), median, sizes.end());
  scratch.index.build(*median);
  return true;
}

void takeTurn(Entity self, ContactDamage& contact, const Box& box, Scratch& scratch) {
  scratch.index.find(box, scratch.nearby);
  bool hitAny = false;
  for (const Handle handle : scratch.nearby) {
    const Entity other = self.world().entity(handle);
    if (other == self || Faction::allied(self, other)) continue;
    // An earlier hit may have moved or destroyed it.
    if (const std::optional<Box> now = boxOf(other); !now || !now->overlaps(box)) continue;
    other.dispatchEvent(events::damaged, {.amount = contact.amount, .source = self, .element = contact.element});
    hitAny = true;
    if (!self.alive()) break;
  }
  if (hitAny) contact.wait = contact.cooldown;
}

}  // namespace

void ContactDamage::hurt(World& world, double dt) {
  world.each<ContactDamage>([dt](ContactDamage& contact) { contact.wait = withoutDust(contact.wait - dt); });

  // Only its memory is kept, so that an update does not allocate. It is taken out, as a handler may update another
  // world.
  thread_local Scratch spare;
  Scratch scratch = std::move(spare);
  if (indexBoxes(world, scratch)) {
    world.each<ContactDamage, Hitbox, Transform>(
        [&](Entity self, ContactDamage& contact, const Hitbox& hitbox, const Transform& transform) {
          if (contact.wait == 0) takeTurn(self, contact, hitbox.at(transform), scratch);
        });
  }
  spare = std::move(scratch);
}

}  // namespace rondel
