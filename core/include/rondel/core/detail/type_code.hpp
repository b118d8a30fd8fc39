#pragma once

// The side of a type's description that only the runtime reads.

#include <cstddef>
#include <memory>
#include <rondel/core/field.hpp>
#include <vector>

namespace rondel {
class Entity;
struct TypeInfo;
using TypePtr = std::shared_ptr<const TypeInfo>;
}  // namespace rondel

namespace rondel::detail {

/// The library's way to the inside of its public classes.
struct Access;
struct Frame;
struct Runner;
struct Step;
struct Contribution;
class ListedModifiers;

/// Which entities a handler hears, or a modifier changes, as seen from its holder.
enum class Reach : std::uint8_t { self, parent, children, any };

/// `object` is the component, or the listener. The payload is the frame's, and comes along to stay in a register.
using StepFunction = void (*)(void* object, void* payload, Frame& frame);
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

/// A method. Shared libraries may differ in its tag, and compilers in its name, so either will do.
struct MethodId {
  const void* tag = nullptr;
  std::string_view name{};

  friend bool operator==(const MethodId& a, const MethodId& b) {
    return a.tag == b.tag || (!a.name.empty() && a.name == b.name);
  }
};

struct HandlerCode {
  StepFunction run = nullptr;
  /// If not null, a runner for any chain, which is quicker than the plain one where it meets this `run`.
  const Runner* runner = nullptr;
  TypeGetter payload = nullptr;  ///< Null if it takes any payload.
  MethodId method{};             ///< By which a fusion finds it.
  std::shared_ptr<const void> context{};
  /// For a rule, its first instruction, which `context` keeps alive.
  const void* entry = nullptr;
};

/// One modifier that a component declares.
struct ModifierInfo {
  /// "Life.max"; or for a stat that was given as a member, its component and its offset there.
  Symbol stat{};
  TypeGetter statOwner = nullptr;
  std::size_t statOffset = 0;
  Reach of = Reach::self;
  /// It tells the world what it reads, and changes nothing.
  void (*evaluate)(const ModifierInfo& self, const void* component, Entity holder, Entity subject,
                   Contribution& into) = nullptr;
  std::shared_ptr<const void> context{};
};

struct TypeCode {
  /// For a component that a file defines, that JSON. Such a one can be defined anew, which raises `revision`.
  Value definition{};
  std::uint32_t revision = 0;
  /// State that the runtime keeps in it. It is saved, but no file sets it, and attaching again leaves it alone.
  std::vector<Field> bookkeeping{};

  /// Equal for two types exactly when objects of one can be used as the other.
  std::uint64_t layout = 0;
  const TypeTag* tag = nullptr;
  std::shared_ptr<const void> context{};
  std::size_t size = 0;
  std::size_t alignment = 1;
  bool trivial = false;  ///< May be copied as bytes, and needs no destructor.
  /// Whether a handler or a hook is not const, and so might keep `this` and write through it later.
  bool hasMutableMethods = false;
  std::string_view cppName{};
  Lifetime lifetime{};
  Hook onAttach = nullptr;
  Hook onDetach = nullptr;
  Hook onLink = nullptr;
  void (*onStatChanged)(void* component, Entity self, Name field) = nullptr;
  std::vector<ModifierInfo> modifiers{};
  /// Set if its fields say which stats it modifies. It lists those of one reach, which is `self` or `parent`.
  void (*listModifiers)(const void* component, Reach of, ListedModifiers& into) = nullptr;
  /// Whether it leaves its name to a game's own component. Those that a later release has added do.
  bool yields = false;
  /// Set if it counts periods. It gives the world time at which the next one ends.
  double (*nextPeriodEnd)(const TypeInfo&, const void* component) = nullptr;
  /// Whether its handlers of `update` have nothing to do until then, whatever happens.
  bool sleeps = false;
};

}  // namespace rondel::detail
