// Keeps a run's progress up to date, and stops a double click from starting two runs.

const POLL_MS = 1000;

/** @param {HTMLElement} panel */
async function follow(panel) {
  const unreachable = document.getElementById("unreachable");
  try {
    const response = await fetch(panel.dataset.progress);
    // The run has ended, the study is gone or the login has lapsed: the page itself knows what to show.
    if (response.status === 204 || response.status === 404 || response.redirected) return location.reload();
    if (response.ok) panel.innerHTML = await response.text();
    unreachable.hidden = response.ok;
  } catch {
    unreachable.hidden = false;
  }
  setTimeout(follow, POLL_MS, panel);
}

for (const panel of document.querySelectorAll("[data-progress]")) setTimeout(follow, POLL_MS, panel);

const sent = new Set();
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (sent.has(event.target)) event.preventDefault();
  sent.add(event.target);
});
addEventListener("pageshow", () => sent.clear());
