#include "rules/compile/modifiers.hpp"

#include <algorithm>
#include <map>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "rules/compile/checker.hpp"

namespace rondel::detail::lang {
namespace {

using Kind = Type::Kind;

/// The keys of a modifier besides its terms.
enum Key : std::uint8_t { statKey, ofKey, ifKey, keyKey, docKey };
constexpr std::array<std::string_view, 5> modifierKeys{"stat", "of", "if", "key", "doc"};

/// Reports what `work` throws, unless it may be about a file that was refused. Returns whether it threw nothing.
template <class Work>
bool attempt(Place place, const Reader& reader, bool complete, Work work) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    if (complete) reader.report().error(place, error.what());
    return false;
  }
}

bool isExcusedStat(std::string_view stat, const Report& report) {
  const std::size_t dot = stat.find('.');
  return report.isExcused(stat.substr(0, dot)) || report.isExcused(stat.substr(dot + 1));
}

Formula compiled(const std::shared_ptr<Function>& function) {
  return {{function, &function->program}, function->result};
}

/// An expression of a modifier, or a number or a flag that stands for itself. A null `type` is a key's.
Formula readExpression(Json json, const TypeRef& type, const TypeInfo& component, const ModifierInfo& info,
                       Modifier& modifier, const Context& context) {
  const bool isFlag = type && type->kind == Kind::flag;
  if (isFlag ? json.isBoolean() : json.isNumber()) return {.constant = json.value()};
  const auto function = std::make_shared<Function>();
  function->parameters = {{"self", simple(Kind::entity)}, {"subject", simple(Kind::entity)}};
  if (json.isText()) {
    Checker(context, function->program, formatted("in {}'s modifier of {}", component.name.view(), info.stat.view()))
        .formula(*function, &component, &info, json, type, &modifier.parts);
  } else {
    context.reader.mismatch(json, quote(json.key()),
                            isFlag ? "a condition in quotes" : "a number, or an expression in quotes");
  }
  return compiled(function);
}

void compileModifier(Json json, TypeInfo& component, const Context& context) {
  const Reader& reader = context.reader;
  const Names plainKeys(modifierKeys);
  Json stat;
  Json of;
  for (const Json member : json) {
    const std::optional<std::size_t> key = plainKeys.findLoosely(member.key());
    if (key == statKey) stat = member;
    if (key == ofKey) of = member;
  }
  if (!stat) return reader.report().error(json.place(), R"(a modifier needs "stat", as in "stat": "Life.max")");
  const std::optional<std::string_view> name = reader.text(stat, "\"stat\"");
  if (NameLog* log = reader.report().log; name && log != nullptr) log->mentionPath(*name, stat.place());
  if (!name || !attempt(stat.place(), reader, context.complete && !isExcusedStat(*name, reader.report()),
                        [&] { findStat(*context.registry, *name); }))
    return;
  if (context.lints != nullptr) context.lints->modified(*name);

  const RuleWord* word = findRuleWord(*context.registry, RuleWord::Kind::stat, *name);
  const std::vector<Symbol> terms =
      word != nullptr ? static_cast<const StatRule*>(word->compiled.get())->terms : StatRule().terms;
  Names keys(modifierKeys);
  for (const Symbol term : terms) keys.add(term.view());
  const auto modifier = std::make_shared<Modifier>(Modifier{json.place().location()});
  const ModifierInfo info{*name, nullptr, 0, readScope(of, reader), evaluateModifier, evaluatePart, modifier};
  const std::size_t errors = reader.report().errors();
  std::map<std::size_t, Json> given;
  for (const Json member : json) {
    const std::optional<std::size_t> key = reader.lookUp(member.key(), member.keyPlace(), keys);
    if (!key) {
      reader.report().error(member.keyPlace(),
                            formatted("{} is no key of a modifier, and no term of {}{}", quote(member.key()), *name,
                                      spellingHint(member.key(), keys.all())));
    } else if (const auto [first, isNew] = given.emplace(*key, member); !isNew) {
      reader.duplicate(member, keys.all()[*key], first->second.keyPlace());
    }
  }
  for (const auto& [key, member] : given) {
    if (key == ifKey)
      modifier->condition = readExpression(member, simple(Kind::flag), component, info, *modifier, context);
    if (key == keyKey) modifier->key = readExpression(member, nullptr, component, info, *modifier, context);
    if (key > docKey)
      reader.report().mention({NameKind::term, info.stat}, member.key(), member.keyPlace(), Mention::Role::use,
                              keys.all()[key]);
    if (key > docKey)
      modifier->terms.push_back({keys.all()[key], key - modifierKeys.size(),
                                 readExpression(member, simple(Kind::number), component, info, *modifier, context)});
  }
  if (modifier->terms.empty() && reader.report().errors() == errors)
    reader.report().error(json.place(), R"(a modifier needs a term: "add", "increase", "multiply" or "set")");
  component.modifiers.push_back(info);
}

