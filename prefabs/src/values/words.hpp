#pragma once

#include <map>
#include <rondel/core/symbol.hpp>
#include <string>

#include "text/report.hpp"

namespace rondel::detail {

/// The words that files use from open sets, such as elements. No list says which are right, so a slip shows only as a
/// word that is nearly a better established one.
class Words {
 public:
  /// `table` is the map that it is a key of, if any.
  void note(Symbol vocabulary, std::string_view word, Place place, Place table = {});
  void warnOfSlips(Report& report) const;

 private:
  struct Use {
    Place first;
    /// Its rank among the words, by first use.
    std::size_t order = 0;
    std::size_t count = 0;
    /// The first map that has it as a key.
    Place table{};
  };

  std::map<Symbol, std::map<std::string, Use, std::less<>>> uses_;
};

}  // namespace rondel::detail
