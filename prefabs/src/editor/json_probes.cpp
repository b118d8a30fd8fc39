#include <algorithm>
#include <rondel/prefabs/files.hpp>

#include "editor/probes.hpp"
#include "text/name_log.hpp"
#include "text/report.hpp"
#include "text/syntax.hpp"
#include "text/written_text.hpp"

namespace rondel::detail {
namespace {

/// Copies JSON token by token, and puts in the commas, the colons, the values and the closing brackets that it lacks.
/// It leaves out the string that has the cursor, for the caller to put in.
class Mender {
 public:
  Mender(std::string_view text, std::size_t cursor) : text_(text), cursor_(cursor) {
    const std::size_t end =
        text.size() <= largestWholeProbe ? text.size() : std::min(text.size(), cursor + largestWholeProbe);
    for (std::size_t at = 0; at <= end && !isDone_;) at = step(at);
    while (!open_.empty()) close();
  }

  std::string mended;
  /// Where in that the cursor's string goes, unless the cursor is in a comment or outside the brackets.
  std::optional<std::size_t> gap;
  /// What that string has before the cursor and after it, as written.
  std::string_view before;
  std::string_view after;
  bool isBare = false;

 private:
  struct Open {
    bool isObject = false;
    bool hasItems = false;
    bool wantsValue = false;
  };

  /// Takes the next token, and returns where it ends.
  std::size_t step(std::size_t from) {
    const std::size_t start = skipBlanks(text_, from);
    const bool isWord =
        start < text_.size() && std::string_view("{}[],:\"").find(text_[start]) == std::string_view::npos;
    if (!gap && from <= cursor_ && (cursor_ < start || (cursor_ == start && !isWord)) && !open_.empty()) {
      // A comment that the cursor is in would go on over a letter there.
      const std::string blanks = std::string(text_.substr(from, cursor_ - from)) + 'x';
      if (skipBlanks(blanks, 0) < blanks.size()) leaveGap(true, isKeyEnding(start));
    }
    isDone_ = start == text_.size();
    if (isDone_) return start;
    const char first = text_[start];
    if (first == '{' || first == '[') {
      beforeValue();
      mended += first;
      open_.push_back({first == '{'});
    } else if ((first == '}' || first == ']') && !open_.empty()) {
      close();
    } else if (first == ',') {
      finishMember();
    } else if (first == '"' || isWord) {
      return scalar(start);
    }
    return start + 1;
  }

  [[nodiscard]] bool isKeyEnding(std::size_t end) const {
    return text_.substr(skipBlanks(text_, end)).starts_with(':');
  }

  std::size_t scalar(std::size_t start) {
    const bool isString = text_[start] == '"';
    const std::string_view whole = text_.substr(start, tokenEnd(text_, start) - start);
    const std::string_view token = whole.substr(0, whole.find_first_of("\r\n"));
    const bool isClosed = isString && token.size() == whole.size() && token.size() > 1 && token.ends_with('"');
    const std::size_t end = start + token.size();
    const std::size_t from = start + (isString ? 1 : 0);
    const std::size_t to = end - (isClosed ? 1 : 0);
    if (open_.empty()) return end;
    if (!gap && from <= cursor_ && cursor_ <= to) {
      before = text_.substr(from, cursor_ - from);
      after = text_.substr(cursor_, to - cursor_);
      leaveGap(!isString, isKeyEnding(end));
      return end;
    }
    const bool isKey = isKeyEnding(end);
    if (const std::size_t past = isKey ? endOfNeedless(token, start, end) : 0; past != 0) return past;
    const bool isPlain = token == "true" || token == "false" || token == "null" || isJsonNumber(token);
    const bool standsAsKey = beforeScalar(isKey);
    mended += isClosed || (isPlain && !standsAsKey) ? std::string(token) : toJson(text_.substr(from, to - from));
    if (standsAsKey) mended += ':';
    return end;
  }

  /// Where a member ends that the probe can do without, or else 0. The load that it builds on has those.
  std::size_t endOfNeedless(std::string_view key, std::size_t start, std::size_t keyEnd) {
    if (open_.size() == 1) section_ = key;
    const bool isLarge = text_.size() > largestWholeProbe;
    const bool isDefinition =
        open_.size() == 2 && isLarge &&
        (section_ == "\"prefabs\"" || section_ == "\"components\"" || section_ == "\"functions\"");
    if (!isDefinition && (open_.size() != 1 || (key != "\"tables\"" && key != "\"include\""))) return 0;
    const std::size_t end = endOfValue(text_, skipBlanks(text_, skipBlanks(text_, keyEnd) + 1));
    return cursor_ < start || cursor_ > end || (cursor_ == end && end != text_.size()) ? end : 0;
  }

  void leaveGap(bool isOutsideString, bool isKey) {
    isBare = isOutsideString;
    const bool standsAsKey = beforeScalar(isKey);
    gap = mended.size();
    if (standsAsKey) mended += ':';
  }

  /// Returns whether it is to stand as a key.
  bool beforeScalar(bool hasColon) {
    if (hasColon) finishMember();
    Open& inner = open_.back();
    if (std::exchange(inner.wantsValue, false)) return false;
    if (std::exchange(inner.hasItems, true)) mended += ',';
    return inner.wantsValue = inner.isObject;
  }

  void beforeValue() {
    if (open_.empty() || !beforeScalar(false)) return;
    mended += "\"\":";
    open_.back().wantsValue = false;
  }

  void finishMember() {
    if (!open_.empty() && std::exchange(open_.back().wantsValue, false)) mended += "{}";
  }

  void close() {
    finishMember();
    mended += open_.back().isObject ? '}' : ']';
    open_.pop_back();
    isDone_ = open_.empty();
  }

  std::string_view text_;
  std::size_t cursor_;
  std::vector<Open> open_;
  /// The last key of the file's own object, in its quotes.
  std::string_view section_;
  bool isDone_ = false;
};

/// Empty if its escapes are wrong.
std::string unescaped(std::string_view written) {
  std::string text;
  std::vector<Diagnostic> unheard;
  catchInto(unheard, [&] { text = parseJson('"' + std::string(written) + '"', "").as<std::string>(); });
  return text;
}

}  // namespace

Probes probesOfJson(std::string_view text, std::size_t cursor) {
  const Mender mender(text, cursor);
  if (!mender.gap) return {};
  const std::string head = unescaped(mender.before).append(NameLog::cursor);
  Probes probes{.needsQuotes = mender.isBare};
  for (const std::string& rest : {unescaped(mender.after), endingOf(head, lang::WrittenIn::json)})
    probes.texts.push_back(std::string(mender.mended).insert(*mender.gap, toJson(head + rest)));
  return probes;
}

}  // namespace rondel::detail
