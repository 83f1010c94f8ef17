// Plays a demonstration's own video, and draws what was seen over it. A track log is only drawn.
import { complain, start } from "./jobs.js";

await customElements.whenDefined("play-bar");

export const player = document.getElementById("player");
export const [svg, bar] = ["svg", "play-bar"].map((tag) => player.querySelector(tag));
export const seen = { tracks: null, extra: () => [] }; // `extra` gives boxes that are not yet read.
const video = player.querySelector("video");
const RECENT_PATH_S = 0.8;
let digest = null;
let drawnBoxes = null;
export let loaded; // Settles once the tracks are those of the page as it now stands.

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const [boxLayer, handLayer] = [svg.appendChild(shape("g", {})), svg.appendChild(shape("g", { class: "hands" }))];
const latest = (timed, time) => (timed.findLast(([at]) => at <= time) ?? timed[0])?.[1];

// Places are those of the first frame, and the camera may have moved since.
function inView([x, y]) {
  const { views } = seen.tracks;
  const h = views.length && bar.time >= views[0][0] ? latest(views, bar.time) : [1, 0, 0, 0, 1, 0, 0, 0, 1];
  const depth = h[6] * x + h[7] * y + h[8];
  return [(h[0] * x + h[1] * y + h[2]) / depth, (h[3] * x + h[4] * y + h[5]) / depth];
}

function wordsOf(name) {
  const words = new Set(seen.tracks.objects[name].words);
  for (const { block, word, value, time_s } of seen.tracks.changes) if (block === name && time_s <= bar.time) words[value ? "add" : "delete"](word);
  return [...words];
}

function boxShape({ name, box, state, words = [] }) {
  const [[x, y], [right, bottom]] = [inView(box.slice(0, 2)), inView(box.slice(2))];
  const { kind = "", colour } = seen.tracks.objects[name] ?? {};
  const rect = shape("rect", { x, y, width: Math.max(right - x, 0), height: Math.max(bottom - y, 0) });
  if (colour) rect.style.setProperty("--paint", colour);
  const isLow = kind !== "block" && !state; // Below, so that it is clear of what is put on it.
  const label = shape("text", { x: (x + right) / 2, y: isLow ? bottom : (y + bottom) / 2, dy: isLow ? "1em" : "0.35em" }, words.length ? `${name} (${words.join(", ")})` : name);
  return shape("g", { class: `box ${kind} ${state ?? ""}`, "data-object": state ? "" : name }, rect, label);
}

function handShapes(hand, points) {
  const { times, segments } = seen.tracks;
  const [first, last] = [bar.time - RECENT_PATH_S, bar.time + 1e-3].map((time) => times.findLastIndex((at) => at <= time));
  const activity = segments.findLast((part) => part.hand === hand && part.start_s <= bar.time)?.activity;
  if (!points[last] || !activity) return [];
  const path = points.slice(Math.max(first, 0), last + 1).filter(Boolean).map(inView);
  const [x, y] = path.at(-1);
  const parts = [shape("polyline", { points: path.join(" ") }), shape("circle", { cx: x, cy: y, r: "0.3em" }), shape("text", { x, y, dy: "-0.9em" }, activity)];
  return shape("g", { class: `activity ${activity}` }, ...parts);
}

export const firstBoxes = () => seen.tracks.layouts[0]?.[1] ?? {};
export const isAtStart = () => bar.time <= seen.tracks.times[0] + 0.05;

export function draw() {
  const { tracks } = seen;
  if (!tracks) return;
  const area = ({ box }) => (box[2] - box[0]) * (box[3] - box[1]);
  const found = Object.entries(latest(tracks.layouts, bar.time) ?? {}).map(([name, box]) => ({ name, box, words: wordsOf(name) }));
  const boxes = [...found.sort((a, b) => area(b) - area(a)), ...seen.extra()];
  // Boxes that have not changed are left alone, so that a click on one is not lost while it plays.
  const key = JSON.stringify([boxes, digest, inView([0, 0]), inView(tracks.size)]);
  if (key !== drawnBoxes) boxLayer.replaceChildren(...boxes.map(boxShape));
  drawnBoxes = key;
  handLayer.replaceChildren(...Object.entries(tracks.hands).flatMap(([hand, points]) => handShapes(hand, points)));
  document.querySelector(".timeline").style.setProperty("--played", `${Math.min((100 * bar.time) / bar.duration, 100)}%`);
  for (const move of document.querySelectorAll(".moves li")) {
    move.toggleAttribute("data-is-playing", move.dataset.start <= bar.time && bar.time <= move.dataset.end);
  }
}

function load() {
  const source = player.dataset.video;
  if (video && video.getAttribute("src") !== source) {
    bar.media = Object.assign(video, { src: source });
    video.currentTime = bar.time;
    if (bar.isPlaying) video.play().catch(() => {}); // It is refused only if a pause came first.
  }
  if (digest === player.dataset.digest) draw();
  else loaded = loadTracks((digest = player.dataset.digest));
}

async function loadTracks(wanted) {
  const tracks = await (await fetch(`${player.dataset.address}/tracks.json`)).json();
  if (wanted !== digest) return loaded;
  if (tracks.error) return complain(`copy ${player.dataset.demo}`, tracks.error);
  const isFirst = !seen.tracks;
  [seen.tracks, drawnBoxes] = [tracks, null];
  svg.setAttribute("viewBox", `0 0 ${tracks.size.join(" ")}`);
  svg.setAttribute("font-size", Math.max(...tracks.size) / 46);
  svg.parentElement.style.setProperty("--aspect", tracks.size[0] / tracks.size[1]);
  bar.duration = Math.max(tracks.times.at(-1), 0.1);
  if (isFirst) bar.seek(tracks.times[0]);
  draw();
}

// A webcam's own recording has no length in its header, and some formats do not play at all.
function askForCopy() {
  const isPlayable = !video.error && video.videoWidth > 0 && Number.isFinite(video.duration);
  if (isPlayable) return;
  bar.media = null;
  if (!player.dataset.video.startsWith("/files/")) start(`copy ${player.dataset.demo}`, `${player.dataset.address}/playable`);
  else complain(`copy ${player.dataset.demo}`, "This browser cannot play H.264 video, so only the marks move.");
}

document.addEventListener("click", async ({ target, detail, clientX }) => {
  const [track, move] = [target.closest(".track"), target.closest("[data-watch]")?.closest("li")];
  if (track || move) await loaded; // Until then, the bar does not know the duration.
  if (track && detail && !target.matches(".mark")) {
    const { left, width } = track.getBoundingClientRect();
    bar.seek(((clientX - left) / width) * bar.duration);
  } else if (target.dataset.seek) bar.seek(Number(target.dataset.seek));
  else if (move) {
    svg.scrollIntoView({ block: "nearest" });
    bar.play(Number(move.dataset.start), Math.min(Number(move.dataset.end), bar.duration));
  } else if (target.id === "now") target.form.at.value = bar.time.toFixed(1);
});
for (const kind of ["error", "loadedmetadata"]) video?.addEventListener(kind, askForCopy);
bar.addEventListener("time", draw);
document.addEventListener("refreshed", load);
load();
