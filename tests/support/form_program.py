"""A GTK form, run by the system's Python. It prints each thing that happens to it as JSON."""

import json
import os
import pty
import sys

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, Gtk  # noqa: E402


def tell(event, **facts):
    print(json.dumps({"event": event, **facts}), flush=True)


def add_field(label, visible=True):
    field = Gtk.Entry(visibility=visible, width_chars=30)
    row = Gtk.Box(spacing=12)
    row.add(Gtk.Label(label=label, mnemonic_widget=field, width_chars=9))
    row.add(field)
    column.add(row)
    field.connect("focus-in-event", lambda *_: tell("focus", field=label))
    return field


def submit(_button):
    texts = {label: field.get_text() for label, field in fields.items()}
    choices = {"Subscribe": subscribe.get_active(), "Size": size.get_active_text()}
    tell("submit", **texts, **choices, Copies=copies.get_value())


def on_pad(_pad, event):
    place = {"x": round(event.x_root), "y": round(event.y_root)}
    if event.type == Gdk.EventType.SCROLL:
        tell("scroll", direction=event.direction.value_nick, **place)
    elif event.type == Gdk.EventType.MOTION_NOTIFY:
        tell("motion", **place)
    else:
        tell(event.type.value_nick, button=event.get_button()[1], **place)


if sys.argv[2:] and pty.fork()[0] == 0:
    os.execvp(sys.argv[2], sys.argv[2:])

window = Gtk.Window(title=sys.argv[1], border_width=12)
Gtk.Settings.get_default().set_property("gtk-font-name", "DejaVu Sans 14")
# On a busy machine, a triple click can take longer than the usual 0.4 s.
Gtk.Settings.get_default().set_property("gtk-double-click-time", 10_000)
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=8)
fields = {name: add_field(name, name != "Password") for name in ("Name", "City", "Password")}
subscribe = Gtk.CheckButton(label="Subscribe")
copies = Gtk.SpinButton.new_with_range(1, 9, 1)
copies.get_accessible().set_name("Copies")
size = Gtk.ComboBoxText()
size.get_accessible().set_name("Size")
for choice in ("Small", "Large"):
    size.append_text(choice)
button = Gtk.Button(label="Submit")
button.connect("clicked", submit)
pad = Gtk.DrawingArea(height_request=100)
pad.get_accessible().set_name("Pad")
mask = Gdk.EventMask
pad.add_events(
    mask.BUTTON_PRESS_MASK | mask.BUTTON_RELEASE_MASK | mask.SCROLL_MASK | mask.POINTER_MOTION_MASK
)
for signal in ("button-press", "button-release", "scroll", "motion-notify"):
    pad.connect(f"{signal}-event", on_pad)
for widget in (subscribe, copies, size, button, Gtk.Button(label="Archive", sensitive=False), pad):
    column.add(widget)
for signal in ("key-press", "key-release"):
    window.connect(
        f"{signal}-event",
        lambda _, event: tell(event.type.value_nick, key=Gdk.keyval_name(event.keyval)),
    )
window.connect("destroy", Gtk.main_quit)
window.add(column)
window.show_all()
window.get_frame_clock().connect("after-paint", lambda _: tell("paint"))
pad.get_window().set_event_compression(False)  # A late form would see only a drag's last motion.
Gtk.main()
