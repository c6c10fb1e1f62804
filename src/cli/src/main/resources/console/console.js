// Keeps the live part of the page up to date, except while it is hidden or its text is being selected.
async function refresh() {
  const live = document.getElementById("live");
  if (!live) return;
  if (!document.hidden && getSelection().isCollapsed) {
    const page = await fetch(location.href).then((answer) => answer.text(), () => "");
    const next = new DOMParser().parseFromString(page, "text/html").getElementById("live");
    document.getElementById("offline").hidden = next !== null;
    if (next && !next.isEqualNode(live)) live.replaceWith(next);
  }
  setTimeout(refresh, 2000);
}

setTimeout(refresh, 2000);
