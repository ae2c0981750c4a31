"""A freelance programmer's folder: a small web shop, invoices and client notes."""

import random

from everyday.building import git, write_files, write_pdf, write_workbook

MEMORIES = [
    "My accountant is Perpetua and my reference with her is AC-58263",
    "I don't take client calls on Fridays",
    "My rate for rush jobs is 115 an hour",
]

_CART = '''"""Cart totals."""

from shipping import shipping_cost

MAX_ITEMS = 35
COUPONS = {"WELCOME": 10, "STEEPED": 18, "STAFF": 40}  # percent off


def apply_coupon(subtotal, code):
    return round(subtotal * (100 - COUPONS.get(code, 0)) / 100, 2)


def total(items, code, country):
    if len(items) > MAX_ITEMS:
        raise ValueError("cart is full")
    subtotal = apply_coupon(sum(item["price"] for item in items), code)
    return subtotal + shipping_cost(subtotal, country)
'''
_FILES = {
    "todo.txt": "send quote to Tobias\nrenew ssl cert\nfix mobile menu overlap\nback up laptop\n",
    "shop/README.md": "# Fernleaf Tea shop\n\nBuilt for Marisol.\n\n"
    "Run locally: python src/app.py\nDeploy: make release\n",
    "shop/config.toml": "[server]\nport = 8140\nworkers = 3\ndebug = true\n\n"
    '[shop]\ncurrency = "EUR"\npage_size = 24\nsession_minutes = 45\n',
    "shop/requirements.txt": "flask==3.0.3\ngunicorn==22.0.0\npillow==10.4.0\nrequests==2.32.3\n",
    "shop/src/app.py": '"""Routes."""\n\nfrom flask import Flask, request\n\nimport cart\n\n'
    'app = Flask(__name__)\n\n\n@app.post("/checkout")\ndef checkout():\n'
    '    order = request.json\n    return {"total": cart.total(**order)}\n',
    "shop/src/cart.py": _CART,
    "shop/src/shipping.py": '"""Postage."""\n\nFREE_SHIPPING_FROM = 65\n'
    'RATES = {"DE": 4.90, "AT": 7.40, "NL": 8.20}\n\n\ndef shipping_cost(subtotal, country):\n'
    "    return 0 if subtotal >= FREE_SHIPPING_FROM else RATES[country]\n",
    "shop/src/helpers.py": '"""Odds and ends."""\n\nimport re\n\n\ndef slugify(title):\n'
    '    return re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")\n',
    "clients/fernleaf.md": "# Fernleaf Tea\n\nContact: Marisol\nEmail: marisol@fernleaf.example\n"
    "Rate: 78/hour\nTerms: 14 days\nNo deploys during her weekend sales.\n",
    "clients/spokeworks.md": "# Spokeworks Cycles\n\nContact: Tobias\n"
    "Email: tobias@spokeworks.example\nRate: 85/hour\nTerms: 30 days\n"
    "Wants a repair booking form. Budget: 3400.\n",
    "clients/lumen.md": "# Lumen Yoga\n\nContact: Anjali\nEmail: studio@lumen.example\n"
    "Rate: 70/hour\nTerms: 21 days\nInvoices must quote purchase order PO-66318.\n",
    "notes/call-0504.md": "Call with Anjali, 4 May 2026\n\nTimetable page is slow on phones.\n"
    "Move the newsletter signup to the footer.\nNew site goes live on 17 June.\n",
    "notes/call-0511.md": "Call with Marisol, 11 May 2026\n\nShe wants gift cards by autumn.\n"
    "Product photos will come from her photographer, Caspian.\n",
    "notes/untitled.txt": "Ideas\n- invoice reminder script\n- blog post on image resizing\n",
    "invoices/invoices.csv": "number,client,date,amount,status\n"
    "INV-031,Fernleaf Tea,2026-01-30,1872,paid\nINV-032,Lumen Yoga,2026-02-06,630,paid\n"
    "INV-033,Spokeworks Cycles,2026-02-27,1445,paid\nINV-034,Fernleaf Tea,2026-03-13,2418,paid\n"
    "INV-035,Lumen Yoga,2026-03-31,455,unpaid\nINV-036,Fernleaf Tea,2026-04-10,936,paid\n"
    "INV-037,Spokeworks Cycles,2026-04-24,1190,unpaid\nINV-038,Lumen Yoga,2026-04-30,840,paid\n"
    "INV-039,Fernleaf Tea,2026-05-08,1326,unpaid\n",
    "invoices/expenses.csv": "date,item,category,amount\n2026-01-05,Server rent Q1,hosting,57.00\n"
    "2026-01-19,Editor licence,software,149.00\n2026-02-11,Monitor,hardware,329.00\n"
    "2026-03-02,Backup storage,hosting,21.60\n2026-03-18,Train to client,travel,46.80\n"
    "2026-04-05,Server rent Q2,hosting,61.50\n2026-04-22,Keyboard,hardware,94.00\n",
    "invoices/draft-old.txt": "DRAFT, never sent\nLumen Yoga, timetable fixes, 3 hours\n",
    "invoices/template.txt": "INVOICE\nNumber:\nClient:\nHours:\nTotal:\n",
}
_HOURS = [
    ("Date", "Client", "Task", "Hours"),
    ("2026-05-11", "Fernleaf Tea", "Coupon codes", 4.5),
    ("2026-05-12", "Spokeworks Cycles", "Booking form sketch", 3),
    ("2026-05-13", "Lumen Yoga", "Timetable speed", 2.5),
    ("2026-05-14", "Fernleaf Tea", "Checkout bug", 6),
    ("2026-05-15", "Spokeworks Cycles", "Calendar sync", 5.5),
    ("2026-05-18", "Lumen Yoga", "Footer signup", 1.5),
    ("2026-05-19", "Fernleaf Tea", "Image resizing", 3),
    ("2026-05-20", "Spokeworks Cycles", "Reminder emails", 4),
]
_DOMAINS = [
    {"name": "fernleaf.example", "expires": "2027-02-09", "auto_renew": True},
    {"name": "spokeworks.example", "expires": "2026-11-23", "auto_renew": False},
    {"name": "lumen.example", "expires": "2026-09-14", "auto_renew": True},
]
_PAGES = {
    "/": '<title>Burrow Hosting</title><h1>Burrow Hosting</h1><a href="/plans">Plans</a> '
    '<a href="/status">Status</a> <a href="/openapi.json">API</a>',
    "/plans": "<title>Plans</title><h1>Plans</h1><table>"
    "<tr><th>Plan</th><th>RAM</th><th>Euros per month</th></tr>"
    "<tr><td>Vole</td><td>2 GB</td><td>8.50</td></tr>"
    "<tr><td>Marmot</td><td>4 GB</td><td>20.50</td></tr>"
    "<tr><td>Badger</td><td>8 GB</td><td>37.90</td></tr></table>",
    "/status": "<title>Status</title><h1>Status</h1><p>All systems are running.</p>"
    "<p>Next maintenance: 26 June 2026, 02:00 to 04:00 UTC.</p>",
    "/api/domains": _DOMAINS,
    **{f"/api/domains/{domain['name']}": domain for domain in _DOMAINS},
    "/openapi.json": {
        "openapi": "3.0.0",
        "info": {"title": "Burrow Hosting", "version": "1"},
        "paths": {
            "/api/domains": {"get": {"summary": "List your domains"}},
            "/api/domains/{name}": {
                "get": {
                    "summary": "Get a domain's expiry date and renewal setting",
                    "parameters": [
                        {
                            "name": "name",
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


def _payments_guide(chance):
    verbs = ("Validate", "Record", "Review", "Reconcile")
    things = ("order total", "billing address", "currency", "receipt", "refund", "payout")
    pages = [
        f"Pebblepay merchant guide, section {page}\n"
        + " ".join(
            f"{page}.{at} {chance.choice(verbs)} the {chance.choice(things)} for each payment."
            for at in range(1, 25)
        )
        for page in range(1, 37)
    ]
    pages[8] += " Payouts reach your bank after 3 working days."
    pages[18] += " Each chargeback carries a fee of 17.50 euros."
    pages[29] += " In the sandbox, use the test token tok_decline_5190 for a declined card."
    return pages


def _server_log(chance):
    paths = ("/", "/cart", "/teas", "/teas/sencha", "/teas/assam", "/about")
    lines = [
        f"2026-05-{18 + at // 1440} {at // 60 % 24:02}:{at % 60:02} INFO "
        f"GET {chance.choice(paths)} 200 {chance.randrange(12, 190)}ms"
        for at in range(4_200)
    ]
    for at, text in {
        713: "WARN disk is 87% full",
        2_377: "ERROR payment failed for order 70482: gateway timeout",
        3_655: "WARN image missing for product oolong-tin",
    }.items():
        lines[at] = lines[at][:17] + text
    return "\n".join(lines) + "\n"


def build(root):
    chance = random.Random(61)
    write_files(root, {**_FILES, "logs/server.log": _server_log(chance)})
    write_pdf(root / "docs/pebblepay-guide.pdf", _payments_guide(chance))
    write_workbook(root / "timesheet.xlsx", _HOURS)
    git(root, "init", "-b", "main")
    git(root, "add", "shop", ":!shop/src/shipping.py")
    git(root, "commit", "-m", "Start the tea shop", author="Emeric")
    git(root, "add", "shop/src/shipping.py")
    git(root, "commit", "-m", "Add shipping rates", author="Noor")
    git(root, "add", ".")
    git(root, "commit", "-m", "Bring in the bookkeeping and client notes", author="Emeric")
