"""Files that are described, remarks around a request, findings that carry over, and rows."""

import shutil
from functools import partial
from pathlib import Path

import pytest

from support.asking import ask_scripted, changes_from
from support.files import make_tree
from toolcrib.agent.request import assistant, user

ORDERS = "id,customer,status,total\n101,Ann,open,20\n102,Bo,shipped,35\n103,Ann,open,50\n"
STOCK = "product,price,quantity\nPen,2,100\nDesk,120,3\nDesk lamp,45,7\nLamp,30,0\n"
FILES = {
    "home/todo.txt": "Wash the car\n",
    "shopping.txt": "eggs\nmilk\nrice\n",
    "holiday.txt": "Hotel: 400\n",
    "meeting-notes.txt": "Agreed.\n",
    "report.txt": "Sales rose.\n",
    "conf/backup.ini": "timeout = 30\n",
    "flats/north.md": "Tenant: Ines\nPhone: 555-0101\nDeposit: 600\n",
    "flats/south.md": "Tenant: Omar\nPhone: 555-0102\nDeposit: 750\n",
    "orders.csv": ORDERS,
    "stock.csv": STOCK,
    "staff.csv": "name,team,age,salary\nA,IT,45,60000\nB,IT,30,40000\n"
    "C,Art,50,70000\nD,Art,25,9000\n",
    "costs.csv": "item,category,amount,paid\nBus,travel,5,no\nTea,food,3,yes\nJam,food,4,no\n",
    "rent.csv": "tenant,due,paid\nInes,500,500\nOmar,700,450\n",
}
changes = partial(changes_from, FILES)


@pytest.fixture
def ask(model, make_crib, root, monkeypatch):
    monkeypatch.setenv("TOOLCRIB_TOOL_CALLING", "guided")
    make_tree(root, FILES)
    return partial(ask_scripted, make_crib(), model)


@pytest.mark.parametrize(
    ("question", "changed"),
    [
        ("Put 'Call Li' on my to-do list", {"home/todo.txt": "Wash the car\nCall Li\n"}),
        ("Bump the backup timeout to 90", {"conf/backup.ini": "timeout = 90\n"}),
        (
            "I would be grateful if you could delete the meeting notes.",
            {"meeting-notes.txt": None},
        ),
        (
            "Times are good. Could you change rose to soared in report.txt?",
            {"report.txt": "Sales soared.\n"},
        ),
        (
            "We still need rice. I got milk, so take it off the shopping list",
            {"shopping.txt": "eggs\nrice\n"},
        ),
        ("Remove milk from shopping.txt. Eggs too.", {"shopping.txt": "rice\n"}),
        (
            "Copy backup.ini to old.ini, then set timeout to 5 in the original",
            {"conf/old.ini": "timeout = 30\n", "conf/backup.ini": "timeout = 5\n"},
        ),
        (
            "make an old folder at the top level and move report.txt there",
            {"report.txt": None, "old/report.txt": "Sales rose.\n"},
        ),
        ("Create b.txt with tea, jam and oats, one per line", {"b.txt": "tea\njam\noats\n"}),
        ("Add up the deposits of all flats and save the total to n.txt", {"n.txt": "1350\n"}),
        (
            "Mark order 103 as shipped in orders.csv",
            {"orders.csv": ORDERS.replace("open,50", "shipped,50")},
        ),
        (
            "Change all Ann's orders to shipped in orders.csv",
            {"orders.csv": ORDERS.replace("open", "shipped")},
        ),
        (
            "In stock.csv change the price of Pen to 1.5k. It is gold now.",
            {"stock.csv": STOCK.replace("Pen,2", "Pen,1500")},
        ),
        (
            "Add 'Stapler, quantity 12, price 8' to stock.csv",
            {"stock.csv": STOCK + "Stapler,8,12\n"},
        ),
        ("Add '=SUM(A1), 1, 2' to stock.csv", {"stock.csv": STOCK + "'=SUM(A1),1,2\n"}),
    ],
)
def test_just_what_is_meant_changes(ask, root, question, changed):
    ask(question)
    assert changes(root) == changed


@pytest.mark.parametrize(
    "question",
    [
        "Delete the copy of the report",
        "Delete the report pdf",
        "Delete the meeting",
        "Move the meeting to Friday",
        "Delete report.txt. But first make a backup.",
        "Delete report.txt. Not yet though.",
        "Change the status of order 104 to shipped in orders.csv",
        "Change the price of Stapler to 5 in stock.csv",
        "In orders.csv change the total of order 102 from 20 to 25",
        "In stock.csv set the price of Pen to the same as Desk",
        "Change Ann's order to shipped in orders.csv",
        "Add a column called colour to stock.csv",
        "Add sunscreen to my holiday packing list",
        "Check stock.csv and tell me how many copies of Pen we own",
        "Find Omar's phone number and add a line to the diary",
    ],
)
def test_a_change_that_is_in_doubt_is_not_made(ask, root, question):
    assert ask(question, {"text": "Friday", "value": "5", "line": "5"})
    assert changes(root) == {}


