// While a control in a cell has the focus, plain keys are its own. JupyterLab would read `d d` as "delete the cell".

const CONTROLS = ".jp-OutputArea-output *, .jp-Cell summary, .pgm-progress";

function isForJupyter({ key, ctrlKey, metaKey, shiftKey, altKey }) {
  return ctrlKey || metaKey || (key === "Enter" && (shiftKey || altKey)); // saving and running still work
}

export function keepKeysInControls() {
  const decide = (event) => {
    const control = event.target;
    if (!control.closest?.(CONTROLS)) return;
    control.toggleAttribute("data-lm-suppress-shortcuts", !isForJupyter(event));
    if (event.key === "Escape") control.closest(".jp-Cell")?.focus({ preventScroll: true });
  };
  window.addEventListener("keydown", decide, { capture: true });
}
