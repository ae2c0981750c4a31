"""The tools that look at pictures, the screen and the clipboard."""

from toolcrib.tools.vision.asking import vision_ask
from toolcrib.tools.vision.finding import vision_find
from toolcrib.tools.vision.reading import vision_ocr
from toolcrib.tools.vision.showing import file_embed, vision_zoom

TOOLS = (vision_ocr, vision_ask, vision_find, vision_zoom, file_embed)
