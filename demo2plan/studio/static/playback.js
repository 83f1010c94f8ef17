// Seeks a video from its timeline or steps, and steps through a plan's pictures.

function showSlide(stepper, index) {
  const slides = [...stepper.querySelectorAll("li")];
  const slide = slides[index];
  if (!slide) return;
  slides.forEach((other) => other.removeAttribute("aria-current"));
  slide.setAttribute("aria-current", "step");
  stepper.querySelector(".picture").replaceChildren(slide.querySelector("svg").cloneNode(true));
  stepper.querySelector("output").value = slide.querySelector("span").textContent;
}

function stepBy(stepper, change) {
  const index = [...stepper.querySelectorAll("li")].findIndex((slide) => slide.hasAttribute("aria-current"));
  showSlide(stepper, index + change);
}

document.addEventListener("click", ({ target, detail, clientX }) => {
  const [video, stepper, track] = [document.querySelector("main video"), target.closest("[data-stepper]"), target.closest(".track")];
  if (video && track && detail) {
    const { left, width } = track.getBoundingClientRect();
    video.currentTime = ((clientX - left) / width) * track.parentElement.dataset.duration;
  } else if (video && target.dataset.seek) {
    video.currentTime = Number(target.dataset.seek);
  } else if (target.dataset.step) {
    stepBy(stepper, Number(target.dataset.step));
  } else if (stepper) {
    showSlide(stepper, [...stepper.querySelectorAll("li")].indexOf(target.closest("li")));
  }
});

document.addEventListener("keydown", ({ target, key }) => {
  const stepper = target.closest("#result")?.querySelector("[data-stepper]");
  const change = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (stepper && change) stepBy(stepper, change);
});

// Media events do not bubble.
document.addEventListener("timeupdate", ({ target }) => {
  const timeline = document.querySelector(".timeline");
  timeline?.style.setProperty("--played", `${Math.min((100 * target.currentTime) / timeline.dataset.duration, 100)}%`);
}, true);
