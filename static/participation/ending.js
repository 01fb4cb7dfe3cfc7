/** The last page shows its way out only once the data is in, or after a bounded wait. */

import { drained } from "../capture/queue.js";
import { beat } from "./presence.js";

const LONGEST_WAIT_MS = 15_000;

// The beat makes the server work out the session's flags again, now that it has the last samples.
const saved = await drained(LONGEST_WAIT_MS);
await beat();
document.querySelector("#saving").hidden = true;
document.querySelector("#way-out").hidden = false;
if (!saved) {
  document.querySelector("#unsaved").hidden = false;
  await drained(Infinity);
  await beat();
  document.querySelector("#unsaved").hidden = true;
}
