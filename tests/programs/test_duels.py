"""What only a real process shows of `rondel duel`: a job runner, a terminal, Ctrl-C and its memory."""

import json
import os
import pty
import re
import signal
import subprocess
import unittest

from programs import BIN, ROOT, InFolder, peak_bytes, run

UNITS = ROOT / "docs/examples/tutorial/duellists.json"
DUEL = ["duel", "fencer", "brute", UNITS]


class Duels(InFolder):
    def test_the_docs_gnu_parallel_recipe_gives_what_one_run_does(self):
        recipe = re.search(r"^```sh\n(parallel .*?)^```", (ROOT / "docs/balance.md").read_text(), re.M | re.S)[1]
        self.assertIn("--workdir .", recipe)
        (self.folder / UNITS.name).write_bytes(UNITS.read_bytes())
        environment = {**os.environ, "PATH": f"{BIN}:{os.environ['PATH']}", "HOME": str(self.folder)}
        said = subprocess.check_output(["bash", "-ec", recipe], cwd=self.folder, env=environment, text=True)
        self.assertEqual(len(list(self.folder.glob("shard*.json"))), 4)
        self.assertEqual(said, run("rondel", *DUEL, "--runs", "4000").stdout)

    def test_a_terminal_gets_a_bar_and_ctrl_c_stops_cleanly(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        command = [BIN / "rondel", *DUEL, "--runs", "1000000000000", "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs) as duel:
            self.addCleanup(duel.kill)
            os.close(theirs)
            shown = b""
            while not re.search(rb"\[\.+\] [1-9]\d* of 1000000000000", shown):
                shown += os.read(ours, 1000)
            duel.send_signal(signal.SIGINT)
            printed = duel.communicate(timeout=60)[0]
        self.assertEqual(duel.returncode, 130)
        self.assertIn(b"Interrupted after", os.read(ours, 100_000))
        result = json.loads(printed)
        self.assertTrue(result["interrupted"])
        self.assertEqual(sum(result["wins"]) + result["draws"], result["runs"])
        (self.folder / "part.json").write_bytes(printed)
        self.assertIn("was interrupted", run("rondel", "merge", self.folder / "part.json", status=2).stderr)

    def test_ctrl_c_stops_a_fight_that_is_under_way(self):
        hive = {"Life": {}, "Attack": {"cooldown": 1000}, "Swarm": {}}
        library = {
            "components": {"Swarm": {"rules": [{"every": 1, "do": "spawn('bee')"}]}, "Buzz": {"rules": [{"every": 1, "do": []}]}},
            "prefabs": {"hive": {"components": hive}, "bee": {"components": {"Buzz": {}}}},
        }
        (self.folder / "a.json").write_text(json.dumps(library))
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        duel = subprocess.Popen([BIN / "rondel", "duel", "hive", "hive", self.folder / "a.json"], stdout=theirs, stderr=theirs)
        self.addCleanup(duel.wait)
        self.addCleanup(duel.kill)
        os.close(theirs)
        self.assertIn(b"0 of", os.read(ours, 1000))
        duel.send_signal(signal.SIGINT)
        self.assertEqual(duel.wait(timeout=20), 130)

    @unittest.skipIf(os.environ.get("RONDEL_SANITIZED"), "ASan keeps freed memory")
    def test_memory_does_not_grow_with_the_runs_and_a_pipe_gets_no_bar(self):
        self.assertLess(peak_bytes(*DUEL, "--runs", "300000"), peak_bytes(*DUEL, "--runs", "3000") + 500_000)
