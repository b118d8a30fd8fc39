#pragma once

#include <map>

#include "dispatch/guests.hpp"
#include "store/family.hpp"

namespace rondel::detail {

/// Keeps a `Hearer` in the chain of each entity that a handler or a listener of another hears. They follow from the
/// components, the listeners and the families, and so are no state.
///
/// Handlers get none until their keyword has *started*, which is when it is first needed. So the effects of a game that
/// has no turns pay nothing for `turnEnded`.
class Hearing {
 public:
  Hearing(const WorldView& world, const Slots& slots, const Family& family, Guests& guests)
      : world_(&world), slots_(&slots), family_(&family), guests_(&guests) {}

  /// For when the store's types have changed.
  void learn(Store& store, Channels& channels);

  /// Must come before anything reads a keyword's chains or its audience, unless it is `update`, which has no hearers.
  void start(Channel& channel) {
    if (!channel.hasStarted) startNow(channel);
  }
  /// Before a preview, whose end would take away the hearers that started inside it.
  void startAll() {
    while (!waiting_.empty()) startNow(*waiting_.begin()->first);
  }

  /// A component must be there for both, with the same priorities.
  void add(std::uint32_t holder, const Storage& storage) { change(holder, storage, true); }
  void remove(std::uint32_t holder, const Storage& storage) { change(holder, storage, false); }
  void add(std::uint32_t holder, ListenerStep& listener, Reach of, Channel& home);
  void remove(std::uint32_t holder, ListenerStep& listener);
  /// Lets a child and its parent hear each other, or no longer.
  void join(std::uint32_t child, std::uint32_t parent, bool joins);

  /// For a restore or a reload: the first takes all hearers out, and the second makes them anew.
  void clear();
  void rebuild();

  void validate() const;

 private:
  /// A handler or a listener that hears others. Its hearer lacks only what depends on the holder.
  struct Ear {
    Hearer hearer;
    Reach of = Reach::self;
  };

  using HeldEars = std::vector<std::pair<std::uint32_t, const Ear*>>;

  void startNow(Channel& channel);
  void addAll(HeldEars ears);
  void change(std::uint32_t holder, const Storage& storage, bool adds);
  /// In all the chains within its reach, or in one.
  void change(std::uint32_t holder, const Ear& ear, bool adds);
  void change(std::uint32_t holder, const Ear& ear, std::uint32_t subject, bool adds);
  [[nodiscard]] Hearer hearerOf(std::uint32_t holder, const Ear& ear) const;
  /// Each calls `visit(holder, ear)`.
  template <class Visit>
  void forEars(std::uint32_t holder, Visit visit) const;
  template <class Visit>
  void forAllEars(Visit visit) const;

  const WorldView* world_;
  const Slots* slots_;
  const Family* family_;
  Guests* guests_;
  /// By the number of their storage, or by their keyword while that has not started.
  std::vector<std::vector<Ear>> handlers_;
  std::map<Channel*, std::vector<Ear>> waiting_;
  std::map<const Guest*, Ear> listeners_;
  /// Whether anything has ever been able to hear its children. If not, `join` skips the parent's components.
  bool parentsHear_ = false;
  /// True from `clear` until `rebuild`, which makes the hearers of any keyword that has started meanwhile.
  bool isCleared_ = false;
  /// `Slots::renumberings`, for the births that the hearers have.
  std::uint32_t renumberings_ = 0;
};

}  // namespace rondel::detail
