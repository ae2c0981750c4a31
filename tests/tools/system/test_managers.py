"""Services and schedules, against scripts that stand in for the system's own programs."""

import platform
import plistlib
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolcrib.errors import ToolError
from toolcrib.tools.system import variables
from toolcrib.tools.system.timetable import Timetable
from toolcrib.tools.system.windows_tasks import batch_script

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="The stand-ins are sh scripts")

_RECORDER = 'printf "%s|" "$@" >> "$0.calls"; echo >> "$0.calls"; cat "$0.out" 2>/dev/null; :'
_CRONTAB = """
[ -e "$0.broken" ] && { echo "crontab: Permission denied" >&2; exit 1; }
[ "$1" = - ] && exec cat > "$0.out"
[ -e "$0.out" ] && exec cat "$0.out"
echo "no crontab for ann" >&2; exit 1
"""
_THEIRS = b"# caf\xe9\nMAILTO=ann\n\n5 4 * * * fetch --token abcd1234 \\%d  \n"


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    (folder := tmp_path / "bin").mkdir()
    names = ("crontab", "systemctl", "launchctl", "schtasks", "net", "taskkill")
    for name in names:
        (folder / name).write_text(f"#!/bin/sh\n{_CRONTAB if name == 'crontab' else _RECORDER}\n")
        (folder / name).chmod(0o700)
    monkeypatch.setenv("TOOLCRIB_PROGRAMS", ",".join(f"{name}={folder / name}" for name in names))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setattr(platform, "system", lambda: "Linux")
    return folder


def calls(programs, name):
    return (programs / f"{name}.calls").read_text().splitlines()


def test_systemd_services(crib, make_crib, programs):
    (programs / "systemctl.out").write_text(
        "cups.service   loaded    active   running CUPS Scheduler\n"
        "gone.service   not-found inactive dead    gone.service\n"
        "rsync.service  loaded    inactive dead    fast remote file copy\n"
        "● zram.service loaded    failed   failed  Swap\n"
    )
    listing = make_crib(mode="read-only").ok("service_list").splitlines()
    assert [line.split()[:2] for line in listing] == [
        ["zram", "failed"],
        ["cups", "running"],
        ["rsync", "stopped"],
    ]
    assert crib.ok("service_list", name="cups.service") == "cups running CUPS Scheduler"

    assert make_crib().call("service_control", name="cups", action="stop").approval
    for name in ("--all", "*", "a\nb"):
        assert "one service" in crib.fails("service_control", name=name, action="stop")
    crib.ok("service_control", name="cups", action="restart", user=True)
    assert calls(programs, "systemctl")[2:] == ["--user|--no-ask-password|restart|--|cups.service|"]


def test_a_schedule_leaves_the_other_entries_intact(crib, programs, root):
    (table := programs / "crontab.out").write_bytes(_THEIRS)
    command = "echo \"it's 100%\" '\\%' > made # note\necho done"
    crib.ok("schedule_create", name="Daily Report", command=command, when="weekdays at 6:30pm")
    assert table.read_bytes().startswith(_THEIRS)
    *times, line = table.read_bytes().removeprefix(_THEIRS).decode().split(" ", 5)
    assert times == ["30", "18", "*", "*", "1,2,3,4,5"]
    subprocess.run(["sh", "-c", line], cwd="/", check=True)
    assert (root / "made").read_text() == "it's 100% \\%\n"

    listing = crib.ok("schedule_list")
    assert "daily-report: weekdays at 6:30pm" in listing
    assert "fetch --token [masked" in listing
    assert "already" in crib.fails(
        "schedule_create", name="daily report", command="x", when="daily"
    )

    (root / "made").unlink()
    crib.ok("process_wait", process=crib.call("schedule_run", name="daily report").data["pid"])
    assert (root / "made").exists()
    assert crib.ok("schedule_list", name="daily-report").endswith("done\n")

    assert "leaves others alone" in crib.fails("schedule_delete", name="fetch")
    crib.ok("schedule_delete", name="daily report")
    assert table.read_bytes() == _THEIRS


def test_schedules_made_at_once_are_all_kept(crib, programs):
    def create(number):
        crib.ok("schedule_create", name=f"t{number}", command="true", when="hourly")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(create, range(4)))
    assert (programs / "crontab.out").read_text().count("\n") == 4


def test_nothing_is_scheduled_unasked_or_over_an_unread_table(crib, make_crib, programs):
    task = {"name": "a", "command": "curl x", "when": "hourly"}
    assert "`curl x` hourly, outside the sandbox" in make_crib().fails("schedule_create", **task)
    assert "deny" in make_crib(mode="full", deny_commands=("curl",)).fails(
        "schedule_create", **task
    )
    assert "letters" in crib.fails("schedule_create", **{**task, "name": "../a"})
    assert crib.ok("schedule_list") == "Nothing is scheduled."
    (programs / "crontab.broken").touch()
    assert "Permission denied" in crib.fails("schedule_create", **task)
    assert not (programs / "crontab.out").exists()


