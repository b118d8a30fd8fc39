#include "rules/compile/functions.hpp"

#include <algorithm>
#include <map>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "rules/compile/checker.hpp"
#include "rules/compile/named_types.hpp"
#include "rules/compile/tables.hpp"
#include "text/unicode.hpp"

namespace rondel::detail::lang {

namespace {

/// In the order of `Type::Kind`, and then lists of those.
constexpr std::array<std::string_view, 8> typeNames{"number",  "flag",  "entity",   "text",
                                                    "numbers", "flags", "entities", "texts"};

std::string shortNameOf(const TypeRef& type) {
  const Type& own = known(type);
  if (own.kind == Type::Kind::optional) return shortNameOf(own.item) + '?';
  const Type& leaf = own.kind == Type::Kind::list ? known(own.item) : own;
  if (leaf.kind > Type::Kind::text) return nameOf(type);
  return std::string(typeNames.at(static_cast<std::size_t>(leaf.kind) + (&leaf != &own ? 4 : 0)));
}

std::string shortNameOf(const Field& parameter) {
  const bool isList = parameter.type->item != nullptr;
  if (parameter.namesPrefab) return isList ? "prefabs" : "prefab";
  if (parameter.choicesName.empty()) return shortNameOf(typeOfField(parameter));
  return isList ? formatted("[{}]", parameter.choicesName.view()) : parameter.choicesName.str();
}

bool isFreeName(std::string_view name) { return isName(name) && std::ranges::count(reservedWords, name) == 0; }

/// Calls `define(member)` for each that has a good name, and is the first with that name.
template <class Define>
void forDefinitions(std::span<const Json> sections, std::string_view what, const Reader& reader, Define define) {
  std::map<std::string_view, Place> defined;
  for (const Json section : sections) {
    if (!reader.isObject(section, formatted("\"{}s\"", what))) continue;
    for (const Json member : section) {
      const auto [first, isNew] = defined.try_emplace(member.key(), member.keyPlace());
      if (!isFreeName(member.key())) {
        reader.report().error(
            member.keyPlace(),
            formatted("{} cannot name a {}: use letters, digits and _, and no word of the rule language",
                      quote(member.key()), what));
      } else if (!isNew) {
        reader.report().error(member.keyPlace(), formatted("the {} {} is already defined at {}", what,
                                                           quote(member.key()), first->second.location().str()));
      } else {
        define(member);
      }
    }
  }
}

}  // namespace

std::string usageOf(const RuleWord& function) {
  std::vector<std::string> parts;
  for (const FieldType* type : function.native.parameters) parts.push_back(shortNameOf(typeOfField({}, *type)));
  if (const auto* own = static_cast<const Function*>(function.compiled.get())) {
    for (const Field& parameter : own->declared)
      parts.push_back(formatted("{}: {}", parameter.name.view(), shortNameOf(parameter)));
  }
  if (function.native.takesEdits) parts.emplace_back("{edits}?");
  return formatted("{}({})", function.name.view(), joined(parts, ", "));
}

TypeRef resultOf(const RuleWord& function) {
  if (function.compiled) return static_cast<const Function*>(function.compiled.get())->result;
  return function.native.result != nullptr ? typeOfField({}, *function.native.result) : simple(Type::Kind::nothing);
}

DefinedWords::DefinedWords(std::span<const Json> tables, std::span<const Json> functions, const Reader& reader,
                           Registry& registry)
    : reader_(reader) {
  std::vector<RuleWord> words;
  forDefinitions(tables, "table", reader, [&](Json member) {
    reader.defines({NameKind::table}, member);
    words.push_back({RuleWord::Kind::table,
                     member.key(),
                     {},
                     member.value(),
                     std::make_shared<const Table>(readTable(member, reader))});
  });
  forDefinitions(functions, "function", reader, [&](Json member) { words.push_back(readFunction(member, registry)); });
  addRuleWords(registry, std::move(words));
}

RuleWord DefinedWords::readFunction(Json member, const Registry& registry) {
  const std::size_t errors = reader_.report().errors();
  const auto [takes, statements, returns, doc] = reader_.keys(member, "a function", "takes", "do", "returns", "doc");
  reader_.defines({NameKind::function}, member);
  const auto function = std::make_shared<Function>();
  function->scopeOfParameters = {NameKind::argument, member.key()};
  if (!statements && !returns && reader_.report().errors() == errors)
    reader_.report().error(member.place(), R"(a function needs "do", "returns" or both)");
  for (const Json parameter : reader_.texts(takes, "\"takes\"")) readParameter(parameter, registry, *function);
  if (reader_.report().errors() != errors) *function = {.state = Function::State::broken, .result = nullptr};
  names_.add(member.key());
  functions_.push_back({function, member, statements, returns, function->state == Function::State::broken});
  return {RuleWord::Kind::function, member.key(), std::string(reader_.text(doc, "\"doc\"").value_or("")),
          member.value(), function};
}

void DefinedWords::readParameter(Json text, const Registry& registry, Function& function) const {
  const std::size_t colon = text.text().find(':');
  const std::string_view name = trimmed(text.text().substr(0, colon));
  if (colon == std::string_view::npos || !isFreeName(name)) {
    reader_.report().error(
        text.place(), R"(write a parameter as a name of your own and its type, one to a string: "target: entity")");
  } else if (std::ranges::count(function.parameters, Symbol(name), &Type::Column::name) != 0) {
    reader_.report().error(text.place(), formatted("there are two parameters named {}", quote(name)));
  } else {
    const std::size_t start = std::min(text.text().find_first_not_of(' ', colon + 1), text.text().size());
    reader_.report().mention(function.scopeOfParameters, name, text.place(), Mention::Role::definition);
    Field declared{{}, name};
    if (!setNamedType(declared, trimmed(text.text().substr(start)), PlacesInText(text)[start], registry, reader_))
      return;
    function.parameters.push_back({name, typeOfField(declared)});
    function.declared.push_back(std::move(declared));
  }
}

void DefinedWords::findCalls(Json code, std::vector<std::size_t>& found) const {
  if (code && (code.isList() || code.isObject())) {
    for (const Json part : code) {
      if (folded(part.key()) != "doc") findCalls(part, found);
    }
  }
  if (!code || !code.isText()) return;
  const std::vector<Token> tokens = tokenize(code.text(), writtenIn(code));
  for (std::size_t index = 1; index < tokens.size(); ++index) {
    const bool isCall = tokens[index].is("(") && tokens[index - 1].kind == Token::Kind::name;
    if (const auto called = isCall ? names_.find(tokens[index - 1].text) : std::nullopt) found.push_back(*called);
  }
}

// With a stack of its own, as a chain of calls may be of any length.
void DefinedWords::compileFunctions(const Context& context) {
  struct Visit {
    Pending* pending;
    std::vector<std::size_t> calls{};
  };
  std::vector<Visit> stack;
  const auto reach = [&](Pending& pending) {
    if (std::exchange(pending.isReached, true)) return;
    Visit& visit = stack.emplace_back(Visit{&pending});
    findCalls(pending.statements, visit.calls);
    findCalls(pending.returns, visit.calls);
  };
  for (Pending& root : functions_) {
    for (reach(root); !stack.empty();) {
      if (std::vector<std::size_t>& calls = stack.back().calls; !calls.empty()) {
        const std::size_t next = calls.back();
        calls.pop_back();
        reach(functions_[next]);
        continue;
      }
      const auto& [function, member, statements, returns, isReached] = *stack.back().pending;
      Checker(context, function->program, formatted("in the function {}", member.key()))
          .function(*function, member.keyPlace(), statements, returns);
      stack.pop_back();
    }
  }
}

}  // namespace rondel::detail::lang
