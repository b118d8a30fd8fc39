#include "stats/terms.hpp"

#include <algorithm>
#include <cmath>

#include "mixing.hpp"

namespace rondel::detail {
namespace {

/// Positive for a bonus, negative for a penalty.
double leanOf(const Term& term) { return term.amount - (term.term == multiplyTerm ? 1 : 0); }

/// Of the terms in one group, only the one that goes farthest counts, and among equals the first. 0 is no group.
std::uint64_t groupOf(const Term& term) {
  if (term.key == 0 || term.term == Term::none || !(leanOf(term) > 0 || leanOf(term) < 0)) return 0;
  return (term.key + 2U * term.term + (leanOf(term) > 0 ? 1 : 0)) * 0x9e37'79b9'7f4a'7c15 | 1U;
}

bool goesFarther(const Term& a, const Term& b) { return leanOf(a) > 0 ? a.amount > b.amount : a.amount < b.amount; }

/// Millions of these add up with no rounding, and so in any order.
bool isExact(double amount) { return std::abs(amount) < 0x1p20 && amount * 256 == std::floor(amount * 256); }

}  // namespace

std::uint64_t digestOfKey(const Value& key) {
  switch (key.kind()) {
    case Value::Kind::null:
      return 0;
    case Value::Kind::text:
      return key.as<std::string_view>().empty() ? 0 : Name(key.as<std::string_view>()).hash();
    case Value::Kind::entity:
      return mixed(std::bit_cast<std::uint64_t>(key.as<Handle>()));
    case Value::Kind::number:
      return mixed(mixed(digestOf(key.as<double>() + 0.0) + 1));
    default:
      return mixed(Name(key.str()).hash());
  }
}

std::uint32_t Terms::search(List list, std::uint32_t holder, std::uint32_t modifier) const {
  const auto isEarlier = [&](const Term& term) {
    if (term.holder != holder) return slots_->birthOf(term.holder) < slots_->birthOf(holder);
    const Storage* own = catalog_->modifier(term.modifier).storage;
    const Storage* wanted = catalog_->modifier(modifier).storage;
    return own != wanted ? own->name < wanted->name : term.modifier < modifier;
  };
  const std::span<const Term> terms = slab_[list];
  if (isEarlier(terms.back())) return list.size;
  return static_cast<std::uint32_t>(std::ranges::partition_point(terms.first(list.size - 1U), isEarlier) -
                                    terms.begin());
}

std::uint32_t Terms::Tally::changeGroup(const Term& term, bool adds) {
  const std::uint32_t before = rivals.find(groupOf(term));
  rivals.set(groupOf(term), adds ? before + 1 : before - 1);
  groups += adds && before == 0 ? 1 : 0;
  return adds ? before : before - 1;
}

void Terms::Tally::changeTotals(const Term& term, bool adds, bool isLast) {
  if (term.term > setTerm) return;
  std::uint32_t& count = totals.counts.at(term.term);
  const bool isSum = term.term < multiplyTerm;
  const std::uint32_t own = isSum && !isExact(term.amount) ? 1 : 0;
  const bool anyOrder = isSum && inexact.at(term.term) + own == 0;
  if (isSum) inexact.at(term.term) += adds ? own : -own;
  if (adds) {
    isFolded = isFolded && (isLast || anyOrder || count < (term.term == setTerm ? 1U : 2U));
    totals.add(term);
  } else if (--count == 0) {
    totals.values.at(term.term) = Totals().values.at(term.term);
  } else {
    isFolded = isFolded && anyOrder;
    totals.values.at(term.term) -= term.amount;
  }
}

RONDEL_NOINLINE Terms::Tally& Terms::longTallyOf(Id stat, List list) {
  const auto [found, isNew] = tallies_.try_emplace(stat);
  Tally& tally = found->second;
  if (!isNew && tally.groups <= 4U * list.size + 256) return tally;
  tally = {};
  for (const Term& term : slab_[list]) {
    tally.totals.terms += term.term != Term::none ? 1 : 0;
    if (groupOf(term) != 0) tally.changeGroup(term, true);
    if (term.counts) tally.changeTotals(term, true, true);
  }
  tally.isFolded = true;
  return tally;
}

void Terms::setCounts(Tally* tally, List list, std::uint32_t index, bool counts) {
  slab_.edit(list, index).counts = counts;
  if (tally != nullptr) tally->changeTotals(slab_[list][index], counts, index + 1 == list.size);
}

RONDEL_NOINLINE void Terms::enter(Tally* tally, List list, std::uint32_t index) {
  const std::span<const Term> terms = slab_[list];
  const Term& own = terms[index];
  if (own.term == Term::none) return;
  if (tally != nullptr) ++tally->totals.terms;
  const std::uint64_t group = groupOf(own);
  const bool mayHaveRival = group != 0 && (tally == nullptr || tally->changeGroup(own, true) != 0);
  // From both ends in turn, as the winner is mostly the oldest or the youngest.
  for (std::uint32_t step = 0; mayHaveRival && step < list.size; ++step) {
    const std::uint32_t place = step % 2 == 0 ? step / 2 : list.size - 1U - step / 2;
    const Term& rival = terms[place];
    if (!rival.counts || rival.key != own.key || groupOf(rival) != group) continue;
    if (place < index ? !goesFarther(own, rival) : goesFarther(rival, own)) return;
    setCounts(tally, list, place, false);
    break;
  }
  setCounts(tally, list, index, true);
}

RONDEL_NOINLINE void Terms::leave(Tally* tally, List list, std::uint32_t index) {
  const std::span<const Term> terms = slab_[list];
  const Term own = terms[index];
  if (own.term == Term::none) return;
  if (tally != nullptr) --tally->totals.terms;
  const std::uint64_t group = groupOf(own);
  const bool mayHaveRival = group != 0 && (tally == nullptr || tally->changeGroup(own, false) != 0);
  if (!own.counts) return;
  setCounts(tally, list, index, false);
  std::uint32_t best = index;
  for (std::uint32_t place = 0; mayHaveRival && place < list.size; ++place) {
    const Term& rival = terms[place];
    if (place == index || rival.key != own.key || groupOf(rival) != group) continue;
    if (best == index || goesFarther(rival, terms[best])) best = place;
    if (rival.amount == own.amount) break;
  }
  if (best != index) setCounts(tally, list, best, true);
}

void Terms::replace(Id stat, List list, std::uint32_t index, const Term& term) {
  const Term& old = slab_[list][index];
  if (standsAlone(list, old) && term.key == 0) {
    (slab_.edit(list, index) = term).counts = term.term != Term::none;
    return;
  }
  Tally* tally = tallyOf(stat, list);
  if (old.term == term.term && old.key == term.key && digestOf(old.amount) == digestOf(term.amount)) {
    slab_.edit(list, index).isStale = term.isStale;
    return;
  }
  leave(tally, list, index);
  slab_.edit(list, index) = term;
  enter(tally, list, index);
}

RONDEL_NOINLINE List Terms::insertAmongRivals(Id stat, List list, std::uint32_t index, const Term& term) {
  Tally* tally = tallyOf(stat, list);
  list = slab_.insert(list, index, term);
  enter(tally, list, index);
  if (tally != nullptr && !isLong(list)) tallies_.erase(stat);
  return list;
}

RONDEL_NOINLINE List Terms::eraseAmongRivals(Id stat, List list, std::uint32_t index) {
  Tally* tally = tallyOf(stat, list);
  leave(tally, list, index);
  if (tally != nullptr && list.size == 1) tallies_.erase(stat);
  return slab_.erase(list, index);
}

RONDEL_NOINLINE Totals Terms::longTotalsOf(Id stat, List list) {
  Tally& tally = longTallyOf(stat, list);
  if (!std::exchange(tally.isFolded, true)) tally.totals = folded(list);
  return tally.totals;
}

}  // namespace rondel::detail
