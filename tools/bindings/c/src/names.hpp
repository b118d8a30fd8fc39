#pragma once

#include <deque>
#include <map>
#include <rondel/prefabs/library.hpp>
#include <unordered_map>

#include "boundary.hpp"
#include "field_path.hpp"
#include "id_table.hpp"

namespace rondel::c {

/// The names of one kind that a library has had, each with its id. The upper half of an id tells this list from all
/// others.
class NameIds {
 public:
  explicit NameIds(const char* kind) : kind_(kind) {}

  [[nodiscard]] bool owns(std::uint64_t id) const { return id - firstId_ < names_.size(); }
  [[nodiscard]] const std::string& nameOf(std::uint64_t id) const { return names_.at(indexOf(id)); }

 protected:
  [[nodiscard]] std::size_t indexOf(std::uint64_t id) const { return static_cast<std::size_t>(id - firstId_); }
  /// Its place, which it keeps if it has had one.
  std::size_t enter(std::string name);
  [[nodiscard]] std::optional<std::uint64_t> idIfKnown(std::string_view name) const;
  [[noreturn]] RONDEL_COLD void throwUnknown(std::string_view name) const;
  [[noreturn]] RONDEL_COLD void throwBad(std::uint64_t id) const;

  std::uint64_t firstId_ = nextSerial() << 32U;

 private:
  const char* kind_;
  std::vector<std::string> names_;
  std::unordered_map<std::string, std::size_t> places_;
};

/// Those names, with what each stands for in one load.
template <class T>
class NamedList : public NameIds {
 public:
  /// It starts with the ids of `earlier`, and with nothing behind them.
  NamedList(const char* kind, const NameIds* earlier) : NameIds(earlier != nullptr ? *earlier : NameIds(kind)) {}

  std::uint64_t add(std::string name, T item) {
    const std::size_t index = enter(std::move(name));
    if (index >= items_.size()) items_.resize(index + 1);
    items_[index] = std::move(item);
    return firstId_ + index;
  }
  [[nodiscard]] const T* find(std::uint64_t id) const {
    return id - firstId_ < items_.size() && items_[indexOf(id)] ? &*items_[indexOf(id)] : nullptr;
  }
  [[nodiscard]] std::optional<std::uint64_t> findId(std::string_view name) const {
    const std::optional<std::uint64_t> id = idIfKnown(name);
    return id && find(*id) != nullptr ? id : std::nullopt;
  }
  /// Both throw `Error` if there is none.
  [[nodiscard]] std::uint64_t idOf(std::string_view name) const {
    if (const std::optional<std::uint64_t> id = findId(name)) return *id;
    throwUnknown(name);
  }
  [[nodiscard]] RONDEL_INLINE const T& operator[](std::uint64_t id) const {
    const T* item = find(id);
    if (item == nullptr) throwBad(id);
    return *item;
  }

 private:
  std::vector<std::optional<T>> items_;
};

/// What all loads of one library share.
struct SharedNames {
  struct Path {
    /// The id of its field.
    std::uint64_t field = 0;
    const std::vector<std::string>* keys = nullptr;
  };

  /// Of the components that the game has described.
  std::map<Symbol, std::size_t> structSizes;
  /// Paths get their ids when they are first asked for. The mutex guards the two below it.
  std::mutex mutex;
  NamedList<Path> paths{"field", nullptr};
  std::deque<std::vector<std::string>> keys;
};

/// One load of a library, with an id for each of its names. It never changes, so threads may share it.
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

  /// Each name keeps the id that it has in `earlier`, if that is not null.
  IndexedLibrary(Library loaded, const IndexedLibrary* earlier, std::shared_ptr<SharedNames> common);

  /// Both are for a field or a path, and throw `Error` if there is none.
  [[nodiscard]] RondelField findField(std::string_view name) const;
  [[nodiscard]] FieldPath pathOf(RondelField field) const {
    const FieldOfComponent* whole = fields.find(field.id);
    return whole != nullptr ? FieldPath{&whole->component, whole->field} : innerPathOf(field);
  }

  Library library;
  std::shared_ptr<SharedNames> shared;
  NamedList<Prefab> prefabs;
  NamedList<TypePtr> components;
  NamedList<FieldOfComponent> fields;
  NamedList<Event> keywords;
  NamedList<Parameter> parameters;

 private:
  [[nodiscard]] FieldPath innerPathOf(RondelField field) const;
};

/// "Life.health"
std::string fullNameOf(Symbol owner, const Field& field);

}  // namespace rondel::c
