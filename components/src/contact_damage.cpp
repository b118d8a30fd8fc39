#include <algorithm>
#include <optional>
#include <rondel/components/amount.hpp>
#include <rondel/components/contact_damage.hpp>
#include <rondel/components/faction.hpp>
#include <rondel/components/hitbox.hpp>
#include <rondel/components/life.hpp>

#include "box_index.hpp"

namespace rondel {
namespace {

std::optional<Box> boxOf(Entity entity) {
  const auto* hitbox = entity.getComponent<Hitbox>();
  const auto* transform = entity.getComponent<Transform>();
  if (hitbox == nullptr || transform == nullptr) return std::nullopt;
  return hitbox->at(*transform);
}

/// One run of the pass.
class Contacts {
 public:
  /// Returns false, and indexes nothing, if no attacker is ready.
  bool prepare(World& world) {
    sizes_.clear();
    boxes_.clear();
    world.each<ContactDamage, Hitbox, Transform>(
        [&](const ContactDamage& contact, const Hitbox& hitbox, const Transform& transform) {
          if (contact.wait != 0) return;
          sizes_.push_back(countedAmount(lesser(hitbox.width, hitbox.height) * transform.size));
          boxes_.push_back(hitbox.at(transform));
        });
    if (boxes_.empty()) return false;

    index_.clear();
    world.each<Hitbox, Transform>([&](Entity entity, const Hitbox& hitbox, const Transform& transform) {
      index_.add(entity, hitbox.at(transform));
    });
    const auto median = sizes_.begin() + std::ssize(sizes_) / 2;
    std::nth_element(sizes_.begin(), median, sizes_.end());
    index_.build(*median);
    turn_ = 0;
    lookAhead(world);
    return true;
  }

  void takeTurn(World& world, Entity self, ContactDamage& contact, const Box& box) {
    // A handler may have moved this attacker, or changed who is ready.
    if (turn_ >= boxes_.size() || boxes_[turn_] != box) find(box, upcoming_);
    nearby_.swap(upcoming_);
    ++turn_;
    lookAhead(world);

    bool hitAny = false;
    for (const Handle handle : nearby_) {
      const Entity other = world.entity(handle);
      if (other == self || Faction::allied(self, other)) continue;
      if (const std::optional<Box> now = boxOf(other); !now || !now->overlaps(box)) continue;
      other.dispatchEvent(events::damaged, {.amount = contact.amount, .source = self, .element = contact.element});
      hitAny = true;
      if (!self.alive()) break;
    }
    if (hitAny) contact.wait = contact.cooldown;
  }

 private:
  void find(const Box& box, std::vector<Handle>& found) {
    const std::span<const Handle> near = index_.find(box);
    found.assign(near.begin(), near.end());
  }

  /// Neighbours lie anywhere in memory, and in a large world the pass would mostly wait for them.
  void lookAhead(World& world) {
    if (turn_ + 4 < boxes_.size()) index_.prefetch(boxes_[turn_ + 4], false);
    if (turn_ + 2 < boxes_.size()) index_.prefetch(boxes_[turn_ + 2], true);
    if (turn_ >= boxes_.size()) return;
    find(boxes_[turn_], upcoming_);
    for (const Handle other : upcoming_) world.entity(other).prefetch<Faction, Hitbox, Transform, Life>();
  }

  detail::BoxIndex index_;
  /// Of the attackers that are ready, in turn.
  std::vector<Box> boxes_;
  std::vector<double> sizes_;
  std::size_t turn_ = 0;
  /// The neighbours for this turn, and for the next.
  std::vector<Handle> nearby_;
  std::vector<Handle> upcoming_;
};

}  // namespace

void ContactDamage::hurt(World& world, double dt) {
  world.each<ContactDamage>([dt](ContactDamage& contact) { contact.wait = withoutDust(contact.wait - dt); });

  // Only its memory is kept, so that an update does not allocate. It is taken out, as a handler may update another
  // world.
  thread_local Contacts spare;
  Contacts contacts = std::move(spare);
  if (contacts.prepare(world)) {
    world.each<ContactDamage, Hitbox, Transform>(
        [&](Entity self, ContactDamage& contact, const Hitbox& hitbox, const Transform& transform) {
          if (contact.wait == 0) contacts.takeTurn(world, self, contact, hitbox.at(transform));
        });
  }
  spare = std::move(contacts);
}

}  // namespace rondel
