#pragma once

// Writes rules at random. Each piece comes as text and as a closure, and the closures together are a tree-walking
// interpreter over plain structs, which shares nothing with the real one but `Random`.

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <rondel/core/random.hpp>
#include <rondel/prefabs.hpp>
#include <string>
#include <utility>
#include <vector>

namespace test::model {

/// Any value. A number, a flag or an entity (its index, or -1) is a list of one, and text is a list of letters.
using Values = std::vector<double>;

struct Failed {};
struct Returned {};

struct Unit {
  double a = 2;
  Values xs{1, 2};
  double rival = -1;
  double count = 10;
  bool hasLife = true;
  double max = 100;
  double health = 100;
  Values label{};
  /// What a falling max has taken of the health under the outermost run.
  std::optional<double> taken{};

  void moveHealth(double to) { taken = std::max(0.0, taken.value_or(0) + std::exchange(health, to) - to); }
};

struct Game;
struct Run {
  Game* game;
  double self = 0;
  double n = 0;
  double depth = 0;
  double x = 2;
  Values ys{3};
  double item = 1;
  double turns = 0;
  Values note{};
  /// Each unit whose max it has written, and what that was.
  std::vector<std::pair<Unit*, double>> limits{};

  /// At its end, and before it dispatches.
  void followLimits() {
    for (const auto& [unit, before] : std::exchange(limits, {})) {
      if (unit->hasLife && unit->max < before && unit->health > unit->max) unit->moveHealth(unit->max);
    }
  }
  /// A missing unit reads as zeros, and what is written to it is lost.
  [[nodiscard]] Unit& unit(double index) const;
};

struct Piece {
  /// As a .rules file has it.
  std::string text;
  /// As JSON has it. Only statements and blocks differ.
  std::string json;
  std::function<Values(Run&)> run;

  double operator()(Run& at) const { return run(at).front(); }
};

struct Game {
  std::array<Unit, 3> units{};
  Unit nobody{};
  rondel::Random dice{};
  Piece rule{};

  /// Returns the event's `n`.
  double dispatch(double target, double n, double depth) {
    if (target < 0 || depth > 2) return n;
    Run run{this, target, n, depth};
    const auto end = [&] {
      run.followLimits();
      for (Unit& unit : units) unit.taken = depth != 0 ? unit.taken : std::nullopt;
    };
    try {
      rule.run(run);
    } catch (const Returned&) {
      end();
      return run.n;
    } catch (const Failed&) {
      end();
      throw;
    }
    end();
    return run.n;
  }
};

inline Unit& Run::unit(double index) const {
  return index >= 0 ? game->units.at(static_cast<std::size_t>(index)) : game->nobody = {0, {}, -1, 0, false, 0, 0};
}

inline double finite(double number) { return std::isfinite(number) ? number : throw Failed{}; }
inline Values flag(bool holds) { return {holds ? 1.0 : 0.0}; }
inline double& itemOf(Values& list, double index) {
  const bool isThere = std::abs(index - std::round(index)) <= 1e-9 && index > -0.5 &&
                       std::round(index) < static_cast<double>(list.size());
  return isThere ? list[static_cast<std::size_t>(std::round(index))] : throw Failed{};
}

/// In its text, $N stands for a number, $F a flag, $E an entity, $L a list, $T text, and $B some statements.
struct Form {
  const char* text;
  std::function<Values(Run&, const std::vector<Piece>&)> run;
  /// For a statement that JSON can also write as an object.
  const char* json = nullptr;
};

using Parts = const std::vector<Piece>&;

/// Works out all the parts from left to right, and then `work(run, first, second)`.
template <class Work>
Form strict(const char* text, Work work) {
  return {text, [work](Run& run, Parts parts) {
            std::array<Values, 2> values{Values{0}, Values{0}};
            for (std::size_t index = 0; index < parts.size(); ++index) values.at(index) = parts[index].run(run);
            if constexpr (std::is_invocable_v<Work, Run&, double, double>) {
              return Values{static_cast<double>(work(run, values[0][0], values[1][0]))};
            } else {
              return Values(work(run, values[0], values[1]));
            }
          }};
}

/// The first forms of each list have no parts.
const std::vector<Form>& formsOf(char kind);

class Author {
 public:
  explicit Author(std::uint64_t seed) : random_(seed) {}

  Piece block(int count, int depth) {
    std::vector<Piece> statements;
    std::string text;
    std::string json;
    while (count-- > 0) {
      const Piece& statement = statements.emplace_back(piece('S', depth));
      text += statement.text + (random_.chance(0.5) ? "; " : "\n  ");
      json += (json.empty() ? "[" : ", ") + statement.json;
    }
    return {text, json + ']', [statements](Run& run) {
              for (const Piece& statement : statements) statement.run(run);
              return Values{};
            }};
  }

 private:
  Piece piece(char kind, int depth) {
    if (kind == 'B') return block(2, depth);
    const std::vector<Form>& forms = formsOf(kind);
    const bool isLeaf = depth <= 0 || (kind != 'S' && random_.chance(0.3));
    const auto leaves = std::ranges::count_if(
        forms, [](const Form& form) { return std::string_view(form.text).find('$') == std::string::npos; });
    const Form& form = forms[random_.below(static_cast<std::uint32_t>(isLeaf ? leaves : std::ssize(forms)))];
    std::vector<Piece> parts;
    for (const char* letter = form.text; *letter != '\0'; ++letter) {
      if (*letter == '$') parts.push_back(piece(letter[1], depth - 1));
    }
    const std::string text = filled(form.text, parts, &Piece::text);
    std::string json = kind == 'S' ? rondel::toJson(text) : text;
    if (form.json != nullptr && random_.chance(0.7)) json = filled(form.json, parts, &Piece::json);
    return {text, json, [parts, run = form.run](Run& at) { return run(at, parts); }};
  }

  static std::string filled(const char* pattern, Parts parts, std::string Piece::* spelling) {
    std::string text;
    for (auto part = parts.begin(); *pattern != '\0'; pattern += *pattern == '$' ? 2 : 1)
      text += *pattern == '$' ? (*part++).*spelling : std::string(1, *pattern);
    return text;
  }

  rondel::Random random_;
};

}  // namespace test::model
