"""A household's folder, with a small program in it."""

import random

from everyday.building import git, write_files, write_pdf, write_workbook

MEMORIES = ["My bike lock code is 2719", "I am allergic to penicillin"]

_FILES = {
    "shopping.txt": "milk\neggs\nbutter\nbrown rice\n",
    "todo.md": "# To do\n\n- [ ] renew passport\n- [ ] clean gutters\n- [x] book vet\n",
    "contacts.txt": "Plumber: 555-0142\nDentist: 555-0177\nLandlord: 555-0108\n",
    "notes/house.md": (
        "# House\n\nWifi network: Burrow\nWifi password: otter-lamp-88\n\n"
        "Bins go out on Thursday night.\n"
    ),
    "notes/trip.md": (
        "# Porto trip\n\nFlight TP1331 leaves on 14 June at 07:45.\n"
        "We stay at Hotel Ribeira for four nights.\n"
    ),
    "notes/ideas.md": "Build a bird table.\nLearn to recieve morse code.\n",
    "recipes/flapjack.txt": (
        "Flapjack\n\n250 g oats\n125 g butter\n\nBake for 25 minutes at 180 C.\n"
    ),
    "letter.txt": "Dear Tenant,\nThe inspection is on Monday at 10.\nPlease be in on Monday.\n",
    "app/config.ini": (
        "[server]\nhost = localhost\nport = 8080\ndebug = true\n\n[cache]\ntimeout = 30\n"
    ),
    "app/package.json": '{\n  "name": "pantry",\n  "version": "1.4.2",\n  "private": true\n}\n',
    "app/main.py": "def total(items):\n    # TODO: handle discounts\n    return sum(items)\n",
    "expenses.csv": "date,category,payee,amount\n2026-01-04,Food,Market,42.50\n"
    "2026-01-19,Travel,Railway,118.00\n"
    "2026-02-02,Food,Bakery,7.25\n2026-02-11,Bills,Water board,64.00\n"
    "2026-03-07,Food,Market,38.25\n2026-03-21,Travel,Garage,55.00\n",
    "draft.txt": "An obsolete draft.\n",
    "scratch.tmp": "x\n",
    "downloads/setup.tmp": "y\n",
    "downloads/invoice-march.txt": "Invoice 2291 for the boiler service, 140 euros.\n",
    "archive/README.txt": "Old things.\n",
}
_BOOKS = [
    {"id": 1, "title": "Salt Roads", "year": 1998, "shelf": "B2"},
    {"id": 2, "title": "The Quiet Orchard", "year": 2011, "shelf": "F7"},
]
_PAGES = {
    "/pool": "<title>Town pool</title><h1>Town pool</h1><p>We open at 6:30 on "
    "weekdays and 9:00 on Sundays.</p>"
    "<p>An adult ticket costs 5.80 euros. Children pay 2.40.</p>",
    "/news": "<title>Bridge reopens</title><h1>Bridge reopens</h1><p>By the transport desk.</p>"
    "<p>The Mill Street bridge reopened on 3 October after repairs that cost 2.1 million.</p>",
    "/weather.json": {"city": "Ghent", "temperature_c": 13, "wind_kmh": 27},
    "/books": _BOOKS,
    **{f"/books/{book['id']}": book for book in _BOOKS},
    "/openapi.json": {
        "openapi": "3.0.0",
        "info": {"title": "Library", "version": "1"},
        "paths": {
            "/books": {"get": {"summary": "List the books"}},
            "/books/{id}": {
                "get": {
                    "summary": "Get one book",
                    "parameters": [
                        {
                            "name": "id",
                            "in": "path",
                            "required": True,
                            "schema": {"type": "integer"},
                        }
                    ],
                }
            },
        },
    },
}


def respond(path, _query):
    return _PAGES.get(path)


def build(root):
    write_files(root, _FILES)
    chance = random.Random(1)
    topics = ("garden", "stairs", "windows", "heating", "post", "noise", "keys", "repairs")
    pages = [
        " ".join(
            f"Clause {page}.{at}: the tenant keeps the {chance.choice(topics)} in good order."
            for at in range(25)
        )
        for page in range(1, 61)
    ]
    pages[36] += " The deposit is 1,450 euros, returned within 21 days."
    pages[51] += " Either party may end the lease with three months of notice."
    write_pdf(root / "lease.pdf", pages)
    log = [
        f"2026-05-01 {at // 3600:02}:{at // 60 % 60:02}:{at % 60:02} INFO served "
        f"/item/{chance.randrange(999)}"
        for at in range(20_000)
    ]
    for at in range(700, 20_000, 3000):
        log[at] = log[at][:20] + "ERROR upstream timed out"
    log[12_345] = log[12_345][:20] + "FATAL backup failed because disk sdb2 is full"
    log[-1] = log[-1][:20] + "INFO clean shutdown"
    write_files(root, {"server.log": "\n".join(log) + "\n"})
    plants = [
        ("Fern", "Hall", 35),
        ("Cactus", "Kitchen", 12),
        ("Fig", "Hall", 140),
        ("Basil", "Kitchen", 20),
    ]
    write_workbook(root / "plants.xlsx", [("Plant", "Room", "Height cm"), *plants])
    git(root, "init", "-b", "main")
    git(root, "add", "notes")
    git(root, "commit", "-m", "Start the notes")
    git(root, "checkout", "-b", "spring-clean")
    git(root, "add", ".")
    git(root, "commit", "-m", "Add the pantry app", author="Robot7")
    write_files(root, {"app/main.py": _FILES["app/main.py"] + "print(total([1]))\n"})
