"""`rondel simulate`, and `--set` on the other commands."""

import csv
import io
import json
import shutil
import math
import os
import pty
import re
import signal
import statistics
import subprocess
import unittest

from programs import BIN, ROOT, InFolder, peak_bytes, run

SKIRMISH = ROOT / "docs/examples/tutorial/skirmish.json"
DUELLISTS = ROOT / "docs/examples/tutorial/duellists.json"
FOES = ROOT / "docs/examples/tutorial/foes.json"
ODDS = "spearman.Aim.odds"


def simulate(*arguments, scenario=SKIRMISH, **options):
    return run("rondel", "simulate", scenario, *map(str, arguments), **options)


def figures(*arguments, **options):
    return json.loads(simulate(*arguments, "--json", **options).stdout)


def two_of_three(odds):
    return 3 * odds**2 * (1 - odds) + odds**3


class CardGame(InFolder):
    folder_of_game = ROOT / "tests/package/cards"

    def test_it_loads_and_plays_on_from_its_stored_save(self):
        run("rondel", "check", "--strict", self.folder_of_game)
        self.assertIn("8 passed", run("rondel", "run", "--strict", "--check-restore", self.folder_of_game).stdout)

    def test_its_study_gives_the_fractions_of_a_separate_model(self):
        study = json.loads(run("rondel", "simulate", self.folder_of_game / "scenarios/study.json", "--exact", "--json").stdout)
        means = {"northAhead": 907 / 2592, "northMinions": 41453 / 82944, "southMinions": 9167 / 13824, "healthLead": 95429 / 82944}
        for name, mean in means.items():
            self.assertAlmostEqual(study["measures"][name]["mean"], mean, places=12)


class TurnBasedGame(InFolder):
    folder_of_game = ROOT / "tests/package/tactics"

    def test_it_loads_and_plays_on_from_its_stored_save(self):
        run("rondel", "check", "--strict", self.folder_of_game)
        self.assertIn("5 passed", run("rondel", "run", "--strict", "--check-restore", self.folder_of_game).stdout)

    def test_a_wrong_number_in_a_sheet_shows_in_the_failure(self):
        game = shutil.copytree(self.folder_of_game, self.folder / "game")
        (game / "moves.csv").write_text((game / "moves.csv").read_text().replace("firebolt,5,2", "firebolt,5,3"))
        said = run("rondel", "run", game / "tests/abilities.json", status=1).stdout
        self.assertIn("3d6 fall as", said)
        self.assertIn("some lines are left out: see --lines", said)

    def test_a_trace_leaves_out_what_a_handler_puts_back(self):
        said = run("rondel", "run", self.folder_of_game / "tests/ambush.json", "--trace").stdout
        self.assertIn("ready 1 -> 0", said)
        self.assertNotIn("ready 1 -> 1", said)
        self.assertIn(" first Effect of ", said)


