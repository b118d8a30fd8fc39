"""Patches from several files, and saves from before a patch, on the command line."""

import json

from programs import InFolder, run

BASE = {
    "tables": {"chart": {"fire": {"ice": 2, "wood": 3}}, "cap": 10, "loot": ["a", "b"]},
    "functions": {"twice": {"takes": "x: number", "returns": "2 * x"}},
    "components": {"Rage": {"fields": {"gain": {"default": 2, "max": 9}, "spare": 0}, "rules": [{"on": "damaged", "priority": 50, "do": "event.amount += gain"}]}},
    "prefabs": {
        "orc": {"components": {"Life": {}, "Armor": {}, "Rage": {}, "Resistance": {"factors": {"ice": 2}}, "Effect": {"tags": ["x"]}}, "children": [{"as": "axe"}]},
        "bare": {"extends": "orc", "components": {"Armor": None}},
    },
}


def patch(section, name, **keys):
    return {section: {name: {"patch": True, **keys}}}


class Mods(InFolder):
    def play(self, *mods, steps=(), command="run", status=0):
        names = [f"{number}.json" for number in range(len(mods) + 1)]
        for name, keys in zip(names, (BASE, *mods)):
            (self.folder / name).write_text(json.dumps(keys, indent=1))
        (self.folder / "s.json").write_text(json.dumps({"include": names, "steps": [{"spawn": "orc", "as": "o"}, *steps]}))
        return run("rondel", command, "s.json", cwd=self.folder, status=status).stderr

    def test_components_tables_and_functions_take_patches(self):
        self.play(
            patch("components", "Rage", fields={"gain": {"$multiply": 3}, "spare": None, "more": 1}, rules=[{"on": "damaged", "priority": 40, "do": "event.amount += more"}]),
            patch("components", "Rage", fields={"spare": None}),
            patch("tables", "chart", fire={"ice": {"$add": 1}, "wood": None}, ice={"fire": 5}),
            patch("tables", "cap", **{"$set": 20}),
            patch("tables", "loot", **{"$append": ["c"]}),
            patch("functions", "twice", returns="x + x + 1"),
            steps=[
                {"dispatch": "damaged", "to": "o", "data": {"amount": 10}},
                {"check": "o.Life.health == 83 && chart.fire.ice == 3 && lookup(chart.fire, 'wood', 0) == 0 && chart.ice.fire == 5"},
                {"check": "cap == 20 && count(loot) == 3 && twice(1) == 3"},
            ],
        )

    def test_two_patches_may_remove_the_same_thing(self):
        for edits in (
            {"components": {"Armor": None}},
            {"components": {"Resistance": {"factors": {"ice": None}}}},
            {"components": {"Effect": {"tags": {"$remove": ["x"]}}}},
            {"children": [{"as": "axe", "count": 0}]},
        ):
            with self.subTest(edits):
                self.assertEqual(self.play(patch("prefabs", "orc", **edits), patch("prefabs", "orc", **edits)), "")
        self.assertIn("cannot remove Shield", self.play(patch("prefabs", "orc", components={"Shield": None}), status=2))

    def test_a_patchs_mistake_is_shown_in_its_own_file(self):
        for mod, words in (
            (patch("components", "Rage", fields={"gain": 10}), "at most 9"),
            (patch("components", "Rage", fields={"spar": None}), 'did you mean "spare"'),
            (patch("components", "Rage", rules=[{"on": "damaged", "do": "gian = 1"}]), 'did you mean "gain"'),
            (patch("components", "Rag"), 'did you mean "Rage"'),
            (patch("components", "Life"), "no file of this load defines it"),
            (patch("tables", "chart", fire={"$add": 1}), "needs a number"),
            (patch("functions", "twice", returns="y"), "y"),
        ):
            with self.subTest(mod):
                self.assertRegex(self.play(mod, status=2), f"^1.json:.*{words}")

    def test_check_notes_who_wins_and_strict_lets_it_pass(self):
        def mod(life, gain):
            return {**patch("prefabs", "orc", components={"Life": {"max": life}}), **patch("components", "Rage", fields={"gain": gain})}

        said = self.play(mod(50, 3), mod(70, {"default": 4}), command="check")
        self.assertRegex(said, r"2.json:.*note: orc.Life.max is also patched at 1.json:.*wins: 70 in place of 50")
        self.assertRegex(said, r"2.json:.*note: Rage.gain is also patched at 1.json:.*wins: 4 in place of 3")
        run("rondel", "check", "--strict", "0.json", "1.json", "2.json", cwd=self.folder)
        self.assertNotIn("note", self.play(mod(50, 3), mod({"$add": 1}, {"$add": 1}), command="check"))

    def test_a_patch_takes_a_prefab_out_of_the_game(self):
        self.assertIn("abstract", self.play(patch("prefabs", "orc", abstract=True), status=2))

    def test_run_rebases_a_save_on_request(self):
        self.play()
        run("rondel", "run", "s.json", "--save", "a.save.json", cwd=self.folder)
        (self.folder / "later.json").write_text(json.dumps({"include": "0.json", "steps": [], "measures": {"gain": "o.Rage.gain"}}))
        for options, gain in (((), 2), (("--rebase",), 7)):
            result = run("rondel", "run", "later.json", "--load", "a.save.json", "--set", "orc.Rage.gain=7", *options, cwd=self.folder)
            self.assertIn(f"gain is {gain}", result.stdout)
