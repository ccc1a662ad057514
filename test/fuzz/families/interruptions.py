"""Rare calls and exits, whose iteration can be told from the counter alone."""

import contextlib

from .arithmetic import Arithmetic


class Interruptions(Arithmetic):
    """A loop's body may start or end with one."""

    @contextlib.contextmanager
    def interrupted(self, probability, counter, size, may_break=True):
        """Wraps the body of a loop over `counter`, which stays near [0, size]."""
        place = self.pick(["start", "end"]) if self.chance(probability) else None
        if place == "start":
            self.interrupt(counter, size, may_break)
        yield
        if place == "end":
            self.interrupt(counter, size, may_break)

    def interrupt(self, i, size, may_break):
        # The last two are never reached, so that the loop runs to its end.
        at = self.pick([f"{size} / 2", f"{size} - 2", "17", f"{size} + 9", "9000"])
        test = f"{i} {self.pick(['==', '==', '>', '>='])} {at}"
        action = self.pick([f"note({i});", f"note({i});", "return;", "escape();"])
        cases = f"case 5: note(1); break; case 19: case 21: {action}"
        forms = [f"if ({test}) {action}"] * 3 + [
            f"switch ({i}) {{ {cases} }}",
            f"switch ({i} / 40) {{ case 0: case 2: case 3: break; default: {action} }}",
            f"{self.pick(['note_at', 'escape_at'])}({i}, {at});",
        ]
        self.emit(self.pick(forms + [f"if ({test}) break;"] * may_break))
