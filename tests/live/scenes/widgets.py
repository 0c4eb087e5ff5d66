"""A GTK 4 window, drawn by GTK's OpenGL renderer."""

import ctypes
import sys

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk  # noqa: E402

GL_RENDERER = 0x1F01


def save(window, loop):
    snapshot = Gtk.Snapshot()
    Gtk.WidgetPaintable.new(window).snapshot(snapshot, window.get_width(), window.get_height())
    renderer = window.get_renderer()
    if "GL" in renderer.__gtype__.name:
        renderer.render_texture(snapshot.to_node(), None).save_to_png(sys.argv[1])
        get_string = ctypes.CDLL("libGL.so.1").glGetString
        get_string.restype = ctypes.c_char_p
        print("renderer:", get_string(GL_RENDERER).decode())
    loop.quit()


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
GLib.timeout_add(1500, save, window, loop)
loop.run()
