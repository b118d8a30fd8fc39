#pragma once

#include <deque>

#include "rules/compile/context.hpp"
#include "rules/compile/words.hpp"
#include "rules/syntax/parser.hpp"
#include "rules/vm/actions.hpp"
#include "rules/vm/builtins.hpp"
#include "rules/vm/modifiers.hpp"

namespace rondel::detail::lang {

Names keywordNames(const Registry& registry);
/// A keyword that a rule names, or null if it is a new one. A near miss of a known one is an error.
const EventInfo* findKeyword(const Registry& registry, const Reader& reader, std::string_view typed, Place place);

/// What a dispatch gives: the payload's fields, the extra values, `stopped` and `stoppedBy`.
TypeRef resultTypeOf(const EventInfo* event);

/// Makes a typed tree of one rule, function or step, and has that emitted into `program`. It reports each statement's
/// first mistake. `owner` is for errors at run time: "in a rule of Hex".
class Checker {
 public:
  Checker(const Context& context, Program& program, std::string owner);

  void rule(const TypeInfo& component, HandlerInfo& handler, Place place, Json condition, Json then, Json otherwise);
  /// Its parameters must be set.
  void function(Function& function, Place place, Json statements, Json returns);
  /// What a step's expression must give: a flag; a number or a flag; or any value.
  enum class Wants : std::uint8_t { condition, measure, anything };
  /// Statements or an expression. It becomes a function, whose parameters are the `names` that it uses, and `event`,
  /// which has that type unless it is null.
  void step(Function& function, std::vector<const Names*> names, TypeRef event, Json statements, Json condition,
            Wants wants);

  /// An expression of a modifier of that stat, which sees `self`, `subject` and its component's fields; or, with no
  /// component, a stat's formula, which sees the function's parameters. A null `type` takes any that a key may have.
  void formula(Function& function, const TypeInfo* component, const ModifierInfo* modifier, Json text,
               const TypeRef& type, std::vector<Formula>* sharedParts = nullptr);

 private:
  using Statements = std::vector<CheckedStatement>;
  using Kind = Type::Kind;
  struct OpenLoop {
    const Site* site = nullptr;
    bool keepsWhatItMakes = false;
    bool hasBreak = false;
  };

  // checker.cpp: the three kinds of code, and what all parts share.
  void finish();
  /// Makes this the text that tokens' offsets are in.
  void enter(Json text);
  /// Does the work for one statement, and returns whether that had no mistake.
  bool attempt(const std::function<void()>& work);
  /// Parses a text that is one expression, and attempts the work on that.
  void attempt(Json text, const std::function<void(const Expression&)>& work);
  void report(Mistake mistake);
  [[noreturn]] static void fail(const Token& token, std::string message);
  /// It says nothing if the name may only seem unknown for an earlier mistake.
  [[noreturn]] void failUnknown(const Token& name, std::string message) const;
  void lint(const Token& token, std::string message) const;
  [[nodiscard]] Place placeOf(const Token& token) const { return places_[token.offset]; }
  Site* siteAt(Place place);
  Node* node(Node::Kind kind, TypeRef type, std::vector<Node*> parts = {});
  Node* constant(Kind kind, Cell value);
  Node* action(const Token& token, Action work, TypeRef type, std::vector<Node*> parts);
  Node* read(Local& local);
  Local& declare(std::string name, TypeRef type, NameScope scope);
  Local& declare(const Token& name, TypeRef type);
  /// `part`, as a statement that is explained by `lead` and the text of `span`.
  Node* explained(Node* part, std::string lead, Span span, Wording::Form form, std::vector<Wording::Hole> holes = {});

  // shared_parts.cpp
  /// Moves what depends on the holder alone out of a modifier's expression, to be worked out once for all subjects.
  void shareParts(Node& whole, std::vector<Formula>& parts);

