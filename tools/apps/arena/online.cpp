#include "online.hpp"

#include <cmath>
#include <map>
#include <rondel/mirror.hpp>
#include <rondel/rollback.hpp>

#include "controls.hpp"
#include "messages.hpp"

namespace arena {
namespace {

using Arrival = Network::Arrival;

void stepWith(Game& game, std::span<const std::uint8_t> inputs) {
  game.step(std::array{ordersOf(inputs[0]), ordersOf(inputs[1])});
}

/// The host's watchers. They are shown only confirmed frames, so they never see a hit that is taken back.
class Audience {
 public:
  Audience(Game& game, Network& network) : game_(&game), network_(&network) { game.start(2); }

  void add(Network::Peer peer) {
    publishers_.try_emplace(peer, game_->world(), PublisherOptions{.events = {"damaged"}});
  }
  void remove(Network::Peer peer) { publishers_.erase(peer); }
  void acknowledge(Network::Peer peer, std::span<const std::byte> receipt) {
    if (const auto found = publishers_.find(peer); found != publishers_.end()) found->second.acknowledge(receipt);
  }

  /// Plays the frames that have been confirmed since the last call, and sends every third.
  void follow(const Rollback<std::uint8_t>& match) {
    while (frames_ < match.confirmed()) {
      stepWith(*game_, std::array{match.input(0, frames_).value_or(0), match.input(1, frames_).value_or(0)});
      if (++frames_ % 3 == 0) publish(Message::packet);
    }
  }
  void publish(Message kind) {
    for (auto& [peer, publisher] : publishers_)
      network_->send(peer, Outgoing(kind, publisher.packet()).bytes, kind == Message::lastPacket);
  }

 private:
  Game* game_;
  Network* network_;
  std::map<Network::Peer, Publisher> publishers_;
  int frames_ = 0;
};

/// One player's end of a match. The host is the player 0.
class PlayerEnd {
 public:
  PlayerEnd(Game& game, Game* forWatchers, View& view, const OnlineOptions& options)
      : game_(&game),
        options_(&options),
        own_(forWatchers != nullptr ? 0 : 1),
        network_(options.address, own_ == 0, options.line),
        match_(game.world(),
               [&game](World& /*world*/, std::span<const std::uint8_t> inputs) { stepWith(game, inputs); }) {
    game.start(2);
    match_.cue(events::damaged, [this, &view](const Cue<Damage>& hit) {
      ++(hit.cancelled ? takenBack_ : shown_);
      view.showHit(hit);
    });
    if (forWatchers == nullptr) return;
    audience_.emplace(*forWatchers, network_);
    std::cout << "Waiting for a player on " << network_.ownAddress() << std::endl;
  }

  /// Takes what has arrived, and plays up to so many frames. Returns false once the match is over.
  bool run(int frames) {
    while (const std::optional<Arrival> arrival = network_.poll()) take(*arrival);
    if (other_ == nullptr) return !isOver_;
    for (; frames > 0 && !isPlayedOut(); --frames) {
      if (given_ == match_.frame()) {
        const auto& script = options_->script;
        match_.give(own_, given_, inputOf(script ? script->at(static_cast<std::size_t>(given_)) : readKeys()));
        ++given_;
      }
      if (!match_.advance()) break;
      compareHashes();
    }
    match_.catchUp();
    compareHashes();
    sendInputs();
    if (audience_) audience_->follow(match_);
    return !isOver_ && !(isPlayedOut() && agreed_ == match_.frame());
  }

  void finish() {
    if (audience_) audience_->publish(Message::lastPacket);
    std::cout << "Both agree on " << agreed_ << " frames. " << shown_ << " hits were shown, and " << takenBack_
              << " taken back.\n";
  }

 private:
  [[nodiscard]] bool isPlayedOut() const { return options_->script && match_.frame() == std::ssize(*options_->script); }

  void take(const Arrival& arrival) {
    if (arrival.kind == Arrival::Kind::connected) {
      if (own_ == 1) greet(arrival.peer);
    } else if (arrival.kind == Arrival::Kind::disconnected) {
      if (own_ == 1 && other_ == nullptr) throw Error("no host at " + options_->address + " has taken this player");
      if (audience_) audience_->remove(arrival.peer);
      isOver_ = isOver_ || arrival.peer == other_;
    } else if (arrival.peer == other_ || own_ == 1) {
      takeFromPlayer(arrival.peer, Incoming(arrival.bytes));
    } else {
      // Nobody but the other player can end the host's match.
      try {
        takeFromOutsider(arrival.peer, Incoming(arrival.bytes));
      } catch (const Error& error) {
        std::cerr << "Turned one away: " << error.what() << '\n';
        if (audience_) audience_->remove(arrival.peer);
        Network::disconnect(arrival.peer);
      }
    }
  }

  void greet(Network::Peer peer) {
    network_.send(peer, Outgoing(Message::play).number(game_->world().registry().fingerprint()).bytes, true);
  }
  void accept(Network::Peer peer, Incoming message) {
    if (message.number() != game_->world().registry().fingerprint()) throw Error("the other player has other rules");
    other_ = peer;
  }

