// Lists, maps, records and optionals: making them, and reaching into them.

#include <algorithm>
#include <map>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "rules/compile/checker.hpp"
#include "rules/vm/convert.hpp"
#include "rules/vm/lists.hpp"
#include "rules/vm/text.hpp"

namespace rondel::detail::lang {

namespace {

using Shown = Node::Shown;

constexpr int deepestList = 64;

TypeRef listOfItems(const TypeRef& item, const Token& token) {
  int depth = 0;
  for (const Type* inner = &known(item); inner->item; inner = &known(inner->item)) ++depth;
  if (depth >= deepestList)
    throw Mistake{token.offset, formatted("lists are nested past the limit of {} levels", deepestList)};
  return listOf(item);
}

TypeRef itemHint(const TypeRef& hint) {
  return hint && known(hint).kind == Type::Kind::list ? known(hint).item : nullptr;
}

const FieldType& unshared(const FieldType& type) { return type.shared ? unshared(*type.code.opened) : type; }

/// Makes a field's way go on to an item.
void hopInto(Node& field) {
  Member& member = *field.member;
  member.hops.push_back({member.type});
  member.type = member.type->item;
  member.limit.reset();
  member.limited.reset();
  field.site->type = field.type = TypeRef(known(field.type).item);
}

/// A name with its items and columns is explained as one.
void showAsOne(Node& whole, Node& base, bool hasIndex) {
  const bool isName = base.isItem || base.kind <= Node::Kind::field;
  const bool hasOwnLine = hasIndex || (isName && base.shown == Shown::asValueWithOwnLine);
  if (isName) base.shown = Shown::asWritten;
  whole.shown = hasOwnLine ? Shown::asValueWithOwnLine : Shown::asValue;
  whole.isItem = true;
  whole.origin = base.origin;
  base.peeks = true;
}

}  // namespace

Node* Checker::row(const Token& token, TypeRef type, std::vector<Node*> items) {
  const auto isSpeltOut = [](const Node* item) { return item->kind == Node::Kind::constant; };
  if (!std::ranges::all_of(items, isSpeltOut)) return action(token, makeRow, std::move(type), std::move(items));
  Node* made = node(Node::Kind::constant, std::move(type));
  made->constant = program_->constants.row(items.size());
  std::ranges::transform(items, made->constant.items().begin(), &Node::constant);
  return made;
}

Node* Checker::list(const Expression& list, const TypeRef& hint) {
  const TypeRef wanted = itemHint(hint);
  TypeRef type = wanted && known(wanted).kind == Kind::optional ? wanted : nullptr;
  std::vector<Node*> items;
  for (const Expression& part : list.parts) {
    items.push_back(type ? valueOf(part, type, "this item, like the first,") : value(part, wanted));
    type = items.back()->type;
  }
  return row(list.token, listOfItems(type ? type : holding(Kind::unknown, {}), list.token), std::move(items));
}

Node* Checker::braces(const Expression& braces, const TypeRef& hint) {
  if (!hint || (known(hint).kind != Kind::map && known(hint).described == nullptr))
    fail(braces.token,
         "values in braces are only for dispatch, queue, attach and spawn, and for a map or a struct to assign");
  const Type& type = known(hint);
  std::map<Symbol, Node*> given;
  for (std::size_t index = 0; index < braces.parts.size(); ++index) {
    const Token& key = braces.marks[index];
    const Member own =
        type.described != nullptr ? field(*type.described, key, Member::Of::own) : Member{.field = {{}, key.text}};
    if (type.described == nullptr) mentionText(key);
    Node* item = valueOf(braces.parts[index], type.described != nullptr ? typeOfField(own.field) : type.item, key.text);
    checkWords(braces.parts[index], &own.field, true);
    if (!given.emplace(own.field.name, item).second) fail(key, formatted("{} is given twice", quote(key.text)));
  }
  std::vector<Node*> items;
  if (type.described == nullptr) {
    for (const auto& entry : given) items.push_back(constant(Kind::text, Cell::of(entry.first)));
    for (const auto& entry : given) items.push_back(entry.second);
    return row(braces.token, hint, std::move(items));
  }
  for (const Field& own : type.described->fields) {
    const auto found = given.find(given.contains(own.name) ? own.name : own.follows);
    if (found != given.end() && found->first != own.name &&
        (found->second->effects.changes || found->second->effects.rolls))
      fail(braces.token,
           formatted("{} follows {}, which would be worked out twice: use a let", own.name.view(), own.follows.view()));
    Node* item = found != given.end() ? found->second : node(Node::Kind::constant, type.columns[items.size()].type);
    if (found == given.end()) item->constant = fromValue(own.initial, known(item->type), program_->constants);
    items.push_back(item);
  }
  return row(braces.token, hint, std::move(items));
}

Node* Checker::source(const Expression& expression) {
  Node* items = value(expression);
  const Kind kind = known(items->type).kind;
  if (kind != Kind::list) {
    const char* advice = kind == Kind::map ? ": write keys(map)" : kind == Kind::number ? ": write range(count)" : "";
    fail(expression.token, formatted("\"for\" goes over a list, not {}{}", nameOf(items->type), advice));
  }
  return items;
}

Node* Checker::comprehension(const Expression& expression, const TypeRef& hint) {
  Node* items = source(expression.parts[1]);
  requireOwnName(expression.marks.front(), "\"for\"");
  Site* site = siteAt(placeOf(expression.token));
  site->loop = site;
  site->step = nextTurn;
  loops_.push_back({site});
  Local& each = declare(expression.marks.front(), known(items->type).item);
  each.origin = namedChoicesOf(items);
  const std::size_t costBefore = cost_;

  const bool filters = expression.marks.size() > 1;
  std::vector<Node*> parts{
      items,
      filters ? valueOf(expression.parts[2], Kind::flag, "what follows \"if\"") : constant(Kind::flag, Cell::of(true)),
      value(expression.parts.front(), itemHint(hint))};
  Type keys{Kind::record};
  for (const Expression& written : std::span(expression.parts).subspan(filters ? 3 : 2)) {
    const TypeRef& type = parts.emplace_back(value(written))->type;
    if (known(type).kind != Kind::text && known(type).kind != Kind::flag && !unify(type, simple(Kind::number)))
      fail(written.token, formatted("\"by\" sorts by numbers, text or flags, not by {}", nameOf(type)));
    keys.columns.push_back({{}, type});
  }
  site->number = cost_ - costBefore + 1;
  site->type = std::make_shared<const Type>(std::move(keys));
  scope_.pop_back();
  loops_.pop_back();

  Node* made = node(Node::Kind::comprehension, listOfItems(parts[2]->type, expression.token), parts);
  made->site = site;
  made->local = &each;
  made->origin = namedChoicesOf(parts[2]);
  made->shown = Shown::asValueWithOwnLine;
  return made;
}

bool Checker::isReachable(const Node* container) {
  if (container->kind != Node::Kind::field || container->member->of == Member::Of::extra ||
      container->site->number != readValue)
    return false;
  const FieldType& type = unshared(*container->member->type);
  return type.kind == FieldType::Kind::record || type.code.item != nullptr;
}

Node* Checker::keyFor(const Token& token, const Node* container, Node* key) {
  if (!known(container->type).hasWholeKeys || known(key->type).kind != Kind::number) return key;
  if (key->kind != Node::Kind::constant || key->shown != Shown::asWritten)
    return action(token, keyOfNumber, simple(Kind::text), {key});
  try {
    return constant(Kind::text, Cell::of(Symbol(wholeKey(key->constant.number()))));
  } catch (const Fault& fault) {
    fail(token, fault.what());
  }
}

Node* Checker::item(const Token& token, Node* container, Node* index) {
  index = keyFor(token, container, index);
  const Type& type = known(container->type);
  if (type.kind == Kind::record && index->kind == Node::Kind::constant && known(index->type).kind == Kind::text)
    return column({Token::Kind::name, token.offset, index->constant.text().str()}, container);
  if (type.kind == Kind::record)
    fail(token, formatted("this is a record, whose columns differ in type, so write a column's name after a dot{}",
                          type.conflict));
  if (type.kind != Kind::list && type.kind != Kind::map)
    fail(token, formatted("only a list or a map has items, and this is {}", nameOf(container->type)));
  require(index, simple(type.kind == Kind::list ? Kind::number : Kind::text), token,
          type.kind == Kind::list ? "an index" : "a key");

  const bool hasIndex = index->kind != Node::Kind::constant;
  if (isReachable(container)) {
    hopInto(*container);
    container->parts.push_back(index);
    container->effects |= index->effects;
    if (hasIndex) container->shown = Shown::asValueWithOwnLine;
    return container;
  }
  Node* made = action(token, itemOf, type.item, {container, index});
  showAsOne(*made, *container, hasIndex);
  return made;
}

Node* Checker::column(const Token& name, Node* record) {
  const Type& type = known(record->type);
  Names names;
  for (const Type::Column& one : type.columns) names.add(one.name.view());
  const NameScope scope = type.described != nullptr ? NameScope{NameKind::field, type.described->name}
                          : !type.keyword.empty()   ? NameScope{NameKind::value, type.keyword}
                                                    : NameScope{NameKind::key};
  const std::size_t index =
      match(name, names, scope, names.find(name.text) ? "" : formatted("this is {} with no", nameOf(record->type)));
  if (!isReachable(record)) {
    Node* made = action(name, columnOf, type.columns[index].type, {record});
    made->site->number = index;
    showAsOne(*made, *record, false);
    made->origin = type.described != nullptr ? &type.described->fields[index] : nullptr;
    return made;
  }
  Member& way = *record->member;
  const Member last = memberOf(*type.described, type.described->fields[index], way.of);
  if (way.type->shared) way.hops.push_back({way.type});
  (way.hops.empty() ? way.offset : way.hops.back().offset) += last.offset;
  way.field = last.field;
  way.type = last.type;
  way.limit = last.limit;
  way.limited = last.limited;
  record->site->type = record->type = TypeRef(type.columns[index].type);
  return record;
}

Node* Checker::opened(const Token& token, Node* value) {
  if (known(value->type).kind != Kind::optional) return value;
  if (isReachable(value)) {
    hopInto(*value);
    return value;
  }
  Node* made = action(token, columnOf, known(value->type).item, {value});
  made->span = value->span;
  showAsOne(*made, *value, false);
  return made;
}

}  // namespace rondel::detail::lang
