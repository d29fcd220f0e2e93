from threading import Event


class Impatient(Event):
    """A stop that comes after it has been looked at so many times."""

    def __init__(self, looks):
        super().__init__()
        self.looks_left = looks

    def is_set(self):
        self.looks_left -= 1
        return self.looks_left < 0
