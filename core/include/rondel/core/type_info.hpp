#pragma once

#include <cstddef>
#include <memory>
#include <rondel/core/field.hpp>
#include <string>
#include <vector>

namespace rondel {

class Entity;
struct TypeInfo;
using TypePtr = std::shared_ptr<const TypeInfo>;

namespace detail {
/// The library's way to the inside of its public classes.
struct Access;
struct Frame;
struct Step;
using StepFunction = void (*)(Frame&, const Step*);
using TypeGetter = const TypePtr& (*)();
/// Stands for a C++ type in caches, by its address. That differs between shared libraries, so a miss is settled by
/// name.
struct TypeTag {
  TypeGetter type = nullptr;
};
using Hook = void (*)(const TypeInfo&, void* component, Entity self);

/// Handles an object whose C++ type is not known. `move` constructs; `assign` moves into a live object.
struct Lifetime {
  void (*construct)(const TypeInfo&, void* object) = nullptr;
  void (*move)(const TypeInfo&, void* object, void* from) = nullptr;
  void (*assign)(const TypeInfo&, void* object, void* from) = nullptr;
  void (*destroy)(const TypeInfo&, void* object) = nullptr;
};
}  // namespace detail

/// Where a handler or a listener stands in its chain.
struct HandlerOptions {
  /// Higher runs first.
  int priority = 0;
  /// Runs even after the event was stopped.
  bool always = false;
};

/// Moves a component's one handler for a keyword.
struct Priority {
  Symbol keyword{};
  int priority = 0;

  friend bool operator==(const Priority&, const Priority&) = default;
};

/// What a handler may do, for `rondel check` to warn of two that tie where their order counts.
struct HandlerEffects {
  /// As a rule names them: "event.amount", "self.Life.health".
  std::vector<Symbol> writes{};
  bool stops = false;
};

/// One handler or pass that a component declares.
struct HandlerInfo : HandlerOptions {
  Symbol keyword{};
  /// A pass is a handler of `update` on the world entity, not on the entities that have the component.
  bool pass = false;
  /// The keyword that a batched pass sends.
  Symbol sends{};
  HandlerEffects effects{};
  /// For a rule, "file:line".
  std::string origin{};

  detail::StepFunction run = nullptr;
  detail::TypeGetter payload = nullptr;  ///< Null if it takes any payload.
  std::string_view method{};             ///< Its C++ name, by which a fusion finds it.
  std::shared_ptr<const void> context{};
};

/// All that `describe` said about a component or a payload struct.
struct TypeInfo {
  Symbol name{};
  std::string doc{};
  std::vector<Field> fields{};
  /// In the order declared.
  std::vector<HandlerInfo> handlers{};

  /// For a component that a file defines, that JSON. Such a one can be defined anew, which raises `revision`.
  Value definition{};
  std::uint32_t revision = 0;
  /// State that the runtime keeps in it. It is saved, but no file sets it, and attaching again leaves it alone.
  std::vector<Field> bookkeeping{};

  /// Equal for two types exactly when objects of one can be used as the other.
  std::uint64_t layout = 0;
  const detail::TypeTag* tag = nullptr;
  std::shared_ptr<const void> context{};
  std::size_t size = 0;
  std::size_t alignment = 1;
  bool trivial = false;  ///< May be copied as bytes, and needs no destructor.
  std::string_view cppName{};
  detail::Lifetime lifetime{};
  detail::Hook onAttach = nullptr;
  detail::Hook onDetach = nullptr;
  detail::Hook onLink = nullptr;

  /// Calls `visit(field)` for the fields and then the bookkeeping: all that is state.
  template <class Visit>
  void forState(Visit visit) const {
    for (const Field& one : fields) visit(one);
    for (const Field& one : bookkeeping) visit(one);
  }
  /// A field or a piece of bookkeeping, or a null pointer.
  [[nodiscard]] const Field* findState(Name field) const;
  /// A null pointer if there is none.
  [[nodiscard]] const Field* findField(Name field) const;
  /// Throws `Error`, with the likely spelling, if there is none.
  [[nodiscard]] const Field& field(Name field) const;
};

template <class T>
class Spec;

/// A component or a payload: a struct with `static void describe(Spec<T>&)`.
template <class T>
concept Described = !std::is_const_v<T> && requires(Spec<T>& spec) { T::describe(spec); };

/// What `T::describe` says. Throws `Error` if the description contradicts itself.
template <class T>
const TypePtr& typeOf();

}  // namespace rondel
