#include <algorithm>
#include <limits>
#include <rondel/mirror.hpp>

#include "format.hpp"
#include "online/packet.hpp"
#include "online/patch.hpp"
#include "online/view.hpp"
#include "reflect/interning.hpp"

namespace rondel {

class Mirror::Receiver {
 public:
  Receiver(World& world, const MirrorOptions& options)
      : view(detail::dataOf(world)), world_(&detail::dataOf(world)), options_(options), agreement_(world.registry()) {}

  std::vector<std::byte> apply(std::span<const std::byte> packet) {
    const detail::OneAtATime guard(isBusy_, "apply");
    world_->requireNoPreview("apply a packet");
    if (packet.size() > options_.mostBytes)
      throw Error(formatted("this packet is too large: it has {} bytes, and the limit is {}", packet.size(),
                            options_.mostBytes));
    detail::ByteReader in(packet, "packet");
    in.mostValueBytes = options_.mostMemory;
    if (in.number() != detail::packetMark) in.fail("it is no packet, or is from another release");
    const detail::PacketName name{in.number(), in.checksum()};
    if (name.number == 0) in.fail("it has no number");
    const auto first = firstChecksums_.find(name.number);
    if (first != firstChecksums_.end() && first->second != name.checksum)
      throw Error(
          "this packet is from another Publisher: each needs a Mirror of its own. To change level, call "
          "Publisher::follow");
    if (applied_.empty() || name.number > applied_.back().name.number) {
      requireRoomForNames();
      const std::uint64_t before = detail::bytesInternedByThread();
      detail::FirstException exception;
      exception.attempt([&] { applyNew(in, name); });
      internedBytes_ += detail::bytesInternedByThread() - before;
      exception.rethrow();
    }
    if (name.number <= mostFirstChecksums) firstChecksums_.emplace(name.number, name.checksum);
    view.tell();

    detail::ByteWriter receipt;
    receipt.number(detail::receiptMark);
    applied_.back().name.write(receipt);
    receipt.seal();
    return std::move(receipt.bytes);
  }

  void addCue(detail::CueFunction function) {
    if (function.payload == nullptr) detail::refuseMisspelt(*world_, function.keyword);
    cueFunctions_.push_back(std::move(function));
  }

  detail::ViewTeller view;

 private:
  struct Applied {
    detail::PacketName name{};
    detail::Agreement::Digests digests{};
    detail::WireState state{};
    /// How many worlds the publisher had followed.
    std::uint64_t level = 0;
  };
  using Cues = std::vector<std::pair<const detail::CueFunction*, Cue<>>>;

  /// Symbols are never freed, so a server must not be able to send new ones without end.
  void requireRoomForNames() const {
    if (internedBytes_ <= options_.mostMemory) return;
    throw Error(
        formatted("this server has sent too many different names: they take over the limit of {} bytes. Keep "
                  "text that varies in a std::string, and not in a Symbol",
                  options_.mostMemory));
  }

  void applyNew(detail::ByteReader& in, detail::PacketName name) {
    const auto basis = detail::PacketName::read(in);
    Applied whole;
    const auto earlier = std::ranges::find(applied_, basis, &Applied::name);
    if (basis.number == 0) {
      for (std::uint64_t& digest : whole.digests) digest = in.fixed();
    } else if (earlier == applied_.end()) {
      throw Error(
          formatted("this packet follows from a packet {} that this mirror has not had: each Publisher needs a "
                    "Mirror of its own, from its first packet on",
                    basis.number));
    }
    const Applied& from = basis.number != 0 ? *earlier : whole;
    requireAgreement(from.digests);
    Applied now{name, from.digests, detail::readChanges(in, from.state, agreement_, options_.mostMemory)};
    std::uint64_t eventCount = eventCount_;
    const std::uint64_t head = in.number();
    now.level = (head & 1U) != 0 ? in.number() : from.level;
    Cues cues = readEvents(in, head >> 1U, eventCount);
    in.requireEnd();
    if (!applied_.empty() && now.level != applied_.back().level) emptyWorldFor(now.state);
    view.look();
    detail::bringTo(*world_->owner, now.state, agreement_);

    eventCount_ = eventCount;
    for (auto& [function, cue] : cues) view.addCue(*function, std::move(cue));
    // The publisher never goes back to an earlier basis. It may stay with this one however many receipts are lost.
    std::erase_if(applied_, [&](const Applied& old) {
      const std::uint64_t number = old.name.number;
      return number != basis.number && (number < basis.number || !detail::isStillKept(number, name.number));
    });
    applied_.push_back(std::move(now));
  }

