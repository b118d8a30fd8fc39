#include <bit>
#include <cmath>

#include "lifecycle/world_data.hpp"
#include "mixing.hpp"

namespace rondel {
namespace {

class Digest {
 public:
  [[nodiscard]] std::uint64_t value() const { return state_; }

  void add(std::uint64_t word) { state_ = detail::mixed((state_ ^ word) + 0x9e3779b97f4a7c15); }
  void addText(Name text) { add(text.hash()); }
  /// Processors differ in the sign and payload of the NaN that they make.
  void addReal(double number) {
    add(std::isnan(number) ? 0x7ff8'0000'0000'0000 : std::bit_cast<std::uint64_t>(number));
  }

  void addValue(const Value& value) {
    switch (value.kind()) {
      case Value::Kind::null:
        add(2);
        break;
      case Value::Kind::boolean:
        add(value.as<bool>() ? 1 : 0);
        break;
      case Value::Kind::number:
        addReal(value.as<double>());
        // Beyond 2^53, different integers make the same double.
        if (value.isWhole())
          add(value.as<double>() < 0 ? static_cast<std::uint64_t>(value.as<std::int64_t>())
                                     : value.as<std::uint64_t>());
        break;
      case Value::Kind::text:
        addText(value.as<std::string_view>());
        break;
      case Value::Kind::entity:
        add(value.as<Handle>().slot);
        add(value.as<Handle>().generation);
        break;
      case Value::Kind::list:
        add(value.items().size());
        for (const Value& item : value.items()) addValue(item);
        break;
      case Value::Kind::map:
        add(value.entries().size());
        for (const auto& [key, item] : value.entries()) {
          addText(key);
          addValue(item);
        }
    }
  }

  void addComponent(const detail::Storage& storage, std::uint32_t slot) {
    addText(storage.type().name);
    forState(storage.type(), [&](const Field& field) { addValue(field.read(storage.address(slot))); });
    addReal(storage.expiry(slot).value_or(-1));
    for (const Priority& moved : storage.prioritiesAt(slot)) {
      addText(moved.keyword);
      add(static_cast<std::uint64_t>(moved.priority));
    }
  }

 private:
  std::uint64_t state_ = 0;
};

}  // namespace

std::uint64_t World::hash() const {
  const detail::WorldData& world = detail::dataOf(*this);
  Digest digest;
  digest.addReal(world.clock.now());
  digest.add(world.random.state());
  for (std::uint32_t slot = 0; slot < world.slotWords.size(); ++slot) {
    if (detail::placeOf(slot) == 0) digest.addText(world.slots.kindOfPage(detail::pageOf(slot)));
    const bool alive = (world.slotWords[slot] & detail::aliveBit) != 0;
    digest.add(std::uint64_t{detail::generationOf(world.slotWords[slot])} << 1U | (alive ? 1U : 0U));
    if (!alive) continue;
    world.components.forComponents(slot, [&](const detail::Storage& storage) { digest.addComponent(storage, slot); });
    if (const detail::Family::Member& member = world.families.of(slot);
        member.parent != detail::Family::none || !member.role.empty()) {
      digest.add(std::uint64_t{member.parent} << 32U | member.next);
      digest.addText(member.role);
    }
    if (const double* end = world.clock.lifetimes.find(slot)) digest.addReal(*end);
  }
  for (const std::uint32_t slot : world.slots.byAge()) digest.add(slot);
  std::vector<detail::StatBase> bases;
  world.statistics.copyBases(bases);
  for (const auto& [slot, component, field, base] : bases) {
    digest.add(slot);
    digest.addText(component);
    digest.addText(field);
    digest.addReal(base);
  }
  return digest.value();
}

}  // namespace rondel
