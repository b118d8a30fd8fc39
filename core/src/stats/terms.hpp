#pragma once

#include <array>
#include <map>
#include <optional>

#include "state/pool.hpp"
#include "state/slab.hpp"
#include "stats/catalog.hpp"
#include "store/slots.hpp"

namespace rondel::detail {

/// What one holder's modifier gives one term of a stat. A *pair* is all that it gives that stat, and has at least one.
struct Term {
  /// The `term` of a pair that gives nothing for now.
  static constexpr std::uint32_t none = mostTerms;

  double amount = 0;
  /// The digest of its key, or 0.
  std::uint64_t key = 0;
  std::uint32_t holder = 0;
  std::uint32_t modifier : 22 = 0;
  std::uint32_t term : 8 = none;
  /// False if one with the same key outranks it.
  bool counts : 1 = false;
  /// On the first of a pair: whether its modifier must be worked out again.
  bool isStale : 1 = false;
};

/// The usual four terms of a stat, each folded from the left.
struct Totals {
  std::array<double, 4> values{0, 0, 1, 0};
  /// How many of each count, and how many terms there are of any kind.
  std::array<std::uint32_t, 4> counts{};
  std::uint32_t terms = 0;

  void add(const Term& term) {
    ++counts[term.term];
    double& value = values[term.term];
    value = term.term == setTerm ? term.amount : term.term == multiplyTerm ? value * term.amount : value + term.amount;
  }
  [[nodiscard]] double resultFor(double base) const {
    return counts[setTerm] != 0 ? values[setTerm]
                                : (base + values[addTerm]) * (1 + values[increaseTerm]) * values[multiplyTerm];
  }
};

/// The terms of all stats. Each stat's are in a list: by their holder's age, their component's name, and then as
/// declared.
class Terms {
 public:
  Terms(const Slots& slots, const StatCatalog& catalog, TableName name)
      : slots_(&slots), catalog_(&catalog), slab_(name) {}

  std::span<const Term> operator[](List list) const { return slab_[list]; }
  /// Where a pair begins or would, and where it ends.
  [[nodiscard]] std::uint32_t find(List list, std::uint32_t holder, std::uint32_t modifier) const {
    return list.size != 0 ? search(list, holder, modifier) : 0;
  }
  [[nodiscard]] std::uint32_t endOf(List list, std::uint32_t index, std::uint32_t holder,
                                    std::uint32_t modifier) const {
    while (index < list.size && slab_[list][index].holder == holder && slab_[list][index].modifier == modifier) ++index;
    return index;
  }

  /// Where a pair begins, if it is there.
  [[nodiscard]] RONDEL_INLINE std::optional<std::uint32_t> findPair(List list, std::uint32_t holder,
                                                                    std::uint32_t modifier) const {
    const std::span<const Term> terms = slab_[list];
    for (std::uint32_t index = isLong(list) ? search(list, holder, modifier) : 0; index < terms.size(); ++index) {
      if (terms[index].holder == holder && terms[index].modifier == modifier) return index;
      if (isLong(list)) break;
    }
    return std::nullopt;
  }

  [[nodiscard]] List insert(Id stat, List list, std::uint32_t index, Term term) {
    if (!standsAlone(list, term)) return insertAmongRivals(stat, list, index, term);
    term.counts = term.term != Term::none;
    return slab_.insert(list, index, term);
  }
  [[nodiscard]] List erase(Id stat, List list, std::uint32_t index) {
    return standsAlone(list, slab_[list][index]) ? slab_.erase(list, index) : eraseAmongRivals(stat, list, index);
  }
  void replace(Id stat, List list, std::uint32_t index, const Term& term);
  void setStale(List list, std::uint32_t index) { slab_.edit(list, index).isStale = true; }
  [[nodiscard]] RONDEL_INLINE Totals totalsOf(Id stat, List list) {
    return isLong(list) ? longTotalsOf(stat, list) : folded(list);
  }

  /// For when the tables have been put back.
  void forgetTallies() { tallies_.clear(); }
  void clear() {
    slab_.clear();
    forgetTallies();
  }
  void trim() { slab_.trim(); }

 private:
  /// What spares a long list a look at all its terms for each change. It gives just what that look would.
  struct Tally {
    Totals totals{};
    /// Whether `totals.values` are right.
    bool isFolded = false;
    /// For the two sums: how many amounts might be rounded in them, so that their order counts.
    std::array<std::uint32_t, 2> inexact{};
    /// How many terms compete, by `groupOf`, and how many groups that has had.
    KeyTable<std::uint32_t> rivals{};
    std::size_t groups = 0;

    /// Returns how many others its group has.
    std::uint32_t changeGroup(const Term& term, bool adds);
    void changeTotals(const Term& term, bool adds, bool isLast);
  };

  static bool isLong(List list) { return list.order >= 6; }
  /// Whether a term's coming or going changes nothing about the others, or about a tally.
  static bool standsAlone(List list, const Term& term) { return term.key == 0 && !isLong(list); }
  [[nodiscard]] RONDEL_INLINE Totals folded(List list) const {
    Totals totals;
    for (const Term& term : slab_[list]) {
      totals.terms += term.term != Term::none ? 1 : 0;
      if (term.counts && term.term <= setTerm) totals.add(term);
    }
    return totals;
  }
  [[nodiscard]] std::uint32_t search(List list, std::uint32_t holder, std::uint32_t modifier) const;
  List insertAmongRivals(Id stat, List list, std::uint32_t index, const Term& term);
  List eraseAmongRivals(Id stat, List list, std::uint32_t index);
  Totals longTotalsOf(Id stat, List list);
  Tally* tallyOf(Id stat, List list) { return isLong(list) ? &longTallyOf(stat, list) : nullptr; }
  Tally& longTallyOf(Id stat, List list);
  void setCounts(Tally* tally, List list, std::uint32_t index, bool counts);
  void enter(Tally* tally, List list, std::uint32_t index);
  void leave(Tally* tally, List list, std::uint32_t index);

  const Slots* slots_;
  const StatCatalog* catalog_;
  Slab<Term> slab_;
  std::map<Id, Tally> tallies_;
};

/// 0 for what is no key: null, empty text and a null handle.
std::uint64_t digestOfKey(const Value& key);

}  // namespace rondel::detail
