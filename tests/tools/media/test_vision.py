import base64
import json
import sys

import pytest
from PIL import Image

from support.files import make_tree, pdf_of
from support.pictures import decoded, lettered, scan_of
from toolcrib.formats import ocr, scans

BILL = {(120, 50): "Green tea", (380, 50): "4.20", (120, 120): "Total due", (380, 120): "18.75"}
BILL_TEXT = "Green tea  4.20\nTotal due  18.75"


def sent_picture(model):
    address = model.requests[-1]["messages"][0]["content"][0]["image_url"]["url"]
    return decoded(base64.b64decode(address.partition(",")[2]))


@pytest.mark.parametrize("angle", [0, 6, 90, 180, 270])
def test_rows_come_in_reading_order_however_the_page_lies(crib, root, angle):
    lettered(BILL).rotate(angle, Image.BICUBIC, expand=True, fillcolor="white").save(root / "a.png")
    assert crib.ok("vision_ocr", path="a.png") == BILL_TEXT


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("clear.png", lambda: lettered(BILL, ground=(0, 0, 0, 0), mode="RGBA")),
        ("light.png", lambda: lettered(BILL, ground=(0, 0, 0, 0), ink="white", mode="RGBA")),
        ("deep.png", lambda: lettered(BILL, ground=60000, ink=9000, mode="I").convert("I;16")),
        ("print.jpg", lambda: lettered(BILL).convert("CMYK")),
        ("web.gif", lambda: lettered(BILL)),
    ],
)
def test_file_read_reads_pictures(crib, root, name, make):
    make().save(root / name)
    assert crib.ok("file_read", path=name).endswith(f"480x200. Its text, by OCR:]\n{BILL_TEXT}\n")


def test_positions_are_those_of_the_whole_picture(crib, root):
    lettered(BILL).save(root / "a.png")
    [piece] = crib.call("vision_ocr", path="a.png", region="bottom right").data["pieces"]
    assert piece["text"] == "18.75"
    assert (piece["x"], piece["y"]) == pytest.approx((380, 120), abs=5)
    assert "outside" in crib.fails("vision_ocr", path="a.png", region="900,0,10,10")


def test_small_print_on_a_large_screen_is_found_and_not_cut(crib, root):
    labels = {
        (150, 20): "Sign in",
        (960, 720): "This line lies across four tiles",
        (3700, 2140): "14:05",
    }
    lettered(labels, (3840, 2160), height=14).save(root / "a.png")
    assert crib.ok("vision_ocr", path="a.png").splitlines() == list(labels.values())


def test_huge_letters_are_found_where_they_are(crib, root):
    lettered({(2000, 1500): "EXIT 42 North"}, (4000, 3000), height=600).save(root / "a.jpg")
    found = crib.call("vision_find", target="exit 42 north", path="a.jpg").data
    assert (found["x"], found["y"]) == pytest.approx((2000, 1500), abs=80)


def test_a_scrolled_page_is_read_once_throughout(crib, root):
    labels = {(150, y): f"Entry {y}" for y in (40, 1600, 3300)}
    lettered(labels, (300, 3400)).save(root / "a.png")
    assert crib.ok("vision_ocr", path="a.png").splitlines() == list(labels.values())


def test_a_long_scan_goes_on_where_it_stopped(crib, root, monkeypatch):
    monkeypatch.setattr(scans, "MAX_SECONDS", 0)
    make_tree(root, {"a.pdf": scan_of("Rent is 900", "Notice is two months", stamp="ScanApp")})
    assert "1 scanned page so far" in crib.fails("file_read", path="a.pdf")
    assert "Notice is two months" in crib.ok("file_read", path="a.pdf", page="2")
    assert "no page 3" in crib.fails("vision_ocr", path="a.pdf", page=3)


def test_without_the_extra_the_install_command_is_named(crib, root, monkeypatch):
    monkeypatch.setattr(ocr, "_engine", ocr._engine.__wrapped__)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    lettered(BILL).save(root / "a.png")
    make_tree(root, {"a.pdf": scan_of("Rent")})
    for name in ("a.png", "a.pdf"):
        assert "--extra ocr" in crib.fails("file_read", path=name)
    # Neither a search nor a download waits for OCR.
    assert crib.call("file_search", text="tea").data["matches"] == []
    crib.ok("file_read", path="a.png", view="base64")


