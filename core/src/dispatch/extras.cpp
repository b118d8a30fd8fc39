#include <algorithm>
#include <rondel/core/detail/extras.hpp>

#include "lifecycle/state.hpp"

namespace rondel::detail {

BorrowedExtras::BorrowedExtras(Runtime& world) : values(stateOf(world).backlog.queue.borrowExtras()), world_(&world) {}

BorrowedExtras::~BorrowedExtras() { stateOf(*world_).backlog.queue.returnExtras(std::move(values)); }

Outcome dispatchCarrying(const Event<>& cause, Handle target, const Name& keyword, PayloadRef payload) {
  State& state = stateOf(cause.world());
  const std::vector<Field>& offered = topicOf(*Access::frame(cause).step).info.extras;
  const Topic* topic = offered.empty() ? nullptr : state.vocabulary.findTopic(keyword);
  if (topic == nullptr) return dispatch(&state, target, keyword, payload, nullptr);

  BorrowedExtras carried(state);
  for (const Field& extra : topic->info.extras) {
    if (std::ranges::find(offered, extra.name, &Field::name) == offered.end()) continue;
    const auto value = cause.get<Value>(extra.name);
    if (value.kind() != extra.type->valueKind()) continue;
    const bool isNumber = value.kind() == Value::Kind::number;
    carried.values.set(extra.name, isNumber ? std::clamp(value.as<double>(), extra.min, extra.max) : value);
  }
  return dispatch(&state, target, keyword, payload, &carried.values);
}

}  // namespace rondel::detail
