#include "rules/compile/checker.hpp"

#include <algorithm>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "rules/compile/emitter.hpp"
#include "rules/compile/write_backs.hpp"

namespace rondel::detail::lang {

namespace {

void keepEachOnce(std::vector<Symbol>& paths) {
  std::ranges::sort(paths);
  paths.erase(std::ranges::unique(paths).begin(), paths.end());
}

}  // namespace

Checker::Checker(const Context& context, Program& program, std::string owner)
    : context_(context),
      reader_(context.reader),
      program_(&program),
      owner_(std::make_shared<const std::string>(std::move(owner))),
      errorsBefore_(reader_.report().errors()) {}

void Checker::rule(const TypeInfo& component, HandlerInfo& handler, Place place, Json condition, Json then,
                   Json otherwise) {
  component_ = &component;
  keyword_ = handler.keyword;
  routine_ = {.isRule = true, .place = place};
  while (given_.size() <= selfCell) given_.push_back(&locals_.emplace_back(Local{.type = simple(Kind::entity)}));
  branch(condition, then, otherwise, routine_.body);
  finish();
  handler.effects = touches_;
  handler.entry = program_->plain.data();
}

void Checker::function(Function& function, Place place, Json statements, Json returns) {
  routine_.place = place;
  function_ = &function;
  function.result = nullptr;
  for (const auto& [name, type] : function.parameters) {
    const Field& declared = function.declared[given_.size()];
    Local& parameter = *given_.emplace_back(&declare(name.str(), type, function.scopeOfParameters));
    parameter.isParameter = true;
    if (!declared.choicesName.empty() || declared.namesPrefab) parameter.origin = &declared;
  }
  if (returns) returnsValue_ = true;
  block(statements, routine_.body);
  if (reader_.text(returns, "\"returns\"")) {
    if (!isBroken_ && alwaysReturns(routine_.body))
      reader_.report().error(returns.place(), "this is never reached, as the function has always returned by then");
    attempt(returns, [&](const Expression& written) { routine_.result = returned(written.token, &written); });
  } else if (returnsValue_ == true && !alwaysReturns(routine_.body)) {
    reader_.report().error(place, formatted("{} can reach its end with no value: each path through it needs a return",
                                            owner_->substr(owner_->find("the"))));
  }
  finish();
  if (!returnsValue_.value_or(false) && !(isBroken_ && alwaysReturns(routine_.body)))
    function.result = simple(Kind::nothing);
  function.state = isBroken_ ? Function::State::broken : Function::State::compiled;
  if (!function.result) return;
  // An empty list would otherwise take its type from the first caller.
  const TypeRef* innermost = &function.result;
  while (known(*innermost).item) innermost = &known(*innermost).item;
  if (known(*innermost).kind == Kind::unknown) unify(*innermost, simple(Kind::number));
  function.effects = effects_;
  function.touches = touches_;
  function.cost = cost_ + 2;
  function.depth = depth_ + 1;
}

void Checker::step(Function& function, std::vector<const Names*> names, TypeRef event, Json statements, Json condition,
                   Wants wants) {
  scenarioNames_ = std::move(names);
  lastEvent_ = std::move(event);
  routine_.place = (condition ? condition : statements).place();
  block(statements, routine_.body);
  if (wants != Wants::condition) {
    attempt(condition, [&](const Expression& written) {
      Node* result = value(written);
      if (wants == Wants::measure && known(result->type).kind > Kind::flag)
        fail(written.token, formatted("a measure must be a number or a flag, not {}", nameOf(result->type)));
      function.result = result->type;
      routine_.result = result;
    });
  } else if (condition) {
    routine_.result = this->condition(condition, "");
    routine_.explainsNames = true;
    function.result = simple(Kind::flag);
  }
  finish();
  for (const Local* local : given_) function.parameters.push_back({local->name, local->type});
}

void Checker::formula(Function& function, const TypeInfo* component, const ModifierInfo* modifier, Json text,
                      const TypeRef& type, std::vector<Formula>* sharedParts) {
  component_ = component;
  modifier_ = modifier;
  isFormula_ = true;
  routine_.place = text.place();
  for (const auto& [name, kind] : function.parameters)
    given_.push_back(modifier != nullptr ? &locals_.emplace_back(Local{.type = kind})
                                         : &declare(name.str(), kind, function.scopeOfParameters));
  attempt(text, [&](const Expression& written) {
    Node* result = type ? valueOf(written, type, quote(text.key())) : value(written);
    if (known(result->type).kind > Kind::text)
      fail(written.token, formatted("a key must be text, a number or an entity, not {}", nameOf(result->type)));
    if (modifier == nullptr && result->effects.looksAround)
      fail(written.token,
           "a formula sees only the base, its terms and the tables: let a modifier read the rest, and give it as a "
           "term");
    if (modifier != nullptr &&
        (std::ranges::count(touches_.reads, "subject." + modifier->stat.str()) != 0 ||
         (modifier->of == Scope::self && std::ranges::count(touches_.reads, "self." + modifier->stat.str()) != 0) ||
         (modifier->of == Scope::parent &&
          std::ranges::count(touches_.reads, "parent." + modifier->stat.str()) != 0))) {
      fail(written.token, formatted("{0} depends on itself: {1}'s modifier of {0} reads {0}. To read it without its "
                                    "modifiers, write base(subject.{0})",
                                    modifier->stat.view(), component->name.view()));
    }
    if (modifier != nullptr && modifier->of != Scope::self && modifier->of != Scope::parent &&
        reader_.report().errors() == errorsBefore_)
      shareParts(*result, *sharedParts);
    function.result = result->type;
    routine_.result = result;
  });
  finish();
  function.state = isBroken_ ? Function::State::broken : Function::State::compiled;
}

void Checker::finish() {
  keepEachOnce(touches_.reads);
  keepEachOnce(touches_.writes);
  for (const Symbol path : touches_.reads) {
    if (NameLog* log = reader_.report().log) log->fieldsRead.emplace(path.view().substr(path.view().rfind('.') + 1));
  }
  routine_.parameters.assign(given_.begin(), given_.end());
  isBroken_ = isBroken_ || reader_.report().errors() != errorsBefore_;
  if (!isBroken_ && context_.lints != nullptr) findWriteBacks(routine_, *context_.lints);
  const Site whole{.where = routine_.place.location(), .owner = owner_, .isInFunction = function_ != nullptr};
  if (!isBroken_) isBroken_ = !emit(routine_, *program_, whole, reader_.report());
}

void Checker::enter(Json text) {
  source_ = std::make_shared<const std::string>(withoutComments(text.text(), writtenIn(text)));
  places_ = PlacesInText(text);
  place_ = text.place();
}

void Checker::attempt(Json text, const std::function<void(const Expression&)>& work) {
  enter(text);
  attempt([&] {
    const Expression written = parseExpression(text.text(), writtenIn(text));
    if (!attempt([&] { work(written); })) reachCursor(written);
  });
}

void Checker::report(Mistake mistake) {
  if (!mistake.message.empty()) reader_.report().error(places_[mistake.offset], std::move(mistake.message));
  isBroken_ = true;
}

bool Checker::attempt(const std::function<void()>& work) {
  const std::size_t locals = scope_.size();
  const std::size_t loops = loops_.size();
  try {
    work();
    return true;
  } catch (Mistake& mistake) {
    report(std::move(mistake));
  }
  // Only a `let` that has failed stays in scope, so that its uses are not blamed too.
  const auto gone = std::remove_if(scope_.begin() + static_cast<std::ptrdiff_t>(locals), scope_.end(),
                                   [](const Local* local) { return local->type != nullptr; });
  scope_.erase(gone, scope_.end());
  loops_.resize(loops);
  return false;
}

void Checker::fail(const Token& token, std::string message) { throw Mistake{token.offset, std::move(message)}; }

void Checker::failUnknown(const Token& name, std::string message) const {
  fail(name, reader_.report().isExcused(name.text) ? "" : std::move(message));
}

void Checker::lint(const Token& token, std::string message) const {
  if (context_.lints != nullptr) reader_.report().warning(placeOf(token), std::move(message));
}

Site* Checker::siteAt(Place place) {
  return &program_->sites.emplace_front(Site{.where = place.location(),
                                             .owner = owner_,
                                             .loop = loops_.empty() ? nullptr : loops_.back().site,
                                             .step = perform,
                                             .isInFunction = function_ != nullptr});
}

Node* Checker::node(Node::Kind kind, TypeRef type, std::vector<Node*> parts) {
  Node& made =
      nodes_.emplace_back(Node{.kind = kind, .type = std::move(type), .parts = std::move(parts), .source = source_});
  for (const Node* part : made.parts) made.effects |= part->effects;
  ++cost_;
  return &made;
}

Node* Checker::constant(Kind kind, Cell value) {
  Node* made = node(Node::Kind::constant, simple(kind));
  made->constant = value;
  return made;
}

Node* Checker::action(const Token& token, Action work, TypeRef type, std::vector<Node*> parts) {
  Node* made = node(Node::Kind::action, std::move(type), std::move(parts));
  made->site = siteAt(placeOf(token));
  made->site->action = work;
  if (!made->parts.empty()) made->site->type = made->parts.front()->type;
  return made;
}

Node* Checker::read(Local& local) {
  Node* made = node(Node::Kind::local, local.type);
  made->local = &local;
  made->path = local.name;
  made->origin = local.origin;
  return made;
}

Local& Checker::declare(std::string name, TypeRef type, NameScope scope) {
  if (NameLog* log = reader_.report().log; log != nullptr && type) log->types[{scope, name}] = nameOf(type);
  return *scope_.emplace_back(&locals_.emplace_back(Local{
      .name = std::move(name), .type = std::move(type), .isAssignable = true, .loops = loops_.size(), .scope = scope}));
}

Local& Checker::declare(const Token& name, TypeRef type) {
  NameScope scope;
  if (reader_.report().log != nullptr) {
    scope = inFileOf(placeOf(name), NameKind::local);
    scope.declaredAt = placeOf(name).offset;
    reader_.report().mention(scope, name.text, placeOf(name), Mention::Role::definition);
  }
  return declare(name.text, std::move(type), scope);
}

Node* Checker::explained(Node* part, std::string lead, Span span, Wording::Form form,
                         std::vector<Wording::Hole> holes) {
  // The statement's own line shows the result of its outermost part, so that needs no other.
  if (!part->effects.changes && form != Wording::Form::alone) part->shown = Node::Shown::asWritten;
  const bool isSpeltOut = part->kind == Node::Kind::constant || part->shown != Node::Shown::asWritten;
  if (isSpeltOut && form == Wording::Form::withResult && part->path.empty()) form = Wording::Form::alone;
  Node* made = node(Node::Kind::statement, part->type, {part});
  made->wording = std::make_shared<const Wording>(Wording{source_, span, std::move(lead), form, std::move(holes)});
  return made;
}

}  // namespace rondel::detail::lang
