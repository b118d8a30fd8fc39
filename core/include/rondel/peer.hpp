#pragma once

// Carries the inputs of a `Rollback` between its players, and checks that their worlds agree. Rondel opens no socket:
// it gives and takes bytes, which may be lost, be repeated or come in any order.

#include <cstddef>
#include <rondel/rollback.hpp>

namespace rondel {

namespace detail {
[[noreturn]] void refuseUndescribedInput();
}

/// `Peer`'s constructor throws `Error` for a value that makes no sense.
struct PeerOptions {
  /// Who plays at this end, counted from 0.
  int player = 0;
  /// How many frames an input waits before it is played, so that the others guess less.
  int delay = 0;
  /// It compares the worlds' hashes after one frame in so many, or with 0, never. All ends need the same.
  int hashEvery = 1;
};

/// Another player's world differs from this one.
class DesyncError : public Error {
 public:
  DesyncError(int otherPlayer, int differingFrame);

  int player;
  /// The first after which the two are known to differ.
  int frame;
};

/// All of a `Peer` that does not depend on the type of its inputs.
class PeerBase {
 public:
  PeerBase(const PeerBase&) = delete;
  PeerBase& operator=(const PeerBase&) = delete;
  virtual ~PeerBase();

  /// For another player: all of this one's inputs and hashes that the other may lack. Send one in each frame, even
  /// while the match waits. Once `agreed` has come to the match's end, see that a last one arrives.
  [[nodiscard]] std::vector<std::byte> packet(int player);
  /// Gives the match the inputs in another's packet. Throws `Error`, and changes nothing, for one that is cut off,
  /// malformed, from other rules or for another player. Throws `DesyncError`, once it has the inputs, if a hash
  /// differs.
  void apply(std::span<const std::byte> packet);
  /// How many frames are confirmed, with each hash that is due for them found equal at all ends.
  [[nodiscard]] int agreed() const;

 protected:
  PeerBase(RollbackBase& match, const FieldType& input, const PeerOptions& options);
  PeerBase(PeerBase&& other) noexcept;
  PeerBase& operator=(PeerBase&& other) noexcept;

  /// `idle` is the input of the first frames, which the delay leaves without one.
  bool advance(const Value& own, const Value& idle);

 private:
  class Exchange;
  virtual void give(int player, int frame, const Value& input) = 0;

  std::unique_ptr<Exchange> exchange_;
};

/// One player's end of a match. An input is any type that a field can be: most often a struct with a `describe`.
template <class Input>
class Peer : public PeerBase {
 public:
  /// The match must not have begun. It must outlive all use of this, and stay where it is.
  explicit Peer(Rollback<Input>& match, const PeerOptions& options = {})
      : PeerBase(match, detail::fieldType<Input>, options), match_(&match) {}

  /// Takes this player's input, and advances the match. It returns false if that waits for the others, and takes no
  /// further input until it has gone on. Throws `Error` for an input outside its fields' ranges or over 1 KiB, and
  /// `DesyncError`.
  bool advance(const Input& own) {
    const Value value = valueOf(own);
    if (inputOf(value) != own) detail::refuseUndescribedInput();
    return PeerBase::advance(value, valueOf(Input{}));
  }

 private:
  static Value valueOf(const Input& input) { return detail::fieldType<Input>.code.read(&input); }
  static Input inputOf(const Value& value) {
    Input input{};
    detail::fieldType<Input>.code.write(&input, value);
    return input;
  }
  void give(int player, int frame, const Value& input) override { match_->give(player, frame, inputOf(input)); }

  Rollback<Input>* match_;
};

}  // namespace rondel
