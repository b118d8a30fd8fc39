// Whether a world is as fast after a long game as it was at the start.

#include "long_games.hpp"
#include "peers/peers.hpp"

namespace bench {
namespace {

class HitsAfterChanges final : public ChangingBuffs {
 public:
  HitsAfterChanges() : ChangingBuffs(10), volleys_(job, pick(units, job.volleys())) {}

  void prepare() override { refillShields(); }
  void run() override { dealt_ = hitEach(volleys_.next()); }
  double checksum() override { return dealt_; }

 private:
  Volleys<rondel::Handle> volleys_;
  double dealt_ = 0;
};

Workload updateAfter(const std::string& name, Veterans::Past past) {
  return {"update after 1,000 " + name,
          1000,
          make<Veterans>(past, 1000),
          {within("after 10", 1.1, make<Veterans>(past, 10))}};
}

}  // namespace

void addEndurance(Workloads& workloads) {
  workloads.push_back({"40 kinds of buff on 10k: a change",
                       BuffChanges::perRound,
                       make<ChangingBuffs>(),
                       {faster("EnTT", 1, with_entt::changingBuffs())}});
  workloads.push_back({"40 kinds of buff on 10k: a hit after 10M changes",
                       buffedArmy.alive(),
                       make<HitsAfterChanges>(),
                       {faster("EnTT", 1, with_entt::hitsAfterChanges())}});
  workloads.push_back(updateAfter("reloads", Veterans::Past::reloads));
  workloads.push_back(updateAfter("waves", Veterans::Past::waves));
}

}  // namespace bench