class Parameters(InFolder):
    def scenario(self, name="study.json", **keys):
        (self.folder / name).write_text(json.dumps({**json.loads(FOES.read_text()), "include": [str(SKIRMISH)], **keys}))
        return self.folder / name

    def means(self, *arguments, measure="kill", scenario=FOES):
        rows = figures("--exact", *arguments, scenario=scenario)["rows"]
        return [(*row["set"].values(), round(row["measures"][measure]["mean"], 9)) for row in rows]

    def test_the_line_up_gives_the_answers_in_its_doc(self):
        line_up = ROOT / "tests/studies/line-up.json"
        self.assertTrue(figures("--exact", scenario=line_up)["passed"])
        self.assertEqual(self.means("--sweep", "foe=grunt,ogre", scenario=line_up), [("grunt", 0.648), ("ogre", 0)])
        self.assertEqual(self.means("--sweep", "swings=2:3", scenario=line_up), [(2, 0.36), (3, 0.648)])
        self.assertFalse(figures("--exact", "--set", "foe=ogre", scenario=line_up, status=1)["passed"])

    def test_a_call_gives_the_values_of_a_sweep_and_sort_ranks_them(self):
        ranked = [("imp", 0.936), ("grunt", 0.648), ("troll", 0.216)]
        self.assertEqual(self.means("--sweep", "foe=prefabs('Life')", "--sort", "kill"), ranked)
        self.assertEqual(self.means("--sweep", "foe=prefabs('Life')", "--sort", "kill:lowest"), ranked[::-1])
        self.assertIn('did you mean "kill"', simulate("--sweep", "foe=imp", "--sort", "kil", scenario=FOES, status=2).stderr)

    def test_lists_flags_tables_and_the_world_can_be_swept(self):
        scenario = self.scenario(
            parameters={"team": [1, 2], "twice": False},
            tables={"cost": {"a": {"gold": 5}}},
            world={"Armor": {}},
            steps=[],
            measures={"n": "team[0] * (twice ? 2 : 1) + cost.a.gold * 10 + world.Armor.reduction * 100"},
            expect={},
        )
        for sweep, wanted in (
            ("team=3|4,5|6", [([3, 4], 53), ([5, 6], 55)]),
            ("team=permutations(team)", [([1, 2], 51), ([2, 1], 52)]),
            ("twice=false,true", [(False, 51), (True, 52)]),
            ("cost.a.gold=1:2", [(1, 11), (2, 21)]),
            ("world.Armor.reduction=1,2", [(1, 151), (2, 251)]),
        ):
            with self.subTest(sweep):
                self.assertEqual(self.means("--sweep", sweep, measure="n", scenario=scenario), wanted)

    def test_a_slip_in_a_setting_is_named(self):
        for setting, words in (("fo=imp", "foe"), ("foe=imq", '"imq"'), ("thrusts=many", "number")):
            with self.subTest(setting):
                self.assertIn(words, simulate("--set", setting, scenario=FOES, status=2).stderr)

    def test_too_few_runs_get_a_warning_and_shards_are_judged_together(self):
        self.assertIn("too few", simulate("--runs", 20, scenario=self.scenario(expect={"kill": {"min": 0.01, "max": 0.8}})).stderr)
        self.assertEqual(simulate("--runs", 4000, scenario=FOES).stderr, "")
        for shard in (1, 2):
            simulate("--runs", 400, "--set", "foe=imp", "--shard", f"{shard}/2", "--json", "-o", self.folder / f"{shard}.json", scenario=FOES)
        run("rondel", "merge", self.folder / "1.json", self.folder / "2.json", status=1)

    def test_diff_compares_two_studies_on_the_same_seeds(self):
        longer = self.scenario("new.json", parameters={"foe": "grunt", "thrusts": 4})
        kill = json.loads(run("rondel", "diff", FOES, longer, "--runs", "2000", "--json", status=1).stdout)["measures"]["kill"]
        self.assertTrue(kill["differs"])
        self.assertLess(kill["low"], 0.8208 - 0.648)
        self.assertGreater(kill["high"], 0.8208 - 0.648)
        self.assertLess(kill["high"] - kill["low"], 0.04, "apart, their intervals would make it 0.054")
        same = json.loads(run("rondel", "diff", FOES, self.scenario(), "--runs", "50", "--json").stdout)["measures"]["kill"]
        self.assertEqual((same["low"], same["high"], same["differs"]), (0, 0, False))


