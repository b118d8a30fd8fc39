"""The fifth-edition encounter: Rondel's exact odds against those worked out here, and its study."""

import json
from collections import Counter
from functools import cache
from itertools import product
from math import sqrt

from programs import ROOT, InFolder, run

RULESETS = ROOT / "prefabs/rulesets"
RULES = RULESETS / "srd5_encounter/rules.json"
STUDY = RULESETS / "srd5_encounter/goblins.json"

# The odds of a d20 test, from those of one die.
PLAIN, ADVANTAGE, DISADVANTAGE = (lambda p: p), (lambda p: 1 - (1 - p) ** 2), (lambda p: p * p)


def dice(count, sides, plus=0):
    totals = {plus: 1}
    for _ in range(count):
        totals = mix(*((1 / sides, {total + face: p for total, p in totals.items()}) for face in range(1, sides + 1)))
    return totals


def mix(*weighted):
    result = Counter()
    for weight, odds in weighted:
        for value, p in odds.items():
            result[value] += weight * p
    return result


def mapped(odds, change):
    return mix(*((p, {change(value): 1}) for value, p in odds.items()))


def at_least(face):
    return (21 - face) / 20


def creature(name, prefab="srd:monster", **components):
    return {"spawn": prefab, "as": name, "with": components}


def simulate(scenario, *arguments):
    return json.loads(run("rondel", "simulate", scenario, "--strict", "--threads", "1", "--json", *arguments).stdout)


class Odds(InFolder):
    def scenario(self, steps, measures):
        (self.folder / "a.json").write_text(json.dumps({"include": [str(RULES)], "steps": steps, "measures": measures}))
        return self.folder / "a.json"

    def exact(self, *steps, **measures):
        found = simulate(self.scenario(steps, measures), "--exact")["measures"]
        return {name: Counter({o["value"]: o["probability"] for o in found[name]["outcomes"]}) for name in measures}

    def assertOdds(self, found, expected):
        for value in {*found, *expected}:
            self.assertAlmostEqual(found.get(value, 0), expected.get(value, 0), 12, f"the odds of {value}")

    def assertAttack(self, hit, critical, to_hit=4, armor=15, melee=True, mine=(), theirs=(), **data):
        """With a one-sided die, a hit deals 1 and a critical hit 2."""
        odds = self.exact(
            creature("a", SrdWeapon={"toHit": to_hit, "sides": 1, "melee": melee}),
            creature("b", SrdStats={"armorClass": armor}),
            *({"do": f"apply({who}, 'srd:{name}')"} for who, names in (("a", mine), ("b", theirs)) for name in names),
            {"dispatch": "srdAttack", "to": "a", "data": {"target": "b", **data}},
            lost="100 - b.Life.health",
        )
        self.assertOdds(odds["lost"], {0: 1 - hit, 1: hit - critical, 2: critical})


class Attacks(Odds):
    def test_a_total_that_meets_the_armor_class_hits(self):
        self.assertAttack(at_least(11), 0.05)
        self.assertAttack(at_least(13), 0.05, to_hit=5, armor=18)

    def test_a_natural_1_misses_and_a_natural_20_hits(self):
        self.assertAttack(0.95, 0.05, to_hit=30)
        self.assertAttack(0.05, 0.05, armor=40)

    def test_advantage_and_disadvantage(self):
        self.assertAttack(ADVANTAGE(0.65), ADVANTAGE(0.05), armor=12, advantage=True)
        self.assertAttack(DISADVANTAGE(0.65), DISADVANTAGE(0.05), armor=12, disadvantage=True)

    def test_they_neither_stack_nor_outvote_each_other(self):
        self.assertAttack(DISADVANTAGE(0.5), DISADVANTAGE(0.05), mine=["poisoned", "prone"])
        self.assertAttack(0.5, 0.05, mine=["poisoned", "prone"], advantage=True)

    def test_a_critical_hit_doubles_the_dice_and_not_the_bonus(self):
        odds = self.exact(creature("a", "srd:goblin"), creature("b", "srd:hero"), {"do": "srdTakeTurn(a)"}, lost="100 - b.Life.health")
        self.assertOdds(odds["lost"], mix((0.25, {0: 1}), (0.7, dice(1, 6, 2)), (0.05, dice(2, 6, 2))))

    def test_sneak_attack_needs_an_ally_in_melee_and_is_doubled_too(self):
        for ally, count in (("srd:fighter", 2), ("srd:wizard", 1)):
            steps = creature("a", "srd:rogue"), creature("ally", ally), creature("b"), {"do": "srdTakeTurn(a)"}
            expected = mix((0.2, {0: 1}), (0.75, dice(count, 6, 3)), (0.05, dice(2 * count, 6, 3)))
            self.assertOdds(self.exact(*steps, lost="100 - b.Life.health")["lost"], expected)

    def test_a_hit_can_inflict_a_condition(self):
        odds = self.exact(
            creature("a", SrdWeapon={"sides": 1}, SrdInflicts={"dc": 13}),
            creature("b", "srd:hero"),
            {"do": "srdTakeTurn(a)"},
            poisoned="srdIs(b, 'poisoned')",
        )
        self.assertAlmostEqual(odds["poisoned"][1], at_least(10) * (1 - at_least(13)))


