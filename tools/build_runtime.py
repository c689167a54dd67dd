"""Builds the built-in rules: Pyodide from node_modules, the wheels in runtime/requirements.txt, and our own Python."""

import base64
import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

from knockdown.service.runtime import files_under, fingerprint, rules_files

Files = dict[str, bytes]

ROOT = Path(__file__).parent.parent
SOURCE = ROOT / "runtime"
PYODIDE = ROOT / "node_modules/pyodide"
CACHE = ROOT / "node_modules/.cache/knockdown"
DAY = 24 * 3600
# Many hosts do not know that .mjs is JavaScript.
FROM_PYODIDE = {
    "pyodide.js": "pyodide.mjs",
    "pyodide.asm.js": "pyodide.asm.mjs",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
}
# Parts of the standard library that neither Pyodide nor the rules import. Every encoding stays, for character files.
UNUSED = """
    __hello__ __phello__ _pydatetime _pyio _pyrepl antigravity argparse bdb cProfile cmd compileall configparser ctypes
    doctest email filecmp fileinput ftplib getopt getpass html http imaplib ipaddress mailbox mimetypes modulefinder
    multiprocessing netrc optparse pdb pickletools plistlib poplib profile pstats pty py_compile pyclbr pydoc sched
    shelve smtplib socketserver sqlite3 statistics symtable tabnanny tarfile this timeit tomllib trace tty unittest wave
    wsgiref xmlrpc zipapp zoneinfo
"""


def build() -> Path:
    """The folder, which is kept for as long as nothing that goes into it changes."""
    tools = {"build": Path(__file__).read_bytes(), "pyodide": (PYODIDE / "package.json").read_bytes()}
    tools |= {name: (SOURCE / name).read_bytes() for name in ("compile.mjs", "requirements.txt")}
    rules = rules_files()
    inputs = tools | rules | files_under(SOURCE) | {"license": (ROOT / "LICENSE").read_bytes()}
    libraries = _kept(f"libraries-{fingerprint(tools)}", _libraries)
    return _kept(f"runtime-{fingerprint(inputs)}", lambda: _runtime(files_under(libraries), rules))


def write(files: Files, folder: Path) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def _kept(name: str, make: Callable[[], Files]) -> Path:
    """It appears whole or not at all, so a build may be interrupted, or run beside another."""
    folder = CACHE / name
    if not folder.is_dir():
        files = make()
        CACHE.mkdir(parents=True, exist_ok=True)
        for old in CACHE.glob("runtime-*"):  # each edit to the rules leaves one
            if old.stat().st_mtime < time.time() - DAY:
                shutil.rmtree(old, ignore_errors=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            write(files, Path(scratch, name))
            try:
                Path(scratch, name).rename(folder)
            except OSError:
                if not folder.is_dir():
                    raise
    return folder


def _runtime(libraries: Files, rules: Files) -> Files:
    files = libraries | {name: (PYODIDE / theirs).read_bytes() for name, theirs in FROM_PYODIDE.items()}
    # The package's own __init__ is the Python interface, which imports the network client.
    files["rules.zip"] = _compiled({"knockdown/__init__.py": b"", **rules}, optimize=0)
    hashes = {name: integrity(data) for name, data in sorted(files.items()) if not name.endswith((".js", ".txt"))}
    worker = (SOURCE / "worker.js").read_text("utf-8")
    files["worker.js"] = worker.replace("INTEGRITY = {}", f"INTEGRITY = {json.dumps(hashes, indent=2)}").encode()
    files |= {f"licenses/{name}": data for name, data in files_under(SOURCE / "licenses").items()}
    files["licenses/knockdown.txt"] = (ROOT / "LICENSE").read_bytes()
    versions = {"pyodide": json.loads((PYODIDE / "package.json").read_bytes())["version"], **pinned()}
    files["runtime.json"] = json.dumps({"rules": fingerprint(rules), "versions": versions}, indent=2).encode()
    return files


def pinned() -> dict[str, str]:
    lines = (SOURCE / "requirements.txt").read_text("utf-8").splitlines()
    return dict(line.split()[0].split("==") for line in lines if not line.startswith("#"))


def integrity(data: bytes) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(data).digest()).decode()


def _libraries() -> Files:
    lock = json.loads((PYODIDE / "pyodide-lock.json").read_bytes())
    unused = UNUSED.split()
    python = {
        name: data
        for name, data in _unzipped(PYODIDE / "python_stdlib.zip").items()
        if name.partition("/")[0].removesuffix(".py") not in unused
    }
    files = {"pyodide-lock.json": json.dumps({"info": lock["info"], "packages": {}}).encode()}
    for name, data in _wheels(lock["info"]).items():
        if name.endswith(".py") and "__pyinstaller" not in name:
            python[name] = data
        elif name.startswith("msgspec/_core."):
            files["msgspec.wasm"] = data
        elif name.endswith("/LICENSE"):
            files[f"licenses/{name.partition('-')[0]}.txt"] = data
    return {**files, "python_stdlib.zip": _compiled(python, optimize=2)}


def _wheels(pyodide: dict[str, str]) -> Files:
    with tempfile.TemporaryDirectory() as folder:
        pip = [sys.executable, "-m", "pip", "download", "-q", "--disable-pip-version-check", "--dest", folder]
        pip += ["--require-hashes", "--no-deps", "--only-binary", ":all:", "-r", str(SOURCE / "requirements.txt")]
        pip += ["--platform", f"pyemscripten_{pyodide['abi_version']}_wasm32", "--platform", "manylinux_2_28_x86_64"]
        subprocess.run([*pip, "--python-version", pyodide["python"]], check=True)
        return {name: data for wheel in Path(folder).iterdir() for name, data in _unzipped(wheel).items()}


def _unzipped(path: Path) -> Files:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def _compiled(files: Files, optimize: int) -> bytes:
    """Level 2 drops docstrings, which our own code needs for `rpc.discover`."""
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "source.zip"), Path(folder, "target.zip")
        with zipfile.ZipFile(source, "w") as archive:
            for name in sorted(files):
                archive.writestr(name, files[name])
        subprocess.run(["node", SOURCE / "compile.mjs", source, target, str(optimize)], check=True)
        return target.read_bytes()
