"""`rondel report`, in a headless Chromium."""

import json
import re
import shutil

from browser import MARKUP, InBrowser
from programs import ROOT, run
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys

COOKBOOK = ROOT / "docs/examples/cookbook"


def fighter(health, damage, **more):
    return {"components": {"Life": {"max": health}, "Attack": {"damage": damage}, **more}}


def rule(do, **when):
    """A component with one rule."""
    return {"rules": [{**(when or {"on": "damaged", "priority": 150}), "do": do}]}


def hit(amount, to="hero", **more):
    return {"dispatch": "damaged", "to": to, "data": {"amount": amount}, **more}


def spawn(name="hero", **components):
    return {"spawn": {"Life": {}, **components}, "as": name}


class Report(InBrowser):
    def write(self, name, content):
        """With a line for each step, from line 2 on."""
        text = json.dumps({key: value for key, value in content.items() if key != "steps"})
        if "steps" in content:
            steps = ",\n".join(map(json.dumps, content["steps"]))
            text = f'{text[:-1]}{", " if len(content) > 1 else ""}"steps": [\n{steps}]}}'
        (self.folder / name).write_text(text)
        return self.folder / name

    def open(self, *paths, content=None, status=0):
        if content is not None:
            paths = [self.write("a.json", content)]
        run("rondel", "report", *paths, "-o", self.folder / "report.html", status=status)
        self.browser.get((self.folder / "report.html").as_uri())

    def amounts(self):
        return [[row[0], *row[2:4]] for row in self.rows(".waterfall")]

    def drawn(self, selector):
        """The corners of a line in the first chart, as shares of its width and values on its scale."""
        axes = self.all("figure:first-child .axis")
        left, right, bottom = (float(axes[0].get_dom_attribute(name)) for name in ("x1", "x2", "y1"))
        top, most = float(axes[2].get_dom_attribute("y1")), float(self.texts("figure:first-child text")[2])
        corners = []
        for command, numbers in re.findall(r"([MHV])([^MHV]+)", self.all(f"figure:first-child path{selector}")[0].get_dom_attribute("d")):
            numbers = [float(number) for number in numbers.split(",")]
            corners.append(numbers if command == "M" else [numbers[0], corners[-1][1]] if command == "H" else [corners[-1][0], numbers[0]])
        return [(round((x - left) / (right - left), 3), round(most * (bottom - y) / (bottom - top), 3)) for x, y in corners]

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
            self.use_scheme(scheme)
            pages.add(self.all("body")[0].value_of_css_property("background-color"))
            for selector in ("body", *(f"td.heat{level}" for level in range(5))):
                colors = [self.all(selector)[0].value_of_css_property(name) for name in ("color", "background-color")]
                dark, light = sorted(map(luminance, colors))
                self.assertGreater((light + 0.05) / (dark + 0.05), 4.5, (scheme, selector))
        self.assertEqual(len(pages), 2)

    def test_the_amount_goes_on_from_where_a_forward_left_it(self):
        wears = {"fields": {"item": {"type": "entity"}}, **rule("forward(item)")}
        durability = {"fields": {"hits": 2}, **rule(["hits -= 1", {"if": "hits == 0", "do": "destroy(self)"}], on="damaged")}
        steps = [{"spawn": {"Armor": {"reduction": 8}, "Durability": {}}, "as": "mail"}, spawn(Wears={"item": "mail"}), hit(10, times=3)]
        self.open(content={"components": {"Wears": wears, "Durability": durability}, "steps": steps})
        self.assertEqual(self.amounts(), [
            ["damaged → hero", "", "10"],
            ["Wears", "", "10"],
            ["damaged → mail", "", "10"],
            ["Armor", "−8", "2"],
            ["Durability", "", "2"],
            ["Life", "", "2"],
        ])
        self.assertIn("hits = 2 - 1 = 1", self.texts(".why li"))
        self.assertIn("if hits == 0: 1 == 0 is false", self.texts(".why li"))
        self.open(COOKBOOK / "guardian.json")
        self.assertIn("dealt 20 · stopped by Guarded", self.texts(".hits li")[0])

    def test_a_handler_is_credited_only_with_its_own_changes_around_a_forward(self):
        around = rule(["event.amount *= 2", "forward(item)", "event.amount -= 1"])
        share = rule("dispatch(item, 'damaged', {amount: event.amount})", on="damaged", priority=50)
        item = {"fields": {"item": {"type": "entity"}}}
        steps = [{"spawn": {"Armor": {"reduction": 8}}, "as": "mail"}, spawn(Around={"item": "mail"}, Share={"item": "mail"}), hit(10)]
        self.open(content={"components": {"Around": {**item, **around}, "Share": {**item, **share}}, "steps": steps})
        self.assertEqual(self.amounts()[1:], [
            ["Around", "+10", "20"],
            ["damaged → mail", "", "20"],
            ["Armor", "−8", "12"],
            ["Around, continued", "−1", "11"],
            ["Share", "", "11"],
            ["damaged → mail", "", "11"],
            ["Armor", "−8", "3"],
            ["Life", "", "11"],
        ])

    def test_a_tick_within_a_long_update_has_its_own_time(self):
        poison = rule("dispatch(self, 'damaged', {amount: 5})", every=1)
        steps = [spawn(), {"attach": "Poison", "to": "hero", "for": 4}, hit(1, times=10), {"update": 60}]
        self.open(content={"components": {"Poison": poison}, "steps": steps})
        ticks = [text.split(" · ")[0] for text in self.texts(".hits li") if text.startswith("damaged") and "line 5" in text]
        self.assertEqual(ticks, [f"damaged → heroline 5, at {second} s" for second in (1, 2, 3, 4)])
        values = list(dict.fromkeys(value for _, value in self.drawn(".health")))
        self.assertEqual(values, [*range(100, 89, -1), 85, 80, 75, 70])
        self.choose("Along", "time")
        self.assertEqual(sorted({x for x, _ in self.drawn(".health")}), [round(second / 60, 3) for second in (0, 1, 2, 3, 4, 60)])

    def test_a_pass_is_spread_over_its_update(self):
        self.open(content={"steps": [spawn(Life={"health": 10}, HealthRegeneration={}), {"update": 60}]})
        self.assertEqual([corner for corner in self.drawn(".health") if 0 < corner[0] < 1], [])
        box, axis = self.all("rect.health")[0], self.all(".axis")[0]
        self.assertAlmostEqual(box.rect["width"], axis.rect["width"], delta=2)

    def bands(self):
        return [text.replace("stacks", "stack").split(" stack ") for text in self.texts(".band title")]

    def test_a_tick_within_an_advance_is_drawn_at_its_time(self):
        poison = rule("dispatch(self, 'damaged', {amount: 5})", every=3)
        self.open(content={"components": {"Poison": poison}, "steps": [spawn(Poison={}), {"advance": 10}]})
        self.assertEqual(self.drawn(".health")[2:], [(0.3, 100), (0.3, 95), (0.6, 95), (0.6, 90), (0.9, 90), (0.9, 85), (1, 85)])
        self.assertEqual(self.texts("text.between"), ["2", "4", "6", "8"])

    def test_each_field_has_its_own_scale(self):
        purse = {"fields": {"gold": 5000, "luck": 0.5}}
        steps = [{"spawn": {"Purse": {}}, "as": "hero"}, *({"set": {"hero.Purse.gold": gold}} for gold in (-2000, 100))]
        self.open(content={"components": {"Purse": purse}, "steps": [*steps, {"expect": {"hero.Purse.luck": 0.5}}]})
        self.assertEqual(self.texts(".series"), ["Purse.gold 5000 → 100, down to -2000", "Purse.luck 0.5 → 0.5"])
        self.assertEqual(self.texts("svg text[text-anchor=end]:not(.end)"), ["-2K", "5K", "0", "0.5"])
        line, (low, high) = self.all("path.field")[0].rect, (axis.rect for axis in self.all(".axis")[:2])
        self.assertAlmostEqual(line["height"], low["y"] - high["y"], delta=3)
        self.assertEqual(self.all("path.health"), [])

    def test_an_effect_is_a_band_with_its_stacks(self):
        self.open(ROOT / "tests/scenarios/effects/two-poisons.json")
        self.assertEqual(self.texts("figure:last-child .series")[1:], [
            "poison from 0 s to 5.5 s, briefly at 11.5 s, from 11.5 s to 15.5 s, up to 3 stacks",
            "potion from 0 s to 3 s, from 11.5 s to 14.5 s",
        ])
        self.assertEqual(self.bands()[2], ["3", "from 1.5 s to 5.5 s"])
        self.assertIn("3", self.texts(".stacks"))
        band, axis = self.all(".band")[2].rect, self.all("figure:last-child .axis")[0].rect
        self.assertAlmostEqual((band["x"] - axis["x"]) / axis["width"], 1.5 / 21.5, delta=0.005)
        self.assertAlmostEqual(band["width"] / axis["width"], 4 / 21.5, delta=0.005)
        self.choose("Along", "steps")
        self.assertEqual(self.bands()[2], ["3", "from step 6 to step 7"])

    def test_effects_that_are_left_out_are_told_of(self):
        prefabs = {f"{MARKUP}{index}": {"components": {"Effect": {}}} for index in range(17)}
        self.open(content={"prefabs": prefabs, "steps": [spawn(), {"do": [f"apply(hero, '{name}')" for name in prefabs]}]})
        self.assertEqual(len(self.all(".band")), 16)
        self.assertEqual(self.texts(".series")[0], f"{MARKUP}0 from step 2 on")
        self.assertIn("too many units, fields or effects", self.texts(".card")[0])

    def test_a_dip_within_one_update_is_charted(self):
        sting = rule("dispatch(self, 'damaged', {amount: 60})", every=1)
        self.open(content={"components": {"Sting": sting}, "steps": [spawn(Sting={}, HealthRegeneration={"rate": 60}), {"update": 1}]})
        self.choose("Along", "steps")
        self.assertEqual({value for _, value in self.drawn(".health")}, {100, 40})

    def test_thinning_keeps_the_extremes(self):
        def spike(health):
            return [{"set": {"hero.Life.health": value}} for value in (health, 50)]

        drift = {"update": 1, "times": 3001}
        steps = [spawn(Life={"health": 50}, HealthRegeneration={"rate": 0.001}), drift, *spike(1), drift, *spike(100), drift]
        self.open(content={"steps": steps})
        values = [value for _, value in self.drawn(".health")]
        self.assertEqual((min(values), max(values)), (1, 100))
        self.assertLess(len(values), 2 * 2000)
        self.assertEqual(self.texts("figcaption"), ["hero health 50 → 53.001"])

    def test_a_death_within_an_update_is_listed(self):
        doom = rule("dispatch(self, 'damaged', {amount: 100})", every=1)
        self.open(content={"components": {"Doom": doom}, "steps": [spawn(Doom={}, DestroyOnDeath={}), {"update": 1}]})
        self.assertEqual(self.titles(), ["update → hero", "damaged → hero", "died → hero"])

    def test_a_line_is_drawn_only_while_its_value_exists(self):
        steps = [spawn(), {"attach": "Shield", "to": "hero"}, hit(30), {"destroy": "hero"}, spawn("other")]
        self.open(content={"steps": steps})
        self.assertEqual(self.texts("figcaption")[0], "hero health 100 → 100, shield (dashed) 100 → 70, destroyed")
        self.assertEqual(sorted(set(self.drawn(".health"))), [(0.2, 100), (0.8, 100)])
        self.assertEqual(sorted(set(self.drawn(".shield"))), [(0.4, 100), (0.6, 70), (0.6, 100), (0.8, 70)])

    def test_a_restore_draws_onwards_and_says_where_the_time_went(self):
        steps = [spawn(), {"update": 1}, {"save": "a"}, {"update": 2}, hit(30), {"update": 1}, {"restore": "a"}, {"update": 1}]
        self.open(content={"steps": steps})
        self.choose("Along", "time")
        self.assertIn("The restore at line 8 sets the time from 4 to 1 s", self.texts(".card")[0])
        self.assertEqual(self.drawn(".health")[1:], [(0, 100), (0.6, 100), (0.6, 70), (0.8, 70), (0.8, 100), (1, 100)])
        self.assertEqual(self.texts("text.end"), ["5 s played"])

    def test_times_and_values_are_not_rounded_to_others(self):
        self.open(content={"steps": [spawn(), {"update": 12345.25}, hit(0.00001)]})
        self.assertIn("at 12345.25 s", self.texts(".hits li")[0])
        self.assertEqual(self.texts("figcaption"), ["hero health 100 → 99.99999"])

    def test_a_rare_kill_is_marked_and_sorts_after_a_sure_one(self):
        fluke = rule([{"if": "chance(0.05)", "do": "event.amount = 100"}, "remove(self, 'Fluke')"], on="attack", priority=500)
        prefabs = {"lucky": fighter(100, 0, Fluke={}), "idle": fighter(100, 0), "steady": fighter(100, 10)}
        file = self.write("a.json", {"components": {"Fluke": fluke}, "prefabs": prefabs})
        options = [file, "--defenders", "idle", "--runs", "40"]
        kills = json.loads(run("rondel", "matrix", *options, "--json").stdout)["cells"][0]["kills"]
        self.open(*options)
        self.all(".heat thead button")[1].click()
        self.assertEqual(self.rows(".heat"), [["steady", "10"], ["lucky", f"~1 ({kills}/40)"], ["idle", "never"]])
        self.assertEqual(self.texts("td.heat0"), ["10"])
        self.assertIn("only n of the m runs", self.texts(".key")[0])

    def test_figures_and_marks_are_those_of_the_matrix_command(self):
        prefabs = {name: fighter(100, 10, Attack={"damage": 10, "cooldown": cooldown}) for name, cooldown in [("slow", 137.17), ("quick", 0.00347)]}
        prefabs["spiky"] = fighter(100, 10, SpikedArmor={"fraction": 1})
        file = self.write("a.json", {"prefabs": prefabs})
        printed = re.findall(r"\((\S+) s\)( †)?", run("rondel", "matrix", file).stdout)
        self.open(file)
        self.choose("To kill", "seconds")
        self.assertEqual(self.texts(".heat td"), ["".join(cell) for cell in printed])
        self.assertIn("1234.53 †", self.texts(".heat td"))
        self.all(".heat td button")[0].click()
        self.assertEqual(self.texts("#fight h3"), ["slow kills slow: 10 attacks, 1234.53 s"])

    def test_the_prefabs_of_several_scenarios_meet_in_one_matrix(self):
        self.write("units.json", {"prefabs": {"orc": fighter(30, 10)}})
        first = self.write("a.json", {"include": ["units.json"], "steps": []})
        second = self.write("b.json", {"include": ["units.json"], "prefabs": {"imp": fighter(10, 5)}, "steps": []})
        for paths in ([first, second], [self.folder / "units.json", second]):
            self.open(*paths)
            self.assertEqual(self.rows(".heat"), [["orc", "3", "1"], ["imp", "6", "2"]])
        self.open(self.folder)
        self.assertEqual(self.rows(".heat"), [["orc", "3"]])

    def test_scenarios_whose_prefabs_clash_get_a_matrix_each(self):
        files = [self.write(f"{health}.json", {"prefabs": {"orc": fighter(health, 10)}, "steps": []}) for health in (30, 50)]
        self.open(*files, "--attackers", "orc")
        self.assertEqual(self.rows(".heat"), [["orc", "3"]])
        self.choose("Prefabs of", str(files[1]))
        self.assertEqual(self.rows(".heat"), [["orc", "5"]])

    def test_a_chosen_cell_and_its_explanation_are_both_in_sight(self):
        self.open(content={"prefabs": {f"unit{index}": fighter(index + 1, 50) for index in range(30)}})
        for width in (375, 900):
            self.resize(width)
            self.browser.refresh()
            cell = self.all(".heat tbody tr:nth-child(9) td button")[1]
            cell.click()
            self.assertEqual([self.in_sight(node) for node in (cell, *self.all("#fight h3"), self.all("#fight .amount")[1])], [True] * 3)

    def test_a_failure_is_linked_and_leads_to_the_hit_behind_it(self):
        steps = [spawn(), spawn("orc"), hit(0, "orc", times=250), hit(30), hit(5, "orc"), {"expect": {"hero.Life.health": 100}}]
        first = self.write("a.json", {"steps": [spawn(), {"expect": {"hero": False}}]})
        self.resize(375)
        self.open(first, self.write("b.json", {"steps": steps}), status=1)
        self.all("header a")[1].click()
        self.assertTrue(self.in_sight(self.all("#scenario-2 p.bad")[0]))
        self.assertIn("It was last changed, from 100, by Life, in the step at line 5", self.texts("#scenario-2 pre")[0])
        self.all("#scenario-2 li button")[0].click()
        self.all("#scenario-2 .problem button")[0].click()
        self.assertIn("line 5, at 0 s · amount 30", self.browser.switch_to.active_element.text)
        self.assertEqual(self.rows("#scenario-2 .waterfall")[0][:4], ["damaged → hero", "", "", "30"])
        self.assertTrue(self.in_sight(self.all("#scenario-2 .waterfall .amount")[0]))

    def test_an_error_leads_to_the_hit_that_threw_though_the_matrix_runs_into_it_too(self):
        prefabs = {"orc": fighter(100, 7, Faulty={})}
        steps = [{"spawn": "orc", "as": "hero"}, hit(1), hit(7)]
        self.open(content={"components": {"Faulty": rule("event.amount = 1 / (7 - event.amount)")}, "prefabs": prefabs, "steps": steps}, status=2)
        self.assertIn('in run 1 of "orc" against "orc"', self.texts("#matrix .bad")[0])
        self.assertEqual(self.texts(".problem button"), ["Show Faulty in damaged → hero"])
        self.assertEqual(self.amounts()[0], ["damaged → hero", "", "7"])

    def test_figures_and_long_names_are_whole_at_any_width(self):
        names = [f"veteran_of_the_northern_marches_with_a_tower_shield_{rank}" for rank in (1, 2)]
        long = "BlessingOfTheAncientMountainKingsAndTheirHeirs"
        prefabs = {name: fighter(1e6, 123456.789, SpikedArmor={}, **{long: {}}) for name in names}
        steps = [*({"spawn": name, "as": name} for name in names), {"dispatch": "attack", "to": names[0], "data": {"target": names[1]}}]
        self.open(content={"components": {long: rule("event.amount /= 7")}, "prefabs": prefabs, "steps": steps})
        self.all(".heat td button")[0].click()
        for width in (375, 660, 900, 1400):
            self.resize(width, 1000)
            self.assertEqual(self.cut_off(".waterfall td, .waterfall th, figcaption"), [], width)
            self.browser.execute_script("document.querySelector('.scroll').scrollLeft = innerWidth")
            self.assertEqual(self.cut_off("#row-1 span, #col-1 span"), [], width)
            self.assertTrue(self.all(".waterfall tbody .number.quiet")[1].is_displayed(), width)

    def test_filters_take_what_the_command_line_takes(self):
        file = self.write("a.json", {"prefabs": {name: fighter(1, 1) for name in ("orc", "orc_chief", "half_orc", "imp", "imp, red")}})
        self.open(file)

        def found(text):
            self.all("input")[0].send_keys(Keys.CONTROL + "a" + Keys.NULL + text)
            return [row[0] for row in self.rows(".heat")]

        for text in ("orc", "orc*", "imp,orc", "half*, orc ,orc*", "imp, red", "*"):
            cells = json.loads(run("rondel", "matrix", file, "--attackers", text, "--defenders", "orc", "--json").stdout)["cells"]
            self.assertEqual(found(text), [cell["attacker"] for cell in cells], text)
        self.assertEqual(found("CHI,elf"), ["orc_chief"])
        self.assertIn("No attackers match “elf”.", self.texts("[role=status]"))

    def search(self, label, text):
        self.browser.find_element("xpath", f"//label[starts-with(., '{label}')]/input").send_keys(Keys.CONTROL + "a" + Keys.NULL + Keys.DELETE + text)

    def titles(self):
        return self.texts(".hits li .title")

    def marked(self):
        return self.rows(".waterfall")[[row.get_dom_attribute("aria-current") for row in self.all(".waterfall tbody tr")].index("true")]

    def test_a_failure_in_a_pokemon_fight_leads_to_the_handler_and_on_to_the_formula(self):
        folder = shutil.copytree(ROOT / "prefabs/rulesets/pokemon_doubles", self.folder / "pokemon")
        moves = (folder / "moves.json").read_text()
        (folder / "moves.json").write_text(re.sub(r'("surf": \{.*?"power": )\d+', r"\g<1>70", moves))
        self.open(folder / "fights/focus-sash.json", status=1)
        self.all(".problem button")[0].click()
        self.assertEqual(self.marked()[0], "Life")
        self.assertIn("health 193 -> 22", self.marked()[5])
        self.assertTrue(self.in_sight(self.all("[aria-current] th")[0]))
        self.assertIn("useMove → blue2 (pokemon:kingdra) uses surf", " ".join(self.texts(".hits li")))
        self.all(".sender button")[-1].click()
        [link for link in self.all(".waterfall button") if link.text.endswith("measured → red1")][0].click()
        self.assertTrue([line for line in self.texts(".why li") if line.endswith("= 171")])

    def test_the_goblins_are_a_tree_that_folds_and_can_be_searched(self):
        scenario = json.loads((ROOT / "prefabs/rulesets/srd5_encounter/goblins.json").read_text())
        scenario["include"] = [str(ROOT / "prefabs/rulesets/srd5_encounter/rules.json")]
        self.open(content={**scenario, "steps": [*scenario["steps"], {"check": "rogue.Life.health >= 0 && fighter.Life.health == 99"}]}, status=1)
        self.assertLess(self.all("#scenario-1")[0].rect["height"], 3000)
        self.all(".problem button")[0].click()
        self.assertEqual(self.amounts()[0], ["damaged → fighter", "", "4"])
        self.assertIn("amount = max(0, 2 + 0 + 2) = 4", self.texts(".sender li"))
        # The number that it started from leads on to the healing before.
        self.all("[aria-current] button")[0].click()
        self.assertEqual(self.amounts()[0][0], "healed → fighter")

        self.browser.refresh()
        before = len(self.titles())
        self.all(".hits [aria-expanded=false]")[0].send_keys(Keys.ARROW_RIGHT)
        self.assertGreater(len(self.titles()), before)
        self.keys(Keys.ARROW_LEFT)
        self.assertEqual(len(self.titles()), before)
        self.search("Search", "secondwind")
        self.assertEqual(set(self.titles()), {"srdRound → world", "srdBonusAction → fighter"})
        self.search("Search", "damaged")
        self.search("Of unit", "fighter")
        self.browser.refresh()
        self.assertEqual({title for title in self.titles() if title.startswith("damaged")}, {"damaged → fighter"})
        self.search("Search", "no such thing")
        self.assertIn("No event fits.", self.texts("[role=status]"))

    def test_a_point_of_a_chart_and_a_last_value_lead_to_what_set_them(self):
        steps = [spawn(), hit(10), {"set": {"hero.Life.health": 50}}, hit(20), spawn("other")]
        self.open(content={"steps": steps})
        for share, wanted in ((0.4, "health 100 -> 90"), (0.6, "hero.Life.health 90 -> 50")):
            picture = self.all("figure svg")[0]
            offset = ((46 + 304 * share) / 360 - 0.5) * picture.rect["width"]
            ActionChains(self.browser).move_to_element_with_offset(picture, int(offset), 0).click().perform()
            self.assertIn(wanted, self.rows(".waterfall")[-1][5])
        self.all("figcaption button")[0].send_keys(Keys.ENTER)
        self.assertIn("health 50 -> 30", self.marked()[5])

    def test_a_failed_expectation_leads_to_the_last_hit_of_its_step(self):
        hits = [f"dispatch({name}, 'damaged', {{amount: {amount}}})" for name, amount in (("hero", 1), ("hero", 2), ("orc", 3))]
        for step in ({"expect": {"hero.Life.health": 1}}, {"check": "hero.Life.health == 1"}):
            self.open(content={"steps": [spawn(), spawn("orc"), {"do": hits}, hit(4, "orc"), step]}, status=1)
            self.assertEqual(self.amounts()[0], ["damaged → hero", "", "2"])

    def test_files_that_clash_or_do_not_load_leave_a_page_of_the_rest(self):
        self.open(ROOT / "docs/examples/tutorial", status=2)
        self.assertEqual(self.all("#error"), [])
        self.assertIn("each has its own matrix", self.texts("#matrix")[0])
        self.assertIn("Rage", " ".join(self.texts("#scenarios pre") + self.texts("#failing a")).title())

    def test_a_filter_finds_prefixed_names_outlasts_a_reload_and_takes_a_hidden_cells_waterfall_away(self):
        self.open(ROOT / "prefabs/rulesets/starcraft2")
        self.all(".heat td button")[0].click()
        self.assertTrue(self.all("#fight .waterfall"))
        self.search("Find attackers", "zergl*")
        self.assertEqual(self.all("#fight .waterfall"), [])
        self.browser.refresh()
        self.assertEqual([row[0] for row in self.rows(".heat")], ["sc2:zergling"])

    def test_a_focused_cell_comes_wholly_into_sight(self):
        self.open(content={"prefabs": {f"unit{index}": fighter(index + 1, 50) for index in range(30)}})
        self.resize(375)
        self.all(".heat td button")[0].send_keys(Keys.ARROW_RIGHT)
        for _ in range(8):
            self.keys(Keys.ARROW_RIGHT)
            cell, frame = self.browser.execute_script("return [document.activeElement, document.querySelector('.scroll')].map(node => node.getBoundingClientRect().right)")
            self.assertLessEqual(cell, frame)

    def test_the_page_follows_the_files_as_they_are_saved(self):
        self.may_fetch = True
        file = self.write("a.json", {"steps": [spawn(), hit(10)]})
        self.start("rondel", "report", file, "--serve")("Watching")
        self.browser.get(re.search(r"http://\S+", (self.folder / "log").read_text())[0])
        self.assertEqual(self.texts("figcaption"), ["hero health 100 → 90"])
        file.write_text("{")
        self.until(lambda: "cut off" in "".join(self.texts("#error")))
        self.write("a.json", {"steps": [spawn(), hit(25)]})
        self.until(lambda: self.texts("figcaption") == ["hero health 100 → 75"])
