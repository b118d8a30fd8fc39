"""What `find_package(rondel)` finds, and what it refuses."""

import subprocess

from programs import BIN, ROOT, InFolder

NO_UTF8PROC = ("-DCMAKE_FIND_ROOT_PATH=/nowhere", "-DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY")


class FindPackage(InFolder):
    def cmake(self, *arguments, status=0):
        result = subprocess.run(["cmake", *arguments], capture_output=True, text=True, cwd=self.folder)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return " ".join((result.stdout + result.stderr).split())

    def find(self, how, *options, then="", status=0):
        """Configures a game in C, and returns what CMake said."""
        lines = ["cmake_minimum_required(VERSION 3.25)", "project(game C)", f"find_package(rondel CONFIG {how})", 'message("found: ${rondel_FOUND}")', then]
        (self.folder / "CMakeLists.txt").write_text("\n".join(lines))
        return self.cmake("--fresh", "-S.", "-Bgame", "-GNinja", f"-DCMAKE_PREFIX_PATH={self.folder}/prefix", *options, status=status)

    def test_only_its_own_components_are_found(self):
        self.cmake("--install", BIN.parent, "--prefix", "prefix")
        self.assertIn("found: 1", self.find("REQUIRED COMPONENTS core components prefabs tools rondel c c_static program inspector"))
        self.assertIn('no component "nonsense"', self.find("REQUIRED COMPONENTS core nonsense", status=1))
        self.assertIn("found: 0", self.find("QUIET COMPONENTS nonsense"))
        said = self.find("REQUIRED OPTIONAL_COMPONENTS c nonsense", then='message("<${rondel_c_FOUND}> <${rondel_nonsense_FOUND}>")')
        self.assertIn("found: 1 <TRUE> <>", said)

    def test_without_utf8proc_only_required_ends_the_configuration(self):
        self.cmake("--install", BIN.parent, "--prefix", "prefix")
        said = self.find("QUIET", *NO_UTF8PROC)
        self.assertEqual(("found: 0" in said, "utf8proc" in said), (True, False))
        self.assertIn("libutf8proc-dev", self.find("", *NO_UTF8PROC))
        self.assertIn("libutf8proc-dev", self.find("REQUIRED", *NO_UTF8PROC, status=1))
        self.assertIn("found: 1", self.find("REQUIRED COMPONENTS c", *NO_UTF8PROC))

    def test_a_static_c_library_brings_what_it_links_to(self):
        # It is static for Emscripten alone. Nothing is compiled here, so empty files stand in for what would be.
        self.cmake("-S", ROOT, "-Bstatic", "-GNinja", "-DEMSCRIPTEN=ON", "-DBUILD_TESTING=OFF", "-DCMAKE_SKIP_RPATH=ON")
        libraries = [f"{name}/librondel_{name}.a" for name in ("core", "components", "prefabs", "tools")]
        (self.folder / "static/bin").mkdir(exist_ok=True)
        for file in (*libraries, "tools/bindings/c/librondel_c.a", "tools/bindings/c/librondel_c_static.a", "bin/rondel"):
            (self.folder / "static" / file).touch()
        self.cmake("--install", "static", "--prefix", "prefix")
        self.cmake("-S", ROOT / "docs/examples/first_fight", "-Bgame", "-GNinja", f"-DCMAKE_PREFIX_PATH={self.folder}/prefix")
        self.assertRegex((self.folder / "game/build.ninja").read_text(), r"LINK_LIBRARIES = .*librondel_c\.a.*librondel_core\.a.*utf8proc")
