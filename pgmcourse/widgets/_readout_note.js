// ipywidgets reads "1,000" as 1, and moves a typed number to a slider's nearest stop, all before the kernel
// hears of it. This stands next to the sliders, and says what became of the typed text.

const number = (text) => (text.trim() ? Number(text.replace("−", "-")) : NaN);

function mount({ el, signal }) {
  el.classList.add("pgm-readout-note");
  el.setAttribute("aria-live", "polite");
  const ours = (target) => el.closest(".pgm-explorer")?.contains(target);
  let edited = null;

  function enter(readout) {
    const typed = readout.textContent.trim();
    const wanted = number(typed);
    edited = null;
    // An empty readout leaves the slider where it was.
    readout.textContent = Number.isFinite(wanted) ? wanted.toFixed(15) : "";
    setTimeout(() => {
      const shown = readout.textContent;
      if (!typed || number(shown) === wanted) return;
      el.textContent = Number.isFinite(wanted)
        ? `The slider has no stop at ${typed}, so it is at ${shown}.`
        : `“${typed}” is not a plain number like 0.5 or 1000, so the slider stays at ${shown}.`;
    });
  }

  // A slider through a list would tell a screen reader the place in the list, and not the value.
  const speak = (slider) =>
    slider
      .querySelector(".noUi-handle")
      .setAttribute("aria-valuetext", slider.querySelector(".widget-readout").textContent);
  const changes = new MutationObserver(([{ target }]) => speak(target.closest(".widget-slider")));

  const listeners = {
    input: ({ target }) => (edited = target.matches(".widget-readout") ? target : null),
    pointerdown: () => (el.textContent = ""),
    keydown({ target, key }) {
      if (target === edited && key === "Enter") enter(target);
      else el.textContent = "";
    },
    blur({ target }) {
      changes.disconnect();
      if (target === edited) enter(target);
    },
    focus({ target }) {
      const slider = target.matches(".noUi-handle") && target.closest(".widget-slider");
      if (!slider || !slider.querySelector(".widget-readout")?.textContent) return;
      speak(slider);
      changes.observe(slider.querySelector(".widget-readout"), { childList: true });
    },
  };
  // On the document, because `el` is not in the page yet, and capturing, so as to come before ipywidgets.
  for (const [type, listener] of Object.entries(listeners)) {
    const options = { capture: true, signal };
    document.addEventListener(type, (event) => ours(event.target) && listener(event), options);
  }
  signal.addEventListener("abort", () => changes.disconnect());
}
