#include "replay/checks.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "entity_limit.hpp"
#include "format.hpp"
#include "sheet.hpp"
#include "text.hpp"
#include "trace/inspection.hpp"

namespace rondel::detail {
namespace {

using Kind = Value::Kind;

bool near(double a, double b) {
  return a == b ||
         (std::isfinite(a) && std::isfinite(b) && std::abs(a - b) <= 1e-9 * std::max({1.0, std::abs(a), std::abs(b)}));
}

/// What a missing extra value reads as, when it is compared with `expected`.
Value zeroLike(const Value& expected) {
  if (expected.kind() == Kind::number) return 0;
  if (expected.kind() == Kind::boolean) return false;
  return expected.kind() == Kind::text ? Value(Symbol()) : Value();
}

class Comparison {
 public:
  Comparison(const Player& player, bool isFloat) : player_(&player), isFloat_(isFloat) {}

  [[nodiscard]] bool matches(const Value& actual, const Value& expected) const {
    if (actual.kind() == Kind::entity) {
      if (expected.kind() == Kind::text) return player_->named(actual) == expected;
      const bool wantsNone = expected.isNull() || expected == Handle{};
      return wantsNone ? !player_->world().entity(actual.as<Handle>()).alive() : actual == expected;
    }
    if (actual.kind() != expected.kind()) return false;
    const auto same = [this](const Value& a, const Value& b) { return matches(a, b); };
    switch (actual.kind()) {
      case Kind::number:
        return near(actual.as<double>(), expected.as<double>()) ||
               near(actual.as<double>(), asStored(expected.as<double>()));
      case Kind::list:
        return std::ranges::equal(actual.items(), expected.items(), same);
      case Kind::map:
        return actual.entries().size() == expected.entries().size() &&
               std::ranges::all_of(expected.entries(), [&](const auto& entry) {
                 const Value* item = actual.find(entry.first);
                 return item != nullptr && same(*item, entry.second);
               });
      default:
        return actual == expected;
    }
  }

  [[nodiscard]] bool within(const Value& actual, const Scenario::Expectation& range) const {
    if (actual.kind() != Kind::number) return false;
    const auto number = actual.as<double>();
    return (!range.min || number >= *range.min || matches(actual, *range.min)) &&
           (!range.max || number <= *range.max || matches(actual, *range.max));
  }

 private:
  /// A float field that a file set to 0.1 must match 0.1.
  [[nodiscard]] double asStored(double number) const {
    return isFloat_ && std::abs(number) <= std::numeric_limits<float>::max() ? static_cast<float>(number) : number;
  }

