#pragma once

// What the rule language and the standard components need of stats, beyond the public API.

#include <array>
#include <functional>
#include <rondel/core/world.hpp>

namespace rondel::detail {

/// What files call each `Scope`.
inline constexpr std::array<std::string_view, 5> scopeWords{"self", "parent", "children", "any", "siblings"};

inline constexpr std::array<std::string_view, 4> usualTerms{"add", "increase", "multiply", "set"};
inline constexpr std::size_t mostTerms = 255;
enum UsualTerm : std::uint8_t { addTerm, increaseTerm, multiplyTerm, setTerm };

/// What one modifier gives one stat. A term is known by its place among the stat's: the usual four, and then its own.
struct Contribution {
  struct Term {
    std::size_t term = 0;
    double amount = 0;

    friend bool operator==(const Term&, const Term&) = default;
  };

  /// Throws `Error` if the stat has no such term. It first looks at the `likely` place.
  void add(Name term, double amount, std::size_t likely = 0);

  std::vector<Term> terms{};
  Value key{};
  /// The stat's name and those of its terms.
  Symbol stat{};
  std::span<const Symbol> termNames{};
};

/// Takes the modifiers that a component's fields list.
class ListedModifiers {
 public:
  virtual void add(Name stat, UsualTerm term, double amount, Symbol key) = 0;

 protected:
  ~ListedModifiers() = default;
};

/// The `vocabulary` of a map whose keys are the names of stats.
inline constexpr std::string_view statVocabulary = "$stat";
/// Whether a field names prefabs or stats, and so must follow their renames.
inline bool holdsNames(const Field& field) { return field.namesPrefab || field.vocabulary == statVocabulary; }

/// What a `RuleWord` of the kind `stat` has compiled.
struct StatRule {
  Registry::StatOptions::Carry carry{};
  /// The usual four, and then its own.
  std::vector<Symbol> terms{usualTerms.begin(), usualTerms.end()};
  /// Empty for the usual one. It is given the amounts that count, for each of the `terms`.
  std::function<double(WorldView&, double base, std::span<const std::vector<double>> amounts)> formula{};
};

struct StatField {
  TypePtr component{};
  const Field* field = nullptr;
  /// For an entry of a map.
  Symbol key{};
};
/// For a name such as "Life.max" or "Resistance.factors.fire". Throws `Error`, with the likely spelling, unless that is
/// a number field, or an entry of a map of numbers.
StatField findStat(const Registry& registry, std::string_view stat);
/// "Life.max"
Symbol statOf(const ModifierInfo& modifier);
/// Throws `Error` unless the two go together.
void checkStatRule(const StatField& stat, const StatRule& rule);

/// A component's way to what only the library's own may declare.
struct SpecAccess {
  template <class T>
  static TypeInfo& type(Spec<T>& spec) {
    return *spec.type_.operator->();
  }
};

// While the world `tracksReads`, these say what the modifier that is being worked out depends on.

/// The field that holds this offset, which it first brings up to date. The entity need not have the component.
void readsField(WorldView& world, Handle entity, const StorageView& storage, std::size_t offset);
/// Whether it lives, which components, parent and children it has, and when it or they expire.
void readsStructure(WorldView& world, Handle entity);
/// Something outside the world, so that it is worked out again in each update.
void readsTime(WorldView& world);
inline constexpr std::uint32_t mostSharedParts = 256;
/// The value of a part of that modifier which depends on its holder alone, and so is kept once for all its subjects.
double sharedPart(WorldView& world, std::uint32_t part);

/// While it lives, what is read counts as read by a game's C++ code, which may look at more than it uses. So it sees a
/// stat as that stands, and is no cause of a cycle.
class LooseReads {
 public:
  explicit LooseReads(WorldView& world);
  LooseReads(const LooseReads&) = delete;
  LooseReads& operator=(const LooseReads&) = delete;
  ~LooseReads();

 private:
  WorldView* world_;
  bool wasLoose_;
};

/// Whether a write at this offset may have to be seen. If not, it needs none of the following.
bool isWatched(const WorldView& world, std::uint32_t slot, const StorageView& storage, std::size_t offset);
/// The base of the number field at this offset, or of its entry with that key, if the entity has modifiers for it.
std::optional<double> baseAt(WorldView& world, Handle entity, const StorageView& storage, std::size_t offset,
                             Symbol key = {});
/// Assigns to the base of the number field at this offset, if it is a stat. Returns whether it is.
bool assignToBase(WorldView& world, Handle entity, const StorageView& storage, std::size_t offset, double number);
/// Calls `write`, which changes the field that holds this offset, and brings up to date what depends on that. If that
/// fails, the field gets its old value back. Otherwise its `onChanged` runs. `write` finds a map's entries at their
/// bases.
void writeField(WorldView& world, Handle entity, const StorageView& storage, std::size_t offset,
                const std::function<void()>& write);
/// Runs a field's `onChanged`, unless the two values are equal or the component is gone. It needs a `DeferScope`.
void runChangeHook(WorldView& world, Handle entity, const StorageView& storage, const Field& field, const Value& from,
                   const Value& to);
/// Tells the clock that a field which holds a period has changed.
void notePeriodChange(WorldView& view, std::uint32_t slot, const StorageView& storage);
/// Sends `statChanged` for a field that its limit has brought down, and lets stats see it.
void reportLimited(WorldView& world, Handle entity, const StorageView& storage, const Field& field, double from);

}  // namespace rondel::detail
