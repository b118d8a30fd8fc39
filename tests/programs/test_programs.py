"""The schema, the docs, `rondel run` and the arena."""

import fcntl
import json
import os
import re
import resource
import shutil
import signal
import subprocess
import time
import unittest
from xml.etree import ElementTree

import jsonschema
from programs import BIN, ROOT, InFolder, run

FIGHT = ROOT / "tests/programs/fight.json"


class Schema(unittest.TestCase):
    @staticmethod
    def validator(program="rondel", *libraries):
        schema = json.loads(run(program, "schema", *libraries).stdout)
        jsonschema.Draft7Validator.check_schema(schema)
        return jsonschema.Draft7Validator(schema)

    def test_accepts_every_shipped_file(self):
        validator = self.validator()
        folders = ("prefabs", "tools/assets", "tests/scenarios", "docs/examples/cookbook")
        files = [file for folder in folders for file in (ROOT / folder).rglob("*.json") if file.stem != "typed-by-hand"]
        self.assertGreater(len(files), 20)
        # This ruleset has its own Bonus, so its schema is written from its files.
        starcraft = ROOT / "prefabs/rulesets/starcraft2"
        validators = {starcraft: self.validator("rondel", starcraft / "rules.json")}
        for file in files:
            with self.subTest(file):
                validators.get(file.parent, validator).validate(json.loads(re.sub(r"^\s*//.*", "", file.read_text(), flags=re.M)))
        self.validator("arena_tool").validate(json.loads((ROOT / "tools/apps/arena/data/units.json").read_text()))

    def test_takes_what_the_loader_takes_in_vs_code(self):
        validator = self.validator()
        self.assertTrue(validator.schema["allowComments"] and validator.schema["allowTrailingCommas"])
        for name in ("Thorns", "Potion", "Lift", "Shields", "毒"):
            validator.validate({"prefabs": {"a": {"components": {name: {"n": 1}}}}, "steps": [{"attach": name, "to": "a"}]})

    def test_a_parameter_may_stand_for_a_number(self):
        steps = {"steps": [{"update": 1, "times": "rounds"}]}
        self.validator().validate({"parameters": {"rounds": 3}, **steps})
        self.assertFalse(self.validator().is_valid(steps))

    def test_refuses_mistakes(self):
        validator = self.validator("arena_tool")
        for components in (
            {"Armor": {"reducton": 1}},
            {"Armour": {}},
            {"Life": {"max": -1}},
            {"Life": {"max": {"$ad": 1}}},
            {"Attack": {"hits": 1.5}},
            {"Chase": {"sped": 1}},
        ):
            with self.subTest(components):
                self.assertFalse(validator.is_valid({"prefabs": {"a": {"components": components}}}))
                self.assertFalse(validator.is_valid({"steps": [{"spawn": components}]}))
        self.assertFalse(validator.is_valid({"steps": [{"attach": "Armor", "to": "a", "with": {"reducton": 1}}]}))


class Docs(unittest.TestCase):
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]

    def blocks(self, language):
        found = [block for page in self.pages for block in re.findall(f"^```(?:{language})\n(.*?)^```", page.read_text(), re.M | re.S)]
        self.assertGreater(len(found), 3)
        return found

    def test_code_comes_from_the_examples(self):
        examples = ["".join(file.read_text().split()) for file in (*ROOT.glob("docs/examples/*/*"), *ROOT.glob("tests/package/*/*pp"))]
        for block in self.blocks("cpp|c|csharp|json|rules|cmake"):
            self.assertTrue(any("".join(block.split()) in example for example in examples), block)

    def test_every_rules_file_of_the_tutorial_loads_cleanly(self):
        for file in ROOT.glob("docs/examples/tutorial/*.rules"):
            scenario = file.with_suffix(".json")
            run("rondel", *(("run", scenario) if scenario.exists() else ("check", file)), "--strict")

    def test_output_is_what_the_program_prints(self):
        for block in self.blocks("console"):
            command, output = block.split("\n", 1)
            status = 1 if "FAIL" in output or " diff " in command else 0
            self.assertEqual(run("rondel", *command.split()[2:], status=status, cwd=ROOT / "docs/examples/tutorial").stdout, output)

    def test_every_public_type_and_call_can_be_found(self):
        manual = set(re.findall(r"\w+", " ".join(page.read_text() for page in self.pages)))
        declared = r"^(?:  )?(?:(?:struct|class|concept|using) (\w+)|[^ /#:][^=(\n]*[ &*](\w+)\()"
        names = set()
        for header in (*ROOT.glob("*/include/rondel/**/*.hpp"), *ROOT.glob("tools/inspector/include/rondel/*.hpp")):
            public = re.sub(r"^namespace (rondel::)?detail \{.*?^\}(  // namespace.*?)?$|^ private:.*?^\}", "", header.read_text(), flags=re.S | re.M)
            if header.parts[-5] == "components" or header.stem == "effects":  # Their member functions are handlers.
                public = re.sub(r"^  .*", "", public, flags=re.M)
            if "detail" not in header.parts:
                names.update("".join(name) for name in re.findall(declared, public, re.M))
        self.assertGreater(len(names), 200)
        self.assertEqual(names - manual - {"Iterator", "adapter", "value_type", "difference_type"}, set())

    def test_links_lead_somewhere(self):
        for page in self.pages:
            prose = re.sub("```.*?```", "", page.read_text(), flags=re.S)
            for link in re.findall(r"\]\(([^)#]+)", prose):
                self.assertTrue((page.parent / link).exists(), f"{page}: {link}")


