"""Widgets whose view is a graph that can be clicked."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import ipywidgets
from matplotlib.figure import Figure

from .._validation import one_or_many, unknown
from ..plots import GraphScene
from ..plots.graphs.compose import compose
from ..plots.graphs.paint import paint
from ._click_controls import Clicks, EdgeClicks
from ._controls import Control, describe, sweep
from ._explorer import MAX_FRAMES, Explorer, Frame
from ._graph_view import GraphView, plain_label
from ._still_picture import with_footer

_MAX_CLICKS = 12  # the longest sequence of clicks in `settings`


@dataclass(frozen=True, eq=False, kw_only=True)
class Scene(GraphScene):
    """What a `GraphExplorer` shows: a `plots.GraphScene`, a `caption`, and nodes `locked` against clicks.

    >>> Scene([("rain", "grass")], observed="grass", caption="The grass is wet.").caption
    'The grass is wet.'
    """

    caption: str = ""
    locked: Any = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        self._keep(locked=self._nodes(self.locked, "locked"))


class GraphExplorer(Explorer):
    """A graph that follows its controls, one of which is `node_clicks`, `state_clicks` or `edge_clicks`.

    At each change, `draw` is called with the controls' values by name, and returns a `Scene`. A change in
    a control named in `reset_by` resets the clicks. If `main` names the clicks, `frames` shows those of
    `tour`, one after another.

    >>> from pgmcourse.widgets import node_clicks
    >>> def draw(seen):
    ...     return Scene([("a", "c"), ("b", "c")], observed=seen, caption=f"{len(seen)} observed.")
    >>> collider = GraphExplorer(draw, {"seen": node_clicks("observed")}, alt="A collider.")
    >>> collider.click("c")
    >>> collider.values, collider.caption
    ({'seen': ('c',)}, '1 observed.')
    """

    def __init__(
        self,
        draw: Callable[..., Scene],
        controls: Mapping[str, Control],
        *,
        alt: str,
        figsize: tuple[float, float] = (8, 3.4),
        main: str | None = None,
        tour: Iterable[Any] = (),
        reset_by: str | Iterable[str] = (),
        panel: ipywidgets.Widget | None = None,
    ) -> None:
        names = [name for name, control in controls.items() if isinstance(control, Clicks)]
        if len(names) != 1:
            raise ValueError("exactly one control must be node_clicks, state_clicks or edge_clicks")
        self._name, self._clicks = names[0], controls[names[0]]
        self._draw, self._figsize, self._tour = draw, figsize, list(tour)
        if (main == self._name) != bool(self._tour):
            raise ValueError(f"a tour of clicks and main={self._name!r} go together")
        self._reset_by = one_or_many(reset_by, controls, "control in reset_by")
        self.scene = Scene([])
        self._view = GraphView(self._clicks, figsize, alt)
        super().__init__(self._view, controls, alt=alt, main=main, panel=panel)
        self.add_class("pgm-graph-explorer")

    @property
    def targets(self) -> list[Any]:
        """The nodes, or the edges, that can be clicked now."""
        return self._targets(self.scene)

    def click(self, target: Any) -> None:
        """Do what a click on this node or edge does."""
        either_way = isinstance(self._clicks, EdgeClicks) and target[::-1] in self.targets
        if target not in self.targets and not either_way:
            raise unknown("thing to click", target, self.targets)
        self._clicks.value = self._clicks.after(self._clicks.value, target)

    def set(self, **values: Any) -> None:
        if any(values[name] != self.controls[name].value for name in self._reset_by if name in values):
            values.setdefault(self._name, self._clicks.start)
        super().set(**values)

    def still(self) -> bytes:
        figure = Figure(figsize=self._figsize, dpi=100, facecolor="white")
        figure.set_layout_engine("none")
        paint(figure.add_axes((0, 0, 1, 1)), compose(Scene([]) if self.error else self.scene))
        others = [describe(c) for c in self.controls.values() if c is not self._clicks and c.description]
        return with_footer(figure, self.caption, [*others, self._summary()])

    def settings(self) -> list[dict[str, Any]]:
        """Also clicks: on single targets, again and again, and on one after another."""
        fresh = self.values | {self._name: self._clicks.start}
        usual = [self._without_stale_clicks(setting) for setting in super().settings()]
        others = [name for name in self.controls if name != self._name]
        ends = [fresh | {name: end} for name in others for end in sweep(self.controls[name], 2)]
        runs = [self._repeated(self.values, target) for target in self.targets[:MAX_FRAMES]]
        runs += [self._in_turn(setting) for setting in (fresh, *ends)]
        return usual + [setting for run in runs for setting in run]

    def frames(self) -> list[Frame]:
        if self.main != self._name:
            return super().frames()
        with self._restoring():
            self._clicks.reset()
            frames = [Frame(self._summary(), self.still())]
            for target in self._tour[: MAX_FRAMES - 1]:
                self.click(target)
                frames.append(Frame(self._summary(), self.still()))
        return frames

    def _redraw(self, change: Any = None) -> None:
        if change and not self._paused and any(change.owner is self.controls[n] for n in self._reset_by):
            self.set(**{self._name: self._clicks.start})
        else:
            super()._redraw()

    def _render(self, values: dict[str, Any]) -> str:
        try:
            scene = self._scene(values)
            self._view.show(scene, compose(scene), self._targets(scene))
        except Exception:
            self._view.update(stale=True)  # dimmed but not removed, so that the click can be taken back
            raise
        self.scene = scene
        return scene.caption

    def _scene(self, values: dict[str, Any]) -> Scene:
        if not isinstance(scene := self._draw(**values), Scene):
            raise TypeError(f"draw must return a Scene, but gave {scene!r}")
        if not isinstance(self._clicks, EdgeClicks):
            return scene
        # A candidate that is switched off is still drawn, or there would be nothing to click.
        drawn = {frozenset(edge) for edge in (*scene.graph.edges, *scene.dashed)}
        possible = [edge for edge in self._clicks.candidates if all(end in scene.graph for end in edge)]
        return replace(scene, faint=[*scene.faint, *(e for e in possible if frozenset(e) not in drawn)])

    def _targets(self, scene: Scene) -> list[Any]:
        return self._clicks.targets(node for node in scene.graph if node not in scene.locked)

    def _summary(self) -> str:
        return self._clicks.summary(lambda node: plain_label(self.scene, node))

    def _without_stale_clicks(self, setting: dict[str, Any]) -> dict[str, Any]:
        moved = any(setting[name] != self.controls[name].value for name in self._reset_by)
        return setting | {self._name: self._clicks.start} if moved else setting

    def _clicked(self, setting: dict[str, Any], target: Any) -> dict[str, Any]:
        return setting | {self._name: self._clicks.after(setting[self._name], target)}

    def _repeated(self, start: dict[str, Any], target: Any) -> Iterator[dict[str, Any]]:
        setting = start
        for _ in range(_MAX_CLICKS):
            if (setting := self._clicked(setting, target)) == start:
                return
            yield setting
            if target not in self._offered(setting):
                return

    def _in_turn(self, setting: dict[str, Any]) -> Iterator[dict[str, Any]]:
        done: list[Any] = []
        while len(done) < _MAX_CLICKS and (left := [t for t in self._offered(setting) if t not in done]):
            done.append(left[0])
            yield (setting := self._clicked(setting, left[0]))

    def _offered(self, setting: dict[str, Any]) -> list[Any]:
        try:
            return self._targets(self._scene(setting))
        except Exception:  # the error is reported when this setting is drawn
            return []
