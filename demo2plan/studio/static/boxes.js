// Boxes on the first frame. The table is the truth, so they can also be typed.

const form = document.getElementById("boxes");
const field = (row, key) => row.querySelector(`[data-key=${key}]`);
let drag;

function objects() {
  return [...form.querySelectorAll("tbody tr")].map((row) => ({
    ...Object.fromEntries(["name", "kind", "on"].map((key) => [key, field(row, key).value])),
    box: field(row, "box").value.split(",").map(Number),
  }));
}

function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

function draw() {
  const size = form.querySelector("svg").viewBox.baseVal.width / 40;
  const whole = objects().filter(({ box }) => box[2] > box[0] && box[3] > box[1]);
  form.querySelector("g").replaceChildren(...whole.flatMap(({ name, box: [x, y, right, bottom] }) => [
    shape("rect", { x, y, width: right - x, height: bottom - y }),
    shape("text", { x: right + size / 4, y: (y + bottom) / 2, "font-size": size }, name),
  ]));
}

function addRow() {
  const body = form.querySelector("tbody");
  form.dataset.unsaved = "";
  body.append(form.querySelector("template").content.cloneNode(true));
  return body.lastElementChild;
}

function pointOf(event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(form.querySelector("svg").getScreenCTM().inverse());
  return [Math.round(x), Math.round(y)];
}

if (form) {
  form.onpointerdown = (event) => {
    if (!event.target.closest("svg")) return;
    event.preventDefault();
    form.setPointerCapture(event.pointerId);
    drag = { from: pointOf(event) };
  };
  form.onpointermove = (event) => {
    if (!drag) return;
    const [[x0, y0], [x1, y1]] = [drag.from, pointOf(event)];
    if (Math.abs(x1 - x0) < 4 || Math.abs(y1 - y0) < 4) return;
    drag.row ??= addRow();
    field(drag.row, "box").value = [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)].join(", ");
    draw();
  };
  form.onpointerup = form.onpointercancel = () => {
    if (drag?.row) field(drag.row, "name").focus();
    drag = null;
  };
  form.addEventListener("click", ({ target }) => {
    if (target.matches("[data-add-box]")) field(addRow(), "name").focus();
  });
  form.addEventListener("gather", ({ detail }) => {
    detail.objects = objects();
    delete form.dataset.unsaved;
  });
  form.addEventListener("input", () => (form.dataset.unsaved = ""));
  for (const kind of ["input", "refreshed"]) form.addEventListener(kind, draw);
  draw();
}