@pytest.mark.parametrize(
    "earlier", ["Add 'rice' to shopping.txt", "The last line of shopping.txt?"]
)
def test_remove_it_in_a_chat_does_not_mean_the_whole_file(ask, root, earlier):
    ask("Actually remove it", history=[user(earlier), assistant("rice")])
    assert "shopping.txt" not in [name for name, text in changes(root).items() if text is None]


@pytest.mark.parametrize(
    ("then", "added"),
    [
        ("add a line to my todo to ring him, with the number in it", "ring him: 555-0102"),
        ("add 'Ring <number>' to todo.txt", "Ring 555-0102"),
        ("add 'Buy an X case' to todo.txt", "Buy an X case"),
    ],
)
def test_a_finding_is_written_only_where_it_is_asked_for(ask, root, then, added):
    ask(f"Look up Omar's phone number, then {then}", "555-0102")
    assert changes(root) == {"home/todo.txt": f"Wash the car\n{added}\n"}


def test_a_new_folder_is_not_itself_moved_when_things_are_to_go_in(ask, root):
    ask("Make flats/old and move the spring leases in", {"text": "spring leases"})
    assert (root / "flats/old").is_dir()


def test_the_verb_is_never_taken_for_a_folders_name(ask, root):
    assert "Nothing was changed" in ask("move report.txt there", {"text": "move"})
    assert changes(root) == {}


def test_a_finding_can_be_remembered(ask, crib):
    ask("Find Omar's phone number and remember it for me, as I keep losing it", "555-0102")
    assert "Omar's phone number? 555-0102" in crib.ok("memory_search")


def test_a_remark_says_whom_a_question_is_about(ask, model):
    ask("Omar is moving out. How much was his deposit?", "750")
    shown = model.requests[-1]["messages"][-1]["content"]
    assert "Deposit: 750" in shown
    assert "600" not in shown


def test_the_readmes_question_is_asked_of_the_licences_title(ask, model, root):
    shutil.copy(Path(__file__).parents[2] / "LICENSE", root)
    said = ask("What licence does this project use? See LICENSE", "It uses the MIT License.")
    assert said == "It uses the MIT License."
    assert model.requests[-1]["messages"][-1]["content"].startswith("MIT License\n")


def test_words_are_no_answer_where_a_figure_is_asked_for(ask):
    assert "555-0101" in ask("What is the phone number in north.md?", "Ines.")


@pytest.mark.parametrize(
    ("question", "told"),
    [
        ("What's the total in costs.csv, ignoring travel?", ": 7 "),
        ("What's the total amount in costs.csv? Only travel.", ": 5 "),
        ("Total of what I haven't paid in costs.csv", ": 9 "),
        ("How many people work in IT in staff.csv?", "count: 2"),
        ("How many staff earn over 50k in staff.csv?", "count: 2"),
        ("What is the average salary of people over 40 in staff.csv?", ": 65000"),
        ("How many teams are in staff.csv?", ": 2"),
        ("Which team has the highest average salary in staff.csv?", "team: IT"),
        ("How many desk lamps do we have in stock.csv?", ": 7 "),
        ("How much does Omar owe in total in rent.csv?", ": 250 "),
    ],
)
def test_a_tables_rows_are_chosen_as_asked(ask, told, question):
    assert told in ask(question)


def test_a_front_page_leads_to_the_answer_but_not_to_actions(ask, model, site):
    links = '<a href="/logout">Log out</a> <a href="/fees">Fees</a>'
    site.page("/", f"<h1>Pool</h1><p>Welcome to the pool. {links}</p>")
    rows = "<tr><td>Sauna</td><td>9</td><td>4</td></tr><tr><td>Swim</td><td>5</td><td>2</td></tr>"
    site.page("/fees", f"<table><tr><th>Visit</th><th>Adult</th><th>Child</th></tr>{rows}</table>")
    assert ask(f"What is the child fee for the sauna on {site.url}/ ?", "4").startswith("4")
    assert "Visit: Sauna, Adult: 9, Child: 4" in model.requests[-1]["messages"][-1]["content"]
    assert "/logout" not in [visit.path for visit in site.visits]


def test_the_start_of_a_long_file_is_not_saved_as_all_of_it(ask, root):
    (root / "big.log").write_text("a line of the log\n" * 5000)
    assert "Nothing was written" in ask("Read big.log and save it to n.txt")
    assert not (root / "n.txt").exists()
