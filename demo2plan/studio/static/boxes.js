// Mending on the picture: name an object that was found, or add one that was missed.
import { element, reveal } from "./dom.js";
import { complain, finish } from "./jobs.js";
import { bar, draw, firstBoxes, isAtStart, loaded, player, seen, svg } from "./overlay.js";

const [form, overlaps, banner] = ["object", "overlaps", "staged"].map((id) => document.getElementById(id));
const { demo, address } = player.dataset;
const fields = form.elements;
const LEAST_BOX_PX = 6;
const USUAL_NAMES = { block: "thing", surface: "tray", container: "bowl" };
let staged = []; // New objects, until the video is read again with them.
let sent = []; // Those of them that it is being read with now.
let reading = Promise.resolve();
let editing = null; // The name of the object that the form is about, or "" for a new one.
let turn = 0; // Counts the form's uses, so that work which ends late leaves a later use alone.
let checking = null; // The use of the form whose new object the studio is checking.
let drag = null;

const unsent = () => staged.filter((item) => !sent.includes(item));
const typedBox = () => fields.box.value.split(",").map(Number);
const area = ([left, top, right, bottom]) => Math.max(right - left, 0) * Math.max(bottom - top, 0);
const shared = (a, b) => area([Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])]);

function usualName(kind) {
  const taken = [...Object.keys(seen.tracks.objects), ...staged.map(({ name }) => name)];
  const names = [USUAL_NAMES[kind], ...taken.map((_, n) => `${USUAL_NAMES[kind]}-${n + 2}`)];
  return names.find((name) => !taken.includes(name));
}

seen.extra = () => {
  const box = drag?.box ?? (editing === "" && fields.box.validity.valid ? typedBox() : null);
  return [...staged.map((item) => ({ ...item, state: "staged" })), ...(box ? [{ name: "", box, state: "drawing" }] : [])];
};

// A box over one that is there already is ambiguous, so the user is asked, with the likeliest answer chosen.
function askAboutOverlaps() {
  const box = typedBox();
  const covered = Object.entries(firstBoxes()).filter(([, other]) => editing === "" && shared(box, other) > 0.5 * Math.min(area(box), area(other)));
  overlaps.replaceChildren(...covered.map(([name, other]) => {
    const ratio = area(box) / area(other);
    const choice = element("select", { ariaLabel: `What ${name} is` });
    choice.append(new Option("was wrongly found: replace it", "replaces"), new Option("is on it, or in it", "bears"), new Option("is what it stands on, or in", "support"), new Option("is only in front, or behind", ""));
    choice.value = ratio < 0.4 ? "support" : seen.tracks.objects[name].moves && ratio > 2 ? "bears" : "replaces";
    choice.dataset.other = name;
    return element("label", { className: "note" }, `This box lies over ${name}, which `, choice);
  }));
}

function open(name, { kind = "block", type, noun, box, name: suggested = usualName(kind) }) {
  editing = name;
  turn += 1;
  document.getElementById(`local object ${demo} `)?.remove();
  for (const part of form.querySelectorAll("[data-if]")) part.hidden = part.disabled = (part.dataset.if === "new") !== (name === "");
  [fields.name.value, fields.kind.value, fields.type.value, fields.box.value] = [name || suggested, kind, type ?? "", box?.join(", ") ?? ""];
  Object.assign(document.getElementById("noun-as-type"), { hidden: !noun || Boolean(type), textContent: `Use “${noun}”`, onclick: () => (fields.type.value = noun) });
  const isOnTheRight = box && (box[0] + box[2]) / 2 > seen.tracks.size[0] / 2;
  form.className = `panel ${isOnTheRight ? "at-left" : "at-right"}`;
  form.hidden = false;
  askAboutOverlaps();
  bar.pause();
  draw();
  reveal(form);
  fields.name.focus();
  fields.name.select();
}

function showStaged() {
  banner.hidden = !unsent().length;
  banner.firstElementChild.textContent = `Not read yet: ${unsent().map(({ name }) => name).join(", ")}.`;
  draw();
}

function close() {
  [editing, form.hidden] = [null, true];
  showStaged();
}

async function read() {
  if (!staged.length) return;
  sent = staged;
  showStaged();
  if (await finish(`boxes ${demo}`, `${address}/boxes`, { values: { added: sent } })) staged = unsent();
  sent = [];
  showStaged();
}

// What is added during a reading waits for the next.
const readAgain = () => (reading = reading.then(read));

