
#include <algorithm>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "rules/compile/checker.hpp"
#include "rules/compile/layout.hpp"
#include "values/value_reader.hpp"

namespace rondel::detail {
namespace {

using Of = RuleMember::Of;

/// Whether instructions can read it where it lies.
bool isNative(const Field& field) {
  using Kind = FieldType::Kind;
  const Kind kind = field.type->kind;
  return !field.type->shared &&
         (kind == Kind::float64 || kind == Kind::boolean || kind == Kind::symbol || kind == Kind::entity);
}

RuleMember memberOf(const TypeInfo& type, const Field& field, Of of) {
  const bool isLimit = std::ranges::count(type.fields, field.name, &Field::atMost) != 0;
  return {of,        field,       field.atMost.empty() ? std::nullopt : std::optional(type.field(field.atMost)),
          type.name, type.layout, isLimit ? withoutRules(type) : nullptr};
}

}  // namespace

std::size_t Checker::match(const Token& token, const Names& names, std::string_view unknown,
                           bool mayBeElsewhere) const {
  if (const auto exact = names.find(token.text)) return *exact;
  if (const auto loose = reader_.lookUp(token.text, text_.placeInText(token.offset), names)) return *loose;
  if (mayBeElsewhere && !context_.complete) fail(token, "");
  fail(token, formatted("{} {}{}", unknown, quote(token.text), reader_.report().hint(token.text, names.all())));
}

TypePtr Checker::component(const Token& token) const {
  if (TypePtr exact = context_.registry->findComponent(token.text)) return exact;
  Names names;
  for (const TypePtr& type : context_.registry->components()) names.add(type->name.view());
  return context_.registry->components()[match(token, names, "unknown component", true)];
}

RuleMember Checker::field(const TypeInfo& type, const Token& token, Of of) const {
  Names names;
  for (const Field& known : type.fields) names.add(known.name.view());
  return memberOf(type, type.fields[match(token, names, formatted("{} has no field", type.name.view()))], of);
}

RuleMember Checker::eventMember(const EventInfo* event, std::string_view keyword, const Token& token) const {
  const Names names = valueNames(event);
  if (names.all().empty() && context_.complete)
    fail(token, formatted("{} has no values: declare {} under \"events\", or if the keyword has a C++ payload, call "
                          "registry.addEvent with it",
                          quote(keyword), quote(token.text)));
  const std::string_view name =
      names.all()[match(token, names, formatted("{} declares no value", quote(keyword)), true)];
  const Field* own = event->payload ? event->payload->findField(name) : nullptr;
  return own != nullptr ? memberOf(*event->payload, *own, Of::payload) : RuleMember{Of::extra, *event->findValue(name)};
}

Checker::Reference Checker::eventValue(const Token& token) {
  const RuleMember member =
      eventMember(context_.registry->findEvent(handler_->keyword), handler_->keyword.view(), token);
  return {{typeOf(member.field, token)}, member, {}, true, "event." + member.field.name.str()};
}

Checker::Reference Checker::name(const Token& token) {
  if (token.kind == Token::Kind::number) return {{Type::number, constant(token.number)}};
  if (token.kind == Token::Kind::text) return {{Type::text, constant(Symbol(token.text))}};
  const std::string& word = token.text;
  if (word == "true" || word == "false") return {{Type::flag, constant(word == "true")}};
  if (word == "null" || word == "world")
    return {.value = {Type::entity, constant(word == "null" ? Handle{} : Handle{0, 1})}, .path = word};
  if (word == "self") return {.value = compute(token, Type::entity, Opcode::self), .path = word};
  if (word == "time") return {compute(token, Type::number, Opcode::time)};
  if (word == "event") fail(token, "say which of the event's values, as in event.amount");

  for (auto local = locals_.rbegin(); local != locals_.rend(); ++local) {
    if (local->name != word) continue;
    if (!local->value) fail(token, "");
    return {.value = *local->value, .assignable = true, .path = word};
  }
  if (const Field* own = component_->findField(word)) {
    return {{typeOf(*own, token)},
            memberOf(*component_, *own, Of::own),
            {},
            true,
            formatted("self.{}.{}", component_->name.view(), word)};
  }

  if (context_.registry->findComponent(word))
    fail(token, formatted("{} is a component: say whose, as in self.{}", quote(word), word));
  const EventInfo* event = context_.registry->findEvent(handler_->keyword);
  if (event != nullptr && event->findValue(word) != nullptr)
    fail(token, formatted("unknown name {}; did you mean event.{}?", quote(word), word));
  Names names(std::span<const std::string_view>{reservedWords}.first(7));
  for (const Local& local : locals_) names.add(local.name);
  for (const Field& own : component_->fields) names.add(own.name.view());
  return name({Token::Kind::name, token.offset, std::string(names.all()[match(token, names, "unknown name")])});
}

Checker::Reference Checker::reference(const Expression& expression) {
  if (expression.kind == Expression::Kind::leaf) return name(expression.token);
  if (expression.kind != Expression::Kind::path) return {value(expression)};

  const Expression& head = expression.parts.front();
  const std::size_t firstFree = cellsInUse_;
  std::span<const Token> names = expression.marks;
  const bool ofEvent =
      head.kind == Expression::Kind::leaf && head.token.kind == Token::Kind::name && head.token.text == "event";
  Reference current = ofEvent ? eventValue(names.front()) : reference(head);
  for (names = names.subspan(ofEvent ? 1 : 0); !names.empty(); names = names.subspan(2)) {
    if (current.value.type == Type::map) fail(names.front(), "to read a map, write lookup(map, 'key', fallback)");
    require(current.value, Type::entity, names.front(), "what stands before this dot");
    const TypePtr type = component(names.front());
    if (names.size() == 1)
      fail(names.front(), formatted("go on with a field of {0}, or ask has(entity, '{0}')", type->name.view()));
    if (current.member) cellsInUse_ = firstFree;
    const Operand entity = read(current, names.front()).at;
    const RuleMember member = field(*type, names[1], Of::entity);
    const std::string owner = current.path.size() < 200 ? current.path : "...";
    current = {{typeOf(member.field, names[1])},
               member,
               entity,
               true,
               formatted("{}.{}.{}", owner, type->name.view(), member.field.name.view())};
  }
  return current;
}

Checker::Typed Checker::read(const Reference& reference, const Token& token) {
  if (!reference.member) return reference.value;
  const RuleMember& member = *reference.member;
  if ((member.of == Of::own || member.of == Of::payload) && isNative(member.field) && !spawns_) {
    return {reference.value.type, Operand::at(member.of == Of::own ? Base::own : Base::payload, member.field.offset)};
  }
  return compute(token, reference.value.type, Opcode::load, reference.entity, {}, add(member));
}

}  // namespace rondel::detail
