import getpass
import json
import os
import sys

import psutil
import pytest

from toolcrib.guard.secrets import MASK


def test_variables_are_shown_without_secrets(make_crib, monkeypatch):
    secret = {"SHOP_API_KEY": "abc", "SHOP_DB": "postgres://ann:tiger123@db/x"}
    for name, value in {"SHOP_NAME": "Corner", **secret}.items():
        monkeypatch.setenv(name, value)
    crib = make_crib(command_variables=("SHOP_API_KEY",))
    assert crib.ok("env_read", name="$shop_name") == "SHOP_NAME=Corner"
    shown = crib.call("env_read", name="SHOP_").data["variables"]
    assert shown == {"SHOP_NAME": "Corner", "SHOP_API_KEY": MASK, "SHOP_DB": MASK}
    assert "is not set" in crib.ok("env_read", name="SHOP_NOTHING")


@pytest.mark.skipif(sys.platform == "win32", reason="Uses bash")
def test_a_set_variable_reaches_later_commands(crib, make_crib, monkeypatch):
    monkeypatch.setenv("SHOP_PATH", "/a")
    assert make_crib().call("env_set", name="SHOP_PATH", value="/b").approval
    for _ in range(2):
        crib.ok("env_set", name="SHOP_PATH", value="/b", append=True)
    assert crib.ok("shell_run", command="echo $SHOP_PATH").startswith("/a:/b")
    assert os.environ["SHOP_PATH"] == "/a:/b"
    crib.ok("env_set", name="SHOP_PATH", value="")
    assert "SHOP_PATH" not in os.environ
    assert "only the owner" in crib.fails("env_set", name="toolcrib_mode", value="full")
    assert "mask" in crib.fails("env_set", name="SHOP_PATH", value=MASK)


def test_system_information_by_field(crib):
    assert crib.call("system_info").data["fields"]["memory.total"] == psutil.virtual_memory().total
    assert crib.ok("system_info", fields="username") == f"os.username: {getpass.getuser()}"
    names = list(crib.call("system_info", fields="CPU model, free RAM").data["fields"])
    assert names == ["cpu.model", "memory.free"]
    assert "disk.workspace.free" in crib.ok("system_info", fields="free disk space")
    assert "cpu.threads\n" in crib.ok("system_info", help="cpu")
    assert "os.name" in crib.call("system_info", help=True).data["fields"]
    assert "help=true" in crib.fails("system_info", fields="flux capacitor")


def test_sensors_from_libre_hardware_monitor(make_crib, site):
    def node(text, *children, **more):
        return {"Text": text, "Value": "", "Children": children, **more}

    core = node("Core", Value="61.0 °C", SensorId="/gpu-nvidia/0/temperature/0")
    fan = node("Fan #1", Value="900 RPM", SensorId="/lpc/nct6798d/0/fan/0")
    parts = node("RTX 4070", node("Temperatures", core)), node("Board", node("Fans", fan))
    site.page("/data.json", json.dumps(node("Sensor", node("PC", *parts))))
    crib = make_crib(services=(f"librehardwaremonitor={site.url}",))
    assert "gpu.RTX 4070.Temperatures.Core: 61.0 °C" in crib.ok("system_info", fields="GPU temps")
    assert "900 RPM" in crib.ok("system_info", fields="fan speeds")

    site.page("/data.json", "<html>")
    assert "did not answer as" in crib.fails("system_info", fields="RTX")


@pytest.mark.skipif(sys.platform == "win32", reason="These work there")
@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("registry_read", {"key": "HKCU"}),
        ("registry_write", {"key": "HKCU", "name": "a", "value": "b"}),
        ("registry_delete", {"key": "HKCU"}),
        ("env_refresh", {}),
        ("env_set", {"name": "A", "value": "b", "permanent": True}),
    ],
)
def test_what_only_windows_has_is_unsupported(make_crib, tool, arguments):
    facts = make_crib().call(tool, **arguments).data
    assert (facts["unsupported"], facts["supportedPlatforms"]) == (True, ["win32"])
