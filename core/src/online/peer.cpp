// A peer's packet has its mark, the fingerprint, its sender and its receiver, for how many frames the sender has the
// receiver's inputs and hashes, the frame of its first input, runs of equal inputs, hashes with their frames, and a
// checksum.

#include <algorithm>
#include <deque>
#include <limits>
#include <map>
#include <rondel/core/detail/values.hpp>
#include <rondel/peer.hpp>

#include "format.hpp"
#include "online/packet.hpp"
#include "option_range.hpp"

namespace rondel {

class PeerBase::Exchange {
 public:
  Exchange(RollbackBase& match, const FieldType& input, const PeerOptions& options)
      : match_(&match),
        options_(options),
        input_{{}, "the input", &input},
        fingerprint_(match.world().registry().fingerprint()),
        others_(static_cast<std::size_t>(match.options().players)) {
    detail::requireOption("a peer's player", options.player, 0, match.options().players - 1);
    detail::requireOption("a peer's delay", options.delay, 0, match.options().lead - 1);
    detail::requireOption("a peer's hashEvery", options.hashEvery, 0, 1'000'000);
    if (match.frame() != 0) throw Error("cannot make a Peer for a match that has begun");
  }

  bool advance(PeerBase& peer, const Value& own, const Value& idle) {
    while (given() <= match_->frame() + options_.delay) {
      const Value input = withPlainZeros(given() < options_.delay ? idle : own);
      if (const std::string fault = input_.fault(input); !fault.empty()) throw Error("the input " + fault);
      Bytes bytes = encoded(input);
      if (bytes.size() > mostInputBytes)
        throw Error(formatted("the input takes over the limit of {} bytes", mostInputBytes));
      peer.give(options_.player, given(), input);
      unsent_.push_back(std::move(bytes));
    }
    const bool hasPlayed = match_->advance();
    compareHashes();
    return hasPlayed;
  }

  std::vector<std::byte> packet(int player) {
    if (player == options_.player || player < 0 || player >= std::ssize(others_))
      throw Error(formatted("there is no other player {}: this is {}, of {}", player, options_.player, others_.size()));
    const Other& other = otherOf(player);
    detail::ByteWriter out;
    out.number(detail::peerMark);
    out.fixed(fingerprint_);
    for (const int number :
         {options_.player, player, other.received.inputs, other.received.hashes, other.delivered.inputs})
      out.number(static_cast<std::uint64_t>(number));
    for (auto run = unsent_.begin() + (other.delivered.inputs - firstUnsent_); run != unsent_.end();) {
      const auto end = std::find_if(run, unsent_.end(), [&](const Bytes& next) { return next != *run; });
      out.number(static_cast<std::uint64_t>(end - run));
      out.bytes.insert(out.bytes.end(), run->begin(), run->end());
      run = end;
    }
    out.number(0);
    noteHashes();
    auto hash = hashes_.lower_bound(other.delivered.hashes);
    for (int room = mostHashesSent; room != 0 && hash != hashes_.end(); --room, ++hash) {
      out.number(static_cast<std::uint64_t>(hash->first) + 1);
      out.fixed(hash->second);
    }
    out.number(0);
    out.seal();
    return std::move(out.bytes);
  }

  void apply(PeerBase& peer, std::span<const std::byte> packet) {
    const Message message = read(packet);
    Other& other = otherOf(message.player);
    for (int frame = message.first; const auto& [count, input] : message.runs) {
      for (frame += count; other.received.inputs < frame; ++other.received.inputs)
        peer.give(message.player, other.received.inputs, input);
    }
    for (const auto& [frame, hash] : message.hashes) {
      if (frame < other.received.hashes) continue;
      other.received.hashes = frame + 1;
      other.hashes.emplace(frame, hash);
    }
    other.delivered = {std::max(other.delivered.inputs, message.delivered.inputs),
                       std::max(other.delivered.hashes, message.delivered.hashes)};
    const int deliveredToAll = leastOfOthers([](const Other& one) { return one.delivered.inputs; });
    unsent_.erase(unsent_.begin(), unsent_.begin() + (deliveredToAll - std::exchange(firstUnsent_, deliveredToAll)));
    compareHashes();
  }

  [[nodiscard]] int agreed() const {
    const int compared = leastOfOthers([](const Other& one) { return one.agreed; });
    const int confirmed = match_->confirmed();
    return options_.hashEvery == 0 ? confirmed : std::min(confirmed, compared + options_.hashEvery - 1);
  }

 private:
  using Bytes = std::vector<std::byte>;
  static constexpr std::size_t mostHashesKept = 1024;
  static constexpr int mostHashesSent = 32;
  static constexpr std::size_t mostInputBytes = 1024;

  /// For how many frames one end has another's.
  struct Progress {
    int inputs = 0;
    int hashes = 0;
  };
  struct Other {
    /// What has come from that player, and what has got there from this one.
    Progress received{};
    Progress delivered{};
    int agreed = 0;
    /// By frame, those that are still to be compared.
    std::map<int, std::uint64_t> hashes{};
  };
  struct Message {
    int player = 0;
    Progress delivered{};
    int first = 0;
    std::vector<std::pair<int, Value>> runs{};
    std::map<int, std::uint64_t> hashes{};
  };

  [[nodiscard]] int given() const { return firstUnsent_ + static_cast<int>(unsent_.size()); }
  Other& otherOf(int player) { return others_[static_cast<std::size_t>(player)]; }
  [[nodiscard]] int leastOfOthers(int (*count)(const Other&)) const {
    int least = given();
    for (int player = 0; const Other& other : others_) {
      if (player++ != options_.player) least = std::min(least, count(other));
    }
    return least;
  }