class Conditions(Odds):
    def test_the_attacks_of_one_who_has_it(self):
        for name in ("prone", "poisoned", "restrained"):
            with self.subTest(name):
                self.assertAttack(DISADVANTAGE(0.5), DISADVANTAGE(0.05), mine=[name])
        for name in ("paralyzed", "unconscious"):
            with self.subTest(name):
                self.assertAttack(0, 0, mine=[name])

    def test_attacks_against_one_who_has_it(self):
        for name, melee, die, always_critical in (
            ("poisoned", True, PLAIN, False),
            ("prone", True, ADVANTAGE, False),
            ("prone", False, DISADVANTAGE, False),
            ("restrained", True, ADVANTAGE, False),
            ("restrained", False, ADVANTAGE, False),
            ("paralyzed", True, ADVANTAGE, True),
            ("paralyzed", False, ADVANTAGE, False),
            ("unconscious", True, ADVANTAGE, True),
            ("unconscious", False, PLAIN, False),  # It is prone too.
        ):
            with self.subTest(name, melee=melee):
                self.assertAttack(die(0.5), die(0.5 if always_critical else 0.05), melee=melee, theirs=[name])

    def test_the_saves_of_one_who_has_it(self):
        strength, dexterity, wisdom = at_least(14), at_least(13 - 3 - 2), at_least(13)
        for name, expected in {
            "prone": (strength, dexterity, wisdom),
            "poisoned": (strength, dexterity, wisdom),
            "restrained": (strength, DISADVANTAGE(dexterity), wisdom),
            "paralyzed": (0, 0, wisdom),
            "unconscious": (0, 0, wisdom),
        }.items():
            for ability, passed in zip(("str", "dex", "wis"), expected):
                with self.subTest(name, ability=ability):
                    steps = creature("a", "srd:rogue"), {"do": f"apply(a, 'srd:{name}')"}
                    save = {"dispatch": "srdSave", "to": "a", "data": {"ability": ability, "dc": 13}}
                    self.assertAlmostEqual(self.exact(*steps, save, passed="event.passed")["passed"][1], passed)


