// Play, pause and seek. It follows a video if it is given one, and otherwise keeps the time itself.
// It imports nothing, since the report holds a copy.

customElements.define("play-bar", class extends HTMLElement {
  media = null;
  stops = []; // The times at which playing rests for a while.
  #time = 0;
  #until = null; // While it plays, the time at which it is to pause.
  #restsUntilMs = 0;

  connectedCallback() {
    this.innerHTML = `<button type="button" aria-label="Play">▶</button>
      <input type="range" min="0" max="1" step="any" value="0" aria-label="Time"><output></output>
      <select aria-label="Speed"><option value="0.5">½×</option><option value="1" selected>1×</option>
      <option value="2">2×</option><option value="4">4×</option></select>`;
    [this.button, this.slider, this.clock, this.speed] = this.children;
    this.button.onclick = () => (this.isPlaying ? this.pause() : this.play());
    this.slider.oninput = () => this.seek(this.slider.valueAsNumber);
    this.speed.onchange = () => this.media && (this.media.playbackRate = this.speed.value);
  }

  disconnectedCallback() { this.pause(); }

  get isPlaying() { return this.#until !== null; }
  get time() { return this.#time; }
  get duration() { return Number(this.slider.max); }
  set duration(seconds) { this.slider.max = seconds; }

  seek(seconds) {
    this.pause();
    if (this.media) this.media.currentTime = seconds;
    this.#show(seconds);
  }

  play(from = this.time >= this.duration ? 0 : this.time, until = this.duration) {
    this.seek(from);
    this.#until = until;
    Object.assign(this.button, { textContent: "❚❚", ariaLabel: "Pause" });
    this.media?.play().catch(() => {}); // It is refused only if a pause came first.
    this.#tick(performance.now());
  }

  pause() {
    cancelAnimationFrame(this.frame);
    this.media?.pause();
    [this.#until, this.#restsUntilMs] = [null, 0];
    Object.assign(this.button, { textContent: "▶", ariaLabel: "Play" });
  }

  #tick(beforeMs) {
    this.frame = requestAnimationFrame(() => {
      const nowMs = performance.now();
      const passed = nowMs < this.#restsUntilMs ? 0 : (Math.min(nowMs - beforeMs, 500) / 1000) * this.speed.value;
      let time = this.media ? this.media.currentTime : this.time + passed;
      const stop = this.stops.find((at) => this.time < at && at <= time && at < this.#until);
      if (stop !== undefined) [time, this.#restsUntilMs] = [stop, nowMs + 3000];
      if (time >= this.#until || this.media?.ended) return this.seek(this.#until);
      this.#show(time);
      this.#tick(nowMs);
    });
  }

  #show(seconds) {
    this.#time = this.slider.value = seconds;
    this.clock.value = `${seconds.toFixed(1)} / ${this.duration.toFixed(1)} s`;
    this.dispatchEvent(new Event("time"));
  }
});
