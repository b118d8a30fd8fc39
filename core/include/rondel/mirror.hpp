#pragma once

// Keeps a client's world equal to a server's. Rondel opens no socket: it gives and takes bytes, which may be lost, be
// repeated or come in any order. Their format holds within one release.

#include <cstddef>
#include <memory>
#include <rondel/cue.hpp>
#include <span>

namespace rondel {

struct PublisherOptions {
  /// If set, an entity is sent only if this holds for it and for all its ancestors. The world entity is always sent,
  /// and the generator's state is not. A field that names an entity which the client lacks is null there. The client's
  /// world is then for showing, and not for simulating. It must change nothing.
  std::function<bool(Entity)> sees{};
  /// The keywords whose events are sent too, for `Mirror::cue`. With `sees`, only those on entities that it holds for
  /// at that moment.
  std::vector<Symbol> events{};
  /// How many events may wait for a receipt. Past that, the oldest are dropped.
  std::size_t mostEvents = 10'000;
};

/// The server's end, one for each client. The world must outlive all use of it.
class Publisher {
 public:
  explicit Publisher(World& world, PublisherOptions options = {});
  Publisher(Publisher&& other) noexcept;
  Publisher& operator=(Publisher&& other) noexcept;
  ~Publisher();

  /// All that has changed since the last packet that was acknowledged, or else everything. Throws `Error` inside a
  /// dispatch or a preview.
  [[nodiscard]] std::vector<std::byte> packet();
  /// What `packet` gives for each. For those of one world that have no `sees`, it reads the world only once.
  [[nodiscard]] static std::vector<std::vector<std::byte>> packets(std::span<Publisher* const> publishers);
  /// Takes what `Mirror::apply` returned. It may pass over one that is 64 packets late, and throws `Error`
  /// for what is no receipt.
  void acknowledge(std::span<const std::byte> receipt);
  /// From now on it sends that world, as for a change of level, to the same `Mirror`, where all the old one's entities
  /// go. Events of the old one that wait for a receipt are dropped. That world may be gone.
  void follow(World& world);

 private:
  class Sender;
  std::unique_ptr<Sender> sender_;
};

/// A packet past either limit is refused.
struct MirrorOptions {
  std::size_t mostBytes = std::size_t{16} << 20U;
  /// About how much memory the state that it describes may take, in bytes. All the new `Symbol`s that its packets bring
  /// may take as much again.
  std::size_t mostMemory = std::size_t{256} << 20U;
};

/// The client's end, which serves one `Publisher`. The world must outlive all use of it.
class Mirror {
 public:
  explicit Mirror(World& world, const MirrorOptions& options = {});
  Mirror(Mirror&& other) noexcept;
  Mirror& operator=(Mirror&& other) noexcept;
  ~Mirror();

  /// Gives the world the state that the server had, whatever the world has done since, and returns a receipt to send
  /// back. A packet that is not newer than the last changes nothing. Throws `Error`, and changes nothing, for one that
  /// is cut off, malformed, too large, or from other rules or another `Publisher`.
  std::vector<std::byte> apply(std::span<const std::byte> packet);

  /// Calls `function(const Cue<P>&)` once for each such event that the publisher sends, in order, at the end of
  /// `apply`.
  template <class P, class F>
  void cue(const Keyword<P>& keyword, F function) {
    addCue(detail::cueFunction(keyword, std::move(function)));
  }
  /// Calls `function(const Cue<>&)` for each event of the keyword with this name.
  template <class F>
  void cue(std::string_view keyword, F function) {
    cue(Keyword<>(keyword), std::move(function));
  }
  /// Calls the function before the cues of each `apply` after which entities have come or gone. At first, all that are
  /// there have come.
  void onTurnover(std::function<void(const Turnover&)> function);

 private:
  class Receiver;
  void addCue(detail::CueFunction function);

  std::unique_ptr<Receiver> receiver_;
};

}  // namespace rondel
