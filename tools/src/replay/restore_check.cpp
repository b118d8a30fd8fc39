#include "replay/restore_check.hpp"

#include <rondel/compare.hpp>

#include "format.hpp"
#include "replay/player.hpp"

namespace rondel::detail {
namespace {

/// A step with more rounds than this is interrupted and compared at intervals.
constexpr std::int64_t mostChecksAStep = 100;

/// A check costs a look at every entity, so checking a growing world at each step would take quadratic time. Checks are
/// paid for from an allowance of entities, to which each round adds a little.
class Allowance {
 public:
  void earn() { left_ += 32; }
  bool spend(const World& world) {
    // Even an empty world takes a while to make, and a repeat can come to millions of steps.
    const std::size_t cost = world.size() + (++checks_ > 10'000 ? 2000 : 0);
    if (cost > left_) return false;
    left_ -= cost;
    return true;
  }

 private:
  std::size_t left_ = 100'000;
  std::size_t checks_ = 0;
};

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
  Allowance allowance;
  Location lastAlike;
  for (std::size_t index = 0, next = 0; index < scenario.steps.size(); index = next) {
    const Scenario::Step& step = scenario.steps[index];
    const std::int64_t rounds = Player::rounds(step);
    const std::int64_t interval = rounds / mostChecksAStep + 1;
    std::string fault;
    const auto compare = [&] {
      if (plain.world().hash() != interrupted.world().hash()) fault = describe(plain, interrupted);
      return fault.empty();
    };
    try {
      for (std::int64_t round = 1; round <= rounds; ++round) {
        allowance.earn();
        plain.perform(step);
        interrupted.perform(step);
        if ((round % interval != 0 && round != rounds) || !allowance.spend(plain.world())) continue;
        if (!compare()) break;
        lastAlike = step.where;
        moveThroughSave(interrupted.world());
      }
      next = plain.after(index);
      if (interrupted.after(index) != next && compare()) fault = "one ends this repeat, and the other does not";
      if (fault.empty() && next == scenario.steps.size()) compare();
    } catch (const std::exception& error) {
      fault = formatted("the other threw: {}", error.what());
    }
    if (fault.empty()) continue;
    return Diagnostic{
        .where = step.where,
        .message = formatted("a plain run and one that was saved and restored differ after this step: {}. "
                             "They were last seen alike at line {}. Is a member left out of describe?",
                             fault, lastAlike.line())};
  }
  return std::nullopt;
}

}  // namespace rondel::detail
