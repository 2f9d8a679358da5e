// On every page: keeps live parts up to date, shows local times, and confirms what cannot be undone.

const PAUSE_MS = { often: 2000, slowly: 10000 };
const LOCAL_TIME = new Intl.DateTimeFormat("en-GB", {
  day: "numeric", month: "short", year: "numeric",
  hour: "2-digit", minute: "2-digit", timeZoneName: "short",
});

function showLocalTimes(root) {
  for (const time of root.querySelectorAll("time")) {
    time.textContent = LOCAL_TIME.format(new Date(time.dateTime));
  }
}

/** Swaps a part for its newer self, and keeps the reader's place in it. */
function replace(old, fresh) {
  showLocalTimes(fresh);
  if (old.isEqualNode(fresh)) return;
  const stops = (part) => [...part.querySelectorAll("a, button, [tabindex]")];
  const focused = stops(old).find((stop) => stop === document.activeElement);
  const scrolls = [...old.querySelectorAll(".sheet")].map((at) => [at.scrollLeft, at.scrollTop]);
  old.replaceWith(fresh);
  fresh.querySelectorAll(".sheet").forEach((at, index) => at.scrollTo(...(scrolls[index] ?? [0, 0])));
  const role = (stop) => ["href", "formaction", "role"].map((name) => stop.getAttribute(name)).join();
  if (focused) stops(fresh).find((stop) => role(stop) === role(focused))?.focus({ preventScroll: true });
}

async function refresh() {
  const response = await fetch(location.href);
  if (!response.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const old of document.querySelectorAll("[data-live], [data-follows]")) {
    const fresh = page.getElementById(old.id);
    if (fresh) replace(old, fresh);
  }
}

/** While a part is `data-live`, it and those that `data-follows` it are fetched again. */
async function follow() {
  let took = 0;
  for (let live; (live = document.querySelector("[data-live]")); ) {
    // A server that is slow to answer is asked less often.
    await new Promise((resume) => setTimeout(resume, PAUSE_MS[live.dataset.live] + 5 * took));
    if (document.hidden) continue;
    const start = performance.now();
    await refresh().catch(() => {}); // the server may be restarting; try again
    took = performance.now() - start;
  }
}

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
showLocalTimes(document);
follow();
