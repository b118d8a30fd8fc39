#include "mixing.hpp"
#include "snapshot/walk.hpp"

namespace rondel {
namespace detail {
namespace {

std::uint64_t folded(std::uint64_t digest, std::uint64_t word) {
  digest = (digest ^ word) * 0x9e37'79b9'7f4a'7c15;
  return digest ^ digest >> 29U;
}

/// An odd number for each place of a page, by which what lies there is multiplied.
constexpr std::array<std::uint64_t, pageSize> weights = [] {
  std::array<std::uint64_t, pageSize> all{};
  for (std::uint64_t place = 0; place < pageSize; ++place) all.at(place) = mixed(place + 1) | 1U;
  return all;
}();

/// Each fact has a digest of its own, and those are summed, so that none waits for the one before.
class Hasher {
 public:
  enum class Fact : std::uint8_t { world, page, ages, duration, period, priority, base, family, role, lifetime };

  template <class... Words>
  void add(Fact fact, std::uint32_t slot, std::uint64_t first, Words... words) {
    std::uint64_t digest = (static_cast<std::uint64_t>(fact) << 32U | slot) * 0xd6e8'feb8'6659'fd93 ^ first;
    ((digest = folded(digest, 0) ^ words), ...);
    sum += mixed(digest);
  }

  void components(const Storage& storage, std::uint32_t page, Mask present) {
    std::uint64_t salt = mixed(hashOf(storage.name) + 2 * std::uint64_t{page} + (storage.isCover() ? 1 : 0));
    sum += mixed(salt ^ present);
    std::uint64_t allWeights = 0;
    forSlots(0, present, [&](std::uint32_t place) { allWeights += weights[place]; });
    for (const Field& field : storage.type().fields) {
      const FieldType& type = *field.type;
      const std::byte* members = storage.pages[page].data + field.offset;
      const std::size_t stride = storage.stride;
      const bool isDouble = type.kind == FieldType::Kind::float64 && !type.shared;
      salt = folded(salt, 1);
      const auto digestOfPlace = [&](std::uint32_t place) {
        const std::byte* member = members + place * stride;
        return mixed(salt ^ (isDouble ? digestOf(bitsAt<double>(member)) : digestAt(type, member)));
      };
      // The entities of one prefab mostly agree in a field, which is then read once, for the same sum.
      std::uint64_t own = 0;
      if (areAllEqual(members, type.size, stride, present)) {
        own = digestOfPlace(firstPlace(present)) * allWeights;
      } else {
        forSlots(0, present, [&](std::uint32_t place) { own += digestOfPlace(place) * weights[place]; });
      }
      sum += own;
    }
  }
  void duration(std::uint32_t slot, const Storage& storage, double time) {
    add(Fact::duration, slot, hashOf(storage.name), digestOf(time));
  }
  void period(std::uint32_t slot, const Storage& storage, const Every& every, const Period& period) {
    add(Fact::period, slot, hashOf(storage.name), hashOf(every.name), digestOf(period.since), digestOf(period.done),
        digestOf(period.length));
  }
  void priority(std::uint32_t slot, Symbol component, const Priority& moved) {
    add(Fact::priority, slot, hashOf(component), hashOf(moved.keyword), static_cast<std::uint32_t>(moved.priority));
  }
  void base(const StatBase& stat) {
    add(Fact::base, stat.slot, hashOf(stat.component), hashOf(stat.field),
        stat.base ? digestOf(*stat.base) : FieldInfo::absent,
        stat.unspent ? digestOf(*stat.unspent) : FieldInfo::absent);
  }
  void family(std::uint32_t slot, const Family::Member& member) {
    if (member.parent != Family::none) add(Fact::family, slot, std::uint64_t{member.parent} << 32U | member.next);
  }
  void role(std::uint32_t slot, Symbol role) { add(Fact::role, slot, hashOf(role)); }
  /// Only a rebase reads it, and an older save has none.
  static void origin(std::uint32_t /*slot*/, const WorldImage::Origin& /*origin*/) {}
  void lifetime(std::uint32_t slot, double time) { add(Fact::lifetime, slot, digestOf(time)); }

  std::uint64_t sum = 0;

 private:
  static std::uint64_t hashOf(Name name) { return name.hash(); }
};

}  // namespace
}  // namespace detail

std::uint64_t World::hash() const {
  using Fact = detail::Hasher::Fact;
  detail::WorldData& world = detail::upToDate(*this);
  detail::Hasher hasher;
  hasher.add(Fact::world, 0, detail::digestOf(world.clock.now()), world.random.state());
  for (std::uint32_t page = 0; page < world.pageCount(); ++page) {
    std::uint64_t generations = 0;
    for (std::uint32_t place = 0; place < detail::pageSize; ++place)
      generations += detail::generationOf(world.slotWords[detail::slotAt(page, place)]) * detail::weights[place];
    hasher.add(Fact::page, page, Name(world.slots.kindOfPage(page)).hash(), generations);
    walkState(world, page, detail::fullPage, hasher);
  }
  std::uint64_t ages = 0;
  for (const std::uint32_t slot : world.slots.byAge()) ages = detail::folded(ages, slot);
  hasher.add(Fact::ages, 0, ages);
  return hasher.sum;
}

}  // namespace rondel
