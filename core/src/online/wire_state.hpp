#pragma once

// A world's state as packets see it: columns of facts, by slot. Two states share all that they have in common, a page
// of a column at a time, so keeping many costs little, and so does finding what differs.

#include <map>
#include <rondel/core/snapshot.hpp>
#include <tuple>

#include "lifecycle/world_data.hpp"
#include "online/bytes.hpp"
#include "online/fingerprint.hpp"

namespace rondel::detail {

/// What a column says of each slot that it has.
struct FactKey {
  enum class Kind : std::uint8_t {
    kind,        // Of a page, at its first slot, unless that is empty.
    generation,  // Unless it is 1.
    birth,       // It has just the live entities.
    parent,
    nextSibling,
    role,
    originPrefab,
    originPlace,
    originOwner,
    lifetime,
    // The rest are about a `component`.
    component,
    field,
    covered,
    coveredField,
    duration,
    priority,  // For the keyword `name`.
    base,      // Of the stat `name`.
    note,
  };

  Kind kind = Kind::kind;
  /// As in `Agreement::components`.
  std::uint32_t component = 0;
  std::uint32_t field = 0;
  Symbol name{};

  [[nodiscard]] bool isOfField() const { return kind == Kind::field || kind == Kind::coveredField; }
  /// Whether its facts are a `Value` each, and not a word.
  [[nodiscard]] bool holdsValues(const Agreement& agreement) const;
  [[nodiscard]] auto order() const { return std::tuple(kind, component, field, Name(name).hash()); }
  friend bool operator<(const FactKey& a, const FactKey& b) { return a.order() < b.order(); }
};

/// One page of a column.
struct FactPage {
  std::uint32_t page = 0;
  Mask present = 0;
  /// Set if all its words are known to be this one, so that they need not be read.
  std::optional<std::uint64_t> commonWord{};
  /// As `digestAt` gives them, and 0 where there is none.
  std::array<std::uint64_t, pageSize> words{};
  /// Either none, or one for each place.
  std::vector<Value> values{};
  /// On a client, about the memory that each of those takes.
  std::vector<std::size_t> valueBytes{};
};
/// In the order of their numbers, and none empty.
using FactColumn = std::vector<std::shared_ptr<const FactPage>>;

struct WireState {
  double time = 0;
  /// Empty if some entities may be hidden.
  std::optional<std::uint64_t> randomState{};
  std::uint32_t pageCount = 0;
  std::map<FactKey, FactColumn> columns{};
};

/// Calls `visit(key, before, after)` for each page of a column that the two do not share, in the order of the keys and
/// then of the pages. A page that one lacks is empty there.
template <class Visit>
void forUnsharedPages(const WireState& from, const WireState& to, Visit visit) {
  const auto merge = [](const auto& first, const auto& second, auto orderOf, auto each) {
    auto one = first.begin();
    for (auto other = second.begin(); one != first.end() || other != second.end();) {
      const bool takesOne = one != first.end() && (other == second.end() || !(orderOf(*other) < orderOf(*one)));
      const bool takesOther = other != second.end() && (one == first.end() || !(orderOf(*one) < orderOf(*other)));
      each(takesOne ? &*one++ : nullptr, takesOther ? &*other++ : nullptr);
    }
  };
  const FactColumn noPages;
  const auto pageNumber = [](const auto& page) { return page->page; };
  const auto compareColumns = [&](const auto* old, const auto* now) {
    const FactKey& key = (now != nullptr ? now : old)->first;
    const FactColumn& before = old != nullptr ? old->second : noPages;
    const FactColumn& after = now != nullptr ? now->second : noPages;
    if (before == after) return;
    merge(before, after, pageNumber, [&](const auto* one, const auto* other) {
      if (one == nullptr) return visit(key, FactPage{(*other)->page}, **other);
      if (other == nullptr) return visit(key, **one, FactPage{(*one)->page});
      if (*one != *other) visit(key, **one, **other);
    });
  };
  merge(from.columns, to.columns, [](const auto& column) { return column.first.order(); }, compareColumns);
}

// capture.cpp
/// The state of the entities that are `visible`, which has a mask for each page, or of all if that is null. It shares
/// pages with `earlier`.
WireState captureState(const World& world, const Agreement& agreement, const std::vector<Mask>* visible,
                       const WireState& earlier);

// changes.cpp
void writeChanges(ByteWriter& out, const WireState& from, const WireState& to);
/// Throws `Error` if the state would take over about `mostMemory` bytes.
WireState readChanges(ByteReader& in, const WireState& from, const Agreement& agreement, std::size_t mostMemory);

}  // namespace rondel::detail
