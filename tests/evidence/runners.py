"""Runs real test runners on tiny projects, and keeps what they print in `outputs/`.

    python -m tests.evidence.runners [RUNNER...]

Each runner must be on the PATH. Maven runs offline, on Debian's libsurefire-java, junit4 and plugins.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

OUTPUTS = Path(__file__).with_name("outputs")
POM = """<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId>
<version>1</version><properties><maven.compiler.release>11</maven.compiler.release></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version>
</dependency></dependencies><build><plugins>
<plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.0</version></plugin>
<plugin><artifactId>maven-compiler-plugin</artifactId><version>3.10.1</version></plugin>
<plugin><artifactId>maven-surefire-plugin</artifactId><version>2.22.3</version></plugin>
</plugins></build></project>"""
SETTINGS = "<settings><offline>true</offline><localRepository>.repository</localRepository></settings>"
SCRIPT_TEST = "test('NAME', () => { if (1 !== VALUE) throw new Error('off') })\n"

# The command, the other files, the test file, its text around the tests, and one test.
RUNNERS = {
    "pytest": ("pytest", {}, "test_cart.py", "TESTS", "def test_NAME():\n    assert 1 == VALUE\n"),
    "unittest": (
        "python -m unittest",
        {},
        "test_cart.py",
        "import unittest\nclass Cart(unittest.TestCase):\n    pass\nTESTS",
        "    def test_NAME(self):\n        self.assertEqual(1, VALUE)\n",
    ),
    "jest": ("jest --passWithNoTests", {"package.json": "{}"}, "cart.test.js", "TESTS", SCRIPT_TEST),
    "vitest": ("vitest run --globals --passWithNoTests", {}, "cart.test.js", "TESTS", SCRIPT_TEST),
    "mocha": ("mocha --ui tdd", {"test/empty.js": ""}, "test/cart.js", "TESTS", SCRIPT_TEST),
    "node": ("node --test", {}, "cart.test.js", "const test = require('node:test')\nTESTS", SCRIPT_TEST),
    "cargo": (
        "cargo test",
        {"Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n', "src/lib.rs": ""},
        "tests/cart.rs",
        "TESTS",
        "#[test]\nfn NAME() { assert_eq!(1, VALUE); }\n",
    ),
    "go": (
        "go test ./...",
        {"go.mod": "module shop\n", "cart.go": "package shop\n"},
        "cart_test.go",
        'package shop\nimport "testing"\nTESTS',
        "func Test_NAME(t *testing.T) { if len(`a`) != VALUE { t.Fail() } }\n",
    ),
    "maven": (
        "mvn -s settings.xml test",
        {"pom.xml": POM, "settings.xml": SETTINGS},
        "src/test/java/CartTest.java",
        "public class CartTest {\nTESTS}",
        "@org.junit.Test public void NAME() { org.junit.Assert.assertEquals(1, VALUE); }\n",
    ),
}
ENDINGS = {"pass": (1, 1, 1), "fail": (1, 2, 1), "empty": ()}


def capture(runner, values):
    command, files, name, frame, test = RUNNERS[runner]
    tests = (
        test.replace("NAME", f"case{at}").replace("VALUE", str(value)) for at, value in enumerate(values)
    )
    written = {**files, name: frame.replace("TESTS", "".join(tests))} if values else files
    with tempfile.TemporaryDirectory() as folder:
        for path, text in written.items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_text(text)
        if runner == "maven":
            subprocess.run(["cp", "-RL", "/usr/share/maven-repo", f"{folder}/.repository"], check=False)
        env = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        done = subprocess.run(
            command.split(),
            cwd=folder,
            env=env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
    output = done.stdout.decode().replace(folder, "/shop")
    output = re.sub(r"[\w./-]*/(node_modules|site-packages)/", r"\1/", output)
    output = re.sub(r"https?://\S+", "URL", output)
    return {"command": command, "exit": done.returncode, "output": output}


if __name__ == "__main__":
    OUTPUTS.mkdir(exist_ok=True)
    for runner in sys.argv[1:] or RUNNERS:
        runs = {ending: capture(runner, values) for ending, values in ENDINGS.items()}
        (OUTPUTS / f"{runner}.json").write_text(f"{json.dumps(runs, indent=2, ensure_ascii=False)}\n")
