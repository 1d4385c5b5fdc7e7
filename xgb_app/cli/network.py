"""This computer's ports and addresses. Nothing here contacts another."""

import re
import socket
from contextlib import suppress
from ipaddress import IPv4Address

import ifaddr

from xgb_core import InputError

LOOPBACK, EVERY_ADDRESS = "127.0.0.1", "0.0.0.0"
USUAL_PORTS = range(8501, 8601)
# The adapters of containers, virtual machines and VPNs, which a classroom cannot reach.
VIRTUAL = re.compile(r"(?i)docker|^br-|^bridge|veth|virbr|virtual|vmnet|vbox|^u?tun|^tap|^wg|tailscale|vpn")


def free_port(address: str, wanted: int | None) -> int:
    if wanted is not None and not 1 <= wanted <= 65_535:
        raise InputError("cli_port_range", port=wanted)
    for port in USUAL_PORTS if wanted is None else [wanted]:
        with suppress(OSError), socket.create_server((address, port)):
            return port
    raise InputError("cli_port_taken", port=wanted or USUAL_PORTS[0])


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


def room_addresses() -> list[str]:
    """The addresses of this computer's network adapters, the likeliest to reach the room first."""
    found = [
        (bool(VIRTUAL.search(adapter.nice_name)), IPv4Address(entry.ip))
        for adapter in ifaddr.get_adapters()
        for entry in adapter.ips
        if entry.is_IPv4
    ]
    found.sort(key=lambda pair: pair[0])
    addresses = [str(address) for _, address in found if not (address.is_loopback or address.is_link_local)]
    if not addresses:
        raise InputError("cli_no_network")
    return addresses
