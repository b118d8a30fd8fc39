#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <rondel/core/value.hpp>
#include <rondel/prefabs/detail/text.hpp>
#include <string_view>
#include <vector>

#include "text/report.hpp"
#include "text/source.hpp"

namespace rondel::detail {

/// A parsed file: its values in one array, in the order written, each with its place. Nothing in it recurses.
struct Document {
  enum class Kind : std::uint8_t { null, boolean, integer, natural, real, text, list, object };
  /// How text stands in its file: in quotes, in quotes with a backslash in it, or bare, as code is in a `.rules` file.
  enum class Spelling : std::uint8_t { quoted, escaped, bare };
  struct Node {
    Kind kind = Kind::null;
    /// Its key was given earlier in the same object. That is reported, and readers pass over it.
    bool repeated = false;
    Spelling spelling = Spelling::quoted;
    std::uint32_t offset = 0;
    std::uint32_t keyOffset = 0;
    /// Its key in `strings`.
    std::uint32_t keyStart = 0;
    std::uint32_t keySize = 0;
    /// The number of nodes that it and all inside it take.
    std::uint32_t span = 1;
    /// The bits of a scalar; the start and size of text in `strings`; the number of items in a list or object.
    std::uint64_t bits = 0;
  };

  std::shared_ptr<const Source> source;
  std::vector<Node> nodes;
  /// For one that was put together, if it has no `source`: the files of each node and of its key.
  std::vector<std::pair<const Source*, const Source*>> sources;
  std::string strings;
};

/// One value of a document, or none: a key that was not given.
class Json {
 public:
  using Kind = Document::Kind;

  Json() = default;
  explicit Json(const Document& document, std::uint32_t index = 0) : document_(&document), index_(index) {}

  explicit operator bool() const { return document_ != nullptr; }
  [[nodiscard]] bool isNull() const { return node().kind == Kind::null; }
  [[nodiscard]] bool isBoolean() const { return node().kind == Kind::boolean; }
  [[nodiscard]] bool isNumber() const { return node().kind >= Kind::integer && node().kind <= Kind::real; }
  [[nodiscard]] bool isText() const { return node().kind == Kind::text; }
  [[nodiscard]] bool isList() const { return node().kind == Kind::list; }
  [[nodiscard]] bool isObject() const { return node().kind == Kind::object; }

  [[nodiscard]] std::string_view text() const {
    return strings().substr(node().bits >> 32U, static_cast<std::uint32_t>(node().bits));
  }
  /// With all that is inside it.
  [[nodiscard]] Value value() const;
  /// For "must be a number, not ...".
  [[nodiscard]] std::string shown() const;
  /// Of a member of an object.
  [[nodiscard]] std::string_view key() const { return strings().substr(node().keyStart, node().keySize); }

  [[nodiscard]] Place place() const { return {sources().first, node().offset}; }
  [[nodiscard]] Place keyPlace() const { return {sources().second, node().keyOffset}; }
  [[nodiscard]] Document::Spelling spelling() const { return node().spelling; }

  // A list or an object is a range of its items, and a Json is its own iterator.
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(node().bits); }
  [[nodiscard]] Json begin() const { return Json(*document_, index_ + 1); }
  [[nodiscard]] Json end() const { return Json(*document_, index_ + node().span); }
  Json operator*() const { return *this; }
  Json& operator++() {
    do {
      index_ += node().span;
    } while (index_ < document_->nodes.size() && node().repeated);
    return *this;
  }
  bool operator!=(const Json& end) const { return index_ < end.index_; }

 private:
  [[nodiscard]] const Document::Node& node() const { return document_->nodes[index_]; }
  [[nodiscard]] std::string_view strings() const { return document_->strings; }
  [[nodiscard]] std::pair<const Source*, const Source*> sources() const {
    const Source* own = document_->source.get();
    return own != nullptr ? std::pair(own, own) : document_->sources[index_];
  }

  const Document* document_ = nullptr;
  std::uint32_t index_ = 0;
};

/// Where each byte of a text was written, allowing for escapes.
class PlacesInText {
 public:
  PlacesInText() = default;
  explicit PlacesInText(Json text);

  Place operator[](std::size_t index) const;

 private:
  /// From this byte of the text on, up to the next escape, each lies so much farther into the file.
  struct Shift {
    std::size_t from = 0;
    std::size_t by = 0;
  };

  const Source* source_ = nullptr;
  std::size_t size_ = 0;
  std::vector<Shift> shifts_;
};

/// The member whose key is this in any letter case, if `object` is an object and has one. `key` must be folded.
Json memberLike(Json object, std::string_view key);

/// The text of a JSON or `.rules` file. Reports what is wrong, and returns null if it is no text.
std::shared_ptr<const Source> decodeSource(std::string bytes, const std::string& file, Report& report);
/// Reports what is wrong, and returns null if the text is not JSON.
std::unique_ptr<Document> parseDocument(std::string bytes, const std::string& file, Report& report);

}  // namespace rondel::detail