class Run(InFolder):
    def test_json_and_junit_hold_any_name(self):
        name = "</script><b>\x01\"=1+1"
        scenario = self.folder / "a&b.json"
        scenario.write_text(json.dumps({"steps": [{"spawn": {}, "as": name}, {"expect": {name: False}}]}))
        result = run("rondel", "run", scenario, "--json", "--junit", self.folder / "out.xml", status=1)
        self.assertEqual(json.loads(result.stdout)["entities"], {name: {}})
        self.assertIn("</script><b>", ElementTree.parse(self.folder / "out.xml").find(".//failure").get("message"))

    def scenario(self, **keys):
        (self.folder / "a.json").write_text(json.dumps({"steps": [], **keys}))
        return self.folder / "a.json"

    def test_junit_has_times_and_only_what_jenkins_allows(self):
        run("rondel", "run", self.scenario(), "--junit", self.folder / "out.xml")
        suite = {"name", "time", "tests", "failures", "errors"}
        allowed = {"testsuites": suite, "testsuite": suite, "testcase": {"name", "time", "classname"}}
        for element in ElementTree.parse(self.folder / "out.xml").iter():
            self.assertEqual(set(element.attrib), allowed[element.tag])
            self.assertRegex(element.get("time"), r"^\d+\.\d{3}$")

    def test_standard_output_as_a_file_is_appended_to(self):
        log = self.folder / "log"
        for name in ("/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"):
            log.write_text("before\n")
            with log.open("a") as out:
                subprocess.run([BIN / "rondel", "run", self.scenario(), "--junit", name], stdout=out, check=True)
                subprocess.run([BIN / "rondel", "components", "-o", name], stdout=out, check=True)
            self.assertRegex(log.read_text(), r"(?s)^before\nPASS.*1 passed.*</testsuites>\nCOMPONENTS")

    @unittest.skipUnless(os.geteuid() == 0 and not os.environ.get("RONDEL_SANITIZED"), "it needs root, and a static build")
    def test_a_file_keeps_its_owner_whoever_writes_it(self):
        out = self.folder / "out"
        self.folder.chmod(0o777)
        for writer in (None, 4000):
            out.write_text("old" * 100_000)
            out.chmod(0o666)
            os.chown(out, 4001, 4002)
            # By its descriptor, as that user may not reach the build folder.
            with (BIN / "rondel").open() as program:
                command = [f"/proc/self/fd/{program.fileno()}", "components", "-o", out]
                subprocess.run(command, user=writer, pass_fds=[program.fileno()], check=True)
            self.assertEqual((out.stat().st_uid, out.stat().st_gid), (4001, 4002))
            self.assertEqual(out.read_text(), run("rondel", "components").stdout)

    def test_watch_does_not_hear_its_own_save(self):
        save = self.folder / "a.save.json"
        run("rondel", "run", self.scenario(), "--save", save)
        wait_for = self.start("rondel", "run", self.scenario(), "--watch", "--load", save, "--save", save)
        wait_for("Watching")
        time.sleep(0.6)
        self.assertEqual((self.folder / "log").read_text().count("PASS"), 1)

    @unittest.skipIf(os.environ.get("RONDEL_SANITIZED"), "ASan makes frames several times as large")
    def test_a_runaway_is_caught_in_a_small_stack(self):
        def cap():
            resource.setrlimit(resource.RLIMIT_STACK, (512 << 10, 512 << 10))

        for lets in (0, 30, 40, 1000):
            for keyword, again in (("healed", "dispatch(self, 'healed')"), ("spawned", "spawn('a')")):
                rule = {"on": keyword, "do": [*(f"let v{n} = {n} + time" for n in range(lets)), again]}
                steps = [{"spawn": "a", "as": "a"}, {"dispatch": "healed", "to": "a"}]
                file = self.scenario(components={"Hex": {"rules": [rule]}}, prefabs={"a": {"components": {"Hex": {}}}}, steps=steps)
                for flags in ([], ["--trace"]):
                    self.assertIn("nested", run("rondel", "run", file, *flags, status=2, preexec_fn=cap).stderr)

    @unittest.skipIf(os.environ.get("RONDEL_SANITIZED"), "valgrind cannot run what ASan has built")
    def test_a_trace_reads_nothing_that_is_uninitialised(self):
        command = ["valgrind", "--quiet", "--error-exitcode=9", BIN / "rondel", "run", "--trace", ROOT / "docs/examples/cookbook"]
        result = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        self.assertIn("health 100 ->", result.stdout)

    def test_watch_replays_on_each_save(self):
        run("rondel", "init", self.folder / "game")
        units = self.folder / "game/units.json"
        text = units.read_text()
        wait_for = self.start("rondel", "run", self.folder / "game", "--watch")
        wait_for("1 passed")
        units.write_text(text[:100])
        wait_for("cut off")
        units.write_text(text.replace('"reduction": 5', '"reduction": 15'))
        wait_for("but it is 90")

    def test_a_save_that_is_cut_short_leaves_the_previous_file_whole(self):
        scenario, save = self.folder / "a.json", self.folder / "a.save.json"
        scenario.write_text(json.dumps({"steps": [{"spawn": {"Life": {}}}]}))
        run("rondel", "run", scenario, "--save", save)
        before = save.read_bytes()
        scenario.write_text(json.dumps({"steps": [{"spawn": {"Life": {}}, "count": 1000}]}))

        save.chmod(0o600)

        # Past a limit on file size, a write kills the process; or, if that signal is ignored, fails as on a full disk.
        for handling, status in ((signal.SIG_IGN, 2), (signal.SIG_DFL, -signal.SIGXFSZ)):

            def limit(handling=handling):
                signal.signal(signal.SIGXFSZ, handling)
                resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

            result = run("rondel", "run", scenario, "--save", save, status=status, preexec_fn=limit)
            self.assertEqual(save.read_bytes(), before)
            if status == 2:
                self.assertIn("cannot write", result.stderr)
                self.assertEqual(sorted(self.folder.iterdir()), [scenario, save])
        self.assertEqual([draft.stat().st_mode & 0o777 for draft in self.folder.glob(".rondel*")], [0o600])

    def test_a_signal_during_a_write_leaves_no_draft(self):
        scenario, save = self.scenario(), self.folder / "a.save.json"
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            # The first draft is the trial before the work, and the first that is written to is the save's.
            for moment, left in ((fcntl.DN_CREATE, [scenario]), (fcntl.DN_MODIFY, [scenario, save])):
                folder = os.open(self.folder, os.O_RDONLY)
                self.addCleanup(os.close, folder)

                def signal_at_that_moment(number=number, moment=moment, folder=folder):
                    signal.signal(number, signal.SIG_DFL)
                    fcntl.fcntl(folder, fcntl.F_SETSIG, number)
                    fcntl.fcntl(folder, fcntl.F_NOTIFY, moment)

                run("rondel", "run", scenario, "--save", save, status=-number, preexec_fn=signal_at_that_moment, pass_fds=[folder])
                self.assertEqual(sorted(self.folder.iterdir()), left)
            self.assertEqual(json.loads(save.read_text())["format"], "rondel save")
            save.unlink()

    @unittest.skipIf(os.environ.get("RONDEL_SANITIZED"), "ASan reserves more address space than the cap")
    def test_limits_hold_under_a_cap_on_memory(self):
        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))

        line = {f"p{level}": {"extends": f"p{level + 1}"} for level in range(100_000)}
        for text, words in (
            (" " * (65 << 20), "64 MiB"),
            ("[" * (60 << 20), "64 levels"),
            (json.dumps({"prefabs": {**line, "p100000": {}}}), "256 levels"),
            (json.dumps({"steps": [{"spawn": {}, "count": 10**12}]}), "10,000,000"),
        ):
            (self.folder / "a.json").write_text(text)
            self.assertIn(words, run("rondel", "check", self.folder / "a.json", status=2, preexec_fn=cap).stderr)
        slimes = self.scenario(
            components={"Split": {"rules": [{"every": 1, "do": "spawn('slime')"}]}},
            prefabs={"slime": {"components": {"Life": {}, "Split": {}}}},
            steps=[{"spawn": "slime"}, {"update": 1, "times": 60}],
        )
        self.assertIn("--max-entities", run("rondel", "run", slimes, status=2, preexec_fn=cap).stderr)
        hoard = self.scenario(
            components={"Hoard": {"fields": {"coins": [0]}}},
            steps=[{"spawn": {"Hoard": {}}, "as": "a"}, *[{"do": "a.Hoard.coins += range(4000000)"}] * 3],
        )
        self.assertIn("limit of 10000000 items", run("rondel", "run", hoard, status=2, preexec_fn=cap).stderr)
        crowd = self.scenario(
            components={"Aura": {"modifiers": [{"stat": "Armor.reduction", "of": "any", "add": 1}]}},
            steps=[{"spawn": {"Armor": {}}, "count": 20_000}, {"spawn": {"Aura": {}}, "count": 201}],
        )
        self.assertIn("limit of 4000000 pairs", run("rondel", "run", crowd, status=2, preexec_fn=cap).stderr)