  // check_blocks.cpp: the statements that hold others, as objects of JSON and as text.
  void block(Json statements, Statements& into);
  void block(const std::vector<Statement>& statements, Statements& into);
  template <class Block>
  Statements scoped(const Block& statements);
  void branch(Json test, Json then, Json otherwise, Statements& into);
  CheckedStatement branch(const Statement& statement);
  void loop(Json object, Statements& into);
  CheckedStatement loop(const Statement& statement);
  /// Calls `inside(loop)` to check all that is done at each turn.
  CheckedStatement looped(CheckedStatement loop, const std::function<void(CheckedStatement&)>& inside);
  Node* loopSource(const Expression& list, std::string_view name);
  void declareItem(const Token& name, CheckedStatement& loop);
  Node* condition(Json text, std::string_view lead);
  Node* condition(const Expression& written, std::string_view lead);
  static bool alwaysReturns(const Statements& statements);

  // check_statements.cpp
  CheckedStatement statement(const Statement& statement);
  CheckedStatement let(const Statement& statement);
  /// `written` is null for a `return` with no value.
  Node* returned(const Token& word, const Expression* written);
  static void requireAssignable(const Node& root, const Token& start);
  CheckedStatement assignment(const Statement& statement);
  Node* assignedValue(const Statement& statement, Node* target, Statements& before);
  void hold(Node*& part, Statements& into);
  static void requireOwnName(const Token& name, std::string_view who);

  // check_expressions.cpp
  /// An optional stays one in the first, and is opened in the second. `hint` says what braces would make.
  Node* anyValue(const Expression& expression, const TypeRef& hint = {});
  Node* value(const Expression& expression, const TypeRef& hint = {});
  Node* valueOf(const Expression& expression, const TypeRef& type, std::string_view what);
  Node* valueOf(const Expression& expression, Kind kind, std::string_view what);
  static void require(const Node* value, const TypeRef& type, const Token& token, std::string_view what);
  Node* unary(const Expression& expression);
  Node* chain(const Expression& chain);
  Node* equality(const Token& sign, Node* left, const Expression& written, bool leftIsNull);
  Node* membership(const Token& sign, Node* wanted, Node* container);
  Node* binary(const Token& sign, Node* left, Node* right);
  Node* joinedText(const Token& sign, Node* left, Node* right);
  Node* calculation(const Token& token, Calculation how, Node* left, Node* right);
  Node* choice(const Expression& choice, const TypeRef& hint);

  // check_lists.cpp
  Node* row(const Token& token, TypeRef type, std::vector<Node*> items);
  Node* list(const Expression& list, const TypeRef& hint);
  Node* braces(const Expression& braces, const TypeRef& hint);
  Node* comprehension(const Expression& expression, const TypeRef& hint);
  /// What a loop goes over.
  Node* source(const Expression& expression);
  Node* item(const Token& token, Node* container, Node* index);
  /// An index, or a key. A number becomes text for a table whose keys are whole numbers.
  Node* keyFor(const Token& token, const Node* container, Node* key);
  Node* column(const Token& name, Node* record);
  Node* opened(const Token& token, Node* value);
  /// Whether a field's way can go on into it, so that only the item is read and not the whole.
  static bool isReachable(const Node* container);

  // check_names.cpp
  Node* name(const Token& token);
  Node* findName(const Token& token);
  /// The words that any name of the game's own hides.
  Node* findLaterWord(const Token& token);
  Node* self();
  Node* findConstant(const Token& token);
  [[nodiscard]] Names visibleNames() const;
  void refuseMisplacedWord(const Token& token) const;
  [[noreturn]] void failUnknownName(const Token& token, const Names& names) const;
  /// For `p.wounds`, where `p.Pet.wounds` is meant.
  void refuseBareField(const Node& entity, const Token& name) const;
  Node* path(const Expression& path);
  /// Gives the container back. It warns if that is a table which lacks a key that is spelt out.
  Node* checkedKey(const Token& token, Node* container, const Node* key);
  Node* member(const Token& token, Member member, Node* object, std::string path);
  Node* componentField(Node* entity, std::span<const Token> names);
  Node* eventValue(const Token& token);
  std::size_t match(const Token& token, const Names& names, NameScope scope, std::string_view unknown,
                    bool mayBeElsewhere = false) const;
  TypePtr component(const Token& token) const;
  Member field(const TypeInfo& type, const Token& token, Member::Of of) const;
  Member eventMember(const EventInfo* event, std::string_view keyword, const Token& token) const;

