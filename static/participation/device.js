/** Sends a device with no mouse or trackpad to the page that says so, before the consent form shows. */

const SEEN = "readtrace-mouse";
const consent = document.querySelector("#consent");

// Some laptops with touch screens report no mouse although they have one, so a mouse that moves overrules them.
addEventListener("pointermove", (event) => event.pointerType === "mouse" && sessionStorage.setItem(SEEN, "yes"));

if (consent) {
  const hasMouse = matchMedia("(hover: hover) and (pointer: fine)").matches || sessionStorage.getItem(SEEN);
  const { wrongDeviceUrl } = consent.dataset; // A preview has none.
  if (hasMouse || !wrongDeviceUrl) consent.hidden = false;
  else location.replace(wrongDeviceUrl + location.search);
}
