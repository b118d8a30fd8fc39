#pragma once

#include <map>

#include "dispatch/guests.hpp"
#include "store/family.hpp"

namespace rondel::detail {

/// Keeps a `Hearer` in the chain of each entity that a handler or a listener of another hears. They follow from the
/// components, the listeners and the families, and so are no state.
class Hearing {
 public:
  Hearing(const WorldView& world, const Slots& slots, const Family& family, Guests& guests)
      : world_(&world), slots_(&slots), family_(&family), guests_(&guests) {}

  /// For when the store's types have changed.
  void learn(Store& store, Channels& channels);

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
  /// By the number of their storage.
  std::vector<std::vector<Ear>> handlers_;
  std::map<const Guest*, Ear> listeners_;
  /// `Slots::renumberings`, for the births that the hearers have.
  std::uint32_t renumberings_ = 0;
};

}  // namespace rondel::detail
