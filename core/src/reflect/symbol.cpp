
#include <array>
#include <deque>
#include <mutex>
#include <ostream>
#include <rondel/core/detail/compiler.hpp>
#include <rondel/core/detail/key_table.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/error.hpp>
#include <rondel/core/symbol.hpp>

#include "format.hpp"
#include "reflect/interning.hpp"

namespace rondel {
namespace {

/// The one thing that all worlds share. No result depends on it: symbols compare and sort by their text.
struct SymbolTable {
  std::mutex mutex;
  std::deque<std::string> texts;
  std::deque<Name> names;
  detail::KeyTable<const Name*> byHash;
};

std::uint64_t& internedBytes() { return detail::perThread<std::uint64_t, SymbolTable>(); }

const Name* findOrAdd(Name name) {
  static auto& table = *new SymbolTable;  // Never destroyed, so that symbols outlast other statics.
  const std::scoped_lock lock(table.mutex);
  if (const Name* known = table.byHash.find(name.hash())) return known;
  const Name* added = &table.names.emplace_back(table.texts.emplace_back(name.view()));
  table.byHash.set(name.hash(), added);
  internedBytes() += sizeof(std::string) + 2 * sizeof(Name) + name.view().size();
  return added;
}

}  // namespace

std::uint64_t detail::bytesInternedByThread() { return internedBytes(); }

const Name* Symbol::intern(Name name) {
  // Spares the lock for `Damage{.element = "ice"}` in a game's loop.
  thread_local std::array<const Name*, 256> recent{};
  const Name*& known = recent[name.hash() >> 56U];
  if (known == nullptr || *known != name) known = findOrAdd(name);
  if (known->view() != name.view()) {
    throw Error(formatted("the names {} and {} have the same hash: change one", detail::quote(known->view()),
                          detail::quote(name.view())));
  }
  return known;
}

std::ostream& operator<<(std::ostream& out, Symbol symbol) { return out << symbol.view(); }

}  // namespace rondel
