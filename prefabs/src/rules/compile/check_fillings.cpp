// The calls whose braces fill a payload or a component: `dispatch`, `queue`, `attach` and `spawn`.

#include <algorithm>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/layout.hpp>

#include "format.hpp"
#include "rules/compile/checker.hpp"

namespace rondel::detail::lang {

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
  filling.hasLimits = std::ranges::any_of(all, [](const Field& own) { return !own.atMost.empty(); });
  all.insert(all.end(), filling.extras.begin(), filling.extras.end());
  // A field that follows another depends on what was given, even if it was not given itself.
  for (const Field& own : all) {
    if (own.required && !given(own.name) && filling.lacks.empty()) filling.lacks = own.name;
    if (!given(own.name) && !own.follows.empty()) filling.items.push_back({find({.text = own.name.str()}), {}});
  }
  std::ranges::stable_sort(filling.items, {}, [&](const Filling::Item& item) {
    return std::ranges::find(all, item.member.field.name, &Field::name) - all.begin();
  });
}

void Checker::requireGiven(const Filling& filling, const Token& name) {
  if (!filling.lacks.empty())
    fail(name,
         formatted("{0}.{1} is required: give it in braces, as in {{{1}: ...}}", name.text, filling.lacks.view()));
}

Node* Checker::send(const Expression& call, const Builtin& builtin, bool isStatement) {
  std::vector<Node*> arguments{valueOf(call.parts[0], Kind::entity, "the target")};
  const Token& keyword = literal(call.parts[1], "a keyword");
  const EventInfo* event = findKeyword(*context_.registry, reader_, keyword.text, placeOf(keyword));
  if (event == nullptr && context_.complete && !reader_.report().isExcused(keyword.text))
    reader_.report().warning(placeOf(keyword),
                             formatted("nothing handles or declares the keyword {}", quote(keyword.text)));
  Filling filling =
      event != nullptr ? Filling{event->payload, {}, event->keyword, event->extras} : Filling{.keyword = keyword.text};
  fill(filling, call.parts.size() == 3 ? &call.parts[2] : nullptr, arguments,
       [&](const Token& key) { return eventMember(event, keyword.text, key); });
  requireGiven(filling, keyword);
  const bool gives = builtin.gives != '-' && !isStatement;
  Node* made =
      action(call.token, builtin.action, gives ? resultTypeOf(event) : simple(Kind::nothing), std::move(arguments));
  made->site->type = made->type;
  made->site->detail = std::make_shared<const Filling>(std::move(filling));
  return made;
}

Node* Checker::attach(const Expression& call) {
  std::vector<Node*> arguments{valueOf(call.parts[0], Kind::entity, "the target")};
  const TypePtr type = component(literal(call.parts[1], "a component"));
  if (const std::string fault = replacedNeed(*context_.registry, *type); !fault.empty())
    fail(call.parts[1].token, fault);
  Filling filling{withoutRules(*type)};
  const bool hasValues =
      call.parts.size() == 4 || (call.parts.size() == 3 && call.parts[2].kind == Expression::Kind::record);
  fill(filling, hasValues ? &call.parts[2] : nullptr, arguments,
       [&](const Token& key) { return field(*filling.type, key, Member::Of::payload); });
  requireGiven(filling, call.parts[1].token);
  const bool isTimed = call.parts.size() == (hasValues ? 4 : 3);
  if (isTimed) arguments.push_back(valueOf(call.parts.back(), Kind::number, "the duration"));
  if (context_.lints != nullptr) context_.lints->attached(filling.type->name, arguments.front()->path == "world");
  Node* made = action(call.token, attachComponent, simple(Kind::nothing), std::move(arguments));
  made->site->number = isTimed ? 1 : 0;
  made->site->detail = std::make_shared<const Filling>(std::move(filling));
  return made;
}

std::vector<Filling> Checker::edits(const Expression& braces, std::vector<Node*>& arguments) {
  if (braces.kind != Expression::Kind::record)
    fail(braces.token, "write the edits in braces here, as in {Life: {max: 5}}");
  std::vector<Filling> fillings;
  for (std::size_t index = 0; index < braces.parts.size(); ++index) {
    const Token& key = braces.marks[index];
    const TypePtr type = withoutRules(*component(key));
    if (std::ranges::any_of(fillings, [&](const Filling& other) { return other.type->name == type->name; }))
      fail(key, formatted("{} is given twice", quote(key.text)));
    if (context_.lints != nullptr) context_.lints->missing.addedInPlay(type->name);
    fill(fillings.emplace_back(Filling{type}), &braces.parts[index], arguments,
         [&](const Token& own) { return field(*type, own, Member::Of::payload); });
  }
  return fillings;
}

Node* Checker::spawn(const Expression& call) {
  std::vector<Node*> arguments{prefabArgument(call.parts[0])};
  const bool hasEdits =
      call.parts.size() == 3 || (call.parts.size() == 2 && call.parts[1].kind == Expression::Kind::record);
  std::vector<Filling> fillings = hasEdits ? edits(call.parts[1], arguments) : std::vector<Filling>();
  const bool hasParent = call.parts.size() == (hasEdits ? 3 : 2);
  if (hasParent)
    arguments.push_back(valueOf(call.parts.back(), Kind::entity, "what is not edits in braces, and so the parent,"));
  Node* made = action(call.token, spawnPrefab, simple(Kind::entity), std::move(arguments));
  made->site->number = hasParent ? 1 : 0;
  made->site->detail = std::make_shared<const std::vector<Filling>>(std::move(fillings));
  return made;
}

}  // namespace rondel::detail::lang
