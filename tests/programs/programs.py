"""What the tests that start the built programs share. CTest gives their folder in RONDEL_BIN."""

import os
import re
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ["RONDEL_BIN"])
HEADLESS = {**os.environ, "SDL_VIDEODRIVER": "dummy"}


def run(program, *arguments, status=0, **options):
    result = subprocess.run([BIN / program, *arguments], capture_output=True, text=True, env=HEADLESS, **options)
    assert result.returncode == status, result.stdout + result.stderr
    return result


def peak_bytes(*arguments):
    """The most heap that `rondel` takes, as glibc counts it. The resident size varies by a megabyte with the page cache."""
    result = subprocess.run([BIN / "rondel", *arguments], capture_output=True, text=True, check=True, env={**os.environ, "LD_PRELOAD": "libmemusage.so"})
    assert result.stderr.lstrip().startswith("\x1b[01;32mMemory usage summary"), result.stderr
    return int(re.search(r"heap peak: (\d+)", result.stderr)[1])


def compile_headers_after(prelude, compiler, *options):
    """Throws unless all public headers compile after those lines."""
    roots = [ROOT / folder / "include" for folder in ("core", "components", "prefabs", "tools", "tools/inspector", "tools/bindings/c")]
    headers = [file for root in roots for file in sorted((root / "rondel").glob("*.h*")) if "catch" not in file.name]
    source = prelude + "".join(f'\n#include "{header}"' for header in headers)
    command = [compiler, "-std=c++20", "-fsyntax-only", *options, *(f"-I{root}" for root in roots), "-xc++", "-"]
    result = subprocess.run(command, input=source, capture_output=True, text=True)
    assert result.returncode == 0 and len(headers) > 5, result.stderr


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def start(self, program, *arguments):
        """Starts a program, and returns a function that waits until it has said something."""
        log = self.folder / "log"
        with log.open("w") as out:
            process = subprocess.Popen([BIN / program, *arguments], stdout=out, stderr=out, env=HEADLESS)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)

        def wait_for(words, meanwhile=lambda: None):
            deadline = time.monotonic() + 60
            while words not in log.read_text():
                self.assertIsNone(process.poll(), log.read_text())
                self.assertLess(time.monotonic(), deadline, log.read_text())
                meanwhile()
                time.sleep(0.1)

        return wait_for
