#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <rondel/components.hpp>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/stat_support.hpp>
#include <rondel/targets.hpp>

#include "box_index.hpp"

namespace rondel {
namespace {

std::optional<Box> boxOf(Entity entity) {
  const auto* hitbox = entity.getComponent<const Hitbox>();
  const auto* transform = entity.getComponent<const Transform>();
  if (hitbox == nullptr || transform == nullptr) return std::nullopt;
  return hitbox->at(*transform);
}

/// One run of the pass. Neighbours lie anywhere in memory, and in a large world it would mostly wait for them. So it
/// finds them all beforehand, in the index's own order, and fetches each attacker's a few turns early.
class Contacts {
 public:
  /// Takes `dt` off each wait, and notes how much of the update is left over for those that come to an end.
  ///
  /// An advance stops when a wait ends, and follows that with an update of no length. The hit is left for that one, so
  /// that it comes after the regeneration that led up to it.
  void countDown(World& world, double dt) {
    leftOver_.clear();
    nextLeftOver_ = 0;
    postponed_.clear();
    const bool isSpan = dt > 0 && detail::isAdvancing(detail::viewOf(world));
    world.each<ContactDamage>([&](Entity self, ContactDamage& contact) {
      if (isSpan && withoutDust(contact.cooldown) > 0) {
        const bool wasWaiting = contact.wait > 0;
        contact.wait = withoutDust(contact.wait - dt);
        if (wasWaiting && contact.wait == 0) postponed_.push_back(self);
        return;
      }
      // One that was idle starts with a full cooldown, or with the update's end if that comes sooner.
      const double wait = contact.wait > 0 ? contact.wait : lesser(contact.cooldown, dt);
      contact.wait = withoutDust(contact.wait - dt);
      if (withoutDust(dt - wait) > 0 && withoutDust(contact.cooldown) > 0) leftOver_.push_back({self, dt - wait});
    });
  }

  /// Returns false, and indexes nothing, if no attacker is ready.
  bool prepare(World& world) {
    sizes_.clear();
    turns_.clear();
    world.each<ContactDamage, const Hitbox, const Transform>(
        [&](Entity self, const ContactDamage& contact, const Hitbox& hitbox, const Transform& transform) {
          if (contact.wait != 0) return;
          if (turns_.size() < sampleSize || turns_.size() % sampleSize == 0)
            sizes_.push_back(countedAmount(lesser(hitbox.width, hitbox.height) * transform.size));
          turns_.push_back({self, hitbox.at(transform)});
        });
    if (turns_.empty()) return false;
    buildIndex(world);
    findNeighbours();
    next_ = 0;
    return true;
  }

  void takeTurn(World& world, Entity self, ContactDamage& contact, const Box& box) {
    if (std::ranges::binary_search(postponed_, self.handle())) return;
    const std::span<const Handle> others = neighbours(world, self, box);
    detail::FirstException exception;
    if (!hitAll(self, contact, box, others, true, exception)) return;
    double late = leftOverOf(self);
    // A cooldown that is shorter than the update comes round several times in it.
    for (int round = 1; late > 0 && withoutDust(contact.cooldown) > 0 && withoutDust(contact.cooldown - late) == 0;
         ++round) {
      if (round == mostRounds)
        throw RunawayError(
            "a ContactDamage is due more than 1,000,000 times in one update: give it a longer cooldown, or 0 for once "
            "an update");
      late -= contact.cooldown;
      if (!self.hasComponent<ContactDamage>() || !hitAll(self, contact, box, others, false, exception))
        late = std::fmod(late, contact.cooldown);
    }
    contact.wait = contact.cooldown - withoutDust(late);
    exception.rethrow();
  }

 private:
  static constexpr std::uint32_t none = 0xffff'ffff;
  static constexpr std::size_t sampleSize = 32;
  static constexpr std::size_t lead = 4;
  static constexpr int mostRounds = 1'000'000;

  struct LeftOver {
    Handle attacker;
    double seconds = 0;
  };
  struct Turn {
    Handle attacker;
    Box box;
  };
  /// A part of `found_`.
  struct Range {
    std::uint32_t first = none;
    std::uint32_t count = 0;
  };

  /// Returns whether it hit any. An error in one hit spares no other victim.
  static bool hitAll(Entity self, const ContactDamage& contact, const Box& box, std::span<const Handle> others,
                     bool deadToo, detail::FirstException& exception) {
    bool hitAny = false;
    for (const Handle handle : others) {
      const Entity other = self.world().entity(handle);
      if (other == self || Faction::allied(self, other) || (!deadToo && dead(other))) continue;
      if (const std::optional<Box> now = boxOf(other); !now || !now->overlaps(box)) continue;
      exception.attempt([&] {
        other.dispatchEvent(events::damaged, {.amount = contact.amount, .source = self, .element = contact.element});
      });
      hitAny = true;
      if (!self.alive()) break;
    }
    return hitAny;
  }

