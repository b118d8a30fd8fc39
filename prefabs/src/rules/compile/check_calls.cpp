#include <algorithm>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "rules/compile/checker.hpp"
#include "rules/compile/layout.hpp"
#include "rules/vm/lists.hpp"

namespace rondel::detail::lang {

namespace {

using Form = Builtin::Form;
using Shown = Node::Shown;

constexpr int deepestCall = 64;
/// The steps of work that a call counts as, if it may run handlers.
constexpr std::size_t costOfChange = 20;

bool takesSoMany(const Builtin& builtin, std::size_t count) {
  const std::string_view takes = builtin.takes;
  if (takes.ends_with('+')) return count >= takes.size() - 1;
  const std::size_t bar = takes.find('|');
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

[[noreturn]] void failUsage(const Token& name) {
  std::vector<std::string> ways;
  for (const Builtin& builtin : builtins()) {
    if (builtin.name == name.text) ways.push_back(formatted("{}({})", builtin.name, builtin.usage));
  }
  throw Mistake{name.offset, "write " + joined(ways, " or ")};
}

const Field& prefabName() {
  static const Field field{{.namesPrefab = true}, "the prefab"};
  return field;
}

}  // namespace

const Token& Checker::literal(const Expression& argument, std::string_view what) {
  if (argument.kind != Expression::Kind::leaf || argument.token.kind != Token::Kind::text)
    fail(argument.token, formatted("write the name of {} here, in single quotes", what));
  return argument.token;
}

Node* Checker::call(const Expression& call, bool isStatement) {
  const Token& name = call.token;
  const auto isNamed = [&](const Builtin& builtin) { return builtin.name == name.text; };
  const auto fitting = std::ranges::find_if(
      builtins(), [&](const Builtin& one) { return isNamed(one) && takesSoMany(one, call.parts.size()); });
  Node* made = nullptr;
  if (const RuleWord* word = findRuleWord(*context_.registry, RuleWord::Kind::function, name.text)) {
    if (word->compiled && (word->hidesNative || std::ranges::any_of(builtins(), isNamed)))
      lint(name,
           formatted(
               "the library's own {0} hides the built-in {0}, here and in every other rule: rename it if you mean both",
               name.text));
    made = callWord(call, *word);
  } else if (fitting != builtins().end()) {
    made = callBuiltin(call, *fitting, isStatement);
  } else if (std::ranges::any_of(builtins(), isNamed)) {
    failUsage(name);
  } else {
    std::vector<std::string_view> all;
    for (const Builtin& builtin : builtins()) all.push_back(builtin.name);
    for (const RuleWord& other : ruleWords(*context_.registry)) {
      if (other.kind == RuleWord::Kind::function) all.push_back(other.name.view());
    }
    fail(name, context_.complete
                   ? formatted("unknown function {}{}", quote(name.text), reader_.report().hint(name.text, all))
                   : "");
  }
  if (!isStatement && known(made->type).kind == Kind::nothing)
    fail(name, formatted("{} is a statement, and gives no value", name.text));
  effects_ |= made->effects;
  cost_ += made->effects.changes ? costOfChange : 0;
  return made;
}

Node* Checker::callWord(const Expression& call, const RuleWord& word) {
  const Token& name = call.token;
  const auto* function = static_cast<const Function*>(word.compiled.get());
  if (function != nullptr && function->state == Function::State::broken) fail(name, "");
  if (function != nullptr && function->state == Function::State::waiting)
    fail(name, formatted("{} calls itself, here or through other functions, and none may: write a loop", name.text));
  if (function != nullptr && function->depth >= deepestCall)
    fail(name, formatted("functions call each other past the limit of {} levels", deepestCall));

  std::vector<Type::Column> parameters = function != nullptr ? function->parameters : std::vector<Type::Column>();
  for (const FieldType* type : word.native.parameters) parameters.push_back({{}, typeOfField({}, *type)});
  std::size_t needed = parameters.size();
  while (needed > 0 && known(parameters[needed - 1].type).kind == Kind::optional) --needed;
  if (call.parts.size() < needed || call.parts.size() > parameters.size()) fail(name, "write " + usageOf(word));
  std::vector<Node*> arguments;
  for (const auto& [label, type] : parameters) {
    const std::size_t index = arguments.size();
    const std::string what =
        formatted("{} of {}", label.empty() ? formatted("argument {}", index + 1) : "the " + label.str(), name.text);
    arguments.push_back(index < call.parts.size() ? valueOf(call.parts[index], type, what) : row(name, type, {}));
  }

  Node* made = action(name, callNative, resultOf(word), std::move(arguments));
  made->shown = Shown::asValueWithOwnLine;
  if (function == nullptr) {
    made->site->detail = std::make_shared<const RuleWord>(word);
    made->effects.changes = made->effects.changes || !word.native.pure;
    return made;
  }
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

Node* Checker::callBuiltin(const Expression& call, const Builtin& builtin, bool isStatement) {
  const Token& name = call.token;
  if ((builtin.traits & Builtin::ofEvent) != 0 && component_ == nullptr)
    fail(name, formatted("{} is about a rule's own event, so only a rule can call it", name.text));
  Node* made = builtin.form == Form::lookup   ? lookup(call)
               : builtin.form == Form::send   ? send(call, builtin, isStatement)
               : builtin.form == Form::attach ? attach(call)
               : builtin.form == Form::spawn  ? spawn(call)
                                              : nullptr;
  std::vector<Node*> arguments;
  for (std::size_t index = 0; made == nullptr && index < call.parts.size(); ++index)
    arguments.push_back(argument(call, index, letterFor(builtin, index), index > 0 ? arguments.front() : nullptr));

  if (builtin.action == nullptr) {
    made = arguments.front();
    for (std::size_t index = 1; index < arguments.size(); ++index) {
      const bool takesMost = builtin.form == Form::most || (builtin.form == Form::clamp && index == 1);
      made = calculation(name, takesMost ? Calculation::max : Calculation::min, made, arguments[index]);
    }
  } else if (builtin.action == count && isReachable(arguments.front())) {
    made = arguments.front();
    made->site->number = readCount;
    made->type = simple(Kind::number);
  } else if (made == nullptr) {
    Node* list = arguments.empty() ? nullptr : arguments.front();
    const TypeRef type = builtin.gives == 'L'   ? list->type
                         : builtin.gives == 'i' ? known(list->type).item
                                                : typeOfLetter(builtin.gives);
    made = action(name, builtin.action, type, arguments);
    if ((builtin.traits & Builtin::selects) != 0 || builtin.action == keys) made->origin = list->origin;
    if (builtin.action == count) list->peeks = true;
  }
  made->shown = (builtin.traits & Builtin::arithmetic) != 0 ? Shown::asWritten : Shown::asValueWithOwnLine;
  made->isDice = builtin.effect == Builtin::Effect::dice;
  made->effects |= {builtin.effect == Builtin::Effect::changes, made->isDice};

  if (name.text == "stop") touches_.stops = true;
  if (name.text == "kind") made->origin = &prefabName();
  if (name.text == "chance" && arguments[0]->kind == Node::Kind::constant && arguments[0]->constant.number() > 1) {
    const double odds = arguments[0]->constant.number();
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

void Checker::fill(Filling& filling, const Expression* braces, std::vector<Node*>& arguments,
                   const std::function<Member(const Token&)>& find) {
  const auto given = [&](Symbol name) {
    return std::ranges::any_of(filling.items,
                               [&](const Filling::Item& item) { return item.member.field.name == name; });
  };
  if (braces != nullptr && braces->kind != Expression::Kind::record)
    fail(braces->token, "write the values in braces here, as in {amount: 5}");
  for (std::size_t index = 0; braces != nullptr && index < braces->parts.size(); ++index) {
    const Token& key = braces->marks[index];
    const Member member = find(key);
    if (given(member.field.name)) fail(key, formatted("{} is given twice", quote(key.text)));
    filling.items.push_back({member, arguments.size()});
    arguments.push_back(valueOf(braces->parts[index], typeOfField(member.field), key.text));
    checkWords(braces->parts[index], &member.field, true);
  }
  std::vector<Field> all = filling.type ? filling.type->fields : std::vector<Field>();
  all.insert(all.end(), filling.extras.begin(), filling.extras.end());
  // A field that follows another depends on what was given, even if it was not given itself.
  for (const Field& own : all) {
    if (!given(own.name) && !own.follows.empty()) filling.items.push_back({find({.text = own.name.str()}), {}});
  }
  std::ranges::stable_sort(filling.items, {}, [&](const Filling::Item& item) {
    return std::ranges::find(all, item.member.field.name, &Field::name) - all.begin();
  });
}

Node* Checker::send(const Expression& call, const Builtin& builtin, bool isStatement) {
  std::vector<Node*> arguments{valueOf(call.parts[0], Kind::entity, "the target")};
  const Token& keyword = literal(call.parts[1], "a keyword");
  const EventInfo* event = findKeyword(*context_.registry, reader_, keyword.text, placeOf(keyword));
  if (event == nullptr && context_.complete)
    reader_.report().warning(placeOf(keyword),
                             formatted("nothing handles or declares the keyword {}", quote(keyword.text)));
  Filling filling =
      event != nullptr ? Filling{event->payload, {}, event->keyword, event->extras} : Filling{.keyword = keyword.text};
  fill(filling, call.parts.size() == 3 ? &call.parts[2] : nullptr, arguments,
       [&](const Token& key) { return eventMember(event, keyword.text, key); });
  const bool gives = builtin.gives != '-' && !isStatement;
  Node* made =
      action(call.token, builtin.action, gives ? resultTypeOf(event) : simple(Kind::nothing), std::move(arguments));
  made->site->type = made->type;
  made->site->detail = std::make_shared<const Filling>(std::move(filling));
  return made;
}

Node* Checker::attach(const Expression& call) {
  std::vector<Node*> arguments{valueOf(call.parts[0], Kind::entity, "the target")};
  Filling filling{withoutRules(*component(literal(call.parts[1], "a component")))};
  const bool hasValues =
      call.parts.size() == 4 || (call.parts.size() == 3 && call.parts[2].kind == Expression::Kind::record);
  fill(filling, hasValues ? &call.parts[2] : nullptr, arguments,
       [&](const Token& key) { return field(*filling.type, key, Member::Of::payload); });
  const bool isTimed = call.parts.size() == (hasValues ? 4 : 3);
  if (isTimed) arguments.push_back(valueOf(call.parts.back(), Kind::number, "the duration"));
  if (context_.lints != nullptr)
    context_.lints->attached(filling.type->name, placeOf(call.parts[1].token), arguments.front()->path == "world",
                             isTimed);
  Node* made = action(call.token, attachComponent, simple(Kind::nothing), std::move(arguments));
  made->site->number = isTimed ? 1 : 0;
  made->site->detail = std::make_shared<const Filling>(std::move(filling));
  return made;
}

Node* Checker::spawn(const Expression& call) {
  const Expression& name = call.parts[0];
  const bool isSpeltOut = name.kind == Expression::Kind::leaf && name.token.kind == Token::Kind::text;
  std::vector<Node*> arguments{isSpeltOut ? constant(Kind::text, Cell::of(prefab(name.token)))
                                          : valueOf(name, Kind::text, "a prefab's name")};
  if (!isSpeltOut) checkWords(name, &prefabName(), true);
  std::vector<Filling> fillings;
  if (call.parts.size() > 1 && call.parts[1].kind != Expression::Kind::record)
    fail(call.parts[1].token, "write the edits in braces here, as in {Life: {max: 5}}");
  for (std::size_t index = 0; call.parts.size() > 1 && index < call.parts[1].parts.size(); ++index) {
    const Token& key = call.parts[1].marks[index];
    const TypePtr type = withoutRules(*component(key));
    if (std::ranges::any_of(fillings, [&](const Filling& other) { return other.type->name == type->name; }))
      fail(key, formatted("{} is given twice", quote(key.text)));
    fill(fillings.emplace_back(Filling{type}), &call.parts[1].parts[index], arguments,
         [&](const Token& own) { return field(*type, own, Member::Of::payload); });
  }
  Node* made = action(call.token, spawnPrefab, simple(Kind::entity), std::move(arguments));
  made->site->detail = std::make_shared<const std::vector<Filling>>(std::move(fillings));
  return made;
}

}  // namespace rondel::detail::lang
