#include "prefabs/rule_model.hpp"

#include <sstream>

namespace test::model {
namespace {

using List = const Values&;

double hurt(Run& run, double target, double amount) {
  Unit& unit = run.unit(target);
  const double left = finite(unit.health - amount);
  if (unit.hasLife) unit.health = std::max(0.0, std::min(left, unit.max));
  return unit.health;
}

Values comprehension(Run& run, Parts parts) {
  const double outer = run.item;
  std::vector<std::pair<double, double>> kept;
  for (const double item : parts[1].run(run)) {
    run.item = item;
    if (parts[2](run) == 0) continue;
    const double value = parts[0](run);
    kept.emplace_back(parts[3](run), value);
  }
  run.item = outer;
  std::ranges::stable_sort(kept, {}, &std::pair<double, double>::first);
  Values list;
  for (const auto& entry : kept) list.push_back(entry.second);
  return list;
}

/// The body of both loops, from the second part on. Returns whether the loop goes on.
bool body(Run& run, Parts parts) {
  parts[1].run(run);
  if (parts[2](run) != 0) return true;
  parts[3].run(run);
  return parts[4](run) == 0;
}

Values forLoop(Run& run, Parts parts) {
  const double outer = run.item;
  for (const double item : parts[0].run(run)) {
    run.item = item;
    if (!body(run, parts)) break;
  }
  run.item = outer;
  return {};
}

Values whileLoop(Run& run, Parts parts) {
  while (run.turns < 4 && parts[0](run) != 0) {
    ++run.turns;
    if (!body(run, parts)) break;
  }
  return {};
}

Values withNumber(Run& /*run*/, Values text, List number) {
  std::ostringstream digits;
  digits.precision(15);
  digits << number[0] + 0.0;
  for (const char digit : digits.str()) text.push_back(digit);
  return text;
}

Values choice(Run& run, Parts parts) { return parts[parts[0](run) != 0 ? 1 : 2].run(run); }

// clang-format off
std::vector<Form> numbers() {
  return {
      strict("3", [](Run&, double, double) { return 3; }),
      strict("0.5", [](Run&, double, double) { return 0.5; }),
      strict("a", [](Run& r, double, double) { return r.unit(r.self).a; }),
      strict("x", [](Run& r, double, double) { return r.x; }),
      strict("i", [](Run& r, double, double) { return r.item; }),
      strict("event.n", [](Run& r, double, double) { return r.n; }),
      strict("self.Life.health", [](Run& r, double, double) { return r.unit(r.self).health; }),
      strict("self.Kit.count", [](Run& r, double, double) { return r.unit(r.self).count; }),
      strict("roll(1, 6)", [](Run& r, double, double) { return r.game->dice.roll(1, 6); }),
      strict("($N + $N)", [](Run&, double a, double b) { return finite(a + b); }),
      strict("($N - $N)", [](Run&, double a, double b) { return finite(a - b); }),
      strict("($N * $N)", [](Run&, double a, double b) { return finite(a * b); }),
      strict("($N / ($N + 0.25))", [](Run&, double a, double b) { return finite(a / (b + 0.25)); }),
      strict("min($N, $N)", [](Run&, double a, double b) { return std::min(a, b); }),
      strict("max($N, -$N)", [](Run&, double a, double b) { return std::max(a, 0.0 - b); }),
      strict("$E.Life.health", [](Run& r, double e, double) { return r.unit(e).health; }),
      strict("$E.Hex.a", [](Run& r, double e, double) { return r.unit(e).a; }),
      strict("hurt($E, $N)", hurt),
      strict("stepsTo($N)", [](Run&, double n, double) { return n > 3 ? -1 : std::max(1.0, std::ceil(n)); }),
      strict("dispatch($E, 'go', {n: $N, depth: event.depth + 1}).n", [](Run& r, double e, double n) {
        r.followLimits();
        return r.game->dispatch(e, n, r.depth + 1);
      }),
      strict("count($L)", [](Run&, List xs, List) { return Values{static_cast<double>(xs.size())}; }),
      strict("sum($L)", [](Run&, List xs, List) { return Values{finite(std::accumulate(xs.begin(), xs.end(), 0.0))}; }),
      strict("lookup($L, 1, $N)", [](Run&, List xs, List other) { return xs.size() > 1 ? Values{xs[1]} : other; }),
      {"($F ? $N : $N)", choice},
  };
}

std::vector<Form> flags() {
  return {
      strict("true", [](Run&, double, double) { return true; }),
      strict("chance(0.5)", [](Run& r, double, double) { return r.game->dice.chance(0.5); }),
      strict("has(self, 'Life')", [](Run& r, double, double) { return r.unit(r.self).hasLife; }),
      strict("($N < $N)", [](Run&, double a, double b) { return a < b; }),
      strict("($N >= $N)", [](Run&, double a, double b) { return a >= b; }),
      strict("($N != $N)", [](Run&, double a, double b) { return a != b; }),
      strict("($E == $E)", [](Run&, double a, double b) { return a == b; }),
      strict("($F == $F)", [](Run&, double a, double b) { return a == b; }),
      strict("!$F", [](Run&, double a, double) { return a == 0; }),
      strict("($L != $L)", [](Run&, List xs, List ys) { return flag(xs != ys); }),
      strict("($T == $T)", [](Run&, List a, List b) { return flag(a == b); }),
      strict("($N in $L)", [](Run&, List x, List xs) { return flag(std::ranges::count(xs, x[0]) != 0); }),
      {"($F && $F)", [](Run& r, Parts p) { return flag(p[0](r) != 0 && p[1](r) != 0); }},
      {"($F || $F && $F)", [](Run& r, Parts p) { return flag(p[0](r) != 0 || (p[1](r) != 0 && p[2](r) != 0)); }},
      {"($F ? $F : $F)", choice},
  };
}

std::vector<Form> entities() {
  return {
      strict("self", [](Run& r, double, double) { return r.self; }),
      strict("rival", [](Run& r, double, double) { return r.unit(r.self).rival; }),
      strict("pick(entities('Hex'))", [](Run& r, double, double) { return r.game->dice.below(3); }),
      strict("$E.Hex.rival", [](Run& r, double e, double) { return r.unit(e).rival; }),
      {"($F ? $E : $E)", choice},
  };
}

std::vector<Form> lists() {
  return {
      strict("xs", [](Run& r, List, List) { return r.unit(r.self).xs; }),
      strict("ys", [](Run& r, List, List) { return r.ys; }),
      strict("range(3)", [](Run&, List, List) { return Values{0, 1, 2}; }),
      strict("[$N, $N]", [](Run&, List a, List b) { return Values{a[0], b[0]}; }),
      strict("$E.Hex.xs", [](Run& r, List e, List) { return r.unit(e[0]).xs; }),
      strict("take($L + $L, 4)", [](Run&, Values xs, List ys) {
        xs.insert(xs.end(), ys.begin(), ys.end());
        xs.resize(std::min<std::size_t>(xs.size(), 4));
        return xs;
      }),
      strict("shuffle($L)", [](Run& r, Values xs, List) {
        for (auto left = static_cast<std::uint32_t>(xs.size()); left > 1; --left) std::swap(xs[left - 1], xs[r.game->dice.below(left)]);
        return xs;
      }),
      {"[$N for i in $L if $F by $N]", comprehension},
      {"($F ? $L : $L)", choice},
  };
}

std::vector<Form> texts() {
  return {
      strict("'n'", [](Run&, List, List) { return Values{'n'}; }),
      strict("note", [](Run& r, List, List) { return r.note; }),
      strict("label", [](Run& r, List, List) { return r.unit(r.self).label; }),
      strict("$E.Hex.label", [](Run& r, List e, List) { return r.unit(e[0]).label; }),
      strict("($T + $N)", withNumber),
      strict("('n' + $T)", [](Run&, Values text, List) {
        text.insert(text.begin(), 'n');
        return text;
      }),
      {"($F ? $T : $T)", choice},
  };
}

double setMax(Run& run, double target, double max) {
  Unit& unit = run.unit(target);
  if (!unit.hasLife) return 0;
  const double before = std::exchange(unit.max, std::max(max, 0.0));
  if (!unit.taken) run.limits.emplace_back(&unit, before);
  const double back = unit.health >= 1e-9 ? std::clamp(unit.max - before, 0.0, unit.taken.value_or(0)) : 0;
  if (unit.taken) unit.moveHealth(std::min(unit.health + back, unit.max));
  return 0;
}

double setLife(Unit& unit, bool has) {
  unit.hasLife = has;
  unit.taken.reset();
  return unit.max = unit.health = has ? 50 : 0;
}

std::vector<Form> statements() {
  return {
      strict("attach(self, 'Life', {max: 50})", [](Run& r, double, double) { return setLife(r.unit(r.self), true); }),
      strict("ys += [x]", [](Run& r, double, double) { return r.ys.emplace_back(r.x); }),
      strict("remove($E, 'Life')", [](Run& r, double e, double) { return setLife(r.unit(e), false); }),
      strict("a = $N", [](Run& r, double n, double) { return r.unit(r.self).a = std::clamp(n, -10.0, 10.0); }),
      strict("x -= $N", [](Run& r, double n, double) { return r.x = finite(r.x - n); }),
      strict("event.n += $N", [](Run& r, double n, double) { return r.n = finite(r.n + n); }),
      strict("$E.Hex.a *= $N", [](Run& r, double e, double n) { return r.unit(e).a = std::clamp(finite(r.unit(e).a * n), -10.0, 10.0); }),
      strict("$E.Hex.rival = $E", [](Run& r, double e, double other) { return r.unit(e).rival = other; }),
      strict("$E.Life.health -= $N", hurt),
      strict("$E.Life.max = $N", setMax),
      strict("$E.Kit.count += floor($N)", [](Run& r, double e, double n) {
        return r.unit(e).count = std::clamp(finite(r.unit(e).count + std::floor(n + 1e-9)), 0.0, 1000.0);
      }),
      strict("ys = take($L, 5)", [](Run& r, Values xs, List) {
        xs.resize(std::min<std::size_t>(xs.size(), 5));
        return r.ys = xs;
      }),
      strict("$E.Hex.xs = $L", [](Run& r, List e, List xs) { return r.unit(e[0]).xs = xs; }),
      strict("ys[0] += $N", [](Run& r, double n, double) { return itemOf(r.ys, 0) = finite(itemOf(r.ys, 0) + n); }),
      strict("xs[1] = $N", [](Run& r, double n, double) { return itemOf(r.unit(r.self).xs, 1) = n; }),
      strict("$E.Hex.label = $T", [](Run& r, List e, List text) { return r.unit(e[0]).label = text; }),
      strict("note = $T", [](Run& r, List text, List) { return r.note = text; }),
      {"if $F && x < 0 { return }", [](Run& r, Parts p) { return p[0](r) != 0 && r.x < 0 ? throw Returned{} : Values{}; }},
      {"if $F { $B }", [](Run& r, Parts p) { return p[0](r) != 0 ? p[1].run(r) : Values{}; }, R"({"if": "$F", "do": $B})"},
      {"if $F { $B } else { $B }", choice, R"({"if": "$F", "do": $B, "else": $B})"},
      {"if $F { $B } else if $F { $B }", [](Run& r, Parts p) { return p[0](r) != 0 ? p[1].run(r) : p[2](r) != 0 ? p[3].run(r) : Values{}; },
       R"({"if": "$F", "do": $B, "else": {"if": "$F", "do": $B}})"},
      {"for i in $L { $B if $F { continue }; $B if $F { break } }", forLoop,
       R"({"for": "i", "in": "$L", "do": [{"do": $B}, {"if": "$F", "do": "continue"}, {"do": $B}, {"if": "$F", "do": "break"}]})"},
      {"while turns < 4 && $F { turns += 1; $B if $F { continue }; $B if $F { break } }", whileLoop},
  };
}
// clang-format on

}  // namespace

const std::vector<Form>& formsOf(char kind) {
  static const std::array all{numbers(), flags(), entities(), lists(), texts(), statements()};
  return all.at(std::string_view("NFELTS").find(kind));
}

}  // namespace test::model
