/** Runs on every page of a study. */

import "../capture/queue.js"; // Sends the samples that earlier pages left.

// Back and Forward must ask the server again, which alone knows whose turn it is and which step is current.
addEventListener("pageshow", (event) => event.persisted && location.reload());

// Whoever goes Back to the page on which they consented need not be asked who they are.
document.querySelector("#consent")?.addEventListener("submit", () => history.replaceState("consented", ""));
const ownSession = document.querySelector("#own-session");
if (ownSession && history.state === "consented") location.replace(ownSession.href);
