#include <algorithm>
#include <rondel/core/detail/extras.hpp>

#include "dispatch/dispatcher.hpp"
#include "registry/access.hpp"

namespace rondel::detail {

Payload borrowExtras(WorldView& world) {
  std::vector<Payload>& spare = world.dispatcher->spareExtras;
  if (spare.empty()) return {};
  Payload extras = std::move(spare.back());
  spare.pop_back();
  return extras;
}

void returnExtras(WorldView& world, Payload extras) {
  extras.clear();
  world.dispatcher->spareExtras.push_back(std::move(extras));
}

namespace {

RONDEL_NOINLINE Outcome dispatchWithOffered(const Event<>& cause, Handle target, const Name& keyword,
                                            PayloadRef payload) {
  WorldView& world = *Access::frame(cause).world;
  const std::vector<Field>& offered = Access::frame(cause).step->channel->info.extras;
  const Channel* channel = world.dispatcher->channels.find(keyword);
  if (channel == nullptr) return dispatch(&world, target, keyword, payload, nullptr);
  BorrowedExtras carried(world);
  for (const Field& extra : channel->info.extras) {
    if (std::ranges::find(offered, extra.name, &Field::name) == offered.end()) continue;
    const auto value = cause.get<Value>(extra.name);
    if (value.kind() != extra.type->valueKind()) continue;
    const bool isNumber = value.kind() == Value::Kind::number;
    carried.values.set(extra.name, isNumber ? std::clamp(value.as<double>(), extra.min, extra.max) : value);
  }
  return dispatch(&world, target, keyword, payload, &carried.values);
}

}  // namespace

Outcome dispatchCarrying(const Event<>& cause, Handle target, const Name& keyword, PayloadRef payload) {
  const Frame& frame = Access::frame(cause);
  if (!frame.step->channel->info.extras.empty()) return dispatchWithOffered(cause, target, keyword, payload);
  return dispatch(frame.world, target, keyword, payload, nullptr);
}

}  // namespace rondel::detail