class Studies(InFolder):
    def scenario(self, **keys):
        file = self.folder / "study.json"
        file.write_text(json.dumps({**json.loads(SKIRMISH.read_text()), **keys}))
        return file

    def test_exact_odds_are_those_of_the_doc_and_sampling_brackets_them(self):
        exact = figures("--exact")["measures"]
        self.assertEqual([(one["value"], round(one["probability"], 12)) for one in exact["left"]["outcomes"]], [(0, 0.648), (7, 0.288), (14, 0.064)])
        sampled = figures("--runs", 2000)
        self.assertEqual(sampled["runs"], 2000)
        for name, mean in (("kill", 0.648), ("left", 2.912)):
            self.assertAlmostEqual(exact[name]["mean"], mean)
            self.assertTrue(sampled["measures"][name]["low"] < mean < sampled["measures"][name]["high"])
        self.assertAlmostEqual(figures("--exact", "--set", "grunt.Armor.reduction=2.33")["measures"]["kill"]["mean"], 0.216)

    def test_the_mean_the_interval_and_the_percentiles_are_those_of_the_runs(self):
        file = self.scenario(measures={"far": "1e9 - roll(1, 6) / 10", "below": "2 - roll(2, 6)"})
        runs = [figures("--run", number, scenario=file)["measures"] for number in range(1, 11)]
        for name, result in figures("--runs", 10, scenario=file)["measures"].items():
            values = sorted(one[name] for one in runs)
            self.assertEqual(result["mean"], statistics.mean(values))
            self.assertAlmostEqual(result["high"] - result["mean"], 2.26216 * statistics.stdev(values) / math.sqrt(10), delta=2e-3)
            self.assertEqual(result["percentiles"]["p50"], values[4])

    def test_values_that_lie_close_together_stay_apart(self):
        file = self.scenario(measures={"large": "12340 + roll(1, 6)", "fine": "-123.4 - roll(1, 6) / 100"})
        self.assertEqual([value for value, _ in figures(scenario=file)["measures"]["large"]["counts"]], [*range(12341, 12347)])
        large, fine = (line.split() for line in simulate(scenario=file).stdout.splitlines()[-2:])
        self.assertEqual((large[-5:-3], large[-2:]), (["12341", "12342"], ["12345", "12346"]))
        self.assertEqual((fine[-5:-3], fine[-2:]), (["-123.46", "-123.45"], ["-123.42", "-123.41"]))
        for _, mean, low, _, high, *_ in (large, fine):
            self.assertTrue(float(low) < float(mean) < float(high), (low, mean, high))

    def test_more_values_than_are_kept_apart_still_spread_and_merge_exactly(self):
        file = self.scenario(measures={"near": "1e9 + roll(1, 1000000) / 1000000"})
        whole = figures("--runs", 24000, scenario=file)
        for percent in (5, 50, 95):
            self.assertAlmostEqual(whole["measures"]["near"]["percentiles"][f"p{percent}"], 1e9 + percent / 100, delta=0.01)
        # Each of two shards has too many values itself, and none of three has.
        for count in (2, 3):
            shards = [self.folder / f"{number}.json" for number in range(1, count + 1)]
            for shard in shards:
                simulate("--runs", 24000, "--shard", f"{shard.stem}/{count}", "--json", "-o", shard, scenario=file)
            self.assertTrue(json.loads(run("rondel", "merge", *shards, "--json").stdout) == whole)

    def test_threads_and_shards_change_no_digit(self):
        file = self.scenario(measures={"kill": "dead(b)", "odd": "pow(10, roll(1, 30) - 15) / 3 * (roll(1, 3) - 2)"})
        for more in ((), ("--sweep", f"{ODDS}=0.2,0.7")):
            options = ("--runs", 301, "--seed", 5, *more)
            shards = [self.folder / f"{number}.json" for number in (3, 1, 2)]
            for shard in shards:
                simulate(*options, "--shard", f"{shard.stem}/3", "--json", "-o", shard, scenario=file)
            for form in ((), ("--json",), ("--csv",)):
                self.assertEqual(run("rondel", "merge", *shards, *form).stdout, simulate(*options, *form, "--threads", 3, scenario=file).stdout)
        self.assertIn("1 shard is missing: 2/3", run("rondel", "merge", *shards[:2], status=2).stderr)
        simulate(*options, "--shard", "2/3", "--json", "-o", shards[2], "--set", "grunt.Life.max=9", scenario=file)
        self.assertIn("another --set", run("rondel", "merge", *shards, status=2).stderr)

    def test_a_sweep_has_a_row_for_each_value_on_the_same_seeds(self):
        rows = figures("--exact", "--sweep", f"{ODDS}=0.1:0.4:0.1", "--sweep", "grunt.Life.max=21:7:-7")["rows"]
        self.assertEqual([tuple(row["set"].values()) for row in rows], [(odds, life) for odds in (0.1, 0.2, 0.3, 0.4) for life in (21, 14, 7)])
        self.assertAlmostEqual(rows[7]["measures"]["kill"]["mean"], two_of_three(0.3))
        swept = figures("--runs", 200, "--sweep", f"{ODDS}=0.3:0.5:0.2")["rows"][1]["measures"]
        self.assertEqual(swept, figures("--runs", 200, "--set", f"{ODDS}=50%")["measures"])
        table = list(csv.DictReader(io.StringIO(simulate("--exact", "--sweep", f"{ODDS}=0,1", "--csv").stdout)))
        self.assertEqual([(row[ODDS], row["kill mean"]) for row in table], [("0", "0"), ("1", "1")])

    def test_a_value_that_no_entity_takes_is_an_error(self):
        prefabs = {
            "base": {"abstract": True, "components": {"Life": {}}},
            "orc": {"extends": "base", "components": {"Life": {"max": 9}}},
            "elf": {"components": {"Life": {}}},
        }
        keys = {"prefabs": prefabs, "measures": {"left": "o.Life.max"}}
        save = self.folder / "a.save.json"
        run("rondel", "run", self.scenario(**keys, steps=[{"spawn": "orc", "as": "o"}]), "--save", save)
        for path, step, words in (
            ("elf.Life.max", {"spawn": "orc", "as": "o"}, "spawns no prefab that gets it"),
            ("base.Life.max", {"spawn": "orc", "as": "o"}, "has its own value"),
            ("orc.Life.max", {"spawn": "orc", "as": "o", "with": {"Life": {"max": 5}}}, "a value of its own"),
            ("orc.Life.max", {"load": save.name}, "--rebase"),
        ):
            file = self.scenario(**keys, steps=[step])
            sweep = ("--sweep", f"{path}=1:3")
            for how in ((*sweep, "--exact"), (*sweep, "--sweep", "orc.Armor.reduction=1,2", "--runs", 5), ("--solve", f"{path}=1:3", "--for", "left=2", "--exact")):
                with self.subTest((step, how)):
                    result = simulate(*how, scenario=file, status=2)
                    self.assertRegex(result.stderr, f"no entity takes {path}.*{words}")
                    self.assertEqual(result.stdout, "")
        self.assertEqual([row["measures"]["left"]["mean"] for row in figures(*sweep, "--exact", "--rebase", scenario=file)["rows"]], [1, 2, 3])

    def test_a_value_that_is_taken_and_changes_no_measure_gets_a_note(self):
        for steps in ([{"spawn": "grunt"}], [{"do": "destroy(spawn('grunt'))"}]):
            file = self.scenario(steps=steps, measures={"one": "1"})
            for how in (("--exact",), ("--runs", 20)):
                self.assertEqual(simulate("--sweep", "grunt.Life.max=1,2", *how, scenario=file).stderr, "note: no measure changes with grunt.Life.max\n")
        for sweeps in ((f"{ODDS}=0.2,0.4", "spearman.Attack.cooldown=1:3"), ("spearman.Attack.cooldown=1:3", f"{ODDS}=0.2,0.4")):
            self.assertEqual(simulate("--exact", "--sweep", sweeps[0], "--sweep", sweeps[1]).stderr, "note: no measure changes with spearman.Attack.cooldown\n")

    def test_solve_finds_a_value_or_the_jump(self):
        def solve(*arguments, **options):
            return figures("--solve", arguments[0], "--for", arguments[1], *arguments[2:], **options)["solve"]

        self.assertEqual(solve(f"{ODDS}=0:1", "kill=0.5", "--exact")["value"], 0.5)
        self.assertAlmostEqual(two_of_three(solve(f"{ODDS}=0:1", "kill=0.9", "--exact")["value"]), 0.9, 6)
        self.assertAlmostEqual(solve(f"{ODDS}=0:1", "kill=0.5", "--runs", 300)["value"], 0.5, delta=0.06)
        for how in (("--exact",), ("--runs", 100)):
            jump = solve("grunt.Armor.reduction=0:10", "kill=0.5", *how)["jump"]
            self.assertEqual(jump["from"]["value"], 0)
            self.assertLess(jump["to"]["value"], 1e-5)
        whole = solve("spearman.Attack.hits=1:9", "kill=0.8", "--exact")["jump"]
        self.assertEqual((whole["from"]["value"], whole["to"]["value"]), (1, 2))
        self.assertFalse(solve(f"{ODDS}=0:1", "left=15", "--exact", status=1)["found"])
        hill = self.scenario(measures={"once": "b.Life.health == 7"})
        self.assertLess(solve(f"{ODDS}=0:1", "once=0.3", "--exact", scenario=hill)["value"], 1 / 3)

    def test_a_failure_names_its_run_which_replays(self):
        steps = json.loads(SKIRMISH.read_text())["steps"]
        for keys, status in (({"steps": [*steps, {"check": "b.Life.health < 14"}]}, 1), ({"measures": {"m": "1 / (14 - b.Life.health)"}}, 2)):
            file = self.scenario(**keys)
            number = int(re.search(r"in run (\d+)\. To see its trace, add --run \1", simulate(scenario=file, status=status).stderr)[1])
            trace = simulate("--run", number, scenario=file, status=status).stdout
            self.assertEqual(("attack -> a" in trace, "damaged -> b" in trace), (True, False))
            simulate("--runs", number - 1, scenario=file)
            self.assertIn("probability of 0.064", simulate("--exact", scenario=file, status=status).stderr)

    def test_one_run_can_be_explained(self):
        self.assertNotIn("chance(0.6) = ", simulate("--run", 1).stdout)
        self.assertIn("chance(0.6) = ", simulate("--run", 1, "--explain").stdout)

    def test_bad_input_is_refused_before_the_work(self):
        for arguments, words in (
            (("--set", "grnt.Life.max=1"), 'did you mean "grunt"'),
            (("--set", "grunt.Life.helth=1"), 'did you mean "health"'),
            (("--set", "grunt.Life.max"), "goblin.Armor.reduction=3"),
            (("--set", "grunt.Life.max=much"), "no number"),
            (("--set", "grunt.Life.max=1", "--sweep", "grunt.Life.max=1,2"), "given twice"),
            (("--sweep", "grunt.Life.max=9:1"), "is empty"),
            (("--sweep", "grunt.Life.max=1:9:0"), "is empty"),
            (("--sweep", "grunt.Life.max=9:-1:-1"), "at least 0"),
            (("--sweep", "grunt.Life.max=1:1e9"), "limit of 10000"),
            (("--sweep", "spearman.Attack.hits=1:3:0.5"), "whole number"),
            (("--solve", f"{ODDS}=0:1", "--for", "kil=0.5"), 'did you mean "kill"'),
            (("--solve", f"{ODDS}=1:1", "--for", "kill=0.5"), "is empty"),
            (("--solve", f"{ODDS}=0:1"), "--for"),
            (("--html", self.scenario()), "would write over"),
            (("--exact",), "excludes"),
        ):
            with self.subTest(arguments):
                self.assertIn(words, simulate("--runs", 10**14, *arguments, status=2, timeout=60).stderr)
        for measure, words in (("b", "a number or a flag"), ("c.Life.health", "c"), ("roll(1, 2000) + roll(1, 2000)", "limit of 1000000")):
            with self.subTest(measure):
                self.assertIn(words, simulate("--exact", scenario=self.scenario(measures={"m": measure}), status=2).stderr)
        self.assertIn("nothing to measure", simulate(scenario=self.scenario(measures={}), status=2).stderr)

    def test_set_reaches_run_matrix_and_a_duels_scenario(self):
        self.assertIn("measure left is 99", run("rondel", "run", SKIRMISH, "--set", "grunt.Life.max=99", "--set", f"{ODDS}=0").stdout)
        patch = ("--set", "brute.Attack.damage=1000")
        self.assertIn("brute,squire,1,", run("rondel", "matrix", DUELLISTS, "--csv", *patch).stdout)
        run("rondel", "duel", "brute", "squire", DUELLISTS, *patch, "--scenario", "1", "-o", self.folder / "one.json")
        self.assertIn("1000", run("rondel", "run", self.folder / "one.json", "--trace").stdout)

    def test_a_terminal_gets_a_bar_and_ctrl_c_gives_the_runs_so_far(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        with subprocess.Popen([BIN / "rondel", "simulate", SKIRMISH, "--runs", str(10**12), "--json"], stdout=subprocess.PIPE, stderr=theirs) as study:
            self.addCleanup(study.kill)
            os.close(theirs)
            shown = b""
            while not re.search(rb"\[\.+\] [1-9]\d* of", shown):
                shown += os.read(ours, 1000)
            study.send_signal(signal.SIGINT)
            result = json.loads(study.communicate(timeout=60)[0])
        self.assertEqual((study.returncode, result["interrupted"]), (130, True))
        self.assertEqual(sum(count for _, count in result["measures"]["kill"]["counts"]), result["runs"])

    @unittest.skipIf(os.environ.get("RONDEL_SANITIZED"), "ASan keeps freed memory")
    def test_memory_does_not_grow_with_the_runs(self):
        file = self.scenario(measures={"spread": "1 + roll(1, 100000) / 100000"})
        few, many = (peak_bytes("simulate", file, "--threads", "1", "--runs", runs) for runs in ("10000", "100000"))
        self.assertLess(many, few + 300_000)
