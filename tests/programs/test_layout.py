"""Includes point one way inside each library too, and no two libraries give one name to different types."""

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


def types_defined(file):
    """The full names of those that other files could see."""
    namespaces = []
    for line in file.read_text().splitlines():
        if opened := re.match(r"namespace ?([\w:]*) \{$", line):
            namespaces.append(opened[1])
        elif line.startswith("}  // namespace"):
            namespaces.pop()
        elif (defined := re.match(r"(?:struct|class|enum class) (\w+)( final)?( :[^:].*| )\{", line)) and all(namespaces):
            yield "::".join([*namespaces, defined[1]])


class Layout(unittest.TestCase):
    def test_no_folders_include_each_other(self):
        for library in ("core", "prefabs", "tools"):
            with self.subTest(library):
                graph = folders_included(library)
                self.assertTrue(any(graph.values()))
                graphlib.TopologicalSorter(graph).prepare()

    def test_no_thread_local_has_a_destructor(self):
        """MinGW would run it on freed memory. Such a variable comes from `perThread`."""
        files = [file for folder in ("core", "components", "prefabs", "tools") for file in (ROOT / folder).rglob("*.?pp")]
        types = {kind for file in files for kind in re.findall(r"^ *thread_local (.*?) \w+[ {;]*(?:=|[{;])", file.read_text(), re.M)}
        self.assertEqual({kind for kind in types if not kind.endswith("*")},
                         {"T", "std::array<const Name*, 256>", "std::array<std::uint32_t, 1024>"})

    def test_no_two_types_share_a_name(self):
        """A linker would silently give both the same destructor."""
        folders = ("core", "components", "prefabs", "tools/include", "tools/src", "tools/inspector")
        names = [name for folder in folders for file in (ROOT / folder).rglob("*.?pp") for name in types_defined(file)]
        self.assertGreater(len(names), 100)
        self.assertEqual({name for name in names if names.count(name) > 1}, set())