def test_bad_pictures_are_named(crib, root):
    lettered(BILL).save(root / "a.png")
    make_tree(root, {"cut.png": (root / "a.png").read_bytes()[:900], "text.png": "hello"})
    make_tree(root, {"vast.ppm": b"P5 12000 12000 255 ", "a.eps": "%!PS-Adobe-3.0 EPSF-3.0\n"})
    Image.new("L", (3000, 1)).save(root / "sliver.png")
    assert "damaged" in crib.fails("vision_ocr", path="cut.png")
    assert "not a picture" in crib.fails("vision_ocr", path="text.png")
    assert "not a picture" in crib.fails("vision_ocr", path="a.eps")
    assert "megapixels" in crib.fails("vision_ocr", path="vast.ppm")
    assert "No text" in crib.ok("vision_ocr", path="sliver.png")


def test_find_prefers_a_whole_label_and_never_another_number(crib, root):
    labels = {(100, 40): "Don't Save", (380, 40): "Save", (200, 140): "Remove invoice 12"}
    lettered(labels).save(root / "a.png")
    found = crib.call("vision_find", target="the Save button", path="a.png").data
    assert (found["x"], found["y"]) == pytest.approx((380, 40), abs=6)
    assert found["matches"][1]["line"] == "Don't Save"
    assert "No vision model" in crib.fails("vision_find", target="Remove invoice 13", path="a.png")


def test_find_asks_the_model_for_what_has_no_text(model, crib, root):
    Image.new("RGB", (400, 200), "white").save(root / "a.png")
    model.script(json.dumps({"visible": True, "x": 500, "y": 250}))
    found = crib.call("vision_find", target="a bell", path="a.png", region="right").data
    assert (found["x"], found["y"], found["by"]) == (300, 50, "model")
    model.script(json.dumps({"visible": True, "x": 500, "y": 900}))
    assert "does not see it" in crib.fails("vision_find", target="a bell", path="a.png")


def test_a_question_goes_with_an_upright_picture_and_no_metadata(model, crib, root):
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "private name"
    Image.new("RGB", (4000, 2000)).save(root / "a (1).jpg", exif=exif)
    model.script("A dark room.")
    embed = crib.ok("file_embed", path="a (1).jpg").split()[:2]
    assert crib.ok("vision_ask", path=" ".join(embed), question="What?") == "A dark room."
    assert sent_picture(model).size == (784, 1568)
    assert not sent_picture(model).getexif()
    model.script((500, "no projector"))
    assert "no projector" in crib.fails("vision_ask", path="a (1).jpg")


def test_the_chat_models_key_does_not_go_to_another_server(model, make_crib, root, dead_url):
    Image.new("RGB", (9, 9)).save(root / "a.png")
    crib = make_crib(model_url=dead_url, model_api_key="canary-7777", vision_model_url=model.api)
    crib.ok("vision_ask", path="a.png")
    assert not any("Authorization" in visit.headers for visit in model.visits)


def test_zoom_enlarges_and_reads(crib, root):
    lettered({(400, 20): "build 4471"}, height=10).save(root / "a.png")
    outcome = crib.call("vision_zoom", path="a.png", region="340,0,120,40")
    assert outcome.text == "a.png at 340,0,120,40, shown at 6x.\nbuild 4471"
    assert decoded(outcome.images[0].content).size == (720, 240)


def test_an_embed_has_a_path_and_size_as_its_text(crib, root):
    lettered(BILL).save(root / "a.png")
    make_tree(root, {"b.pdf": pdf_of("Hello"), "c.md": "```\nx\n```\n", ".env": "KEY=canary-77"})
    outcome = crib.call("file_embed", path="a.png")
    assert outcome.text.startswith("![a.png](a.png) 480x200, ") and len(outcome.text) < 40
    assert decoded(outcome.images[0].content).size == (480, 200)
    batch = crib.call("file_embed", folder_list=["."], include_hidden=True)
    assert len(batch.images) == 2
    assert "````\n```\nx\n```\n````" in batch.text and "canary" not in batch.text
