// Ties the address, the search box and the keys to what is shown.

import { drawDiagram, moveFocus } from "./diagram.js";
import { byId, counted, html } from "./dom.js";
import { Memory, readMemories } from "./memory.js";
import { Repository } from "./model.js";
import { showDetails, showEndpoints, showMemory, showResults } from "./panel.js";

/** @type {Record<string, [right: number, down: number]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const data = JSON.parse(byId("data").textContent ?? "");
const repository = new Repository(data);
const memories = data.memory ? readMemories(repository, data.memory) : [];
const search = /** @type {HTMLInputElement} */ (byId("search"));
let current = repository.root;

function showAddress() {
  current = memories.find((it) => it.address === location.hash) ?? repository.at(location.hash);
  document.title = `${current.name} · foreword`;
  const steps = current.trail().flatMap((it) => ["›", html("a", { href: it.address }, it.name)]);
  byId("trail").replaceChildren(...steps.slice(1));
  search.value = "";
  drawDiagram(current);
  showPanel();
}

function showPanel() {
  if (search.value.trim()) showResults(repository, memories, search.value);
  else if (current instanceof Memory) showMemory(current);
  else if (location.hash === "#endpoints") showEndpoints(repository);
  else showDetails(repository, current);
}

/**
 * @param {KeyboardEvent} event
 * @returns {boolean} Whether the key had a meaning here.
 */
function obey({ key, target }) {
  const rows = [...byId("panel").querySelectorAll("a")];
  const place = rows.findIndex((row) => row === target);
  if (key === "Escape") {
    search.value = "";
    search.blur();
    showPanel();
  } else if (target === search) {
    if (key === "ArrowDown") rows[0]?.focus();
    else if (key === "Enter" && search.value.trim()) rows[0]?.click();
    else return false;
  } else if (key === "/") {
    search.focus();
  } else if (key === "Backspace") {
    location.hash = (current.parent ?? current).address;
  } else if (place >= 0 && (key === "ArrowDown" || key === "ArrowUp")) {
    (rows[Math.min(place + DIRECTIONS[key][1], rows.length - 1)] ?? search).focus();
  } else if (key in DIRECTIONS) {
    moveFocus(...DIRECTIONS[key]);
  } else {
    return false;
  }
  return true;
}

document.addEventListener("keydown", (event) => {
  const isPlain = !(event.altKey || event.ctrlKey || event.metaKey || event.isComposing);
  if (isPlain && obey(event)) event.preventDefault();
});
byId("panel").addEventListener("click", ({ target }) => {
  const link = target instanceof Element ? target.closest("a") : null;
  if (link) search.blur();
  // The address does not change when a search finds what is shown already.
  if (link?.hash === location.hash) showAddress();
});
byId("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
});
search.addEventListener("input", showPanel);
addEventListener("hashchange", showAddress);
addEventListener("resize", () => drawDiagram(current));
byId("endpoints").textContent = counted(repository.endpoints.length, "endpoint");
byId("endpoints").hidden = repository.endpoints.length === 0;
byId("memory").hidden = memories.length === 0;
showAddress();
