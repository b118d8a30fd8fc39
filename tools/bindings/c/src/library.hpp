#pragma once

#include <rondel/prefabs/library.hpp>
#include <unordered_map>

#include "boundary.hpp"
#include "id_table.hpp"

namespace rondel::c {

[[noreturn]] RONDEL_COLD void throwForeignId(const char* kind, std::uint64_t id);

/// One library's things of one kind, by name and by id. The upper half of an id tells this list from all others.
template <class T>
class NamedList {
 public:
  explicit NamedList(const char* kind) : kind_(kind) {}

  void add(std::string name, T item) {
    ids_.emplace(std::move(name), firstId_ + items_.size());
    items_.push_back(std::move(item));
  }
  /// Both throw `Error` if there is none.
  [[nodiscard]] std::uint64_t idOf(const char* name) const;
  [[nodiscard]] const T& operator[](std::uint64_t id) const {
    if (id - firstId_ >= items_.size()) throwForeignId(kind_, id);
    return items_[static_cast<std::size_t>(id - firstId_)];
  }

 private:
  const char* kind_;
  std::uint64_t firstId_ = nextSerial() << 32U;
  std::vector<T> items_;
  std::unordered_map<std::string, std::uint64_t> ids_;
};

/// A library with an id for each of its names. It never changes, so threads may share it.
struct IndexedLibrary {
  struct FieldOfComponent {
    TypePtr component;
    const Field* field;
  };
  struct Event {
    Name keyword;
    const EventInfo* info;
  };
  struct Parameter {
    const EventInfo* event;
    const Field* field;
    bool isExtra;
    /// The field's, copied here so that a hit need not look at the field.
    FieldType::Kind kind = field->type->kind;
    std::size_t offset = field->offset;
  };

  explicit IndexedLibrary(Library loaded);

  Library library;
  NamedList<Prefab> prefabs{"prefab"};
  NamedList<TypePtr> components{"component"};
  NamedList<FieldOfComponent> fields{"field"};
  NamedList<Event> keywords{"keyword"};
  NamedList<Parameter> parameters{"parameter"};
};

/// Throws `Error` if the id is null or stale.
const std::shared_ptr<const IndexedLibrary>& libraryOf(RondelLibrary library);

}  // namespace rondel::c
