#pragma once

// Reading and writing a field, an extra value, or something inside one.

#include "rules/vm/program.hpp"

namespace rondel::detail::lang {

/// The way from a component or a payload to a value in it.
struct Member {
  enum class Of : std::uint8_t { own, payload, extra, entity };
  /// Into a list or a map, by an argument; or into an optional or a `Shared<>`. Then on by `offset`.
  struct Hop {
    const FieldType* through = nullptr;
    std::size_t offset = 0;
  };

  Of of = Of::own;
  Symbol component{};
  std::uint64_t layout = 0;
  /// To the first hop, or if there is none, all the way.
  std::size_t offset = 0;
  std::vector<Hop> hops{};
  /// The last field on the way, which gives the range, and the type at the end of the way.
  Field field{};
  const FieldType* type = nullptr;
  /// If the way ends at that field: the field that it may not exceed; and its struct, if it is the limit of another.
  std::shared_ptr<const Field> limit{};
  TypePtr limited{};
  /// For `+=` and `-=` on a pool, which gains or loses just that much, as it does by a hit, whatever its modifiers are.
  bool movesValue = false;

  /// Whether it is a component's number, or an entry of its map of numbers.
  [[nodiscard]] bool mayBeStat() const {
    return (of == Of::own || of == Of::entity) && type->isNumber() &&
           (hops.empty() || (hops.size() == 1 && hops.front().through->kind == FieldType::Kind::map));
  }
};

/// A site's `number`, for `readMember`.
enum Reading : std::uint8_t {
  readValue,
  /// For an assignment: with no component, a missing item reads as zero too.
  readToAssign,
  /// Of a number, its value without modifiers. So too for the last.
  readBase,
  readCount,
  /// Whether the last hop finds something.
  readPresence,
  /// The last argument, if the last hop finds nothing.
  readOrElse,
};

/// The site's detail is the `Member`. The arguments are the entity, or else the object or anything; then one for each
/// hop into a list or a map; and then the value to write.
Cell readMember(const Call& call);
Cell writeMember(const Call& call);
/// `writeMember`, where the value is more items for a list.
Cell appendToMember(const Call& call);
/// `writeMember`, for a number with no hop on its way.
void assignNumber(const Site& assignment, std::byte* object, double number, WorldView& world);
/// The storage of the component that `object` is, if stats must see a write to this member of it. Otherwise null.
const StorageView* watchedStorage(const Member& member, Handle owner, const std::byte* object, const WorldView& world);
/// `assignNumber`, for such a one.
void assignWatched(const Site& assignment, Handle owner, const StorageView& storage, double number, WorldView& world);
/// Gives a member with no hops its value, in an object that is in no world yet.
void assignFresh(const Member& member, void* object, Cell value, const Call& call);
/// The value for an extra, within its range and no more than `limit`.
Value extraFor(const Member& member, Cell value, std::optional<double> limit, const Call& call);
/// Throws `Fault` if the value is not of the extra's type.
Cell fromExtra(const Field& extra, const Value& value, const Type& type, Arena& arena);

/// If the running rule has lowered this limit, brings down what that limits, and tells the game.
void followLimit(const Scratch::WrittenLimit& written, WorldView& world);

[[noreturn]] RONDEL_COLD void failRedefined(const Site& site, Symbol component);
const StorageView& storageFor(const Call& call, Symbol component, std::uint64_t layout);

}  // namespace rondel::detail::lang
