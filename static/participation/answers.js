/** A step's form. It keeps what was entered through a reload, and is sent again until the server has it. */

const LONGEST_WAIT_MS = 5000;
const REPLY_TIMEOUT_MS = 20_000;
const [STORED, TOO_LARGE, INVALID] = [204, 413, 422];
// Any other status is a failure, or something that answers in the server's place.
const ANSWERED = [STORED, TOO_LARGE, INVALID, 400, 403, 404];

/** @type {HTMLFormElement} */
export const form = document.querySelector("form#step");
const draftKey = `readtrace-draft:${location.pathname}:${form.elements.step.value}`;

/** Use the tab's own storage, which the next person at this computer never sees. It may be full or switched off. */
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

/** What was entered before the page was last reloaded. */
export const draft = new URLSearchParams(withStorage((storage) => storage.getItem(draftKey)) ?? "");

export function saveDraft() {
  withStorage((storage) => storage.setItem(draftKey, new URLSearchParams(new FormData(form))));
}

function restoreDraft() {
  for (const field of form.querySelectorAll(".question [name]")) {
    if (!draft.has(field.name)) continue;
    if (["radio", "checkbox"].includes(field.type)) field.checked = draft.getAll(field.name).includes(field.value);
    else field.value = draft.get(field.name);
  }
}

/** Resolve with the server's reply, however long it is out of reach. Sending a step twice stores it once. */
async function deliver(body) {
  const notice = document.querySelector("#offline");
  const request = { method: "POST", body, headers: { "X-Requested-With": "fetch" }, redirect: "manual" };
  for (let wait = 500;; wait = Math.min(2 * wait, LONGEST_WAIT_MS)) {
    try {
      const response = await fetch(location.pathname, { ...request, signal: AbortSignal.timeout(REPLY_TIMEOUT_MS) });
      if (ANSWERED.includes(response.status)) {
        const page = await response.text();
        notice.hidden = true;
        return { status: response.status, page };
      }
    } catch {
      // No reply is the case that this loop is for.
    }
    notice.hidden = false;
    await new Promise((resolve) => setTimeout(resolve, wait));
  }
}

function showErrors(page) {
  form.replaceChildren(...new DOMParser().parseFromString(page, "text/html").querySelector("form#step").childNodes);
  form.querySelector(".invalid :is(input, textarea)")?.focus({ preventScroll: true });
  form.querySelector(".invalid")?.scrollIntoView({ block: "center" });
}

async function submit(event, beforeLeaving) {
  event.preventDefault();
  if (form.ariaBusy) return;
  const body = new URLSearchParams(new FormData(form, event.submitter));
  // Frozen, so that what the page shows is what is on its way.
  form.ariaBusy = "true";
  form.inert = true;
  beforeLeaving();
  const { status, page } = await deliver(body);
  document.querySelector("#too-long").hidden = status !== TOO_LARGE;
  if (status === INVALID || status === TOO_LARGE) {
    form.ariaBusy = null;
    form.inert = false;
    if (status === INVALID) showErrors(page);
    return;
  }
  if (status === STORED) withStorage((storage) => storage.removeItem(draftKey));
  await beforeLeaving();
  history.scrollRestoration = "manual";
  location.replace(location.pathname);
}

/** Take the form over. `beforeLeaving` is called on submitting, then again and awaited before the next step. */
export function handleForm(beforeLeaving) {
  restoreDraft();
  form.addEventListener("input", saveDraft);
  form.addEventListener("submit", (event) => submit(event, beforeLeaving));
  // The second half of a double click can land on the next page's button.
  form.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest("button")?.type === "submit") event.preventDefault();
  });
}
