"""The window as a host, and as the big screen of its guests."""
