/** While a form's files are sent or read, say so, and show how far the server has come. */

const POLL_MS = 700;
const form = document.querySelector("form[data-import]");
const box = form.querySelector(".import-progress");
const [bar, stage] = [box.querySelector("progress"), box.querySelector("span")];

async function poll() {
  try {
    const now = await (await fetch(form.dataset.import)).json();
    if (now.stage) stage.textContent = `${now.stage}…`;
    if (now.share) bar.value = now.share;
    else bar.removeAttribute("value");
  } catch {
    // The page is being left, or the next poll will get through.
  }
  if (!box.hidden) setTimeout(poll, POLL_MS);
}

form.addEventListener("submit", (event) => {
  if (!box.hidden) return event.preventDefault();
  box.hidden = false;
  if (form.dataset.import) setTimeout(poll, POLL_MS);
});

// Coming back to a page that the browser kept.
addEventListener("pageshow", () => (box.hidden = true));
