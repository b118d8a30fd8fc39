#pragma once

#include <memory>
#include <optional>
#include <rondel/core/detail/function.hpp>
#include <rondel/core/detail/fusion.hpp>
#include <rondel/core/spec.hpp>
#include <span>
#include <string>
#include <vector>

namespace rondel {

class Prefab;

/// A keyword, as a registry knows it.
struct EventInfo {
  Symbol keyword{};
  std::string doc{};
  /// Null if it has only extra values.
  TypePtr payload{};
  /// The declared extra values. `initial` is the default; they have no offset.
  std::vector<Field> extras{};

  /// A field of the payload or a declared extra value, or a null pointer.
  [[nodiscard]] const Field* findValue(Name name) const;
};

namespace detail {
struct Catalog;
}  // namespace detail

/// The components, keywords, functions and prefabs that worlds and files may use. It is a value, and cheap to copy.
/// A call that throws changes nothing.
class Registry {
 public:
  /// Starts with core's own keywords.
  Registry();

  /// Registers components, and the keywords that they handle. Adding one again does nothing, and one with the name of a
  /// standard component takes its place. Throws `Error` if any other type has the name, or a keyword already has
  /// another payload.
  template <class... T>
  void add() {
    Registry all = *this;
    (all.add(typeOf<T>()), ...);
    *this = all;
  }
  /// Adds a component of another registry. One that a file defines takes the place of its earlier definition.
  void add(const TypePtr& component);

  /// Declares a keyword that no component handles, or gives any keyword a doc, or extra values with their defaults.
  /// One that the payload has already changes nothing. Throws `Error` if it has another type there.
  template <class P>
  void addEvent(const Keyword<P>& keyword, std::string_view doc = {}, const Payload& extras = {}) {
    addEvent(Name(keyword), doc, extras, detail::typeGetter<P>());
  }
  void addEvent(Name keyword, std::string_view doc = {}, const Payload& extras = {}) {
    addEvent(keyword, doc, extras, nullptr);
  }
  /// Adds a keyword of another registry.
  void addEvent(const EventInfo& event);

  /// Compiles these handlers of one keyword into one call, which serves an entity that has any of them, whatever stands
  /// between. Only the speed changes. Throws `Error` unless they are registered, and listed in running order.
  ///
  ///     registry.fuse<&Wings::onUpdate, &Sting::onUpdate>(events::update);
  template <auto... Handlers>
    requires(sizeof...(Handlers) >= 2)
  void fuse(Name keyword) {
    fuse(detail::Fused<Handlers...>::describe(keyword));
  }

  struct FunctionOptions {
    /// Promises that it changes nothing, and rolls no dice.
    bool pure = false;
    /// For `rondel components`.
    std::string doc{};
  };
  /// Lets rules call a function, which takes the place of any other of that name, a built-in one too. Its parameters
  /// and its result are `Entity`, `std::string_view`, any type of field, or vectors or spans of these. A `World&` is
  /// given to it unasked, and a rule may leave out a last `std::optional`. An `Error` that it throws becomes a
  /// `RuleError`. Throws `Error` if a rule could not write the name.
  ///
  ///     registry.addFunction<&lineOfSight>("lineOfSight", {.pure = true});
  template <auto Function>
  void addFunction(Name name, const FunctionOptions& options) {
    addFunction(name, options.doc, detail::nativeFunction<Function>(+Function, options.pure));
  }
  template <auto Function>
  void addFunction(Name name) {
    addFunction<Function>(name, FunctionOptions());
  }
  /// Whether C++ or a file has added one of that name.
  [[nodiscard]] bool hasFunction(Name name) const;

  /// What a stat's formula is given.
  class StatTerms {
   public:
    /// The amounts that count for a term, in order. Throws `Error` if the stat has no such term.
    [[nodiscard]] std::span<const double> operator[](Name term) const;

    double base = 0;

   private:
    friend struct detail::Access;
    std::span<const Symbol> names_;
    const std::vector<double>* amounts_ = nullptr;
  };
  struct StatOptions {
    /// What a field that may not exceed the stat does when that rises: it stays, gains as much, or keeps its fraction.
    /// When the stat falls, only `scale` does more than keep it within the new limit.
    enum class Carry : std::uint8_t { clamp, shift, scale };

    Carry carry = Carry::clamp;
    /// Terms besides the usual four, which need a formula.
    std::vector<Symbol> terms{};
    /// Takes the place of the usual one. It must depend on nothing else.
    double (*formula)(const StatTerms& terms) = nullptr;
  };
  /// Changes how a stat such as "Life.max" works. Throws `Error` unless that is a number field of a known component.
  void addStat(Name stat, const StatOptions& options);

  /// Names the two or three fields that `distance` and `within` go by, in place of Transform's x and y. They are
  /// numbers of one known component, or of a struct or a `std::array` in it. Throws `Error` otherwise.
  ///
  ///     registry.setPosition({"Pose.at.x", "Pose.at.y", "Pose.at.z"});
  void setPosition(const std::vector<Symbol>& fields);

  /// Lets components spawn these by name, through `World::prefab`. Each replaces any other of its name.
  /// `loadLibrary` does this for the prefabs that it loads.
  void addPrefabs(std::span<const Prefab> prefabs);

  /// Lets older saves open: their entities of the prefab `was` become those of the prefab `now`.
  void renamePrefab(Name was, Name now);
  /// Names what the game no longer has, which a load then drops: a component, a field such as "Mana.drain", or a
  /// prefab's entities.
  void retire(Name name);

  /// Each list is in the order of names. What these return is good until the registry next changes.
  [[nodiscard]] std::span<const TypePtr> components() const;
  [[nodiscard]] std::span<const EventInfo> events() const;
  [[nodiscard]] std::vector<Prefab> prefabs() const;
  /// Null if there is none.
  [[nodiscard]] TypePtr findComponent(Name component) const;
  [[nodiscard]] const EventInfo* findEvent(Name keyword) const;
  [[nodiscard]] std::optional<Prefab> findPrefab(Name prefab) const;

  /// A digest of Rondel's release and of the types, prefabs, rules and tables, which is the same on every platform.
  /// Peers that play together need equal ones. It covers what C++ code declares, and not what that does. It leaves out
  /// local components.
  [[nodiscard]] std::uint64_t fingerprint() const;

 private:
  friend struct detail::Access;
  void addEvent(Name keyword, std::string_view doc, const Payload& extras, detail::TypeGetter payload);
  void fuse(const detail::Fusion& fusion);
  void addFunction(Name name, std::string_view doc, detail::NativeFunction function);
  detail::Catalog& edit();

  std::shared_ptr<detail::Catalog> catalog_;
};

}  // namespace rondel
