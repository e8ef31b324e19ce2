// Runs a Python file under Pyodide. Arguments: a folder of wheels, and the file.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { loadPyodide } from "pyodide";

const [wheels, program] = process.argv.slice(2);
const pyodide = await loadPyodide();
const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
for (const name of readdirSync(wheels)) {
  const wheel = new Uint8Array(readFileSync(join(wheels, name)));
  pyodide.unpackArchive(wheel, "wheel", { extractDir });
}
pyodide.runPython("import importlib; importlib.invalidate_caches()");
pyodide.runPython(readFileSync(program, "utf8"));