  /// No entity of another level may pass for one of this, whatever its handle is.
  void emptyWorldFor(const detail::WireState& state) {
    const detail::Patch checked(*world_->owner, state, agreement_);
    world_->owner->restore(World(world_->registry.current()).save());
  }

  void requireAgreement(const detail::Agreement::Digests& theirs) {
    agreement_.follow(world_->registry.current());
    const auto own = std::ranges::mismatch(agreement_.digests, theirs).in1;
    if (own == agreement_.digests.end()) return;
    throw Error(
        formatted("this packet is from other rules: the fingerprints of the server and this world differ in their {}",
                  detail::Agreement::partNames.at(static_cast<std::size_t>(own - agreement_.digests.begin()))));
  }

  static void requireFit(const detail::ByteReader& in, const TypePtr& payload, const Payload& values) {
    try {
      detail::fillPayload(*payload, Instance(payload).data(), values);
    } catch (const Error& error) {
      in.fail(error.what());
    }
  }

  /// Reads so many events, and gives the cues for those past the first `count`, which it then raises.
  Cues readEvents(detail::ByteReader& in, std::uint64_t left, std::uint64_t& count) const {
    Cues cues;
    for (std::uint64_t number = left != 0 ? in.number() : 0; left != 0; --left, ++number) {
      const std::string_view keyword = in.text();
      const std::uint64_t head = in.number();
      Cue<> cue{.frame = static_cast<int>(head >> 1U & std::numeric_limits<int>::max()),
                .time = std::bit_cast<double>(in.fixed()),
                .subject = world_->entity({in.smallNumber(), in.smallNumber()}),
                .values = in.values(),
                .stopped = (head & 1U) != 0};
      if (number < count) continue;
      count = number + 1;
      for (const detail::CueFunction& function : cueFunctions_) {
        if (function.keyword != keyword) continue;
        if (function.payload != nullptr) requireFit(in, function.payload(), cue.values);
        cues.emplace_back(&function, cue);
      }
    }
    return cues;
  }

  detail::WorldData* world_;
  MirrorOptions options_;
  detail::Agreement agreement_;
  std::deque<detail::CueFunction> cueFunctions_;
  /// Oldest first: the latest packets, after the one that those follow from.
  std::deque<Applied> applied_;
  /// By number, those of the first packets. A new publisher counts from 1 again, and its packets would pass for old
  /// ones.
  static constexpr std::uint64_t mostFirstChecksums = 256;
  std::map<std::uint64_t, std::uint32_t> firstChecksums_;
  std::uint64_t eventCount_ = 0;
  std::uint64_t internedBytes_ = 0;
  bool isBusy_ = false;
};

Mirror::Mirror(World& world, const MirrorOptions& options) : receiver_(std::make_unique<Receiver>(world, options)) {}
Mirror::Mirror(Mirror&& other) noexcept = default;
Mirror& Mirror::operator=(Mirror&& other) noexcept = default;
Mirror::~Mirror() = default;

std::vector<std::byte> Mirror::apply(std::span<const std::byte> packet) { return receiver_->apply(packet); }

void Mirror::addCue(detail::CueFunction function) { receiver_->addCue(std::move(function)); }

void Mirror::onTurnover(std::function<void(const Turnover&)> function) {
  receiver_->view.onTurnover(std::move(function));
}

}  // namespace rondel
