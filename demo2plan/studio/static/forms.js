// Sends each form that has a `data-job`, and leads to its result.
import { download, isChanged, reveal } from "./dom.js";
import { complain, forgive, start } from "./jobs.js";

const begun = new Set(); // Work that a page starts by itself is started only once.
const sending = new WeakSet();

// A script may add to the values, or hold them back, by putting a promise among `checks`.
async function valuesOf(form, button) {
  const values = JSON.parse(form.dataset.values ?? "{}");
  for (const field of [...form.elements].filter((field) => field.name && !field.closest("[data-own]"))) {
    if (field.type === "checkbox") values[field.name] = field.checked;
    else if (field.type === "submit" ? field === button : field.type !== "number" || field.value) values[field.name] = field.value;
  }
  const checks = [];
  form.dispatchEvent(new CustomEvent("gather", { detail: { values, checks } }));
  return (await Promise.all(checks)).every(Boolean) ? values : null;
}

async function send(form, button) {
  const focused = document.activeElement;
  const values = await valuesOf(form, button);
  const address = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const taken = values && (await start(button?.dataset.job ?? form.dataset.job, address, { values }));
  if (taken && form.dataset.go) location.assign(form.dataset.go);
  else taken?.over?.then((job) => job?.state === "done" && lead(form, job, focused));
}

// A user who has gone on to another field since `focused` is left there.
function lead(form, job, focused) {
  if (job.data.download) download(job.data.download, job.data.name);
  else if (job.subject) document.dispatchEvent(new CustomEvent("learned", { detail: job }));
  else if (job.then) location.assign(job.then);
  else if (form.dataset.then && [focused, document.body].includes(document.activeElement)) {
    const result = document.querySelector(form.dataset.then);
    result.focus({ preventScroll: true });
    result.scrollIntoView({ behavior: "smooth" });
  }
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter: button } = event;
  event.preventDefault();
  if (!form.dataset.job || sending.has(form)) return;
  if (button?.dataset.confirm && !confirm(button.dataset.confirm)) return;
  sending.add(form);
  await send(form, button).finally(() => sending.delete(form));
});

document.addEventListener("click", (event) => {
  const { target, detail } = event;
  // By the second click of a double click, another row's button may lie under the pointer.
  if (detail > 1 && target.closest("form[data-job] button:not([type=button]), .job button, #record")) {
    event.preventDefault();
    event.stopPropagation();
  } else if (target.matches("[data-example]")) {
    target.form.question.value = target.textContent;
    target.form.requestSubmit();
  }
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.firstElementChild.contains(target);
}, true);

// The report takes some seconds to write, and a plain link would show nothing meanwhile.
document.getElementById("report").addEventListener("click", async (event) => {
  const link = event.currentTarget;
  const label = link.textContent;
  event.preventDefault();
  if (link.ariaBusy) return;
  Object.assign(link, { ariaBusy: "true", textContent: "Writing the report…" });
  try {
    const response = await fetch(link.href);
    if (response.ok) download(URL.createObjectURL(await response.blob()), "report.html");
    else complain("report", (await response.json()).error);
  } catch {
    complain("report", "The studio does not answer.");
  }
  Object.assign(link, { ariaBusy: null, textContent: label });
});

// Whoever opens such a fold finds it open on coming back.
for (const fold of document.querySelectorAll("[data-remembered]")) fold.open ||= sessionStorage.getItem(`fold ${fold.id}`) === "true";
document.addEventListener("toggle", ({ target }) => target.matches("[data-remembered]") && sessionStorage.setItem(`fold ${target.id}`, target.open), true);

// A browser cannot point at a fault in a field that is folded away.
document.addEventListener("invalid", ({ target }) => reveal(target), true);

function markChanged() {
  for (const form of document.querySelectorAll("form:has(.if-changed)")) {
    form.toggleAttribute("data-is-changed", [...form.querySelectorAll("select")].some(isChanged));
  }
}

document.addEventListener("input", ({ target }) => {
  if (target.form?.dataset.job) forgive(target.form.dataset.job);
  markChanged();
});
document.addEventListener("refreshed", markChanged);
document.addEventListener("polled", () => {
  for (const form of document.querySelectorAll("form[data-at-once]")) {
    if (!begun.has(form.dataset.atOnce)) form.requestSubmit();
    begun.add(form.dataset.atOnce);
  }
});
