#include "replay/restore_check.hpp"

#include <rondel/tools/compare.hpp>

#include "format.hpp"
#include "replay/player.hpp"

namespace rondel::detail {
namespace {

/// A step with more rounds than this is interrupted and compared at intervals.
constexpr std::int64_t mostChecksAStep = 100;

/// Only described fields make it into an image, and a new world has nothing else to remember them by.
void moveThroughSave(World& world) {
  World fresh(world.registry());
  fresh.restore(world.image());
  world = std::move(fresh);
}

std::string describe(const Player& plain, const Player& interrupted) {
  const Difference first = compareWorlds(plain.world(), interrupted.world()).front();
  const Value named = plain.named(first.entity);
  const std::string label = formatted("{}#{}", plain.world().entity(first.entity).prefabName(), first.entity.slot);
  return first.str(named.kind() == Value::Kind::text ? named.as<std::string>() : label);
}

}  // namespace

std::optional<Diagnostic> checkRestore(const Scenario& scenario, const ReplayOptions& options) {
  Player plain(scenario, options);
  Player interrupted(scenario, options);
  for (const Scenario::Step& step : scenario.steps) {
    const std::int64_t rounds = Player::rounds(step);
    const std::int64_t interval = rounds / mostChecksAStep + 1;
    std::string fault;
    try {
      for (std::int64_t round = 0; round < rounds && fault.empty(); ++round) {
        if (round % interval == 0) moveThroughSave(interrupted.world());
        plain.perform(step);
        interrupted.perform(step);
        const bool due = (round + 1) % interval == 0 || round + 1 == rounds;
        if (due && plain.world().hash() != interrupted.world().hash()) fault = describe(plain, interrupted);
      }
    } catch (const std::exception& error) {
      fault = formatted("the other threw: {}", error.what());
    }
    if (fault.empty()) continue;
    return Diagnostic{.where = step.where,
                      .message = "a plain run and one that was saved and restored first differ after this step: " +
                                 fault + ". Is a member left out of describe?"};
  }
  return std::nullopt;
}

}  // namespace rondel::detail