  /// A guess of 0 would pass for -0, which may play otherwise.
  static Value withPlainZeros(const Value& input) {
    return detail::mapItems(input, [](const Value& item) {
      return item.kind() == Value::Kind::number && item.as<double>() == 0 ? Value(0) : item;
    });
  }

  [[nodiscard]] bool isRecord() const { return input_.type->kind == FieldType::Kind::record; }

  /// A struct goes without its fields' names.
  [[nodiscard]] Bytes encoded(const Value& input) const {
    detail::ByteWriter out;
    if (!isRecord()) out.value(input);
    for (std::size_t index = 0; isRecord() && index < input.entries().size(); ++index)
      out.value(input.entries()[index].second);
    return std::move(out.bytes);
  }

  Value readInput(detail::ByteReader& in) const {
    Value::Map fields;
    for (const Field& field : isRecord() ? std::span(input_.type->record().fields) : std::span<const Field>())
      fields.emplace_back(field.name.view(), in.value());
    Value input = isRecord() ? Value(std::move(fields)) : in.value();
    if (const std::string fault = input_.fault(input); !fault.empty()) in.fail("an input " + fault);
    if (encoded(input).size() > mostInputBytes) in.fail("an input is too large");
    return withPlainZeros(input);
  }

  /// It checks all that `apply` relies on.
  Message read(std::span<const std::byte> packet) {
    detail::ByteReader in(packet, "packet");
    in.mostValueBytes = std::size_t{64} << 20U;
    const auto upTo = [&](int most) { return static_cast<int>(in.number(static_cast<std::uint64_t>(most))); };
    if (in.number() != detail::peerMark) in.fail("it is no peer's packet, or is from another release");
    if (in.fixed() != fingerprint_) throw Error("this packet is from other rules: the two worlds' fingerprints differ");
    Message message{.player = upTo(match_->options().players - 1)};
    const int receiver = upTo(match_->options().players - 1);
    if (receiver != options_.player || message.player == receiver)
      throw Error(formatted("this packet is from the player {} to the player {}, and this end is the player {}",
                            message.player, receiver, options_.player));
    const int received = otherOf(message.player).received.inputs;
    message.delivered = {upTo(given()), upTo(given())};
    message.first = upTo(received);
    int room = std::max(received, match_->frame() + match_->options().lead) - message.first;
    while (const int count = upTo(std::numeric_limits<int>::max())) {
      // Those that are too far ahead will come again.
      Value input = readInput(in);
      if (room != 0) message.runs.emplace_back(std::min(count, room), std::move(input));
      room -= std::min(count, room);
    }
    while (const int frames = upTo(given())) message.hashes[frames - 1] = in.fixed();
    in.requireEnd();
    return message;
  }

  void noteHashes() {
    const int confirmed = match_->confirmed();
    for (hashed_ = std::max(hashed_, confirmed - match_->options().history); hashed_ < confirmed; ++hashed_) {
      if (options_.hashEvery != 0 && (hashed_ + 1) % options_.hashEvery == 0) hashes_[hashed_] = match_->hash(hashed_);
    }
    while (hashes_.size() > mostHashesKept) hashes_.erase(hashes_.begin());
  }

  void compareHashes() {
    noteHashes();
    for (int player = 0; Other & other : others_) {
      while (!other.hashes.empty() && other.hashes.begin()->first < hashed_) {
        const auto [frame, theirs] = *other.hashes.begin();
        other.hashes.erase(frame);
        const auto own = hashes_.find(frame);
        if (own == hashes_.end()) continue;
        if (own->second != theirs) throw DesyncError(player, frame);
        other.agreed = std::max(other.agreed, frame + 1);
      }
      ++player;
    }
  }

  RollbackBase* match_;
  PeerOptions options_;
  Field input_;
  std::uint64_t fingerprint_;
  /// By player. This one's own is not used.
  std::vector<Other> others_;
  /// This player's inputs, from the first that some other may lack.
  std::deque<Bytes> unsent_;
  int firstUnsent_ = 0;
  /// By frame, the latest of this world's, and how many frames those cover.
  std::map<int, std::uint64_t> hashes_;
  int hashed_ = 0;
};

DesyncError::DesyncError(int otherPlayer, int differingFrame)
    : Error(
          formatted("this world and that of the player {} differ after the frame {}: set selfCheck, or compare the two "
                    "with compareWorlds",
                    otherPlayer, differingFrame)),
      player(otherPlayer),
      frame(differingFrame) {}

PeerBase::PeerBase(RollbackBase& match, const FieldType& input, const PeerOptions& options)
    : exchange_(std::make_unique<Exchange>(match, input, options)) {}
PeerBase::PeerBase(PeerBase&& other) noexcept = default;
PeerBase& PeerBase::operator=(PeerBase&& other) noexcept = default;
PeerBase::~PeerBase() = default;

std::vector<std::byte> PeerBase::packet(int player) { return exchange_->packet(player); }

void PeerBase::apply(std::span<const std::byte> packet) { exchange_->apply(*this, packet); }

int PeerBase::agreed() const { return exchange_->agreed(); }

bool PeerBase::advance(const Value& own, const Value& idle) { return exchange_->advance(*this, own, idle); }

void detail::refuseUndescribedInput() {
  throw Error("this input would arrive as another: describe each of its members as a field, and give it no NaN");
}

}  // namespace rondel