@unittest.skipUnless((BIN / "arena").exists(), "SDL2 or ENet was not found")
class Arena(InFolder):
    def test_a_scripted_fight(self):
        said = run("arena", "--script", FIGHT, "--screenshot", self.folder / "a.bmp").stdout.splitlines()
        self.assertIn("paladin is hit by woodSpikes", said)
        self.assertIn("paladin is hit by goblin", said)
        self.assertIn("paladin is hit by bee", said)
        self.assertIn("goblin is killed by paladin", said)
        self.assertEqual(said.count("ring is picked up by paladin"), 1)
        self.assertIn("poison appears", said)
        self.assertIn("rage appears", said)
        self.assertEqual(said.count("bee appears"), 9)
        self.assertFalse([line for line in said if line.startswith("paladin is killed")])
        self.assertIn(bytes.fromhex("4d48e5") * 8, (self.folder / "a.bmp").read_bytes(), "a health bar")

    def test_the_hero_has_two_abilities(self):
        def said(*script):
            (self.folder / "keys.json").write_text(json.dumps(script))
            return run("arena", "--script", self.folder / "keys.json").stdout.splitlines()

        # Mana is what runs out: the ward's 40 and two smites at 30 leave too little for a third when its charge is back.
        lines = said({"frames": 2, "ability": 2}, {"frames": 55, "x": 1}, {"frames": 150, "ability": 1})
        self.assertEqual(lines.count("halo appears"), 1)
        self.assertEqual(len([line for line in lines if line.endswith("is hit by paladin")]), 2)
        self.assertFalse([line for line in said({"frames": 55, "x": 1}, {"frames": 150}) if "hit by paladin" in line])

    def test_a_recorded_fight_replays(self):
        run("arena", "--script", FIGHT, "--record", self.folder / "fight.json")
        steps = json.loads((self.folder / "fight.json").read_text())["steps"]
        self.assertEqual([step for step in steps[1:] if "load" in step or "set" in step], [])
        self.assertEqual(sum(step.get("times", 1) for step in steps if "update" in step), 376)
        self.assertIn("1 passed", run("arena_tool", "run", "--strict", self.folder / "fight.json").stdout)

    def test_units_reload_while_it_is_played(self):
        data = shutil.copytree(ROOT / "tools/apps/arena/data", self.folder / "data")
        units = json.loads((data / "units.json").read_text())
        units["include"][0] = str(ROOT / "prefabs/units")
        (data / "units.json").write_text(json.dumps(units))
        wait_for = self.start("arena", "--data", data)
        wait_for("Reloaded: 0 units", meanwhile=(data / "units.json").touch)
        (data / "units.json").write_text("{")
        wait_for("cut off")
        units["prefabs"]["beehive"]["components"]["Armor"] = {}
        (data / "units.json").write_text(json.dumps(units))
        wait_for("Reloaded: 1 units")
        rules = (data / "arena.rules").read_text()
        (data / "arena.rules").write_text(rules.replace("amount: damage", "amount: damag"))
        wait_for('did you mean "damage"')
