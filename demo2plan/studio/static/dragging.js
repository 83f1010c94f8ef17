// Moves objects on the boards: by dragging, or by pressing one and then its place.

const DRAG_PX = 5;
const BESIDE_COLUMN = 1.5; // In a picture's units, of which a cube has 10.

// `put` is given the board, the object's name and kind, its new place or null, and any position.
export function dragging(editor, put) {
  let held = null;
  let drag = null;
  const boardOf = (node) => node?.closest("[data-board]");
  const placeOf = (target) => JSON.parse(target.dataset.place);
  const positionOf = (target) => JSON.parse(target?.dataset.position ?? "null");

  function hold(thing) {
    held?.removeAttribute("data-is-held");
    held = thing;
    held?.setAttribute("data-is-held", "");
    editor.toggleAttribute("data-is-holding", Boolean(held));
    for (const target of editor.querySelectorAll(".target")) {
      const { support, also_on: second } = placeOf(target);
      const [, neighbour] = positionOf(target) ?? [];
      const fits = held && ![support, second, neighbour].includes(held.dataset.name) && (held.dataset.kind !== "surface" || support === "table");
      target.toggleAttribute("data-is-open", Boolean(fits));
    }
    aim(null);
  }

  function aim(aimed) {
    for (const target of editor.querySelectorAll(".target")) target.toggleAttribute("data-is-aimed", target === aimed);
  }

  // A place that the point is right on; else the highest in its column, however far above; else the table.
  function targetAt(board, x, y) {
    const open = [...board.querySelectorAll(".target[data-is-open]")];
    const world = board.querySelector(".world").getBoundingClientRect();
    const along = (x - world.left) / (board.querySelector(".spot").getBoundingClientRect().width / 10);
    const isUnder = (target) => (({ left, right, top, bottom }) => left <= x && x <= right && top <= y && y <= bottom)(target.getBoundingClientRect());
    const gap = (target) => (([left, right]) => Math.max(left - along, along - right, 0))(JSON.parse(target.dataset.column));
    const columns = open.filter((target) => target.dataset.column && gap(target) <= BESIDE_COLUMN);
    columns.sort((a, b) => gap(a) - gap(b) || a.offsetTop - b.offsetTop);
    return open.findLast((target) => !target.dataset.column && isUnder(target)) ?? open.find(isUnder) ?? columns[0] ?? board.querySelector(".spot");
  }

  async function release(board, target) {
    const { name, kind } = held.dataset;
    hold(null);
    await put({ board: board.dataset.board, name, kind, place: target ? placeOf(target) : null, position: positionOf(target) });
    board.querySelector(`[data-name="${CSS.escape(name)}"]`)?.focus({ preventScroll: true });
  }

  editor.addEventListener("pointerdown", ({ target, button, clientX, clientY }) => {
    const thing = target.closest("[data-name]");
    drag = thing && button === 0 ? { thing, from: [clientX, clientY] } : null;
  });

  addEventListener("pointermove", ({ clientX: x, clientY: y }) => {
    if (!drag || (!drag.ghost && Math.hypot(x - drag.from[0], y - drag.from[1]) < DRAG_PX)) return;
    if (!drag.ghost) {
      hold(drag.thing);
      drag.ghost = document.getElementById(`Offer ${held.dataset.name}`).cloneNode(true);
      document.body.append(Object.assign(drag.ghost, { id: "ghost", className: "chip" }));
    }
    drag.ghost.style.translate = `${x}px ${y}px`;
    drag.board = boardOf(document.elementFromPoint(x, y));
    drag.target = drag.board && targetAt(drag.board, x, y);
    drag.isOff = Boolean(boardOf(held) && document.elementFromPoint(x, y)?.closest("#palette"));
    drag.ghost.classList.toggle("leaving", drag.isOff);
    aim(drag.target);
  });

  for (const kind of ["pointerup", "pointercancel"]) {
    addEventListener(kind, () => {
      const ended = drag;
      if (!ended?.ghost) return (drag = null);
      ended.ghost.remove();
      setTimeout(() => (drag = null)); // Until then, the click that ends a drag is passed over.
      if (kind === "pointerup" && held && ended.target) release(ended.board, ended.target);
      else if (kind === "pointerup" && held && ended.isOff) release(boardOf(held), null);
      else hold(null);
    });
  }

  editor.addEventListener("click", ({ target, detail, clientX, clientY }) => {
    if (drag) return;
    const [thing, board] = [target.closest("[data-name]"), boardOf(target)];
    if (!held || !board || held === thing) return hold(held === thing ? null : thing);
    const middle = (({ x, y, width, height }) => [x + width / 2, y + height / 2])(target.getBoundingClientRect());
    release(board, target.closest(".target") ?? targetAt(board, ...(detail ? [clientX, clientY] : middle)));
  });

  editor.addEventListener("keydown", ({ key, target }) => {
    if (key === "Escape") hold(null);
    if (["Delete", "Backspace"].includes(key) && target.matches(".thing")) {
      hold(target);
      release(boardOf(target), null);
    }
  });
}
