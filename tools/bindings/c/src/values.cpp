#include "values.hpp"

#include <rondel/core/detail/values.hpp>

#include "format.hpp"
#include "letters.hpp"

namespace rondel::c {
namespace {

constexpr int deepestValue = 64;

Value valueAt(const RondelValue& value, int depth) {
  if (depth > deepestValue) throw Error(formatted("a value may nest {} deep: does it contain itself?", deepestValue));
  switch (value.kind) {
    case RONDEL_NULL:
      return {};
    case RONDEL_FLAG:
      return value.as.flag;
    case RONDEL_NUMBER:
      return value.as.number;
    case RONDEL_TEXT:
      return textFromC(value.as.text, "a value's text");
    case RONDEL_ENTITY:
      return handleFromC(value.as.entity);
    case RONDEL_LIST: {
      Value::List items;
      for (const RondelValue& item : arrayOf(value.as.items, value.count, "a list's items"))
        items.push_back(valueAt(item, depth + 1));
      return items;
    }
    case RONDEL_MAP: {
      Value::Map entries;
      const auto items = arrayOf(value.as.items, std::size_t{2} * value.count, "a map's items");
      for (std::size_t index = 0; index < items.size(); index += 2) {
        if (items[index].kind != RONDEL_TEXT) throw Error("a map's key must be text");
        entries.emplace_back(textFromC(items[index].as.text, "a map's key"), valueAt(items[index + 1], depth + 1));
      }
      return entries;
    }
    default:
      throw Error(formatted("{} is no kind of value", value.kind));
  }
}

RondelValue collection(std::int32_t kind, std::size_t count, const RondelValue* items) {
  RondelValue value{kind, static_cast<std::uint32_t>(count), {}};
  value.as.items = items;
  return value;
}

}  // namespace

Value valueFromC(const RondelValue& value) { return valueAt(value, 0); }

template <class T>
T* Results::allocate(std::size_t count) {
  const auto block = std::make_shared<std::vector<T>>(count);
  blocks_.push_back(block);
  return block->data();
}

RondelValue Results::add(const Value& value) {
  switch (value.kind()) {
    case Value::Kind::null:
      break;
    case Value::Kind::boolean:
      return rondelFlag(value.as<bool>());
    case Value::Kind::number:
      return rondelNumber(value.as<double>());
    case Value::Kind::entity:
      return rondelEntity(handleToC(value.as<Handle>()));
    case Value::Kind::text:
      if (!detail::Uninterned::isFreeText(value)) return rondelText(value.as<Symbol>().view().data());
      // A copy shares the text.
      return rondelText((*allocate<Value>(1) = value).as<std::string_view>().data());
    case Value::Kind::list: {
      auto* const items = allocate<RondelValue>(value.items().size());
      std::ranges::transform(value.items(), items, [this](const Value& item) { return add(item); });
      return collection(RONDEL_LIST, value.items().size(), items);
    }
    case Value::Kind::map: {
      auto* const items = allocate<RondelValue>(2 * value.entries().size());
      RondelValue* next = items;
      for (const auto& [key, item] : value.entries()) {
        *next++ = add(key);
        *next++ = add(item);
      }
      return collection(RONDEL_MAP, value.entries().size(), items);
    }
  }
  return rondelNull();
}

RondelBytes Results::add(std::vector<std::byte> bytes) {
  const auto block = std::make_shared<std::vector<std::byte>>(std::move(bytes));
  blocks_.push_back(block);
  return {block->data(), block->size()};
}

void Results::replaceKept() { detail::perThread<decltype(blocks_), Results>() = std::move(blocks_); }

RondelValue giveValue(const Value& value) {
  Results results;
  const RondelValue given = results.add(value);
  results.keep();
  return given;
}

const char* giveText(std::string text) { return giveValue(std::move(text)).as.text; }

RondelBytes giveBytes(std::vector<std::byte> bytes) {
  Results results;
  const RondelBytes given = results.add(std::move(bytes));
  results.keep();
  return given;
}

void giveDiagnostics(std::span<const Diagnostic> all, RondelDiagnostic* into, std::size_t capacity,
                     std::size_t* count) {
  Results results;
  giveList(all, into, capacity, count, [&](const Diagnostic& one) {
    const bool isError = one.severity == Diagnostic::Severity::error;
    return RondelDiagnostic{results.add(detail::validUtf8(one.where.file())).as.text,
                            static_cast<std::uint32_t>(one.where.line()),
                            static_cast<std::uint32_t>(one.where.column()),
                            isError      ? RONDEL_SEVERITY_ERROR
                            : one.isNote ? RONDEL_SEVERITY_NOTE
                                         : RONDEL_SEVERITY_WARNING,
                            results.add(detail::validUtf8(one.message)).as.text};
  });
  results.keep();
}

}  // namespace rondel::c

bool rondelErrorDiagnostics(RondelDiagnostic* diagnostics, size_t capacity, size_t* count) {
  using namespace rondel::c;
  return attempt(__func__, [&] { giveDiagnostics(lastDiagnostics(), diagnostics, capacity, count); });
}
