"""What the tour says, and how it sees that it has been done."""

from turmbau.base.language import tr
from turmbau.window.sandbox.screen import SandboxScreen
from turmbau.window.sandbox.tool_panel import Tool
from turmbau.window.sandbox.tour import Advice, TourStep

_TOWER_MM = 30.0  # from its lowest piece to its highest


def tour_steps(screen: SandboxScreen) -> list[TourStep]:
    """What is switched on counts as −1, so that its step lasts until it is switched off again."""
    bar, search = screen.guidance.bar.buttons, screen.guidance.search
    finding = Advice(tr("Search (Ctrl+K) finds every command by a few letters. Try “arch”."), bar["Ctrl+K"])
    aiming = Advice(tr("Choose a puzzle (Ctrl+P), or go on building. F1 lists the keys."), bar["Ctrl+P"])
    return [
        TourStep(tr("Set down a plank"), lambda: _placing(screen), lambda: len(screen.sandbox.table.sight[0].pieces)),
        TourStep(tr("Build fast"), lambda: _repeating(screen), lambda: _has_selected_a_tower(screen)),
        TourStep(tr("See why it stands"), lambda: _looking(screen), lambda: -screen.xray.on),
        TourStep(tr("Knock it over"), lambda: _felling(screen), lambda: -bool(screen.timeline.playback)),
        TourStep(tr("Find anything"), lambda: finding, lambda: -search.isVisible()),
        TourStep(tr("Something to aim for"), lambda: aiming, lambda: bool(screen.puzzling.attempt)),
    ]


def _placing(screen: SandboxScreen) -> Advice:
    if screen.grip.piece:
        return Advice(tr("Click the table to set it down."))
    plank = screen.pieces.buttons["plank"]
    control = plank if plank.isVisibleTo(screen.pieces) else screen.pieces.tabs[0]
    return Advice(tr("Click the plank in the toy box, on the left."), control)


def _has_selected_a_tower(screen: SandboxScreen) -> bool:
    chosen = screen.selecting.selection.ids
    heights_mm = [piece.position_mm[2] for piece in screen.sandbox.table.last_rest.pieces if piece.id in chosen]
    return max(heights_mm, default=0) - min(heights_mm, default=0) > _TOWER_MM


def _repeating(screen: SandboxScreen) -> Advice:
    count, patterns = len(screen.selecting.selection.ids), screen.repeating.buttons
    if screen.tools.tool is not Tool.SELECT:
        return Advice(tr("Choose Select (A), to make many out of one."), screen.tools.tool_buttons[Tool.SELECT])
    if not count:
        return Advice(tr("Click your plank."))
    if not patterns["ring"].isVisible():
        text = tr("Click Repeat (Ctrl+R).") if count == 1 else tr("Click Repeat (Ctrl+R) again, to make a tower of it.")
        return Advice(text, screen.guidance.bar.buttons["Ctrl+R"])
    pattern = patterns["ring" if count == 1 else "upward"]
    if pattern.isChecked():
        return Advice(tr("The ghosts show where the copies go. Press Enter to place them."))
    return Advice(tr("Choose “{pattern}”, on the right.", pattern=pattern.text()), pattern)


def _looking(screen: SandboxScreen) -> Advice:
    switch = screen.guidance.bar.buttons["I"]
    if screen.xray.on:
        return Advice(tr("Point at a piece to see what it bears. Then switch the X-ray off again (I)."), switch)
    return Advice(tr("Switch on the X-ray (I). It shows the forces, and the weakest joint."), switch)


def _felling(screen: SandboxScreen) -> Advice:
    timeline = screen.timeline
    if timeline.playback:
        return Advice(tr("Drag the slider to and fro. Esc brings the present back."), timeline.bar.leave)
    if screen.blaming.latest:
        return Advice(tr("Watch the fall again (Ctrl+T), as slowly as you like."), timeline.bar.watch)
    text = tr("Choose Push (P), and drag from a piece until something falls. A longer drag pushes harder.")
    return Advice(text, screen.tools.tool_buttons[Tool.PUSH])
