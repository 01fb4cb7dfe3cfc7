/** Lab mode. Going to another page ends full screen, so this page stays and the steps run in its frame. */

const dialog = document.querySelector("dialog");
const frame = document.querySelector("iframe");

function proceed() {
  dialog.close();
  if (!frame.src) frame.src = frame.dataset.src;
  frame.focus();
}

document.querySelector("#full-screen").addEventListener("click", () => {
  document.documentElement.requestFullscreen().then(proceed, () => document.querySelector("#refused").hidden = false);
});
document.querySelector("#windowed").addEventListener("click", proceed);
document.addEventListener("fullscreenchange", () => document.fullscreenElement || dialog.showModal());
dialog.addEventListener("cancel", (event) => event.preventDefault());
dialog.showModal();
