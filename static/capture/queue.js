// Keeps each batch until the server settles it. Any page that imports this sends what earlier pages left.
const ENDPOINT = "/api/batches";
const PREFIX = "readtrace-batch:";
const MAX_CHARS = 30000; // Beacons in flight may hold 64 KB together.
const MAX_BATCHES = 100;

// Batches that browser storage had no room for. They last only as long as the page, so they go first.
const unsaved = new Map();
let sending, retry, failures = 0;

function stored(action) {
  try {
    return action(localStorage);
  } catch { /* Storage is full or forbidden. */ }
}

const pending = () => [...unsaved.keys(), ...(stored(Object.keys) ?? []).filter((key) => key.startsWith(PREFIX))];

function nextRequest(wanted) {
  const keys = [], texts = [];
  let size = 0;
  for (const key of wanted) {
    const text = unsaved.get(key) ?? stored((store) => store.getItem(key));
    if (!text) continue;
    size += text.length;
    if (keys.length == MAX_BATCHES || (keys.length && size > MAX_CHARS)) break;
    keys.push(key);
    texts.push(text);
  }
  return [keys, new Blob([`[${texts}]`], { type: "application/json" })];
}

async function send() {
  if (sending) return;
  sending = true;
  clearTimeout(retry);
  try {
    for (let keys, body; ([keys, body] = nextRequest(pending()))[0].length; failures = 0) {
      const reply = await fetch(ENDPOINT, { method: "POST", body, signal: AbortSignal.timeout(20000) });
      // Only the server's own word counts: a proxy may answer with any status.
      const { outcomes } = await reply.json();
      const settled = keys.filter((_, i) => /^(stored|gone|invalid)$/.test(outcomes[i]));
      for (const key of settled) unsaved.delete(key) || localStorage.removeItem(key);
      if (!settled.length) throw reply;
    }
  } catch {
    retry = setTimeout(send, Math.min(250 * 2 ** ++failures, 8000) * (0.5 + Math.random() / 2));
  }
  sending = false;
}

/** Keep a batch and send it; by beacon too when the page may be about to close. */
export function enqueue(batch, closing) {
  const key = `${PREFIX}${batch.token}:${batch.sequence}`, text = JSON.stringify(batch);
  if (!stored((store) => store[key] = text)) unsaved.set(key, text);
  if (closing) navigator.sendBeacon(ENDPOINT, nextRequest(new Set([key, ...pending()]))[1]);
  if (!failures) send();
}

async function until(done, ms) {
  send();
  for (const end = performance.now() + ms; !done() && performance.now() < end;) {
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return done();
}

/** Resolves to true once every batch is settled, or to false after `ms`. */
export const drained = (ms = 15000) => until(() => !pending().length, ms);

/** Resolves to true once leaving the page would lose nothing, or to false after `ms`. */
export const safe = (ms = 60000) => until(() => !unsaved.size, ms);

addEventListener("online", send);
send();
