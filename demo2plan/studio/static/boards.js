// A scene and a goal as blocks to move. The text below each is the truth, and the blocks follow it.
import { element } from "./live.js";

const form = document.getElementById("task");
const inPalette = (name) => document.querySelector(`#palette [data-block="${CSS.escape(name)}"]`);
let held; // The block that is being dragged, or was pressed.

function isSurface(name) {
  return form.surfaces.value.toLowerCase().split(/[\s,]+/).includes(name) || inPalette(name)?.hasAttribute("data-surface");
}

// Containers, bridges, states and files have no picture here, so those clauses stay as they are typed.
const isTower = (clause) => /^\s*(the\s+)?[\w-]+(\s+on\s+(the\s+)?[\w-]+)*(\s+on)?\s*$/.test(clause);

function clausesOf(board) {
  const typed = form[board].value.trim();
  const ending = [...document.getElementById("endings").options].find((option) => option.value === typed);
  return (ending?.dataset.scene ?? typed).toLowerCase().split(",").filter((clause) => clause.trim());
}

// Each tower from the bottom up, without the table.
function towersOf(board) {
  const parts = clausesOf(board).filter(isTower);
  const words = parts.map((part) => part.split(/\s+/).filter((word) => !["", "on", "the", "table"].includes(word)));
  const towers = [];
  for (const tower of words.map((names) => names.reverse()).filter((names) => names.length)) {
    const below = towers.find((other) => other.at(-1) === tower[0] && !isSurface(tower[0]));
    const above = towers.find((other) => other[0] === tower.at(-1) && !isSurface(other[0]));
    if (below) below.push(...tower.slice(1));
    else if (above) above.unshift(...tower.slice(0, -1));
    else towers.push(tower);
  }
  return towers;
}

function cube(name, tower) {
  const made = element("button", { type: "button", className: `cube${isSurface(name) ? " flat" : ""}`, draggable: true }, name);
  made.style.cssText = inPalette(name)?.style.cssText ?? "";
  Object.assign(made.dataset, { block: name, tower });
  return made;
}

function draw() {
  for (const board of form.querySelectorAll("[data-board]")) {
    const towers = towersOf(board.dataset.board).slice(0, 60);
    board.replaceChildren(
      ...towers.map((tower, n) => element("div", { className: "tower" }, ...tower.map((name) => cube(name, n)).reverse())),
      element("button", { type: "button", className: "cube spot", ariaLabel: "Put it on the table" }, "table"),
    );
  }
}

function write(board, towers) {
  const texts = towers.filter((tower) => tower.length).map((tower) => [...tower].reverse().join(" on ") + (isSurface(tower[0]) ? "" : " on table"));
  const undrawn = clausesOf(board).filter((clause) => !isTower(clause) && !clause.includes("@"));
  form[board].value = [...texts, ...undrawn.map((clause) => clause.trim())].join(", ");
}

// Onto a tower or a table; onto the palette, a block leaves its table.
function put(target) {
  const [name, from] = [held.dataset.block, held.closest("[data-board]")?.dataset.board];
  const onto = target.closest("[data-board]")?.dataset.board;
  const board = onto ?? from;
  if (board) {
    const towers = towersOf(board).map((tower) => tower.filter((other) => other !== name || (onto && isSurface(name))));
    const tower = towers[target.dataset.tower];
    if (onto && tower && !isSurface(name)) tower.push(name);
    else if (onto) towers.push([name]);
    write(board, towers);
  }
  hold(null);
  draw();
  (form.querySelector(`[data-board="${onto}"] [data-block="${CSS.escape(name)}"]`) ?? inPalette(name))?.focus();
}

function hold(block) {
  held?.removeAttribute("aria-pressed");
  held = block;
  held?.setAttribute("aria-pressed", "true");
}

form.addEventListener("click", ({ target }) => {
  if (target.dataset.clear) {
    form[target.dataset.clear].value = "";
    draw();
  } else if (held && held !== target && target.closest("[data-board]")) put(target);
  else hold(target.dataset.block && held !== target ? target : null);
});
form.addEventListener("keydown", ({ key, target }) => {
  if (key === "Escape") hold(null);
  if (["Delete", "Backspace"].includes(key) && target.dataset.tower) {
    hold(target);
    put(form);
  }
});
form.addEventListener("dragstart", ({ target, dataTransfer }) => {
  if (!target.dataset?.block) return;
  dataTransfer.setData("text/plain", target.dataset.block);
  hold(target);
});
form.addEventListener("dragover", (event) => held && event.target.closest("[data-board], #palette") && event.preventDefault());
form.addEventListener("drop", (event) => {
  if (!held || !event.target.closest("[data-board], #palette")) return;
  event.preventDefault();
  put(event.target);
});
form.addEventListener("dragend", () => hold(null));
for (const kind of ["input", "refreshed"]) form.addEventListener(kind, draw);
draw();