class Spells(Odds):
    def test_a_save_has_no_natural_1_or_20(self):
        for dc, passed in ((3, 1), (23, 0)):
            save = {"dispatch": "srdSave", "to": "a", "data": {"ability": "dex", "dc": dc}}
            self.assertAlmostEqual(self.exact(creature("a", "srd:goblin"), save, passed="event.passed")["passed"][1], passed)

    def test_fireball_is_one_roll_for_all_and_a_save_halves_it(self):
        odds = self.exact(
            creature("wizard", "srd:wizard", SrdFireball={"scrollDc": 0, "catches": 2}),
            creature("a", "srd:goblin", Life={"max": 100}),
            creature("b"),
            creature("spared", "srd:goblin"),
            {"do": ["apply(b, 'srd:paralyzed')", "srdTakeTurn(wizard)"]},
            a="100 - a.Life.health",
            b="100 - b.Life.health",
            same="a.Life.health == b.Life.health",
            spared="spared.Life.health",
        )
        full, saved = dice(8, 6), at_least(15 - 2)
        self.assertOdds(odds["a"], mix((1 - saved, full), (saved, mapped(full, lambda total: total // 2))))
        self.assertOdds(odds["b"], full)
        self.assertAlmostEqual(odds["same"][1], 1 - saved)
        self.assertOdds(odds["spared"], {7: 1})
        # Half of all totals are odd, and lose a half to rounding.
        self.assertAlmostEqual(sum(value * p for value, p in odds["a"].items()), (1 - saved) * 28 + saved * 13.75)

    def test_the_scroll_needs_a_check(self):
        steps = creature("wizard", "srd:wizard", SrdFireball={"dice": 2, "catches": 1}), creature("a"), creature("b")
        turn = {"do": ["apply(a, 'srd:paralyzed')", "srdTakeTurn(wizard)"]}
        odds = self.exact(*steps, turn, cast="a.Life.health < 100", left="wizard.SrdFireball.uses")
        self.assertAlmostEqual(odds["cast"][1], at_least(13 - 3))
        self.assertOdds(odds["left"], {0: 1})

    def test_magic_missile(self):
        odds = self.exact(creature("a", "srd:wizard"), creature("b"), {"do": "srdTakeTurn(a)"}, lost="100 - b.Life.health")
        self.assertOdds(odds["lost"], mapped(dice(1, 4, 1), lambda dart: 3 * dart))

    def test_healing_word_and_second_wind(self):
        odds = self.exact(
            creature("cleric", "srd:cleric"),
            creature("rogue", "srd:rogue"),
            creature("fighter", "srd:fighter", Life={"health": 3}),
            {"do": ["dispatch(rogue, 'damaged', {amount: 11})", "srdTakeTurn(cleric)", "srdTakeTurn(fighter)"]},
            rogue="rogue.Life.health",
            fighter="fighter.Life.health",
        )
        self.assertOdds(odds["rogue"], dice(1, 4, 3))
        self.assertOdds(odds["fighter"], mapped(dice(1, 10, 1), lambda healed: min(12, 3 + healed)))


class DeathSaves(Odds):
    """A state is ten times the successes plus the failures, or one of the three ends."""

    DEAD, STABLE, AWAKE = -1, -2, -3
    FALL = [creature("a", "srd:fighter"), {"dispatch": "damaged", "to": "a", "data": {"amount": 12}}]
    SAVES = "first(effects(a, 'dying')).SrdDying"
    STATE = f"has(a, 'Dead') ? -1 : {SAVES}.stable ? -2 : a.Life.health == 1 ? -3 : 10 * {SAVES}.successes + {SAVES}.failures"

    def test_every_save_from_every_state_and_so_the_odds_of_dying(self):
        step = {}
        for successes, failures in product(range(3), repeat=2):
            start = {"do": [f"{self.SAVES}.successes = {successes}", f"{self.SAVES}.failures = {failures}", "dispatch(a, 'turnStart')"]}
            state = 10 * successes + failures
            step[state] = self.exact(*self.FALL, start, state=self.STATE)["state"]
            expected = mix(
                (1 / 20, {state + 2 if failures == 0 else self.DEAD: 1}),
                (8 / 20, {state + 1 if failures < 2 else self.DEAD: 1}),
                (10 / 20, {state + 10 if successes < 2 else self.STABLE: 1}),
                (1 / 20, {self.AWAKE: 1}),
            )
            self.assertOdds(step[state], expected)

        @cache
        def end(state):
            return {state: 1} if state < 0 else mix(*((p, end(after)) for after, p in step[state].items()))

        self.assertOdds(end(0), {self.DEAD: 0.404875, self.STABLE: 0.41375, self.AWAKE: 0.181375})

    def test_a_natural_20_stands_up_and_acts_in_the_same_turn(self):
        odds = self.exact(*self.FALL, {"do": "srdTakeTurn(a)"}, acted="a.SrdSecondWind.uses == 0 && !srdIs(a, 'prone')")
        self.assertAlmostEqual(odds["acted"][1], 0.05)

    def test_five_turns_in_a_row(self):
        """Sampled, as five d20s fall in too many ways."""
        scenario = self.scenario([*self.FALL, {"dispatch": "turnStart", "to": "a", "times": 5}], {"dead": "has(a, 'Dead')"})
        mean = simulate(scenario, "--runs", "2000")["measures"]["dead"]["mean"]
        self.assertAlmostEqual(mean, 0.404875, delta=4 * sqrt(0.25 / 2000))

    def test_a_hit_in_melee_is_two_failures(self):
        attack = {"dispatch": "srdAttack", "to": "b", "data": {"target": "a"}}
        odds = self.exact(*self.FALL, creature("b", SrdWeapon={"sides": 1}), attack, state=self.STATE)
        self.assertOdds(odds["state"], {2: ADVANTAGE(at_least(18)), 0: 1 - ADVANTAGE(at_least(18))})


class Turns(Odds):
    START = {"dispatch": "srdInitiative", "to": "world"}
    ROUND = {"dispatch": "srdRound", "to": "world"}

    def test_initiative_is_a_dexterity_check_and_a_tie_goes_to_the_nimbler(self):
        steps = creature("a", "srd:fighter"), creature("b", "srd:goblin"), self.START
        odds = self.exact(*steps, first="first(world.SrdEncounter.order) == a")
        self.assertAlmostEqual(odds["first"][1], sum(a + 1 > b + 2 for a, b in product(range(20), repeat=2)) / 400)

    def test_the_poisoned_check_with_disadvantage(self):
        check = {"dispatch": "srdCheck", "to": "a", "data": {"ability": "dex"}}
        odds = self.exact(creature("a", "srd:goblin"), {"do": "apply(a, 'srd:poisoned')"}, check, total="event.total")
        self.assertOdds(odds["total"], mix(*((1 / 400, {min(pair) + 2: 1}) for pair in product(range(1, 21), repeat=2))))

    def test_one_who_falls_first_does_not_strike_back(self):
        frail = {"Life": {"max": 1}, "SrdWeapon": {"sides": 1}}
        steps = creature("a", "srd:hero", **frail), creature("b", **frail), {"do": "world.SrdEncounter.order = [a, b]"}, self.ROUND
        odds = self.exact(*steps, a="dead(a)", b="dead(b)", over="world.SrdEncounter.over")
        self.assertAlmostEqual(odds["b"][1], 0.55)
        self.assertAlmostEqual(odds["a"][1], 0.45 * 0.55)
        self.assertAlmostEqual(odds["over"][1], 1 - 0.45**2)

    def test_a_fight_that_nobody_can_win_ends(self):
        steps = creature("a", "srd:hero"), creature("b"), self.START, {"repeat": [self.ROUND], "until": "world.SrdEncounter.over"}
        found = simulate(self.scenario(steps, {"rounds": "world.SrdEncounter.round"}), "--runs", "1")
        self.assertEqual(found["measures"]["rounds"]["mean"], 100)


class Study(InFolder):
    def test_the_cases_pass(self):
        run("rondel", "run", "--strict", RULESETS / "srd5", RULESETS / "srd5_encounter")

    def test_every_fight_is_decided_and_shards_merge_into_the_whole(self):
        whole = simulate(STUDY, "--runs", "200")
        self.assertEqual(whole["measures"]["undecided"]["mean"], 0)
        self.assertTrue(0.7 < whole["measures"]["heroesWin"]["mean"] < 0.95, whole)
        shards = [self.folder / f"{i}.json" for i in (1, 2)]
        for i, shard in enumerate(shards, 1):
            shard.write_text(json.dumps(simulate(STUDY, "--runs", "200", "--shard", f"{i}/2")))
        self.assertEqual(json.loads(run("rondel", "merge", *shards, "--json").stdout)["measures"], whole["measures"])

    def test_sweeps_move_the_result_the_right_way(self):
        def sweep(path, measure):
            return [row["measures"][measure] for row in simulate(STUDY, "--runs", "150", "--sweep", path)["rows"]]

        frail, tough = sweep("srd:goblin.Life.max=7:21:14", "heroesWin")
        self.assertGreater(frail["low"], tough["high"])
        few, many = sweep("srd:goblins.SrdBand.size=4:9:5", "heroesWin")
        self.assertGreater(few["low"], many["high"])
        none, some = sweep("srd:wizard.SrdFireball.uses=0:3:3", "rounds")
        self.assertGreater(none["low"], some["high"])
