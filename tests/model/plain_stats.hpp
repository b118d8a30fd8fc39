#pragma once

// Stats with no memory: each is worked out from all the modifiers in the world, whenever it is asked for.

#include <algorithm>
#include <cmath>
#include <string_view>

#include "model/plain_unit.hpp"

namespace model {

class PlainStats {
 public:
  /// `level` depends on no stat, `max` on levels, `value` on `max`, and `speed` on both. So one pass in that order
  /// does.
  static void workOut(Units& units, double time) {
    for (const Stat stat : {level, max, speed}) {
      for (int entity = 0; entity < units.count(); ++entity) {
        if (auto& stats = units.of(entity).stats) set(*stats, stat, PlainStats(units, entity, stat, time).result());
      }
    }
  }

 private:
  enum Term : std::uint8_t { add, increase, multiply, replace };
  struct Amount {
    double amount = 0;
    /// 0 is none.
    int key = 0;
  };

  /// Finds its place in `kinds` at compile time.
  struct KindNamed {
    consteval KindNamed(const char* name) {
      while (std::string_view(kinds.at(place).name) != name) ++place;
    }
    std::size_t place = 0;
  };

  static void set(Unit::Stats& stats, Stat stat, std::optional<double> result) {
    const double from = stats.now.at(stat);
    double& to = stats.now.at(stat) = result.value_or(stats.base.at(stat));
    if (stat == level) to = std::floor(to);
    if (stat != max || from == to) return;
    double& carried = stats.now[value];
    carried = carried == from ? to : std::min(stats.fresh ? carried : carried * to / from, to);
    stats.base[value] = carried;
  }

  PlainStats(const Units& units, int subject, Stat stat, double time)
      : units_(&units), subject_(subject), stat_(stat), time_(time) {
    for (holder_ = 0; holder_ < units.count(); ++holder_) {
      if (units.lives(holder_)) gather(units.of(holder_));
    }
  }

  [[nodiscard]] static std::optional<double> countOf(const Unit& unit, KindNamed kind) {
    const auto found = unit.components.find(kind.place);
    return found != unit.components.end() ? std::optional(found->second.count) : std::nullopt;
  }

  void give(Of reach, Stat stat, Term term, double amount, int key = 0) {
    if (stat == stat_ && units_->reaches(holder_, reach, subject_)) terms_.at(term).push_back({amount, key});
  }

  /// By their component's name.
  void gather(const Unit& holder) {
    const Pool own = holder.stats ? holder.stats->now : Pool{};
    if (const auto n = countOf(holder, "Banner"); n && holder.parent == units_->of(subject_).parent)
      give(Of::any, level, add, std::fmod(*n, 7) - 2, 1);
    if (holder.effect) {
      give(Of::parent, speed, add, 0.3);
      give(Of::parent, max, multiply, 1.1);
    }
    if (countOf(holder, "Census")) {
      const auto hasRing = [](const Unit& unit) { return countOf(unit, "Ring").has_value(); };
      give(Of::self, speed, increase, static_cast<double>(std::ranges::count_if(*units_, hasRing)) * 0.1);
    }
    if (const auto n = countOf(holder, "Flank"); n && units_->reaches(holder_, Of::siblings, subject_)) {
      const std::vector<int>& row = units_->of(holder.parent).children;
      if (std::abs(std::ranges::find(row, holder_) - std::ranges::find(row, subject_)) == 1)
        give(Of::siblings, speed, add, std::fmod(*n, 5) + own[level]);
    }
    if (const auto n = countOf(holder, "Frenzy"); n && own[value] < own[max] / 2)
      give(Of::parent, speed, multiply, 0.55 + std::fmod(*n, 10) / 10, 1 + static_cast<int>(*n) % 2);
    if (countOf(holder, "Leader")) give(Of::children, max, increase, std::abs(own[level]) * 0.07);
    if (countOf(holder, "Pack")) give(Of::self, level, add, static_cast<double>(holder.children.size()) * 0.7);
    if (const auto n = countOf(holder, "Ring")) give(Of::parent, max, add, *n * 0.1 + std::abs(own[level]));
    if (const auto n = countOf(holder, "Root"); n && std::fmod(*n, 3) == 0) give(Of::children, speed, replace, *n);
    if (holder.effect) give(Of::parent, level, add, holder.effect->stacks);
    if (countOf(holder, "Waning") && holder.end) give(Of::self, speed, add, std::max(*holder.end - time_, 0.0));
  }

  /// Without those that another with the same key outranks.
  [[nodiscard]] std::vector<double> counted(Term term) const {
    const double nothing = term == multiply ? 1 : 0;
    const std::vector<Amount>& all = terms_.at(term);
    std::vector<double> amounts;
    for (const Amount& one : all) {
      const auto outranks = [&](const Amount& other) {
        const bool goesFarther = one.amount > nothing ? other.amount > one.amount : other.amount < one.amount;
        return other.key == one.key && (goesFarther || (other.amount == one.amount && &other < &one));
      };
      if (one.key == 0 || one.amount == nothing || std::ranges::none_of(all, outranks)) amounts.push_back(one.amount);
    }
    return amounts;
  }

  [[nodiscard]] std::optional<double> result() const {
    const auto& stats = units_->of(subject_).stats;
    if (!stats || std::ranges::all_of(terms_, &std::vector<Amount>::empty)) return std::nullopt;
    if (!terms_[replace].empty()) return terms_[replace].back().amount;
    double added = 0;
    double increased = 0;
    double multiplied = 1;
    for (const double amount : counted(add)) added += amount;
    for (const double amount : counted(increase)) increased += amount;
    for (const double amount : counted(multiply)) multiplied *= amount;
    return (stats->base.at(stat_) + added) * (1 + increased) * multiplied;
  }

  const Units* units_;
  int subject_;
  Stat stat_;
  double time_;
  int holder_ = 0;
  std::array<std::vector<Amount>, 4> terms_;
};

}  // namespace model
