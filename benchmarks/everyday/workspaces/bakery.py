"""The folder of someone who runs a small bakery and cafe."""

import random
from datetime import datetime, timedelta

from everyday.building import git, write_files, write_pdf, write_workbook

MEMORIES = [
    "My accountant is called Philippa",
    "Our pitch at the Sunday farmers' market is number 27",
    "I start the ovens at half past four",
]

_FILES = {
    "recipes/cardamom-buns.md": "# Cardamom buns\n\nMakes 24.\n\n- 1000 g strong white flour\n"
    "- 520 ml whole milk\n- 340 g butter\n- 190 g caster sugar\n- 22 g ground cardamom\n"
    "- 45 g fresh yeast\n\nProve for 75 minutes. Bake at 205 C for 13 minutes.\n",
    "recipes/sourdough.md": "# Country sourdough\n\nMakes 10 loaves.\n\n- 4500 g white flour\n"
    "- 500 g rye flour\n- 3700 g water\n- 950 g starter\n- 105 g salt\n\n"
    "Shape and chill overnight. Bake at 245 C for 42 minutes.\n",
    "recipes/carrot-cake.md": "# Carrot cake\n\nCuts into 12.\n\n- 450 g grated carrot\n"
    "- 350 g plain flour\n- 300 g brown sugar\n- 280 ml sunflower oil\n- 5 eggs\n"
    "- 120 g pecans\n\nBake at 170 C for 55 minutes. Ice when cold.\n",
    "recipes/scones.md": "# Scones\n\nMakes 18.\n\n- 900 g self-raising flour\n- 210 g butter\n"
    "- 480 ml buttermilk\n- 160 g sultanas\n\nBake at 215 C for 16 minutes.\n",
    "orders/noor-wedding.txt": "Customer: Noor\nThree-tier lemon and elderflower cake\n"
    "Deliver: 20 June 2026, Larkfield Barn\nPrice: 465.00\nDeposit paid: 140.00\n",
    "orders/dermot-birthday.txt": "Customer: Dermot\nChocolate dinosaur cake, no nuts\n"
    "Collect: 23 May 2026\nPrice: 58.00\nDeposit paid: 20.00\n",
    "orders/hattie-christening.txt": "Customer: Hattie\n48 vanilla cupcakes\n"
    "Collect: 31 May 2026\nPrice: 108.00\nDeposit paid: 30.00\n",
    "orders/done/wendell-retirement.txt": "Customer: Wendell\nCoffee and walnut traybake\n"
    "Collected: 24 April 2026\nPrice: 44.00\nPaid in full\n",
    "cafe/menu.txt": "DRINKS\nEspresso 2.40\nFlat white 3.35\nLatte 3.50\nPot of tea 2.75\n"
    "Hot chocolate 3.80\n\nFOOD\nCheese toastie 6.25\nSoup and bread 6.95\n",
    "cafe/closing-up.md": "# Closing up\n\n1. Backflush the espresso machine\n"
    "2. Feed the starter\n3. Bag leftover bread for the food bank\n"
    "4. Leave a float of 135 in the till, the rest goes in the safe\n"
    "5. Bring in the pavement sign\n",
    "cafe/till.ini": "[receipt]\nshop_name = Crust and Kettle\nfooter = See you tomorrow\n\n"
    "[payments]\ncard_minimum = 3\nown_cup_discount = 0.25\n\n[loyalty]\nstamps_needed = 9\n",
    "cafe/easter-specials.txt": "Hot cross buns 1.90\nSimnel cake slice 3.90\n",
    "office/suppliers.md": "# Suppliers\n\n## Millbrook Flour\nContact: Gethin\n"
    "Phone: 01632 960481\nDelivers Tuesdays\n\n## Clover Hill Dairy\nContact: Maeve\n"
    "Phone: 01632 960735\nMilk, cream and butter. Delivers Mondays and Fridays\n\n"
    "## Ember Roasters\nContact: Idris\nPhone: 01632 960268\nCoffee beans. Delivers Thursdays\n",
    "office/doc_0057.txt": "Pest control visit report\nVisit: 14 April 2026\nTechnician: Bruno\n"
    "No activity found. Fit a brush strip to the back door.\nNext visit: 16 July 2026\n",
    "office/doc_0058.txt": "INVOICE 7741\nCoolwell Refrigeration\nDate: 28 April 2026\n"
    "Display fridge, new fan motor: 126.50\nLabour: 85.00\nTotal due: 211.50\n",
    "shopping.txt": "baking parchment\nvanilla pods\nblue roll\ncake boxes 10 inch\npiping bags\n",
    "office/stock.csv": "item,supplier,unit,on_hand,reorder_level\n"
    "Strong white flour,Millbrook Flour,sack,14,6\nRye flour,Millbrook Flour,sack,1,3\n"
    "Spelt flour,Millbrook Flour,sack,4,2\nButter,Clover Hill Dairy,kg,26,15\n"
    "Double cream,Clover Hill Dairy,litre,2,5\nWhole milk,Clover Hill Dairy,litre,44,30\n"
    "Espresso beans,Ember Roasters,kg,12,8\nDecaf beans,Ember Roasters,kg,1,2\n"
    "Caster sugar,Cash and carry,kg,35,10\nPecans,Cash and carry,kg,3,1\n",
}
_STAFF = [
    ("Name", "Role", "Hourly pay", "Hours per week"),
    ("Tamsin", "Baker", 15.4, 38),
    ("Joaquin", "Baker", 14.8, 32),
    ("Elsie", "Counter", 12.9, 22),
    ("Kwame", "Barista", 13.6, 27),
    ("Bea", "Counter", 12.75, 14),
    ("Ravi", "Counter", 12.75, 11),
]
_PRICES = {"Sourdough": 4.8, "Croissant": 2.6, "Cardamom bun": 3.2, "Scone": 2.5, "Baguette": 2.9}
_FLOURS = [
    {"code": "SW16", "name": "Strong white, 16 kg", "price": 18.65, "sacks_available": 310},
    {"code": "DR16", "name": "Dark rye, 16 kg", "price": 23.45, "sacks_available": 64},
    {"code": "SP16", "name": "Wholegrain spelt, 16 kg", "price": 36.85, "sacks_available": 37},
]
_PAGES = {
    "/": "<title>Millbrook Flour</title><h1>Millbrook Flour</h1><ul>"
    '<li><a href="/delivery">Delivery</a></li><li><a href="/courses">Courses</a></li>'
    '<li><a href="/openapi.json">Trade API</a></li></ul>',
    "/delivery": "<title>Delivery</title><h1>Delivery</h1><p>Delivery costs 12.50, and is free "
    "on orders of 175 or more.</p><p>Order by 2pm on the working day before your round.</p>",
    "/courses": "<title>Courses</title><h1>Courses at the mill</h1><table>"
    "<tr><th>Course</th><th>Date</th><th>Price</th></tr>"
    "<tr><td>Baking with rye</td><td>9 June 2026</td><td>95</td></tr>"
    "<tr><td>Croissants and lamination</td><td>22 September 2026</td><td>145</td></tr>"
    "<tr><td>Panettone</td><td>3 November 2026</td><td>160</td></tr></table>",
    "/api/flours": _FLOURS,
    **{f"/api/flours/{flour['code']}": flour for flour in _FLOURS},
    "/openapi.json": {
        "openapi": "3.0.0",
        "info": {"title": "Millbrook Flour trade API", "version": "1"},
        "paths": {
            "/api/flours": {"get": {"summary": "List flours, with prices per sack and stock"}},
            "/api/flours/{code}": {
                "get": {
                    "summary": "Get one flour",
                    "parameters": [
                        {
                            "name": "code",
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


def _sales(chance):
    rows = ["date,product,sold,wasted,takings"]
    for day in range(4, 10):
        for product, price in _PRICES.items():
            sold = chance.randrange(18, 75)
            wasted = chance.randrange(0, 9)
            rows.append(f"2026-05-{day:02},{product},{sold},{wasted},{sold * price:.2f}")
    return "\n".join(rows) + "\n"


def _oven_manual(chance):
    actions = ("Wipe", "Examine", "Brush", "Check")
    parts = ("door glass", "deck stones", "control panel", "flue", "handles", "damper")
    times = ("after baking", "once the oven is cold", "before heating", "at the end of the week")
    pages = [
        f"Deck oven handbook, section {page}\n"
        + "\n".join(
            f"{page}.{at} {chance.choice(actions)} the {chance.choice(parts)} "
            f"{chance.choice(times)}."
            for at in range(1, 31)
        )
        for page in range(1, 37)
    ]
    pages[8] += "\nDescale the steam generator every 11 weeks."
    pages[21] += "\nError E42: the water inlet filter is blocked. Rinse it and restart."
    pages[22] += "\nError E47: the top thermocouple has failed. Call an engineer."
    pages[30] += "\nA replacement door seal has part number GK-5528."
    return pages


def _fridge_log(chance):
    start = datetime(2026, 4, 1)
    events = {
        655: "NOTICE probe battery replaced",
        1_742: "ALARM compressor stopped, temp=11.6C",
        1_743: "NOTICE compressor restarted",
        2_980: "NOTICE firmware updated to 3.8.2",
    }
    lines = [
        f"{start + timedelta(minutes=15 * at):%Y-%m-%d %H:%M} walk-in "
        + events.get(at, f"OK temp={chance.uniform(2, 4.5):.1f}C")
        for at in range(3_600)
    ]
    return "\n".join(lines) + "\n"


def build(root):
    chance = random.Random(61)
    write_files(
        root,
        {**_FILES, "office/sales.csv": _sales(chance), "equipment/fridge.log": _fridge_log(chance)},
    )
    write_pdf(root / "equipment/oven-manual.pdf", _oven_manual(chance))
    write_workbook(root / "office/staff.xlsx", _STAFF)
    git(root, "init", "-b", "main")
    git(root, "add", "recipes")
    git(root, "commit", "-m", "Type up the recipe binder", author="Tamsin")
    git(root, "add", "cafe")
    git(root, "commit", "-m", "Add the menu and till settings", author="Kwame")
    git(root, "add", ".")
    git(root, "commit", "-m", "File the orders and May paperwork", author="Elsie")
