#include "online.hpp"

#include <cmath>
#include <map>
#include <rondel/mirror.hpp>
#include <rondel/peer.hpp>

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
               [&game](World& /*world*/, std::span<const std::uint8_t> inputs) { stepWith(game, inputs); }),
        peer_(match_, {.player = own_}) {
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
    const auto& script = options_->script;
    for (; frames > 0 && !isPlayedOut(); --frames) {
      if (!peer_.advance(inputOf(script ? script->at(static_cast<std::size_t>(match_.frame())) : readKeys()))) break;
    }
    match_.catchUp();
    for (; script && printed_ < match_.confirmed(); ++printed_)
      std::cout << "frame " << printed_ << ": " << match_.hash(printed_) << std::endl;
    if (const Uint64 now = SDL_GetTicks64() / 8; std::exchange(lastSent_, now) != now) sendInputs(false);
    if (audience_) audience_->follow(match_);
    return !isOver_ && !(isPlayedOut() && peer_.agreed() == match_.frame());
  }

  /// The last packet must arrive, for the other to learn how the match has ended.
  void sendInputs(bool isLast) {
    if (other_ != nullptr) network_.send(other_, Outgoing(Message::inputs, peer_.packet(1 - own_)).bytes, isLast);
  }

  void finish() {
    if (!isOver_) sendInputs(true);
    if (audience_) audience_->publish(Message::lastPacket);
    std::cout << "Both agree on " << peer_.agreed() << " frames. " << shown_ << " hits were shown, and " << takenBack_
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
    if (kind == Message::inputs) peer_.apply(message.rest);
  }

  Game* game_;
  const OnlineOptions* options_;
  int own_;
  Network network_;
  Rollback<std::uint8_t> match_;
  Peer<std::uint8_t> peer_;
  std::optional<Audience> audience_;
  Network::Peer other_ = nullptr;
  bool isOver_ = false;
  Uint64 lastSent_ = 0;
  /// Of how many frames it has printed the hash.
  int printed_ = 0;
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
    try {
      if (!own.run(frames)) break;
    } catch (const DesyncError&) {
      own.sendInputs(true);
      throw;
    }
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
