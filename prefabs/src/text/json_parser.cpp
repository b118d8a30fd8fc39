// The one file that includes nlohmann_json. Its SAX interface is used, as its own tree keeps no places, drops duplicate
// keys silently and recurses.

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "text/json.hpp"
#include "text/syntax.hpp"

namespace rondel::detail {
namespace {

constexpr std::size_t deepest = 64;

using NodeKind = Document::Kind;
using Wants = ParseState::Wants;

/// Builds a `Document`. It follows the parser through the text token by token, which gives each value its place.
class Builder {
 public:
  Builder(Document& document, std::string_view text, Report& report)
      : document_(&document), text_(text), report_(&report) {}

  // NOLINTBEGIN(readability-identifier-naming): these names are nlohmann_json's.
  bool null() { return add(NodeKind::null, 0); }
  bool boolean(bool flag) { return add(NodeKind::boolean, flag ? 1 : 0); }
  bool number_integer(std::int64_t number) { return addNumber(NodeKind::integer, static_cast<std::uint64_t>(number)); }
  bool number_unsigned(std::uint64_t number) { return addNumber(NodeKind::natural, number); }
  bool number_float(double number, const std::string& /*text*/) {
    return addNumber(NodeKind::real, std::bit_cast<std::uint64_t>(number));
  }
  bool string(const std::string& text) { return add(NodeKind::text, std::uint64_t{store(text)} << 32U | text.size()); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(NodeKind::object, Wants::key); }
  bool start_array(std::size_t /*size*/) { return open(NodeKind::list, Wants::value); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool key(const std::string& text) {
    member_ = {.keyOffset = takeToken(), .keyStart = store(text), .keySize = static_cast<std::uint32_t>(text.size())};
    state_.wants = Wants::colon;
    return true;
  }
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const nlohmann::json::exception& /*error*/) {
    return fail(state_);
  }
  // NOLINTEND(readability-identifier-naming)

 private:
  [[nodiscard]] Place placeAt(std::size_t offset) const {
    return {document_->source.get(), static_cast<std::uint32_t>(offset)};
  }

  bool fail(ParseState state) {
    if (!open_.empty()) state.opening = document_->nodes[open_.back()].offset;
    SyntaxFault fault = explainSyntax(text_, state);
    report_->error(placeAt(fault.offset), std::move(fault.message));
    return false;
  }

  std::uint32_t takeToken() {
    std::size_t start = state_.cursor;
    while (text_[start] == ' ' || text_[start] == '\n' || text_[start] == '\t' || text_[start] == ',' ||
           text_[start] == ':')
      ++start;
    state_.cursor = tokenEnd(text_, start);
    return static_cast<std::uint32_t>(start);
  }

  std::uint32_t store(const std::string& text) {
    document_->strings += text;
    return static_cast<std::uint32_t>(document_->strings.size() - text.size());
  }

  bool add(NodeKind kind, std::uint64_t bits) {
    const ParseState before = state_;
    Document::Node node = std::exchange(member_, {});
    node.kind = kind;
    node.offset = takeToken();
    node.bits = bits;
    // The parser takes "truer" for true, and "05" or "5px" for a number, and would stumble only over the rest.
    const std::size_t size = state_.cursor - node.offset;
    if ((kind == NodeKind::null || kind == NodeKind::boolean) &&
        size != (kind == NodeKind::boolean && bits == 0 ? 5 : 4))
      return fail(before);
    if (kind == NodeKind::text && size != (bits & 0xffff'ffffU) + 2) node.spelling = Document::Spelling::escaped;
    if (!open_.empty()) ++document_->nodes[open_.back()].bits;
    document_->nodes.push_back(node);
    state_.wants = open_.empty() ? Wants::end : Wants::comma;
    return true;
  }

  bool addNumber(NodeKind kind, std::uint64_t bits) {
    const ParseState before = state_;
    add(kind, bits);
    const std::uint32_t start = document_->nodes.back().offset;
    return isJsonNumber(text_.substr(start, state_.cursor - start)) || fail(before);
  }

  bool open(NodeKind kind, Wants next) {
    add(kind, 0);
    if (open_.size() == deepest) {
      report_->error(placeAt(document_->nodes.back().offset),
                     formatted("lists and objects are nested past the limit of {} levels", deepest));
      return false;
    }
    open_.push_back(static_cast<std::uint32_t>(document_->nodes.size() - 1));
    state_.wants = next;
    return true;
  }

  bool close() {
    takeToken();
    const std::uint32_t index = open_.back();
    open_.pop_back();
    Document::Node& node = document_->nodes[index];
    node.span = static_cast<std::uint32_t>(document_->nodes.size()) - index;
    if (node.kind == NodeKind::object && node.bits > 1) findRepeats(index);
    state_.wants = open_.empty() ? Wants::end : Wants::comma;
    return true;
  }

  void findRepeats(std::uint32_t object) {
    keys_.clear();
    for (std::uint32_t index = object + 1; index < document_->nodes.size(); index += document_->nodes[index].span) {
      keys_.emplace_back(Name(Json(*document_, index).key()).hash(), index);
    }
    std::ranges::sort(keys_);
    for (std::size_t at = 1; at < keys_.size(); ++at) {
      const Json first(*document_, keys_[at - 1].second);
      const Json second(*document_, keys_[at].second);
      if (keys_[at - 1].first != keys_[at].first || first.key() != second.key()) continue;
      document_->nodes[keys_[at].second].repeated = true;
      report_->error(second.keyPlace(), formatted("duplicate key {}: it is also at line {}", quote(second.key()),
                                                  first.keyPlace().location().line()));
    }
  }

  Document* document_;
  std::string_view text_;
  Report* report_;
  ParseState state_;
  /// The key that the next value belongs to.
  Document::Node member_;
  std::vector<std::uint32_t> open_;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> keys_;
};

}  // namespace

std::unique_ptr<Document> parseDocument(std::string bytes, const std::string& file, Report& report) {
  auto document = std::make_unique<Document>();
  document->source = decodeSource(std::move(bytes), file, report);
  if (!document->source) return nullptr;
  const CleanText clean = cleanText(document->source->text());
  if (clean.fault) {
    report.error({document->source.get(), static_cast<std::uint32_t>(clean.fault->offset)}, clean.fault->message);
    return nullptr;
  }
  const std::string_view text = clean.of(document->source->text());
  document->nodes.reserve(std::min(clean.mostValues, text.size() / 2 + 1));
  Builder builder(*document, text, report);
  if (!nlohmann::json::sax_parse(text.data(), text.data() + text.size(), &builder)) return nullptr;
  if (report.log != nullptr) report.log->files.back().isBroken = false;
  return document;
}

}  // namespace rondel::detail
