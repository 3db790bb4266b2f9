"""Starts Home Assistant inside launch.py's namespace, and adds users, areas and a past.

Start-up is trimmed through private names, hence the exact pin. The websocket, authentication,
registry and service code runs as shipped.
"""

import asyncio
import os
import time
import traceback
from datetime import timedelta
from pathlib import Path

from homeassistant import bootstrap, runner
from homeassistant.components.http import config as http_config
from homeassistant.components.http.server import HomeAssistantHTTP
from homeassistant.components.network import util as network_util
from homeassistant.components.recorder import get_instance
from homeassistant.core import callback
from homeassistant.helpers import (
    area_registry,
    device_registry,
    entity_registry,
    floor_registry,
    label_registry,
)
from homeassistant.helpers.start import async_at_started
from homeassistant.setup import async_setup_component

HOLD = Path("hold")
TOKEN_GROUPS = {
    "token": "system-admin",
    "user_token": "system-users",
    "readonly_token": "system-read-only",
}
DEVICE_AREAS = {
    "climate.hvac": "hall",
    "cover.kitchen_window": "kitchen",
    "light.bed_light": "bedroom",
    "light.ceiling_lights": "bedroom",
    "light.kitchen_lights": "kitchen",
}


def run(listener, report):
    host, port = listener.getsockname()
    _trim_start_up()
    _serve_on(listener)
    set_up = bootstrap.async_setup_hass

    async def announce(hass):
        tokens = {name: await _add_user(hass, group) for name, group in TOKEN_GROUPS.items()}
        report(url=f"http://{host}:{port}", **tokens)

    if HOLD.exists():
        _hold_start_up(announce)

    async def furnish(hass):
        try:
            await hass.async_block_till_done()
            _add_areas(hass)
            _add_add_on(hass)
            _let_locks_hurry(hass)
            await _add_shopping_list(hass)
            await _add_past(hass)
            await hass.async_block_till_done()
            await announce(hass)
        except Exception:
            traceback.print_exc()
            os._exit(1)

    async def on_started(hass):
        # A background task, or async_block_till_done would be waiting for its own caller.
        hass.async_create_background_task(furnish(hass), "furnish the rig")

    async def set_up_and_furnish(runtime_config):
        hass = await set_up(runtime_config)
        if hass is None or "demo" not in hass.config.components:
            os._exit(1)
        async_at_started(hass, on_started)
        return hass

    bootstrap.async_setup_hass = set_up_and_furnish
    return runner.run(runner.RuntimeConfig(str(Path.cwd()), skip_pip=True, log_no_color=True))


def _trim_start_up():
    # These bring in analytics, the cloud client and the front end.
    bootstrap.CRITICAL_INTEGRATIONS.clear()
    bootstrap.DEFAULT_INTEGRATIONS.clear()
    bootstrap.DEFAULT_INTEGRATIONS_RECOVERY_MODE.clear()
    # The original learns its own address by aiming a socket at a public one.
    network_util.async_get_source_ip = lambda target_ip: "127.0.0.1"


def _hold_start_up(announce):
    """Opens the port before the devices load, as the front end does, and waits for `HOLD` to go."""
    set_up = bootstrap._async_set_up_integrations

    def wait_for_release():
        while HOLD.exists():
            time.sleep(0.02)

    async def set_up_later(hass, config, *rest):
        for name in ("websocket_api", "config"):
            await async_setup_component(hass, name, config)
        await hass.http.start()
        hass.http.start = lambda: asyncio.sleep(0)
        await announce(hass)
        await asyncio.to_thread(wait_for_release)
        await set_up(hass, config, *rest)

    bootstrap._async_set_up_integrations = set_up_later


def _serve_on(listener):
    host, port = listener.getsockname()
    # Set in YAML, these would be a trial that Home Assistant reverts after five minutes.
    http_config._DEFAULT_CONFIG.update(server_host=[host], server_port=port, ip_ban_enabled=False)

    async def adopt_listener(http):
        return await http.hass.loop.create_server(
            http._make_protocol, sock=listener, start_serving=False
        )

    HomeAssistantHTTP._async_create_server = adopt_listener


async def _add_user(hass, group):
    user = await hass.auth.async_create_user(group, group_ids=[group])
    refresh_token = await hass.auth.async_create_refresh_token(
        user,
        client_name="rig",
        token_type="long_lived_access_token",
        access_token_expiration=timedelta(days=30),
    )
    return hass.auth.async_create_access_token(refresh_token)


