import json
import os
import shutil
import subprocess

import pytest

from support.processes import TOKEN, run_cli
from support.sandboxes import Asked
from support.site import Site
from toolcrib.errors import SetupError
from toolcrib.extensions.shelf import Shelf
from toolcrib.guard import addresses
from toolcrib.guard.approvals import Answer

pytest.importorskip("deno")

SUM = """
    this.introspect(`Adding ${n}`);
    return fetch(`URL/sum?n=${n}`).then((reply) => reply.json()).catch(() => "It failed.");
"""


@pytest.fixture
def skill(write):
    def skill(body, **manifest):
        params = {"n": {"type": "number", "description": "A number"}}
        basics = {"hubId": "my-skill", "description": "Sum", "entrypoint": {"params": params}}
        write("skill/plugin.json", json.dumps(basics | manifest))
        code = f"module.exports.runtime = {{ TEN: 10, async handler({{ n }}) {{ {body} }} }};"
        return write("skill/handler.js", code).parent

    return skill


@pytest.fixture
def summing(skill, site):
    site.page("/sum", {"sum": 12})
    examples = [{"prompt": "Total up my marbles", "call": '{"n": 4}'}, {"call": "{"}]
    return skill(SUM.replace("URL", site.url), examples=examples)


def test_a_skill_reaches_the_host_that_it_was_granted(summing, site, crib):
    assert run_cli("add", summing, "--allow-host", site.host).returncode == 0
    outcome = crib.call("my-skill", n="4")
    assert (outcome.text, outcome.data["progress"]) == ('{"sum": 12}', ["Adding 4"])
    assert [visit.path for visit in site.visits] == ["/sum?n=4"]
    assert crib.call("tool_find", goal="total up the marbles").data["tools"][0] == "my-skill"
    assert "total" in crib.runtime.catalogue.get("my-skill").keywords


def test_another_host_is_asked_although_the_skill_hides_the_refusal(make_crib, summing, site):
    crib = make_crib(mode="full", allow_hosts=[site.host])
    crib.add(summing)
    assert site.host in crib.fails("my-skill", n=1)
    assert not site.visits
    crib = make_crib(ask_owner=(asked := Asked(Answer.ALWAYS)))
    assert crib.ok("my-skill", n=2) == crib.ok("my-skill", n=2) == '{"sum": 12}'
    assert (len(asked), len(site.visits)) == (1, 2)
    Shelf(crib.runtime.settings.home).remove("my-skill")
    assert not crib.runtime.grants.all()


@pytest.mark.parametrize(
    "body",
    [
        "return (await fetch('FIRST/away')).text()",
        "return new Promise((end) => require('http').get('OTHER', end).on('error', end))",
        "return this.webScraper.getLinkContent('OTHER')",
    ],
)
def test_a_grant_covers_one_host(crib, skill, site, keep, body):
    other = keep(Site())
    site.redirect("/away", other.url)
    crib.add(skill(body.replace("FIRST", site.url).replace("OTHER", other.url)), hosts=[site.host])
    assert f"reach {other.host}" in crib.fails("my-skill")
    assert not other.visits


def test_a_granted_name_with_a_private_address_is_asked(make_crib, skill, site, monkeypatch):
    monkeypatch.setattr(addresses, "resolve", lambda host, port: ["127.0.0.1"])
    page = site.page("/page", "Opening hours", content_type="text/plain")
    folder = skill(
        f"return this.webScraper.getLinkContent('{page.replace('127.0.0.1', 'nas.test')}')"
    )
    crib = make_crib(mode="full")
    crib.add(folder, hosts=["nas.test"])
    assert "nas.test at 127.0.0.1" in crib.fails("my-skill")
    assert not site.visits
    assert "Opening hours" in make_crib(ask_owner=Asked()).ok("my-skill")


@pytest.mark.parametrize(
    "body",
    [
        "return (await fetch('http://localhost:PORT/page')).text()",
        "return (await Deno.connect({hostname: 'localhost', port: PORT})).remoteAddr",
    ],
)
def test_a_name_that_turns_private_during_the_call_is_barred(crib, skill, site, monkeypatch, body):
    site.page("/page", "Opening hours")
    crib.add(skill(body.replace("PORT", site.host.split(":")[1])), hosts=["localhost"])
    assert crib.call("my-skill").ok
    # toolcrib's own lookup finds nothing private, and Deno's then does.
    monkeypatch.setattr(addresses, "resolve", lambda host, port: [])
    assert "The skill failed" in crib.fails("my-skill")


