"""A guest without a browser. It speaks the page's protocol through a library that the host does not use."""

import json
import time
from urllib.parse import urlsplit

from websockets.sync.client import connect


def open_socket(link, **options):
    site = urlsplit(link)
    options = {"origin": f"http://{site.netloc}", "proxy": None, "max_queue": None, "close_timeout": 0.2} | options
    return connect(f"ws://{site.netloc}{site.path}socket", open_timeout=60, ping_interval=None, **options)


class Visitor:
    def __init__(self, link, **hello):
        self.socket = open_socket(link).__enter__()
        self.sections, self.notices, self.received, self.receipt = {}, [], [], 0
        self.say("hello", **hello)
        self.until(lambda: "lobby" in self.sections)

    def __getattr__(self, section):
        return self.sections.get(section)

    @property
    def key(self):
        return self.you["key"]

    @property
    def poses(self):
        return {name[6:]: pose for name, pose in self.sections.items() if name.startswith("poses/")}

    @property
    def offers(self):
        every = [*(self.status or {}).get("offers", ()), *self.lobby["offers"]]
        return {offer["text"]: offer for offer in every}

    def say(self, what, **fields):
        self.socket.send(json.dumps({"say": what, **fields}))

    def move(self, do, **fields):
        self.say("move", command={"do": do, **fields})

    def press(self, text):
        self.socket.send(self.reach_for(text))

    def reach_for(self, text):
        """What that button would send now, to be sent later."""
        return json.dumps(self.until(lambda: self.offers.get(text))["send"] | {"moment": self.moment})

    def sit(self, name, **fields):
        self.say("sit", name=name, **fields)
        self.until(lambda: self.key)
        return self

    def aim(self, x, y, **fields):
        """From straight above."""
        self.say("aim", eye_mm=[x, y, 2000], direction=[0, 0, -1], **fields)

    def take(self, brick):
        self.move("take", piece=brick)
        self.until(lambda: self.hand and self.hand["held"] == brick)

    def put(self, brick, x, y):
        self.take(brick)
        self.aim(x, y)
        self.say("put_down")
        self.until(lambda: not self.hand and brick in self.building["about"])

    def listen(self, seconds=0):
        """Takes one update, if one comes."""
        try:
            text = self.socket.recv(seconds)
        except TimeoutError:
            return False
        self.received.append(text)
        update = json.loads(text)
        self.sections = {name: each for name, each in (self.sections | update["changes"]).items() if each is not None}
        self.notices += update.get("notices", [])
        self.receipt = update.get("receipt", self.receipt)
        if update["update"] % 4 == 0:
            self.say("seen", update=update["update"])
        return True

    def until(self, condition, seconds=90):
        deadline = time.monotonic() + seconds
        while self.listen():
            pass
        while not (result := condition()):
            assert time.monotonic() < deadline, f"it never got there: {self.status} {self.notices}"
            self.listen(0.05)
        return result

    def refusal(self):
        return self.until(lambda: self.notices and self.notices.pop(0))

    def leave(self):
        self.socket.close()
