"""Where the host listens. Addresses are read from the machine's interfaces; nothing is contacted or looked up."""

import os
import socket
from contextlib import suppress
from ipaddress import IPv4Address, ip_address, ip_network

import psutil

from turmbau.base.errors import InputError, SetupError
from turmbau.base.language import tr
from turmbau.base.spelling import shortened

LOOPBACK = "127.0.0.1"
_HOME_NETWORKS = [ip_network(each) for each in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vbox", "virtualbox", "vmnet", "vmware", "bridge", "tun", "utun", "wg")


def home_addresses() -> list[str]:
    """This machine's addresses in private networks, with the likeliest to be the home's first."""
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    ranked = [
        (name.lower().startswith(_VIRTUAL), rank, each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        for rank, network in enumerate(_HOME_NETWORKS)
        if name in running and each.family == socket.AF_INET and IPv4Address(each.address) in network
    ]
    return [address for *_, address in sorted(ranked)]


def usual_address() -> str:
    """Never a public one: without a home network, only this machine can join."""
    return next(iter(home_addresses()), LOOPBACK)


def as_address(given: str) -> str:
    try:
        return LOOPBACK if given.lower() == "localhost" else str(ip_address(given.strip().strip("[]")))
    except ValueError:
        example = tr("{given} is not an address such as {usual}", given=shortened(given), usual=usual_address())
        raise InputError(example) from None


def is_loopback(address: str) -> bool:
    return ip_address(address).is_loopback


def listen(address: str, port: int, former_port: int = 0) -> socket.socket:
    """Port 0 takes the former one, where the guests' pages still knock; or else any free one."""
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    if former_port and not port:
        with suppress(OSError):
            return socket.create_server((address, former_port), family=family)
    try:
        return socket.create_server((address, port), family=family)
    except OSError as error:
        why = os.strerror(error.errno) if error.errno and error.errno > 0 else str(error)
        problem = tr("cannot listen at {address}, port {port}: {why}", address=address, port=port, why=why)
        raise SetupError(problem) from None


def site_of(listener: socket.socket) -> str:
    """As guests must write it. One that listens at every address is named by the usual one."""
    address, port = listener.getsockname()[:2]
    address = usual_address() if ip_address(address).is_unspecified else address
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
