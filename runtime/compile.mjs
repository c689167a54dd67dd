/**
 * node compile.mjs SOURCE.zip TARGET.zip OPTIMIZE
 * Compiles an archive's Python to bytecode. Pyodide does it, since bytecode is only good for the version that made it.
 */

import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [source, target, optimize] = process.argv.slice(2);
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
pyodide.FS.writeFile("/source.zip", readFileSync(source));
pyodide.runPython(`
import marshal
from importlib.util import MAGIC_NUMBER
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

NEVER_CHECKED = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)  # PEP 552
with ZipFile("/source.zip") as source, ZipFile("/target.zip", "w") as target:
    for name in source.namelist():
        data = source.read(name)
        if name.endswith(".py"):
            code = compile(data, name, "exec", dont_inherit=True, optimize=${Number(optimize)})
            name, data = name + "c", NEVER_CHECKED + marshal.dumps(code)
        target.writestr(ZipInfo(name), data, ZIP_DEFLATED)
`);
writeFileSync(target, pyodide.FS.readFile("/target.zip"));
