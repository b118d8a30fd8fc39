#pragma once

#include "rules/vm/program.hpp"

namespace rondel::detail::lang {

/// A part of a statement's text, in bytes.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// How to explain a statement, or a part of one: its own text, with values in place of names.
struct Wording {
  enum class Form : std::uint8_t {
    alone,       // The text, and no more.
    withResult,  // "text = 37"
    condition,   // "if a > 5: 3 > 5 is false"
  };
  struct Hole {
    Span span{};
    /// If set, it always stands there. Otherwise the part's value does, or if that was not worked out, its own text.
    std::optional<std::string> words{};
  };

  std::shared_ptr<const std::string> source{};
  Span span{};
  std::string lead{};
  Form form = Form::withResult;
  /// In any order. None overlap.
  std::vector<Hole> holes{};
};

/// The site's detail is the `Wording`, and the one argument has the site's type. `keepPart` is for the hole that has
/// the site's number. `explain` tells the tracers, and gives its argument back.
Cell keepPart(const Call& call);
Cell explain(const Call& call);

void say(WorldView& world, const Sentence& sentence);
/// The function `note`. The site's detail is a vector of its arguments' types.
Cell remark(const Call& call);

/// Adds to the `Evidence` of a `check` step, if that is being gathered. `offset` is that of a field, or lies inside
/// one.
void noteRead(const WorldView& world, Handle entity, Symbol component = {}, std::optional<std::size_t> offset = {});
/// Comes before each operand of && in such a step.
Cell forgetReads(const Call& call);

}  // namespace rondel::detail::lang
