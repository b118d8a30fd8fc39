// The battle under rollback, and mirrored.

#include <list>
#include <rondel/mirror.hpp>
#include <rondel/rollback.hpp>

#include "rondel_battle.hpp"

namespace bench {
namespace {

using namespace with_rondel;

constexpr std::uint32_t units = 10'000;
constexpr int lag = 8;

/// The second player's inputs come 8 frames late, and each was guessed wrongly.
class Rollbacks final : public Battle {
 public:
  Rollbacks() : Battle(units) {
    while (match_.frame() < lag - 1) advance();
    // Until each of its snapshots has its memory.
    for (int frame = 0; frame < 48; ++frame) {
      prepare();
      run();
    }
  }

  void prepare() override { advance(); }
  void run() override {
    const int frame = match_.frame() - lag;
    match_.give(1, frame, frame + 1);
    match_.catchUp();
    hash_ = match_.hash(frame);
  }
  double checksum() override { return static_cast<double>(hash_); }

 private:
  void advance() {
    match_.give(0, match_.frame(), match_.frame());
    match_.advance();
  }
  /// The first player's input is the frame's number.
  void step(std::span<const int> inputs) {
    directors_.resize(static_cast<std::size_t>(inputs[0]) + 1, director);
    battle::Director own = directors_.back();
    own.play(*this, 1);
    directors_.push_back(own);
  }

  std::vector<battle::Director> directors_;
  Rollback<int> match_{world, [this](World& /*world*/, std::span<const int> inputs) { step(inputs); }, {.window = lag}};
  std::uint64_t hash_ = 0;
};

/// Each packet is acknowledged before the next.
class Mirrored : public Battle {
 public:
  explicit Mirrored(std::size_t clients) : Battle(units) {
    while (publishers_.size() < clients) publishers_.push_back(&owned_.emplace_back(world));
    makePackets();
    deliver();
  }

  double checksum() override { return static_cast<double>(packets_.front().size()); }

 protected:
  void makePackets() { packets_ = Publisher::packets(publishers_); }
  /// All clients get the same packets, so one mirror stands for them.
  void deliver() {
    const std::vector<std::byte> receipt = mirror_.apply(packets_.front());
    for (Publisher* publisher : publishers_) publisher->acknowledge(receipt);
  }

 private:
  World client_{world.registry()};
  Mirror mirror_{client_};
  std::list<Publisher> owned_;
  std::vector<Publisher*> publishers_;
  std::vector<std::vector<std::byte>> packets_;
};

class IdlePackets final : public Mirrored {
 public:
  using Mirrored::Mirrored;

  void run() override { makePackets(); }
};

class FramesPackets final : public Mirrored {
 public:
  using Mirrored::Mirrored;

  void prepare() override {
    deliver();
    director.play(*this, 1);
  }
  void run() override { makePackets(); }
};

class AppliedPackets final : public Mirrored {
 public:
  using Mirrored::Mirrored;

  void prepare() override {
    director.play(*this, 1);
    makePackets();
  }
  void run() override { deliver(); }
};

Comparison plainFrame(double target) {
  return withinOther("a plain frame", target, make<Battle>(units), battle::framesOfRun);
}

}  // namespace

void addOnline(Workloads& workloads) {
  workloads.push_back({"online: going back 8 frames, for each", lag, make<Rollbacks>(), {plainFrame(4)}});
  workloads.push_back({"online: a packet when nothing changed", 1, make<IdlePackets>(1U), {plainFrame(2)}});
  workloads.push_back({"online: applying a frame's packet", 1, make<AppliedPackets>(1U), {plainFrame(2)}});
  workloads.push_back({"online: a frame's packets for 10 clients",
                       1,
                       make<FramesPackets>(10U),
                       {within("one client", 5, make<FramesPackets>(1U))}});
}

}  // namespace bench
