// JupyterLab loads an extension as a webpack container, which is an object with `init` and `get`.
// This one hands over to plain modules that the server extension serves, so nothing needs to be built.
// Browsers keep this file for good: if it changes, its name must change too.
(window._JUPYTERLAB ??= {}).pgmcourse = {
  init(shared) {
    this.shared = shared;
  },
  async get() {
    const { pgmcourseUrl } = JSON.parse(document.getElementById("jupyter-config-data").textContent);
    const plugins = pgmcourseUrl ? (await import(`${pgmcourseUrl}/static/plugin.js`)).default : [];
    return () => ({ __esModule: true, default: plugins });
  },
};
