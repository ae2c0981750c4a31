"""The folder of a graduate student who studies amphibians in ponds."""

import random
from datetime import datetime, timedelta

from everyday.building import git, write_files, write_pdf, write_workbook

MEMORIES = [
    "My student number is 20473918",
    "My chest waders are size 39",
    "My emergency contact for field days is my sister Annika",
]

_FILES = {
    "todo.md": "# To do\n\n- Renew the first aid certificate\n- Return the pH meter to Tobias\n"
    "- Send the methods draft to Marisol\n- Back up the swab photographs\n",
    "thesis/outline.md": "# Pond shade and breeding amphibians\n\n"
    "1. Introduction (drafted)\n2. Methods (drafted)\n3. Results (not started)\n"
    "4. Discussion (not started)\n\nWord limit: 25,000\nSubmission: 30 October 2026\n",
    "thesis/methods.md": "# Methods\n\nSix ponds were surveyed on three rounds in spring 2026.\n"
    "Bottle traps were set at dusk, 2 m apart, and lifted within 12 hours.\n"
    "Canopy cover was estimated with a spherical densiometer.\n"
    "Water samples were stored at -20 C until extraction.\n",
    "thesis/reading-list.txt": "Detection probability in torch surveys\n"
    "Canopy closure and larval growth\nOccupancy models for small samples\n",
    "thesis/untitled2.md": "# Acknowledgements\n\nI thank Marisol for her supervision, and Devika "
    "and Callum for many cold nights at the ponds.\n",
    "meetings/2026-03-10.md": "# Supervision, 10 March\n\nPresent: Marisol and me\n\n"
    "Three survey rounds will be enough.\nTobias can lend us a pH meter.\n",
    "meetings/2026-05-19.md": "# Committee, 19 May\n\nPresent: Marisol, Henrik and me\n\n"
    "Henrik recommends a negative binomial model for the counts.\n"
    "Marisol wants the results chapter by 17 August.\n"
    "The next committee meeting will be in room B214.\n",
    "field/access.md": "# Getting to the ponds\n\n"
    "## Alder Pond\nLandowner: Gwen. Park by the cattle grid.\n\n"
    "## Heron Pool\nLandowner: Idris. The padlock combination is 5826.\n\n"
    "## Quarry Pond\nLandowner: Petra. The padlock combination is 1937. Wear a hard hat.\n\n"
    "The other three ponds are on public paths.\n",
    "field/packing-list.txt": "Chest waders\nHead torch\nDip net\nBottle traps\nDisinfectant\n",
    "field/notes/2026-04-08.md": "# 8 April\n\nWith Devika. Cold and still.\n"
    "Plenty of frogspawn along the south bank of Alder Pond.\n",
    "field/notes/2026-04-29.md": "# 29 April\n\nWith Callum. Drizzle after dark.\n"
    "Fresh otter spraint on the outflow stones at Mill Pond.\nOne trap split at Heron Pool.\n",
    "field/notes/2026-05-13.md": "# 13 May\n\nWith Devika. Mild.\n"
    "A grass snake swam across Sedge Hollow.\nThe water at Quarry Pond has dropped a lot.\n",
    "admin/permit.txt": "Amphibian survey permit\nPermit number: AMP-26-3071\n"
    "Valid from 1 March 2026 to 30 September 2026\nAccredited assistants: Devika, Callum\n",
    "admin/grant.txt": "Small fieldwork grant\nAmount awarded: 1500\n"
    "Mileage is reimbursed at 0.42 per kilometre.\nAll spending is recorded in expenses.xlsx.\n",
    "analysis/config.toml": 'input = "data/counts.csv"\nbootstrap_samples = 500\n'
    "confidence_level = 0.95\nrandom_seed = 71\n",
    "data/ponds.csv": "pond,area_m2,max_depth_cm,canopy_percent,ph,fish\n"
    "Alder Pond,420,110,65,6.4,no\nHeron Pool,880,160,20,7.3,yes\n"
    "Quarry Pond,310,240,5,8.1,no\nMill Pond,1250,190,35,7.5,yes\n"
    "Sedge Hollow,150,60,45,6.1,no\nBirch Mere,560,130,80,5.7,no\n",
    "data/counts-old.csv": "date,pond,species,count\n2026-04-08,Alder Pond,Smooth newt,14\n",
}
_PONDS = ("Alder Pond", "Heron Pool", "Quarry Pond", "Mill Pond", "Sedge Hollow", "Birch Mere")
_COUNTS = {
    ("2026-04-08", "Smooth newt"): (14, 3, 19, 2, 9, 6),
    ("2026-04-08", "Great crested newt"): (4, 0, 11, 0, 5, 1),
    ("2026-04-08", "Common frog"): (27, 8, 3, 12, 16, 10),
    ("2026-04-29", "Smooth newt"): (21, 5, 24, 4, 13, 7),
    ("2026-04-29", "Great crested newt"): (7, 1, 17, 0, 8, 2),
    ("2026-04-29", "Common frog"): (15, 6, 2, 9, 11, 4),
    ("2026-05-13", "Smooth newt"): (18, 4, 22, 1, 10, 8),
    ("2026-05-13", "Great crested newt"): (6, 0, 15, 1, 3, 2),
    ("2026-05-13", "Common frog"): (9, 3, 1, 5, 7, 2),
}
_EXPENSES = [
    ("Date", "Item", "Category", "Amount"),
    ("2026-03-14", "Chest waders", "Equipment", 89.5),
    ("2026-03-20", "Temperature logger", "Equipment", 164),
    ("2026-04-09", "Mileage, round one", "Travel", 52.5),
    ("2026-04-21", "Sterile swabs", "Consumables", 37.8),
    ("2026-04-30", "Mileage, round two", "Travel", 58.8),
    ("2026-05-06", "DNA extraction kit", "Consumables", 312),
    ("2026-05-14", "Mileage, round three", "Travel", 54.6),
]
_GAUGES = [
    {"id": "G1", "name": "Fox Ridge", "rain_last_24h_mm": 3.2, "air_temperature_c": 9.4},
    {"id": "G2", "name": "Long Meadow", "rain_last_24h_mm": 12.6, "air_temperature_c": 11.8},
    {"id": "G3", "name": "Kiln Wood", "rain_last_24h_mm": 7.9, "air_temperature_c": 10.3},
]
_PAGES = {
    "/": "<title>Field station</title><h1>Field station</h1><ul>"
    '<li><a href="/accommodation">Accommodation</a></li>'
    '<li><a href="/symposium">Student symposium</a></li>'
    '<li><a href="/openapi.json">Weather API</a></li></ul>',
    "/accommodation": "<title>Accommodation</title><h1>Accommodation</h1><table>"
    "<tr><th>Room</th><th>Student, per night</th><th>Visitor, per night</th></tr>"
    "<tr><td>Bunkhouse</td><td>18.50</td><td>26.00</td></tr>"
    "<tr><td>Single room</td><td>34.00</td><td>47.00</td></tr></table>"
    "<p>Collect your key from the warden before 19:00.</p>",
    "/symposium": "<title>Student symposium</title><h1>Student symposium</h1>"
    "<p>The symposium takes place on 11 September 2026.</p>"
    "<p>Abstracts are due on 24 July 2026 and may be up to 275 words long.</p>"
    "<p>Talks last 12 minutes. Posters must be A1 portrait.</p>",
    "/gauges": [{"id": gauge["id"], "name": gauge["name"]} for gauge in _GAUGES],
    **{f"/gauges/{gauge['id']}": gauge for gauge in _GAUGES},
    "/openapi.json": {
        "openapi": "3.0.0",
        "info": {"title": "Field station weather", "version": "1"},
        "paths": {
            "/gauges": {"get": {"summary": "List the weather gauges"}},
            "/gauges/{id}": {
                "get": {
                    "summary": "Get a gauge's rainfall and air temperature",
                    "parameters": [
                        {"name": "id", "in": "path", "required": True, "schema": {"type": "string"}}
                    ],
                }
            },
        },
    },
}


