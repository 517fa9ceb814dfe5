// `serve` adds this to each page as it sends it. No built file holds it.
(() => {
  const { version } = document.currentScript.dataset;
  const key = `simplexbook reload ${location.pathname}`;
  const folds = () => [...document.querySelectorAll("article details")];

  function reload() {
    const open = folds().map((fold) => fold.open);
    sessionStorage.setItem(key, JSON.stringify({ top: scrollY, open }));
    location.reload();
  }

  async function restore() {
    const place = JSON.parse(sessionStorage.getItem(key));
    sessionStorage.removeItem(key);
    if (!place) return;
    if (folds().length === place.open.length) {
      folds().forEach((fold, n) => (fold.open = place.open[n]));
    }
    const go = () => scrollTo({ top: place.top, behavior: "instant" });
    go();
    await window.MathJax?.startup?.promise;
    go();
  }

  const note = document.createElement("pre");
  note.id = "build-fault";
  note.role = "alert";
  note.tabIndex = 0;
  note.style.cssText = `position: fixed; inset: auto 0 0; z-index: 2000; max-height: 40vh;
    margin: 0; padding: 1em; overflow: auto; white-space: pre-wrap; border-radius: 0;
    background: #5c1210; color: white`;

  async function ask() {
    const reply = await fetch(`/.live${location.pathname}`);
    const now = await reply.json();
    const words = `This is the last good page. Mend this and save again:\n\n${now.fault}`;
    if (!now.fault) note.remove();
    else if (!note.isConnected || note.textContent !== words) {
      note.textContent = words;
      document.body.append(note);
    }
    if (now.version && now.version !== version) reload();
    else watch();
  }

  // A server that has stopped is asked less often.
  const watch = (pause = 300) => setTimeout(() => ask().catch(() => watch(5000)), pause);
  addEventListener("load", () => restore().finally(watch));
})();
