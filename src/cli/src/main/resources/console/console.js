// Keeps the live part of the page up to date, except while it is hidden or its text is being selected.
async function refresh() {
  const live = document.getElementById("live");
  if (!live) return;
  const start = performance.now();
  if (!document.hidden && getSelection().isCollapsed) {
    const page = await fetch(location.href).then((answer) => answer.text(), () => "");
    const next = new DOMParser().parseFromString(page, "text/html").getElementById("live");
    document.getElementById("offline").hidden = next !== null;
    if (next && !next.isEqualNode(live)) live.replaceWith(next);
  }
  // A filter that few events match reads far into the index, so a slow page is refreshed less often.
  setTimeout(refresh, Math.max(2000, 20 * (performance.now() - start)));
}

setTimeout(refresh, 2000);
