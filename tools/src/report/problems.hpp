#pragma once

#include <vector>

#include "replay/checks.hpp"
#include "report/round.hpp"

namespace rondel::detail {

/// Places a run's failures and its error among the rounds, while the scenario is played again.
class Problems {
 public:
  Problems(const Player& player, const Scenario& scenario, const Replay& result);

  void endRound(const Scenario::Step& step, const Round& round);
  /// For a step that does not act, once it has been performed.
  void passBy(const Scenario::Step& step);

  /// The page's `Problem`s. `last` is the round in which the run ended.
  [[nodiscard]] Value data(const Round& last) const;
  /// How many failures `data` leaves out.
  [[nodiscard]] std::size_t leftOut() const { return result_->failures.size() - failed_.size(); }

 private:
  struct Failed {
    const Failure* failure = nullptr;
    const Scenario::Step* step = nullptr;
    const Scenario::Expectation* expectation = nullptr;
    Observation seen{};
    /// The last round before the check, and the last one of those that changed the value.
    Round checked{};
    Round changed{};
    bool hasFailed = false;
  };

  const Player* player_;
  const Scenario* scenario_;
  const Replay* result_;
  std::vector<Failed> failed_;
};

}  // namespace rondel::detail
