"""rondel.exe under Wine. `tools/windows test` runs this."""

import contextlib
import json
import os
import pty
import re
import select
import signal
import subprocess
import time
import unittest
import urllib.error
import urllib.parse
import urllib.request

from programs import BIN, ROOT, InFolder, compile_headers_after

RONDEL = [ROOT / "tools/scripts/wine", BIN / "rondel.exe"]
UNITS = {"prefabs": {"騎士": {"components": {"Life": {"max": 70}}}}}


def scenario(health, include="Юниты.json"):
    steps = [{"spawn": "騎士", "as": "hero"}, {"expect": {"hero.Life.health": health}}]
    return json.dumps({"include": [include], "steps": steps})


class Windows(InFolder):
    def setUp(self):
        super().setUp()
        (self.folder / "戦い é").mkdir()
        (self.folder / "戦い é/Юниты.json").write_text(json.dumps(UNITS))
        self.fight = self.folder / "戦い é/μάχη 🐉.json"
        self.fight.write_text(scenario(70))

    def rondel(self, *arguments, status=0):
        result = subprocess.run([*RONDEL, *arguments], capture_output=True, cwd=self.folder, timeout=120)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return (result.stdout + result.stderr).decode()

    def in_console(self, *arguments):
        """Starts it on a terminal. Returns it, the keyboard, and a function that waits for a pattern."""
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        command = ["setsid", "--ctty", *RONDEL, *arguments]
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": ""}
        process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, cwd=self.folder, env=environment)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        self.addCleanup(os.close, theirs)
        shown = bytearray()

        def wait_for(pattern):
            deadline = time.monotonic() + 60
            while not (found := re.search(pattern.encode(), shown)):
                self.assertLess(time.monotonic(), deadline, shown)
                if select.select([ours], [], [], 0.1)[0]:
                    shown.extend(os.read(ours, 10_000))
            del shown[: found.end()]

        return process, ours, wait_for

    def test_the_language_server_takes_a_drive_however_it_is_spelt(self):
        folder = self.fight.parent.as_uri().removeprefix("file://")
        root, edited = f"file:///Z:{folder}", f"file:///z%3A{folder}/{urllib.parse.quote('Юниты.json')}"
        document = {"uri": edited, "version": 1, "text": json.dumps(UNITS, ensure_ascii=False, indent=1).replace("\n", "\r\n")}
        messages = [
            {"id": 1, "method": "initialize", "params": {"rootUri": root, "capabilities": {}}},
            {"method": "textDocument/didOpen", "params": {"textDocument": document}},
            {"id": 2, "method": "textDocument/rename", "params": {"textDocument": document, "position": {"line": 2, "character": 4}, "newName": "knight"}},
            {"id": 3, "method": "shutdown"},
        ]
        given = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in map(json.dumps, messages))
        result = subprocess.run([*RONDEL, "lsp"], input=given.encode(), capture_output=True, timeout=120, check=True)
        answers = [json.loads(body) for body in re.split(rb"Content-Length: \d+\r\n\r\n", result.stdout)[1:]]
        self.assertEqual([one["params"] for one in answers if "method" in one], [{"uri": edited, "diagnostics": [], "version": 1}])
        self.assertEqual(set(answers[-2]["result"]["changes"]), {edited, f"{root}/{urllib.parse.quote(self.fight.name)}"})

    def test_paths_and_arguments_may_be_in_any_script(self):
        said = self.rondel("run", "戦い é")
        self.assertEqual(said, "PASS 戦い é\\μάχη 🐉.json (1 expectation)\n1 passed, 0 failed\n")
        self.assertIn("70", self.rondel("show", "騎士", "戦い é\\Юниты.json"))

    def test_a_file_is_read_once_in_any_letter_case(self):
        self.assertIn("1 prefab to spawn", self.rondel("check", "戦い é/Юниты.json", "戦い É\\юниты.JSON"))

    def test_wildcards_stand_for_paths_and_never_for_names(self):
        (self.folder / "fencers.json").write_bytes((ROOT / "docs/examples/tutorial/duellists.json").read_bytes())
        duel = ("duel", "fencer", "brute", "fencers.json", "--runs", "20")
        for number in "12":
            self.rondel(*duel, "--shard", f"{number}/2", "--json", "-o", f"shard{number}.json")
        for pattern in ("shard*.json", ".\\SHARD?.json"):
            self.assertEqual(self.rondel("merge", pattern), self.rondel(*duel))
        self.assertIn("1 passed", self.rondel("run", "戦*\\μ*.json"))
        self.assertIn("no such file", self.rondel("merge", "part*.json", status=2))
        self.assertIn("fencer,brute,", self.rondel("matrix", "fenc*", "--attackers", "fenc*", "--csv"))

    def test_a_save_replaces_a_file_whole_and_leaves_no_draft(self):
        save = self.folder / "保存.save.json"
        save.write_text("x" * 100_000)
        self.rondel("run", "戦い é", "--save", save.name)
        self.assertEqual(json.loads(save.read_text())["format"], "rondel save")
        self.assertNotIn(b"\r", save.read_bytes())
        self.assertEqual({file.name for file in self.folder.iterdir()}, {"戦い é", save.name})
        self.rondel("run", "戦い é", "--save", "NUL")

    def test_ctrl_c_during_a_write_leaves_no_draft(self):
        self.fight.write_text(json.dumps({"steps": [{"spawn": {"Appearance": {"sprite": "x" * 100_000}}, "count": 200}]}))
        process, _, _ = self.in_console("run", "戦い é", "--watch", "--save", "a.save.json")
        # The trial before the work makes a draft too, which stays empty.
        deadline, written = time.monotonic() + 60, False
        while not written:
            self.assertLess(time.monotonic(), deadline)
            with contextlib.suppress(FileNotFoundError):
                written = any(file.is_file() and file.stat().st_size > 0 for file in self.folder.iterdir())
        process.send_signal(signal.SIGINT)  # Wine passes it on as Ctrl-C.
        process.wait(timeout=60)
        self.assertEqual({file.name for file in self.folder.iterdir()}, {"戦い é", "a.save.json"})

    def test_what_must_not_be_written_is_left_as_it_was(self):
        locked = self.folder / "locked.save.json"
        locked.write_text("mine")
        locked.chmod(0o444)
        self.assertIn("it is read-only", self.rondel("run", "戦い é", "--save", locked.name, status=2))
        self.assertIn("it is a folder", self.rondel("run", "戦い é", "--save", "戦い é", status=2))
        self.assertIn("cannot write", self.rondel("run", "戦い é", "--save", "missing/a.json", status=2))
        self.assertIn("would write over", self.rondel("run", "戦い é", "--save", "戦い é/ЮНИТЫ.json", status=2))
        self.assertEqual(locked.read_text(), "mine")
        self.assertEqual(json.loads((self.folder / "戦い é/Юниты.json").read_text()), UNITS)

    def test_a_console_gets_colors_and_any_script(self):
        _, _, wait_for = self.in_console("run", "戦い é")
        wait_for(r"(?s)\[(1;)?32m.*PASS.*μάχη")

    def test_watching_sees_edits_of_the_same_size_within_a_second(self):
        _, _, wait_for = self.in_console("run", "--watch", "戦い é")
        for health, verdict in [(71, "FAIL"), (70, "PASS")] * 2:
            wait_for("Watching")
            self.fight.write_text(scenario(health))
            wait_for(verdict)

    def test_a_page_is_served_only_at_its_whole_address(self):
        command = [*RONDEL, "report", self.fight.relative_to(self.folder), "--serve"]
        server = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, cwd=self.folder))
        self.addCleanup(server.kill)
        address = next(found for line in server.stdout if (found := re.search(r"(http://127\.0\.0\.1:\d+)\S+", line)))
        browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with browser.open(address[0], timeout=60) as page:
            self.assertIn("hero", page.read().decode())
        with self.assertRaisesRegex(urllib.error.HTTPError, "403"):
            browser.open(address[1], timeout=60)

    def test_threads_end_cleanly_and_change_no_digit(self):
        study = (ROOT / "prefabs/rulesets/srd5_encounter/goblins.json").as_posix()
        one, two = (self.rondel("simulate", study, "--runs", "300", "--threads", threads) for threads in "12")
        self.assertIn("heroesWin", one)
        self.assertEqual(one, two)

    def test_ctrl_c_stops_a_duel_with_what_it_has(self):
        (self.folder / "units.json").write_bytes((ROOT / "docs/examples/tutorial/duellists.json").read_bytes())
        duel, keyboard, wait_for = self.in_console("duel", "fencer", "brute", "units.json", "--runs", "1000000000000")
        wait_for(r"[1-9]\d* of 1000000000000")
        os.write(keyboard, b"\x03")
        wait_for("Interrupted")
        self.assertEqual(duel.wait(timeout=60), 130)

    def test_a_runaway_rule_is_an_error_and_not_the_end_of_the_stack(self):
        rules = [{"on": "damaged", "do": "dispatch(self, 'damaged', {amount: 1})"}]
        steps = [{"spawn": "unit", "as": "a"}, {"dispatch": "damaged", "to": "a", "data": {"amount": 1}}]
        self.fight.write_text(json.dumps({"components": {"Echo": {"rules": rules}}, "prefabs": {"unit": {"components": {"Echo": {}}}}, "steps": steps}))
        self.assertIn("more than 64 nested dispatches", self.rondel("run", "戦い é", status=2))

    def test_the_headers_compile_after_windows_h(self):
        # MinGW's C++ library turns min and max off, and Microsoft's does not. The standard headers come first for that.
        standard = {name for file in ROOT.glob("*/include/**/*.hpp") for name in re.findall(r"#include <(\w+)>", file.read_text())}
        prelude = "".join(f"#include <{name}>\n" for name in [*sorted(standard), "windows.h"]) + "#define min(a, b) !\n#define max(a, b) !"
        compile_headers_after(prelude, "x86_64-w64-mingw32-g++-posix", f"-I{ROOT}/build/cross/include")
