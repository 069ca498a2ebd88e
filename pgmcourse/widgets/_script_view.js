// Follows a view's own script, which defines `mount({ el, send, signal })`. That may return a function,
// which is called with what the kernel wants shown, now and at each change. `signal` aborts when the view goes.

export default {
  async render({ model, el }) {
    const state = await model.widget_manager.get_model(model.get("_state_id"));
    const gone = new AbortController();
    const show = mount({ el, send: (message) => model.send(message), signal: gone.signal });
    const refresh = () => show?.(state.get("shown"));
    state.on("change:shown", refresh);
    refresh();
    return () => {
      state.off("change:shown", refresh);
      gone.abort();
    };
  },
};