async function mend(route, values) {
  const own = turn;
  if ((await finish(`mend ${demo}`, `${address}/${route}`, { values })) && own === turn) close();
}

form.addEventListener("submit", async ({ submitter }) => {
  const described = Object.fromEntries(["name", "kind", "type"].map((key) => [key, fields[key].value.trim()]));
  if (editing) return mend("describe", { old: editing, ...described });
  const chosen = (role) => [...overlaps.querySelectorAll("select")].filter(({ value }) => value === role).map(({ dataset }) => dataset.other);
  const item = { ...described, box: typedBox(), replaces: chosen("replaces"), bears: chosen("bears"), support: chosen("support").at(-1) };
  if (checking === turn) return;
  const own = (checking = turn);
  const body = JSON.stringify({ added: [...unsent(), item] });
  const answer = await fetch(`${address}/boxes/check`, { method: "POST", headers: { "Content-Type": "application/json" }, body })
    .then((response) => response.json(), () => ({ error: "The studio does not answer." }));
  if (checking === own) checking = null;
  const refusal = answer.refusal ?? answer.error;
  if (refusal) return own === turn ? complain(`object ${demo}`, refusal) : complain(`boxes ${demo}`, refusal, item.name);
  staged = [...staged, item];
  if (own === turn) close();
  else showStaged();
  if (submitter?.value !== "wait") readAgain();
});
form.querySelector("[data-forget]").onclick = () => mend("correct", { forget: editing });
form.querySelector("[data-cancel]").onclick = close;
form.addEventListener("keydown", (event) => {
  if (event.key === "Escape") close();
  if (event.key !== "Enter" || !event.target.matches("input")) return;
  event.preventDefault(); // A browser would press the first button, which may be hidden.
  form.requestSubmit(form.querySelector("button.main:enabled"));
});
fields.kind.onchange = () => {
  if (editing === "" && Object.keys(USUAL_NAMES).some((kind) => fields.name.value === usualName(kind))) fields.name.value = usualName(fields.kind.value);
};
fields.box.oninput = () => [askAboutOverlaps(), draw()];
banner.querySelector("[data-read]").onclick = readAgain;
banner.querySelector("[data-discard]").onclick = () => {
  staged = sent;
  showStaged();
};

function pointOf({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
  return [x, y].map((value, axis) => Math.round(Math.min(Math.max(value, 0), seen.tracks.size[axis])));
}

async function openFound(name) {
  close();
  await loaded;
  open(name, { ...seen.tracks.objects[name], box: firstBoxes()[name] });
}

// Boxes are those of the first frame, where things may have stood elsewhere.
function isReadyToAdd() {
  if (!("video" in player.dataset)) return false;
  if (isAtStart()) return true;
  bar.seek(seen.tracks.times[0]);
  complain(`point ${demo}`, "Objects are added on the first frame, which is now shown. Click or drag again.");
  return false;
}

svg.onpointerdown = (event) => {
  if (!seen.tracks || event.button) return;
  drag = { from: pointOf(event), name: event.target.closest("[data-object]")?.dataset.object };
  svg.setPointerCapture(event.pointerId);
};
svg.onpointermove = (event) => {
  if (!drag || !("video" in player.dataset)) return;
  const [[x0, y0], [x1, y1]] = [drag.from, pointOf(event)];
  const least = LEAST_BOX_PX * svg.getScreenCTM().inverse().a;
  if (Math.abs(x1 - x0) > least && Math.abs(y1 - y0) > least) drag.box = [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)];
  draw();
};
svg.onpointercancel = () => (drag = null);
svg.onpointerup = async () => {
  const { from, box, name } = drag ?? {};
  drag = null;
  if (name && !box) return openFound(name);
  if (!from || !isReadyToAdd()) return draw();
  document.getElementById(`local point ${demo} `)?.remove();
  if (box) return open("", { box });
  const own = turn;
  const job = await finish(`point ${demo}`, `${address}/point`, { values: { x: from[0], y: from[1] } });
  if (job && own === turn) open("", job.data);
};

document.addEventListener("click", async ({ target }) => {
  const name = target.closest("#object-list [data-object]")?.dataset.object;
  if (name) openFound(name);
  if (target.id !== "add-box") return;
  close();
  await loaded;
  bar.seek(seen.tracks.times[0]);
  open("", { box: [0.4, 0.4, 0.6, 0.6].map((share, n) => Math.round(share * seen.tracks.size[n % 2])) });
});
addEventListener("beforeunload", (event) => unsent().length && event.preventDefault());
