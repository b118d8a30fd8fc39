"""The arena's players and watchers, as real processes on loopback."""

import json
import re
import shutil
import subprocess
import unittest

from programs import BIN, HEADLESS, ROOT, InFolder, run

BAD_LINE = ("--delay", "40", "--loss", "0.2")


@unittest.skipUnless((BIN / "arena").exists(), "SDL2 or ENet was not found")
class Online(InFolder):
    def arena(self, *arguments):
        process = subprocess.Popen([BIN / "arena", *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=HEADLESS)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def host(self, *arguments):
        host = self.arena("--host", ":0", *arguments)
        return host, re.fullmatch(r"Waiting for a player on (127\.0\.0\.1:\d+)\n", host.stdout.readline())[1]

    def script(self, name, lines):
        (self.folder / name).write_text(json.dumps(lines))
        return "--script", self.folder / name

    def data(self, change):
        data = shutil.copytree(ROOT / "tools/apps/arena/data", self.folder / "data")
        files = {name: json.loads((data / name).read_text()) for name in ("units.json", "level.json")}
        files["units.json"]["include"][0] = str(ROOT / "prefabs/units")
        change(*files.values())
        for name, content in files.items():
            (data / name).write_text(json.dumps(content))
        return "--data", data

    def finish(self, process, status=0):
        said = process.stdout.read()
        self.assertEqual(process.wait(), status, said)
        return said

    def test_two_players_and_a_late_watcher_agree_over_a_bad_line(self):
        host, address = self.host(*self.script("a.json", [{"frames": 55, "x": 1}, {"frames": 185, "swing": True}]), *BAD_LINE)
        zigzag = [{"frames": 6, "x": 1 if turn < 12 else turn % 2 * 2 - 1, "y": turn % 3 - 1, "swing": turn % 4 == 0} for turn in range(40)]
        guest = self.arena("--join", address, *self.script("b.json", zigzag), *BAD_LINE)
        first = "".join(host.stdout.readline() for _ in range(20))
        watcher = self.arena("--watch", address, *BAD_LINE)
        self.assertIn("has taken this player", run("arena", "--join", address, status=2).stderr)

        said = [first + self.finish(host), self.finish(guest), self.finish(watcher)]
        hashes = [re.findall(r"frame \d+: \d+", one) for one in said]
        self.assertEqual(len(set(hashes[0])), 240)
        self.assertEqual(hashes[1], hashes[0])
        self.assertEqual(hashes[2], hashes[0][-1:])
        hits = [[int(count) for count in re.search(r"(\d+) hits were shown, and (\d+) taken back", one).groups()] for one in said[:2]]
        self.assertEqual(hits[0][0] - hits[0][1], hits[1][0] - hits[1][1])
        self.assertGreater(hits[0][0], hits[0][1])

    def test_a_player_with_other_rules_is_turned_away(self):
        host, address = self.host()
        other = self.data(lambda units, level: units["prefabs"]["paladin"]["components"]["Player"].update(speed=60))
        self.assertIn("other rules", run("arena", "--join", address, *other, status=2).stderr)
        self.assertIsNone(host.poll())

    def test_worlds_that_differ_end_the_match(self):
        host, address = self.host()
        guest = self.arena("--join", address, *self.data(lambda units, level: level["legend"].update(g="ogre")))
        for player in (host, guest):
            self.assertIn("differ after the frame 0", self.finish(player, 2))

    def test_a_bad_address_is_an_error(self):
        self.assertIn("must be a number", run("arena", "--host", ":seven", status=2).stderr)
