#pragma once

// The side of a type's description that only the runtime reads.

#include <cstddef>
#include <functional>
#include <memory>
#include <rondel/core/field.hpp>
#include <rondel/core/handler_options.hpp>
#include <vector>

namespace rondel {
class Entity;
struct HandlerInfo;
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

/// What a handler that runs once in each period declares: `Spec::every`, or a rule with "every".
struct Every {
  /// Runs one period. Null for any other handler.
  StepFunction tick = nullptr;
  /// Throws `fault` as the handler's own kind of error, or gives that to `WorldOptions::onError`.
  void (*fail)(Frame& frame, const std::string& fault) = nullptr;
  /// The period, unless a field has it.
  double seconds = 0;
  Symbol field{};
  /// Set by `finishType`: that field's place among the type's, and what a save calls the period's count.
  std::size_t fieldIndex = 0;
  Symbol name{};
};

/// The `StepFunction` of each handler that has an `Every`. It runs the periods that are due.
void runPeriods(void* component, void* payload, Frame& frame);

struct HandlerCode {
  StepFunction run = nullptr;
  /// If not null, a runner for any chain, which is quicker than the plain one where it meets this `run`.
  const Runner* runner = nullptr;
  TypeGetter payload = nullptr;  ///< Null if it takes any payload.
  const void* method = nullptr;  ///< Its `methodTag`, by which a fusion finds it.
  Every every{};
  /// Whether it may write through a pointer. A rule cannot: it announces each write.
  bool mayWrite = false;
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
  Scope of = Scope::self;
  /// It tells the world what it reads, and changes nothing.
  void (*evaluate)(const ModifierInfo& self, const void* component, Entity holder, Entity subject,
                   Contribution& into) = nullptr;
  /// Set for a modifier from a file. It works out one of the parts that `sharedPart` keeps.
  double (*evaluatePart)(const ModifierInfo& self, std::uint32_t part, Entity holder) = nullptr;
  std::shared_ptr<const void> context{};
};

/// A standard component says `using Tame = T` if its functions keep no pointer, and of its own fields write only those
/// that they name in `Spec::effects`, or else `touch`. So nothing has to look for other writes by them.
template <class T>
concept Tame = std::is_same_v<typename T::Tame, std::remove_const_t<T>>;
/// A tame one may name a `vital` field, as Life does its health. Its `onEmptied` runs however that comes to 0.
template <class T>
concept HasVital = Tame<T> && requires { T::vital; };
/// What is left of a vital field below this counts as nothing.
constexpr bool isEmptied(double vital) { return vital < 1e-9; }

struct TypeCode {
  /// For a component that a file defines, that JSON. Such a one can be defined anew, which raises `revision`.
  Value definition{};
  std::uint32_t revision = 0;

  /// Equal for two types exactly when objects of one can be used as the other.
  std::uint64_t layout = 0;
  const TypeTag* tag = nullptr;
  std::shared_ptr<const void> context{};
  std::size_t size = 0;
  std::size_t alignment = 1;
  bool trivial = false;  ///< May be copied as bytes, and needs no destructor.
  /// Whether a handler or a hook is not const, and so might keep `this` and write through it later.
  bool hasMutableMethods = false;
  bool isTame = false;
  /// Whether it has room, between its fields, for a pointer that it may have cached.
  bool mayCachePointers = false;
  /// How to copy its fields and no other members: by offset, which bits of a word, and then the fields that are left.
  std::vector<std::pair<std::size_t, std::uint64_t>> plainWords{};
  std::vector<std::size_t> otherFields{};
  std::string_view cppName{};
  Lifetime lifetime{};
  Hook onAttach = nullptr;
  Hook onDetach = nullptr;
  Hook onLink = nullptr;
  Hook onEmptied = nullptr;
  std::size_t vitalOffset = 0;
  void (*onStatChanged)(void* component, Entity self, Name field) = nullptr;
  std::vector<ModifierInfo> modifiers{};
  /// Set if its fields say which stats it modifies. It lists those of one scope, which is `self` or `parent`.
  void (*listModifiers)(const void* component, Scope of, ListedModifiers& into) = nullptr;
  /// The components that its handlers take as further parameters.
  std::vector<TypeGetter> siblings{};
  /// Set if its pass counts a wait down. It gives the seconds after which an `advance` must stop, or infinity.
  double (*secondsToWait)(const void* component) = nullptr;
  /// Whether any of its fields `tellsChanges`.
  bool hasChangeHooks = false;
  /// If set, `setParent` leaves it to this whether and when to `move` the entity to that other parent.
  void (*onMove)(Entity self, Entity parent, const std::function<void()>& move) = nullptr;
  /// For a payload: whether a queued event that has it still reaches an entity that is destroyed first.
  bool outlivesSubject = false;
};

}  // namespace rondel::detail
