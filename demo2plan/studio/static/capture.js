// Records with the webcam or takes a dropped file, and sends it to be learned from.
import { complain, start } from "./live.js";

const [panel, camera, record, clock] = ["capture", "camera", "record", "clock"].map((id) => document.getElementById(id));
const NO_CAMERA = {
  NotAllowedError: "The browser may not use the camera. Allow it, by the icon in the address bar.",
  NotFoundError: "No camera was found. Plug one in, or film with a phone and drop the file here.",
  NotReadableError: "The camera is busy. Close the program that is using it.",
};
let recorder;

const send = (name, body) => start("add", `/takes/${encodeURIComponent(name.replaceAll("/", "-"))}`, { method: "PUT", body });

function showCamera(stream) {
  camera.srcObject?.getTracks().forEach((track) => track.stop());
  camera.srcObject = stream;
  camera.hidden = document.getElementById("recorder").hidden = !stream;
  document.getElementById("invitation").hidden = Boolean(stream);
  (stream ? record : document.getElementById("open-camera")).focus();
}

async function openCamera() {
  try {
    showCamera(await navigator.mediaDevices.getUserMedia({ video: { width: { ideal: 1280 } } }));
    await camera.play();
  } catch (error) {
    complain("add", NO_CAMERA[error.name] ?? `The camera cannot be used: ${error.message}`);
  }
}

function startRecording() {
  const [parts, began] = [[], Date.now()];
  const ticking = setInterval(() => (clock.value = `Recording: ${Math.round((Date.now() - began) / 1000)} s`), 200);
  const own = new MediaRecorder(camera.srcObject, { videoBitsPerSecond: 5e6 });
  own.ondataavailable = ({ data }) => parts.push(data);
  own.onstop = async () => {
    clearInterval(ticking);
    [recorder, record.textContent, clock.value] = [null, "● Record", ""];
    showCamera(null);
    const take = new Blob(parts, { type: parts[0]?.type });
    const name = `${document.getElementById("take-name").value.trim() || "take"}.${take.type.includes("mp4") ? "mp4" : "webm"}`;
    // A take that could not be sent would be lost, so it goes to the browser's downloads.
    if (!(await send(name, take))) {
      Object.assign(document.createElement("a"), { href: URL.createObjectURL(take), download: name }).click();
    }
  };
  own.start(1000);
  [recorder, record.textContent] = [own, "■ Stop and learn"];
}

async function sendFiles(files) {
  for (const file of [...files]) await send(file.name, file);
}

record.onclick = () => (recorder ? recorder.stop() : startRecording());
document.getElementById("open-camera").onclick = openCamera;
document.getElementById("close-camera").onclick = () => (recorder ? recorder.stop() : showCamera(null));
document.getElementById("file").onchange = ({ target }) => sendFiles(target.files).then(() => (target.value = ""));
addEventListener("beforeunload", (event) => recorder && event.preventDefault());
for (const kind of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(kind, (event) => {
    event.preventDefault();
    panel.classList.toggle("is-target", kind === "dragover");
    if (kind === "drop") sendFiles(event.dataTransfer.files);
  });
}
if ("atOnce" in panel.dataset) openCamera();
