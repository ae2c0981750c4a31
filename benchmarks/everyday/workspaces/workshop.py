"""A furniture maker's folder."""

import random

from everyday.building import git, write_files, write_pdf, write_workbook

MEMORIES = ["My trade account number at the timber yard is TY-40917", "I take my tea black"]

_FILES = {
    "jobs/0412.md": "# Dining table\n\nCustomer: Ingrid\nWood: walnut\nQuote: 2350\n"
    "Deposit paid: 600\nStatus: gluing up\n",
    "jobs/0413.md": "# Rocking chair repair\n\nCustomer: Mateo\nWood: beech\nQuote: 185\n"
    "Status: waiting for parts\n",
    "jobs/0414.md": "# Bookcase\n\nCustomer: Saoirse\nWood: cherry\nQuote: 920\nStatus: drawing\n",
    "jobs/done/0409.md": "# Stool\n\nCustomer: Kofi\nWood: elm\nQuote: 140\nStatus: delivered\n",
    "shop/finishes.md": "# Finishes\n\nHardwax oil: wait 16 hours between coats.\n"
    "Shellac: wait 45 minutes between coats.\nMilk paint: wait 2 hours between coats.\n",
    "shop/unit.txt": "Unit 9, Tannery Yard\nGate code: 7354\n",
    "shop/maintenance.txt": "3 March: changed the bandsaw blade\n21 March: waxed the planer bed\n",
    "shop/rates.toml": "hourly_rate = 48\ndelivery_fee = 35\nmarkup_percent = 15\n",
    "lent-out.txt": "Biscuit jointer - Oskar\nLong clamps - Yara\nBelt sander - Milo\n",
    "timber.csv": "species,rack,thickness_mm,boards\nOak,A,27,18\nWalnut,A,34,5\nAsh,B,27,22\n"
    "Oak,B,52,11\nCherry,C,20,9\nSycamore,C,41,2\nOak,C,20,7\n",
    "cutlists/bench.txt": "2 legs 430 x 280\n1 top 1200 x 300\n",
    "cutlists/bench-copy.txt": "2 legs 430 x 280\n1 top 1200 x 300\n",
    "inbox/scan0031.txt": "Receipt\nRouter bits, set of six\nTotal paid: 67.40\n",
    "inbox/scan0032.txt": "Public liability insurance\nPolicy number: PL-882051\nRenews in July.\n",
}
_HOURS = [
    ("Worker", "Piece", "Hours"),
    ("Lena", "Dining table", 19),
    ("Rafi", "Dining table", 12),
    ("Lena", "Bookcase", 6),
    ("Rafi", "Rocking chair", 4),
    ("Lena", "Stool", 8),
]
_PARTS = [
    {"sku": "H210", "name": "Brass butt hinge", "price": 6.85, "in_stock": 132},
    {"sku": "R450", "name": "Drawer runner", "price": 11.25, "in_stock": 58},
    {"sku": "K075", "name": "Porcelain knob", "price": 3.15, "in_stock": 240},
]
_PAGES = {
    "/sharpening": "<title>Sharpening service</title><h1>Sharpening service</h1><table>"
    "<tr><th>Tool</th><th>Price</th></tr><tr><td>Chisel</td><td>4.50</td></tr>"
    "<tr><td>Circular saw blade</td><td>17.75</td></tr><tr><td>Planer knife</td><td>9.20</td></tr>"
    "</table><p>Our van collects every Wednesday.</p>",
    "/makers-market": "<title>Makers' market</title><h1>Makers' market</h1>"
    "<p>This year we are at the Corn Exchange.</p><p>A stall costs 85 for the weekend.</p>",
    "/parts": _PARTS,
    **{f"/parts/{part['sku']}": part for part in _PARTS},
    "/openapi.json": {
        "openapi": "3.0.0",
        "info": {"title": "Ironmonger", "version": "2"},
        "paths": {
            "/parts": {"get": {"summary": "List the parts on sale"}},
            "/parts/{sku}": {
                "get": {
                    "summary": "Get a part's price and stock",
                    "parameters": [
                        {
                            "name": "sku",
                            "in": "path",
                            "required": True,
                            "schema": {"type": "string"},
                        }
                    ],
                }
            },
        },
    },
}


def respond(path, _query):
    return _PAGES.get(path)


def _manual(chance):
    verbs = ("Inspect", "Clean", "Secure", "Adjust")
    parts = ("fence", "guard", "table", "hose", "handwheel", "switch", "thrust bearing")
    pages = [
        " ".join(
            f"Step {page}.{at}: {chance.choice(verbs)} the {chance.choice(parts)} before use."
            for at in range(1, 29)
        )
        for page in range(1, 41)
    ]
    pages[10] += " Replacement blades must be 3,380 mm long."
    pages[32] += " The drive belt is sold as spare part DB-6614."
    return pages


def _kiln_log(chance):
    lines = [
        f"2026-04-{1 + at // 1440:02} {at // 60 % 24:02}:{at % 60:02} OK "
        f"temperature={chance.randrange(44, 50)} humidity={chance.randrange(30, 40)}"
        for at in range(15_000)
    ]
    lines[9_206] = lines[9_206][:17] + "ALARM heating stopped because the vent flap is stuck"
    return "\n".join(lines) + "\n"


def build(root):
    chance = random.Random(23)
    write_files(root, {**_FILES, "kiln.log": _kiln_log(chance)})
    write_pdf(root / "manuals/bandsaw.pdf", _manual(chance))
    write_workbook(root / "hours.xlsx", _HOURS)
    git(root, "init", "-b", "main")
    git(root, "add", "jobs", "shop")
    git(root, "commit", "-m", "Move the job cards off paper", author="Lena")
    git(root, "add", ".")
    git(root, "commit", "-m", "Count the racks after the spring delivery", author="Rafi")