def _add_add_on(hass):
    """Adds the entry and the state of an add-on's switch. There is no Supervisor behind it."""
    entry = entity_registry.async_get(hass).async_get_or_create(
        "switch", "hassio", "music", suggested_object_id="music_add_on"
    )
    hass.states.async_set(entry.entity_id, "on", {"friendly_name": "Music add-on"})


def _let_locks_hurry(hass):
    """A demo lock takes two real seconds to turn, which the event `rig_hurry` switches off."""
    from homeassistant.components.demo import lock

    usual = lock.LOCK_UNLOCK_DELAY

    @callback
    def switch(event):
        lock.LOCK_UNLOCK_DELAY = 0 if event.data["on"] else usual

    hass.bus.async_listen("rig_hurry", switch)


async def _add_shopping_list(hass):
    flow = await hass.config_entries.flow.async_init("shopping_list", context={"source": "user"})
    await hass.config_entries.flow.async_configure(flow["flow_id"], {})


async def _add_past(hass):
    """Has the recorder store states from the day before yesterday, by the hour of that day."""
    midnight = (time.time() // 86400 - 2) * 86400
    energy = {"unit_of_measurement": "kWh", "state_class": "total_increasing"}
    cycle = {"unit_of_measurement": "kWh", "state_class": "total"}
    first, second = ({**cycle, "last_reset": f"2026-01-0{day}T00:00:00+00:00"} for day in (1, 2))
    warmth = {"unit_of_measurement": "°C", "state_class": "measurement"}
    past = {
        "sensor.past_warmth": [
            (hour, state, warmth)
            for hour, state in {-1: 10, 18: 30, 20: "unavailable", 22: 20, 25: 99}.items()
        ],
        "sensor.past_meter": [
            (hour, state, energy)
            for hour, state in {-1: 100, 6: 104, 7: "unavailable", 8: 1, 12: 3, 25: 50}.items()
        ],
        "sensor.past_net": [(-1, 10, first), (2, 4, first), (4, 5, second), (6, 7, second)],
        "binary_sensor.past_door": [(-1, "off", {}), (8, "on", {}), (9, "off", {}), (25, "on", {})],
        "sensor.past_busy": [(n / 50, 900 if n == 601 else n % 2, {}) for n in range(1200)],
        "sensor.past_pointer": [(1, "lock.front_door", {}), (2, "nothing", {})],
    }
    for entity_id, states in past.items():
        for hour, state, attributes in states:
            hass.states.async_set(entity_id, state, attributes, timestamp=midnight + hour * 3600)
    recorder = get_instance(hass)
    await recorder.async_block_till_done()
    # It takes the first state that it was given for the oldest.
    recorder.states_manager._oldest_ts = midnight - 3600


def _add_areas(hass):
    areas = area_registry.async_get(hass)
    ground = floor_registry.async_get(hass).async_create(
        "Ground Floor", level=0, aliases={"Downstairs"}
    )
    for name in ("Kitchen", "Living Room", "Hall"):
        areas.async_create(name, floor_id=ground.floor_id)
    areas.async_update("living_room", aliases={"Sitting room"})
    first = floor_registry.async_get(hass).async_create(
        "First Floor", level=1, aliases={"Upstairs"}
    )
    for name in ("Quiet", "Security"):
        label_registry.async_get(hass).async_create(name)
    areas.async_create("Bedroom", aliases={"Master"}, floor_id=first.floor_id, labels={"quiet"})

    devices, entities = device_registry.async_get(hass), entity_registry.async_get(hass)
    for entity_id, area_id in DEVICE_AREAS.items():
        devices.async_update_device(entities.async_get(entity_id).device_id, area_id=area_id)
    entities.async_update_entity("cover.garage_door", labels={"security"})
    entities.async_update_entity("light.bed_light", aliases=["Reading lamp"])
    # One entity overrides its device's area, for which it must have a name of its own. That is
    # shown after the device's name, so the two together still read "Ceiling Lights".
    ceiling = entities.async_update_entity(
        "light.ceiling_lights", name="Lights", area_id="living_room"
    )
    devices.async_update_device(ceiling.device_id, name_by_user="Ceiling")
