"""The games as pure state machines. They never see the table: they are told what happened on it."""