  const Player* player_;
  bool isFloat_;
};

std::string showRange(const Scenario::Expectation& range) {
  if (range.min && range.max) return formatted("from {} to {}", *range.min, *range.max);
  return range.min ? formatted("at least {}", *range.min) : formatted("at most {}", range.max.value_or(0));
}

/// A heading with sentences under it, or nothing if there are none.
std::string listed(const Player& player, std::string_view heading, const std::vector<std::vector<Value>>& sentences) {
  const NameOf own = [&](Handle entity) { return player.nameOf(entity); };
  const auto name = [&](Handle entity) { return nameOrLabel(player.world().entity(entity), own); };
  std::string lines;
  for (const std::vector<Value>& sentence : sentences) lines += spoken(sentence, name) + '\n';
  return lines.empty() ? "" : formatted("{}:\n{}", heading, indented(lines, 8));
}

std::string mismatchText(const Player& player, const Evidence::Mismatch& mismatch) {
  const auto text = [&](const Value& item) { return item.isNull() ? "no such item" : rounded(player.named(item)); };
  return formatted("The lists differ at item {}, counted from 0: {} against {}.\n", mismatch.item, text(mismatch.left),
                   text(mismatch.right));
}

/// Those of a condition's reads that gave the item at which two lists differ, or all if that cannot be told.
std::vector<Sought> suspectsAmong(const Player& player, std::span<const Evidence::Read> reads,
                                  const std::optional<Evidence::Mismatch>& mismatch) {
  constexpr std::size_t mostSuspects = 32;
  std::vector<Sought> all;
  // Those that fit the left item and the right. What was wanted is mostly written on the right, and read from nowhere.
  std::array<std::vector<Sought>, 2> fitting;
  for (std::size_t fields = 0; const Evidence::Read& read : reads) {
    Sought sought{read.entity, read.component, read.field};
    all.push_back(sought);
    if (!mismatch || read.field.empty()) continue;
    const Observation seen = observe(player, sought);
    if (seen.value.kind() == Kind::list) sought.keys.push_back(std::to_string(mismatch->item));
    // The field of an entity that is gone reads as zero.
    const Value value = seen.gone.empty() ? observe(player, sought).value : Value(0);
    // Most often each item has come from one read.
    if (fields++ == mismatch->item && value == mismatch->left) return {sought};
    if (value == mismatch->left) fitting[0].push_back(sought);
    if (value == mismatch->right) fitting[1].push_back(sought);
  }
  if (!fitting[0].empty() || !fitting[1].empty()) all = fitting[0].empty() ? fitting[1] : fitting[0];
  all.erase(all.begin(), all.end() - static_cast<std::ptrdiff_t>(std::min(all.size(), mostSuspects)));
  return all;
}

}  // namespace

Diagnostic errorOfStep(const std::exception& error, const Location& step) {
  if (const auto* rule = dynamic_cast<const RuleError*>(&error))
    return {.where = rule->where(),
            .message = formatted("{}{} the step at {}", rule->reason(),
                                 std::string_view(rule->reason()).ends_with('?') ? " In" : ", in", step.str())};
  const bool lacksMemory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  return {.where = step, .message = lacksMemory ? "there is not enough memory for this step" : reasonOf(error)};
}

std::string shown(const Player& player, const Observation& observation) {
  return observation.gone.empty() ? rounded(player.named(observation.value)) : formatted("gone ({})", observation.gone);
}

std::optional<Finding> check(Player& player, const Scenario::Check& step) {
  constexpr std::ptrdiff_t mostParts = 6;
  if (player.held()) return std::nullopt;
  const std::vector<std::vector<Value>>& parts = player.evidence().parts;
  const std::optional<Evidence::Mismatch>& mismatch = player.evidence().mismatch;
  std::string trace =
      listed(player, "Its parts were", {parts.end() - std::min(std::ssize(parts), mostParts), parts.end()});
  if (mismatch) trace += mismatchText(player, *mismatch);
  return Finding{.failure = {step.expectation.where, step.expectation.path, "true", "false", trace},
                 .expectation = &step.expectation,
                 .reads = suspectsAmong(player, player.readsOf(step), mismatch)};
}

std::optional<Finding> check(const Player& player, const Scenario::Expectation& expectation) {
  const bool isRange = expectation.min || expectation.max;
  const Value expected = player.bound(expectation.value);
  Observation actual = observe(player, expectation);
  const bool isExtra = !expectation.entity && expectation.through.empty() && expectation.field != "stoppedBy";
  if (isExtra && actual.value.isNull()) actual.value = zeroLike(isRange ? Value(0) : expected);

  const Comparison comparison(player, expectation.isFloat);
  if (!actual.gone.empty()) {
    if (!isRange && expected.isNull() && actual.lacksKey) return std::nullopt;
  } else if (isRange ? comparison.within(actual.value, expectation) : comparison.matches(actual.value, expected)) {
    return std::nullopt;
  }
  Finding finding{{expectation.where, expectation.path, isRange ? showRange(expectation) : player.named(expected).str(),
                   shown(player, actual)},
                  &expectation};
  if (!expectation.component.empty() && !expectation.field.empty())
    finding.failure.trace = listed(player, "It is made of",
                                   explainStat(ownerOf(player, expectation), expectation.component, expectation.field));
  if (actual.value.kind() == Kind::list && expected.kind() == Kind::list) {
    const Value::List& found = actual.value.items();
    const auto [own, other] = std::ranges::mismatch(
        found, expected.items(), [&](const Value& a, const Value& b) { return comparison.matches(a, b); });
    const auto item = static_cast<std::size_t>(own - found.begin());
    finding.item = item;
    finding.failure.trace += mismatchText(
        player, {item, own != found.end() ? *own : Value(), other != expected.items().end() ? *other : Value()});
  }
  return finding;
}

}  // namespace rondel::detail