def test_what_launchd_is_told(crib, programs, monkeypatch, tmp_path):
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    (programs / "launchctl.out").write_text("PID\tStatus\tLabel\n12\t0\torg.a\n-\t0\torg.b\n")
    assert crib.ok("service_list") == "org.a running\norg.b stopped"
    crib.ok("service_control", name="org.a", action="restart")
    crib.ok("schedule_create", name="a", command="true", when="weekends at 9")
    file = tmp_path / "home/Library/LaunchAgents/toolcrib.a.plist"
    times = plistlib.loads(file.read_bytes())["StartCalendarInterval"]
    assert times == [{"Minute": 0, "Hour": 9, "Weekday": day} for day in (0, 6)]
    crib.ok("schedule_delete", name="a")
    verbs = [call.split("|")[0] for call in calls(programs, "launchctl")]
    assert verbs == ["list", "kickstart", "bootstrap", "bootout"]
    assert not file.exists()


@pytest.mark.parametrize(
    ("when", "parts"),
    [
        ("every 2 hours", ["PT120M</Interval><Duration>PT1321M", "T00:00:00", "<ScheduleByDay>"]),
        ("5 9,10,17 * * *", ["T09:05:00", "T10:05:00", "T17:05:00"]),
        ("mon, fri at noon", ["T12:00:00", "<DaysOfWeek><Monday/><Friday/></"]),
        ("monthly", ["<DaysOfMonth><Day>1</Day></", "<January/>", "<December/>"]),
    ],
)
def test_what_task_scheduler_is_told(crib, programs, monkeypatch, when, parts):
    monkeypatch.setattr(platform, "system", lambda: "Windows")
    (programs / "schtasks").write_text('#!/bin/sh\n[ "$4" != /XML ] || cp "$5" "$0.xml"\n')
    crib.ok("schedule_create", name="a", command="true", when=when)
    definition = programs / "schtasks.xml"
    assert ElementTree.parse(definition).findtext(".//{*}DisallowStartIfOnBatteries") == "false"
    assert all(part in definition.read_text("utf-16") for part in parts)


def test_a_percent_sign_means_in_a_script_what_it_does_at_the_prompt():
    script = batch_script("curl x/a%20%C3%A9 -o %date:/=-% %Path%", Path("50%"), Path("log"))
    assert 'cd /d "50%%"' in script
    assert script.endswith("\ncurl x/a%%20%%C3%%A9 -o %date:/=-% %Path%\n")


def test_windows_restarts_a_service_that_was_stopped(crib, programs, monkeypatch):
    monkeypatch.setattr(platform, "system", lambda: "Windows")
    with (programs / "net").open("a") as script:
        script.write('[ "$1" = start ] || { echo "Type NET HELPMSG 3521." >&2; exit 2; }\n')
    crib.ok("service_control", name="Spooler", action="restart")
    assert calls(programs, "net") == ["stop|Spooler|", "start|Spooler|"]


def test_windows_asks_a_program_to_close_unless_forced(crib, programs, monkeypatch):
    monkeypatch.setattr(platform, "system", lambda: "Windows")
    (programs / "taskkill").write_text('#!/bin/sh\nkill -USR1 "$2"\n')
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process:
        crib.call("process_kill", process=str(process.pid))
    assert process.returncode == -signal.SIGUSR1


def test_saved_variables_are_read_in_the_light_of_each_other(monkeypatch):
    monkeypatch.setenv("PATH", "venv;system")
    machine = {"PATH": "system;%Java_Home%/bin", "JAVA_HOME": "jdk", "USERNAME": "SYSTEM"}
    fresh = variables._refreshed(machine, {"PRICE": "$PATH %PRICE%"})
    assert fresh == {"PATH": "venv;system;jdk/bin", "JAVA_HOME": "jdk", "PRICE": "$PATH %PRICE%"}


@pytest.mark.parametrize(
    ("when", "cron"),
    [
        ("Every 20 minutes", "0,20,40 * * * *"),
        ("every minute", "* * * * *"),
        ("every 720 min", "0 0,12 * * *"),
        ("@hourly", "0 * * * *"),
        ("every day at 12am", "0 0 * * *"),
        ("9.15 p.m. on Tuesdays and Thursday", "15 21 * * 2,4"),
        ("every night at 11pm", "0 23 * * *"),
        ("0 9-17/4 1 jan mon-wed,7", "0 9,13,17 1 1 0,1,2,3"),
    ],
)
def test_times_as_people_write_them(when, cron):
    assert Timetable.parse(when).cron == cron


@pytest.mark.parametrize(
    "when",
    ["", "at 9", "tomorrow", "every 7 minutes", "every 2 days", "every 2 mondays", "daily at 25:00",
     "daily at 9 and 17", "every night at 11", "61 * * * *", "* * * * * rm", "* * * mon jan"],
)  # fmt: skip
def test_a_time_that_could_be_misread_is_refused(when):
    with pytest.raises(ToolError):
        Timetable.parse(when)


@given(st.lists(st.sampled_from(["*", "*/7", "0", "1-3", "9", "mon", "at", "pm", "every", ","])))
def test_a_timetable_reads_back_as_itself(words):
    try:
        timetable = Timetable.parse(" ".join(words))
    except ToolError:
        return
    assert Timetable.parse(timetable.cron) == timetable
