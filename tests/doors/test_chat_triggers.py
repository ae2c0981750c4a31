import re

from support.chat import Chat
from support.files import make_tree
from support.processes import cli_json, run_cli
from support.scripted_model import Reply


def echo_facts(request):
    return " ".join(re.findall(r"FACT\w+", request["messages"][-1]["content"])) or "Nothing."


def test_a_summary_covers_the_whole_document(chat, model, root):
    filler = "Nothing of note happened on this day.\n" * 400
    make_tree(root, {"long.txt": f"FACTa\n{filler}FACTb\n{filler}FACTc\n"})
    model.script(echo_facts)
    assert chat.ask("Please summarize file:long.txt") == "Summary of long.txt:\n\nFACTa FACTb FACTc"


def test_a_url_is_summarised_even_if_it_ends_like_a_file(chat, model, site):
    url = site.page("/notes.md", "FACTa", content_type="text/plain")
    model.script(echo_facts)
    assert chat.ask(url) == f"Summary of {url}:\n\nFACTa"


def test_a_failed_fetch_is_not_summarised(chat, model, site):
    assert re.match(r"Error in url_fetcher: .*404", chat.ask(f"Summarize {site.url}/gone"))
    assert model.requests == []


def test_a_path_outside_the_roots_is_asked_first(model, serve, keep, root):
    make_tree(root.parent, {"home/Documents/report.csv": "FACTa"})
    home = str(root.parent / "home")
    chat = keep(Chat(serve(HOME=home, USERPROFILE=home)))
    model.script(echo_facts)
    assert "toolcrib approve" in chat.ask("Analyze ~/Documents/report.csv")
    run_cli("approve", cli_json("approve")[0]["id"])
    assert chat.ask("Analyze ~/Documents/report.csv") == "Summary of report.csv:\n\nFACTa"


def test_a_chain_saves_without_overwriting(chat, model, root):
    make_tree(root, {"a.txt": "FACTa"})
    model.script(echo_facts)
    first = chat.ask("Summarize file:a.txt and save to out.md")
    assert re.findall(r"Step \d/2 \(\w+\)", first) == [f"Step {n}/2 (file_agent)" for n in (1, 2)]
    chat.ask("1. file:a.txt\n2. format it as markdown\n3. save to out.md")
    assert "FACTa" in (root / "artefacts/out.md").read_text()
    assert (root / "artefacts/out_1.md").read_text() == "FACTa\n"


def test_the_markdown_formatter_keeps_a_then_in_its_text(chat, model):
    model.script("- mix\n- bake")
    assert chat.ask("markdown: mix it and then bake it") == "- mix\n- bake"
    assert model.requests[0]["messages"][-1]["content"] == "mix it and then bake it"


def test_a_question_or_a_command_about_a_file_goes_to_the_loop(chat, model, root):
    make_tree(root, {"a.txt": "x"})
    model.script("From the loop.")
    greeting = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello!"}]
    for message in (
        "Who wrote file:a.txt?",
        "Delete a.txt",
        "Read a.txt then delete it",
        "Remove the summary from a.txt",
        "Summarise this email: we met today. Details are in a.txt",
        "Answer in markdown: what does a.txt say?",
        "Write fizzbuzz.py",
    ):
        assert chat.ask([*greeting, {"role": "user", "content": message}]) == "From the loop."
        assert "tools" in model.requests[-1], message


def test_half_formatted_text_is_not_saved(chat, model, root):
    model.script(Reply("- mi", finish_reason="length"))
    assert "cut off" in chat.ask("markdown: mix and bake then save to out.md")
    assert list(root.iterdir()) == []


def test_the_summary_variables_apply(model, serve, keep, root):
    make_tree(root, {"a.txt": "A short line of text.\n" * 50})
    server = serve(MAX_CONTENT_LENGTH="400", SUMMARY_TEMPERATURE="0.3", SUMMARY_MAX_TOKENS="77")
    keep(Chat(server)).ask("file:a.txt")
    assert len(model.requests) == 4
    assert {(each["temperature"], each["max_tokens"]) for each in model.requests} == {(0.3, 77)}
