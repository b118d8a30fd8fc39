#include "shapes.hpp"

#include <algorithm>
#include <rondel/core/detail/priorities.hpp>
#include <tuple>

#include "access.hpp"

namespace rondel::detail {
namespace {

bool isQuiet(const Member& member) {
  const TypeInfo& type = member.storage->type();
  const auto watchesStructure = [](const HandlerInfo& handler) {
    const Name keyword = handler.keyword;
    return keyword == events::spawned || keyword == events::destroyed || keyword == events::componentAttached ||
           keyword == events::componentRemoved;
  };
  return type.trivial && type.onAttach == nullptr && type.onDetach == nullptr && type.onLink == nullptr &&
         std::ranges::none_of(type.handlers, watchesStructure);
}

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

/// Keyword by keyword, and within each the running order. One type's handlers lie in the order of their declaration.
bool runsBefore(const Step& a, const Step& b) {
  const auto rank = [](const Step& step) {
    return std::tuple(Name(step.handler->keyword).hash(), -std::int64_t{step.priority}, step.component.view(),
                      step.handler);
  };
  return rank(a) < rank(b);
}

/// How a chain starts if it does not start with a fusion.
struct Unfused {
  static void run(Frame& frame, const Step* first) { first->run(frame, first); }
};

bool fits(const Fusion& fusion, std::span<const Step> steps) {
  return steps.size() >= fusion.parts.size() && std::ranges::equal(fusion.parts, steps.first(fusion.parts.size()),
                                                                   [&](const Fusion::Part& part, const Step& step) {
                                                                     return step.handler->keyword == fusion.keyword &&
                                                                            part.is(step.component, *step.handler);
                                                                   });
}

bool isCached(const Fusion& fusion, std::span<const Step> steps, const Runtime& world) {
  return std::ranges::equal(
      fusion.parts, steps.first(fusion.parts.size()), [&](const Fusion::Part& part, const Step& step) {
        return part.type == nullptr || world.poolCache.at(Name(part.type()->cppName).hash()).value.pool == step.pool;
      });
}

/// Starts, at each step, the longest fusion that fits there.
void fuse(std::span<Step> steps, const std::vector<Fusion>& fusions, const Runtime& world) {
  for (; !steps.empty(); steps = steps.subspan(1)) {
    std::size_t longest = 0;
    for (const Fusion& fusion : fusions) {
      if (fusion.parts.size() > longest && fits(fusion, steps)) {
        longest = fusion.parts.size();
        steps.front().run = fusion.run;
        steps.front().enter = isCached(fusion, steps, world) ? fusion.enter : &runChain<Unfused>;
      }
    }
  }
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

void Shapes::rebuildChains() {
  for (Storage& storage : vocabulary_->storages()) storage.forgetQuietChanges();
  for (Topic& topic : vocabulary_->topics()) std::ranges::fill(topic.firstSteps, nullptr);
  for (std::uint32_t shape = 1; shape < shapes_.size(); ++shape) buildChains(shape);
}

void Shapes::buildChains(std::uint32_t number) {
  vocabulary_->world().chainCache.clear();
  Shape& shape = *shapes_[number];
  shape.quiet = std::ranges::all_of(shape.members, isQuiet);
  std::vector<Step> sorted;
  const auto addSteps = [&](const Member& member, bool passes) {
    const TypeInfo& type = member.storage->type();
    for (const HandlerInfo& handler : type.handlers) {
      if (handler.pass != passes) continue;
      const int priority = priorityOf(handler, member.priorities);
      sorted.push_back({handler.run, &runChain<Unfused>, member.storage, &vocabulary_->topic(handler.keyword), &handler,
                        type.name, priority, handler.always, handler.context.get()});
    }
  };
  for (const Member& member : shape.members) addSteps(member, false);
  if (shape.ofWorld) {
    for (Storage& storage : vocabulary_->storages()) addSteps({&storage}, true);
  }
  std::ranges::sort(sorted, runsBefore);
  fuse(sorted, Access::catalog(vocabulary_->registry()).fusions, vocabulary_->world());

  std::vector<Step>& steps = steps_.emplace_back();
  for (std::size_t index = 0; index < sorted.size(); ++index) {
    steps.push_back(sorted[index]);
    if (index + 1 == sorted.size() || sorted[index + 1].channel != sorted[index].channel) steps.emplace_back();
  }
  steps.shrink_to_fit();

  for (std::size_t index = 0; index < steps.size(); ++index) {
    if (index != 0 && steps[index - 1].run != nullptr) continue;
    Topic& topic = topicOf(steps[index]);
    if (number >= topic.firstSteps.size()) topic.firstSteps.resize(number + 1);
    topic.firstSteps[number] = &steps[index];
  }
}

}  // namespace rondel::detail
