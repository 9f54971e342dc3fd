import socket
from types import SimpleNamespace

import psutil
import pytest

from turmbau.base.errors import InputError, SetupError
from turmbau.host.addresses import as_address, home_addresses, listen, site_of, usual_address


def pretend(monkeypatch, **interfaces):
    addresses = {
        name: [SimpleNamespace(family=socket.AF_INET6 if ":" in each else socket.AF_INET, address=each)]
        for name, each in interfaces.items()
    }
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(
        psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "down") for name in addresses}
    )
    for name in ("socket", "getaddrinfo", "gethostbyname"):
        monkeypatch.delattr(socket, name)


def test_the_home_network_comes_first_and_nothing_is_contacted_to_find_it(monkeypatch):
    with monkeypatch.context() as patch:
        pretend(patch, lo="127.0.0.1", docker0="172.17.0.1", tun0="10.8.0.2", down="192.168.9.9", wlan0="10.0.0.7")
        assert home_addresses() == ["10.0.0.7", "10.8.0.2", "172.17.0.1"]


def test_a_public_address_is_never_chosen(monkeypatch):
    with monkeypatch.context() as patch:
        pretend(patch, eth0="203.0.113.5", eth1="169.254.3.4")
        assert usual_address() == "127.0.0.1"


def test_a_name_is_not_looked_up():
    assert as_address("LOCALHOST") == "127.0.0.1"
    with pytest.raises(InputError, match="is not an address such as"):
        as_address("my-laptop")


def test_the_former_port_is_taken_again_if_it_is_free():
    with listen("127.0.0.1", 0) as first:
        port = first.getsockname()[1]
        with listen("127.0.0.1", 0, former_port=port) as other:
            assert other.getsockname()[1] != port
        with pytest.raises(SetupError, match=f"cannot listen at 127.0.0.1, port {port}: Address already in use"):
            listen("127.0.0.1", port)
    with listen("127.0.0.1", 0, former_port=port) as again:
        assert site_of(again) == f"http://127.0.0.1:{port}"


class PretendedSocket:
    """As `socket.create_server` would give it, but it listens nowhere."""

    def __init__(self, address, family, dualstack_ipv6):
        self.family, self._address, self._only_v6 = family, address, not dualstack_ipv6

    def getsockname(self):
        return self._address

    def getsockopt(self, level, option):
        assert (self.family, level, option) == (socket.AF_INET6, socket.IPPROTO_IPV6, socket.IPV6_V6ONLY)
        return self._only_v6


@pytest.mark.parametrize(
    ("bind", "has_both", "wlan", "named"),
    [
        ("0.0.0.0", True, "10.0.0.7", "10.0.0.7"),
        ("::", True, "10.0.0.7", "10.0.0.7"),
        ("::", False, "10.0.0.7", "[::1]"),
        ("::", False, "fd00::7", "[fd00::7]"),
        ("::1", True, "10.0.0.7", "[::1]"),
    ],
)
def test_the_link_names_an_address_that_is_listened_at(bind, has_both, wlan, named, monkeypatch):
    with monkeypatch.context() as patch:
        pretend(patch, wlan0=wlan)
        patch.setattr(socket, "create_server", PretendedSocket)
        patch.setattr(socket, "has_dualstack_ipv6", lambda: has_both)
        listener = listen(bind, 8421)
        assert site_of(listener) == f"http://{named}:8421"
        assert named.startswith("[") or bind == "0.0.0.0" or not listener._only_v6
