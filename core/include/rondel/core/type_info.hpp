#pragma once

#include <rondel/core/detail/type_code.hpp>
#include <rondel/core/field.hpp>
#include <string>
#include <vector>

namespace rondel {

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
  /// Those that its result depends on, named likewise.
  std::vector<Symbol> reads{};
};

/// One handler or pass that a component declares.
struct HandlerInfo : HandlerOptions, detail::HandlerCode {
  Symbol keyword{};
  /// A pass is a handler of `update` on the world entity, not on the entities that have the component.
  bool pass = false;
  /// The keyword that a batched pass sends.
  Symbol sends{};
  HandlerEffects effects{};
  /// For a rule, "file:line".
  std::string origin{};
};

/// All that `describe` said about a component or a payload struct.
struct TypeInfo : detail::TypeCode {
  Symbol name{};
  std::string doc{};
  std::vector<Field> fields{};
  /// In the order declared.
  std::vector<HandlerInfo> handlers{};
  /// The names that it has had.
  std::vector<Symbol> was{};
  /// Whether it is no part of the state: see `Spec::local`.
  bool isLocal = false;

  /// A null pointer if there is none.
  [[nodiscard]] const Field* findField(Name field) const;
  /// Throws `Error`, with the likely spelling, if there is none.
  [[nodiscard]] const Field& field(Name field) const;
};

template <class T>
class Spec;

/// Specialise it, with a `static void describe(Spec<T>&)`, for a struct that you cannot add to, such as `glm::vec2`.
template <class T>
struct Describe {};

/// A component, a payload or a part of one: a struct with `static void describe(Spec<T>&)`, or with a `Describe<T>`.
template <class T>
concept Described =
    !std::is_const_v<T> &&
    (requires(Spec<T>& spec) { T::describe(spec); } || requires(Spec<T>& spec) { Describe<T>::describe(spec); });

namespace detail {
template <class T>
constexpr bool requireDescribed() {
  static_assert(Described<T>, "A component or payload needs `static void describe(rondel::Spec<T>& spec)`.");
  return true;
}
}  // namespace detail

/// What `T::describe` says. Throws `Error` if the description contradicts itself.
template <class T>
const TypePtr& typeOf();

}  // namespace rondel
