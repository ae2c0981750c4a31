import shutil
import subprocess

import pytest
from PIL import Image

from support.files import make_tree
from support.site import Site
from toolcrib.guard.approvals import Answer
from toolcrib.tools.media import tasks
from toolcrib.tools.media.clock import clock, seconds_in

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ("ffmpeg", "mkvmerge"))), reason="needs ffmpeg and MKVToolNix"
)
SUBTITLES = "1\n00:00:00,000 --> 00:00:01,000\nBonjour\n"
FILM = "-é a:1%d.mkv"


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    """Four seconds: red, then blue. The MKV has two sound tracks, subtitles and an attachment."""
    folder = tmp_path_factory.mktemp("clips")
    make_tree(folder, {"a.srt": SUBTITLES, "c.txt": "CHAPTER01=00:00:00.000\nCHAPTER01NAME=One\n"})
    picture = "color=red:64x48:10:d=2[a];color=blue:64x48:10:d=2[b];[a][b]concat"
    for line in (
        f"ffmpeg -v error -f lavfi -i {picture} -f lavfi -i sine=d=4:r=8000 a.mp4",
        "mkvmerge -q -o a.mkv a.mp4 -D a.mp4 --language 0:fr a.srt --chapters c.txt "
        "--attachment-name ../../note.txt --attach-file c.txt",
    ):
        subprocess.run(line.split(), cwd=folder, check=True)
    return folder


@pytest.fixture
def film(clips, root):
    shutil.copy(clips / "a.mkv", root / FILM)
    return FILM


@pytest.mark.parametrize("text", ["90", "1:30", "0:01:30.0", "1m30s", "1,5 min", "90 seconds"])
def test_times_as_people_write_them(text):
    assert clock(seconds_in(text)) == "1:30"


def test_a_trim_is_exact_keeps_every_track_and_is_undone(crib, root, film):
    assert "stream 0: video, h264, 64x48, 10 fps" in crib.ok("media_probe", path=film)
    crib.ok("media_convert", path=film, to="new/-y.mp4", start="0.5", end="0:03", width=31)
    made = crib.call("media_probe", path="new/-y.mp4")
    assert made.data["seconds"] == pytest.approx(2.5, abs=0.2)
    assert [made.text.count(kind) for kind in ("30x22", ": audio", ": subtitle")] == [1, 2, 1]
    crib.undo()
    assert not (root / "new/-y.mp4").exists()


def test_a_frame_the_sound_and_subtitles(crib, root, film):
    crib.ok("media_convert", path=film, to="%d.png", start="3")
    assert Image.open(root / "%d.png").getpixel((5, 5))[2] > 200
    assert "stream=N" in crib.ok("media_convert", path=film, to="a.mp3")
    crib.ok("media_convert", path=film, to="a.srt")
    assert "Bonjour" in (root / "a.srt").read_text()
    crib.ok("metadata_write", path="a.mp3", tags={"Title": "Pluie é", "Year": 1999})
    assert "title: Pluie é\ndate: 1999" in crib.ok("media_probe", path="a.mp3")
    crib.ok("media_convert", path="a.mp3", to="wav")
    assert "can't hold mood" in crib.fails("metadata_write", path="a.wav", tags={"Mood": "wet"})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"to": FILM, "overwrite": True}, "in place"),
        ({"to": "notes.srt"}, "already exists"),
        ({"to": "../a.mp3"}, "outside"),
        ({"to": "a.mp3", "start": "5:00"}, "past the end"),
        ({"to": "a.mp3", "start": "soon"}, "not a time"),
        ({"to": "a.webm", "copy": True}, "are supported for WebM"),
        ({"path": "list.mp4", "to": "a.mp3"}, "playlist"),
        ({"path": "notes.srt", "to": "a.mp3"}, "can't be read as sound or video"),
    ],
)
def test_a_bad_conversion_names_its_cause(crib, root, film, arguments, cause):
    make_tree(root, {"notes.srt": "mine", "list.mp4": "ffconcat version 1.0\nfile other.mkv\n"})
    assert cause in crib.fails("media_convert", **{"path": film, **arguments})
    assert (root / "notes.srt").read_text() == "mine"


def test_a_batch_passes_over_what_is_done(crib, root, clips):
    clip = (clips / "a.mp4").read_bytes()
    make_tree(root, {"in/a.mp4": clip, "in/b.mp4": clip, "in/c.txt": "x", "out/a.wav": "done"})
    text = crib.ok("media_convert", folder_list=["in"], to="out/*.wav")
    assert "a.wav already exists" in text and "Wrote out/b.wav" in text and "over in/c.txt" in text
    text = crib.ok("media_convert", folder_list=["in"], to="one.wav", overwrite=True)
    assert text.count("Wrote") == 1 and "also another input or output" in text


