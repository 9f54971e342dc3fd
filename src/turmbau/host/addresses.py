"""Where the host listens. Addresses are read from the machine's interfaces; nothing is contacted or looked up."""

import os
import socket
from contextlib import suppress
from functools import partial
from ipaddress import ip_address, ip_network

import psutil

from turmbau.base.errors import InputError, SetupError
from turmbau.base.language import tr
from turmbau.base.spelling import shortened

LOOPBACK = "127.0.0.1"
QR_BORDER = 3  # modules, around the code of a link
_HOME_NETWORKS = [ip_network(each) for each in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
_HOME_NETWORKS_V6 = [ip_network("fc00::/7")]
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vbox", "virtualbox", "vmnet", "vmware", "bridge", "tun", "utun", "wg")


def home_addresses(family: int = socket.AF_INET) -> list[str]:
    """This machine's addresses in private networks, with the likeliest to be the home's first."""
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    ranked = [
        (name.lower().startswith(_VIRTUAL), rank, each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        for rank, network in enumerate(_HOME_NETWORKS if family == socket.AF_INET else _HOME_NETWORKS_V6)
        if name in running and each.family == family and ip_address(each.address) in network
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
    at_every_address = family == socket.AF_INET6 and ip_address(address).is_unspecified
    serve = partial(
        socket.create_server, family=family, dualstack_ipv6=at_every_address and socket.has_dualstack_ipv6()
    )
    if former_port and not port:
        with suppress(OSError):
            return serve((address, former_port))
    try:
        return serve((address, port))
    except OSError as error:
        why = os.strerror(error.errno) if error.errno and error.errno > 0 else str(error)
        problem = tr("cannot listen at {address}, port {port}: {why}", address=address, port=port, why=why)
        raise SetupError(problem) from None


def site_of(listener: socket.socket) -> str:
    """As guests must write it. One that listens at every address is named by the usual one of those."""
    address, port = listener.getsockname()[:2]
    if ip_address(address).is_unspecified:
        only_v6 = listener.family == socket.AF_INET6 and listener.getsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY)
        address = next(iter(home_addresses(socket.AF_INET6)), "::1") if only_v6 else usual_address()
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
