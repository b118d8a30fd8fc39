#include "dice_forks.hpp"

#include <algorithm>
#include <rondel/core/error.hpp>
#include <utility>

#include "format.hpp"

namespace rondel::detail {
namespace {

/// Each way is run from its start, so without this a loop until a lucky draw would take quadratic time to refuse.
constexpr std::size_t mostDraws = 1000;
constexpr const char* unsteady =
    "the body drew otherwise after the same dice: it must depend on nothing but the world, and change nothing else";

thread_local DiceTree::Forks* innermost = nullptr;  // NOLINT(*-non-const-global-variables)

/// The probability of each sum, from the least.
std::vector<double> sumsOf(std::uint32_t count, std::uint32_t sides) {
  std::vector<double> sums{1};
  for (std::uint32_t die = 0; die < count; ++die) {
    std::vector<double> next(sums.size() + sides - 1);
    // Only the rising half is worked out, where the sliding sum loses no small figure.
    double window = 0;
    for (std::size_t sum = 0; 2 * sum < next.size(); ++sum) {
      window += (sum < sums.size() ? sums[sum] : 0) - (sum >= sides ? sums[sum - sides] : 0);
      next[sum] = next[next.size() - 1 - sum] = window / sides;
    }
    sums = std::move(next);
  }
  return sums;
}

}  // namespace

DiceTree::Forks::Forks(std::uint64_t mostWays) : outer_(std::exchange(innermost, this)), mostWays_(mostWays) {}

DiceTree::Forks::~Forks() { innermost = outer_; }

DiceTree::Forks* DiceTree::Forks::deciding(const Random& dice) {
  Forks* forks = innermost;
  while (forks != nullptr && forks->dice_ != &dice) forks = forks->outer_;
  return forks;
}

void DiceTree::Forks::fail(std::string reason) {
  if (fault_.empty()) fault_ = std::move(reason);
}

void DiceTree::Forks::refuseContinuous() {
  fail("a continuous draw (next, unit or between) has no exact odds: use chance, below or roll, or sample");
}

std::optional<bool> DiceTree::Forks::chance(double probability) {
  if (!(probability > 0 && probability < 1)) return probability >= 1;
  const std::optional<std::uint64_t> way = decide({.probability = probability});
  return way ? std::optional(*way == 0) : std::nullopt;
}

std::optional<std::uint64_t> DiceTree::Forks::roll(std::uint32_t count, std::uint32_t sides) {
  if (count == 0 || sides == 1) return count;
  if (count > mostDraws) fail(formatted("a roll has more than the limit of {} dice", mostDraws));
  const std::optional<std::uint64_t> way = decide({count, sides});
  return way ? std::optional(count + *way) : std::nullopt;
}

std::optional<std::uint64_t> DiceTree::Forks::decide(const Draw& draw) {
  if (taken_ == mostDraws) fail(formatted("one way has more than the limit of {} draws: sample instead", mostDraws));
  if (taken_ < path_.size() && forks_[path_[taken_].fork].draw != draw) fail(unsteady);
  if (fault_.empty() && taken_ == path_.size()) {
    ways_ += draw.ways() - 1;
    if (ways_ > mostWays_)
      fail(formatted("the dice can fall in more than the limit of {} ways: sample instead", mostWays_));
    forks_.push_back({draw, path_.empty() ? Turn() : path_.back()});
    path_.push_back({forks_.size() - 1, 0});
  }
  if (!fault_.empty()) return std::nullopt;
  const std::uint64_t way = path_[taken_++].way;
  probability_ *= probabilityOf(draw, way);
  return way;
}

double DiceTree::Forks::probabilityOf(const Draw& draw, std::uint64_t way) {
  if (draw.count == 0) return way == 0 ? draw.probability : 1 - draw.probability;
  if (draw.count == 1) return 1.0 / draw.sides;
  std::vector<double>& sums = sums_[{draw.count, draw.sides}];
  if (sums.empty()) sums = sumsOf(draw.count, draw.sides);
  return sums[static_cast<std::size_t>(way)];
}

DiceTree::DiceTree(std::uint64_t mostWays) : forks_(std::make_unique<Forks>(mostWays)) {}

DiceTree::~DiceTree() = default;

void DiceTree::follow(const Random& dice) { forks_->dice_ = &dice; }

std::uint64_t DiceTree::knownWays() const { return forks_->ways_; }

double DiceTree::finishWay() {
  Forks& own = *forks_;
  own.dice_ = nullptr;
  if (own.taken_ < own.path_.size()) own.fail(unsteady);
  if (!own.fault_.empty()) throw Error("cannot work out the odds: " + own.fault_);
  return own.probability_;
}

bool DiceTree::nextWay() {
  Forks& own = *forks_;
  Forks::Turn& tried = own.tried_;
  if (tried.fork < own.forks_.size() && ++tried.way == own.forks_[tried.fork].draw.ways()) tried = {tried.fork + 1, 1};
  if (tried.fork == own.forks_.size()) return false;
  own.path_ = {tried};
  while (own.path_.back().fork != 0) own.path_.push_back(own.forks_[own.path_.back().fork].after);
  std::ranges::reverse(own.path_);
  own.taken_ = 0;
  own.probability_ = 1;
  return true;
}

}  // namespace rondel::detail
