"""Which lanes of a warp run next, and where (docs/divergence.md)."""
from dataclasses import dataclass, replace


@dataclass(eq=False)
class Path:
    function: object
    index: int
    lanes: frozenset
    reconverge: int = None  # Where it ends, because a path below it goes on from there.
    depth: int = 0      # How many calls it is inside.
    held_by: object = None  # The barrier instruction at which it waits.


class Paths:
    """A stack whose top runs. A path also holds the lanes that it waits for, which lie above it."""

    def __init__(self, kernel, lanes):
        self.stack = [Path(kernel, 0, frozenset(lanes))]
        self.settle()

    def running(self):
        return self.stack[-1] if self.stack and not self.stack[-1].held_by else None

    def split(self, groups, reconverge):
        """Takes {index: lanes}, in the order in which they run."""
        path = self.stack[-1]
        if len(groups) == 1:
            path.index, = groups
            return
        path.index = reconverge
        for index, lanes in reversed(groups.items()):
            self.stack.append(Path(path.function, index, frozenset(lanes), reconverge, path.depth))

    def call(self, groups):
        depth = self.stack[-1].depth + 1
        for function, lanes in reversed(groups.items()):
            self.stack.append(Path(function, 0, frozenset(lanes), None, depth))

    def leave(self, lanes, depth):
        """Lanes return from the call at that depth. Depth 0 is the kernel."""
        for path in self.stack:
            if path.depth >= depth:
                path.lanes = path.lanes.difference(lanes)

    def hold(self, barrier):
        """The running lanes wait, with any that are at that barrier already."""
        path = self.stack[-1]
        path.held_by = barrier
        for other in self.stack[:-1]:
            if other.held_by is barrier:
                assert other.reconverge == path.reconverge, \
                    "the model merges only the arms of one branch"
                path.lanes |= other.lanes
                self.stack.remove(other)

    def release(self):
        for path in self.stack:
            path.held_by = None
        self.settle()

    def live_lanes(self):
        return frozenset().union(*(path.lanes for path in self.stack))

    def settle(self):
        """Drops the paths that are over, until the top one can run or none can."""
        while self.stack:
            path = self.stack[-1]
            if path.held_by:
                if not self.overtake():
                    return
            elif not path.lanes or path.index == path.reconverge:
                self.stack.pop()
            elif path.index == len(path.function.code):
                self.leave(path.lanes, 0)
            else:
                return

    def overtake(self):
        """Puts the nearest lanes that are not held on top, even past their reconvergence point."""
        above = frozenset()
        for path in reversed(self.stack):
            free = path.lanes - above
            if free and not path.held_by:
                path.lanes -= free
                self.stack.append(replace(path, lanes=free))
                return True
            above |= path.lanes
        return False
