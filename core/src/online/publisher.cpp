#include <algorithm>
#include <list>
#include <rondel/core/detail/values.hpp>
#include <rondel/mirror.hpp>

#include "online/packet.hpp"
#include "online/view.hpp"

namespace rondel {

class Publisher::Sender {
 public:
  using State = std::shared_ptr<const detail::WireState>;

  Sender(World& world, PublisherOptions options)
      : world_(&detail::dataOf(world)), options_(std::move(options)), agreement_(world.registry()) {
    std::ranges::sort(options_.events);
    options_.events.erase(std::ranges::unique(options_.events).begin(), options_.events.end());
    follow(world);
  }

  void follow(World& world) {
    std::list<detail::EventTap> taps;
    for (const Symbol keyword : options_.events)
      taps.emplace_back(world, keyword, nullptr, [this, keyword](const Cue<>& cue) { hear(keyword, cue); });
    taps_.swap(taps);
    world_ = &detail::dataOf(world);
    events_.clear();
    ++level_;
  }

  /// `whole` has each world's state, once a publisher with no `sees` has read it.
  std::vector<std::byte> packet(std::map<const detail::WorldData*, State>& whole) {
    world_->requireNoPreview("make a packet");
    State& shared = whole[world_];
    if (!shared) detail::seeAllWrites(*world_);
    const World& world = *world_->owner;
    // The numbers of components may have changed, so no earlier state is of use.
    if (agreement_.follow(world.registry())) {
      acknowledged_ = {};
      latest_ = acknowledged_.state;
      sent_.clear();
    }
    const auto capture = [&](const std::vector<detail::Mask>* visible) {
      return std::make_shared<const detail::WireState>(detail::captureState(world, agreement_, visible, *latest_));
    };
    if (options_.sees) {
      const std::vector<detail::Mask> visible = visibleSlots();
      return send(capture(&visible));
    }
    if (!shared) shared = capture(nullptr);
    return send(shared);
  }

  void acknowledge(std::span<const std::byte> receipt) {
    detail::ByteReader in(receipt, "receipt");
    if (in.number() != detail::receiptMark) in.fail("it is no receipt, or is from another release");
    const auto name = detail::PacketName::read(in);
    in.requireEnd();
    const auto found = std::ranges::find(sent_, name, &Sent::name);
    if (found == sent_.end()) return;
    acknowledged_ = *found;
    sent_.erase(sent_.begin(), found + 1);
    while (!events_.empty() && eventCount_ - events_.size() < acknowledged_.eventCount) events_.pop_front();
  }

 private:
  struct Sent {
    detail::PacketName name{};
    State state = std::make_shared<const detail::WireState>();
    /// How many events there had been.
    std::uint64_t eventCount = 0;
    std::uint64_t level = 0;
  };

  [[nodiscard]] std::vector<detail::Mask> visibleSlots() const {
    std::vector<detail::Mask> visible(world_->pageCount());
    std::vector<std::uint32_t> waiting;
    const auto add = [&](std::uint32_t slot) {
      if (slot == 0 || options_.sees(world_->entity(world_->handleAt(slot)))) waiting.push_back(slot);
    };
    for (std::uint32_t slot = 0; slot < visible.size() * detail::pageSize; ++slot) {
      if ((world_->slotWords[slot] & detail::aliveBit) != 0 && world_->families.of(slot).parent == detail::Family::none)
        add(slot);
    }
    while (!waiting.empty()) {
      const std::uint32_t slot = waiting.back();
      waiting.pop_back();
      visible.at(detail::pageOf(slot)) |= detail::bitOf(slot);
      world_->families.forScope(slot, detail::Scope::children, add);
    }
    visible.resize(world_->pageCount());
    return visible;
  }

  static std::optional<std::uint64_t> factOf(const detail::WireState& state, detail::FactKey::Kind kind,
                                             std::uint32_t slot) {
    const auto column = state.columns.find({kind});
    if (column == state.columns.end()) return std::nullopt;
    const auto page = std::ranges::lower_bound(column->second, detail::pageOf(slot), {}, &detail::FactPage::page);
    const bool isThere = page != column->second.end() && (*page)->page == detail::pageOf(slot) &&
                         ((*page)->present & detail::bitOf(slot)) != 0;
    return isThere ? std::optional((*page)->words[detail::placeOf(slot)]) : std::nullopt;
  }

