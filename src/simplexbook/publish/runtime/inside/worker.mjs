// The worker. Its first message holds the runtime's parts and its role, and each later one is a request.
const SIGALRM = 14;
const MILLISECONDS_BETWEEN_ALARMS = 250;
const PAGE_BYTES = 65536;
const TYPES = { mjs: "text/javascript", wasm: "application/wasm" };
const CHANGES_TO_FILES = "chdir chmod mknod rename rmdir symlink truncate unlink write".split(" ");

const MODULES = { answers: "exercises._web.respond", cells: "_cells.respond" };
// The package comes as source. What is compiled of it goes to the page, for later workers.
const KEEPING_BYTECODE = `
def keeping(kept):
    from importlib.machinery import SourceFileLoader
    from importlib.util import source_hash
    from marshal import dumps, loads

    known = loads(kept.to_bytes()) if kept else {}
    sent, compiled = len(known), SourceFileLoader.source_to_code

    def source_to_code(loader, source, path, **options):
        if not loader.name.startswith("simplexbook"):
            return compiled(loader, source, path, **options)
        if (key := (path, source_hash(source))) not in known:
            known[key] = dumps(compiled(loader, source, path, **options))
        return loads(known[key])

    def if_grown():
        nonlocal sent
        before, sent = sent, len(known)
        return dumps(known) if sent > before else None

    SourceFileLoader.source_to_code = source_to_code
    return if_grown
keeping
`;
const start = (role) => `
import gc, shutil, site, sys
gc.disable()  # the imports make many objects, and little rubbish
sys.dont_write_bytecode = True
sys.path_importer_cache.clear()
for name in ("numpy", "simplexbook"):
    shutil.unpack_archive(f"/lib/{name}.zip", site.getsitepackages()[0])
from simplexbook.${MODULES[role]} import respond
gc.freeze()
gc.enable()
respond
`;
// A cell may import SymPy, which takes a fifth longer if rubbish is looked for as often as usual.
const FOR_CELLS = "gc.set_threshold(200_000)";
// Whatever is first imported under `undoing` is forgotten, and has to be imported again.
const BEFORE_CODE = `
import numpy.random, pyodide.webloop, simplexbook
simplexbook.softmax([0.0, 0.0])
del pyodide.webloop.scheduleCallback  # a callback would outlive the objects that it calls
`;
// A worker that is stopped sends no reply, so what code prints also goes to the page at once.
const ECHOING = "lambda echo: lambda request: respond(request, echo)";

let pyodide, role, respond, respondAndEcho, mostBytes, bytecodeIfGrown;
let isReadyForCode = false;
let haveFilesChanged = false;
let wasRefusedMemory = false;

// Python polls this in place of a shared buffer, which would need special headers of the server.
// algebra/_deadline.py looks at the clock on each alarm.
function alarms() {
  let next = 0;
  return {
    get 0() {
      if (performance.now() < next) return 0;
      next = performance.now() + MILLISECONDS_BETWEEN_ALARMS;
      return SIGALRM;
    },
    set 0(_) {},
  };
}

// Python sees a MemoryError. Left alone it would take 4 GB, and a phone would close the tab.
function limitMemory() {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    wasRefusedMemory = this.buffer.byteLength + pages * PAGE_BYTES > mostBytes;
    if (wasRefusedMemory) throw new RangeError("the limit on memory");
    return grow.call(this, pages);
  };
}

async function boot(parts) {
  const open = (name) =>
    new Response(new Blob([parts[name]]).stream().pipeThrough(new DecompressionStream("gzip")), {
      headers: { "Content-Type": TYPES[name.split(".").pop()] ?? "application/octet-stream" },
    });
  const load = async (name) =>
    import(URL.createObjectURL(new Blob([await open(name).text()], { type: TYPES.mjs })));
  // Pyodide fetches its own parts, which are already here.
  self.fetch = async (address) => open(String(address).split("/").pop());

  const archives = ["libraries.zip", "numpy.zip", "simplexbook.zip"].map(async (name) => [
    `/lib/${name}`,
    new Uint8Array(await open(name).arrayBuffer()),
  ]);
  const [loader, engine] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map(load));
  pyodide = await loader.loadPyodide({
    indexURL: `${location.origin}/`,
    stdLibURL: `${location.origin}/stdlib.zip`,
    createPyodideModule: engine.default,
    env: { PYTHONPATH: "/lib/libraries.zip" },
    jsglobals: {},
    stdin: () => null,
    stdout() {},
    stderr() {},
  });
  for (const [path, bytes] of await Promise.all(archives)) {
    pyodide.FS.writeFile(path, bytes, { canOwn: true });
  }
  bytecodeIfGrown = pyodide.runPython(KEEPING_BYTECODE)(parts.bytecode);
  respond = pyodide.runPython(start(role));
  if (role === "cells") pyodide.runPython(FOR_CELLS);
  pyodide.setInterruptBuffer(alarms());
}

function prepareForCode() {
  pyodide.runPython(BEFORE_CODE);
  respondAndEcho = pyodide.runPython(ECHOING)((printed) => postMessage({ printed }));
  for (const name of CHANGES_TO_FILES) {
    const change = pyodide.FS[name];
    pyodide.FS[name] = (...given) => ((haveFilesChanged = true), change(...given));
  }
  isReadyForCode = true;
}

// All of Python's objects lie in one array of bytes. Putting that back undoes whatever a reader's
// code did to them. Files and compiled libraries lie outside it, so a change to those spoils the
// worker. Memory cannot shrink, so a worker that has grown large counts as spoiled too.
function undoing(request) {
  if (!isReadyForCode) prepareForCode();
  const engine = pyodide._module;
  const libraries = () => Object.keys(engine.LDSO.loadedLibsByName).length;
  const [memory, loaded] = [engine.HEAPU8.slice(), libraries()];
  postMessage({ codeBegins: true });
  const reply = respondAndEcho(request);
  const spoiled = haveFilesChanged || libraries() > loaded || engine.HEAPU8.length > mostBytes / 2;
  if (!spoiled) engine.HEAPU8.fill(0, memory.length).set(memory);
  return { reply, spoiled };
}

function answerForCells(request, files = []) {
  const tell = (message) => postMessage(JSON.parse(message));
  const pairs = pyodide.toPy(files.map(([name, file]) => [name, new Uint8Array(file)]));
  const reply = respond(request, pairs, tell);
  pairs.destroy();
  return { reply };
}

async function answer({ parts, megabytes, request, runsCode, files, ...first }) {
  if (role === "cells") return answerForCells(request, files);
  if (role) return runsCode ? undoing(request) : { reply: respond(request) };
  role = first.role;
  mostBytes = megabytes * 2 ** 20;
  limitMemory();
  await boot(parts);
  return {};
}

function withBytecode(result) {
  const grown = bytecodeIfGrown();
  const bytecode = grown?.toJs();
  grown?.destroy();
  return { ...result, bytecode };
}

self.onmessage = async ({ data }) => {
  const result = await answer(data)
    .then(withBytecode)
    .catch((error) => ({ failure: String(error?.message ?? error) }));
  postMessage({ ...result, wasRefusedMemory });
};
