"""The schema, the docs, `rondel run` and the arena."""

import json
import os
import re
import resource
import shutil
import signal
import unittest
from xml.etree import ElementTree

import jsonschema
from programs import BIN, ROOT, InFolder, run

FIGHT = ROOT / "tests/programs/fight.json"


class Schema(unittest.TestCase):
    @staticmethod
    def validator(program="rondel"):
        schema = json.loads(run(program, "schema").stdout)
        jsonschema.Draft7Validator.check_schema(schema)
        return jsonschema.Draft7Validator(schema)

    def test_accepts_every_shipped_file(self):
        validator = self.validator()
        folders = ("prefabs", "tools/assets", "tests/scenarios", "docs/examples/cookbook")
        files = [file for folder in folders for file in (ROOT / folder).rglob("*.json") if file.stem != "typed-by-hand"]
        self.assertGreater(len(files), 20)
        for file in files:
            with self.subTest(file):
                validator.validate(json.loads(file.read_text()))
        self.validator("arena_tool").validate(json.loads((ROOT / "tools/arena/data/units.json").read_text()))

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
        examples = ["".join(file.read_text().split()) for file in (*ROOT.glob("docs/examples/*/*"), *ROOT.glob("tests/package/harbour/*pp"))]
        for block in self.blocks("cpp|json|cmake"):
            self.assertTrue(any("".join(block.split()) in example for example in examples), block)

    def test_output_is_what_the_program_prints(self):
        for block in self.blocks("console"):
            command, output = block.split("\n", 1)
            status = 1 if "FAIL" in output or " diff " in command else 0
            self.assertEqual(run("rondel", *command.split()[2:], status=status, cwd=ROOT / "docs/examples/tutorial").stdout, output)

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


@unittest.skipUnless((BIN / "arena").exists(), "SDL2 was not found")
class Arena(InFolder):
    def test_a_scripted_fight(self):
        said = run("arena", "--script", FIGHT, "--screenshot", self.folder / "a.bmp").stdout.splitlines()
        self.assertIn("paladin is hit by woodSpikes", said)
        self.assertIn("paladin is hit by goblin", said)
        self.assertIn("paladin is hit by bee", said)
        self.assertIn("goblin is killed by paladin", said)
        self.assertEqual(said.count("bee appears"), 9)
        self.assertFalse([line for line in said if line.startswith("paladin is killed")])
        self.assertIn(bytes.fromhex("4d48e5") * 8, (self.folder / "a.bmp").read_bytes(), "a health bar")

    def test_a_recorded_fight_replays(self):
        run("arena", "--script", FIGHT, "--record", self.folder / "fight.json")
        steps = json.loads((self.folder / "fight.json").read_text())["steps"]
        self.assertEqual([step for step in steps[1:] if "load" in step or "set" in step], [])
        self.assertEqual(sum(step.get("times", 1) for step in steps if "update" in step), 376)
        self.assertIn("1 passed", run("arena_tool", "run", "--strict", self.folder / "fight.json").stdout)

    def test_units_reload_while_it_is_played(self):
        data = shutil.copytree(ROOT / "tools/arena/data", self.folder / "data")
        units = json.loads((data / "units.json").read_text())
        units["include"] = [str(ROOT / "prefabs/units")]
        (data / "units.json").write_text(json.dumps(units))
        wait_for = self.start("arena", "--data", data)
        wait_for("Reloaded: 0 units", meanwhile=(data / "units.json").touch)
        (data / "units.json").write_text("{")
        wait_for("cut off")
        units["prefabs"]["beehive"]["components"]["Armor"] = {}
        (data / "units.json").write_text(json.dumps(units))
        wait_for("Reloaded: 1 units")
