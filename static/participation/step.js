/** A step's page: its form, its recording if it is a task, and its claim on the participant's place. */

import { startTracker } from "../capture/tracker.js";
import { handleForm } from "./answers.js";
import { beat, watchTabs } from "./presence.js";

const HEARTBEAT_MS = 20_000;
const stale = document.querySelector("#stale");
const config = document.querySelector("#tracker");
const tracker = config && startTracker(JSON.parse(config.textContent), giveWay);

function giveWay() {
  tracker?.stop();
  if (!stale.open) stale.showModal();
}

handleForm(() => tracker?.stop());
watchTabs(giveWay);
stale.addEventListener("cancel", (event) => event.preventDefault());

// An open tab that nobody touches must not hold a place for ever.
let active = false;
for (const type of ["pointermove", "scroll", "input", "focusin"]) {
  addEventListener(type, () => active = true, { passive: true });
}
setInterval(async () => {
  if (!active || stale.open) return;
  active = false;
  if (!await beat()) giveWay();
}, HEARTBEAT_MS);
