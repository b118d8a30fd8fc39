// The names of stats, and what a registry knows of how each works.

#include <algorithm>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/detail/stat_support.hpp>
#include <rondel/stats.hpp>

#include "format.hpp"
#include "registry/access.hpp"

namespace rondel {
namespace detail {
namespace {

std::size_t placeOfTerm(std::span<const Symbol> names, Name term, std::string_view stat) {
  const auto found = std::ranges::find_if(names, [&](Symbol name) { return Name(name) == term; });
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  std::vector<std::string_view> all;
  for (const Symbol name : names) all.push_back(name.view());
  throw Error(formatted("{} has no term {}{}", stat, quote(term.view()), spellingHint(term.view(), all)));
}

}  // namespace

StatField findStat(const Registry& registry, std::string_view stat) {
  const std::size_t dot = stat.find('.');
  if (dot == std::string_view::npos)
    throw Error(formatted(R"({} is no stat: write a component and its field, as in "Life.max")", quote(stat)));
  const TypePtr component = registry.findComponent(stat.substr(0, dot));
  std::vector<std::string_view> names;
  if (!component) {
    for (const TypePtr& type : registry.components()) names.push_back(type->name.view());
    throw Error(formatted("unknown stat {}: there is no component {}{}", quote(stat), quote(stat.substr(0, dot)),
                          spellingHint(stat.substr(0, dot), names)));
  }
  if (component->isLocal)
    throw Error(formatted("{} cannot be a stat, as {} is local", quote(stat), component->name.view()));
  const std::string_view path = stat.substr(dot + 1);
  const std::string_view name = path.substr(0, path.find('.'));
  const std::string_view key = path.substr(std::min(path.size(), name.size() + 1));
  const auto isMapOfNumbers = [](const FieldType& type) {
    return type.kind == FieldType::Kind::map && type.item->isNumber();
  };
  if (const Field* field = component->findField(name)) {
    if (name == path ? field->type->isNumber() : isMapOfNumbers(*field->type) && !key.empty())
      return {component, field, key};
    if (isMapOfNumbers(*field->type))
      throw Error(formatted(R"({} is a map, and only a number can be a stat: name one entry, as in "{}.{}.fire")",
                            quote(stat), component->name.view(), name));
    throw Error(formatted("{} is {}, and only a number can be a stat, or an entry of a map of numbers",
                          quote(stat.substr(0, dot + 1 + name.size())), field->type->str()));
  }
  for (const Field& own : component->fields) {
    if (own.type->isNumber() || isMapOfNumbers(*own.type)) names.push_back(own.name.view());
  }
  throw Error(formatted("unknown stat {}: {} has no field {}{}", quote(stat), component->name.view(), quote(name),
                        spellingHint(name, names)));
}

Symbol statOf(const ModifierInfo& modifier) {
  if (modifier.statOwner == nullptr) return modifier.stat;
  const TypeInfo& owner = *modifier.statOwner();
  return formatted("{}.{}", owner.name.view(), fieldAt(owner, modifier.statOffset).name.view());
}

void checkStatRule(const StatField& stat, const StatRule& rule) {
  const std::string name = formatted("{}.{}", stat.component->name.view(), stat.field->name.view());
  for (const Symbol term : rule.terms) {
    if (!isName(term.view()) || std::ranges::count(rule.terms, term) > 1 || term == "base")
      throw Error(formatted("{} cannot name a term of {}: each needs a name of its own", quote(term.view()), name));
  }
  if (rule.terms.size() > mostTerms) throw Error(formatted("{} has more than the limit of {} terms", name, mostTerms));
  if (rule.terms.size() > usualTerms.size() && !rule.formula)
    throw Error(formatted("{} has terms of its own, so it needs a formula that uses them", name));
  if (rule.carry != Carry::clamp && std::ranges::count(stat.component->fields, stat.field->name, &Field::atMost) == 0)
    throw Error(formatted("{} has a carry, but no field is limited by it", name));
}

void Contribution::add(Name term, double amount, std::size_t likely) {
  const bool isThere = likely < termNames.size() && Name(termNames[likely]) == term;
  terms.push_back({isThere ? likely : placeOfTerm(termNames, term, stat.view()), amount});
}

template <>
void addTermsOf(const Modifier& modifier, Contribution& into) {
  std::size_t term = 0;
  for (const std::optional<double>& amount : {modifier.add, modifier.increase, modifier.multiply, modifier.set}) {
    if (amount) into.terms.push_back({term, *amount});
    ++term;
  }
  for (const auto& [name, amount] : modifier.terms) into.add(name, amount);
  into.key = modifier.key;
}

}  // namespace detail

std::span<const double> Registry::StatTerms::operator[](Name term) const {
  return amounts_[detail::placeOfTerm(names_, term, "this stat")];
}

void Registry::addStat(Name stat, const StatOptions& options) {
  const auto rule = std::make_shared<detail::StatRule>();
  rule->carry = options.carry;
  rule->terms.insert(rule->terms.end(), options.terms.begin(), options.terms.end());
  if (options.formula != nullptr) {
    rule->formula = [formula = options.formula, names = rule->terms](detail::WorldView& /*world*/, double base,
                                                                     std::span<const std::vector<double>> amounts) {
      return formula(detail::Access::termsOf(base, names, amounts.data()));
    };
  }
  checkStatRule(detail::findStat(*this, stat.view()), *rule);
  detail::addRuleWords(*this, {{.kind = detail::RuleWord::Kind::stat, .name = stat, .compiled = rule}});
}

}  // namespace rondel
