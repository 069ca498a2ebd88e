// What the course needs to know about a notebook's tab.

import { MessageLoop } from "./jupyter.js";

const KERNELS_OWN = ["kernelspec", "language_info"];

/** Call `react` now if the tab is in front, and each time that it comes there. */
export function whenShown(panel, react) {
  MessageLoop.installMessageHook(panel, (_, { type }) => {
    if (type === "after-show" || (type === "after-attach" && !panel.isHidden)) setTimeout(react);
    return true;
  });
  if (panel.isVisible) react();
}

/** A kernel writes its version into a notebook, and JupyterLab would then ask to save what was only read. */
export async function ignoreKernelsNotes({ context }) {
  const { model } = context;
  const work = () => {
    const { cells, metadata } = model.toJSON();
    return JSON.stringify([cells, Object.entries(metadata).filter(([key]) => !KERNELS_OWN.includes(key))]);
  };
  await context.ready;
  let opened = model.dirty ? null : work();
  context.saveState.connect(() => (opened = null));
  model.metadataChanged.connect((_, { key }) => {
    if (KERNELS_OWN.includes(key)) setTimeout(() => !model.isDisposed && opened === work() && (model.dirty = false));
  });
}