  void takeFromOutsider(Network::Peer peer, Incoming message) {
    const Message kind = message.kind();
    if (kind == Message::watch && audience_) audience_->add(peer);
    if (kind == Message::receipt && audience_) audience_->acknowledge(peer, message.rest);
    if (kind != Message::play) return;
    if (other_ != nullptr) throw Error("the match has its two players");
    greet(peer);
    accept(peer, message);
  }

  void takeFromPlayer(Network::Peer peer, Incoming message) {
    const Message kind = message.kind();
    if (kind == Message::play) accept(peer, message);
    if (kind == Message::hash) {
      if (std::ssize(theirHashes_) >= given_ - agreed_) throw Error("the other player has sent a hash too soon");
      theirHashes_.push_back(message.number());
    }
    if (kind != Message::inputs) return;
    delivered_ = std::max(delivered_, message.frame());
    for (int frame = message.frame(); !message.rest.empty(); ++frame) {
      match_.give(1 - own_, frame, static_cast<std::uint8_t>(message.number(1)));
      if (frame == received_) ++received_;
    }
  }

  /// Each message has all that the other may lack, so it does not matter which are lost.
  void sendInputs() {
    if (lastSent_ == SDL_GetTicks64() / 8) return;
    lastSent_ = SDL_GetTicks64() / 8;
    Outgoing message(Message::inputs);
    message.number(static_cast<std::uint64_t>(received_), 4).number(static_cast<std::uint64_t>(delivered_), 4);
    for (int frame = delivered_; frame < given_; ++frame) message.number(match_.input(own_, frame).value_or(0), 1);
    network_.send(other_, message.bytes, false);
  }

  void compareHashes() {
    for (int frame = agreed_ + static_cast<int>(ownHashes_.size()); frame < match_.confirmed(); ++frame)
      network_.send(other_, Outgoing(Message::hash).number(ownHashes_.emplace_back(match_.hash(frame))).bytes, true);
    for (; !ownHashes_.empty() && !theirHashes_.empty(); ++agreed_) {
      if (ownHashes_.front() != theirHashes_.front())
        throw Error("the two worlds differ after the frame " + std::to_string(agreed_));
      if (options_->script) std::cout << "frame " << agreed_ << ": " << ownHashes_.front() << std::endl;
      ownHashes_.pop_front();
      theirHashes_.pop_front();
    }
  }

  Game* game_;
  const OnlineOptions* options_;
  int own_;
  Network network_;
  Rollback<std::uint8_t> match_;
  std::optional<Audience> audience_;
  Network::Peer other_ = nullptr;
  bool isOver_ = false;
  Uint64 lastSent_ = 0;
  /// How many frames have this player's input, here and at the other end; and how many have the other's here.
  int given_ = 0;
  int delivered_ = 0;
  int received_ = 0;
  /// How many frames' hashes have been compared, and those that follow.
  int agreed_ = 0;
  std::deque<std::uint64_t> ownHashes_;
  std::deque<std::uint64_t> theirHashes_;
  int shown_ = 0;
  int takenBack_ = 0;
};

void show(View& view, Game& game) {
  view.draw(game.world());
  view.present();
  SDL_Delay(1);
}

}  // namespace

void playOnline(Game& game, Game* forWatchers, View& view, const OnlineOptions& options) {
  PlayerEnd own(game, forWatchers, view, options);
  for (FrameClock clock; pollWindow(); show(view, game)) {
    int frames = 0;
    for (int due = clock.due(Game::frameSeconds); due > 0; --due)
      frames += options.inspector == nullptr || options.inspector->poll() ? 1 : 0;
    if (!own.run(frames)) break;
  }
  own.finish();
}

void watchOnline(Game& game, View& view, const OnlineOptions& options) {
  Network network(options.address, false, options.line);
  Mirror mirror(game.world());
  mirror.cue(events::damaged, [&](const Cue<Damage>& hit) { view.showHit(hit); });
  bool hasConnected = false;
  for (bool isOver = false; !isOver && pollWindow(); show(view, game)) {
    if (options.inspector != nullptr) options.inspector->poll();  // A watcher cannot pause the match.
    while (const std::optional<Arrival> arrival = network.poll()) {
      if (arrival->kind == Arrival::Kind::connected) {
        hasConnected = true;
        network.send(arrival->peer, Outgoing(Message::watch).bytes, true);
      } else if (arrival->kind == Arrival::Kind::disconnected) {
        isOver = true;
      } else {
        Incoming message(arrival->bytes);
        isOver = message.kind() == Message::lastPacket || isOver;
        network.send(arrival->peer, Outgoing(Message::receipt, mirror.apply(message.rest)).bytes, false);
      }
    }
  }
  if (!hasConnected) throw Error("no host at " + options.address + " has answered");
  std::cout << "frame " << std::lround(game.world().time() / Game::frameSeconds) - 1 << ": " << game.world().hash()
            << '\n';
}

}  // namespace arena
