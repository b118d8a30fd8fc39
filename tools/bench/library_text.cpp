#include "library_text.hpp"

#include <fmt/core.h>

namespace bench {

std::string libraryText(std::size_t count) {
  std::string text = R"({"prefabs": {)";
  for (std::size_t index = 0; index < count; ++index) {
    text += fmt::format("{}\n  \"unit{}\": ", index == 0 ? "" : ",", index);
    text +=
        index % 10 == 0
            ? R"({"components": {"Life": {"max": 100}, "Armor": {"reduction": 2}, "Shield": {"max": 20}, "Attack": {"damage": 7}}})"
            : fmt::format(
                  R"({{"extends": "unit{}", "components": {{"Life": {{"max": {{"$add": {}}}}}, "Attack": {{"damage": 9, "hits": 2}}}}}})",
                  index - index % 10, index % 100);
  }
  return text + "\n}}";
}

}  // namespace bench
