#pragma once

#include <rondel/inspector.hpp>

#include "game.hpp"
#include "network.hpp"
#include "view.hpp"

namespace arena {

struct OnlineOptions {
  std::string address;
  LineOptions line;
  /// If set, these are the player's orders, and the match ends with them. Each end then prints its hashes.
  std::optional<std::vector<Orders>> script;
  Inspector* inspector = nullptr;
};

/// Plays with one other, by rollback. The host needs a second game, which follows the confirmed frames for its
/// watchers. Throws `Error` if the two have other rules, or come to other hashes.
void playOnline(Game& game, Game* forWatchers, View& view, const OnlineOptions& options);
/// Shows a host's match from whenever it joins, with a mirror. It prints the frame and the hash of the last packet.
void watchOnline(Game& game, View& view, const OnlineOptions& options);

}  // namespace arena