  // check_cursor.cpp: what an editor is told.
  void mention(NameScope scope, const Token& token) const;
  void mentionText(const Token& token, Symbol field = {}) const;
  /// For parts whose text, where it is spelt out, is only to be shown.
  void mentionShown(std::span<const Expression> parts) const;
  /// Offers all that can stand alone as a value, if the token is being typed.
  void offerValues(const Token& token) const;
  void offerKeys(const Node& map, std::string_view typed) const;
  /// Checks the part of an expression that is being typed on its own, if a mistake has kept that from being reached.
  void reachCursor(const Expression& expression);
  void reachCursor(const Statement& statement);

  // check_words.cpp
  /// Checks the text that is spelt out in an expression, which is given to a field or compared with it.
  void checkWords(const Expression& expression, const Field* field, bool isGiven, bool onlyInLists = false);
  void checkWordOf(Symbol vocabulary, const Expression& written);
  void checkWord(const Token& word, const Field* field, bool isGiven);
  /// `value`, for a parameter. If its words are not known at load, they are checked when it runs.
  Node* keptTo(const Field& parameter, const Expression& written, Node* value);
  /// The origin of a value whose type is named choices, or else null.
  static const Field* namedChoicesOf(const Node* value);
  Symbol prefab(const Token& token) const;

  // check_calls.cpp
  Node* call(const Expression& call, bool isStatement);
  void requireCallable(const Token& name, const Function& function);
  Node* callWord(const Expression& call, const RuleWord& word);
  Node* callOwn(Node* made, const RuleWord& word);
  Node* callBuiltin(const Expression& call, const Builtin& builtin, bool isStatement);
  Node* argument(const Expression& call, std::size_t index, char letter, const Node* first);
  Node* callPlain(const Expression& call, const Builtin& builtin);
  Node* lookup(const Expression& call);
  Node* base(const Expression& call);
  Node* prefabArgument(const Expression& name);
  [[noreturn]] void failUnknownFunction(const Token& name) const;
  void requirePure(const Token& name, Effects effects) const;
  static const Token& literal(const Expression& argument, std::string_view what);

  // check_fillings.cpp
  Node* send(const Expression& call, const Builtin& builtin, bool isStatement);
  Node* attach(const Expression& call);
  Node* spawn(const Expression& call);
  /// Braces that edit a prefab's components.
  std::vector<Filling> edits(const Expression& braces, std::vector<Node*>& arguments);
  void fill(Filling& filling, const Expression* braces, std::vector<Node*>& arguments,
            const std::function<Member(const Token&)>& find);
  static void requireGiven(const Filling& filling, const Token& name);

  const Context& context_;
  Reader reader_;
  Program* program_;
  std::shared_ptr<const std::string> owner_;
  std::size_t errorsBefore_;
  bool isBroken_ = false;

  // What the code may name. Each is null where it has none.
  const TypeInfo* component_ = nullptr;
  Symbol keyword_;
  const ModifierInfo* modifier_ = nullptr;
  bool isFormula_ = false;
  /// For a function: it, and whether it returns a value, once a `return` has shown that.
  Function* function_ = nullptr;
  std::optional<bool> returnsValue_;
  std::vector<const Names*> scenarioNames_;
  TypeRef lastEvent_;

  Routine routine_;
  std::deque<Node> nodes_;
  std::deque<Local> locals_;
  std::vector<Local*> scope_;
  /// A rule's given cells, or the names that a step has used so far.
  std::vector<Local*> given_;
  std::vector<OpenLoop> loops_;

  /// Of all that has been checked so far.
  Effects effects_;
  HandlerEffects touches_;
  std::size_t cost_ = 0;
  int depth_ = 0;

  /// The text that is being checked, without its comments, and the names that it assigns to.
  std::shared_ptr<const std::string> source_;
  PlacesInText places_;
  std::set<std::string> assigned_;
  /// That of the statement.
  Place place_;
};

inline Span spanOf(const Expression& expression) { return {expression.outerBegin, expression.outerEnd}; }
inline WrittenIn writtenIn(Json text) {
  return text.spelling() == Document::Spelling::bare ? WrittenIn::rulesFile : WrittenIn::json;
}

/// The way to a field of a struct or a component.
Member memberOf(const TypeInfo& type, const Field& field, Member::Of of);

}  // namespace rondel::detail::lang
