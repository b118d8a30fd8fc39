#pragma once

#include <rondel/core/detail/world_view.hpp>
#include <rondel/core/snapshot.hpp>

#include "state/slab.hpp"
#include "store/storage.hpp"

namespace rondel::detail {

/// Each entity's parent, its children in order, its role and its origin. Only those that have had any of these take
/// memory.
class Family {
 public:
  static constexpr std::uint32_t none = 0xffff'ffff;
  struct Member {
    std::uint32_t parent = none;
    /// It is kept here so that a call on the parent need not wait for a load of that one's word.
    std::uint32_t parentsGeneration = 0;
    std::uint32_t firstChild = none;
    std::uint32_t lastChild = none;
    /// Its siblings.
    std::uint32_t previous = none;
    std::uint32_t next = none;
    std::uint32_t childCount : 31 = 0;
    /// Whether its children's `place` is right.
    bool knowsPlaces : 1 = true;
    /// Its index among its siblings.
    std::uint32_t place : 27 = 0;
    /// A bit for each scope in which anything of it has heard or modified.
    std::uint32_t scopes : 5 = 0;
  };
  static constexpr std::uint32_t mostChildren = (1U << 27U) - 1;

  Family(WorldView& world, TableName name)
      : roles(name / 0), origins(name / 1), world_(&world), members_(name / 2), reaching_(name / 3), lists_(name / 4) {}

  [[nodiscard]] const SlotTable<Member>& members() const { return members_; }
  [[nodiscard]] const Member& of(std::uint32_t slot) const { return members_[slot]; }
  [[nodiscard]] Handle handleOf(std::uint32_t slot) const { return slot != none ? world_->handleAt(slot) : Handle{}; }
  /// How many ancestors it has, and how many levels of descendants.
  [[nodiscard]] std::size_t depth(std::uint32_t slot) const;
  [[nodiscard]] std::size_t height(std::uint32_t slot) const;
  /// Whether the first is the second, or an ancestor of it.
  [[nodiscard]] bool contains(std::uint32_t ancestor, std::uint32_t slot) const;
  /// A child's index among its siblings.
  std::uint32_t placeOf(std::uint32_t child);

  /// Calls `visit(slot)` for each entity within a holder's scope, which must not be `any`.
  template <class Visit>
  void forScope(std::uint32_t holder, Scope scope, Visit visit) const {
    if (scope == Scope::self) return visit(holder);
    const std::uint32_t above = scope == Scope::children ? holder : of(holder).parent;
    if (above == none || scope == Scope::any) return;
    if (scope == Scope::parent) return visit(above);
    for (std::uint32_t child = of(above).firstChild; child != none; child = of(child).next) {
      if (child != holder) visit(child);
    }
  }
  /// False if `forRelations` would visit nothing.
  [[nodiscard]] bool hasRelations(std::uint32_t child, std::uint32_t parent) const {
    return of(child).scopes != 0 || of(parent).scopes != 0 || reaching_.used.has(parent);
  }
  /// Calls `visit(holder, scope, subject)` for each way in which a child's having its parent may bring two entities
  /// within each other's scope.
  template <class Visit>
  void forRelations(std::uint32_t child, Visit visit) const {
    const Member& member = of(child);
    if ((member.scopes & bitOf(Scope::parent)) != 0) visit(child, Scope::parent, member.parent);
    if ((of(member.parent).scopes & bitOf(Scope::children)) != 0) visit(member.parent, Scope::children, child);
    for (const std::uint32_t holder : lists_[reaching_[member.parent]]) {
      if (holder != child) visit(holder, Scope::siblings, child);
    }
    if ((member.scopes & bitOf(Scope::siblings)) != 0)
      forScope(child, Scope::siblings, [&](std::uint32_t sibling) { visit(child, Scope::siblings, sibling); });
  }
  /// Starts to fetch all that taking it from its parent will edit.
  void prefetchRelatives(std::uint32_t child) const {
    for (const std::uint32_t other : {of(child).parent, of(child).previous, of(child).next}) prefetchLine(&of(other));
  }
  /// Must come before anything of an entity hears or modifies in these scopes.
  void noteScopes(std::uint32_t slot, unsigned scopes);

  /// Puts one that has no parent before that sibling, or last for `none`.
  void insert(std::uint32_t child, std::uint32_t parent, std::uint32_t before);
  /// Takes it from its parent.
  void remove(std::uint32_t child);
  void setRole(std::uint32_t slot, Symbol role);
  void setOrigin(std::uint32_t slot, const WorldImage::Origin& origin);
  /// For one that has no parent and no children.
  void forget(std::uint32_t slot) {
    members_.erase(slot);
    roles.erase(slot);
    origins.erase(slot);
  }
  void trim();

  void validate() const;

  SlotTable<Symbol> roles;
  SlotTable<WorldImage::Origin> origins;

 private:
  RONDEL_INLINE Member& enrol(std::uint32_t slot) {
    world_->slotWords[slot] |= Concern::lifetime;
    return members_.add(slot);
  }
  void addReaching(std::uint32_t child);

  WorldView* world_;
  SlotTable<Member> members_;
  /// By parent, the children that have the scope `siblings`.
  SlotTable<List> reaching_;
  Slab<std::uint32_t> lists_;
};

}  // namespace rondel::detail
