import shutil

import pytest
from PIL import Image, ImageCms, ImageOps

from support.files import make_tree

needs_exiftool = pytest.mark.skipif(not shutil.which("exiftool"), reason="needs ExifTool")
RED, BLUE = (255, 0, 0), (0, 0, 255)


def sideways_photo(path):
    """Stored 400x200. Seen upright it is 200x400, red above blue."""
    image = Image.new("RGB", (400, 200), BLUE)
    image.paste(RED, (0, 0, 200, 200))
    exif = Image.Exif()
    exif[0x0112], exif[0x0110] = 6, "Pocket 9"
    exif.get_ifd(0x8825).update({1: "N", 2: (51.0, 30.0, 0.0)})
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    image.save(path, exif=exif, icc_profile=profile)


def seen(path):
    with Image.open(path) as image:
        return ImageOps.exif_transpose(image).convert("RGB")


@pytest.mark.parametrize("ending", ["jpg", "png", "webp", "avif", "tiff", "gif", "bmp"])
def test_a_photo_stays_upright_in_every_format(crib, root, ending):
    sideways_photo(root / "-a.jpg")
    assert "200 wide, 400 high" in crib.ok("image_info", path="-a.jpg")
    crib.ok("image_convert", path="-a.jpg", to=f"out/b.{ending}", width=50)
    made = seen(root / f"out/b.{ending}")
    assert made.size == (50, 100)
    assert made.getpixel((25, 10)) == pytest.approx(RED, abs=12)
    facts = crib.ok("image_info", path=f"out/b.{ending}")
    assert ("Pocket 9" in facts) == (ending not in ("gif", "bmp"))


@pytest.mark.parametrize(
    ("edits", "size", "corner"),
    [
        ({"crop": "0,200,100,999"}, (100, 200), BLUE),
        ({"crop": "top"}, (200, 200), RED),
        ({"rotate": 90}, (400, 200), BLUE),
        ({"flip": "vertical", "percent": 10}, (20, 40), BLUE),
        ({"width": 100, "height": 100}, (50, 100), RED),
        ({"width": 100, "height": 100, "fit": "fill"}, (100, 100), RED),
        ({"grey": True}, (200, 400), (76, 76, 76)),
    ],
)
def test_edits_count_from_the_upright_picture(crib, root, edits, size, corner):
    sideways_photo(root / "a.jpg")
    crib.ok("image_convert", path="a.jpg", to="png", **edits)
    assert seen(root / "a.png").size == size
    assert seen(root / "a.png").getpixel((2, 2)) == pytest.approx(corner, abs=12)


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGBA", "CMYK", "I;16"])
def test_every_kind_of_colour_goes_into_every_format(crib, root, mode):
    white = {"1": 1, "I;16": 52428, "CMYK": (0, 0, 0, 0)}.get(mode, "white")
    Image.new(mode, (40, 40), white).save(root / "a.tif")
    for ending in ("jpg", "png", "webp", "gif", "bmp", "ico", "pdf", "tiff"):
        crib.ok("image_convert", path="a.tif", to=ending, width=32)
    assert seen(root / "a.jpg").getpixel((9, 9))[0] == (204 if mode == "I;16" else 255)


def test_transparency_and_frames_survive_or_are_mentioned(crib, root):
    first, second = (Image.new("RGBA", (40, 40), (0, 0, 0, 0)) for _ in range(2))
    first.paste("red", (0, 0, 20, 40))
    second.paste("blue", (20, 0, 40, 40))
    first.save(root / "a.gif", append_images=[second], duration=[50, 300], loop=0, disposal=2)
    crib.ok("image_convert", path="a.gif", to="b.gif", width=20)
    with Image.open(root / "b.gif") as made:
        made.seek(1)
        assert (made.info["duration"], made.info["loop"]) == (300, 0)
        assert made.convert("RGBA").getpixel((1, 1))[3] == 0
    assert "first of its 2 frames" in crib.ok("image_convert", path="a.gif", to="jpg")
    assert seen(root / "a.jpg").getpixel((38, 5)) == pytest.approx((255, 255, 255), abs=5)


def test_a_batch_is_one_undoable_change_and_overwrites_nothing(crib, root):
    for name in ("a.jpg", "b.jpg"):
        sideways_photo(root / name)
    make_tree(root, {"notes.txt": "x"})
    before = (root / "a.jpg").read_bytes()
    assert "already exists" in crib.fails("image_convert", path="a.jpg", to="b.jpg")
    assert "megapixels" in crib.fails("image_convert", path="a.jpg", width=60_000)
    crib.fails("image_convert", folder_list=["."], to="same.png")
    crib.ok("image_convert", folder_list=["."], width=20, strip=True)
    assert crib.ok("image_info", path="b.jpg").endswith(", RGB")
    crib.undo()
    assert (root / "a.jpg").read_bytes() == before


@needs_exiftool
def test_tags_are_written_as_given_and_undone(crib, root):
    sideways_photo(root / "-é %d.jpg")
    before = (root / "-é %d.jpg").read_bytes()
    tags = {"Title": "Café <&amp;> $FileName\n-all=", "GPSLongitude": -0.12, "Subject": ["a", "b"]}
    crib.ok("metadata_write", path="-é %d.jpg", tags=tags)
    read = crib.call("metadata_read", path="-é %d.jpg").data["tags"]
    assert {name: read[name] for name in tags} == {**tags, "GPSLongitude": "-0.120000"}
    crib.undo()
    assert (root / "-é %d.jpg").read_bytes() == before


@needs_exiftool
@pytest.mark.parametrize("what", ["GPS", "all"])
def test_removing_tags_leaves_a_photo_upright(crib, root, what):
    sideways_photo(root / "a.jpg")
    assert "51.5" in crib.ok("metadata_read", path="a.jpg", about="gps")
    crib.ok("metadata_write", path="a.jpg", tags={what: ""})
    assert "GPS" not in crib.ok("metadata_read", path="a.jpg")
    assert seen(root / "a.jpg").size == (200, 400)


@needs_exiftool
@pytest.mark.parametrize("tag", ["FileName", "System:Directory", "o x", "Titel", "CreateDate"])
def test_a_tag_that_cannot_be_set_changes_nothing(crib, root, tag):
    sideways_photo(root / "a.jpg")
    before = (root / "a.jpg").read_bytes()
    assert tag in crib.fails("metadata_write", path="a.jpg", tags={"Title": "x", tag: "b"})
    assert (root / "a.jpg").read_bytes() == before
