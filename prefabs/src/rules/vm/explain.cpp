#include "rules/vm/explain.hpp"

#include <algorithm>
#include <numeric>

#include "format.hpp"
#include "rules/vm/convert.hpp"

namespace rondel::detail::lang {

namespace {

constexpr std::size_t mostItemsShown = 12;
constexpr std::size_t mostSentencesKept = 200;

Value shown(const Call& call) { return toValue(call[0], known(call.site.type), call.arena(), mostItemsShown); }

void tell(WorldView& world, std::string_view note, const Sentence& sentence, std::string_view function = {}) {
  tellTracers(world, {.component = function, .text = note, .parts = sentence});
  Evidence* kept = world.top == nullptr ? threadScratch().evidence : nullptr;
  if (kept == nullptr || sentence.empty()) return;
  if (kept->parts.size() == mostSentencesKept) kept->parts.pop_back();  // The last is the one that counts.
  kept->parts.push_back(sentence);
}

/// Empty if the site is in a rule or a step.
std::string_view functionOf(const Site& site) {
  return site.isInFunction ? std::string_view(*site.owner).substr(site.owner->rfind(' ') + 1) : "";
}

/// A part of the source on one line: a line break and the spaces around it become one space, or none by a bracket.
std::string sourceOf(const Wording& wording, std::size_t begin, std::size_t end) {
  const std::string& source = *wording.source;
  constexpr std::string_view blanks = " \t\r\n";
  std::string text;
  while (begin < end) {
    const std::string_view rest = std::string_view(source).substr(begin, end - begin);
    const std::size_t lineBreak = rest.find('\n');
    if (lineBreak == std::string_view::npos) return text.append(rest);
    const std::size_t kept = rest.find_last_not_of(blanks, lineBreak) + 1;
    text.append(rest.substr(0, kept));
    const bool followsOpening =
        begin + kept != 0 && std::string_view("([{").find(source[begin + kept - 1]) != std::string::npos;
    begin += std::min(rest.find_first_not_of(blanks, lineBreak), rest.size());
    if (!followsOpening && std::string_view(")]}").find(source[begin]) == std::string::npos) text += ' ';
  }
  return text;
}

/// Takes the values of its holes from the scratch.
Sentence filledIn(const Wording& wording, Scratch& scratch) {
  std::vector<std::optional<Value>> values(wording.holes.size());
  for (; !scratch.parts.empty() && scratch.parts.back().wording == &wording; scratch.parts.pop_back())
    values[scratch.parts.back().hole] = std::move(scratch.parts.back().value);
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t index) {
    return std::pair(wording.holes[index].span.begin, wording.holes[index].span.end);
  });

  Sentence sentence;
  std::string words = wording.lead;
  std::size_t done = wording.span.begin;
  for (const std::size_t index : order) {
    const Wording::Hole& hole = wording.holes[index];
    const std::optional<Value>& value = values[index];
    if ((!hole.words && !value) || hole.span.begin < done) continue;
    words.append(sourceOf(wording, done, hole.span.begin)).append(hole.words.value_or(""));
    done = hole.span.end;
    if (value) sentence.insert(sentence.end(), {std::exchange(words, {}), *value});
  }
  sentence.emplace_back(words + sourceOf(wording, done, wording.span.end));
  return sentence;
}

}  // namespace

void say(WorldView& world, const Sentence& sentence) { tell(world, {}, sentence); }

Cell remark(const Call& call) {
  if (!call.view().tracing || call.view().tracksReads) return {};
  const auto& types = call.site.get<std::vector<TypeRef>>();
  Sentence sentence{""};
  for (std::size_t index = 0; index < types.size(); ++index) {
    const Value value = toValue(call[index], known(types[index]), call.arena(), mostItemsShown);
    const bool isText = value.kind() == Value::Kind::text;
    sentence.back() = formatted("{}{}{}", sentence.back().as<std::string_view>(), index != 0 ? " " : "",
                                isText ? value.as<std::string_view>() : "");
    if (!isText) sentence.insert(sentence.end(), {value, ""});
  }
  tellTracers(call.view(), {.keyword = "note", .parts = sentence});
  return {};
}

void noteRead(const WorldView& world, Handle entity, Symbol component, std::optional<std::size_t> offset) {
  constexpr std::size_t mostReads = 10'000;
  Evidence* evidence = world.previews != 0 ? threadScratch().evidence : nullptr;
  if (evidence == nullptr || !entity || evidence->reads.size() == mostReads) return;
  Evidence::Read& read = evidence->reads.emplace_back(Evidence::Read{entity, component});
  if (!offset) return;
  const Field* holding = nullptr;
  for (const Field& field : world.owner->registry().findComponent(component)->fields) {
    if (field.offset <= *offset && (holding == nullptr || field.offset > holding->offset)) holding = &field;
  }
  if (holding != nullptr) read.field = holding->name;
}

Cell forgetReads(const Call& call) {
  if (Evidence* evidence = call.scratch.evidence) {
    evidence->reads.clear();
    evidence->mismatch.reset();
  }
  return {};
}

Cell keepPart(const Call& call) {
  if (call.view().explainers != 0)
    call.scratch.parts.push_back({call.site.detail.get(), call.site.number, shown(call)});
  return call[0];
}

Cell explain(const Call& call) {
  const auto& wording = call.site.get<Wording>();
  const bool isCondition = wording.form == Wording::Form::condition;
  const auto whole = [&] { return sourceOf(wording, wording.span.begin, wording.span.end); };
  const std::string note = isCondition && !call[0].flag() ? "false: " + whole() : "";
  Sentence sentence;
  if (call.view().explainers != 0) {
    sentence = filledIn(wording, call.scratch);
    const bool hasValues = sentence.size() > 1;
    if (isCondition && hasValues) {
      const std::string first = sentence.front().as<std::string>().substr(wording.lead.size());
      sentence.front() = formatted("{}{}: {}", wording.lead, whole(), first);
    }
    if (wording.form != Wording::Form::alone) {
      sentence.back() = sentence.back().as<std::string>() + (isCondition ? " is " : " = ");
      sentence.push_back(shown(call));
    }
  }
  if (!note.empty() || !sentence.empty()) tell(call.view(), note, sentence, functionOf(call.site));
  return call.arguments.empty() ? Cell{} : call[0];
}

}  // namespace rondel::detail::lang
