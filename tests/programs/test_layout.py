"""Includes point one way inside each library too."""

import graphlib
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def folders_included(library):
    """For each folder of a library's sources, the others that it includes."""
    sources = ROOT / library / "src"
    graph = {}
    for file in sources.glob("*/**/*.?pp"):
        own = file.parent.relative_to(sources).as_posix()
        included = re.findall(r'^#include "(.+)/[^/]+"', file.read_text(), re.MULTILINE)
        graph.setdefault(own, set()).update(set(included) - {own})
    return graph


class Layout(unittest.TestCase):
    def test_no_folders_include_each_other(self):
        for library in ("core", "prefabs", "tools"):
            with self.subTest(library):
                graph = folders_included(library)
                self.assertTrue(any(graph.values()))
                graphlib.TopologicalSorter(graph).prepare()
