#include "text/json.hpp"

#include <bit>

#include "text/unicode.hpp"

namespace rondel::detail {

Value Json::value() const {
  switch (node().kind) {
    case Kind::null:
      return {};
    case Kind::boolean:
      return node().bits != 0;
    case Kind::integer:
      return static_cast<std::int64_t>(node().bits);
    case Kind::natural:
      return node().bits;
    case Kind::real:
      return std::bit_cast<double>(node().bits);
    case Kind::text:
      return text();
    case Kind::list: {
      Value::List items;
      items.reserve(size());
      for (const Json item : *this) items.push_back(item.value());
      return items;
    }
    case Kind::object: {
      Value::Map entries;
      entries.reserve(size());
      for (const Json member : *this) entries.emplace_back(member.key(), member.value());
      return entries;
    }
  }
  return {};
}

std::string Json::shown() const {
  if (isList()) return "a list";
  return isObject() ? "an object" : value().str();
}

Place Json::placeInText(std::size_t index) const {
  const Source* source = place().source;
  const std::string_view written = source->text();
  std::uint32_t offset = node().offset + 1;
  // Walking for each token of a long rule would take quadratic time.
  if (!node().escaped) return {source, offset + static_cast<std::uint32_t>(std::min(index, text().size()))};
  for (std::size_t done = 0; done < std::min(index, text().size());) {
    if (written[offset] != '\\' || written[offset + 1] != 'u') {
      offset += written[offset] == '\\' ? 2U : 1U;
      ++done;
      continue;
    }
    const auto first = static_cast<unsigned char>(text()[done]);
    const auto size = static_cast<std::size_t>(std::max(std::countl_one(first), 1));
    offset += size == 4 ? 12U : 6U;
    done += size;
  }
  return {source, offset};
}

Json memberLike(Json object, std::string_view key) {
  if (!object || !object.isObject()) return {};
  for (const Json member : object) {
    if (member.key() == key || folded(member.key()) == key) return member;
  }
  return {};
}

}  // namespace rondel::detail
