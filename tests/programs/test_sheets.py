"""Spreadsheets as libraries and as tables."""

import csv
import io
import json
import re

from programs import ROOT, InFolder, run

SAVED = ROOT / "tests/sheets"
PLAIN = "name,Life.max,Armor.reduction,Resistance.factors.ice,DestroyOnDeath\nMärz,1250,1.5,0.25,yes\nwolf,8,,,no\n"


def keys_of(file):
    if file.suffix == ".rules":
        return {}
    return json.loads(re.sub(r"^\s*//.*", "", file.read_text(), flags=re.M))


class Sheets(InFolder):
    def put(self, name, text):
        (self.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    def export(self, *names, status=0):
        return run("rondel", "export", *names, "--strict", cwd=self.folder, status=status)

    def values(self, text):
        return list(csv.DictReader(io.StringIO(self.export(self.put("a.csv", text)).stdout.removeprefix("\ufeff"))))

    def with_table(self, sheet, check, status=0, **options):
        scenario = {"tables": {"t": {"$sheet": self.put("t.csv", sheet), **options}}, "steps": [{"check": check}]}
        return run("rondel", "run", self.put("a.json", json.dumps(scenario)), cwd=self.folder, status=status).stderr

    def test_each_refusal_of_a_table_names_the_option_that_mends_it(self):
        for text, check, options in (
            ("kind,name,hp\npet,ant,1\npet,bee,2\n", "t.bee.hp == 2", {"key": "name"}),
            ("name,level,hp\nant,1,5\nant,2,9\n", "t.ant[2].hp == 9", {"key": ["name", "level"]}),
            ("name,hp\nunit,points\nant,1\nbee,2\ncat,3\n", "count(t) == 3", {"skip": 1}),
            ("name,code\nant,1\nbee,2\ncat,3b\n", "t.ant.code == '1'", {"text": "code"}),
            ("name,hp\nant,1\nbee,2\ncat,-\n", "!('hp' in t.cat)", {"empty": "-"}),
        ):
            with self.subTest(options):
                self.assertIn(f'"{next(iter(options))}"', self.with_table(text, "true", status=2))
                self.assertEqual(self.with_table(text, check, **options), "")
        self.assertIn('did you mean "name"', self.with_table("name,hp\nant,1\n", "true", status=2, key="nmae"))
        self.assertIn("5|10|15", self.with_table("name,hp\nant,1\nbee,2\ncat,5/10/15\n", "true", status=2))

    def test_ordinary_forms_read_alike(self):
        german = "Name;LIFE.MAX;Armor.Reduction;Resistance.Factors.Ice;destroyondeath\r\nMärz;1.250,00;1,5;25\u00a0%;WAHR\r\nwolf;8;;;FALSCH\r\n"
        wanted = self.values(PLAIN)
        self.assertEqual((wanted[0]["Life.max"], wanted[0]["DestroyOnDeath"], wanted[1]["DestroyOnDeath"]), ("1250", "yes", ""))
        for form in (
            "\ufeff" + PLAIN.replace("\n", "\r\n"),
            PLAIN.replace("\n", "\r").rstrip(),
            PLAIN.replace(",", "\t").encode("utf-16"),
            PLAIN.replace(",", " , "),
            PLAIN.replace(",", ";"),
            PLAIN.replace("1250", '"1,250"').replace("0.25", "25%"),
            PLAIN.replace("1250", "1.25E+03").replace("1.5", '"1,5"'),
            PLAIN.replace("wolf,8,,,no", "# beasts\n\n" + PLAIN.split("\n")[0] + "\nwolf,8"),
            "".join(f",{line},,\n" for line in ["Army; spring, 2,,,,", "", *PLAIN.splitlines()]),
            "".join('"' + line.replace(",", '","') + '"\n' for line in PLAIN.splitlines()),
            PLAIN.replace("Death\n", "Death,# why\n").replace("yes", 'yes,"two\nlines; ""quoted"""'),
            "sep=;\n" + german,
            german.encode("cp1252"),
            german.replace("1.250,00", "1\u202f250"),
            german.replace("1.250,00", "1.250"),
        ):
            with self.subTest(form):
                self.assertEqual(self.values(form), wanted)

    def test_libreoffice_reads_alike_in_english_and_german(self):
        files = sorted(SAVED.glob("libreoffice_*"))
        self.assertEqual(len(files), 6)
        wanted = self.export(SAVED / "units.json").stdout
        for file in files:
            with self.subTest(file):
                self.assertEqual(self.export(file).stdout, wanted)

    def test_an_error_names_the_file_the_row_and_the_column(self):
        for text, words in (
            ("name;Life.max\n\na;1,250", ["a.csv:3:3", "row 3, column B (Life.max)", "ambiguous", "1250", "1.25"]),
            ("name;Life.max\na;1.250", ["ambiguous"]),
            ('name,Life.max\na,"1,250"', ["ambiguous"]),
            ('name,Life.max,Armor.reduction\na,"1,250",1.5\nb,1,"1,5"', ["ambiguous"]),
            ('name,doc,Life.max\na,"x\ny",1\nb,,-1', ["a.csv:4:", "row 3, column C (Life.max)", "at least 0"]),
            ("name,Life.max\na,1,5", ["row 2, column C", "more cells than the header"]),
            ("name,Life.max\na,01.05.26", ["row 2, column B", "no number"]),
            ("name,Life.max\na,#DIV/0!", ["row 2, column B", "formula's error"]),
            ("name,Life.max\n,5", ["row 2, column A (name)", "needs a name"]),
            ("name,Life.max\na,1\na,2", ["row 3", "already defined"]),
            ("name,Lif.max\na,1", ["row 1, column B", 'did you mean "Life"']),
            ("name,extend\na,", ['did you mean "extends"']),
            ("name,Life.max,life.max\n", ["column C", "same title"]),
            ("name,Life,Life.max\na,no,5", ["column C", "turned off"]),
            ("name,Life\na,maybe", ["yes or no"]),
            ('name,doc\na,"open\nb,c', ["row 2, column B", "never closed"]),
            ("unit,Life.max\na,1", ['"name" column']),
            ("", ['"name" column']),
            ("PK\3\4", ["workbook"]),
        ):
            with self.subTest(text):
                said = self.export(self.put("a.csv", text), status=2).stderr
                self.assertEqual([word for word in words if word not in said], [], said)

    def table(self, text, status=0):
        self.put("t.csv", text)
        return run("rondel", "check", self.put("t.json", '{"tables": {"t": "t.csv"}}'), cwd=self.folder, status=status).stderr

    def test_a_formulas_error_is_no_name_title_or_text(self):
        errors = "#REF! #N/A #NAME? #VALUE! #NUM! #NULL! #SPILL! #ERROR! #BEZUG! #NV #¡REF! #¿NOMBRE? #ЗНАЧ! #Н/Д Err:502".split()
        for error in errors:
            for text, place in (("name,doc\n{},a", "2, column A"), ("name,doc\n{}", "2, column A"), ("name,{}\na,5", "1, column B"), ("name,doc\na,{}", "2, column B")):
                with self.subTest(text.format(error)):
                    said = self.export(self.put("a.csv", text.format(error)), status=2).stderr
                    self.assertRegex(said, f"row {place}.*{re.escape(error)}. is a formula's error")
        for text in ("k,a,b\n#N/A,1,2", "k,a,b\nx,1,2\n#N/A", "k,a,#N/A\nx,1,2", "k,a\nx,fire\ny,#N/A", "k,a\nx,#N/A"):
            with self.subTest(text):
                self.assertIn("formula's error", self.table(text, status=2))

    def test_text_and_notes_may_look_like_a_formulas_error(self):
        rows = self.values("name,doc,#why?,# TODO!\na,#FF0000,#N/A\nb,'#N/A\nc,#1!\n#beasts!")
        self.assertEqual([row["doc"] for row in rows], ["#FF0000", "'#N/A", "#1!"])

    def test_rows_with_another_delimiter_than_the_header_are_refused(self):
        for rows in ("orc;5;1\nelf;6;2", "orc;5", "orc;1,5;2,5", "orc;1,5", "orc; 5; 1", "orc;5,,", '"orc";"5";"1"', "orc\t5\t1", "elf,6,2\norc;5;1"):
            with self.subTest(rows):
                self.assertRegex(self.export(self.put("a.csv", "name,Life.max,Armor.reduction\n" + rows), status=2).stderr, "(semicolons|tabs) between its cells")
                self.assertIn("between its cells", self.table("key,a,b\n" + rows, status=2))
        for header in ("name;Life.max;Armor.reduction", "name\tLife.max\tArmor.reduction"):
            self.assertIn("commas between its cells", self.export(self.put("a.csv", header + "\norc,5,1\nelf,6,2"), status=2).stderr)
            self.assertIn("between its cells", self.table(header + "\norc,5,1\nelf,6,2", status=2))
        self.assertIn("this header has commas", self.table("key,a,b;;\norc;5;1\nelf;6;2", status=2))

    def test_a_cell_may_hold_another_delimiter(self):
        for text, name in (("name;Life.max\nSword, long;5", "Sword, long"), ("name;Life.max\nSword, long;", "Sword, long"), ('name,Life.max\n"a;b"\n# c;d', "a;b"), ("doc,name\nStrong; slow,orc", "orc")):
            self.assertEqual([row["name"] for row in self.values(text)], [name])
        for text in ("Moves, v2\nkey;a\nx;1", "Moves, v2, final;;\nkey;a;b\nx;1;2", "key;a\n1,5;3\n2,5;4"):
            self.assertEqual(self.table(text), "")

    def test_the_rest_of_a_sheet_settles_an_ambiguous_number_and_says_so(self):
        result = self.export(self.put("a.csv", "name;Life.max;Armor.reduction\na;1,125;0,5"))
        self.assertIn("1.125", result.stdout)
        self.assertRegex(result.stderr, 'note: row 2.*decimal commas, as in "0,5"')

    def test_rows_extend_patch_and_edit(self):
        self.put("base.json", '{"prefabs": {"orc": {"components": {"Life": {"max": 10}, "Armor": {}}}}}')
        self.put("more.tsv", 'name\tpatch\textends\tLife.max\tArmor\tShield\norc\tTRUE\t\t{"$add": 5}\t\t\nboss\t\torc|orc\t\tno\tno')
        self.assertEqual(self.export("base.json", "more.tsv").stdout, "name,Armor.reduction,Life.max\norc,0,15\nboss,,15\n")

    def test_a_table_has_numbers_flags_text_and_lists(self):
        self.put("moves.csv", "Moves, v2;;;;;\n\n;power;contact;type;tags;# why\nslam;1,5;TRUE;no;a|b;x\nbeam;50 %;FALSE;7;c;\nrest;;;ice;;\n")
        checks = ["moves.slam.power == 1.5 && moves.beam.power == 0.5 && moves.slam.contact", "moves.slam.type == 'no' && moves.beam.type == '7'", "moves.beam.tags[0] == 'c' && count(moves.slam.tags) == 2"]
        self.put("s.json", json.dumps({"tables": {"moves": "moves.csv"}, "steps": [{"check": check} for check in checks]}))
        run("rondel", "run", "s.json", cwd=self.folder)
        for text, words in (("k,a\nx,1\ny,2\nz,3O", "row 4, column B (a)"), ("k,a\nx,1\nx,2", "also the key of row 2")):
            self.put("moves.csv", text)
            said = run("rondel", "run", "s.json", cwd=self.folder, status=2).stderr
            self.assertIn(words, said)
            self.assertEqual(said.count("error:"), 1, said)

    def test_a_folder_gives_only_units_sheets_and_check_mentions_the_others(self):
        self.put("army.units.csv", PLAIN)
        self.put("budget.csv", "what,cost\n")
        self.put("chart.csv", "k,a\nx,1")
        self.put("rules.json", '{"tables": {"chart": "chart.csv"}}')
        result = run("rondel", "check", "--strict", ".", cwd=self.folder)
        self.assertIn("2 prefabs", result.stdout)
        self.assertRegex(result.stderr, r"\Anote: budget.csv is passed over[^\n]*\n\Z")

    def test_watch_sees_a_sheet_and_a_table_change(self):
        self.put("a.csv", "name,Life.max\norc,5")
        self.put("t.csv", "k,a\nx,1")
        self.put("s.json", json.dumps({"include": "a.csv", "tables": {"t": "t.csv"}, "steps": [{"spawn": "orc", "as": "o"}], "measures": {"sum": "o.Life.max + t.x.a"}}))
        wait_for = self.start("rondel", "run", self.folder / "s.json", "--watch")
        wait_for("sum is 6")
        self.put("a.csv", "name,Life.max\norc,50")
        wait_for("sum is 51")
        self.put("t.csv", "k,a\nx,20")
        wait_for("sum is 70")

    def test_a_csv_with_accents_has_the_mark_that_excel_needs(self):
        self.put("a.csv", "name,Life.max,Attack.damage\nMärz,5,1")
        sheet = self.export("a.csv").stdout
        self.assertTrue(sheet.startswith("\ufeffname,"), sheet)
        self.export("a.csv", "--csv", "-o", "b.csv")
        self.assertEqual(((self.folder / "b.csv").read_text(), self.export("b.csv").stdout), (sheet, sheet))
        printed = run("rondel", "matrix", "a.csv", "--csv", cwd=self.folder).stdout
        run("rondel", "matrix", "a.csv", "--csv", "-o", "m.csv", cwd=self.folder)
        self.assertEqual((printed[:9], (self.folder / "m.csv").read_text()), ("attacker,", "\ufeff" + printed))

    def test_no_output_replaces_a_sheet(self):
        self.put("a.csv", PLAIN)
        self.put("b.json", "{}")
        self.assertIn("would write over", self.export("b.json", "-o", "a.csv", status=2).stderr)

    def test_every_shipped_ruleset_survives_export_and_import(self):
        folders = [ROOT / "prefabs/units", *(folder for folder in (ROOT / "prefabs/rulesets").iterdir())]
        for folder in folders:
            with self.subTest(folder.name):
                sheet = self.export(folder).stdout
                names = [row["name"] for row in csv.DictReader(io.StringIO(sheet.removeprefix("\ufeff")))]
                files = self.libraries(folder)
                steps = [{"spawn": name, "as": f"n{number}"} for number, name in enumerate(names)]
                self.put("before.json", json.dumps({"include": [str(file) for file in files], "steps": steps}))
                # The same rules, with the sheet in place of every prefab.
                rest = [str(file) for file in files if file.suffix == ".rules"]
                for number, file in enumerate(files):
                    rest.append(self.put(f"{number}.json", json.dumps({key: value for key, value in keys_of(file).items() if key not in ("prefabs", "include")})))
                self.put("after.json", json.dumps({"include": [*rest, self.put("all.csv", sheet)], "steps": steps}))
                before, after = (json.loads(run("rondel", "run", name, "--json", cwd=self.folder).stdout) for name in ("before.json", "after.json"))
                self.assertEqual((after["entities"], after["hash"]), (before["entities"], before["hash"]))

    @staticmethod
    def libraries(folder):
        """A folder's library files and what they include, in load order."""
        files = []

        def add(file):
            keys = keys_of(file)
            included = keys.get("include", [])
            for name in [included] if isinstance(included, str) else included:
                add((file.parent / name).resolve())
            if file not in files:
                files.append(file)

        for file in sorted(folder.glob("*.json")):
            if "steps" not in keys_of(file):
                add(file)
        return files