void mentionStat(Json stat, NameLog& log) {
  log.mentionPath(stat.key(), stat.keyPlace());
  Report unheard;
  for (const Json term : Reader(unheard).texts(memberLike(stat, "terms"), ""))
    log.mention({NameKind::term, stat.key()}, term.text(), term.place(), Mention::Role::definition);
}

}  // namespace

Scope readScope(Json of, const Reader& reader) {
  const std::optional<std::string_view> word = reader.text(of, "\"of\"");
  return static_cast<Scope>(word ? reader.match(*word, of.place(), Names(scopeWords), "\"of\"").value_or(0) : 0);
}

DefinedStats::DefinedStats(std::span<const Json> sections, const Reader& reader, Registry& registry, bool complete) {
  static constexpr std::array<std::string_view, 3> carries{"clamp", "shift", "scale"};
  std::vector<RuleWord> words;
  std::map<std::string_view, Json> declared;
  for (const Json section : sections) {
    if (!reader.isObject(section, "\"stats\"")) continue;
    for (const Json member : section) {
      if (NameLog* log = reader.report().log) mentionStat(member, *log);
      // Two rulesets may well agree on how health follows its max.
      if (const auto [first, isNew] = declared.emplace(member.key(), member); !isNew) {
        if (first->second.value() != member.value())
          reader.report().error(member.keyPlace(),
                                formatted("the stat {} is declared otherwise at {}", quote(member.key()),
                                          first->second.keyPlace().location().str()));
        continue;
      }
      const auto [terms, formula, carry, doc] = reader.keys(member, "a stat", "terms", "formula", "carry", "doc");
      const auto rule = std::make_shared<StatRule>();
      if (const auto word = reader.text(carry, "\"carry\""))
        rule->carry = static_cast<Registry::StatOptions::Carry>(
            reader.match(*word, carry.place(), Names(carries), "carry").value_or(0));
      for (const Json term : reader.texts(terms, "\"terms\"")) {
        if (std::ranges::count(modifierKeys, term.text()) + std::ranges::count(reservedWords, term.text()) != 0)
          reader.report().error(term.place(), formatted("{} is taken, and cannot name a term", quote(term.text())));
        rule->terms.emplace_back(term.text());
      }
      if (reader.text(formula, "\"formula\"")) {
        // Until it is compiled.
        rule->formula = [](WorldView& /*world*/, double base, std::span<const std::vector<double>> /*amounts*/) {
          return base;
        };
        formulas_.push_back({formula, member.key(), rule});
      }
      attempt(member.keyPlace(), reader, complete, [&] { checkStatRule(findStat(registry, member.key()), *rule); });
      words.push_back({RuleWord::Kind::stat, member.key(), std::string(reader.text(doc, "\"doc\"").value_or("")),
                       member.value(), rule});
    }
  }
  addRuleWords(registry, std::move(words));
}

void DefinedStats::compileFormulas(const Context& context) {
  for (const auto& [text, stat, rule] : formulas_) {
    const auto function = std::make_shared<Function>();
    function->scopeOfParameters = {NameKind::term, stat};
    function->parameters.push_back({"base", simple(Kind::number)});
    for (const Symbol term : rule->terms) function->parameters.push_back({term, listOf(simple(Kind::number))});
    Checker(context, function->program, formatted("in the formula of {}", stat.view()))
        .formula(*function, nullptr, nullptr, text, simple(Kind::number));
    rule->formula = [formula = compiled(function)](WorldView& world, double base,
                                                   std::span<const std::vector<double>> amounts) {
      return evaluateFormula(formula, world, base, amounts);
    };
  }
}

void compileModifiers(Json modifiers, TypeInfo& component, const Context& context) {
  if (!context.reader.isList(modifiers, "\"modifiers\"")) return;
  for (const Json modifier : modifiers) {
    if (context.reader.isObject(modifier, "a modifier")) compileModifier(modifier, component, context);
  }
}

}  // namespace rondel::detail::lang
