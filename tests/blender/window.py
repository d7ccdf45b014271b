"""What needs a window: work in steps, Esc, the redo panel, the file browser, and drawing the panels."""
import os
import sys
import traceback
from pathlib import Path

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))
from stage import box, chunks, inspect, state  # noqa: E402


def within(kind):
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == kind:
                return bpy.context.temp_override(window=window, area=area, region=area.regions[-1])


def press(key, **held):
    for value in ("PRESS", "RELEASE"):
        bpy.context.window_manager.windows[0].event_simulate(key, value, x=200, y=300, **held)


def until(condition):
    """Each yield lets Blender handle its events and draw."""
    yield
    while not condition():
        yield
    yield


def is_idle():
    return not any(window.modal_operators for window in bpy.context.window_manager.windows)


def show_panels():
    with within("VIEW_3D"):
        bpy.context.space_data.show_region_ui = True
        sidebar = next(region for region in bpy.context.area.regions if region.type == "UI")
    yield from until(lambda: sidebar.active_panel_category != "UNSUPPORTED")
    sidebar.active_panel_category = "Rubble"


def session():
    with within("VIEW_3D"):
        box("Wall_B", (6, 0.5, 4), "Stone")
        bpy.ops.ed.undo_push()
    yield from show_panels()
    before = state()

    with within("VIEW_3D"):
        assert bpy.ops.rubble.fracture("INVOKE_DEFAULT", True, chunks=100_000) == {"RUNNING_MODAL"}
    yield from until(lambda: len(bpy.data.meshes) > len(before[1][0]))
    press("DEL")
    press("ESC")
    yield from until(is_idle)
    assert state() == before

    with within("VIEW_3D"):
        bpy.ops.rubble.fracture("INVOKE_DEFAULT", True, chunks=30, pattern="IMPACT", physics=True)
    yield from until(is_idle)
    assert len(chunks()) == 30

    bpy.context.window_manager.operators[-1].chunks = 20
    with within("VIEW_3D"):
        bpy.ops.ed.undo_redo("EXEC_DEFAULT", True)
    yield
    assert len(chunks()) == 20

    bundle = Path(bpy.app.tempdir) / "wall.rubble"
    with within("VIEW_3D"):
        bpy.ops.rubble.bake("INVOKE_DEFAULT", filepath=str(bundle))
    yield from until(lambda: within("FILE_BROWSER"))
    with within("FILE_BROWSER"):
        bpy.ops.file.execute()
    yield from until(lambda: bundle.exists() and is_idle())
    assert len(inspect(bundle)["chunks"]) == 20

    with within("VIEW_3D"):
        bpy.ops.ed.undo()
    assert state() == before, (state(), before)
    print("The window's tests passed")


def step():
    try:
        next(steps)
        return 0.1
    except StopIteration:
        pass
    except Exception:
        traceback.print_exc()
    sys.stdout.flush()
    os._exit(0)


bpy.context.preferences.view.show_splash = False
steps = session()
bpy.app.timers.register(step)
