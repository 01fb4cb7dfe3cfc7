/** The editors: a running word count for an article, and adding, moving and removing questions or results. */

import { showRelevantFields } from "./admin.js";

/** @param {HTMLTextAreaElement} box Its data-words holds the fewest and the most words wanted. */
function countWords(box) {
  const [fewest, most] = box.dataset.words.split(" ").map(Number);
  const counter = document.createElement("p");
  box.after(counter);
  const update = () => {
    const words = box.value.match(/\S+/g)?.length ?? 0;
    counter.textContent = `${words} words; aim for ${fewest}–${most}`;
    counter.className = `rt-badge ${words >= fewest && words <= most ? "rt-good" : words ? "rt-warn" : ""}`;
  };
  box.addEventListener("input", update);
  update();
}

/** @param {HTMLElement} list It holds the rows of a Django formset. */
function editRows(list) {
  const form = list.closest("form");
  const shownRows = () => [...list.children].filter((row) => !row.hidden);
  const actions = {
    add() {
      const total = form.querySelector("[name$=TOTAL_FORMS]");
      const blank = form.querySelector("template").innerHTML;
      list.insertAdjacentHTML("beforeend", blank.replaceAll("__prefix__", total.value++));
      showRelevantFields();
      list.lastElementChild.querySelector("[type=text]").focus();
    },
    up: (row) => shownRows()[shownRows().indexOf(row) - 1]?.before(row),
    down: (row) => shownRows()[shownRows().indexOf(row) + 1]?.after(row),
    remove(row) {
      row.querySelector("[name$=DELETE]").checked = true;
      row.hidden = true;
    },
  };
  form.addEventListener("click", ({ target }) => {
    if (!target.dataset.row) return;
    actions[target.dataset.row](target.closest(".rt-row"));
    if (target.dataset.row !== "add") target.focus();
    form.dispatchEvent(new Event("input", { bubbles: true }));
  });
  list.addEventListener("input", ({ target }) => {
    const row = target.closest(".rt-row");
    if (target === row.querySelector("[type=text]") && target.value.trim()) {
      row.querySelector("summary").textContent = target.value;
    }
  });
  form.addEventListener("submit", () => {
    shownRows().forEach((row, position) => row.querySelector("[name$=position]").value = position);
  });
}

document.querySelectorAll("[data-words]").forEach(countWords);
document.querySelectorAll("[data-rows]").forEach(editRows);
