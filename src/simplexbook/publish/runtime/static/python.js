// Python in a worker. Every page loads this file, which fetches nothing until it is asked.
//
// simplexbookPython.start(onProgress) resolves once Python is ready. Call it as often as you like,
//   and again after a failure. Until then onProgress, which is optional, gets {loaded, total} in
//   bytes. While `serve` is still making the runtime, it gets {loaded: 0, total: 0, preparing: true}.
// simplexbookPython.ask(request) starts Python if need be, and resolves to the reply of
//   simplexbook.exercises._web.respond.respond. Requests are answered in order. One whose `exercise` is of
//   the kind "code" runs a reader's code, and all that it does to Python is undone.
// simplexbookPython.notebook(indexAddress) is a chapter's cells, which have a worker of their own.
//   .prepare(onProgress) is to them what `start` is to `ask`, and is optional.
//   .run(key, source, onProgress) resolves to {state, outputs, error, stale}, and .reset(key) to
//   {stale}. An output is {kind, text}, of the kind "text", "warning" or "latex". An error is
//   {name, message, line, trace}. `stale` has the keys of all the cells that are out of date.
//
// All reject with an Error whose message can be shown to a reader, and whose `kind` is
//   file       the page was opened from file://
//   missing    the site was built without the runtime, or without the chapter's values
//   download   the network failed; the next call tries again
//   limit      the request took too much time or memory; Python starts afresh
//   crash      Python failed, with the details in `cause`; it starts afresh
// After a limit or a crash, the error's `output` is what the reader's code had printed. That of
// a cell also has `stale`.
//
// A build adds the runtime if some page has `data-cell`, `data-exercise` or `data-python`.
(() => {
  const FOLDER = new URL("python/", document.currentScript.src);
  const SECONDS = { code: 10, other: 40, start: 180, silence: 30 };
  const MEGABYTES = 512;
  const STORE = `simplexbook ${FOLDER.pathname}`;
  const MESSAGES = {
    file:
      "Python cannot start on a page that was opened as a file. " +
      "Run “python run.py serve” or “simplexbook serve”, and open the address that it prints.",
    missing:
      "This copy of the book was built without the Python that checks answers and runs cells. " +
      "Build or serve it again with a network connection; the command says what it lacks.",
    download: "Python could not be downloaded. Check your connection, and try again.",
    values: "The chapter's values could not be downloaded. Check your connection, and try again.",
    gone: "The site lacks the values that this cell needs. It may have changed, so reload the page.",
    start: "Python could not start. It needs a recent browser, and about 300 MB of free memory.",
    crash: "Python broke down, as it does when calls nest too deeply. It will start afresh.",
  };

  const listeners = new Set();
  let progress, parts, hasFailed, keepBytecode;

  function failure(kind, cause, message = MESSAGES[kind]) {
    return Object.assign(new Error(message, { cause }), { kind });
  }

  function report(state) {
    progress = state;
    for (const listener of listeners) queueMicrotask(() => listener(state));
  }

  // Gives up on a connection that has gone silent, however long a slow one takes.
  async function get(address, cache, onBytes) {
    const stop = new AbortController();
    let timer;
    const heard = () => {
      clearTimeout(timer);
      timer = setTimeout(() => stop.abort(), 1000 * SECONDS.silence);
    };
    try {
      heard();
      const response = await fetch(address, { cache, signal: stop.signal });
      const chunks = [];
      const reader = response.body.getReader();
      for (let read; !(read = await reader.read()).done; heard()) {
        chunks.push(read.value);
        onBytes?.(read.value.length);
      }
      const type = response.headers.get("Content-Type");
      return { status: response.status, type, body: new Blob(chunks) };
    } finally {
      clearTimeout(timer);
    }
  }

  // `serve` answers 202 while it is making a file.
  async function getWhenMade(address, cache, onWait) {
    for (;;) {
      const response = await get(address, cache);
      if (response.status !== 202) return response;
      onWait({ loaded: 0, total: 0, preparing: true });
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }

  async function manifest() {
    const { status, body } = await getWhenMade(new URL("manifest.json", FOLDER), "no-store", report);
    if (status !== 200) throw failure(status === 404 ? "missing" : "download", status);
    return JSON.parse(await body.text());
  }

  function unpacked(packed) {
    return new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  }

  // Storage may be blocked or full.
  function keptIn(store, address) {
    return store?.match(address).then((hit) => hit?.arrayBuffer()).catch(() => {});
  }

  // A part's address holds its hash, so a kept part is never stale.
  async function part({ file, bytes }, store, onBytes) {
    const address = new URL(file, FOLDER);
    const kept = await keptIn(store, address);
    if (kept?.byteLength === bytes) return onBytes(bytes), kept;
    const { status, body } = await get(address, hasFailed ? "reload" : "default", onBytes);
    if (status !== 200 || body.size !== bytes) throw new Error(`${file}: status ${status}`);
    await unpacked(body).pipeTo(new WritableStream()); // its checksum shows any damage
    await store?.put(address, new Response(body)).catch(() => {});
    return body.arrayBuffer();
  }

  async function openStore(files) {
    const store = await caches.open(STORE);
    const wanted = files.map((file) => new URL(file, FOLDER).href);
    for (const key of await store.keys()) if (!wanted.includes(key.url)) await store.delete(key);
    return store;
  }

  async function clearStore() {
    await caches.delete(STORE);
  }

  async function download() {
    const list = await manifest();
    const ours = list.find(({ name }) => name === "simplexbook.zip");
    const bytecode = new URL(`${ours.file}.bytecode`, FOLDER);
    const store = await openStore([bytecode, ...list.map(({ file }) => file)]).catch(() => {});
    const total = list.reduce((sum, { bytes }) => sum + bytes, 0);
    let loaded = 0;
    report({ loaded, total });
    const count = (bytes) => report({ loaded: Math.min((loaded += bytes), total), total });
    const fetching = list.map(async (entry) => [entry.name, await part(entry, store, count)]);
    await Promise.allSettled(fetching);
    const all = Object.fromEntries(await Promise.all(fetching));
    all.bytecode = await keptIn(store, bytecode);
    keepBytecode = (bytes) => {
      all.bytecode = bytes;
      store?.put(bytecode, new Response(bytes)).catch(() => {});
    };
    return all;
  }

  // Resolves to the worker's answer, or to {lateAfter}. A reader's code is timed from its start.
  function exchange(worker, message, seconds, onPrinted) {
    let timer;
    return new Promise((resolve) => {
      const allow = (lateAfter) => {
        clearTimeout(timer);
        timer = setTimeout(() => resolve({ lateAfter }), 1000 * lateAfter);
      };
      allow(seconds);
      worker.onerror = (event) => (event.preventDefault(), resolve({ failure: event.message }));
      worker.onmessage = ({ data }) => {
        if (data.bytecode) keepBytecode(data.bytecode);
        if (data.codeBegins) allow(SECONDS.code);
        else if (data.codeEnds) allow(seconds);
        else if ("printed" in data) onPrinted(data.printed);
        else resolve(data);
      };
      worker.postMessage(message);
    }).finally(() => clearTimeout(timer));
  }

  async function launch(role) {
    if (location.protocol === "file:") throw failure("file");
    parts ??= download().catch((error) => {
      parts = undefined;
      throw error.kind ? error : failure("download", error);
    });
    const first = { parts: await parts, megabytes: MEGABYTES, role };
    let worker, address;
    try {
      const source = await new Response(unpacked(first.parts["worker.mjs"])).text();
      address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
      worker = new Worker(address, { type: "module" });
      const result = await exchange(worker, first, SECONDS.start);
      if (result.lateAfter || "failure" in result) throw new Error(result.failure);
      return worker;
    } catch (error) {
      worker?.terminate();
      parts = undefined; // what was kept may be damaged
      await clearStore().catch(() => {});
      throw failure("crash", error, MESSAGES.start);
    } finally {
      URL.revokeObjectURL(address);
    }
  }

  function stopped(runsCode, limit, advice) {
    const words = runsCode
      ? `Your code was stopped at the limit of ${limit}. ${advice}`
      : `The check was stopped at the limit of ${limit}. Try smaller or fewer steps.`;
    return failure("limit", undefined, words);
  }

  function failureIn(result, runsCode) {
    if (result.lateAfter) {
      return stopped(runsCode, `${result.lateAfter} seconds`, "Look for a loop that never ends.");
    }
    if (result.wasRefusedMemory) {
      return stopped(runsCode, `${MEGABYTES} MB of memory`, "Look for a huge array or list.");
    }
    return "failure" in result ? failure("crash", result.failure) : undefined;
  }

  // One worker, which is replaced when it fails. Its `role` is "answers" or "cells".
  function python(role) {
    let running;
    let queue = Promise.resolve();

    function ready() {
      running ??= launch(role).catch((error) => {
        running = progress = undefined;
        hasFailed = true;
        throw error;
      });
      return running;
    }

    async function start(onProgress) {
      if (onProgress) listeners.add(onProgress);
      if (progress) onProgress?.(progress);
      await ready().finally(() => listeners.delete(onProgress));
    }

    async function send(request, runsCode, files) {
      const worker = await ready();
      let output = "";
      const note = (printed) => (output += printed);
      const result = await exchange(worker, { request, runsCode, files }, SECONDS.other, note);
      const error = failureIn(result, runsCode);
      if (error || result.spoiled) {
        worker.terminate();
        running = undefined;
        ready().catch(() => {}); // the next request tries again, and reports
      }
      if (error) throw Object.assign(error, { output });
      return JSON.parse(result.reply);
    }

    function inTurn(task) {
      const done = queue.then(task);
      queue = done.catch(() => {});
      return done;
    }

    return { start, send, inTurn };
  }

  const answers = python("answers");

  async function ask(request) {
    const [text, runsCode] = [JSON.stringify(request), request.exercise?.kind === "code"];
    return answers.inTurn(() => answers.send(text, runsCode));
  }

  async function chapterFile(address, cache, onWait) {
    const { status, type, body } = await getWhenMade(address, cache, onWait).catch((error) => {
      throw failure("download", error, MESSAGES.values);
    });
    if (status === 200) return body.arrayBuffer();
    if (status === 404) throw failure("missing", status, MESSAGES.gone);
    // `serve` says in plain text why it could not run the chapter.
    const saysWhy = status === 500 && type?.startsWith("text/plain");
    throw failure("download", status, saysWhy ? await body.text() : MESSAGES.values);
  }

  // Python names the files that it `wants`. `runs` is its record of the reader's runs, which is
  // kept here so that it outlives the worker.
  function notebook(indexAddress) {
    const cells = python("cells");
    const index = new URL(indexAddress, document.baseURI);
    let [runs, stale] = [{}, []];

    function filesNamed(names, cache, onWait = () => {}) {
      const file = async (name) => [name, await chapterFile(new URL(name, index), cache, onWait)];
      return Promise.all(names.map(file));
    }

    async function converse(fields, onProgress) {
      await cells.start(onProgress);
      const request = JSON.stringify({ ...fields, index: index.href, runs });
      const asked = new Map();
      for (let files; ; ) {
        const { wants, ...reply } = await cells.send(request, true, files);
        if (!wants) return reply;
        // Python asks again for a file that came damaged, perhaps from the browser's cache.
        for (const name of wants) asked.set(name, (asked.get(name) ?? 0) + 1);
        const tries = Math.max(...wants.map((name) => asked.get(name)));
        if (tries > 2) throw failure("download", wants, MESSAGES.values);
        files = await filesNamed(wants, tries > 1 ? "reload" : "no-cache", onProgress);
      }
    }

    async function act(fields, onProgress) {
      const { runs: now, ...reply } = await converse(fields, onProgress).catch((error) => {
        throw Object.assign(error, { stale });
      });
      [runs, stale] = [now, reply.stale];
      return reply;
    }

    // The run is dropped even if a new worker cannot start now.
    function reset(key) {
      return key in runs && delete runs[key] ? act({ action: "reset", key }) : { stale };
    }

    return {
      prepare: (onProgress) => cells.inTurn(() => act({ action: "prepare" }, onProgress)),
      run: (key, source, onProgress) =>
        cells.inTurn(() => act({ action: "run", key, source }, onProgress)),
      reset: (key) => cells.inTurn(() => reset(key)),
    };
  }

  window.simplexbookPython = { start: answers.start, ask, notebook };
})();
