"""The names for the clipboard, windows, input and screenshots."""

from typing import Any

from toolcrib.tools.studio.table import Arguments, By, Entry, If, Made, To, first
from toolcrib.tools.studio.values import as_list

_WINDOW = "window=window_id|window_title|query"
_BUTTONS = ("left", "right", "middle")
_MOUSE_ACTIONS: dict[str, Arguments] = {
    "move": {"event": "move"},
    "double_click": {"count": 2},
    "triple_click": {"count": 3},
    **{
        f"{button}_{event}": {"button": button, "event": event}
        for button in _BUTTONS
        for event in ("click", "down", "up")
    },
}


def _steps(steps: Any) -> list[Arguments]:
    return [step if "action" in step else _step(step) for step in as_list(steps)]


def _step(step: Arguments) -> Arguments:
    if "text" in step:
        return {"action": "type", "text": step["text"] + "\n" * bool(step.get("send_enter"))}
    if keys := first(step.get("combo"), step.get("key")):
        return {"action": "press", "keys": keys}
    if "delay_ms" in step:
        return {"action": "wait", "seconds": step["delay_ms"] / 1000}
    raise ValueError("each step needs text, combo or delay_ms")


def _direction(amount: int, axis: str) -> str:
    forward, back = ("up", "down") if axis == "vertical" else ("right", "left")
    return forward if amount > 0 else back


def _typing(*, paste: bool) -> To:
    text = Made("text send_enter", lambda text, enter: (text or "") + "\n" * enter)
    return To("keyboard_type", _WINDOW, text=text, paste=paste)


def _keys(sources: str) -> Made:
    return Made(
        f"modifiers_json {sources}", lambda held, *keys: "+".join([*as_list(held), first(*keys)])
    )


_PRESS = To("keyboard_press", f"{_WINDOW} count=repeat_count", keys=_keys("combo key"))
_KEY_EVENT = To(
    "keyboard_press", f"{_WINDOW} count=repeat_count event=key_action", keys=_keys("key")
)
_KEY = "key key_action=press|down|up modifiers_json* repeat_count=1"
_AUTOHOTKEY = To("autohotkey_run", f"script {_WINDOW}")
_CONTROL = "control_name|name|automation_id"
_CONTROLS = To("window_controls", f"{_WINDOW} name={_CONTROL}|control_type")
_INVOKE = To("window_invoke", f"{_WINDOW} control={_CONTROL}")
_MESSAGE = To(
    "window_message", f"{_WINDOW} message handle=control_window_id wparam=w_param lparam=l_param"
)
_CONTROL_HINTS = "control_type include_offscreen max_depth limit"
_INPUT_HINTS = "lock_user_input delay_ms"
_CAPTURE = "to=output_path cursor=include_cursor"
_REGION = Made("x y width height", lambda *box: [each or 0 for each in box])

ENTRIES = {
    "as_clipboard_controller": Entry(
        "mode=text|html|rtf|files|image text file_paths_json* image_path save_image_to_path",
        By(
            "action",
            read=If(
                "save_image_to_path",
                To("clipboard_save", "to=save_image_to_path"),
                To("clipboard_read"),
            ),
            write=If(
                "image_path",
                To("clipboard_write", image=Made("image_path mode", first)),
                To("clipboard_write", "text"),
            ),
        ),
    ),
    "as_window_controller": Entry(
        "query process_id# window_id window_title control_name control_window_id automation_id "
        "message w_param l_param match_index=1 x# y# width~800 height~600",
        By(
            "action",
            list=To("window_list", _WINDOW),
            foreground=To("window_list", foreground=True),
            **{
                action: To("window_manage", _WINDOW, action=action)
                for action in ("focus", "close", "minimize", "maximize")
            },
            get_bounds=To("window_list", _WINDOW),
            set_bounds=To("window_move", f"{_WINDOW} x y width height"),
            controls=_CONTROLS,
            invoke_control=_INVOKE,
            send_message=_MESSAGE,
        ),
        hints=f"{_CONTROL_HINTS} use_post_message w_param l_param",
    ),
    "as_input_controller": Entry(
        f"text combo {_KEY} script script_args_json* process_id# window_id window_title query "
        "steps_json* coordinate_space=screen|window x# y# from_x# from_y# to_x# to_y# "
        "drag_button=left|right|middle amount# scroll_axis=vertical|horizontal send_enter=false",
        By(
            "action",
            type=_typing(paste=False),
            help=To("tool_help", name="keyboard_press,input_sequence,as_input_controller"),
            paste_text=_typing(paste=True),
            hotkey=_PRESS,
            press=_PRESS,
            key_event=_KEY_EVENT,
            autohotkey_script=_AUTOHOTKEY,
            sequence=To("input_sequence", _WINDOW, steps=Made("steps_json", _steps)),
            mouse=By(
                "mouse_action",
                **{
                    action: To("mouse_click", f"{_WINDOW} x y space=coordinate_space", **how)
                    for action, how in _MOUSE_ACTIONS.items()
                },
            ),
            scroll=To(
                "mouse_scroll",
                _WINDOW,
                amount=Made("amount", abs),
                direction=Made("amount scroll_axis", _direction),
            ),
            drag=To(
                "mouse_drag",
                f"{_WINDOW} x=from_x y=from_y to_x to_y button=drag_button space=coordinate_space",
            ),
        ),
        hints=f"{_INPUT_HINTS} script_timeout_ms move_steps move_duration_ms hold_before_drag_ms "
        "hold_after_drag_ms",
    ),
    "as_screenshot_capture": Entry(
        "output_path monitor_index=0 window_id include_cursor=false x# y# width~1 height~1",
        By(
            "source",
            **dict.fromkeys(("current", "all", "monitor"), To("screen_capture", _CAPTURE)),
            window=To("screen_capture", f"{_CAPTURE} window=window_id"),
            region=By(
                "coordinate_space",
                screen=To("screen_capture", _CAPTURE, region=_REGION),
                window=To("screen_capture", f"{_CAPTURE} window=window_id", region=_REGION),
            ),
        ),
    ),
    "as_input_autohotkey": Entry("script args_json* pid# window_id", _AUTOHOTKEY, "timeout_ms"),
    "as_input_key_event": Entry(f"{_KEY} pid# window_id", _KEY_EVENT, _INPUT_HINTS),
    "as_window_list_controls": Entry(
        "pid# window_id name automation_id", _CONTROLS, _CONTROL_HINTS
    ),
    "as_window_invoke_control": Entry(
        "pid# window_id name automation_id match_index=1", _INVOKE, _CONTROL_HINTS
    ),
    "as_window_send_message": Entry(
        "window_id message w_param l_param", _MESSAGE, "use_post_message"
    ),
}
