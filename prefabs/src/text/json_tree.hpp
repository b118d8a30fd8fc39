#pragma once

#include "text/json.hpp"

namespace rondel::detail {

/// JSON that is put together from parts of any files, such as a spreadsheet's row, or a definition with its patches.
/// Each value keeps its place, so that the usual readers can check the result and point at what is wrong.
struct JsonTree {
  explicit JsonTree(Json written);
  /// All of it gets that place. A handle is spelt as a save spells it.
  JsonTree(const Value& value, Place at);

  /// Adds a member, with no check for another of that key.
  JsonTree& add(std::string_view name, JsonTree member);
  /// As `memberLike`.
  [[nodiscard]] JsonTree* find(std::string_view foldedKey);

  Value::Kind kind = Value::Kind::null;
  /// Unless it is a list or a map.
  Value scalar{};
  std::vector<JsonTree> items{};
  Document::Spelling spelling{};
  std::string key{};
  Place place{};
  Place keyPlace{};
};

/// Makes the document of an object, a member at a time.
class DocumentBuilder {
 public:
  explicit DocumentBuilder(Place place) { write(JsonTree(Value::Map(), place)); }

  void add(const JsonTree& member);
  std::unique_ptr<Document> finish() { return std::move(document_); }

 private:
  void write(const JsonTree& tree);
  std::uint32_t store(std::string_view text);

  std::unique_ptr<Document> document_ = std::make_unique<Document>();
};

}  // namespace rondel::detail
