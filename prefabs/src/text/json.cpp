#include "text/json.hpp"

#include <array>
#include <bit>
#include <cerrno>
#include <fstream>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/files.hpp>

#include "format.hpp"
#include "text/encoding.hpp"
#include "text/unicode.hpp"

namespace rondel {
namespace detail {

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
  const std::string_view written = document_->source->text();
  std::uint32_t offset = node().offset + 1;
  // Walking for each token of a long rule would take quadratic time.
  if (!node().escaped)
    return {document_->source.get(), offset + static_cast<std::uint32_t>(std::min(index, text().size()))};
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
  return {document_->source.get(), offset};
}

std::unique_ptr<Document> readDocument(const std::filesystem::path& file, Report& report, Place from,
                                       std::size_t limit) {
  const auto fail = [&](const std::string& reason) {
    if (from.source != nullptr) {
      report.error(from, formatted("cannot read {}: {}", quote(file.string()), reason));
    } else {
      report.error(file.string(), "cannot read it: " + reason);
    }
    return nullptr;
  };
  std::ifstream stream(file, std::ios::binary);
  if (!stream) return fail(std::generic_category().message(errno));

  // In pieces, as a pipe has no size to ask for.
  std::string bytes;
  std::error_code hasNoSize;
  const std::uintmax_t size = std::filesystem::file_size(file, hasNoSize);
  if (!hasNoSize && size <= limit) bytes.reserve(size);
  std::array<char, 16384> piece{};
  while (bytes.size() <= limit && (stream.read(piece.data(), piece.size()) || stream.gcount() > 0)) {
    bytes.append(piece.data(), static_cast<std::size_t>(stream.gcount()));
  }
  if (stream.bad()) return fail(std::generic_category().message(errno));
  if (bytes.size() > limit) return fail(formatted("it is over the limit of {} MiB for one file", limit >> 20U));
  return parseDocument(std::move(bytes), file.string(), report);
}

std::string foldedContents(const std::filesystem::path& file) {
  std::string bytes(std::size_t{1} << 20U, '\0');
  std::ifstream stream(file, std::ios::binary);
  bytes.resize(static_cast<std::size_t>(stream.read(bytes.data(), std::ssize(bytes)).gcount()));
  std::string text = folded(decodeText(std::move(bytes)).text);
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\t' || letter == '\n'; });
  return text;
}

}  // namespace detail

Value readJson(const std::filesystem::path& file) {
  detail::Report report;
  const auto document = readDocument(file, report);
  report.finish();
  return detail::Json(*document).value();
}

}  // namespace rondel
