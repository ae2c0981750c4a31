"""Pictures with known text in known places."""

import io

from fpdf import FPDF
from PIL import Image, ImageDraw, ImageFont


def lettered(labels, size=(480, 200), ground="white", ink="black", mode="RGB", height=22):
    """`labels` maps the centre of each piece of text to it."""
    image = Image.new(mode, size, ground)
    for centre, text in labels.items():
        font = ImageFont.load_default(height)
        ImageDraw.Draw(image).text(centre, text, ink, font, anchor="mm")
    return image


def scan_of(*pages, stamp=""):
    """A PDF whose pages are pictures of these lines."""
    document = FPDF(unit="pt", format=(600, 150))
    document.set_font("helvetica", size=6)
    for line in pages:
        document.add_page()
        document.image(lettered({(300, 60): line}, (600, 150)), 0, 0, 600, 150)
        document.text(5, 145, stamp)
    return bytes(document.output())


def decoded(content):
    return Image.open(io.BytesIO(content))
