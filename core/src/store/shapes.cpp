#include "store/shapes.hpp"

#include <algorithm>

namespace rondel::detail {
namespace {

std::vector<std::uint64_t> identityOf(const std::vector<Member>& members, bool ofWorld) {
  std::vector<std::uint64_t> identity{ofWorld ? 1U : 0U};
  for (const Member& member : members) {
    identity.insert(identity.end(), {member.storage->number(), member.priorities.size()});
    for (const Priority& moved : member.priorities) {
      identity.insert(identity.end(), {Name(moved.keyword).hash(), static_cast<std::uint64_t>(moved.priority)});
    }
  }
  return identity;
}

}  // namespace

Shapes::Shapes(Vocabulary& vocabulary) : vocabulary_(&vocabulary) {
  shapes_.push_back(std::make_unique<Shape>());  // Slot::deadShape
}

std::uint32_t Shapes::find(std::vector<Member> members, bool ofWorld) {
  std::ranges::sort(members, {}, [](const Member& member) { return member.storage->type().name.view(); });
  std::vector<std::uint64_t> identity = identityOf(members, ofWorld);
  if (const auto known = numbers_.find(identity); known != numbers_.end()) return known->second;

  auto shape = std::make_unique<Shape>(Shape{std::move(members), ofWorld, true, {}});
  const auto number = static_cast<std::uint32_t>(shapes_.size());
  shapes_.push_back(std::move(shape));
  buildChains(number);
  numbers_.emplace(std::move(identity), number);
  return number;
}

std::uint32_t Shapes::findNeighbour(std::uint32_t shape, Storage& storage) {
  Shape& from = *shapes_[shape];
  std::vector<Member> members = from.members;
  if (std::erase_if(members, [&](const Member& member) { return member.storage == &storage; }) == 0) {
    members.push_back({&storage});
  }
  const std::uint32_t neighbour = find(std::move(members), from.ofWorld);
  from.neighbours.set(keyOf(&storage), neighbour);
  return neighbour;
}

}  // namespace rondel::detail
