// Starts work, shows its progress and outcome in place, and keeps the page in step with the workspace.
import { element, morphChildren, parsed, reveal } from "./dom.js";

const awaited = new Map(); // For each job that this tab started, what to call when it is over.
const watched = new Set(); // The jobs that this page has seen under way.
let version = document.body.dataset.version;
let [timer, nextPoll, polling, posting, localRows] = [null, null, Promise.resolve(), Promise.resolve(), 0];
export let jobs = [];

const slotOf = (name) => document.querySelector(`[data-slot="${CSS.escape(name)}"]`) ?? document.querySelector(".tray");

function row(slot, id, { state, subject, text, percent, link, onPress }) {
  let shown = document.getElementById(id);
  if (!shown) {
    const words = element("span", {}, element("b"), element("span"));
    shown = element("div", { id }, words, element("progress", { max: 100 }), element("a", { className: "button" }, "Open"), element("button", { type: "button" }));
    slotOf(slot).append(shown);
  }
  const [words, bar, open, button] = shown.children;
  shown.className = `job ${state}`;
  [subject ?? "", text].forEach((part, n) => words.children[n].textContent === part || (words.children[n].textContent = part));
  bar.hidden = state !== "running";
  if (percent != null) bar.value = percent;
  Object.assign(open, { hidden: !link, href: link ?? "" });
  Object.assign(button, { textContent: state === "running" ? "Cancel" : "Close", onclick: onPress ?? (() => shown.remove()) });
  return shown;
}

export function complain(slot, text, subject) {
  const shown = row(slot, `local ${slot} ${subject ?? ""}`, { state: "failed", subject, text });
  reveal(shown);
  return shown;
}

// Forgets what went wrong in a slot, since the input that it was about has changed.
export function forgive(slot) {
  document.getElementById(`local ${slot} `)?.remove();
  for (const job of jobs.filter((job) => job.slot === slot && job.state === "failed" && !job.subject)) end(job);
}

// Gives the job once the studio has taken it, or null. A job's `over` is the job as it ended.
export async function start(slot, address, { values = {}, file, subject } = {}) {
  const stop = new AbortController();
  document.getElementById(`local ${slot} ${subject ?? ""}`)?.remove();
  const sending = file && row(slot, `sending ${localRows++}`, { state: "running", subject, text: "Sending", onPress: () => stop.abort() });
  const request = file ? { method: "PUT", body: file } : { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(values) };
  try {
    const send = () => fetch(address, { signal: stop.signal, ...request });
    // In the order of the clicks, so that the last mend is the one that the user made last.
    const response = await (file ? send() : (posting = posting.then(send, send)));
    const job = await response.json();
    if (!response.ok) {
      await poll();
      // A refusal holds only while the workspace and the work under way are as they were.
      complain(slot, job.error, subject).classList.toggle("passing", !subject);
      return null;
    }
    if (job && awaited.has(job.number)) return null; // A second click.
    const over = job && new Promise((resolve) => awaited.set(job.number, resolve));
    await poll();
    return { ...job, over };
  } catch {
    if (!stop.signal.aborted) complain(slot, "The studio does not answer, or the file cannot be read.", subject);
    return null;
  } finally {
    sending?.remove();
  }
}

// Gives the job if it was done, or else null. Why not is shown in its slot.
export async function finish(...details) {
  const job = await (await start(...details))?.over;
  return job?.state === "done" ? job : null;
}

export const end = (job) => fetch(`/jobs/${job.number}/end`, { method: "POST" }).then(poll, () => {});

function show(job) {
  const isRunning = job.state === "running";
  const isElsewhere = slotOf(job.slot).matches(".tray");
  const said = [job.text, ...job.notes].filter(Boolean).join("\n");
  const doing = job.is_waiting ? "Waiting for its turn" : job.task;
  const text = isRunning ? doing : job.state === "cancelled" ? "Cancelled." : said;
  if (isRunning) watched.add(job.number);
  if (!text || (isElsewhere && !isRunning && (!watched.has(job.number) || (job.state === "done" && !job.then)))) return null;
  const subject = job.subject ?? job.data.question;
  return row(job.slot, `job ${job.number}`, { ...job, subject, text, link: job.subject && job.then, onPress: () => end(job) });
}

async function refresh() {
  const response = await fetch(location.href, { headers: { Accept: "text/html", "X-Refresh": "true" } });
  if (response.redirected) return location.assign(response.url);
  morphChildren(document.querySelector("main"), parsed(await response.text()).querySelector("main"));
  document.dispatchEvent(new Event("refreshed"));
}

async function look() {
  try {
    const state = await (await fetch("/state")).json();
    jobs = state.jobs;
    if (state.version !== version) {
      for (const old of document.querySelectorAll(".job.passing")) old.remove();
      await refresh();
    }
    version = state.version;
  } catch {
    for (const old of document.querySelectorAll('[id^="job "].running')) old.remove();
    return void complain("", "The studio has stopped, and its work with it. To go on, start it again as before.");
  }
  document.getElementById("local  ")?.remove();
  const rows = new Map(jobs.map((job) => [show(job), job]));
  for (const old of document.querySelectorAll('[id^="job "]')) if (!rows.has(old)) old.remove();
  for (const [number, resolve] of awaited) {
    const job = jobs.find((job) => job.number === number);
    if (job?.state === "running" || (!job && !watched.has(number))) continue;
    awaited.delete(number);
    const shown = document.getElementById(`job ${number}`);
    if (shown && job.state === "failed" && job.line === null) reveal(shown);
    resolve(job);
  }
  document.dispatchEvent(new Event("polled"));
}

// One look at a time, so that an older state never overwrites a newer one. All who ask meanwhile
// share the next, or a slow studio would fall ever further behind.
function poll() {
  return (nextPoll ??= polling = polling.then(async () => {
    nextPoll = null;
    clearTimeout(timer);
    await look();
    timer = setTimeout(poll, jobs.some((job) => job.state === "running") ? 200 : 1000);
  }));
}

setTimeout(poll);
