// Shows one step of the trace at a time. Without this script, and in print, all are shown.
const controls = document.getElementById("controls");
if (controls) {
  const [back, slider, forward, place] = controls.children;
  const steps = [...document.getElementById("steps").children];
  const last = steps.length - 1;
  const show = (wanted) => {
    const at = Math.max(0, Math.min(last, wanted));
    steps.forEach((step, number) => step.classList.toggle("away", number !== at));
    slider.value = at;
    place.textContent = `Step ${at} of ${last}`;
    back.setAttribute("aria-disabled", at === 0);
    forward.setAttribute("aria-disabled", at === last);
  };
  const move = (by) => show(slider.valueAsNumber + by);
  back.addEventListener("click", () => move(-1));
  forward.addEventListener("click", () => move(1));
  slider.addEventListener("input", () => move(0));
  document.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const taken = event.altKey || event.metaKey || event.target.matches("input, .scroll");
    const { top, bottom } = controls.parentElement.getBoundingClientRect();
    if (by && !taken && top < innerHeight && bottom > 0) move(by);
  });
  controls.hidden = false;
  show(0);
}

// In a notebook's frame, a link to a section would load the notebook's own address.
if (location.protocol === "about:") {
  for (const link of document.querySelectorAll("nav a")) link.href = `about:srcdoc${link.hash}`;
}

addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details")) details.open = true;
});
