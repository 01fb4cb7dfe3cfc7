/** Keeps the monitor current while it is in view. */

const REFRESH_MS = 5000;

async function refresh() {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(20_000) });
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("#live");
  if (!fresh) throw new Error("The reply is not the monitor.");
  const tables = [...document.querySelectorAll("#live .rt-scroll")];
  const offsets = tables.map(({ id, scrollLeft, scrollTop }) => [id, scrollLeft, scrollTop]);
  document.querySelector("#live").replaceWith(fresh);
  for (const [id, left, top] of offsets) document.getElementById(id)?.scrollTo(left, top);
}

while (true) {
  await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  // Replacing the tables would take the focus from someone who is going through them by keyboard.
  if (
    document.hidden || !document.querySelector("#refresh").checked || document.querySelector("#live :focus-visible")
  ) continue;
  document.querySelector("#behind").hidden = await refresh().then(() => true, () => false);
}
