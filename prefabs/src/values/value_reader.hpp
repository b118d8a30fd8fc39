#pragma once

#include <optional>
#include <rondel/core/registry.hpp>

#include "text/reader.hpp"
#include "values/words.hpp"

namespace rondel::detail {

/// What files call entities.
struct EntityNames {
  EntityNames() { add("world", {0, 1}); }

  std::uint32_t add(std::string_view name, Handle handle = {}) {
    handles.push_back(handle);
    return static_cast<std::uint32_t>(names.add(name));
  }

  Names names;
  /// Null but for the world, and for names that spell out a handle.
  std::vector<Handle> handles;
  /// For each name such as "hydra/left": that of its parent, and its role.
  std::map<std::uint32_t, std::pair<std::uint32_t, Symbol>> children;
  bool allowsHandles = false;
};

/// Reads the values of fields.
class ValueReader {
 public:
  /// A name in `entities` is read as a handle whose slot is its number. The first is "world", which that makes real.
  ValueReader(Reader reader, Words& words, EntityNames& entities)
      : reader_(reader), words_(&words), entities_(&entities) {}

  [[nodiscard]] const Reader& reader() const { return reader_; }
  [[nodiscard]] Report& report() const { return reader_.report(); }

  /// A value for `field`, or for an item of it if `type` is that item's. It must be within the field's range.
  [[nodiscard]] std::optional<Value> read(Json json, const Field& field, const FieldType& type) const;
  /// `read`, with no range, for a value that is only compared.
  [[nodiscard]] std::optional<Value> readAny(Json json, const Field& field, const FieldType& type) const;
  [[nodiscard]] std::optional<std::uint32_t> entity(std::string_view name, Place place) const;
  void noteKey(Json map, Json member, const Field& field) const {
    words_->note(field.vocabulary, member.key(), member.keyPlace(), map.place());
    if (NameLog* log = report().log) log->mentionText(member.key(), member.keyPlace(), field, true);
  }

  /// For the warnings about spelling. `list` has the child that is given it.
  void noteRole(Json role, Json list) const {
    words_->note(roleVocabulary, role.text(), role.place(), list.place());
    report().mention({NameKind::word, roleVocabulary}, role.text(), role.place());
  }

 private:
  [[nodiscard]] std::optional<Value> readTree(Json json, const Field& field, const FieldType& type, bool ranged) const;
  [[nodiscard]] Value readRecord(Json json, const TypeInfo& type, bool ranged) const;
  [[nodiscard]] std::optional<Value> readLeaf(Json json, const Field& field, const FieldType& type) const;

  Reader reader_;
  Words* words_;
  EntityNames* entities_;
};

/// "64:1": a slot and a generation.
std::optional<Handle> parseHandle(std::string_view text);

/// The names of an event's fields and declared extra values.
Names valueNames(const EventInfo* event);
NameScope scopeOfValues(const EventInfo* event);

/// Null, and an error, if there is none.
const Field* matchField(const Reader& reader, const TypeInfo& type, std::string_view typed, Place place);

/// A struct's fields with their defaults.
Value defaultsOf(const TypeInfo& type);

/// `Field::fault`, for a value of the field or of one of its items.
std::string faultAs(const Field& field, const FieldType& type, const Value& value);

}  // namespace rondel::detail
