// Plays a run in three dimensions from its stored poses, with the list of steps in time with it.
// It imports nothing, since the report holds a copy. Metres, with z up from the table top.

const { Vector3, Quaternion, Box3 } = THREE;
const UP = new Vector3(0, 0, 1);
const FIRST_ELEVATION_RAD = 0.63;
const ELEVATIONS_RAD = [0.05, 1.45];
const SWAY_RAD = 0.2;
const SWAY_S = 40;
const ORBIT_KEYS = { ArrowLeft: [-0.15, 0], ArrowRight: [0.15, 0], ArrowUp: [0, 0.1], ArrowDown: [0, -0.1] };

function meshOf({ vertices, faces, colour, isRound }, part) {
  const geometry = new THREE.BufferGeometry().setIndex(faces);
  geometry.setAttribute("position", new THREE.Float32BufferAttribute(vertices, 3)).computeVertexNormals();
  const color = new THREE.Color(colour).convertSRGBToLinear();
  const mesh = new THREE.Mesh(geometry, new THREE.MeshPhongMaterial({ color, flatShading: true, shininess: 12 }));
  if ((part === "object" || part === "fixture") && vertices.length === 24 && !isRound) {
    const material = new THREE.LineBasicMaterial({ color: color.clone().multiplyScalar(0.35) });
    mesh.add(new THREE.LineSegments(new THREE.EdgesGeometry(geometry), material));
  }
  return Object.assign(mesh, { castShadow: part !== "table" && part !== "scenery", receiveShadow: part === "table" });
}

// A keyframe holds until the frame before the next one.
function pose(group, keyframes, frame) {
  const index = Math.max(keyframes.findLastIndex(([number]) => number <= frame), 0);
  const [now, next = now] = keyframes.slice(index, index + 2);
  const share = THREE.MathUtils.clamp(frame - next[0] + 1, 0, 1);
  group.position.fromArray(now, 1).lerp(new Vector3().fromArray(next, 1), share);
  group.quaternion.fromArray(now, 4).slerp(new Quaternion().fromArray(next, 4), share).normalize();
}

// Of the objects, wherever they are on or over the table, and of some room for the arm.
function extentOf(bodies) {
  const box = new Box3();
  for (const { keyframes } of bodies.filter(({ part }) => part === "object" || part === "fixture")) {
    for (const keyframe of keyframes) if (keyframe[3] > -0.03) box.expandByPoint(new Vector3().fromArray(keyframe, 1));
  }
  box.max.z = Math.max(box.max.z, 0.42);
  return box.expandByScalar(0.06).getBoundingSphere(new THREE.Sphere());
}

function lights(target) {
  const sun = Object.assign(new THREE.DirectionalLight(0xffffff, 0.65), { castShadow: true });
  sun.position.copy(target).add(new Vector3(0.6, -0.7, 2));
  sun.target.position.copy(target);
  sun.shadow.mapSize.set(1024, 1024);
  Object.assign(sun.shadow.camera, { left: -0.8, right: 0.8, top: 0.8, bottom: -0.8, near: 0.5, far: 4 });
  const sky = new THREE.HemisphereLight(0xffffff, 0x555555, 0.6);
  sky.position.copy(UP);
  return [sun, sun.target, sky];
}

await customElements.whenDefined("play-bar");

