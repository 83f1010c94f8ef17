// Records with the webcam or takes dropped files, and sends each to be learned from.
import { closeCamera, openCamera } from "./camera.js";
import { download } from "./dom.js";
import { complain, jobs, start } from "./jobs.js";

const byId = (id) => document.getElementById(id);
const [panel, camera, record, discard, clock] = ["capture", "camera", "record", "discard", "clock"].map(byId);
let recorder;
let unsent = 0;
let offered = 0; // How many files and takes this page has been given.

function showState() {
  camera.hidden = byId("recorder").hidden = !camera.srcObject;
  byId("invitation").hidden = Boolean(camera.srcObject);
  discard.hidden = !recorder;
  byId("close-camera").hidden = Boolean(recorder);
  record.textContent = recorder ? "■ Stop and learn" : "● Record";
  panel.toggleAttribute("data-is-recording", Boolean(recorder));
}

// Leaving is a help only when it hides nothing and costs nothing.
function openIfAlone(job) {
  const isAlone = offered <= 1 && !jobs.some((other) => other.slot === "add" && other.state === "running");
  if (job?.data.is_new && !job.notes.length && isAlone && !camera.srcObject && !unsent) location.assign(job.then);
}

async function send(name, file, query = "") {
  unsent += 1;
  const taken = await start("add", `/takes/${encodeURIComponent(name.replaceAll("/", "-"))}${query}`, { file, subject: name });
  unsent -= 1;
  taken?.over.then(openIfAlone);
  return taken;
}

async function sendFiles(files) {
  offered += files.length;
  for (const file of files) await send(file.name, file);
}

function startRecording() {
  const [parts, began] = [[], Date.now()];
  const ticking = setInterval(() => (clock.value = `${Math.round((Date.now() - began) / 1000)} s`), 200);
  const own = (recorder = new MediaRecorder(camera.srcObject, { videoBitsPerSecond: 5e6 }));
  own.ondataavailable = ({ data }) => parts.push(data);
  own.onstop = async () => {
    clearInterval(ticking);
    [recorder, clock.value] = [null, own.isDiscarded ? "Discarded." : ""];
    if (own.isDiscarded) return showState();
    closeCamera(camera);
    showState();
    offered += 1;
    const take = new Blob(parts, { type: parts[0]?.type });
    const name = `${byId("take-name").value.trim() || "take"}.${take.type.includes("mp4") ? "mp4" : "webm"}`;
    if (await send(name, take, "?is_recorded=true")) return;
    download(URL.createObjectURL(take), name); // Or else it would be lost.
    complain("add", "The studio did not get this take, so it has gone to your browser's downloads. Drop it here when the studio runs.", name);
  };
  own.start(1000);
  showState();
}

async function useCamera() {
  const fault = await openCamera(camera);
  if (fault) complain("add", fault);
  showState();
  record.focus();
}

record.onclick = () => (recorder ? recorder.stop() : startRecording());
discard.onclick = () => Object.assign(recorder, { isDiscarded: true }).stop();
byId("open-camera").onclick = useCamera;
byId("close-camera").onclick = () => {
  closeCamera(camera);
  showState();
};
byId("file").onchange = ({ target }) => sendFiles([...target.files]).then(() => (target.value = ""));
document.addEventListener("learned", ({ detail }) => openIfAlone(detail));
addEventListener("beforeunload", (event) => (recorder || unsent) && event.preventDefault());
for (const kind of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(kind, (event) => {
    event.preventDefault();
    panel.toggleAttribute("data-is-target", kind === "dragover");
    if (kind === "drop") sendFiles([...event.dataTransfer.files]);
  });
}
if ("opensCamera" in panel.dataset) useCamera();
