/** Tells the server that this page is in use. */

const { aliveUrl, pageNumber, csrf } = document.body.dataset;

/** Resolve to false if the session has gone on elsewhere. A failure is harmless: the next request says the same. */
export async function beat() {
  const body = new URLSearchParams({ page: pageNumber, csrfmiddlewaretoken: csrf });
  const signal = AbortSignal.timeout(5000);
  const response = await fetch(aliveUrl, { method: "POST", body, signal }).catch(() => null);
  return ![404, 409].includes(response?.status);
}

/** Call `onStale` when another tab of this browser gets a later page of the session. */
export function watchTabs(onStale) {
  const tabs = new BroadcastChannel(aliveUrl);
  const own = Number(pageNumber);
  tabs.onmessage = ({ data }) => {
    if (data > own) onStale();
    // Two tabs that load together may announce themselves in either order.
    else if (data < own) tabs.postMessage(own);
  };
  tabs.postMessage(own);
}
