#include "rules/compile/write_backs.hpp"

#include <utility>

#include "format.hpp"

namespace rondel::detail::lang {

namespace {

/// Follows the values of fields through a routine's locals, in the order of its statements.
class WriteBackFinder {
 public:
  explicit WriteBackFinder(Lints& lints) : lints_(&lints) {}

  void follow(const std::vector<CheckedStatement>& statements) {
    for (const CheckedStatement& statement : statements) follow(statement);
  }

 private:
  /// What is known of a local's value.
  struct Origin {
    /// The fields that it was worked out from, each as `fieldName` gives it.
    std::set<std::string> fields{};
    /// If it is an entity, a name that only that entity has. Empty until one is needed.
    std::string entity{};
  };
  using Origins = std::map<const Local*, Origin>;

  void follow(const CheckedStatement& statement) {
    using enum CheckedStatement::Kind;
    if (statement.kind == declare || statement.kind == setLocal) {
      Origin origin{fieldsBehind(*statement.value), entityName(*statement.value)};
      origins_[statement.local] = std::move(origin);
    } else if (statement.kind == setField) {
      const Member& member = *statement.target->member;
      if (fieldsBehind(*statement.value).contains(fieldName(*statement.target)))
        lints_->readsWhatItAssigns(formatted("{}.{}", member.component.view(), member.field.name.view()),
                                   statement.place);
    } else if (statement.kind == block) {
      follow(statement.body);
    } else if (statement.kind == branch) {
      const Origins before = origins_;
      follow(statement.otherwise);
      for (const CheckedStatement& arm : statement.body) {
        const Origins other = std::exchange(origins_, before);
        follow(arm);
        join(other);
      }
    } else if (statement.kind == forLoop || statement.kind == whileLoop) {
      if (statement.kind == forLoop) origins_[statement.local] = {fieldsBehind(*statement.value)};
      const Origins before = origins_;
      follow(statement.body);
      join(before);
    }
  }

  /// After a branch or a loop, a local may have its value from either way through.
  void join(const Origins& other) {
    for (const auto& [local, origin] : other) {
      const auto [own, isNew] = origins_.try_emplace(local, origin);
      if (isNew) continue;
      own->second.fields.insert(origin.fields.begin(), origin.fields.end());
      if (own->second.entity.empty()) own->second.entity = origin.entity;
      if (!origin.entity.empty() && own->second.entity != origin.entity) own->second.entity = newName();
    }
  }

  /// Two expressions get the same name only if they are taken for the same entity.
  std::string entityName(const Node& expression) {
    const Node& node = expression.kind == Node::Kind::statement ? *expression.parts.front() : expression;
    if (known(node.type).kind != Type::Kind::entity) return {};
    if (node.kind == Node::Kind::local && node.path != "self") {
      std::string& name = origins_[node.local].entity;
      if (name.empty()) name = newName();
      return name;
    }
    return node.path.empty() || node.path.starts_with("...") ? newName() : node.path;
  }

  std::string newName() { return std::to_string(++names_); }

  /// Such as "self.Life.max".
  std::string fieldName(const Node& field) {
    const Member& member = *field.member;
    return formatted("{}.{}.{}", member.of == Member::Of::own ? "self" : entityName(*field.parts.front()),
                     member.component.view(), member.field.name.view());
  }

  /// The fields whose values go into this one. Those that only decide a condition, or go into an event, do not.
  std::set<std::string> fieldsBehind(const Node& value) {
    std::set<std::string> fields;
    for (std::vector<const Node*> open{&value}; !open.empty();) {
      const Node& node = *open.back();
      open.pop_back();
      const Type& type = known(node.type);
      if (type.isPlain() && type.kind != Type::Kind::number) continue;
      if (node.kind == Node::Kind::field) {
        const bool isOfComponent = node.member->of == Member::Of::own || node.member->of == Member::Of::entity;
        if (isOfComponent && node.site->number == readValue) fields.insert(fieldName(node));
      } else if (node.kind == Node::Kind::local) {
        const std::set<std::string>& behind = origins_[node.local].fields;
        fields.insert(behind.begin(), behind.end());
      } else if (type.kind != Type::Kind::record || !node.effects.changes) {
        open.insert(open.end(), node.parts.begin(), node.parts.end());
      }
    }
    return fields;
  }

  Lints* lints_;
  Origins origins_;
  std::size_t names_ = 0;
};

}  // namespace

void findWriteBacks(const Routine& routine, Lints& lints) { WriteBackFinder(lints).follow(routine.body); }

}  // namespace rondel::detail::lang