  /// Whether the client may know of an entity now. One that is gone goes by the last packet.
  [[nodiscard]] bool isShown(Handle entity) const {
    using Kind = detail::FactKey::Kind;
    if (!options_.sees) return true;
    if (!world_->alive(entity))
      return factOf(*latest_, Kind::birth, entity.slot) &&
             factOf(*latest_, Kind::generation, entity.slot).value_or(1) == entity.generation;
    const std::uint32_t parent = world_->families.of(entity.slot).parent;
    if (parent != detail::Family::none && !isShown(world_->handleAt(parent))) return false;
    return entity.slot == 0 || options_.sees(world_->entity(entity));
  }

  /// Writes an event once, for all the packets that will have it.
  void hear(Symbol keyword, const Cue<>& cue) {
    if (!isShown(cue.subject)) return;
    const auto shownOrNull = [&](Handle other) { return isShown(other) ? other : Handle{}; };
    Payload values;
    for (const Payload::Entry& entry : cue.values)
      values.set(entry.name, detail::withHandles(entry.value, shownOrNull));
    detail::ByteWriter out;
    out.text(keyword.view());
    out.number((packetCount_ + 1) << 1U | (cue.stopped ? 1U : 0U));
    out.fixed(detail::digestOf(cue.time));
    out.number(cue.subject.handle().slot);
    out.number(cue.subject.handle().generation);
    out.values(values);
    events_.push_back(std::move(out.bytes));
    ++eventCount_;
    if (events_.size() > options_.mostEvents) events_.pop_front();
  }

  std::vector<std::byte> send(const State& state) {
    ++packetCount_;
    detail::ByteWriter out;
    out.number(detail::packetMark);
    out.number(packetCount_);
    acknowledged_.name.write(out);
    if (acknowledged_.name.number == 0) {
      for (const std::uint64_t digest : agreement_.digests) out.fixed(digest);
    }
    detail::writeChanges(out, *acknowledged_.state, *state);
    const bool tellsLevel = level_ != acknowledged_.level;
    out.number(events_.size() << 1U | (tellsLevel ? 1U : 0U));
    if (tellsLevel) out.number(level_);
    if (!events_.empty()) out.number(eventCount_ - events_.size());
    for (const std::vector<std::byte>& event : events_) out.bytes.insert(out.bytes.end(), event.begin(), event.end());
    sent_.push_back({{packetCount_, out.seal()}, state, eventCount_, level_});
    std::erase_if(sent_, [&](const Sent& one) { return !detail::isStillKept(one.name.number, packetCount_); });
    latest_ = state;
    return std::move(out.bytes);
  }

  detail::WorldData* world_;
  PublisherOptions options_;
  detail::Agreement agreement_;
  std::uint64_t packetCount_ = 0;
  /// How many worlds it has followed.
  std::uint64_t level_ = 0;
  Sent acknowledged_;
  /// The latest of those after it.
  std::deque<Sent> sent_;
  State latest_ = acknowledged_.state;
  /// The latest of the events that no receipt has covered, and how many there have been.
  std::deque<std::vector<std::byte>> events_;
  std::uint64_t eventCount_ = 0;
  std::list<detail::EventTap> taps_;
};

Publisher::Publisher(World& world, PublisherOptions options)
    : sender_(std::make_unique<Sender>(world, std::move(options))) {}
Publisher::Publisher(Publisher&& other) noexcept = default;
Publisher& Publisher::operator=(Publisher&& other) noexcept = default;
Publisher::~Publisher() = default;

std::vector<std::byte> Publisher::packet() { return std::move(packets(std::array{this}).front()); }

std::vector<std::vector<std::byte>> Publisher::packets(std::span<Publisher* const> publishers) {
  std::map<const detail::WorldData*, Sender::State> whole;
  std::vector<std::vector<std::byte>> all;
  for (const Publisher* publisher : publishers) all.push_back(publisher->sender_->packet(whole));
  return all;
}

void Publisher::follow(World& world) { sender_->follow(world); }

void Publisher::acknowledge(std::span<const std::byte> receipt) { sender_->acknowledge(receipt); }

}  // namespace rondel
