"""A long list, shown a page at a time."""


class Pager:
    def __init__(self, size: int) -> None:
        self.size = size
        self.count = 0
        self.position = 0  # an item on the page

    @property
    def span(self) -> slice:
        first = self.position - self.position % self.size
        return slice(first, min(first + self.size, self.count))

    @property
    def is_needed(self) -> bool:
        return self.count > self.size

    @property
    def label(self) -> str:
        return f"{self.span.start + 1:,} to {self.span.stop:,} of {self.count:,}"

    def fit(self, count: int) -> slice:
        """Take the list's present length, and give the page."""
        self.count = count
        self.go_to(self.position)
        return self.span

    def go_to(self, position: int) -> None:
        self.position = max(0, min(position, self.count - 1))

    def turn(self, pages: int) -> None:
        self.go_to(self.position + pages * self.size)
