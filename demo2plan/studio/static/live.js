// Sends forms as jobs, shows their progress in place, and keeps the page in step with the workspace.

const started = new Map(); // This tab's jobs, each with what to do when it is over.
const watched = new Set(); // The jobs that this page has seen under way.
const begun = new Set(); // Work that a page starts by itself is started only once.
const served = new WeakMap(); // Each live region's HTML, as it came.
let version = document.body.dataset.version;
let timer;

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function slotOf(name) {
  return document.querySelector(`[data-slot="${CSS.escape(name)}"]`) ?? document.querySelector(".tray");
}

function row(slot, id, state, text, label, onPress) {
  let shown = document.getElementById(id);
  if (!shown) {
    const parts = [element("span"), element("progress", { max: 100 }), element("button", { type: "button" })];
    shown = slotOf(slot).appendChild(element("div", { id }, ...parts));
  }
  const [words, bar, button] = shown.children;
  shown.className = `job ${state}`;
  if (words.textContent !== text) words.textContent = text;
  bar.hidden = state !== "running";
  Object.assign(button, { textContent: label, onclick: onPress, hidden: false });
  return shown;
}

export function complain(slot, message) {
  const shown = row(slot, `local ${slot}`, "failed", message, "Close", () => shown.remove());
}

export async function start(slot, address, options = {}, onDone = () => {}) {
  const stop = new AbortController();
  const sending = row(slot, `local ${slot}`, "running", "Sending", "Cancel", () => stop.abort());
  sending.lastChild.hidden = options.method !== "PUT"; // All else is there at once.
  try {
    const response = await fetch(address, { method: "POST", signal: stop.signal, ...options });
    const job = await response.json();
    if (!response.ok) return complain(slot, job.error);
    if (job) started.set(job.number, onDone);
  } catch {
    if (!stop.signal.aborted) return complain(slot, "The studio does not answer. Start it again.");
  }
  await poll();
  sending.remove();
  return true;
}

const end = (job) => fetch(`/jobs/${job.number}/end`, { method: "POST" }).then(poll);

function show(job) {
  const isRunning = job.state === "running";
  const said = [job.text, ...job.notes].filter(Boolean).join("\n");
  const text = isRunning ? job.task : job.state === "cancelled" ? "Cancelled." : said;
  const isElsewhere = slotOf(job.slot).matches(".tray");
  if (isRunning) watched.add(job.number);
  if ((job.state === "done" && (!text || isElsewhere)) || (isElsewhere && !watched.has(job.number))) return null;
  const label = isRunning ? "Cancel" : "Close";
  const shown = row(job.slot, `job ${job.number}`, job.state, text || "It stopped.", label, () => end(job));
  if (job.percent !== null) shown.children[1].value = job.percent;
  return shown;
}

async function refresh() {
  const response = await fetch(location.href, { headers: { Accept: "text/html", "X-Refresh": "true" } });
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok || response.redirected) return location.assign("/");
  for (const region of document.querySelectorAll("[data-live]")) {
    const html = fresh.getElementById(region.id)?.innerHTML;
    if (html === undefined || html === served.get(region) || "unsaved" in region.dataset) continue;
    const open = [...region.querySelectorAll("details[open]")].map((details) => details.id);
    const controls = () => [...region.querySelectorAll("a, button, input, select, summary")];
    const focused = controls().indexOf(document.activeElement);
    served.set(region, html);
    region.innerHTML = html;
    for (const id of open) document.getElementById(id)?.setAttribute("open", "");
    controls()[focused]?.focus({ preventScroll: true });
    region.dispatchEvent(new Event("refreshed", { bubbles: true }));
  }
}

async function poll() {
  let isBusy = false;
  try {
    const state = await (await fetch("/state")).json();
    if (state.version !== version) {
      await refresh();
      version = state.version;
    }
    document.getElementById("local ")?.remove();
    const shown = new Set(state.jobs.map(show));
    for (const old of document.querySelectorAll('[id^="job "]')) if (!shown.has(old)) old.remove();
    for (const job of state.jobs.filter((job) => job.state !== "running" && started.has(job.number))) {
      const onDone = started.get(job.number);
      started.delete(job.number);
      if (job.state === "done") job.then && !started.size ? location.assign(job.then) : onDone();
    }
    isBusy = state.jobs.some((job) => job.state === "running");
    for (const form of document.querySelectorAll("form[data-at-once]")) {
      const isUnderWay = state.jobs.some((job) => job.state === "running" && job.slot === form.dataset.job);
      form.querySelector("button").disabled = isUnderWay;
      if (!isUnderWay && !begun.has(form.dataset.atOnce)) {
        begun.add(form.dataset.atOnce);
        form.requestSubmit();
      }
    }
  } catch {
    for (const old of document.querySelectorAll('[id^="job "].running')) old.remove();
    complain("", "The studio has stopped, and its work with it. To go on, start it again as before.");
  }
  clearTimeout(timer);
  timer = setTimeout(poll, isBusy ? 250 : 1000);
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter: button } = event;
  event.preventDefault();
  if (button?.dataset.confirm && !confirm(button.dataset.confirm)) return;
  const values = Object.fromEntries(new FormData(form, button));
  for (const box of form.querySelectorAll("input[type=checkbox]")) values[box.name] = box.checked;
  form.dispatchEvent(new CustomEvent("gather", { detail: values }));
  const options = { headers: { "Content-Type": "application/json" }, body: JSON.stringify(values) };
  start(form.dataset.job, button?.getAttribute("formaction") ?? form.getAttribute("action"), options, () => {
    const result = form.dataset.then && document.querySelector(form.dataset.then);
    result?.focus({ preventScroll: true });
    result?.scrollIntoView({ behavior: "smooth" });
  });
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-example]")) {
    target.form.question.value = target.textContent;
    target.form.requestSubmit();
  } else if (target.matches("[data-remove]")) {
    const { form } = target;
    target.closest(target.dataset.remove).remove();
    form.dispatchEvent(new Event("input"));
  }
});

for (const region of document.querySelectorAll("[data-live]")) served.set(region, region.innerHTML);
setTimeout(poll);
