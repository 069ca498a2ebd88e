// Shows the HTML that Python made, and reports clicks and arrow keys in its two lists.
const STEPS = { ArrowUp: -1, ArrowDown: 1, PageUp: -5, PageDown: 5 };

function mount({ el, send, signal }) {
  el.classList.add("pgm-topics", "mathjax_ignore", "tex2jax_ignore");
  const list = (control) => el.querySelector(`[data-control="${control}"]`);

  function reveal() {
    const topics = list("topic");
    const chosen = topics?.querySelector('[aria-selected="true"]');
    if (!chosen) return;
    const lowest = chosen.offsetTop + chosen.offsetHeight - topics.clientHeight;
    topics.scrollTop = Math.min(Math.max(topics.scrollTop, lowest), chosen.offsetTop);
  }

  function show({ html }) {
    if (!html) return; // the first page has not come yet, or it failed
    const focused = el.contains(document.activeElement) && document.activeElement.dataset.control;
    const scrolled = list("topic")?.scrollTop ?? 0;
    el.innerHTML = html;
    list("topic").scrollTop = scrolled;
    reveal();
    if (focused) list(focused).focus({ preventScroll: true });
  }

  el.addEventListener("click", ({ target }) => {
    const option = target.closest("[data-value]");
    if (option) send({ control: option.parentNode.dataset.control, value: Number(option.dataset.value) });
  });
  el.addEventListener("keydown", (event) => {
    const { control } = event.target.dataset;
    if (!control || !(event.key in STEPS)) return;
    event.preventDefault();
    event.stopPropagation();
    send({ control, step: STEPS[event.key] });
  });
  el.dataset.lmSuppressShortcuts = "true"; // or JupyterLab would move to another cell
  const sizes = new ResizeObserver(reveal); // the list has no height until it is in the page
  sizes.observe(el);
  signal.addEventListener("abort", () => sizes.disconnect());
  return show;
}
