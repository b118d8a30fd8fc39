// Builds a shape's chains, and fuses them.

#include <algorithm>
#include <rondel/core/detail/priorities.hpp>
#include <tuple>

#include "registry/access.hpp"
#include "store/shapes.hpp"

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
  return std::ranges::equal(fusion.parts, steps.first(fusion.parts.size()),
                            [&](const Fusion::Part& part, const Step& step) {
                              return part.type == nullptr || world.poolCache.at(part.cacheHash).value.pool == step.pool;
                            });
}

/// The longest that fits at the start of these steps, or null.
const Fusion* fusionAt(std::span<const Step> steps, const std::vector<Fusion>& fusions) {
  const Fusion* longest = nullptr;
  for (const Fusion& fusion : fusions) {
    if ((longest == nullptr || fusion.parts.size() > longest->parts.size()) && fits(fusion, steps)) longest = &fusion;
  }
  return longest;
}

}  // namespace

void Shapes::rebuildChains() {
  for (Storage& storage : vocabulary_->storages()) storage.forgetQuietChanges();
  for (Topic& topic : vocabulary_->topics()) std::ranges::fill(topic.chains, Chain{});
  for (std::uint32_t shape = 1; shape < shapes_.size(); ++shape) buildChains(shape);
}

void Shapes::buildChains(std::uint32_t number) {
  vocabulary_->world().chainCache.clear();
  Shape& shape = *shapes_[number];
  shape.quiet = std::ranges::all_of(shape.members, isQuiet);
  quietMembers_.resize(shapes_.size());
  quietMembers_[number] = shape.quiet ? shape.members : std::span<const Member>();
  std::vector<Step> sorted;
  const auto addSteps = [&](const Member& member, bool passes) {
    const TypeInfo& type = member.storage->type();
    for (const HandlerInfo& handler : type.handlers) {
      if (handler.pass != passes) continue;
      const int priority = priorityOf(handler, member.priorities);
      sorted.push_back({handler.run, member.storage, &vocabulary_->topic(handler.keyword), &handler, type.name,
                        priority, handler.always, handler.context.get()});
    }
  };
  for (const Member& member : shape.members) addSteps(member, false);
  if (shape.ofWorld) {
    for (Storage& storage : vocabulary_->storages()) addSteps({&storage}, true);
  }
  std::ranges::sort(sorted, runsBefore);

  const std::vector<Fusion>& fusions = Access::catalog(vocabulary_->registry()).fusions;
  std::vector<Step>& steps = steps_.emplace_back();
  steps.reserve(2 * sorted.size());  // So that no step moves.
  for (std::span<const Step> rest = sorted; !rest.empty(); rest = rest.subspan(1)) {
    const bool isFirst = steps.empty() || steps.back().run == nullptr;
    Step& step = steps.emplace_back(rest.front());
    const Fusion* fusion = fusionAt(rest, fusions);
    if (fusion != nullptr) step.run = fusion->run;
    if (rest.size() == 1 || rest[1].channel != step.channel) steps.emplace_back();
    if (!isFirst) continue;

    std::vector<Chain>& chains = topicOf(step).chains;
    if (number >= chains.size()) chains.resize(number + 1);
    const bool entersFused = fusion != nullptr && isCached(*fusion, rest, vocabulary_->world());
    chains[number] = {entersFused ? fusion->enter : &runChain<Unfused>, &step};
  }
}

}  // namespace rondel::detail
