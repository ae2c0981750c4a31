"""A teacher's folder for one class."""

import random

from everyday.building import git, write_files, write_pdf, write_workbook

MEMORIES = ["My photocopier PIN is 6083", "My parking space is bay 17"]

_FILES = {
    "timetable.txt": "Monday: fractions, room 12\nTuesday: chemistry, room 31\n"
    "Wednesday: drama, room 8\nThursday: geography, room 26\nFriday: swimming, leisure centre\n",
    "supplies.txt": "glue sticks\ngraph paper\nred pens\nsafety goggles\n",
    "reading-list.md": "# Reading list\n\n- The Paper Fox\n- Winter Harbour\n- A Map of Clouds\n",
    "lessons/volcanoes.md": "# Volcanoes\n\nLength: 50 minutes\n\n"
    "Bring vinegar, baking soda and a tray.\n\nHomework: label the diagram on page 74.\n",
    "lessons/week3.md": "# Week 3\n\nPhotosynthesis, with cress grown on the windowsill.\n",
    "lessons/week4.md": "# Week 4\n\nMagnets. Pupils seperate iron filings from sand.\n",
    "trips/aquarium.md": "# Aquarium trip\n\nDate: 19 November\nThe coach leaves at 8:40.\n"
    "Cost per pupil: 13 pounds\nBooking reference: AQ-5528\n",
    "letters/parents-evening.txt": "Dear parents,\n\nParents' evening is on 6 October in the "
    "library.\nAppointments last ten minutes.\n\nThe class teacher\n",
    "letters/swimming-consent.txt": "I agree that my child may take part in swimming lessons.\n",
    "admin/extensions.txt": "Front office: 201\nNurse: 238\nCaretaker: 264\nIT desk: 290\n",
    "admin/fire-drill.txt": "Leave by the east stairs.\nOur assembly point is the tennis court.\n",
    "clubs/chess.txt": "Amara\nFelix\nJonas\nPriya\n",
    "quiz/settings.yaml": "title: Autumn quiz\nquestions: 20\npass_mark: 60\nshuffle: false\n",
    "marks.csv": "pupil,group,maths,science\nAmara,Red,78,84\nBruno,Blue,52,61\n"
    "Chloe,Red,91,73\nDev,Blue,66,95\nElif,Green,47,58\nFelix,Green,83,69\n"
    "Greta,Red,59,77\nHugo,Blue,72,43\n",
    "untitled.txt": "Assembly on kindness: a story, a song, then certificates.\n",
    "seating-old.txt": "Front row: Hugo, Elif\nBack row: Dev, Greta\n",
    "handouts/spelling.txt": "necessary\nrhythm\nqueue\n",
    "handouts/spelling.bak": "necessary\n",
    "handouts/times-tables.bak": "7 x 8 = 56\n",
    "last-term/summary.txt": "We covered the Romans and long division.\n",
}
_ORDERS = [
    ("Item", "Supplier", "Cost"),
    ("Atlases", "Inkwell", 186),
    ("Microscope", "Labline", 340),
    ("Exercise books", "Inkwell", 95),
    ("Beakers", "Labline", 48),
    ("Footballs", "Playfield", 62),
]
_COURSES = [
    {"id": 11, "name": "First aid", "venue": "Cedar Hall", "places_left": 14},
    {"id": 12, "name": "Teaching phonics", "venue": "Maple Annex", "places_left": 3},
    {"id": 13, "name": "Coding for beginners", "venue": "Rowan Lab", "places_left": 27},
]
_PAGES = {
    "/term-dates": "<title>Term dates</title><h1>Term dates</h1>"
    "<p>The autumn term ends on 18 December.</p><p>The spring term starts on 5 January.</p>",
    "/canteen": "<title>Canteen</title><h1>This week's lunches</h1><ul><li>Monday: lentil soup</li>"
    "<li>Tuesday: fish pie</li><li>Wednesday: mushroom risotto</li><li>Thursday: bean chilli</li>"
    "<li>Friday: pizza</li></ul><p>A staff lunch costs 3.65 pounds.</p>",
    "/science-fair": "<title>Science fair</title><h1>Science fair</h1>"
    "<p>This year's theme is renewable energy.</p><p>Entries close on 23 February.</p>",
    "/courses": _COURSES,
    **{f"/courses/{course['id']}": course for course in _COURSES},
    "/openapi.json": {
        "openapi": "3.0.0",
        "info": {"title": "Staff training", "version": "1"},
        "paths": {
            "/courses": {"get": {"summary": "List the training courses"}},
            "/courses/{id}": {
                "get": {
                    "summary": "Get one course",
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


def _handbook(chance):
    duties = ("check", "review", "tidy", "discuss")
    topics = ("displays", "registers", "corridors", "lesson plans", "cloakrooms", "equipment")
    pages = [
        " ".join(
            f"Section {page}.{at}: staff {chance.choice(duties)} the {chance.choice(topics)} often."
            for at in range(1, 25)
        )
        for page in range(1, 49)
    ]
    pages[13] += " Staff who are off sick must phone the cover manager by 7:15 that morning."
    pages[29] += " Mileage for school business is repaid at 42 pence per mile."
    pages[40] += " Confiscated phones are kept in the bursar's safe until the end of the day."
    return pages


def _printer_log(chance):
    lines = [
        f"2026-09-14 {7 + at // 1200:02}:{at // 20 % 60:02}:{at % 20 * 3:02} INFO printed "
        f"{chance.randrange(2, 40)} pages"
        for at in range(12_000)
    ]
    for at in range(450, 12_000, 900):
        lines[at] = lines[at][:20] + "WARN paper jam"
    lines[7_777] = lines[7_777][:20] + "ERROR fuser overheated, service code F-318"
    return "\n".join(lines) + "\n"


def build(root):
    chance = random.Random(7)
    write_files(root, {**_FILES, "printer.log": _printer_log(chance)})
    write_pdf(root / "staff-handbook.pdf", _handbook(chance))
    write_workbook(root / "orders.xlsx", _ORDERS)
    git(root, "init", "-b", "main")
    git(root, "add", "lessons")
    git(root, "commit", "-m", "Plan the first lessons", author="Noor")
    git(root, "checkout", "-b", "autumn-planning")
    git(root, "add", ".")
    git(root, "commit", "-m", "Record the mock exam results", author="Tobias")
    write_files(root, {"clubs/chess.txt": _FILES["clubs/chess.txt"] + "Wren\n"})
