"""A GTK 4 window, drawn by GTK's OpenGL renderer."""

import ctypes
import subprocess
import sys

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk  # noqa: E402

GL_RENDERER = 0x1F01


def save():
    if "GL" in window.get_renderer().__gtype__.name:
        window.get_surface().create_gl_context().make_current()
        get_string = ctypes.CDLL("libGL.so.1").glGetString
        get_string.restype = ctypes.c_char_p
        print("renderer:", get_string(GL_RENDERER).decode())
        subprocess.run(["import", "-window", "root", "-trim", "+repage", sys.argv[1]])
    loop.quit()


def painted(clock):
    clock.disconnect_by_func(painted)
    GLib.timeout_add(1500, save)  # After the transitions.


box = Gtk.Box(orientation="vertical", spacing=12, margin_top=20, margin_bottom=20, margin_start=20, margin_end=20)
for widget in [Gtk.Label(label="<big><b>Drawn with no GPU</b></big>", use_markup=True),
               Gtk.Button(label="Render", css_classes=["suggested-action"]),
               Gtk.CheckButton(label="Same pixels everywhere", active=True),
               Gtk.Switch(active=True, halign="start"),
               Gtk.Scale(adjustment=Gtk.Adjustment(value=70, upper=100)),
               Gtk.ProgressBar(fraction=0.4, show_text=True)]:
    box.append(widget)
window = Gtk.Window(child=box, default_width=400)
window.present()
loop = GLib.MainLoop()
window.get_frame_clock().connect("after-paint", painted)
loop.run()
