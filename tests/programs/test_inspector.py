"""The inspector, against games that are running, on loopback."""

import http.client
import json
import re
import time
import unittest
from urllib.parse import urlencode, urlsplit

from browser import MARKUP, InBrowser
from programs import BIN
from selenium.webdriver.common.keys import Keys


class Inspector(InBrowser):
    may_fetch = True

    def play(self, program, *arguments):
        self.wait_for = self.start(program, *arguments)
        self.wait_for("/\n")
        self.address = urlsplit(re.search(r"http://\S+", self.said())[0])

    def said(self):
        return (self.folder / "log").read_text()

    def ask(self, route, method="GET", root=None, body=None, **headers):
        connection = http.client.HTTPConnection(self.address.netloc, timeout=30)
        self.addCleanup(connection.close)
        connection.request(method, (self.address.path if root is None else root) + route, body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode()

    def state(self):
        return json.loads(self.ask("state")[1])

    def edit(self, **more):
        hero = next(row["id"] for row in self.state()["entities"]["rows"] if row["prefab"] == "hero")
        return "write?" + urlencode({"entity": hero, "component": "Life", "field": "health", "value": 1, **more})

    def click(self, selector, text=""):
        def done():
            found = [node for node in self.all(selector) if node.text.startswith(text)]
            return found and found[0].click() is None

        self.until(done)

    def shows(self, selector, text):
        self.until(lambda: any(text in shown for shown in self.texts(selector)))

    def pause(self):
        self.click("#pause")
        self.shows("#summary", "paused")
        return self.state()["time"]

    def test_it_shows_a_running_world_and_changes_no_hash(self):
        self.play("inspected_game")
        self.browser.get(self.address.geturl())
        self.click("#entities li button", "hero")
        self.shows("#entities li", "ring#")
        self.shows("#chosen .why li", "add 5 by Bonus of ring#")
        self.shows("#children li", " s left")
        self.shows("#chains li", "attack: 1000 Attack › 0 Attack")
        self.shows("#chosen td", MARKUP)
        self.shows("#events li", "rolled back")
        self.assertEqual(self.all("b, #chosen input"), [])

        time_paused = self.pause()
        time.sleep(0.2)
        self.click("#step")
        self.shows("#summary", f"{time_paused + 0.125:.3f} s")
        self.click("#entities li button", MARKUP)
        self.click("[id='value-Life.health']")
        self.shows("#events [aria-current]", "health 9")
        self.assertEqual(self.state()["time"], time_paused + 0.125)

        (self.folder / "world.save.json").write_text(self.ask(self.all("#save")[0].get_dom_attribute("href"))[1])
        self.assertEqual(json.loads((self.folder / "world.save.json").read_text())["time"], time_paused + 0.125)
        self.click("#pause")
        self.until(lambda: self.state()["time"] > time_paused + 1)
        self.assertNotIn("differ", self.said())

    def test_a_field_is_changed_if_the_game_allows_it(self):
        self.play("inspected_game", "--edits")
        self.browser.get(self.address.geturl())
        self.pause()
        self.click("#entities li button", "hero")
        for typed, selector, shown in (("lots", "[role=alert]", "write a number"), ("-1", "[role=alert]", "at least 0"), ("20", "[id='value-Attack.damage']", "25")):
            self.until(lambda: self.all("[id='edit-Attack.damage']"))[0].send_keys(Keys.CONTROL + "a" + Keys.NULL + typed + Keys.ENTER)
            self.shows(selector, shown)
        self.shows("#events li", "Attack.damage 15 -> 25")
        self.click("#step")
        self.wait_for("The worlds differ.")

    def test_it_refuses_strangers_and_edits_that_are_not_allowed(self):
        self.play("inspected_game")
        self.assertEqual(self.address.hostname, "127.0.0.1")
        self.assertEqual(self.ask("state")[0], 200)
        self.assertEqual(self.ask("state", Origin=f"http://{self.address.netloc}")[0], 200)
        wrong = self.address.path[:-2] + ("0" if self.address.path[-2] != "0" else "1") + "/"
        for status, answer in (
            (403, self.ask("state", root="/")),
            (403, self.ask("", root=wrong)),
            (403, self.ask("state", Host=f"example.invalid:{self.address.port}")),
            (403, self.ask("pause", "POST", Origin="http://example.invalid")),
            (403, self.ask(self.edit(), "POST")),
            (404, self.ask(self.edit())),
            (413, self.ask("pause", "POST", **{"Content-Length": "1000000000"})),
            (413, self.ask("pause", "POST", **{"Transfer-Encoding": "chunked"})),
            (414, self.ask("state?find=" + "a" * 10_000)),
        ):
            self.assertEqual(answer[0], status, answer)
        self.assertEqual(self.ask("state?entity=99999999:x&first=-1&open=,,")[0], 200)
        self.assertFalse(self.state()["paused"])
        self.assertNotIn("differ", self.said())

    @unittest.skipUnless((BIN / "arena").exists(), "SDL2 or ENet was not found")
    def test_the_arena_has_one(self):
        self.play("arena", "--inspect")
        self.browser.get(self.address.geturl())
        self.until(lambda: self.all("#entities input"))[0].send_keys("paladin")
        self.click("#entities li button", "paladin")
        self.shows("#children li", "smite")
        self.shows("#chains li", "Hotkey of smite#")
        (self.folder / "arena.save.json").write_text(self.ask("save")[1])
        self.assertGreater(len(json.loads((self.folder / "arena.save.json").read_text())["entities"]), 20)
