#include <algorithm>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/layout.hpp>

#include "format.hpp"
#include "rules/compile/checker.hpp"
#include "text/unicode.hpp"
#include "values/value_reader.hpp"

namespace rondel::detail::lang {

namespace {

using Of = Member::Of;
using Syntax = Expression::Kind;

}  // namespace

Member memberOf(const TypeInfo& type, const Field& field, Of of) {
  const bool isLimit = std::ranges::count(type.fields, field.name, &Field::atMost) != 0;
  return {of,
          type.name,
          type.layout,
          field.offset,
          {},
          field,
          field.type,
          field.atMost.empty() ? nullptr : std::make_shared<const Field>(type.field(field.atMost)),
          isLimit ? withoutRules(type) : nullptr};
}

TypeRef resultTypeOf(const EventInfo* event) {
  Type result{.kind = Type::Kind::record, .keyword = event != nullptr ? event->keyword : Symbol()};
  const Names names = valueNames(event);
  for (const std::string_view name : names.all())
    result.columns.push_back({name, typeOfField(*event->findValue(name))});
  result.columns.push_back({"stopped", simple(Type::Kind::flag)});
  result.columns.push_back({"stoppedBy", simple(Type::Kind::text)});
  return std::make_shared<const Type>(std::move(result));
}

std::size_t Checker::match(const Token& token, const Names& names, NameScope scope, std::string_view unknown,
                           bool mayBeElsewhere) const {
  if (const auto exact = names.find(token.text)) {
    mention(scope, token);
    return *exact;
  }
  if (const auto loose = reader_.lookUp(token.text, placeOf(token), names, scope)) return *loose;
  if (mayBeElsewhere && !context_.complete) fail(token, "");
  failUnknown(token, formatted("{} {}{}", unknown, quote(token.text), reader_.hint(token.text, names, scope)));
}

TypePtr Checker::component(const Token& token) const {
  if (TypePtr exact = context_.registry->findComponent(token.text)) {
    mention({NameKind::component}, token);
    return exact;
  }
  Names names;
  for (const TypePtr& type : context_.registry->components()) names.add(type->name.view());
  return context_.registry->components()[match(token, names, {NameKind::component}, "unknown component", true)];
}

Member Checker::field(const TypeInfo& type, const Token& token, Of of) const {
  const NameScope scope{NameKind::field, type.name};
  if (const Field* exact = type.findField(token.text)) {
    mention(scope, token);
    return memberOf(type, *exact, of);
  }
  Names names;
  for (const Field& own : type.fields) names.add(own.name.view());
  return memberOf(type, type.fields[match(token, names, scope, formatted("{} has no field", type.name.view()))], of);
}

Member Checker::eventMember(const EventInfo* event, std::string_view keyword, const Token& token) const {
  const Names names = valueNames(event);
  if (names.all().empty() && context_.complete)
    failUnknown(token,
                formatted("{} has no values: declare {} under \"events\", or if the keyword has a C++ payload, call "
                          "registry.addEvent with it",
                          quote(keyword), quote(token.text)));
  const std::string_view name =
      names.all()[match(token, names, scopeOfValues(event), formatted("{} declares no value", quote(keyword)), true)];
  if (const Field* own = event->payload ? event->payload->findField(name) : nullptr)
    return memberOf(*event->payload, *own, Of::payload);
  return {.of = Of::extra, .field = *event->findValue(name), .type = event->findValue(name)->type};
}

Node* Checker::member(const Token& token, Member member, Node* object, std::string path) {
  Node* made = action(token, readMember, typeOfField(member.field), {object});
  made->kind = Node::Kind::field;
  made->site->detail = made->member = std::make_shared<Member>(std::move(member));
  made->site->type = made->type;
  made->origin = &made->member->field;
  made->shown = Node::Shown::asValue;
  made->path = std::move(path);
  touches_.reads.emplace_back(made->path);
  return made;
}

Node* Checker::eventValue(const Token& token) {
  Member value = eventMember(context_.registry->findEvent(keyword_), keyword_.view(), token);
  std::string path = "event." + value.field.name.str();
  return member(token, std::move(value), read(*given_[payloadCell]), std::move(path));
}

Node* Checker::self() {
  Node* made = read(*given_[routine_.isRule ? selfCell : 0]);
  made->path = "self";
  return made;
}

Node* Checker::findLaterWord(const Token& token) {
  if (component_ == nullptr || (token.text != "parent" && token.text != "subject")) return nullptr;
  Node* made = token.text == "parent" ? action(token, parentOf, simple(Kind::entity), {self()})
               : routine_.isRule      ? action(token, eventSubject, simple(Kind::entity), {})
                                      : read(*given_[1]);
  made->path = token.text;
  made->shown = Node::Shown::asValue;
  return made;
}

Node* Checker::findName(const Token& token) {
  const std::string& word = token.text;
  const auto named = [&](Node* made, Node::Shown shown) {
    made->path = word;
    made->shown = shown;
    return made;
  };
  if (word == "true" || word == "false") return constant(Kind::flag, Cell::of(word == "true"));
  if (word == "null") return constant(Kind::entity, {});
  if (word == "world" || word == "time") {
    Node* made = word == "world" ? named(constant(Kind::entity, Cell::of(Handle{0, 1})), Node::Shown::asWritten)
                                 : named(action(token, worldTime, simple(Kind::number), {}), Node::Shown::asValue);
    made->effects.looksAround = effects_.looksAround = true;
    return made;
  }
  if (word == "self" && component_ != nullptr) return self();

  for (auto local = scope_.rbegin(); local != scope_.rend(); ++local) {
    if ((*local)->name != word) continue;
    mention((*local)->scope, token);
    if (!(*local)->type) fail(token, "");
    return named(read(**local), Node::Shown::asValue);
  }
  if (const Field* own = component_ != nullptr ? component_->findField(word) : nullptr) {
    mention({NameKind::field, component_->name}, token);
    // A modifier locates its own component as it would any other, as that is where a read is noted.
    return member(token, memberOf(*component_, *own, routine_.isRule ? Of::own : Of::entity),
                  routine_.isRule ? read(*given_[ownCell]) : self(),
                  formatted("self.{}.{}", component_->name.view(), word));
  }
  const auto binds = [&](const Names* names) { return names->find(word).has_value(); };
  if (word == "event" ? lastEvent_ != nullptr : std::ranges::any_of(scenarioNames_, binds)) {
    if (word != "event") mention(inFileOf(place_, NameKind::entity), token);
    auto used = std::ranges::find(given_, word, &Local::name);
    if (used == given_.end())
      used =
          given_.insert(used, &locals_.emplace_back(Local{word, word == "event" ? lastEvent_ : simple(Kind::entity)}));
    return read(**used);
  }
  return findConstant(token);
}

/// A scenario's parameter, a table, or the list of some named choices.
Node* Checker::findConstant(const Token& token) {
  std::shared_ptr<const Table> table;
  const RuleWord* word = findRuleWord(*context_.registry, RuleWord::Kind::table, token.text);
  if (word == nullptr) word = findRuleWord(*context_.registry, RuleWord::Kind::choices, token.text);
  if (!scenarioNames_.empty() && context_.parameters->contains(token.text)) {
    table = context_.parameters->at(token.text);
    mention(inFileOf(place_, NameKind::parameter), token);
  } else if (word != nullptr) {
    table = std::static_pointer_cast<const Table>(word->compiled);
    mention({word->kind == RuleWord::Kind::table ? NameKind::table : NameKind::choices}, token);
  }
  if (!table) return nullptr;
  if (!table->type) fail(token, "");
  program_->tables.push_back(table);
  Node* made = node(Node::Kind::constant, table->type);
  made->constant = table->value;
  made->path = token.text;
  if (known(table->type).kind <= Kind::text) made->shown = Node::Shown::asValue;
  if (!table->words.choices.empty()) made->origin = &table->words;
  return made;
}

/// For a word that means something in other code, and not here.
void Checker::refuseMisplacedWord(const Token& token) const {
  const std::string& word = token.text;
  if (context_.parameters->contains(word))
    fail(token, formatted("only steps and measures see the parameter {}: for a rule, make it a table", quote(word)));
  if (word == "event" && modifier_ != nullptr)
    fail(token, "a modifier has no event: it holds for as long as its component");
  if ((word == "parent" || word == "subject") && component_ == nullptr)
    fail(token, formatted("only a rule or a modifier has {}{}", quote(word),
                          word == "parent" ? ": write parentOf(entity)" : ""));
  if (isFormula_ && modifier_ == nullptr && word == "self")
    fail(token, "a formula sees only the base, its terms and the tables");
  if (word == "event" && component_ != nullptr) fail(token, "say which of the event's values, as in event.amount");
  if (word == "event" && !scenarioNames_.empty())
    fail(token, "\"event\" is the last dispatch step's, and there has been none");
  if (word == "event" || word == "self") {
    fail(token, !scenarioNames_.empty()
                    ? "a step has no self: name an entity that an earlier step has bound with \"as\""
                    : formatted("a function has no {}: give it what it needs as a parameter", word));
  }
}

void Checker::failUnknownName(const Token& token, const Names& names) const {
  const std::string& word = token.text;
  if (reader_.report().isExcused(word)) fail(token, "");
  refuseMisplacedWord(token);
  if (context_.registry->findComponent(word))
    fail(token, formatted("{} is a component: say whose, as in {}.{}", quote(word),
                          component_ != nullptr ? "self" : "entity", word));
  const EventInfo* event = component_ != nullptr ? context_.registry->findEvent(keyword_) : nullptr;
  if (event != nullptr && event->findValue(word) != nullptr)
    fail(token, formatted("unknown name {}; did you mean event.{}?", quote(word), word));
  if (context_.registry->hasFunction(word) || std::ranges::count(builtins(), word, &Builtin::name) != 0)
    fail(token, formatted("unknown name {}: to call that function, write {}(...)", quote(word), word));
  for (const RuleWord& other : ruleWords(*context_.registry)) {
    if (other.kind == RuleWord::Kind::choices && std::ranges::count(other.definition.items(), Value(word)) != 0)
      fail(token, formatted("unknown name {}: for that word of {}, write '{}'", quote(word), other.name.view(), word));
  }
  fail(token,
       context_.complete ? formatted("unknown name {}{}", quote(word), reader_.report().hint(word, names.all())) : "");
}

Names Checker::visibleNames() const {
  Names names(std::span<const std::string_view>{reservedWords}.first(7));
  const auto add = [&](std::string_view name) {
    if (!names.find(name)) names.add(name);
  };
  for (const Local* local : scope_) add(local->name);
  for (const Field& own : component_ != nullptr ? std::span<const Field>(component_->fields) : std::span<const Field>())
    add(own.name.view());
  for (const Names* bound : scenarioNames_) {
    for (const std::string_view one : bound->all()) add(one);
  }
  for (const RuleWord& word : ruleWords(*context_.registry)) {
    if (word.kind == RuleWord::Kind::table || word.kind == RuleWord::Kind::choices) add(word.name.view());
  }
  for (const auto& parameter : *context_.parameters) {
    if (!scenarioNames_.empty()) add(parameter.first);
  }
  return names;
}

Node* Checker::name(const Token& token) {
  if (token.kind == Token::Kind::number) return constant(Kind::number, Cell::of(token.number));
  if (token.kind == Token::Kind::text) {
    mentionText(token);
    return constant(Kind::text, Cell::of(Symbol(token.text)));
  }
  if (Node* found = findName(token)) return found;
  offerValues(token);

  Names names = visibleNames();
  const EventInfo* event = component_ != nullptr ? context_.registry->findEvent(keyword_) : nullptr;
  const bool meansOther =
      context_.registry->findComponent(token.text) || (event != nullptr && event->findValue(token.text) != nullptr);
  if (Node* found = names.findLoosely(token.text) ? nullptr : findLaterWord(token)) return found;
  for (const std::string_view word : {"parent", "subject"}) {
    if (component_ != nullptr && !names.find(word)) names.add(word);
  }
  const auto loose = meansOther ? std::nullopt : reader_.lookUp(token.text, placeOf(token), names);
  const Token meant{Token::Kind::name, token.offset, loose ? std::string(names.all()[*loose]) : token.text, 0,
                    token.end};
  if (Node* found = findName(meant)) return found;
  if (Node* found = findLaterWord(meant)) return found;
  failUnknownName(meant, names);
}

void Checker::refuseBareField(const Node& entity, const Token& name) const {
  const std::string_view owner = std::string_view(*source_).substr(
      entity.span.begin, std::min<std::size_t>(entity.span.end - entity.span.begin, 41));
  std::vector<std::string> ways;
  for (const TypePtr& type : context_.registry->components()) {
    if (folded(type->name.view()) == folded(name.text)) return;
    if (type->findField(name.text) != nullptr && ways.size() < 4)
      ways.push_back(formatted("{}.{}.{}", owner.size() > 40 ? "entity" : owner, type->name.view(), name.text));
  }
  if (!ways.empty())
    fail(name, formatted("{} is a field, and its component goes before it: write {}", quote(name.text),
                         joined(ways, " or ")));
}

Node* Checker::componentField(Node* entity, std::span<const Token> names) {
  if (!unify(entity->type, simple(Kind::entity))) {
    const bool isList = known(entity->type).kind == Kind::list;
    fail(names.front(),
         formatted("what stands before this dot must be an entity, a record or a map, not {}{}", nameOf(entity->type),
                   isList ? ": write count(list), list[0] or [x.Life.health for x in list]" : ""));
  }
  if (!context_.registry->findComponent(names.front().text)) refuseBareField(*entity, names.front());
  const TypePtr type = component(names.front());
  if (names.size() == 1 || names[1].kind != Token::Kind::name)
    fail(names.front(), formatted("go on with a field of {0}, or ask has(entity, '{0}')", type->name.view()));
  if (routine_.isRule && entity->path == "self" && std::ranges::count(routine_.siblings, type->layout) == 0)
    routine_.siblings.push_back(type->layout);
  if (entity->path == "world" && context_.lints != nullptr)
    context_.lints->usedOnWorld(type->name, placeOf(names.front()));
  if (component_ != nullptr && entity->path == "self" && context_.lints != nullptr)
    context_.lints->missing.usesSibling(component_->name, type->name, placeOf(names.front()));
  Member own = field(*type, names[1], Of::entity);
  const bool hasName = !entity->path.empty() && entity->path.size() < 200;
  std::string path = formatted("{}.{}.{}", hasName ? entity->path : "...", type->name.view(), own.field.name.view());
  return member(names[1], std::move(own), entity, std::move(path));
}

Node* Checker::checkedKey(const Token& token, Node* container, const Node* key) {
  if (known(container->type).kind != Kind::map || key->kind != Node::Kind::constant ||
      known(key->type).kind != Kind::text)
    return container;
  offerKeys(*container, key->constant.text().view());
  if (container->kind != Node::Kind::constant) return container;
  std::vector<std::string_view> keys;
  for (const Cell one : container->constant.keys()) keys.push_back(one.text().view());
  if (std::ranges::count(keys, key->constant.text().view()) == 0)
    lint(token, formatted("this table has no key {}{}", quote(key->constant.text().view()),
                          reader_.report().hint(key->constant.text().view(), keys)));
  return container;
}

Node* Checker::path(const Expression& path) {
  const Expression& head = path.parts.front();
  std::span<const Token> marks = path.marks;
  const bool ofEvent = routine_.isRule && head.kind == Syntax::leaf && head.token.kind == Token::Kind::name &&
                       head.token.text == "event" && marks.front().kind == Token::Kind::name;
  Node* current = ofEvent ? eventValue(marks.front()) : anyValue(head);
  if (ofEvent) current->span = {path.begin, marks.front().end};
  const Expression* index = &head;
  for (marks = marks.subspan(ofEvent ? 1 : 0); !marks.empty(); marks = marks.subspan(1)) {
    const Token& mark = marks.front();
    current = opened(mark, current);
    const Kind kind = known(current->type).kind;
    if (mark.kind != Token::Kind::name) {
      Node* key = keyFor(mark, current, value(*++index));
      if (kind == Kind::map) checkWords(*index, current->origin, false);
      current = item(mark, checkedKey(mark, current, key), key);
    } else if (kind == Kind::record) {
      current = column(mark, current);
    } else if (kind == Kind::map) {
      Node* key = name({Token::Kind::text, mark.offset, mark.text});
      current = item(mark, checkedKey(mark, current, key), key);
    } else {
      current = componentField(current, marks);
      marks = marks.subspan(1);
    }
    current->span = {path.begin, marks.front().end};
  }
  return current;
}

}  // namespace rondel::detail::lang
