#pragma once

#include <deque>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/stat_support.hpp>

#include "store/store.hpp"

namespace rondel::detail {

/// One field of one type of component, or one entry of a field that is a map of numbers.
struct FieldInfo {
  /// The digest of an entry that is absent. No number has it.
  static constexpr std::uint64_t absent = 0x7ff8'0000'0000'0001;

  Storage* storage = nullptr;
  const Field* field = nullptr;
  /// Its storage's number in the high half, and its index in the low. Worlds that have the same types agree on it.
  std::uint32_t id = 0;
  Symbol key{};
  /// "Life.max" and "max", or "Resistance.factors.fire" and "factors.fire".
  Symbol name{};
  Symbol path{};
  std::shared_ptr<const StatRule> rule{};
  /// The field that it may not exceed, and those that may not exceed it.
  const FieldInfo* limit = nullptr;
  std::vector<const FieldInfo*> limited{};
  /// Where the field lies in its component.
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  bool isNumber = false;
  bool isDouble = false;
  /// Whether it is a double whose moving has no consequence by itself: no limit, hook, period or modifier of its own.
  bool isInert = false;
  /// Whether its type is tame, and says that a handler writes to it.
  bool isWrittenByHandlers = false;

  /// Changes whenever its value does. That of a number is the bits of a double. Each of these takes the component.
  [[nodiscard]] std::uint64_t digest(const std::byte* component) const {
    return isDouble ? digestOf(bitsAt<double>(component + offset)) : otherDigest(component);
  }
  [[nodiscard]] double numberOf(std::uint64_t digest) const {
    return digest == absent ? field->missing : std::bit_cast<double>(digest);
  }
  [[nodiscard]] double number(const std::byte* component) const { return numberOf(digest(component)); }
  /// Empty takes an entry out of its map.
  void setNumber(std::byte* component, std::optional<double> number) const {
    if (!isDouble || !number) return setOther(component, number);
    std::memcpy(component + offset, &*number, sizeof(double));
  }
  /// The nearest that the field can hold: rounded down for an integer, and within its range.
  [[nodiscard]] double fitted(double number) const;

 private:
  [[nodiscard]] std::uint64_t otherDigest(const std::byte* component) const;
  void setOther(std::byte* component, std::optional<double> number) const;
};

/// One modifier of one type of component. A type whose fields list modifiers has one for all of those.
struct ModifierEntry {
  Storage* storage = nullptr;
  /// Null for the listed ones.
  const ModifierInfo* info = nullptr;
  /// Null until it is first asked for.
  const FieldInfo* stat = nullptr;
};

/// Gives numbers to a world's fields and modifiers, by which plain tables can name them.
class StatCatalog {
 public:
  StatCatalog(Store& store, const Registry& registry) : store_(&store), registry_(&registry) {}

  /// For when the registry has changed. Returns whether the rule of a stat that it knows has, or the position.
  bool learn(bool redefines);
  /// As `detail::ownAxes`.
  [[nodiscard]] const Axes& ownAxes() const { return ownAxes_; }

  RONDEL_INLINE const FieldInfo& field(std::uint32_t id, Symbol key = {}) {
    const std::vector<FieldInfo>& all = fields_[id >> 16U];
    return key.empty() && !all.empty() ? all[id & 0xffffU] : describe(id, key);
  }
  /// The field that holds that offset.
  const FieldInfo& fieldAt(const StorageView& storage, std::size_t offset, Symbol key = {}) {
    const FieldInfo* found = &field(wholeStorage(storage).number() << 16U);
    while (offset - found->offset >= found->size) ++found;  // The distance to one that starts later wraps round.
    return key.empty() ? *found : field(found->id, key);
  }
  /// Each throws `Error` unless it is a stat's name. The second takes a path, such as "factors.fire".
  const FieldInfo& statNamed(Name stat) {
    const FieldInfo* known = known_.find(stat.hash());
    return known != nullptr ? *known : learnStat(stat);
  }
  const FieldInfo& statNamed(const Storage& storage, Name path);

  [[nodiscard]] const ModifierEntry& modifier(std::uint32_t number) const { return modifiers_[number]; }
  /// The number of a storage's first modifier. The others follow it.
  [[nodiscard]] std::uint32_t firstModifier(const Storage& storage) const { return firstModifiers_[storage.number()]; }
  /// Null if no entity can have it. Throws `Error` if it is no stat.
  const FieldInfo* statOf(std::uint32_t modifier) {
    return modifiers_[modifier].stat != nullptr ? modifiers_[modifier].stat : findStatOf(modifier);
  }

 private:
  const FieldInfo& describe(std::uint32_t id, Symbol key);
  const FieldInfo& learnStat(Name stat);
  const FieldInfo* findStatOf(std::uint32_t modifier);
  [[nodiscard]] std::shared_ptr<const StatRule> ruleOf(Symbol stat) const;

  Store* store_;
  const Registry* registry_;
  /// By the number of their storage. Each is empty until it is first asked for.
  std::vector<std::vector<FieldInfo>> fields_;
  std::deque<FieldInfo> entries_;
  /// By their name; and the entries by their field's id and their key, too.
  KeyTable<const FieldInfo*> known_;
  std::vector<ModifierEntry> modifiers_;
  std::vector<std::uint32_t> firstModifiers_;
  Axes ownAxes_;
};

}  // namespace rondel::detail