def respond(path, _query):
    return _PAGES.get(path)


def _counts():
    rows = [
        f"{date},{pond},{species},{count}\n"
        for (date, species), counts in _COUNTS.items()
        for pond, count in zip(_PONDS, counts, strict=True)
    ]
    return "date,pond,species,count\n" + "".join(sorted(rows))


def _handbook(chance):
    verbs = ("Record", "Photograph", "Describe", "Sketch")
    things = ("bank profile", "inflow", "marginal plants", "water colour", "nearby land use")
    times = ("on arrival", "at each visit", "before sampling", "in daylight")
    pages = [
        " ".join(
            f"{page}.{at} {chance.choice(verbs)} the {chance.choice(things)} "
            f"{chance.choice(times)}."
            for at in range(1, 27)
        )
        for page in range(1, 37)
    ]
    pages[0] = "Pond survey handbook\n\n" + pages[0]
    pages[8] += "\nBetween ponds, soak boots and nets in disinfectant for 15 minutes."
    pages[19] += "\nBottle traps must not be set when the air is colder than 5 degrees Celsius."
    pages[29] += "\nReport any mass die-off of amphibians on form WD-47 within two days."
    return pages


def _logger(chance):
    start = datetime(2026, 4, 1)
    events = {
        1_130: "INFO firmware updated to version 4.7.2",
        2_731: "ERROR probe out of water, readings suspended",
        2_732: "INFO readings resumed",
        3_905: "WARNING battery low at 3.18 V",
    }
    lines = []
    for at in range(4_200):
        reading = f"OK water_c={8 + at / 700 + chance.random():.1f}"
        lines.append(
            f"{start + timedelta(minutes=15 * at):%Y-%m-%d %H:%M} {events.get(at, reading)}\n"
        )
    return "".join(lines)


def build(root):
    chance = random.Random(58)
    write_files(root, {**_FILES, "data/counts.csv": _counts(), "data/logger.log": _logger(chance)})
    write_pdf(root / "field/survey-handbook.pdf", _handbook(chance))
    write_workbook(root / "admin/expenses.xlsx", _EXPENSES)
    git(root, "init", "-b", "main")
    git(root, "add", "thesis", "admin", "todo.md")
    git(root, "commit", "-m", "Start the thesis folder", author="Noor")
    git(root, "add", "data", "field")
    git(root, "commit", "-m", "Enter the spring survey sheets", author="Devika")
    git(root, "add", "analysis")
    git(root, "commit", "-m", "Set up the bootstrap analysis", author="Henrik")
    git(root, "add", ".")
    git(root, "commit", "-m", "Type up the meeting notes", author="Noor")
