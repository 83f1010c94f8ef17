// Edits the domain in place. It is checked while it is typed, and a fault is shown on its line.
import { element } from "./dom.js";
import { end, jobs, start } from "./jobs.js";

const CHECK_AFTER_MS = 700;
const edits = new WeakMap(); // For each form that is being edited: what the edit began from, and its timer.
const partsOf = (source) => ["textarea", ".sheet pre"].map((selector) => source.querySelector(selector));
const slotOf = (source) => `edit ${source.dataset.form}`;

function mirror(source, faultyLine = null, fault = "") {
  const [area, lines] = partsOf(source);
  lines.replaceChildren(...area.value.split("\n").map((text, index) => {
    const line = element("span", { className: "line" }, `${text}\n`);
    if (index + 1 === faultyLine) Object.assign(line, { className: "line faulty" }).append(element("span", { className: "fault" }, fault));
    return line;
  }));
}

function stopEditing(source) {
  clearTimeout(edits.get(source)?.timer);
  edits.delete(source);
  source.removeAttribute("data-is-editing");
}

async function send(source, check) {
  const [edit, text] = [edits.get(source), partsOf(source)[0].value];
  clearTimeout(edit.timer);
  const values = { text, check, compact: source.dataset.form === "compact", based_on: edit.digest };
  const job = await (await start(slotOf(source), "/domain", { values }))?.over;
  if (!job) return;
  // What was found in a text that has changed or been discarded since is no longer so.
  if (edits.get(source) !== edit || text !== partsOf(source)[0].value) return check && end(job);
  if (job.state === "done" && !check) return stopEditing(source);
  mirror(source, Math.min(job.line ?? -1, text.split("\n").length), job.notes.at(-1)?.replace(/^.*?, line \d+(, column \d+)?: /, ""));
  if (!check) source.querySelector(".faulty")?.scrollIntoView({ block: "center" });
}

function forgetFindings(source) {
  jobs.filter((job) => job.slot === slotOf(source) && job.state !== "running").forEach(end);
}

document.addEventListener("click", ({ target }) => {
  const source = target.closest(".source");
  if (target.matches("[data-edit]")) {
    const { scrollTop } = source.querySelector(".reading .pddl");
    edits.set(source, { digest: source.dataset.digest, text: source.dataset.text });
    source.setAttribute("data-is-editing", "");
    partsOf(source)[0].value = source.dataset.text;
    mirror(source);
    partsOf(source)[0].setSelectionRange(0, 0);
    partsOf(source)[0].focus({ preventScroll: true });
    source.querySelector(".sheet").scrollTop = scrollTop;
    forgetFindings(source);
  } else if (target.matches("[data-save]")) send(source, false);
  else if (target.matches("[data-discard]")) [stopEditing(source), forgetFindings(source)];
});

document.addEventListener("input", ({ target }) => {
  const source = target.closest(".source");
  if (!source) return;
  const edit = edits.get(source);
  mirror(source);
  forgetFindings(source);
  clearTimeout(edit.timer);
  edit.timer = setTimeout(() => send(source, true), CHECK_AFTER_MS);
});

addEventListener("beforeunload", (event) => {
  const isUnsaved = (source) => partsOf(source)[0].value !== edits.get(source).text;
  if ([...document.querySelectorAll("[data-is-editing]")].some(isUnsaved)) event.preventDefault();
});
