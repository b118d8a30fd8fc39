#include "text/json.hpp"

#include <algorithm>
#include <bit>

#include "text/encoding.hpp"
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

PlacesInText::PlacesInText(Json text) : source_(text.place().source), size_(text.text().size()) {
  std::size_t offset = text.place().offset + (text.spelling() == Document::Spelling::bare ? 0U : 1U);
  shifts_.push_back({0, offset});
  for (std::size_t done = 0; text.spelling() == Document::Spelling::escaped && done < size_;) {
    const std::string_view written = source_->text().substr(offset);
    std::size_t size = 1;
    if (written.starts_with("\\u")) {
      size = static_cast<std::size_t>(std::max(std::countl_one(static_cast<unsigned char>(text.text()[done])), 1));
      offset += size == 4 ? 12U : 6U;
    } else {
      offset += written.front() == '\\' ? 2U : 1U;
    }
    done += size;
    if (offset - done != shifts_.back().by) shifts_.push_back({done, offset - done});
  }
}

Place PlacesInText::operator[](std::size_t index) const {
  if (shifts_.empty()) return {};
  index = std::min(index, size_);
  const Shift& shift = *(std::ranges::upper_bound(shifts_, index, {}, &Shift::from) - 1);
  return {source_, static_cast<std::uint32_t>(index + shift.by)};
}

std::shared_ptr<const Source> decodeSource(std::string bytes, const std::string& file, Report& report) {
  DecodedText decoded = decodeText(std::move(bytes));
  auto source = std::make_shared<const Source>(file, std::move(decoded.text));
  const auto placeAt = [&](std::size_t offset) { return Place{source.get(), static_cast<std::uint32_t>(offset)}; };
  // Its parser says otherwise, once it has come to the end.
  if (report.log != nullptr) report.log->files.push_back({source, true});
  if (decoded.broken) {
    report.error(placeAt(source->text().size()), "the file's UTF-16 or UTF-32 is cut off or damaged here");
    return nullptr;
  }
  if (const std::size_t nul = source->text().find('\0'); nul != std::string_view::npos) {
    report.error(placeAt(nul), "a NUL byte: this is not a text file, or it is damaged");
    return nullptr;
  }
  if (decoded.legacy)
    report.warning(placeAt(*decoded.legacy), "the file is not UTF-8, and is read as Windows-1252: save it as UTF-8");
  return source;
}

Json memberLike(Json object, std::string_view key) {
  if (!object || !object.isObject()) return {};
  for (const Json member : object) {
    if (member.key() == key || folded(member.key()) == key) return member;
  }
  return {};
}

}  // namespace rondel::detail
