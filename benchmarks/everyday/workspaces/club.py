"""A rowing club secretary's folder. Model-written."""

import random

from everyday.building import git, write_files, write_pdf, write_workbook

MEMORIES = ["My locker is number 83", "My doubles partner is called Femke"]

_FILES = {
    "committee.txt": "Captain: Marta\nTreasurer: Idris\nSecretary: Joon\n",
    "kit.txt": "life jackets\nspanners\nmegaphone\nfirst aid box\n",
    "training.md": "# Training\n\nDay: Tuesday\n\n- Warm up for 15 minutes\n- Row 8 km\n",
    "poster.txt": "Open day in March!\nTry rowing for free.\nSign up by the end of March.\n",
    "boathouse/access.txt": "The padlock combination is 6052.\nLights off when you leave.\n",
    "boathouse/repairs.md": "# Repairs\n\nThe Heron has a cracked rudder.\nKeep it seperate.\n",
    "events/dinner.md": "# Annual dinner\n\nWe have booked the Lantern Inn for 40 guests.\n",
    "events/raffle.md": "# Raffle\n\nThe raffle raised 372 pounds.\nFirst prize was a hamper.\n",
    "papers/trailer/insurance.txt": "The trailer's policy number is TR-58841.\n",
    "website/site.toml": 'title = "River Rowers"\nposts_per_page = 12\ncolour = "navy"\n',
    "website/booking.json": '{\n  "contact": "bosun",\n  "slots": 6,\n  "season": "winter"\n}\n',
    "subs.csv": "member,squad,method,paid\nMarta,senior,card,180.00\nIdris,veteran,cash,145.50\n"
    "Joon,senior,card,172.25\nPia,junior,cash,60.00\nRavi,junior,card,75.50\n"
    "Noor,senior,cash,210.00\n",
    "notice.txt": "The quiz night is cancelled.\n",
    "rota.old": "Bar: Pia\n",
    "events/menu.old": "Soup\n",
    "printed/flyer.txt": "Learn to row.\n",
}
_CREWS = [
    {"id": 14, "boat": "Otter", "cox": "Sanne", "lane": 2},
    {"id": 15, "boat": "Kestrel", "cox": "Bruno", "lane": 5},
]
_LEVELS = {"weir": 164, "lock": 238}


def _operation(summary, name, place, kind):
    parameter = {"name": name, "in": place, "required": True, "schema": {"type": kind}}
    return {"get": {"summary": summary, "parameters": [parameter]}}


_PAGES = {
    "/regatta": "<title>Regatta</title><h1>Regatta</h1><p>Entry is 18.50 pounds for a single and "
    "31.20 pounds for a pair.</p><p>The course is 1,350 metres long.</p>",
    "/course": "<title>Coaching course</title><h1>Coaching course</h1><p>It starts on 22 November "
    "in Chester.</p><p>Quote the reference OAR57 when you apply.</p>",
    "/conditions.json": {"flag": "amber", "water_c": 11, "wind_knots": 19},
    **{f"/crews/{crew['id']}": crew for crew in _CREWS},
    "/openapi.json": {
        "openapi": "3.0.0",
        "info": {"title": "River racing", "version": "1"},
        "paths": {
            "/crews/{id}": _operation("Get one crew", "id", "path", "integer"),
            "/level": _operation("Water level at a station", "station", "query", "string"),
        },
    },
}


def respond(path, query):
    station = query.get("station", "").lower()
    if path == "/level" and station in _LEVELS:
        return {"station": station, "level_cm": _LEVELS[station]}
    return _PAGES.get(path)


def _rules(chance):
    topics = ("oars", "racks", "pontoon", "showers", "launches", "trestles", "gym")
    pages = [
        " ".join(f"Members treat the {chance.choice(topics)} with due care." for _ in range(35))
        for _ in range(55)
    ]
    pages[22] += " The quorum at a general meeting is 34 members."
    pages[46] += " A suspension lasts at most nine weeks."
    return pages


def _log(chance):
    events = [f"INFO opened by fob {chance.randrange(9999)}" for _ in range(18_000)]
    for at in range(300, 18_000, 1300):
        events[at] = "DENIED unknown fob"
    events[9_876] = "ALERT door went offline because the controller flooded"
    return "".join(
        f"2026-04-12 {6 + at // 3600:02}:{at // 60 % 60:02}:{at % 60:02} {event}\n"
        for at, event in enumerate(events)
    )


def build(root):
    chance = random.Random(3)
    write_files(root, {**_FILES, "door.log": _log(chance)})
    write_pdf(root / "rules.pdf", _rules(chance))
    boats = [("Heron", 4, 52), ("Swift", 1, 14), ("Pike", 8, 96), ("Teal", 2, 27)]
    write_workbook(root / "fleet.xlsx", [("Boat", "Seats", "Weight kg"), *boats])
    git(root, "init", "-b", "main")
    git(root, "add", "boathouse")
    git(root, "commit", "-m", "Write up the boathouse")
    git(root, "checkout", "-b", "new-season")
    git(root, "add", ".")
    git(root, "commit", "-m", "Publish the booking page", author="Ravi")
    write_files(root, {"training.md": _FILES["training.md"] + "- Stretch\n"})
