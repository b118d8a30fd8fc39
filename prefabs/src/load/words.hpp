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
  void note(Symbol vocabulary, std::string_view word, Place place, bool isKey);
  void warnOfSlips(Report& report) const;

 private:
  struct Use {
    Place first;
    /// Its rank among the words, by first use.
    std::size_t order = 0;
    std::size_t count = 0;
    bool isKey = false;
  };

  std::map<Symbol, std::map<std::string, Use, std::less<>>> uses_;
};

}  // namespace rondel::detail
