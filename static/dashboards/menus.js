// Closes a drop-down menu on Escape, or when attention moves elsewhere.

function closeMenus({ target, key }) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (key === "Escape" || !menu.contains(target)) menu.open = false;
  }
}
document.addEventListener("click", closeMenus);
document.addEventListener("keyup", closeMenus);
