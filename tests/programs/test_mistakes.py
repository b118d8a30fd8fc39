"""A newcomer's usual mistakes in C++ must not compile, and the first error must say what to write."""

import os
import subprocess
import unittest

from programs import ROOT, compile_headers_after


def component(members, declaration):
    return f"""struct A {{ {members}; static void describe(Spec<A>& spec) {{ spec.name("A"); spec.{declaration}; }} }};
               void use(Registry& registry) {{ registry.add<A>(); }}"""


def call(statement):
    return f"struct Plain {{}}; void use(World& world, Entity unit) {{ {statement}; }}"


MISTAKES = (
    (component("void hit(Damage) {}", "on<&A::hit>(events::damaged)"), "takes its payload by reference"),
    (component("void hit() {}", "on<&A::hit>(events::damaged)"), "A handler is"),
    (component("void hit(Healing&) {}", "on<&A::hit>(events::damaged)"), "another payload"),
    (component("Entity other", 'field("other", &A::other)'), "A field is"),
    (component("void all(World&, double) {}", "pass<&A::all>()"), "A pass is"),
    (component("double send(double); void hit(Regeneration&)", "batch<&A::send, &A::hit>(events::regeneration)"), "returns the keyword's payload"),
    (component("Regeneration send(); void hit(Regeneration&)", "batch<&A::send, &A::hit>(events::regeneration)"), "send(double dt)"),
    (component("void born() {}", "onAttach<&A::born>()"), "A hook is"),
    (call("unit.attachComponent(Plain{})"), "needs `static void describe"),
    (call("world.spawn(Plain{})"), "needs `static void describe"),
    (call('world.spawn("orc")'), "world.prefab("),
    (call("unit.dispatchEvent(events::damaged, Healing{})"), "not this keyword's payload"),
    (call('Plain plain; unit.dispatchEvent(Keyword<Plain>("word"), plain)'), "needs `static void describe"),
    (call("world.each<Life, Armor>([](Life&) {})"), "The body of each"),
    (call("unit.attachEvent(events::damaged, [](Healing&) {})"), "A listener takes"),
)


class Mistakes(unittest.TestCase):
    def test_the_first_error_says_what_to_write(self):
        includes = [f"-I{ROOT}/{folder}/include" for folder in ("core", "components")]
        for code, words in MISTAKES:
            with self.subTest(code):
                source = f"#include <rondel/components/armor.hpp>\n#include <rondel/components/life.hpp>\nusing namespace rondel;\n{code}"
                command = [os.environ["CXX"], "-std=c++20", "-fsyntax-only", *includes, "-xc++", "-"]
                said = subprocess.run(command, input=source, capture_output=True, text=True).stderr
                self.assertIn(words, next((line for line in said.splitlines() if "error" in line), ""))

    def test_it_is_no_mistake_to_include_qt_first(self):
        compile_headers_after("#define slots\n#define signals public\n#define emit\n#define foreach for\n#define forever for (;;)", os.environ["CXX"])
