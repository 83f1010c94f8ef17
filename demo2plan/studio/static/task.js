// The scene and the goal. The studio reads their texts and draws them, so the boards show what it plans.
import { closeCamera, openCamera } from "./camera.js";
import { morphChildren, parsed, reveal } from "./dom.js";
import { dragging } from "./dragging.js";
import { complain, finish, forgive } from "./jobs.js";

const [form, editor, dialog] = ["task", "editor", "snapshot"].map((id) => document.getElementById(id));
const fields = [...editor.querySelectorAll("[data-draft-field]")];
const valueKey = (field) => (field.type === "checkbox" ? "checked" : "value");
let origin = editor.dataset.origin;
let draft = JSON.parse(editor.dataset.draft);
let [queue, typing, typed] = [Promise.resolve(), null, 0];
export let drawn = null; // The studio's latest reading of the draft.

function adopt(fresh) {
  draft = fresh;
  for (const field of fields) {
    const value = draft[field.dataset.draftField];
    if (field[valueKey(field)] !== value) field[valueKey(field)] = value;
  }
}

async function read(change) {
  const typedBefore = typed;
  const response = await fetch("/boards", { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ ...draft, change }) });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  drawn = answer;
  if (typed === typedBefore) adopt(answer.draft);
  for (const part of parsed(answer.html).body.children) morphChildren(document.getElementById(part.id), part);
  sessionStorage.setItem("draft", JSON.stringify({ origin, draft }));
  document.body.toggleAttribute("data-is-unplanned", !answer.is_planned);
  document.getElementById("wanted")?.replaceChildren(answer.wanted ? `“${answer.wanted}”` : "it");
  document.getElementById("local boards ")?.remove();
  form.dispatchEvent(new Event("drawn"));
}

// One at a time, so that each change applies to what the one before has made.
function redraw(change = null) {
  clearTimeout(typing);
  if (change) [form.dataset.job, `photo ${change.board}`].forEach(forgive);
  queue = queue.then(() => read(change)).catch((error) => {
    drawn = null;
    complain("boards", error instanceof TypeError ? "The boards cannot be drawn, since the studio does not answer." : error.message);
  });
  return queue;
}

function retype(changes) {
  typed += 1;
  adopt({ ...draft, ...changes });
  [form.dataset.job, ...Object.keys(changes).map((board) => `photo ${board}`)].forEach(forgive);
  return redraw();
}

function photosWithout(board) {
  return Object.fromEntries(Object.entries(draft.photos).filter(([name]) => name !== board));
}

async function usePhoto(board, name, file) {
  const like = draft.photos[board === "goal" ? "scene" : "goal"]?.name;
  const query = new URLSearchParams({ board, ...(like && { like }) });
  const job = await finish(`photo ${board}`, `/photos/${encodeURIComponent(name.replaceAll("/", "-"))}?${query}`, { file });
  if (!job) return;
  const { text, kinds, photo, warnings } = job.data;
  retype({ [board]: text, kinds: { ...draft.kinds, ...kinds }, photos: { ...photosWithout(board), ...(photo && { [board]: { name: photo, warnings } }) } });
}

async function snap(board) {
  const video = dialog.querySelector("video");
  const fault = await openCamera(video);
  if (fault) return complain(`photo ${board}`, fault);
  dialog.onclose = () => closeCamera(video);
  dialog.querySelector("[data-cancel]").onclick = () => dialog.close();
  dialog.querySelector("[data-shoot]").onclick = () => {
    const canvas = Object.assign(document.createElement("canvas"), { width: video.videoWidth, height: video.videoHeight });
    canvas.getContext("2d").drawImage(video, 0, 0);
    dialog.close();
    canvas.toBlob((blob) => usePhoto(board, "webcam.jpg", blob), "image/jpeg", 0.95);
  };
  dialog.showModal();
}

// An answered question is gone with its buttons, so the keyboard goes on to the next thing to do.
function keepFocus() {
  if (document.activeElement === document.body) (editor.querySelector(".question button") ?? form.querySelector("button.main:not([type])")).focus();
}

const sideOf = (target) => target.closest("[data-side]")?.dataset.side;

editor.addEventListener("input", ({ target }) => {
  if (!fields.includes(target)) return;
  typed += 1;
  forgive(`photo ${target.dataset.draftField}`);
  draft = { ...draft, [target.dataset.draftField]: target[valueKey(target)] };
  clearTimeout(typing);
  typing = setTimeout(redraw, 250);
});

editor.addEventListener("change", ({ target }) => {
  const name = target.closest("[data-member]")?.dataset.member;
  if (target.matches("[data-photo]") && target.files.length) usePhoto(sideOf(target), target.files[0].name, target.files[0]).then(() => (target.value = ""));
  else if (target.name === "word") redraw({ edit: "word", board: target.dataset.of, name, word: target.dataset.word, value: JSON.parse(target.value) });
  else if (name && (target.value || target.name === "type")) redraw({ edit: "declare", names: [name], [target.name]: target.value });
});

document.addEventListener("click", ({ target }) => {
  const { text, change, snap: isSnap, stateFacts } = target.dataset;
  if (change) redraw(JSON.parse(change)).then(keepFocus);
  else if (isSnap !== undefined) snap(sideOf(target));
  else if (text !== undefined) retype({ [sideOf(target)]: text, photos: photosWithout(sideOf(target)) });
  else if (stateFacts) retype({ facts: [draft.facts, stateFacts].filter(Boolean).join(", ") }).then(() => form.requestSubmit());
});

for (const kind of ["dragover", "drop"]) {
  document.addEventListener(kind, (event) => {
    const [file] = event.dataTransfer.files;
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
    if (kind === "drop" && file) usePhoto(sideOf(event.target) ?? "scene", file.name, file);
  });
}

async function isReady(values) {
  await redraw();
  if (drawn?.is_ready && draft.goal.trim()) return Object.assign(values, drawn.task);
  const open = editor.querySelector(".question, .note.bad");
  const advice = editor.querySelector(".question") ? "First answer the question about the name." : "First mend the text that cannot be read.";
  if (drawn) complain(form.dataset.job, open ? advice : "Give a goal first: drag objects onto its table, or type it.");
  reveal(open ?? document.getElementById("goal"));
  return false;
}

form.addEventListener("gather", ({ detail }) => detail.checks.push(isReady(detail.values)));

// A plan from elsewhere takes over the boards, unless they have changes that are not planned yet.
document.addEventListener("refreshed", async () => {
  const isTakenOver = origin !== editor.dataset.origin && (drawn?.is_planned || !(draft.goal || draft.scene));
  origin = editor.dataset.origin;
  await redraw();
  if (isTakenOver && !drawn?.is_planned) retype(JSON.parse(editor.dataset.draft));
});

const kept = JSON.parse(sessionStorage.getItem("draft"));
adopt(kept?.origin === origin && !location.search ? kept.draft : draft);
history.replaceState(null, "", location.pathname + location.hash);
dragging(editor, (change) => redraw({ edit: "put", ...change }));
redraw().then(() => location.hash === "#result" && document.getElementById("result").scrollIntoView());
