// Steps through a plan's pictures.

const chosen = new WeakMap(); // For each series, the number of the slide that is enlarged.

function showSlide(stepper, wanted) {
  const slides = [...stepper.querySelectorAll("li")];
  const index = Math.min(Math.max(wanted, 0), slides.length - 1);
  chosen.set(stepper, index);
  slides.forEach((slide, number) => slide.setAttribute("aria-current", number === index ? "step" : "false"));
  stepper.querySelector(".enlarged").replaceChildren(slides[index].querySelector(".picture").cloneNode(true));
  stepper.querySelector("output").value = slides[index].querySelector(".caption").textContent;
}

function showAll() {
  for (const stepper of document.querySelectorAll("[data-stepper]")) showSlide(stepper, chosen.get(stepper) ?? 0);
}

document.addEventListener("click", ({ target }) => {
  const [stepper, slide] = [target.closest("[data-stepper]"), target.closest("li")];
  if (target.dataset.step) showSlide(stepper, chosen.get(stepper) + Number(target.dataset.step));
  else if (stepper && slide) showSlide(stepper, [...slide.parentElement.children].indexOf(slide));
});

document.addEventListener("keydown", ({ target, key }) => {
  const stepper = target.closest("#result")?.querySelector("[data-stepper]");
  const change = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (stepper && change) showSlide(stepper, chosen.get(stepper) + change);
});

document.addEventListener("refreshed", showAll);
showAll();
