import pytest
from delaying import Relay
from websockets.exceptions import WebSocketException


@pytest.mark.slow
def test_the_relay_keeps_the_order_and_can_be_cut_and_restored(host, visit):
    with Relay(host().link, 0.005, jitter_s=0.02) as relay:
        ana = visit(relay.link).sit("Ana")
        relay.cut()
        with pytest.raises(WebSocketException):
            ana.until(lambda: False)
        with pytest.raises((WebSocketException, OSError)):
            visit(relay.link)
        relay.restore()
        assert visit(relay.link, seat_key=ana.key).key == ana.key