  double leftOverOf(Handle self) {
    while (nextLeftOver_ < leftOver_.size() && leftOver_[nextLeftOver_].attacker < self) ++nextLeftOver_;
    return nextLeftOver_ < leftOver_.size() && leftOver_[nextLeftOver_].attacker == self
               ? leftOver_[nextLeftOver_].seconds
               : 0;
  }

  void buildIndex(World& world) {
    index_.clear();
    std::uint32_t turn = 0;
    world.each<const Hitbox, const Transform>([&](Entity entity, const Hitbox& hitbox, const Transform& transform) {
      const bool attacks = turn < turns_.size() && turns_[turn].attacker == entity.handle();
      index_.add(entity, hitbox.at(transform), attacks ? turn++ : none);
    });
    const auto median = sizes_.begin() + std::ssize(sizes_) / 2;
    std::nth_element(sizes_.begin(), median, sizes_.end());
    index_.build(*median);
  }

  void findNeighbours() {
    // In a heap of boxes the pairs would fill the memory. The attackers that are left over ask at their turn.
    const std::size_t most = std::min<std::size_t>(turns_.size() * 16, none / 2);
    found_.clear();
    ranges_.assign(turns_.size(), {});
    index_.forEach([&](std::uint32_t turn, Handle attacker, auto findNear) {
      if (turn == none || found_.size() > most) return;
      const std::size_t first = found_.size();
      std::ranges::remove_copy(findNear(), std::back_inserter(found_), attacker);
      ranges_[turn] = {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(found_.size() - first)};
    });
  }

  [[nodiscard]] std::span<const Handle> foundFor(std::size_t turn) const {
    if (turn >= ranges_.size() || ranges_[turn].count == 0) return {};
    return {&found_[ranges_[turn].first], ranges_[turn].count};
  }

  std::span<const Handle> neighbours(World& world, Handle self, const Box& box) {
    // A handler may have moved this attacker, or changed who is ready.
    while (next_ < turns_.size() && turns_[next_].attacker < self) ++next_;
    detail::prefetchLine(foundFor(next_ + 2 * lead).data());
    for (const Handle other : foundFor(next_ + lead)) world.entity(other).prefetch<Faction, Hitbox, Transform, Life>();
    const bool asFound = next_ < turns_.size() && turns_[next_].attacker == self && turns_[next_].box == box &&
                         ranges_[next_].first != none;
    return asFound ? foundFor(next_) : index_.find(box);
  }

  detail::BoxIndex index_;
  /// A sample of the attackers' sizes, for finding their median.
  std::vector<double> sizes_;
  /// Those that were ready at the start, and the neighbours of each.
  std::vector<Turn> turns_;
  std::vector<Range> ranges_;
  std::vector<Handle> found_;
  std::size_t next_ = 0;
  /// In visiting order.
  std::vector<LeftOver> leftOver_;
  std::size_t nextLeftOver_ = 0;
  std::vector<Handle> postponed_;
};

}  // namespace

void ContactDamage::describe(Spec<ContactDamage>& spec) {
  spec.name("ContactDamage",
            "Once its wait is over, hits every other Hitbox that overlaps its own and is not of its Faction.");
  spec.field("amount", &ContactDamage::amount, {.min = 0, .doc = "Of each hit."});
  spec.field("element", &ContactDamage::element, {.vocabulary = "element", .doc = "Of each hit."});
  spec.field("cooldown", &ContactDamage::cooldown,
             {.min = 0, .doc = "Seconds between hits, whatever the frame rate. With 0 it hits once in each update."});
  spec.field("wait", &ContactDamage::wait, {.min = 0, .doc = "Seconds still to wait."});
  spec.pass<&ContactDamage::hurt>({.priority = 200});
  detail::SpecAccess::type(spec).secondsToWait = [](const void* component) {
    const auto& contact = *static_cast<const ContactDamage*>(component);
    return withoutDust(contact.cooldown) > 0 ? countedAmount(contact.wait) : HUGE_VAL;
  };
}

void ContactDamage::hurt(World& world, double dt) {
  if (detail::storageOf<const ContactDamage>(detail::viewOf(world)).pages.empty()) return;
  // Only its memory is kept, so that an update does not allocate. It is taken out, as a handler may update another
  // world.
  auto& spare = detail::perThread<Contacts>();
  Contacts contacts = std::move(spare);
  contacts.countDown(world, dt);
  if (contacts.prepare(world)) {
    world.each<ContactDamage, const Hitbox, const Transform>(
        [&](Entity self, ContactDamage& contact, const Hitbox& hitbox, const Transform& transform) {
          if (contact.wait == 0) contacts.takeTurn(world, self, contact, hitbox.at(transform));
        });
  }
  spare = std::move(contacts);
}

}  // namespace rondel
