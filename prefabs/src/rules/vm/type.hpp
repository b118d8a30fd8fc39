#pragma once

#include <memory>
#include <rondel/core/type_info.hpp>
#include <string>
#include <vector>

namespace rondel::detail::lang {

struct Type;
using TypeRef = std::shared_ptr<const Type>;

/// What a cell holds.
struct Type {
  enum class Kind : std::uint8_t {
    number,
    flag,
    entity,
    text,
    list,
    map,
    record,
    optional,
    unknown,  // The items of `[]`, until a use shows what they are.
    nothing,  // What a statement gives.
  };
  struct Column {
    Symbol name{};
    TypeRef type{};
  };

  Kind kind = Kind::nothing;
  /// Of a list, a map or an optional.
  TypeRef item{};
  std::vector<Column> columns{};
  /// For a record that stands for a struct.
  const TypeInfo* described = nullptr;
  /// For the record that a dispatch gives.
  Symbol keyword{};
  /// For a part of a table that is a record, what kept it from being a map.
  std::string conflict{};
  /// For a map in a table: whether all its keys spell whole numbers, so that a number can stand for one.
  bool hasWholeKeys = false;
  /// What an unknown has turned out to be.
  mutable TypeRef meant{};

  /// Whether its cell points to nothing that a rule has made.
  [[nodiscard]] bool isPlain() const { return kind <= Kind::entity; }
};

/// One of the first four kinds, or `nothing`.
const TypeRef& simple(Type::Kind kind);
TypeRef holding(Type::Kind kind, TypeRef item);
inline TypeRef listOf(TypeRef item) { return holding(Type::Kind::list, std::move(item)); }
TypeRef typeOfField(const FieldOptions& field, const FieldType& type);
inline TypeRef typeOfField(const Field& field) { return typeOfField(field, *field.type); }

/// Itself, or for an unknown, what it has turned out to be.
const Type& known(const TypeRef& type);
/// Whether the two are the same, once each unknown in them has been taken for what the other has there.
bool unify(const TypeRef& a, const TypeRef& b);
/// "a list of numbers"
std::string nameOf(const TypeRef& type);

}  // namespace rondel::detail::lang
