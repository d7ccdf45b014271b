"""The commands. From a script they run to their end, and from the interface in steps, so that Esc can cancel them."""
import time
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from . import fractures, jobs, settings
from .jobs import Outcome
from .program import Refusal, Work

STEP_SECONDS = 0.05
NAVIGATION = {"MIDDLEMOUSE", "WHEELUPMOUSE", "WHEELDOWNMOUSE", "TRACKPADPAN", "TRACKPADZOOM", "NDOF_MOTION"}

PHYSICS: Any = BoolProperty(name="Physics", description="Make rigid bodies, held together by bonds that break")
FILEPATH: Any = StringProperty(name="File", subtype="FILE_PATH", options={"PATH_SUPPORTS_BLEND_RELATIVE"})
FILTER: Any = StringProperty(default="*.rubble;*.bytes", options={"HIDDEN"})
CHECK_EXISTING: Any = BoolProperty(default=True, options={"HIDDEN"})


class Job(settings.HasSettings, bpy.types.Operator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Go to Object Mode first")
        return bool(context.mode == "OBJECT")

    def work(self, context: bpy.types.Context) -> Work[Outcome]:
        raise NotImplementedError

    def take_unset(self, context: bpy.types.Context, from_fracture: bool) -> None:
        """Fills in the settings that the caller did not give: from the selected chunks, or else the 3D cursor."""
        unset = [name for name in settings.NAMES if not self.properties.is_property_set(name, ghost=False)]
        earlier = fractures.involving(context.scene, context.selected_objects) if from_fracture else []
        for name in unset:
            if earlier:
                setattr(self, name, getattr(earlier[0].rubble.settings, name))
            elif name == "impact":
                self.impact = context.scene.cursor.location

    def advance(self, context: bpy.types.Context, seconds: float) -> set[str]:
        deadline = time.monotonic() + seconds
        try:
            while True:
                progress = next(self.steps)
                context.window_manager.progress_update(100 * progress.share)
                if time.monotonic() > deadline:
                    context.workspace.status_text_set(f"{progress.doing}: {progress.share:.0%}. Esc cancels")
                    return {"RUNNING_MODAL"}
        except StopIteration as end:
            self.cancel(context)
            # The status bar shows the last.
            for text in (*end.value.notes, end.value.summary):
                self.report({"INFO"}, text)
            for text in end.value.warnings:
                self.report({"WARNING"}, text)
            return {"FINISHED"}
        except (Refusal, OSError) as error:
            self.cancel(context)
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        except BaseException:
            self.cancel(context)
            raise

    def start(self, context: bpy.types.Context, in_steps: bool) -> set[str]:
        self.timer = None
        # The context that is passed in ends with this call, and the work may outlast it.
        self.steps = self.work(bpy.context)
        context.window_manager.progress_begin(0, 100)
        state = self.advance(context, 0 if in_steps and not bpy.app.background else float("inf"))
        if "RUNNING_MODAL" in state:
            self.timer = context.window_manager.event_timer_add(0.01, window=context.window)
            context.window_manager.modal_handler_add(self)
        return state

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if event.type == "ESC":
            self.cancel(context)
            self.report({"INFO"}, "Cancelled")
            return {"CANCELLED"}
        if event.type == "TIMER":
            return self.advance(context, STEP_SECONDS)
        # Nothing may edit the scene under the work.
        return {"PASS_THROUGH"} if event.type in NAVIGATION else {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        if not hasattr(self, "steps"):  # The file browser was closed.
            return
        self.steps.close()
        context.window_manager.progress_end()
        if self.timer:
            context.window_manager.event_timer_remove(self.timer)
            self.timer = None
            context.workspace.status_text_set(None)


class RUBBLE_OT_fracture(Job):
    """Break the selected objects into chunks. With chunks selected, break their source again"""
    bl_idname = "rubble.fracture"
    bl_label = "Fracture"
    bl_options = {"REGISTER", "UNDO"}

    physics: PHYSICS

    def work(self, context: bpy.types.Context) -> Work[Outcome]:
        return jobs.fracture(context, self, self.physics)

    def draw(self, _context: bpy.types.Context) -> None:
        settings.draw(self.layout, self)
        self.layout.prop(self, "physics")

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        impact = tuple(self.impact if self.properties.is_property_set("impact") else context.scene.cursor.location)
        self.take_unset(context, from_fracture=True)
        self.impact = impact
        earlier = fractures.involving(context.scene, context.selected_objects)
        if earlier and not self.properties.is_property_set("physics", ghost=False):
            self.physics = bool(earlier[0].rubble.bonds)
        return self.start(context, in_steps=True)

    def execute(self, context: bpy.types.Context) -> set[str]:
        self.take_unset(context, from_fracture=False)
        return self.start(context, in_steps=False)


class RUBBLE_OT_bake(Job):
    """Write the selected objects as a bundle for a game. With chunks selected, use their source and settings"""
    bl_idname = "rubble.bake"
    bl_label = "Bake"

    filepath: FILEPATH
    filter_glob: FILTER
    check_existing: CHECK_EXISTING

    def work(self, context: bpy.types.Context) -> Work[Outcome]:
        return jobs.bake(context, self, self.filepath)

    def draw(self, _context: bpy.types.Context) -> None:
        settings.draw(self.layout, self)

    def check(self, _context: bpy.types.Context) -> bool:
        """Lets the file browser warn of the file that will in fact be replaced."""
        before, self.filepath = self.filepath, jobs.with_bundle_suffix(self.filepath)
        return bool(before != self.filepath)

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        try:
            name = fractures.selected_sources(context)[0].name
        except Refusal as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        self.take_unset(context, from_fracture=True)
        if not self.properties.is_property_set("filepath", ghost=False):
            folder = Path(self.filepath or bpy.data.filepath).parent
            self.filepath = str(folder / ("".join("_" if c in '/\\:*?"<>|' else c for c in name) + ".rubble"))
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        self.take_unset(context, from_fracture=True)
        return self.start(context, in_steps=self.options.is_invoke)


class RUBBLE_OT_restore(bpy.types.Operator):
    """Remove the selected fracture's chunks, and show the objects that it was made from"""
    bl_idname = "rubble.restore"
    bl_label = "Restore"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a chunk, in Object Mode")
        return context.mode == "OBJECT" and bool(fractures.involving(context.scene, context.selected_objects))

    def execute(self, context: bpy.types.Context) -> set[str]:
        chosen = fractures.involving(context.scene, context.selected_objects)
        try:
            for fracture in chosen:
                fractures.require_sources(context, fracture)
        except Refusal as refusal:
            self.report({"ERROR"}, str(refusal))
            return {"CANCELLED"}
        sources = []
        for fracture in chosen:
            sources += fractures.sources_of(fracture)
            fractures.remove(context, fracture)
        jobs.select(context, sources)
        return {"FINISHED"}
