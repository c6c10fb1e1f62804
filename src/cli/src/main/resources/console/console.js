// Shows times in the reader's zone, and keeps the live part of the page up to date or says why it is not.
const SLOW_MS = 4000;
const notice = document.getElementById("notice");
const clock = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
let isPressed = false;
let lastTook = 0;

function localise(root) {
  for (const time of root.querySelectorAll("time")) time.textContent = clock.format(new Date(time.dateTime));
}

async function fetchLive() {
  const answer = await fetch(location.href, { signal: AbortSignal.timeout(120_000) });
  return new DOMParser().parseFromString(await answer.text(), "text/html").getElementById("live");
}

// Replacing what the reader is clicking would lose the click, and replacing what they have selected would unselect it.
function show(next) {
  const live = document.getElementById("live");
  if (!getSelection().isCollapsed && getSelection().containsNode(live, true)) return "Not updating while text is selected.";
  localise(next);
  if (!isPressed && !next.isEqualNode(live)) {
    const focused = live.contains(document.activeElement) && document.activeElement.id;
    live.replaceWith(next);
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }
  return "";
}

async function refresh(every) {
  let delay = every;
  if (!document.hidden) {
    const start = performance.now();
    const slow = setTimeout(() => (notice.textContent = "Not updating: waiting for an answer."), SLOW_MS);
    const next = await fetchLive().catch(() => null);
    clearTimeout(slow);
    // A page that is always slow reads much, so it is refreshed less often. One slow answer is only a stall.
    const took = performance.now() - start;
    delay = Math.max(every, next ? 5 * Math.min(took, lastTook) : 0);
    lastTook = next ? took : 0;
    notice.textContent = next ? show(next) : "Not updating: the console or its table does not answer.";
    if (delay > 2 * SLOW_MS) notice.textContent ||= `Updating every ${Math.round(delay / 1000)} seconds.`;
  }
  setTimeout(refresh, delay, every);
}

for (const press of ["pointerdown", "keydown"]) addEventListener(press, () => (isPressed = true), true);
for (const release of ["pointerup", "pointercancel", "keyup", "blur"]) {
  addEventListener(release, () => setTimeout(() => (isPressed = false)));
}

localise(document);
const live = document.getElementById("live");
if (live) {
  const every = Number(live.dataset.every ?? 2000);
  setTimeout(refresh, every, every);
}
