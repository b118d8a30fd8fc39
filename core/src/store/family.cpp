#include "store/family.hpp"

#include <algorithm>
#include <utility>

#include "registry/catalog.hpp"
#include "store/invariant.hpp"

namespace rondel::detail {

std::size_t Family::depth(std::uint32_t slot) const {
  std::size_t ancestors = 0;
  while ((slot = of(slot).parent) != none) ++ancestors;
  return ancestors;
}

std::size_t Family::height(std::uint32_t slot) const {
  std::size_t levels = 0;
  forScope(slot, Scope::children, [&](std::uint32_t child) { levels = std::max(levels, height(child) + 1); });
  return levels;
}

bool Family::contains(std::uint32_t ancestor, std::uint32_t slot) const {
  while (slot != none && slot != ancestor) slot = of(slot).parent;
  return slot != none;
}

std::uint32_t Family::placeOf(std::uint32_t child) {
  if (const std::uint32_t parent = of(child).parent; !of(parent).knowsPlaces) {
    std::uint32_t place = 0;
    forScope(parent, Scope::children, [&](std::uint32_t one) { members_.edit(one).place = place++ & mostChildren; });
    members_.edit(parent).knowsPlaces = true;
  }
  return of(child).place;
}

void Family::noteScopes(std::uint32_t slot, unsigned scopes) {
  const unsigned added = scopes & ~unsigned{of(slot).scopes};
  if (added == 0) return;
  enrol(slot).scopes |= added & familyScopes;
  if ((added & bitOf(Scope::siblings)) != 0 && of(slot).parent != none) addReaching(slot);
}

void Family::addReaching(std::uint32_t child) {
  List& list = reaching_.add(of(child).parent);
  list = lists_.insert(list, list.size, child);
}

void Family::insert(std::uint32_t child, std::uint32_t parent, std::uint32_t before) {
  if (!members_.used.has(parent)) enrol(parent);
  Member& member = enrol(child);
  Member& above = members_.edit(parent);
  member.parent = parent;
  member.parentsGeneration = generationOf(world_->slotWords[parent]);
  member.next = before;
  member.place = above.childCount++ & mostChildren;
  above.knowsPlaces = above.knowsPlaces && before == none;
  member.previous = std::exchange(before != none ? members_.edit(before).previous : above.lastChild, child);
  (member.previous != none ? members_.edit(member.previous).next : above.firstChild) = child;
  if ((member.scopes & bitOf(Scope::siblings)) != 0) addReaching(child);
}

void Family::remove(std::uint32_t child) {
  Member& member = members_.edit(child);
  if ((member.scopes & bitOf(Scope::siblings)) != 0) {
    List& list = reaching_.edit(member.parent);
    list =
        lists_.erase(list, static_cast<std::uint32_t>(std::ranges::find(lists_[list], child) - lists_[list].begin()));
    if (list.size == 0) reaching_.erase(member.parent);
  }
  Member& above = members_.edit(std::exchange(member.parent, none));
  --above.childCount;
  above.knowsPlaces = above.knowsPlaces && member.next == none;
  (member.previous != none ? members_.edit(member.previous).next : above.firstChild) = member.next;
  (member.next != none ? members_.edit(member.next).previous : above.lastChild) = member.previous;
  member.previous = member.next = none;
}

void Family::setRole(std::uint32_t slot, Symbol role) {
  if (role.empty()) return roles.erase(slot);
  enrol(slot);
  roles.add(slot) = role;
}

void Family::setOrigin(std::uint32_t slot, const WorldImage::Origin& origin) {
  if (origin.prefab.empty()) return origins.erase(slot);
  enrol(slot);
  origins.add(slot) = origin;
}

void Family::trim() {
  members_.trim();
  roles.trim();
  origins.trim();
  reaching_.trim();
  lists_.trim();
}

void Family::validate() const {
  std::size_t children = 0;
  members_.forEach([&](std::uint32_t slot, const Member& member) {
    std::uint32_t count = 0;
    const SlotWord needed = aliveBit | Concern::lifetime;
    requireInvariant((world_->slotWords[slot] & needed) == needed, "a member of a family lives, and has its concern");
    requireInvariant(depth(slot) <= deepestFamily, "no family is too deep");
    children += member.parent != none ? 1 : 0;
    std::uint32_t previous = none;
    forScope(slot, Scope::children, [&](std::uint32_t child) {
      requireInvariant(of(child).parentsGeneration == generationOf(world_->slotWords[slot]),
                       "a child knows its parent's generation");
      requireInvariant(of(child).parent == slot && of(child).previous == std::exchange(previous, child),
                       "a child knows its parent and its siblings");
      requireInvariant(!member.knowsPlaces || of(child).place == count, "a child knows its place");
      ++count;
      --children;
    });
    requireInvariant(member.lastChild == previous && member.childCount == count, "a parent knows its children");
  });
  requireInvariant(children == 0, "each child is among its parent's");
}

}  // namespace rondel::detail
