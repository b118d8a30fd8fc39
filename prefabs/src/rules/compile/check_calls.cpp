#include <algorithm>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "rules/compile/checker.hpp"
#include "rules/vm/lists.hpp"
#include "values/words.hpp"

namespace rondel::detail::lang {

namespace {

using Form = Builtin::Form;
using Shown = Node::Shown;

constexpr int deepestCall = 64;
/// The steps of work that a call counts as, if it may run handlers.
constexpr std::size_t costOfChange = 20;

bool takesSoMany(const Builtin& builtin, std::size_t count) {
  const std::string_view takes = builtin.takes;
  const std::size_t bar = takes.find('|');
  if (takes.ends_with('+')) return count >= std::min(bar, takes.size() - 1);
  return bar == std::string_view::npos ? count == takes.size() : count >= bar && count < takes.size();
}

char letterFor(const Builtin& builtin, std::size_t index) {
  std::string letters(builtin.takes);
  std::erase_if(letters, [](char letter) { return letter == '|' || letter == '+'; });
  return letters[std::min(index, letters.size() - 1)];
}

/// For a letter of `Builtin::takes` that names one type.
TypeRef typeOfLetter(char letter) {
  const std::size_t place = std::string_view("nfetNFET").find(letter);
  const TypeRef& item = simple(place < 8 ? static_cast<Type::Kind>(place % 4) : Type::Kind::nothing);
  return place >= 4 && place < 8 ? listOf(item) : item;
}

[[noreturn]] void failUsage(const Token& name) { throw Mistake{name.offset, "write " + usageOfBuiltin(name.text)}; }

std::vector<Edited::Named> fieldsNamedIn(std::span<const Filling> edits) {
  std::vector<Edited::Named> named;
  for (const Filling& edit : edits) {
    for (const Filling::Item& item : edit.items) {
      if (item.argument) named.push_back({edit.type->name, item.member.field.name});
    }
  }
  return named;
}

const Field& prefabName() {
  static const Field field{{.namesPrefab = true}, "the prefab"};
  return field;
}

TypeRef typeGivenBy(const Builtin& builtin, const Node* first) {
  if (builtin.gives == 'L') return first->type;
  if (builtin.gives == 'P') return listOf(first->type);
  return builtin.gives == 'i' ? known(first->type).item : typeOfLetter(builtin.gives);
}

std::string argumentInWords(Symbol label, std::size_t index, std::string_view function) {
  return formatted("{} of {}", label.empty() ? formatted("argument {}", index + 1) : "the " + label.str(), function);
}

/// Whether the call names its prefab outright, and its edits do not add the component that the function needs.
bool needsComponentOfPrefab(const RuleWord& word, const NativeUse& use, std::span<Node* const> arguments) {
  const auto isNeeded = [&](const Filling& edit) { return edit.type->name == word.native.prefabNeeds; };
  return !word.native.prefabNeeds.empty() && arguments[use.prefab]->kind == Node::Kind::constant &&
         std::ranges::none_of(use.edits, isNeeded);
}

}  // namespace

const Token& Checker::literal(const Expression& argument, std::string_view what) {
  if (argument.kind != Expression::Kind::leaf || argument.token.kind != Token::Kind::text)
    fail(argument.token, formatted("write the name of {} here, in single quotes", what));
  return argument.token;
}

void Checker::failUnknownFunction(const Token& name) const {
  // What other languages call these.
  static constexpr std::pair<std::string_view, std::string_view> elsewhere[]{
      {"len", "count(list)"},
      {"length", "count(list)"},
      {"size", "count(list)"},
      {"sort", "[x for x in list by x]"},
      {"sorted", "[x for x in list by x]"},
      {"any", "count([x for x in list if ...]) > 0"},
      {"all", "count([x for x in list if !...]) == 0"},
      {"filter", "[x for x in list if ...]"},
      {"values", "[map[key] for key in keys(map)]"},
      {"random", "roll(count, sides), chance(probability) or pick(list)"},
      {"contains", "item in list"}};
  if (!context_.complete || reader_.report().isExcused(name.text)) fail(name, "");
  for (const auto& [other, own] : elsewhere) {
    if (other == name.text) fail(name, formatted("unknown function {}: write {}", quote(name.text), own));
  }
  std::vector<std::string_view> all;
  for (const Builtin& builtin : builtins()) all.push_back(builtin.name);
  for (const RuleWord& other : ruleWords(*context_.registry)) {
    if (other.kind == RuleWord::Kind::function) all.push_back(other.name.view());
  }
  fail(name, formatted("unknown function {}{}", quote(name.text), reader_.report().hint(name.text, all)));
}

void Checker::requirePure(const Token& name, Effects effects) const {
  if (!isFormula_ || (!effects.changes && !effects.rolls)) return;
  fail(name, formatted("{} {}, and a {} is worked out again at any time, so it may not: do that in a rule, and keep "
                       "the result in a field",
                       name.text, effects.changes ? "may change something" : "rolls dice",
                       modifier_ != nullptr ? "modifier" : "formula"));
}

Node* Checker::call(const Expression& call, bool isStatement) {
  const Token& name = call.token;
  const auto isNamed = [&](const Builtin& builtin) { return builtin.name == name.text; };
  const auto fitting = std::ranges::find_if(
      builtins(), [&](const Builtin& one) { return isNamed(one) && takesSoMany(one, call.parts.size()); });
  mention({NameKind::function}, name);
  Node* made = nullptr;
  if (const RuleWord* word = findRuleWord(*context_.registry, RuleWord::Kind::function, name.text)) {
    const std::string fault = replacedNeed(*context_.registry, name.text, word->native.needs);
    if (!fault.empty() && !word->native.needsPosition) fail(name, fault);
    if (!fault.empty() && findPosition(*context_.registry) == nullptr) {
      const bool hasDepth = context_.registry->findComponent("Transform")->findField("z") != nullptr;
      fail(name, formatted(R"({}. Or name your own fields, as in "position": ["Transform.x", "Transform.y"{}])", fault,
                           hasDepth ? R"(, "Transform.z")" : ""));
    }
    made = callWord(call, *word);
  } else if (fitting != builtins().end()) {
    made = callBuiltin(call, *fitting, isStatement);
  } else if (std::ranges::any_of(builtins(), isNamed)) {
    failUsage(name);
  } else {
    failUnknownFunction(name);
  }
  requirePure(name, made->effects);
  if (!isStatement && known(made->type).kind == Kind::nothing)
    fail(name, formatted("{} is a statement, and gives no value", name.text));
  effects_ |= made->effects;
  cost_ += made->effects.changes ? costOfChange : 0;
  return made;
}

void Checker::requireCallable(const Token& name, const Function& function) {
  // Calls of one whose own code has a mistake are still checked, as far as its types are known.
  const bool isBroken = function.state == Function::State::broken;
  if (isBroken && function.declared.empty() && !function.result) fail(name, "");
  isBroken_ = isBroken_ || isBroken;
  if (function.state == Function::State::waiting)
    fail(name, formatted("{} calls itself, here or through other functions, and none may: write a loop", name.text));
  if (function.depth >= deepestCall)
    fail(name, formatted("functions call each other past the limit of {} levels", deepestCall));
}

Node* Checker::callWord(const Expression& call, const RuleWord& word) {
  const Token& name = call.token;
  const auto* function = static_cast<const Function*>(word.compiled.get());
  if (function != nullptr) requireCallable(name, *function);

  std::vector<Type::Column> parameters = function != nullptr ? function->parameters : std::vector<Type::Column>();
  for (const FieldType* type : word.native.parameters) parameters.push_back({{}, typeOfField({}, *type)});
  std::size_t needed = parameters.size();
  while (needed > 0 && known(parameters[needed - 1].type).kind == Kind::optional) --needed;
  const bool hasEdits =
      word.native.takesEdits && !call.parts.empty() && call.parts.back().kind == Expression::Kind::record;
  const std::size_t given = call.parts.size() - (hasEdits ? 1 : 0);
  // In a call that is being typed, the later arguments are still to come.
  if ((given < needed && !reader_.report().isProbe()) || given > parameters.size())
    fail(name, "write " + usageOf(word));
  const auto isText = [](const Type::Column& parameter) { return known(parameter.type).kind == Kind::text; };
  NativeUse use{.prefab = static_cast<std::size_t>(std::ranges::find_if(parameters, isText) - parameters.begin())};
  std::vector<Node*> arguments;
  for (const auto& [label, type] : parameters) {
    const std::size_t index = arguments.size();
    const std::string what = argumentInWords(label, index, name.text);
    if (index < given && !word.native.vocabulary.empty() && known(type).kind != Kind::entity)
      checkWordOf(word.native.vocabulary, call.parts[index]);
    arguments.push_back(index >= given                                  ? row(name, type, {})
                        : word.native.takesEdits && index == use.prefab ? prefabArgument(call.parts[index])
                                                                        : valueOf(call.parts[index], type, what));
    if (index >= given && index < needed) fail(name, "");
    if (function != nullptr) arguments.back() = keptTo(function->declared[index], call.parts[index], arguments.back());
  }
  if (hasEdits) use.edits = edits(call.parts.back(), arguments);
  use.editedFields = fieldsNamedIn(use.edits);
  if (needsComponentOfPrefab(word, use, arguments))
    context_.needs->push_back({arguments[use.prefab]->constant.text(), word.native.prefabNeeds, word.name,
                               placeOf(call.parts[use.prefab].token)});

  if (!resultOf(word)) fail(name, "");
  Node* made = action(name, callNative, resultOf(word), std::move(arguments));
  made->shown = Shown::asValueWithOwnLine;
  if (function != nullptr) return callOwn(made, word);
  use.function = word;
  made->site->detail = std::make_shared<const NativeUse>(std::move(use));
  made->effects |= {!word.native.pure, false, word.native.looksAround, !word.isStandard};
  return made;
}

/// Turns the action into a call of a function from a file.
Node* Checker::callOwn(Node* made, const RuleWord& word) {
  const auto* function = static_cast<const Function*>(word.compiled.get());
  made->kind = Node::Kind::call;
  made->site->step = callFunction;
  made->site->detail = std::shared_ptr<const Program>(word.compiled, &function->program);
  made->site->number = function->cost;
  made->effects |= function->effects;
  made->isDice = function->effects.rolls;
  depth_ = std::max(depth_, function->depth);
  const auto isOfWorld = [](Symbol path) { return path.view().starts_with("world."); };
  std::ranges::copy_if(function->touches.reads, std::back_inserter(touches_.reads), isOfWorld);
  std::ranges::copy_if(function->touches.writes, std::back_inserter(touches_.writes), isOfWorld);
  return made;
}

Node* Checker::argument(const Expression& call, std::size_t index, char letter, const Node* first) {
  const Expression& written = call.parts[index];
  const std::string what = call.parts.size() == 1 ? formatted("the argument of {}", call.token.text)
                                                  : formatted("argument {} of {}", index + 1, call.token.text);
  if (letter == 'C') return constant(Kind::text, Cell::of(component(literal(written, "a component"))->name));
  if (letter == 'i') {
    checkWords(written, first->origin, false);
    return valueOf(written, known(first->type).item, what);
  }
  Node* given = value(written);
  if (letter == 'v') return given;
  const Kind kind = known(given->type).kind;
  if (letter == 'N' && kind == Kind::number && std::ranges::count(builtins(), call.token.text, &Builtin::name) > 1)
    failUsage(call.token);
  if (letter != 'L' && letter != 'M' && letter != '?') {
    require(given, typeOfLetter(letter), written.token, what);
  } else if ((kind != Kind::list || letter == 'M') && (kind != Kind::map || letter == 'L')) {
    const char* wanted = letter == 'L' ? "a list" : letter == 'M' ? "a map" : "a list or a map";
    fail(written.token,
         formatted("{} must be {}, not {}{}", what, wanted, nameOf(given->type), known(given->type).conflict));
  }
  return given;
}

Node* Checker::callPlain(const Expression& call, const Builtin& builtin) {
  std::vector<Node*> arguments;
  for (std::size_t index = 0; index < call.parts.size(); ++index)
    arguments.push_back(argument(call, index, letterFor(builtin, index), index > 0 ? arguments.front() : nullptr));
  Node* first = arguments.empty() ? nullptr : arguments.front();
  if (builtin.name == "child") checkWordOf(roleVocabulary, call.parts.back());
  if (builtin.name == "has" && component_ != nullptr && first->path == "self" && context_.lints != nullptr)
    context_.lints->missing.asksForSibling(component_->name, arguments.back()->constant.text());
  if (builtin.action == nullptr) {
    for (std::size_t index = 1; index < arguments.size(); ++index) {
      const bool takesMost = builtin.form == Form::most || (builtin.form == Form::clamp && index == 1);
      first = calculation(call.token, takesMost ? Calculation::max : Calculation::min, first, arguments[index]);
    }
    return first;
  }
  if (builtin.action == count && isReachable(first)) {
    first->site->number = readCount;
    first->type = simple(Kind::number);
    return first;
  }
  // A family knows these two without a list.
  if (first != nullptr && first->kind == Node::Kind::action && first->site->action == children &&
      (builtin.action == count || builtin.action == indexOf)) {
    arguments.front() = first->parts.front();
    return action(call.token, builtin.action == count ? countChildren : indexOfChild, simple(Kind::number), arguments);
  }
  Node* made = action(call.token, builtin.action, typeGivenBy(builtin, first), arguments);
  if ((builtin.traits & Builtin::selects) != 0 || builtin.action == keys) made->origin = first->origin;
  if (builtin.action == count) first->peeks = true;
  if (builtin.form == Form::note) {
    mentionShown(call.parts);
    std::vector<TypeRef> types(arguments.size());
    std::ranges::transform(arguments, types.begin(), &Node::type);
    made->site->detail = std::make_shared<const std::vector<TypeRef>>(std::move(types));
  }
  return made;
}

Node* Checker::base(const Expression& call) {
  const std::size_t readsBefore = touches_.reads.size();
  Node* field = valueOf(call.parts.front(), Kind::number, "the argument of base");
  if (field->kind != Node::Kind::field || field->site->number != readValue || !field->member->mayBeStat())
    fail(call.parts.front().token, "base takes a component's field, as in base(self.Life.max)");
  field->site->number = readBase;
  if (touches_.reads.size() > readsBefore) touches_.reads.back() = "base " + field->path;
  return field;
}

Node* Checker::callBuiltin(const Expression& call, const Builtin& builtin, bool isStatement) {
  const Token& name = call.token;
  if ((builtin.traits & Builtin::ofEvent) != 0 && !routine_.isRule)
    fail(name, formatted("{} is about a rule's own event, so only a rule can call it", name.text));
  Node* made = builtin.form == Form::lookup   ? lookup(call)
               : builtin.form == Form::send   ? send(call, builtin, isStatement)
               : builtin.form == Form::attach ? attach(call)
               : builtin.form == Form::spawn  ? spawn(call)
               : builtin.form == Form::base   ? base(call)
                                              : callPlain(call, builtin);
  made->shown = (builtin.traits & Builtin::arithmetic) != 0 || builtin.form == Form::note ? Shown::asWritten
                                                                                          : Shown::asValueWithOwnLine;
  made->isDice = builtin.effect == Builtin::Effect::dice;
  made->effects |=
      {builtin.effect == Builtin::Effect::changes, made->isDice, (builtin.traits & Builtin::looksAround) != 0};

  if (name.text == "stop") touches_.stops = true;
  if (name.text == "kind" || name.text == "prefabs") made->origin = &prefabName();
  if (name.text == "chance" && made->parts[0]->kind == Node::Kind::constant && made->parts[0]->constant.number() > 1) {
    const double odds = made->parts[0]->constant.number();
    lint(call.parts[0].token,
         formatted("chance takes 0 to 1, so this always holds: for {} in 100, write chance({})", odds, odds / 100));
  }
  return made;
}

Node* Checker::lookup(const Expression& call) {
  Node* container = argument(call, 0, '?', nullptr);
  const TypeRef type = known(container->type).item;
  Node* key = value(call.parts[1]);
  if (known(container->type).kind == Kind::map) checkWords(call.parts[1], container->origin, false);
  Node* found = item(call.parts[1].token, container, key);
  Node* fallback = valueOf(call.parts[2], type, "the fallback");
  found->parts.push_back(fallback);
  found->effects |= fallback->effects;
  found->isItem = false;
  if (found->kind == Node::Kind::field) {
    found->site->number = readOrElse;
  } else {
    found->site->action = itemOrElse;
  }
  return found;
}

Node* Checker::prefabArgument(const Expression& name) {
  if (name.kind == Expression::Kind::leaf && name.token.kind == Token::Kind::text)
    return constant(Kind::text, Cell::of(prefab(name.token)));
  Node* made = valueOf(name, Kind::text, "a prefab's name");
  checkWords(name, &prefabName(), true);
  return made;
}

}  // namespace rondel::detail::lang