def test_what_anythingllm_gives_a_handler(make_crib, skill, write, site):
    page = site.page("/page", "Opening hours: 9 to 5", content_type="text/plain")
    write("skill/lib/near.js", "exports.word = 'near';")
    write("skill/node_modules/pad/index.js", "module.exports = (text) => `(${text})`;")
    body = f"""
        console.log("noise"); process.stdout.write("more noise"); this.logger("log");
        require("fs").writeFileSync(process.env.STORAGE_DIR + "/kept", "x");
        const {{ approved }} = await this.requestToolApproval({{ description: "May I?" }});
        const {{ content }} = await this.webScraper.getLinkContent("{page}");
        const word = require("pad")(require("./lib/near").word);
        return [word, this.TEN, this.config.hubId, approved, content, this.runtimeArgs];
    """
    settings = {
        "API_KEY": {"type": "string", "required": True},
        "LOUD": {"type": "boolean", "value": False},
        "SIZE": {"type": "number", "default": 1},
    }
    crib = make_crib(ask_owner=(asked := Asked()))
    with pytest.raises(SetupError, match="needs API_KEY"):
        crib.add(folder := skill(body, setup_args=settings))
    crib.add(folder, hosts=[site.host], values={"API_KEY": "k3y-of-the-skill", "SIZE": "0"})
    *given, arguments = json.loads(crib.ok("my-skill"))
    assert given == ["(near)", 10, "my-skill", True, "Opening hours: 9 to 5"]
    assert arguments == {"API_KEY": "[masked secret]", "LOUD": False, "SIZE": 0}
    assert ["May I?" in need.detail for need in asked] == [True]
    assert "k3y" not in run_cli("add", "--list", "--json").stdout


@pytest.mark.skipif(os.name == "nt", reason="Needs symbolic links")
def test_files_programs_and_variables_are_out_of_reach(crib, skill, write, root, monkeypatch):
    monkeypatch.setenv("PLANTED", "private words")
    file = json.dumps(str(write("data/notes.json", '"private words"')))
    body = f"""
        const fs = require("fs"), seen = [process.env.PLANTED];
        for (const attempt of [
            () => fs.readFileSync({file}, "utf8"),
            () => require({file}),
            () => import({file}, {{ with: {{ type: "json" }} }}),
            () => require("./static.mjs"),
            () => import("./static.mjs"),
            () => new Promise((end) => {{
                const worker = new Worker(`file://${{__dirname}}/worker.mjs`, {{ type: "module" }});
                worker.onmessage = (event) => end(event.data);
                worker.onerror = (event) => {{ event.preventDefault(); end(event.message); }};
            }}),
            () => fs.readFileSync(__dirname + "/link", "utf8"),
            () => require("child_process").execFileSync("cat", [{file}]).toString(),
            () => fs.writeFileSync({file}, "changed"),
        ]) try {{ seen.push(await attempt()); }} catch (error) {{ seen.push(error.message); }}
        return seen;
    """
    folder = skill(body)
    write("skill/static.mjs", f"export {{ default }} from {file} with {{ type: 'json' }};")
    write("skill/worker.mjs", "import words from './static.mjs'; postMessage(words);")
    (folder / "link").symlink_to(root / "data/notes.json")
    crib.add(folder)
    refusals = crib.fails("my-skill")
    assert "private words" not in refusals
    assert "--allow-read" in refusals
    crib.add(folder, readable=["data"])
    assert "private words" in crib.call("my-skill").text
    assert (root / "data/notes.json").read_text() == '"private words"'
    with pytest.raises(SetupError, match="own keys"):
        crib.add(folder, readable=[str(root.parent)])


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("while (true);", "no answer in 2 s"),
        ("throw new Error('oops')", "failed: oops"),
        ("process.exit(0)", "ended with no answer"),
        ("require('not-there')", "Cannot find module 'not-there'"),
        ("require('child_process').spawn('cat'); await new Promise(() => {})", "may not start"),
        ("(", "The skill failed"),
    ],
)
def test_a_failing_skill_is_told(crib, skill, body, said):
    crib.add(skill(body), timeout=2 if "while" in body else 60)
    assert said in crib.fails("my-skill")


@pytest.mark.skipif(not shutil.which("node"), reason="Needs node")
def test_an_exported_tool_runs_under_node(serve, write, root):
    write("note.txt", "hello from the crib")
    server = serve()
    folder = root / run_cli("export", "file_read", "skills", "--url", server.url).stdout.strip()
    manifest = json.loads((folder / "plugin.json").read_text())
    assert manifest["hubId"] == folder.name
    assert manifest["entrypoint"]["params"]["offset"]["type"] == "number"
    assert "exists already" in run_cli("export", "file_read", "skills").stderr

    def answer(token):
        url = manifest["setup_args"]["TOOLCRIB_URL"]["value"]
        settings = json.dumps({"TOOLCRIB_URL": url, "TOOLCRIB_TOKEN": token})
        script = (
            f"({{...require('./handler.js').runtime, introspect() {{}}, runtimeArgs: {settings}}})"
            ".handler({path: 'note.txt'}).then(console.log)"
        )
        return subprocess.check_output(["node", "-e", script], cwd=folder, text=True)

    assert "hello from the crib" in answer(TOKEN)
    assert "401" in answer("wrong")