def test_long_work_becomes_a_job(crib, root, film, monkeypatch):
    monkeypatch.setattr(tasks, "PATIENCE_SECONDS", 0)
    started = crib.call("media_convert", path=film, to="a.wav", options="-af arealtime=speed=4")
    assert started.text.startswith("Writing a.wav, until time=0:04")
    ended = crib.ok("job_output", job=started.data["job"], wait=25)
    assert "time=00:00:0" in ended and "Created a.wav" in ended


def test_a_missing_program_names_its_package(crib, film, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "install" in crib.fails("mkv_info", path=film).partition("mkvmerge is not installed")[2]


def test_matroska_parts_come_out_beside_the_file(crib, root, film):
    [subtitles] = crib.call("mkv_extract", path=film, ids=[3]).data["files"]
    assert subtitles.endswith(".3.fre.srt") and "Bonjour" in (root / subtitles).read_text("utf-8")
    assert "%d.1.note.txt" in crib.ok("mkv_extract", path=film, part="attachments")
    crib.ok("mkv_extract", path=film, part="chapters", simple=True, to="c.txt")
    assert "NAME=One" in (root / "c.txt").read_text()
    assert "It has 0, 1, 2, 3" in crib.fails("mkv_extract", path=film, ids=[9])


def test_a_matroska_edit_reaches_the_track_that_was_listed(crib, root, film):
    before = (root / film).read_bytes()
    crib.ok("mkv_edit", path=film, track=2, language="de", title="--delete é", default=True)
    listing = crib.ok("mkv_info", path=film)
    assert "track 1: audio, AAC\ntrack 2: audio, AAC, ger, --delete é, default" in listing
    crib.undo()
    assert (root / film).read_bytes() == before


def test_a_root_too_large_for_undo_is_asked_about(make_crib, root, film):
    make_tree(root, {"large.bin": bytes(2_000_000)})
    assert make_crib(snapshot_megabytes=1).call("mkv_edit", path=film, title="New").approval
    crib = make_crib(snapshot_megabytes=1, ask_owner=lambda need: Answer.ONCE)
    crib.ok("mkv_edit", path=film, title="New")
    assert "titled 'New'" in crib.ok("mkv_info", path=film)


@pytest.fixture
def page(site, clips):
    site.page("/clip.mp4", (clips / "a.mp4").read_bytes(), content_type="video/mp4")
    return site.page("/watch", '<title>../A talk</title><video src="/clip.mp4"></video>')


def test_a_download_is_asked_once_told_briefly_and_undone(make_crib, root, site, page):
    asked = []
    crib = make_crib(
        allow_hosts=site.host, ask_owner=lambda need: asked.append(need) or Answer.ONCE
    )
    make_tree(root, {"yt-dlp.conf": "--output planted", "yt_dlp.py": "raise SystemExit(9)"})
    outcome = crib.call("video_download", url=page, to="saved", format="mp3")
    [name] = outcome.data["files"]
    assert name.startswith("saved/") and "A talk" in name and name.endswith(".mp3")
    assert len(outcome.text) < 120 and len(asked) == 1 and page in asked[0].summary
    crib.undo()
    assert not (root / name).exists()


@pytest.mark.parametrize("language", ["de", "fr"])
def test_a_download_takes_the_sound_in_the_language_asked_for(make_crib, site, language):
    tracks = "".join(
        f'<AdaptationSet mimeType="audio/mp4" lang="{code}"><Representation id="{code}" '
        f'codecs="mp4a.40.2" bandwidth="{rate}"><BaseURL>{site.page(f"/{code}", code)}</BaseURL>'
        "</Representation></AdaptationSet>"
        for code, rate in (("de", 1000), ("en", 9000))
    )
    manifest = f'<MPD xmlns="urn:mpeg:dash:schema:mpd:2011"><Period>{tracks}</Period></MPD>'
    url = site.page("/talk.mpd", manifest, content_type="application/dash+xml")
    crib = make_crib(allow_hosts=site.host, mode="full")
    crib.call("video_download", url=url, format="audio", language=language)
    fetched = {visit.path for visit in site.visits} - {"/talk.mpd"}
    assert fetched == {"/de" if language == "de" else "/en"}


def test_a_download_cannot_be_led_to_another_private_host(make_crib, keep, site):
    other = keep(Site())
    page = site.page("/watch", f'<title>A</title><video src="{other.url}/clip.mp4"></video>')
    crib = make_crib(allow_hosts=site.host, mode="full")
    outcome = crib.call("video_download", url=page)
    assert outcome.approval and other.host in outcome.text
    assert not other.visits
    for address in ("--version x", "file:///clip.mp4"):
        crib.fails("video_download", url=address)
