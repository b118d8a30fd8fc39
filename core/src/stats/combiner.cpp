#include <algorithm>

#include "registry/access.hpp"
#include "stats/graph.hpp"

namespace rondel::detail {
namespace {

bool isKey(const Value& key) {
  if (key.kind() == Value::Kind::text) return !key.as<std::string_view>().empty();
  return key.kind() == Value::Kind::entity ? static_cast<bool>(key.as<Handle>()) : !key.isNull();
}

/// Whether a term counts. Of those with its key, that on its side of nothing which goes farthest does, and among equals
/// the first. It looks outwards, so that many with one key take little more than a look each.
bool counts(const StatSource& source, const Contribution::Term& own) {
  const double nothing = own.term == multiplyTerm ? 1 : 0;
  if (!isKey(source.contribution.key) || own.amount == nothing) return true;
  const double side = own.amount > nothing ? 1 : -1;
  const auto outranks = [&](const StatSource* other, bool isEarlier) {
    if (other == nullptr) return false;
    const auto isGreater = [&](const Contribution::Term& one) {
      return one.term == own.term && (side * one.amount > side * own.amount || (isEarlier && one.amount == own.amount));
    };
    return std::ranges::any_of(other->contribution.terms, isGreater) &&
           other->contribution.key == source.contribution.key;
  };
  for (const StatSource *before = source.previous, *after = source.next; before != nullptr || after != nullptr;) {
    if (outranks(before, true) || outranks(after, false)) return false;
    before = before != nullptr ? before->previous : nullptr;
    after = after != nullptr ? after->next : nullptr;
  }
  return true;
}

/// Adds the sources from `first` on. Unless that is the stat's first, it fails at a term that may outrank one before.
bool fold(Watch& stat, const StatSource* first) {
  Totals& totals = stat.totals;
  const bool isWhole = first == stat.firstSource;
  if (isWhole) totals = {};
  for (const StatSource* source = first; source != nullptr; source = source->next) {
    for (const Contribution::Term& one : source->contribution.terms) {
      totals.hasTerms = true;
      if (!counts(*source, one)) continue;
      if (!isWhole && isKey(source->contribution.key)) return false;
      if (one.term == addTerm) totals.added += one.amount;
      if (one.term == increaseTerm) totals.increased += one.amount;
      if (one.term == multiplyTerm) totals.multiplied *= one.amount;
      if (one.term == setTerm) totals.set = one.amount;
      totals.isSet = totals.isSet || one.term == setTerm;
    }
  }
  return true;
}

}  // namespace

std::optional<double> Combiner::combine(Watch& stat, WorldView& world) {
  const StatSource* first = std::exchange(stat.firstUnfolded, nullptr);
  if (std::exchange(stat.mustRefold, false)) first = stat.firstSource;
  const StatRule& rule = *stat.field->rule;
  if (!rule.formula) {
    if (!fold(stat, first)) fold(stat, stat.firstSource);
    const Totals& totals = stat.totals;
    if (!totals.hasTerms) return std::nullopt;
    return totals.isSet ? totals.set : (stat.base + totals.added) * (1 + totals.increased) * totals.multiplied;
  }

  if (amounts_.size() < rule.terms.size()) amounts_.resize(rule.terms.size());
  for (std::vector<double>& amounts : amounts_) amounts.clear();
  bool hasTerms = false;
  for (const StatSource* source = stat.firstSource; source != nullptr; source = source->next) {
    for (const Contribution::Term& one : source->contribution.terms) {
      hasTerms = true;
      if (counts(*source, one)) amounts_[one.term].push_back(one.amount);
    }
  }
  if (!hasTerms) return std::nullopt;
  return rule.formula(world, Access::termsOf(stat.base, rule.terms, amounts_.data()));
}

Entity::Sheet Combiner::sheetOf(const Watch& stat, const WorldView& world) {
  Entity::Sheet sheet;
  for (const StatSource* source = stat.firstSource; source != nullptr; source = source->next) {
    for (const Contribution::Term& one : source->contribution.terms) {
      sheet.modifiers.push_back(
          {world.handleAt(source->holder), source->storage->name, stat.field->rule->terms[one.term], one.amount,
           isKey(source->contribution.key) ? source->contribution.key : Value(), counts(*source, one)});
    }
  }
  return sheet;
}

}  // namespace rondel::detail
