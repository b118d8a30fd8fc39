#pragma once

#include <deque>
#include <rondel/core/registry.hpp>

#include "store/storage.hpp"

namespace rondel::detail {

/// All that a world keeps about one keyword.
struct Topic : Channel {
  EventInfo info;
  /// Stands in as the running step of a dispatch until its first handler runs.
  Step opening;
  /// By shape. Finding the keyword and finding the shape can then overlap.
  std::vector<Chain> chains;
  /// The tag of a C++ type that is known to be its payload.
  const TypeTag* payloadTag = nullptr;

  /// Takes a slot's `shape` as it is, with or without the `listened` bit.
  [[nodiscard]] Chain chainOf(const Slot& slot) const {
    const std::uint32_t shape = slot.shape & ~Slot::listened;
    return shape < chains.size() ? chains[shape] : Chain{};
  }
};

inline Topic& topicOf(const Step& step) { return static_cast<Topic&>(*step.channel); }

/// Where two registries declare one thing differently: whether the world's own stands, or the other's.
enum class Adoption : std::uint8_t { adding, replacing };

/// The component types and keywords that one world knows: a storage for each type, and a topic for each keyword.
class Vocabulary {
 public:
  Vocabulary(Runtime& world, const Registry& registry);

  [[nodiscard]] Runtime& world() const { return *world_; }
  [[nodiscard]] const Registry& registry() const { return registry_; }
  /// Learns what is new in another registry. Returns whether chains may have changed.
  /// Throws `Error`, and learns nothing, if the two disagree about a name.
  bool adopt(const Registry& other, Adoption how);
  [[nodiscard]] bool isRedefinedBy(const Registry& other) const;

  [[nodiscard]] std::deque<Storage>& storages() { return storages_; }
  /// Throws `Error` if there is none.
  [[nodiscard]] Storage& storage(Name component) const;
  /// The same. For a component from a file, it may be of another revision, with other fields.
  [[nodiscard]] Storage& storage(const TypeInfo& type) const;

  [[nodiscard]] std::deque<Topic>& topics() { return topics_; }
  [[nodiscard]] Topic* findTopic(Name keyword) const {
    return static_cast<Topic*>(world_->channels.find(keyword.hash()));
  }
  /// Makes it if need be. A `payload` must be the keyword's, and becomes so if it has none yet.
  Topic& topic(Name keyword, const TypePtr& payload = {});

 private:
  void learn();

  Runtime* world_;
  Registry registry_;
  /// The latest few, which need no second look.
  std::vector<Registry> adopted_;
  std::deque<Storage> storages_;
  std::deque<Topic> topics_;
};

}  // namespace rondel::detail