customElements.define("run-viewer", class extends HTMLElement {
  async connectedCallback() {
    if (this.run) return;
    const held = this.querySelector("script");
    this.run = held ? JSON.parse(held.textContent) : await (await fetch(this.dataset.poses)).json();
    if (!this.isConnected) return; // The page has moved on while the poses came.
    if (this.run.error) return this.tell(this.run.error);
    try {
      this.renderer = new THREE.WebGLRenderer({ antialias: true, alpha: true });
    } catch {
      return this.tell("This browser cannot draw in 3D, since WebGL is off. The studio can save the run as a video instead.");
    }
    this.innerHTML = `<div class="view" tabindex="0" role="img" aria-label="The run in 3D. The arrow keys orbit.">
      <p class="caption"></p></div><play-bar></play-bar>`;
    [this.view, this.bar] = this.children;
    this.build();
    this.control();
    this.follow(this.closest(".watching").querySelector(".steps"));
    this.watcher = new ResizeObserver(() => this.resize());
    this.watcher.observe(this.view);
    this.bar.seek(0);
    if (!held && !this.closest("details") && !matchMedia("(prefers-reduced-motion)").matches) this.bar.play();
  }

  disconnectedCallback() {
    queueMicrotask(() => this.isConnected || [this.controls, this.renderer].forEach((part) => part?.dispose()));
  }

  tell(text) {
    this.replaceChildren(Object.assign(document.createElement("p"), { className: "note", textContent: text }));
  }

  build() {
    const { bodies, frames, framesPerS } = this.run;
    this.extent = extentOf(bodies);
    this.scene = new THREE.Scene().add(...lights(this.extent.center));
    for (const body of bodies) {
      body.group = new THREE.Group().add(...body.solids.map((solid) => meshOf(solid, body.part)));
      this.scene.add(body.group);
      if (body.part !== "object") continue;
      body.label = Object.assign(document.createElement("span"), { className: "label" });
      this.view.prepend(body.label);
    }
    this.renderer.outputEncoding = THREE.sRGBEncoding;
    this.renderer.shadowMap.enabled = true;
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.view.prepend(this.renderer.domElement);
    this.bar.duration = (frames - 1) / framesPerS;
  }

  control() {
    this.camera = new THREE.PerspectiveCamera(32, 1, 0.05, 30);
    this.camera.up.copy(UP);
    const { yawRad } = this.run; // Over the robot's left shoulder, so that its left is the screen's.
    this.camera.position.set(Math.cos(yawRad), Math.sin(yawRad), Math.tan(FIRST_ELEVATION_RAD));
    this.camera.position.setLength(4 * this.extent.radius).add(this.extent.center);
    this.controls = new THREE.TrackballControls(this.camera, this.renderer.domElement);
    Object.assign(this.controls, { staticMoving: true, rotateSpeed: 2.5, panSpeed: 0.4, minDistance: 0.2, maxDistance: 8, keys: [] });
    this.controls.target.copy(this.extent.center);
    this.swayedRad = 0;
    // The controls work from the canvas's place in the page, which may have changed.
    this.view.addEventListener("pointerdown", () => this.controls.handleResize(), true);
    this.view.addEventListener("pointermove", ({ buttons }) => buttons && this.steered());
    this.controls.addEventListener("end", () => this.steered());
    this.view.onkeydown = (event) => {
      if (!ORBIT_KEYS[event.key]) return;
      event.preventDefault();
      this.orbit(...ORBIT_KEYS[event.key]);
      this.steered();
    };
  }

  steered() {
    this.isSteered = true;
    this.draw();
  }

  // It also keeps the horizon level and the camera above the table, which a trackball would not.
  orbit(byYawRad, byElevationRad) {
    const { position, up } = this.camera;
    const offset = position.clone().sub(this.controls.target);
    const yaw = Math.atan2(offset.y, offset.x) + byYawRad;
    const elevation = THREE.MathUtils.clamp(Math.asin(offset.z / offset.length()) + byElevationRad, ...ELEVATIONS_RAD);
    position.set(Math.cos(yaw), Math.sin(yaw), Math.tan(elevation)).setLength(offset.length()).add(this.controls.target);
    up.copy(UP);
    this.camera.lookAt(this.controls.target);
  }

  resize() {
    const { clientWidth: width, clientHeight: height } = this.view;
    if (!width) return;
    this.renderer.setSize(width, height, false);
    Object.assign(this.camera, { aspect: width / height, zoom: Math.min(width / height, 1) }).updateProjectionMatrix();
    this.draw();
  }

  // The steps have a time each. One is current after its start, and up to and at its end.
  follow(list) {
    const [steps, failures] = ["[data-start]", "[data-failed]"].map((kind) => [...list.querySelectorAll(kind)]);
    const within = (seconds) => Math.min(Number(seconds), this.bar.duration);
    const caption = this.view.querySelector(".caption");
    this.bar.stops = failures.map(({ dataset }) => within(dataset.failed));
    list.onclick = ({ target }) => {
      this.chosen = target.closest("li");
      const { start, end, failed } = this.chosen?.dataset ?? {};
      if (start) this.bar.play(within(start), within(end));
      else if (failed) this.bar.seek(within(failed));
    };
    this.bar.addEventListener("time", () => {
      const { time } = this.bar;
      const spans = ({ dataset: { start, end, failed } }) => within(start ?? failed) <= time && time <= within(end ?? failed);
      if (this.chosen && !spans(this.chosen)) this.chosen = null;
      const ended = time >= this.bar.duration && list.lastElementChild?.matches(".failure") && failures.at(-1);
      const current = this.chosen ?? failures.findLast(spans) ?? (ended || steps.findLast(({ dataset }) => within(dataset.start) < time));
      if (current !== this.current) {
        this.current?.removeAttribute("aria-current");
        current?.setAttribute("aria-current", "step");
        if (current && !this.chosen) list.scrollTop = current.offsetTop - list.clientHeight / 3;
        this.current = current;
      }
      caption.textContent = current?.querySelector("[data-caption]").textContent ?? "Start";
      caption.classList.toggle("failed", failures.includes(current));
      this.draw();
    });
  }

  draw() {
    if (!this.view.clientWidth) return;
    const swayRad = this.isSteered ? this.swayedRad : SWAY_RAD * Math.sin((2 * Math.PI * this.bar.time) / SWAY_S);
    this.controls.update();
    this.orbit(swayRad - this.swayedRad, 0);
    this.swayedRad = swayRad;
    for (const { group, keyframes } of this.run.bodies) pose(group, keyframes, this.bar.time * this.run.framesPerS);
    this.renderer.render(this.scene, this.camera);
    this.placeLabels();
  }

  // From the top down, so that the name of a bowl gives way to that of what lies in it.
  placeLabels() {
    const { clientWidth: width, clientHeight: height } = this.view;
    const labelled = this.run.bodies.filter(({ label }) => label).sort((a, b) => b.group.position.z - a.group.position.z);
    const placed = [];
    const frame = this.bar.time * this.run.framesPerS;
    for (const { group, label, labels } of labelled) {
      label.textContent = labels.findLast(([number]) => number <= frame + 1e-6)[1];
      const { x, y, z } = group.position.clone().project(this.camera);
      label.hidden = z > 1 || group.position.z < -0.03;
      const spot = { left: (width * (1 + x)) / 2, top: (height * (1 - y)) / 2, half: label.offsetWidth / 2 };
      for (const other of placed.toSorted((a, b) => a.top - b.top)) {
        const meets = Math.abs(other.left - spot.left) < other.half + spot.half && Math.abs(other.top - spot.top) < label.offsetHeight;
        if (meets) spot.top = other.top + label.offsetHeight + 1;
      }
      placed.push(spot);
      Object.assign(label.style, { left: `${spot.left}px`, top: `${spot.top}px` });
    }
  }
});
