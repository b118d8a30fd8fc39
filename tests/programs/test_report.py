"""`rondel report`, in a headless Chromium."""

import json
import os
import shutil

from programs import ROOT, InFolder, run
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

MARKUP = "</script><b>"


def fighter(health, damage, **more):
    return {"components": {"Life": {"max": health}, "Attack": {"damage": damage}, **more}}


class Report(InFolder):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        offline = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
        for flag in ("--headless", "--disable-gpu", "--no-first-run", "--window-size=1300,1000", *offline):
            options.add_argument(flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def open(self, *paths, content=None, status=0):
        if content is not None:
            paths = [self.folder / "a.json"]
            paths[0].write_text(json.dumps(content))
        run("rondel", "report", *paths, "-o", self.folder / "report.html", status=status)
        self.browser.get((self.folder / "report.html").as_uri())

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])
        self.assertEqual(self.browser.execute_script("return performance.getEntriesByType('resource')"), [])

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def rows(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(row => [...row.cells].map(cell => cell.innerText))"
        return self.browser.execute_script(script, f"{selector} tbody tr")

    def keys(self, *keys):
        for key in keys:
            self.browser.switch_to.active_element.send_keys(key)

    def test_a_click_on_a_hit_shows_what_each_handler_did(self):
        hero = {"Life": {}, "Shield": {"max": 30}, "Armor": {"reduction": 5}, "SpikedArmor": {}, "Vulnerable": {"factor": 2}}
        hits = [{"dispatch": "damaged", "to": "hero", "data": {"amount": amount, "source": "orc"}} for amount in (5, 25)]
        self.open(content={"steps": [{"spawn": hero, "as": "hero"}, {"spawn": {"Life": {"max": 60}}, "as": "orc"}, *hits]})
        self.assertEqual(self.rows(".waterfall")[2:4], [
            ["Shield", "200", "−10", "0", "", "value 30 -> 20, amount 10 -> 0, absorbed 0 -> 10 ■ stops it"],
            ["Armor", "100", "", "", "", "skipped: stopped"],
        ])
        second = self.all(".hits li button")[1]
        self.assertIn("amount 25, source orc · dealt 25", second.text)
        second.click()
        self.assertEqual([row[:4] for row in self.rows(".waterfall")], [
            ["damaged → hero", "", "", "25"],
            ["Vulnerable", "400", "+25", "50"],
            ["Shield", "200", "−20", "30"],
            ["Armor", "100", "−5", "25"],
            ["Life", "0", "", "25"],
            ["SpikedArmor", "-100", "", "25"],
            ["damaged → orc", "", "", "5"],
            ["Life", "0", "", "5"],
        ])
        captions = [caption.text for caption in self.all("figcaption")]
        self.assertEqual(captions, ["hero health 100 → 75, shield (dashed) 30 → 0", "orc health 60 → 55"])
        self.keys(Keys.ARROW_UP, Keys.ENTER)
        self.assertEqual(self.rows(".waterfall")[0][3], "5")

    def test_the_heat_map_sorts_and_explains_by_keyboard_alone(self):
        self.open(content={"prefabs": {"imp": fighter(10, 1), "ogre": fighter(60, 30, Armor={"reduction": 1}), "orc": fighter(30, 10)}})
        self.assertEqual(self.rows(".heat"), [["imp", "10", "never", "30"], ["ogre", "1", "3", "1"], ["orc", "1", "7", "3"]])
        self.keys(*[Keys.TAB] * 4, Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.ENTER)
        self.assertEqual([row[0] for row in self.rows(".heat")], ["ogre", "orc", "imp"])
        self.keys(Keys.ENTER)
        self.assertEqual([row[0] for row in self.rows(".heat")], ["imp", "orc", "ogre"])
        self.keys(Keys.ARROW_DOWN, Keys.ARROW_DOWN, Keys.ENTER)
        self.assertEqual(self.all("#fight h3")[0].text, "orc kills ogre: 7 attacks, 6 s")
        self.assertIn(["Armor", "100", "−1", "9"], [row[:4] for row in self.rows("#fight")])

    def test_names_stay_text(self):
        steps = [{"spawn": MARKUP, "as": MARKUP}, {"dispatch": "damaged", "to": MARKUP}, {"expect": {MARKUP: False}}]
        prefabs = {MARKUP: fighter(1, 1), "=1+1": fighter(1, 1), "<!--<script>/*data*/": fighter(1, 1)}
        self.open(content={"doc": MARKUP, "prefabs": prefabs, "steps": steps}, status=1)
        self.assertEqual([row[0] for row in self.rows(".heat")], list(prefabs))
        self.all(".heat td button")[0].click()
        for selector in ("#fight h3", "figcaption", ".hits li", "p.bad", "details p"):
            self.assertIn(MARKUP, self.all(selector)[0].text)
        self.assertEqual(self.all("b"), [])

    def test_a_large_matrix_shows_a_page_at_a_time(self):
        self.open(content={"prefabs": {f"unit{index}": fighter(index + 1, 50) for index in range(200)}})
        self.assertEqual(len(self.all(".heat td")), 40 * 40)
        self.all("[aria-label='Next defenders']")[0].click()
        self.assertEqual(self.all(".heat thead th")[1].text, "unit40")
        for field, name in zip(self.all("input"), ("unit123", "unit199")):
            field.send_keys(name)
        self.assertEqual(self.rows(".heat"), [["unit123", "4"]])

    def test_text_stands_out_in_light_and_dark(self):
        def luminance(color):
            parts = [int(part) / 255 for part in color[color.index("(") + 1 : -1].split(",")[:3]]
            linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
            return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

        self.open(ROOT / "prefabs/rulesets/brood_war")
        pages = set()
        for scheme in ("light", "dark"):
            self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]})
            pages.add(self.all("body")[0].value_of_css_property("background-color"))
            for selector in ("body", *(f"td.heat{level}" for level in range(5))):
                colors = [self.all(selector)[0].value_of_css_property(name) for name in ("color", "background-color")]
                dark, light = sorted(map(luminance, colors))
                self.assertGreater((light + 0.05) / (dark + 0.05), 4.5, (scheme, selector))
        self.assertEqual(len(pages), 2)
