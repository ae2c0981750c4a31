"""A print shop's shared folder. Model-written."""

import random

from everyday.building import git, write_files, write_pdf, write_workbook

MEMORIES = ["My parking space is number 46", "My manager is called Ingrid"]

_FILES = {
    "extensions.txt": "Reception: 4100\nPayroll: 4386\nWarehouse: 4752\n",
    "supplies.txt": "staples\ntoner\nenvelopes\npacking tape\n",
    "agenda.md": "# Staff meeting\n\nRoom: Birch\n\n- Holiday cover\n- New prices\n",
    "welcome.txt": "Welcome to Inkwell.\nYour badge is at the front desk.\nEnjoy Inkwell!\n",
    "admin/building.txt": "The alarm code is 7394.\nThe cleaners come on Wednesday.\n",
    "admin/travel.md": "# Travel\n\nMileage is paid at 38 cents a km.\nKeep every reciept.\n",
    "minutes/april.md": "# April\n\nWe chose Brightleaf as our paper supplier.\n",
    "minutes/may.md": "# May\n\nThe laminator is broken. Tomas will get it repaired.\n",
    "clients/bakery/quote.txt": "Quote for 500 menus: 615 euros, valid for 30 days.\n",
    "shop/settings.yaml": "currency: EUR\nmax_upload_mb: 25\ntheme: light\n",
    "shop/printer.json": '{\n  "model": "LX-940",\n  "copies": 2,\n  "tray": "upper"\n}\n',
    "invoices.csv": "number,client,status,amount\n101,Bakery,paid,615.00\n"
    "102,Florist,unpaid,240.50\n103,School,paid,1320.00\n104,Bakery,unpaid,89.00\n"
    "105,Garage,unpaid,410.25\n106,School,paid,275.00\n",
    "untitled.txt": "Placeholder for the brochure.\n",
    "prices.bak": "Flyers 0.10\n",
    "shop/settings.bak": "theme: plain\n",
    "sent/cover-note.txt": "Proofs enclosed.\n",
}
_ORDERS = [
    {"id": 71, "item": "posters", "status": "printing", "courier": "Swiftvan"},
    {"id": 72, "item": "labels", "status": "dispatched", "courier": "Pedalpost"},
]
_STOCK = {"gloss": 860, "matte": 1475}


def _operation(summary, name, place, kind):
    parameter = {"name": name, "in": place, "required": True, "schema": {"type": kind}}
    return {"get": {"summary": summary, "parameters": [parameter]}}


_PAGES = {
    "/delivery": "<title>Delivery</title><h1>Delivery</h1><p>Standard delivery costs 6.50 euros. "
    "Express costs 14.90 euros.</p><p>Parcels may weigh up to 23 kg.</p>",
    "/fair": "<title>Print fair</title><h1>Print fair</h1><p>The fair opens on 17 September in "
    "Leipzig.</p><p>Book a stand with the code PRESS44.</p>",
    "/rates.json": {"base": "EUR", "USD": 1.13, "GBP": 0.84},
    **{f"/orders/{order['id']}": order for order in _ORDERS},
    "/openapi.json": {
        "openapi": "3.0.0",
        "info": {"title": "Print orders", "version": "1"},
        "paths": {
            "/orders/{id}": _operation("Get one order", "id", "path", "integer"),
            "/stock": _operation("Sheets in stock of a paper", "paper", "query", "string"),
        },
    },
}


def respond(path, query):
    paper = query.get("paper", "").lower()
    if path == "/stock" and paper in _STOCK:
        return {"paper": paper, "sheets": _STOCK[paper]}
    return _PAGES.get(path)


def _handbook(chance):
    topics = ("desks", "kitchen", "corridors", "lockers", "presses", "shelves", "vans")
    pages = [
        " ".join(f"Staff leave the {chance.choice(topics)} clean and safe." for _ in range(35))
        for _ in range(55)
    ]
    pages[18] += " Full-time employees get 27 days of paid holiday each year."
    pages[43] += " The probation period lasts five months."
    return pages


def _log(chance):
    events = [f"INFO printed job {chance.randrange(9999)}" for _ in range(18_000)]
    for at in range(400, 18_000, 1500):
        events[at] = "WARN paper jam"
    events[11_111] = "CRITICAL printing halted because the fuser overheated"
    return "".join(
        f"2026-06-08 {8 + at // 3600:02}:{at // 60 % 60:02}:{at % 60:02} {event}\n"
        for at, event in enumerate(events)
    )


def build(root):
    chance = random.Random(2)
    write_files(root, {**_FILES, "printer.log": _log(chance)})
    write_pdf(root / "handbook.pdf", _handbook(chance))
    hours = [("Tomas", "Press", 38), ("Leila", "Design", 44), ("Owen", "Press", 21)]
    write_workbook(root / "timesheet.xlsx", [("Name", "Team", "Hours"), *hours])
    git(root, "init", "-b", "main")
    git(root, "add", "admin")
    git(root, "commit", "-m", "Collect the admin notes")
    git(root, "checkout", "-b", "summer-prices")
    git(root, "add", ".")
    git(root, "commit", "-m", "Set up the online shop", author="Leila")
    write_files(root, {"agenda.md": _FILES["agenda.md"] + "- Fire drill\n"})
