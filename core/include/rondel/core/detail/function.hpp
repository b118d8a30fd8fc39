#pragma once

// What a registry knows of the functions and tables that rules may name.

#include <rondel/core/detail/codec.hpp>
#include <rondel/core/entity.hpp>
#include <span>

namespace rondel::detail {

/// A last parameter for the braces that a rule may give, as it does to `spawn`. The function's first text is then the
/// name of the prefab that they edit.
struct Edited {
  struct Named {
    Symbol component;
    Symbol field;

    friend bool operator==(const Named&, const Named&) = default;
  };

  /// The prefab's components that the braces name, as they have edited them.
  std::span<const Movable> components{};
  std::span<const Named> fields{};
};

/// One call of a C++ function by a rule. Its arguments and its result travel as fields do.
class NativeCall {
 public:
  explicit NativeCall(WorldView& view) : world(&view) {}

  /// Puts the next argument into an object of its parameter's `FieldType`. One that was left out stays as it is.
  virtual void take(void* object) = 0;
  /// Takes the next argument as text that is only looked at. It lasts as long as the call.
  virtual std::string_view takeText() = 0;
  virtual void give(const void* result) = 0;

  WorldView* world;
  Edited edits{};
  /// The function's own.
  const void* context = nullptr;

 protected:
  ~NativeCall() = default;
};

struct NativeFunction {
  /// Without a `World&`. A null result is void.
  std::vector<const FieldType*> parameters{};
  const FieldType* result = nullptr;
  void (*run)(NativeCall& call) = nullptr;
  bool pure = false;
  /// Whether it may depend on more than the entities that it is given, as one that takes the world does.
  bool looksAround = false;
  bool takesEdits = false;
  /// With edits: a component that the prefab must have, if any.
  Symbol prefabNeeds{};
  /// The standard components that it works on.
  std::vector<TypeGetter> needs{};
  /// Whether it needs those only for a position, and so not at all if the game has named its own.
  bool needsPosition = false;
  /// That of its text, for the warnings about spelling.
  Symbol vocabulary{};
  /// For a function that is known only at run time, what `run` needs to call it.
  std::shared_ptr<const void> context{};
};

/// A function, a table, some named choices, how a stat works, or the fields that say where an entity is.
struct RuleWord {
  enum class Kind : std::uint8_t { function, table, choices, stat, position };

  Kind kind = Kind::function;
  Symbol name{};
  std::string doc{};
  /// For one that a file defines, that JSON, and what the compiler made of it. Otherwise `native` is set.
  Value definition{};
  std::shared_ptr<const void> compiled{};
  NativeFunction native{};
  /// How often its name has been given anew, so that an old library does not undo a reload.
  std::uint32_t revision = 0;
  /// A standard function gives way to a game's own of its name, whichever comes first.
  bool isStandard = false;
};

/// How a type in a function's signature is carried: as the field type `Stored`.
template <class T>
struct Passed {
  using Stored = T;
  static T take(NativeCall& call) {
    T value = T();
    call.take(&value);
    return value;
  }
  static void give(NativeCall& call, const T& value) { call.give(&value); }
};
template <>
struct Passed<World> {
  using Stored = void;
  static World& take(NativeCall& call) { return *call.world->owner; }
};
template <>
struct Passed<Edited> {
  using Stored = void;
  static Edited take(NativeCall& call) { return call.edits; }
};
template <>
struct Passed<void> {
  using Stored = void;
};
template <>
struct Passed<Entity> {
  using Stored = Handle;
  static Entity take(NativeCall& call) { return {*call.world, Passed<Handle>::take(call)}; }
  static void give(NativeCall& call, Handle entity) { call.give(&entity); }
};
template <>
struct Passed<std::string_view> {
  using Stored = std::string;
  static std::string_view take(NativeCall& call) { return call.takeText(); }
  static void give(NativeCall& call, std::string_view text) { Passed<Stored>::give(call, Stored(text)); }
};
template <class T>
  requires std::same_as<T, Entity>
struct Passed<std::vector<T>> {
  using Stored = std::vector<decltype(T().handle())>;
  static std::vector<T> take(NativeCall& call) {
    std::vector<T> entities;
    for (const Handle handle : Passed<Stored>::take(call)) entities.emplace_back(*call.world, handle);
    return entities;
  }
  static void give(NativeCall& call, const std::vector<T>& entities) {
    Passed<Stored>::give(call, Stored(entities.begin(), entities.end()));
  }
};
template <class T>
struct Passed<std::span<const T>> : Passed<std::vector<T>> {
  static void give(NativeCall& call, std::span<const T> items) {
    Passed<std::vector<T>>::give(call, {items.begin(), items.end()});
  }
};

template <class T>
using PassedAs = Passed<std::remove_cvref_t<T>>;

template <class T>
constexpr const FieldType* passedType() {
  if constexpr (std::is_void_v<typename PassedAs<T>::Stored>) {
    return nullptr;
  } else {
    return &fieldType<typename PassedAs<T>::Stored>;
  }
}

/// Made with braces, so that the arguments are taken from left to right.
template <auto Function, class Result, class... Parameters>
struct Invocation {
  explicit Invocation(NativeCall& call, decltype(PassedAs<Parameters>::take(call))&&... arguments) {
    if constexpr (std::is_void_v<Result>) {
      Function(static_cast<decltype(arguments)>(arguments)...);
    } else {
      PassedAs<Result>::give(call, Function(static_cast<decltype(arguments)>(arguments)...));
    }
  }
};

template <auto Function, class Result, class... Parameters>
NativeFunction nativeFunction(Result (* /*function*/)(Parameters...), bool pure) {
  const auto run = [](NativeCall& call) {
    [[maybe_unused]] const Invocation<Function, Result, Parameters...> done{call, PassedAs<Parameters>::take(call)...};
  };
  NativeFunction function{{passedType<Parameters>()...},
                          passedType<Result>(),
                          run,
                          pure,
                          (std::is_same_v<Parameters, World&> || ...),
                          (std::is_same_v<Parameters, Edited> || ...)};
  std::erase(function.parameters, nullptr);
  return function;
}

}  // namespace rondel::detail
