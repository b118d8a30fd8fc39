"""`rondel simulate --html`, in a headless Chromium."""

import json

from browser import MARKUP, InBrowser
from programs import ROOT, run
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys

SKIRMISH = ROOT / "docs/examples/tutorial/skirmish.json"
ODDS, LIFE = "spearman.Aim.odds", "grunt.Life.max"


class StudyPage(InBrowser):
    def open(self, scenario, *options):
        """Returns the figures that the page was made of."""
        page = self.folder / "study.html"
        printed = run("rondel", "simulate", scenario, *options, "--json", "--html", page).stdout
        self.browser.get(page.as_uri())
        return json.loads(printed)

    def scenario(self, measures, **more):
        """One whose entity `it` has the fields `Dial.x` and `Dial.y` to sweep, and a `Dial.roll` from 0 to 1."""
        content = {
            "components": {"Dial": {"fields": {"x": 0.5, "y": 0.5, "roll": 0.5}}},
            "prefabs": {"box": {"components": {"Dial": {}}}},
            "steps": [{"spawn": "box", "as": "it"}, {"do": "it.Dial.roll = (roll(1, 100000) - 1) / 100000"}],
        }
        (self.folder / "a.json").write_text(json.dumps({**content, "measures": measures, **more}))
        return self.folder / "a.json"

    def bars(self, card=1):
        return self.texts(f".card:nth-child({card}) .bin title")

    def charted(self, shape):
        """The values at the corners of a shape in the first curve, as its scale reads."""
        lines, levels = self.all(".card:first-child figure .axis"), self.texts(".card:first-child figure .level")
        (bottom, least), (top, most) = ((float(lines[end].get_dom_attribute("y1")), float(levels[end].rstrip("%"))) for end in (0, -1))
        heights = [float(corner.split(",")[1]) for corner in self.all(shape)[0].get_dom_attribute("points").split()]
        return [least + (most - least) * (bottom - y) / (bottom - top) for y in heights]

    def test_an_exact_study_shows_each_value_with_its_probability(self):
        self.open(SKIRMISH, "--exact")
        self.assertIn("exact, over 8 ways for the dice to fall", self.texts("#summary")[0])
        self.assertEqual(self.texts(".estimate"), ["True in 64.8%", "Mean 2.912"])
        self.assertEqual(self.bars(1), ["false: 35.2%", "true: 64.8%"])
        heights = [bar.rect["height"] for bar in self.all(".card:nth-child(2) .bin")]
        self.assertAlmostEqual(heights[1] / heights[0], 0.288 / 0.648, places=2)
        self.keys(Keys.TAB, Keys.TAB, Keys.ENTER)
        self.assertEqual(self.rows("details[open]"), [["0", "64.8%"], ["7", "28.8%"], ["14", "6.4%"]])

    def test_a_curve_runs_through_the_sorted_means_within_their_intervals(self):
        rows = self.open(SKIRMISH, "--runs", "200", "--sweep", f"{ODDS}=0.9,0.1,0.5")["rows"]
        kills = [rows[index]["measures"]["kill"] for index in (1, 2, 0)]
        expected = [kill["mean"] for kill in kills] + [kill["high"] for kill in kills] + [kill["low"] for kill in kills[::-1]]
        for drawn, share in zip(self.charted(".mean") + self.charted(".interval"), expected, strict=True):
            self.assertAlmostEqual(drawn, 100 * share, delta=0.1)
        self.assertEqual([row[:2] for row in self.rows("#rows")], [[odds, f"{kill['mean'] * 100:.4g}%"] for odds, kill in zip(("0.1", "0.5", "0.9"), kills)])
        self.assertEqual(self.rows("#rows")[1][2], f"{kills[1]['low'] * 100:.4g}% to {kills[1]['high'] * 100:.4g}%")

    def test_a_sweep_of_words_keeps_their_order(self):
        foes = ROOT / "docs/examples/tutorial/foes.json"
        self.open(foes, "--exact", "--sweep", "foe=troll,grunt,imp", "--sort", "kill")
        self.assertEqual([row[:2] for row in self.rows("#rows")], [["troll", "21.6%"], ["grunt", "64.8%"], ["imp", "93.6%"]])
        self.assertLessEqual({"imp", "grunt", "troll"}, set(self.texts(".card:first-child figure text")))
        self.open(foes, "--exact", "--sweep", "foe=troll,grunt,imp", "--sweep", "thrusts=1:2")
        self.assertEqual(len(self.rows("#rows")), 6)

    def test_at_375_pixels_two_sweeps_show_a_result_and_the_keys_scroll_to_the_rest(self):
        self.resize(375)
        self.open(SKIRMISH, "--runs", "20", "--sweep", f"{ODDS}=0.5,0.6", "--sweep", f"{LIFE}=7,14")
        self.assertEqual(self.cut_off("#rows tbody td:first-of-type"), [])
        self.all("#rows tbody button")[0].send_keys(Keys.ARROW_RIGHT)
        self.until(lambda: self.all("#rows .scroll")[0].get_property("scrollLeft") > 0)

    def test_a_row_is_chosen_by_mouse_or_keyboard(self):
        self.open(SKIRMISH, "--exact", "--sweep", f"{ODDS}=0:1:0.1")
        self.assertEqual(self.bars(2), ["0: 50%", "7: 37.5%", "14: 12.5%"])
        self.keys(Keys.TAB, Keys.TAB, Keys.ARROW_RIGHT)
        self.assertEqual(self.texts(".estimate")[0], f"True in 64.8% at {ODDS} = 0.6")
        self.keys(Keys.END, Keys.ARROW_RIGHT)
        self.assertEqual(self.bars(2), ["0: 100%"])
        ActionChains(self.browser, duration=0).click(self.all(".dot")[1]).perform()
        self.assertEqual(self.bars(1), ["false: 97.2%", "true: 2.8%"])
        self.all("#rows tbody button")[2].click()
        self.keys(Keys.ARROW_DOWN, Keys.ENTER)
        self.assertEqual(self.all("select")[0].get_property("value"), "0.3")
        self.choose(ODDS, "0.9")
        self.assertEqual(self.texts("#rows [aria-pressed=true]"), ["0.9"])

    def test_two_sweeps_give_a_heat_map_for_each_measure(self):
        self.open(SKIRMISH, "--exact", "--sweep", f"{ODDS}=0.6,0.5", "--sweep", f"{LIFE}=21,7,14")
        self.assertEqual(self.texts(".card:first-child .cell"), ["87.5%", "50%", "12.5%", "93.6%", "64.8%", "21.6%"])
        self.assertEqual(self.texts("figcaption"), ["How often it is true: 12.5%  93.6%", "Its mean: 0.448  10.5"])
        cells = self.all(".card:first-child .cell")
        ActionChains(self.browser, duration=0).click(cells[5]).perform()
        self.assertEqual(self.texts(".estimate")[0], f"True in 21.6% at {ODDS} = 0.6, {LIFE} = 21")
        self.keys(Keys.ARROW_UP, Keys.ARROW_LEFT)
        self.assertEqual(self.bars(2), ["0: 50%", "7: 37.5%", "14: 12.5%"])
        strongest, fills = self.all(".card:first-child .shade")[-1], set()
        self.assertEqual([self.holds(strongest, cell) for cell in cells], [False, False, False, True, False, False])
        for scheme in ("dark", "light"):
            self.use_scheme(scheme)
            fills.add(strongest.value_of_css_property("fill"))
        self.assertEqual(len(fills), 2)

    def holds(self, outer, inner):
        outer, inner = outer.rect, inner.rect
        return 0 < inner["x"] - outer["x"] < outer["width"] and 0 < inner["y"] - outer["y"] < outer["height"]

    def test_many_values_are_binned_and_a_constant_is_one_bar(self):
        measures = {"wide": "it.Dial.roll * 100 - 70", "whole": "floor(it.Dial.roll * 200)", "same": "-3", "near": "1e6 + it.Dial.roll", "die": "12340 + roll(1, 6)"}
        counts = self.open(self.scenario(measures), "--runs", "5000")["measures"]["wide"]["counts"]
        self.assertGreater(len(counts), 2000)
        self.assertEqual(len(self.bars(1)), 50)
        self.assertEqual(self.bars(1)[0], f"-70 to under -68: {sum(count for value, count in counts if value < -68) / 50:g}%")
        self.assertEqual([bar.split(":")[0] for bar in self.bars(2)[:2]], ["0 to 4", "5 to 9"])
        self.assertEqual(self.bars(3), ["-3: 100%"])
        self.assertEqual(len(self.bars(4)), 50)
        self.assertEqual([bar.split(":")[0] for bar in self.bars(5)], [str(value) for value in range(12341, 12347)])

    def test_a_sweep_of_one_value_and_a_constant_are_drawn(self):
        file = self.scenario({"same": "-3", "never": "false"})
        self.open(file, "--runs", "5", "--sweep", "box.Dial.x=2")
        self.assertEqual(self.charted(".mean"), [-3])
        self.assertTrue(self.in_sight(self.all(".dot")[0]))
        self.open(file, "--runs", "5", "--sweep", "box.Dial.x=2", "--sweep", "box.Dial.y=1,2")
        self.assertEqual(self.texts("figcaption"), ["Its mean: -3 throughout", "How often it is true: 0% throughout"])

    def test_ten_thousand_rows_are_all_within_reach(self):
        file = self.scenario({"gap": "it.Dial.x - it.Dial.y"})
        self.open(file, "--runs", "1", "--threads", "1", "--sweep", "box.Dial.x=1:100", "--sweep", "box.Dial.y=1:100")
        self.assertLess(len(self.all("svg *")), 200)
        self.all("figure .picture")[0].send_keys(Keys.END + Keys.PAGE_UP)
        self.assertEqual(self.rows("#rows")[-1], ["40", "100", "-60", "-60 to -60"])
        self.assertIn("p50 = -60", self.texts(".spread")[0])
        self.assertIn("keeps no counts", self.texts(".spread")[0])

    def test_names_stay_text_and_whole_at_any_width(self):
        names = ["__proto__", "constructor", "health_of_the_veteran_of_the_northern_marches_" * 3]
        file = self.scenario({name: f"'{MARKUP}' != '' ? it.Dial.x * 123456789 : 0" for name in names}, doc=MARKUP + "/*data*/")
        self.open(file, "--runs", "2", "--sweep", "box.Dial.x=1:3")
        self.assertEqual([text.split()[0] for text in self.texts(".card h2")], names)
        self.assertEqual(self.texts(".estimate strong"), ["Mean 246913578"] * 3)
        self.assertEqual(self.texts("#doc"), [MARKUP + "/*data*/"])
        self.assertIn(MARKUP, self.texts("code")[0])
        self.assertEqual(self.all("b"), [])
        for width in (375, 1400):
            self.resize(width)
            self.browser.execute_async_script("requestAnimationFrame(arguments[0])")
            self.assertEqual(self.cut_off("h2, svg text, .estimate, .along"), [], width)

    def test_a_shard_without_runs_says_so(self):
        self.open(self.scenario({"one": "1"}), "--runs", "1", "--shard", "2/2")
        self.assertIn("no run was played", self.texts("main")[0])
