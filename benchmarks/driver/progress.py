"""Shows on stderr how far a run has come, and what has gone wrong."""

import shutil
import sys
import time

from .programs import Failure

BAR_WIDTH = 20


class Progress:
    """A bar on a terminal. Elsewhere, a line for each input."""

    def __init__(self, total: int) -> None:
        self.failures: list[str] = []
        self._total = total
        self._done = -1
        self._name = ""
        self._start = time.monotonic()
        self._terminal = sys.stderr.isatty()

    def begin(self, name: str) -> None:
        self._done += 1
        self._name = name
        if self._terminal:
            self.show("")
        else:
            print(self._status(), file=sys.stderr)

    def show(self, detail: str) -> None:
        if self._terminal:
            bar = "#" * (BAR_WIDTH * self._done // self._total)
            line = f"[{bar:{BAR_WIDTH}}] {self._status()} {detail}"
            self.clear()
            sys.stderr.write(line[: shutil.get_terminal_size().columns - 1])
            sys.stderr.flush()

    def note(self, message: str) -> None:
        self.clear()
        print(f"{self._name}: {message}", file=sys.stderr)

    def fail(self, message: str) -> None:
        self.note(message)
        self.failures.append(f"{self._name}: {message}")

    def raise_failures(self) -> None:
        if self.failures:
            raise Failure("\n  ".join(["some measurements failed:", *self.failures]))

    def clear(self) -> None:
        if self._terminal:
            sys.stderr.write("\r\033[K")
            sys.stderr.flush()

    def _status(self) -> str:
        minutes, seconds = divmod(int(time.monotonic() - self._start), 60)
        return f"{minutes}:{seconds:02} {self._done + 1}/{self._total} {self._name}"
